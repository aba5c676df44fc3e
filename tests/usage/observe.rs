//! Runs one suite of this binary in a child process.

use std::collections::BTreeSet;
use std::process::Command;

/// What the binary prints for the tests of `suite`, which must pass.
pub(crate) fn output(suite: &str, flags: &[&str]) -> String {
    let records = tempfile::tempdir().unwrap();
    let output = Command::new(std::env::current_exe().unwrap())
        .arg(format!("{suite}::case"))
        .args(["--test-threads=1", "--color=never"])
        .args(flags)
        .env("PAIRWISE_DIR", records.path())
        .output()
        .unwrap();
    // A suite that is planned when it runs passes its cases' output on to standard error.
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{text}");
    text
}

/// The last segments of the names of its cases.
pub(crate) fn names(suite: &str) -> Vec<String> {
    let list = output(suite, &["--list"]);
    let names = list.lines().filter_map(|line| line.strip_suffix(": test")?.rsplit("::").next());
    names.map(str::to_owned).collect()
}

/// What each case that runs gave to `saw!`, in order.
pub(crate) fn rows(suite: &str) -> Vec<Vec<String>> {
    let text = output(suite, &["--nocapture"]);
    let rows = text.lines().filter_map(|line| line.strip_prefix("row: "));
    rows.map(|row| row.split(" ; ").map(str::to_owned).collect()).collect()
}

/// The distinct combinations in the given columns, each joined by spaces, in sorted order.
pub(crate) fn combinations(rows: &[Vec<String>], columns: &[usize]) -> Vec<String> {
    let project =
        |row: &Vec<String>| columns.iter().map(|&c| row[c].as_str()).collect::<Vec<_>>().join(" ");
    rows.iter().map(project).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The distinct whole rows of `suite`.
pub(crate) fn distinct(suite: &str) -> Vec<String> {
    let rows = rows(suite);
    combinations(&rows, &(0..rows[0].len()).collect::<Vec<_>>())
}

/// Asserts that columns with these numbers of values show every pair.
pub(crate) fn assert_all_pairs(rows: &[Vec<String>], sizes: &[usize]) {
    for a in 0..sizes.len() {
        for b in 0..a {
            assert_eq!(combinations(rows, &[b, a]).len(), sizes[a] * sizes[b], "columns {b}, {a}");
        }
    }
}
