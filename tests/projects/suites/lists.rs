//! Suites that are planned when they run, and fail or misbehave.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use pairwise::{Case, pairwise_test, skip};

fn notes() -> PathBuf {
    PathBuf::from(std::env::var_os("NOTES").unwrap())
}

fn note(line: impl std::fmt::Display) {
    let file = std::fs::File::options().create(true).append(true).open(notes().join("notes"));
    file.unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
}

mod hidden {
    /// A rule can neither name nor compare these.
    #[derive(Debug)]
    pub enum Kind {
        Plain,
        Quoted(&'static str),
    }

    pub fn kinds() -> [Kind; 3] {
        [Kind::Plain, Kind::Quoted("\""), Kind::Quoted("'")]
    }
}

#[pairwise_test]
// accept by_name
fn by_name(
    #[values_from(hidden::kinds())] kind: hidden::Kind,
    #[values_from(0..4)] size: u8,
    flag: bool,
    #[context] case: Case,
) {
    note(&case);
    println!("printed by {}", case.name());
    assert!(!(matches!(kind, hidden::Kind::Quoted("\"")) && flag), "a stray quote at {size}");
}

#[pairwise_test]
// accept compared
fn compared(
    #[values_from((0..250).step_by(50))] chunk: u8,
    #[values(20, 70, 120, 170)] len: usize,
    _flag: bool,
) {
    assert!(usize::from(chunk) <= len, "too long");
}

#[pairwise_test]
// accept in_a_table
fn in_a_table(#[values_from([("a", 1), ("b", 2), ("c", 3)])] (text, _): (&str, u8), _flag: bool) {
    assert!(text != "b", "no b");
}

#[pairwise_test]
fn crashing(#[values_from(0..6)] n: u8) {
    note(n);
    match n {
        1 => std::process::exit(0),
        3 => skip!("three"),
        _ => {}
    }
}

/// Notes how many cases are running, at its start and after a while.
fn take_a_while(n: u8) {
    let (folder, file) = (notes().join("running"), notes().join(format!("running/{n}")));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(&file, "").unwrap();
    std::thread::sleep(Duration::from_millis(300));
    note(folder.read_dir().unwrap().count());
    std::fs::remove_file(file).unwrap();
}

#[pairwise_test]
fn parallel(#[values_from(0..6)] n: u8) {
    take_a_while(n);
}

#[pairwise_test]
fn parallel_too(#[values_from(6..9)] n: u8) {
    take_a_while(n);
}

#[pairwise_test(diagnose = false)]
fn snapshots(#[values_from(0..2)] n: u8) {
    insta::with_settings!({ snapshot_path => notes(), prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(format!("n{n}"), n.to_string());
    });
}

#[pairwise_test(explore)]
fn explored(
    #[values_from(hidden::kinds())] kind: hidden::Kind,
    #[values_from(0..3)] n: u8,
    a: bool,
    b: bool,
    c: bool,
    #[values_from(0..8)] m: u8,
) {
    note("ran");
    assert!(!(matches!(kind, hidden::Kind::Quoted("'")) && n == 1 && a && !b && c && m == 5));
}

#[pairwise_test]
#[ignore]
fn ignored(#[values_from({ note("listed"); 0..2 })] n: u8) {
    note(n);
}

mod refused {
    use super::*;

    static ONCE: LazyLock<HashSet<u8>> = LazyLock::new(|| (0..100).collect());

    #[pairwise_test]
    fn empty(#[values_from(0..0)] _n: u8) {}

    #[pairwise_test]
    fn twice(#[values_from([1, 2, 1])] _n: u8) {}

    #[pairwise_test]
    fn endless(#[values_from(0..)] _n: u64) {}

    #[pairwise_test]
    fn panicking(#[values_from("x".parse::<u8>().map(|n| 0..n).unwrap())] _n: u8) {}

    #[pairwise_test]
    fn unordered(#[values_from(HashSet::<u8>::from_iter(0..100))] _n: u8) {}

    #[pairwise_test]
    fn unordered_elsewhere(#[values_from(ONCE.iter())] n: u8) {
        note(n);
    }

    #[pairwise_test]
    #[exclude(n / d > 1)]
    fn dividing(#[values_from(0..3)] n: u8, #[values_from(0..3)] d: u8) {
        let _ = (n, d);
    }

    #[pairwise_test]
    #[require(_n > 5)]
    fn impossible(#[values_from(0..3)] _n: u8) {}

    #[pairwise_test]
    #[include(_n = 7)]
    fn not_included(#[values_from(0..3)] _n: u8) {}

    #[pairwise_test]
    fn vast(#[values_from(0..1000)] _a: u16, #[values_from(0..1000)] _b: u16) {}

    #[pairwise_test]
    #[exclude(_a + _b + _c == 0)]
    fn wide(
        #[values_from(0..200)] _a: u16,
        #[values_from(0..200)] _b: u16,
        #[values_from(0..200)] _c: u16,
    ) {
    }
}
