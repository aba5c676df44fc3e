//! Suites with values that a user may not want run. Each run notes its target.

use std::io::Write;

use pairwise::pairwise_test;

fn deploy(target: &str) {
    let notes = std::path::PathBuf::from(std::env::var_os("NOTES").unwrap()).join("notes");
    let mut file = std::fs::File::options().create(true).append(true).open(notes).unwrap();
    file.write_all(format!("{target}\n").as_bytes()).unwrap();
}

#[pairwise_test]
#[case::test("test")]
#[ignore = "costs money"]
#[case::production("production")]
fn table(#[case] target: &str, #[range(0..4)] size: u8, _quiet: bool) {
    deploy(target);
    assert_ne!(size, 3);
}

#[pairwise_test]
fn ships(
    #[values("laptop", "test", "production")] target: &str,
    #[range(0..4)] size: u8,
    _quiet: bool,
    _signed: bool,
) {
    deploy(target);
    assert_ne!(size, 3);
}
