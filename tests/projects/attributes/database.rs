//! An argument that another crate's attribute supplies.

#![deny(warnings)]

use sqlx::SqlitePool;

#[pairwise::pairwise_test]
#[known_failure(rows == 2 && unique, expected = "UNIQUE")]
#[sqlx::test]
async fn inserts(
    #[range(0..3)] rows: i64,
    unique: bool,
    #[ignore] pool: SqlitePool,
    #[values(pool.is_closed())] closed: bool,
) -> sqlx::Result<()> {
    assert!(!closed);
    // This fails in a database that another case has used.
    let table = if unique { "CREATE TABLE t (n UNIQUE)" } else { "CREATE TABLE t (n)" };
    sqlx::query(table).execute(&pool).await?;
    for _ in 0..rows {
        sqlx::query("INSERT INTO t VALUES (1)").execute(&pool).await?;
    }
    assert_eq!(sqlx::query_scalar::<_, i64>("SELECT count(*) FROM t").fetch_one(&pool).await?, rows);
    Ok(())
}
