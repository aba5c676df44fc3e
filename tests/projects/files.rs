//! `#[files]` when the files change, and its patterns against the `glob` crate.

use std::fs;

use pairwise_report::files::FileSearch;

use crate::package::{Shell, add_test, package_file, write};
use crate::records::all_suites;

const SUITES: &str = r#"
#[pairwise::pairwise_test]
fn named(#[files("samples/*.txt")] _path: std::path::PathBuf) {}

#[pairwise::pairwise_test(runtime)]
fn planned_later(#[files("samples/*.txt")] _path: std::path::PathBuf) {}
"#;

#[test]
fn a_file_that_is_added_after_the_build_fails_the_run_until_it_is_rebuilt() {
    let _ = fs::remove_dir_all(package_file("samples"));
    write(&package_file("samples/a.txt"), "");
    write(&package_file("samples/b.txt"), "");
    let rebuild = || {
        add_test("sampled", SUITES);
        fs::write(package_file("tests/sampled.rs"), SUITES).unwrap();
    };
    let shell = Shell::new();
    rebuild();
    assert_eq!(shell.run("cargo test --test sampled").code, Some(0));
    write(&package_file("samples/a.txt.orig"), "");
    assert_eq!(shell.run("cargo test --test sampled").code, Some(0));

    let in_a_nextest_run = |name: &str| {
        let mut command = shell.command("cargo test --test sampled named::case_02");
        command.env("NEXTEST_RUN_ID", name).output().unwrap().status.success()
    };
    assert!(in_a_nextest_run("earlier"));

    write(&package_file("samples/c.txt"), "");
    // Once a process has found no change, the rest of its run does not look. A change fails them all.
    assert_eq!(["earlier", "later", "later"].map(in_a_nextest_run), [true, false, false]);
    let output = shell.run("cargo test --test sampled -- --skip case_01");
    assert_eq!(output.failed().len(), 2);
    assert_eq!(
        output.lines("named: "),
        [
            "the files have changed since this suite was compiled; new, with no case: samples/c.txt. \
          To rebuild it, save tests/sampled.rs again or run `touch tests/sampled.rs`"
        ]
    );
    assert!(!output.text.contains("cause:") && !output.text.contains("suspect:"));
    for suite in all_suites(&shell.path("records")) {
        assert!(suite.cases.iter().any(|case| case.outcome.is_trouble()));
    }
    rebuild();
    assert!(shell.run("cargo test --test sampled").text.contains("ok. 4 passed"));
}

#[test]
fn patterns_match_what_the_glob_crate_does() {
    let folder = tempfile::tempdir().unwrap();
    for file in ["a", "ab", "b-", "]", ".a", "x/a", "x/é", "x/y/ab", "x/y/x/b", "y/x/a"] {
        write(&folder.path().join(file), "");
    }
    let base = folder.path().to_str().unwrap();
    let parts = ["*", "**", "?", "a*", "*b", "*a*", "x", "[a-x]", "[!a]*", "[]a]", "?[b-]", "y"];
    let (mut patterns, mut found) = (Vec::from(parts.map(String::from)), 0);
    for index in 0..parts.len() * (1 + parts.len()) {
        patterns.extend(parts.map(|part| format!("{}/{part}", patterns[index])));
    }
    for pattern in patterns {
        let paths = glob::glob(&format!("{base}/{pattern}")).unwrap().map(Result::unwrap);
        let inside =
            |path: std::path::PathBuf| path.to_str().unwrap()[base.len() + 1..].replace('\\', "/");
        let mut expected: Vec<String> = paths.filter(|path| path.is_file()).map(inside).collect();
        expected.sort();
        expected.dedup();
        let patterns = vec![pattern.clone()];
        let search = FileSearch {
            base: base.to_owned(),
            patterns,
            dot_files: true,
            ..FileSearch::default()
        };
        assert_eq!(search.find().unwrap(), expected, "{pattern}");
        found += expected.len();
    }
    assert!(found > 500, "{found}");
}
