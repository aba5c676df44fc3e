//! What a run leaves on disk.

use std::fs;
use std::path::{Path, PathBuf};

use pairwise_report::conclusions;
use pairwise_report::outcome::Outcome;
use pairwise_report::record::{self, SuiteRecord, modified};

use crate::package::{CHECKOUT, Shell, add_test, package_file};

/// The one suite of which anything ran.
pub(crate) fn only_suite(folder: &Path) -> SuiteRecord {
    let mut suites = all_suites(folder);
    suites.retain(|suite| count(suite, Outcome::began) > 0 || suite.exploration.is_some());
    assert_eq!(suites.len(), 1);
    suites.remove(0)
}

pub(crate) fn all_suites(folder: &Path) -> Vec<SuiteRecord> {
    let records = record::read_folder(folder).unwrap();
    assert_eq!(records.unreadable, []);
    records.suites.into_iter().map(|(suite, _)| suite).collect()
}

fn is_outdated(suite: &SuiteRecord) -> bool {
    modified(suite.header.executable.as_ref()).unwrap() > suite.header.built
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let children = fs::read_dir(folder).unwrap().map(|child| child.unwrap().path());
    children.flat_map(|child| if child.is_dir() { files(&child) } else { vec![child] }).collect()
}

/// The record of `suite`, moved to a folder of its own.
fn set_apart(shell: &Shell, suite: &str) -> (PathBuf, PathBuf) {
    let is_its =
        |file: &PathBuf| fs::read_to_string(file).unwrap().contains(&format!("\t{suite}\t"));
    let (folder, file) =
        (shell.path("apart"), files(&shell.path("records")).into_iter().find(is_its).unwrap());
    let moved = folder.join(file.strip_prefix(shell.path("records")).unwrap());
    fs::create_dir_all(moved.parent().unwrap()).unwrap();
    fs::rename(file, &moved).unwrap();
    (folder, moved)
}

fn count(suite: &SuiteRecord, is: fn(&Outcome) -> bool) -> usize {
    (0..suite.cases.len()).filter(|&case| is(suite.outcome(case))).count()
}

#[test]
fn a_run_is_recorded_and_the_next_replaces_it() {
    let shell = Shell::new();
    let output = shell.suite("single");
    let suite = only_suite(&shell.path("records"));
    let header = &suite.header;
    assert_eq!(
        [&header.package, &header.target, &header.path],
        ["user", "--test bodies", "single"]
    );
    assert_eq!(count(&suite, |outcome| *outcome == Outcome::Passed), 6);
    let [cause] = &conclusions(&suite)[..] else { panic!("{:?}", suite.findings) };
    assert_eq!((cause.cause().unwrap().plain(), cause.cases.len()), (Some(vec![(1, 1)]), 3));

    let before = files(&shell.path("records")).len();
    shell.run(output.lines("rerun:")[0]);
    let later = only_suite(&shell.path("records"));
    assert_eq!((count(&later, Outcome::began), files(&shell.path("records")).len()), (1, before));
}

#[test]
fn an_edit_leaves_nothing_of_the_old_build() {
    let shell = Shell::new().with("PAIRWISE_RUN_ID", "reused");
    let source = |name| format!("#[pairwise::pairwise_test] fn {name}(_a: bool, _b: bool) {{}}");
    add_test("edited", &source("before"));
    shell.run("cargo test --test edited");
    assert!(!is_outdated(&only_suite(&shell.path("records"))));

    add_test("edited", &source("after"));
    shell.run("cargo test --test edited --no-run");
    assert!(is_outdated(&only_suite(&shell.path("records"))));
    shell.run("cargo test --test edited");
    assert_eq!(only_suite(&shell.path("records")).header.path, "after");
}

#[test]
fn a_suite_that_is_ignored_is_on_record_as_not_run() {
    let source = "#[pairwise::pairwise_test] fn runs(_a: bool) {}
        #[pairwise::pairwise_test] #[ignore] fn waits(_a: bool, _b: bool) {}";
    add_test("waiting", source);
    let shell = Shell::new();
    shell.run("cargo test --test waiting");
    let suites = all_suites(&shell.path("records"));
    let waits = suites.iter().find(|suite| suite.header.path == "waits").unwrap();
    assert_eq!((suites.len(), waits.cases.len(), count(waits, Outcome::began)), (2, 4, 0));
}

#[test]
fn a_crashed_case_is_unfinished() {
    add_test(
        "crashes",
        "#[pairwise::pairwise_test] fn s(a: bool) { if a { std::process::abort() } }",
    );
    let shell = Shell::new();
    shell.run("cargo test --test crashes -- --test-threads=1");
    let suite = only_suite(&shell.path("records"));
    assert_eq!(count(&suite, |outcome| *outcome == Outcome::Unfinished), 1);
}

#[test]
fn a_record_that_is_cut_anywhere_yields_only_what_was_whole() {
    let shell = Shell::new();
    shell.suite("described");
    let (folder, file) = set_apart(&shell, "described");
    let whole = only_suite(&folder);
    let bytes = fs::read(&file).unwrap();
    let last_entry = &bytes[bytes.iter().rposition(|&byte| byte == b'\n').unwrap()..];
    for length in 0..bytes.len() {
        // Another process goes on writing after the cut.
        fs::write(&file, [&bytes[..length], last_entry].concat()).unwrap();
        let records = record::read_folder(&folder).unwrap();
        assert_eq!(records.suites.len() + records.unreadable.len(), 1);
        for (suite, _) in records.suites {
            assert_eq!(suite.findings, whole.findings);
            for (case, kept) in whole.cases.iter().zip(&suite.cases) {
                assert!(
                    kept == case || matches!(kept.outcome, Outcome::Unfinished | Outcome::NotRun)
                );
            }
        }
    }
}

#[test]
fn a_record_of_a_later_version_is_refused_with_the_remedy() {
    let shell = Shell::new();
    shell.suite("passing");
    let (folder, file) = set_apart(&shell, "passing");
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("suite\t2\t", "suite\t3\t"))
        .unwrap();
    let records = record::read_folder(&folder).unwrap();
    assert!(records.unreadable[0].1.contains("update cargo-pairwise"));
}

#[test]
fn a_folder_that_cannot_be_written_changes_no_result() {
    let shell = Shell::new();
    fs::write(shell.path("records"), "a file, not a folder").unwrap();
    assert_eq!(shell.suite("passing").code, Some(0));
    assert_eq!(shell.suite("single").causes(), ["b = 1"]);
}

#[test]
fn records_go_into_the_build_folder_by_default() {
    add_test("homely", "#[pairwise::pairwise_test] fn at_home(_a: bool) {}");
    let folder = package_file("target/pairwise");
    let _ = fs::remove_dir_all(&folder);
    Shell::new().with("PAIRWISE_DIR", "").run("cargo test --test homely");
    assert_eq!(only_suite(&folder).header.path, "at_home");
}

#[test]
fn a_relative_folder_ignores_a_shell_outside_the_workspace() {
    let folder = package_file("target/relative");
    let _ = fs::remove_dir_all(&folder);
    Shell::new().with("PAIRWISE_DIR", "target/relative").with("PWD", CHECKOUT).suite("passing");
    assert_eq!(only_suite(&folder).header.path, "passing");
}

#[test]
fn a_binary_lists_its_suites_without_running_a_case() {
    let shell = Shell::new();
    let list = shell.path("list");
    let shell = shell.with(record::LIST_VARIABLE, list.display());
    let output = shell.run("cargo test --test bodies -- --list");
    let suites = record::read_list(&list).unwrap();
    let cases: usize = suites.iter().map(|suite| suite.cases.len()).sum();
    // The binary has one plain test.
    assert!(output.text.contains(&format!("\n{} tests, 0 benchmarks", cases + 1)));
    assert!(shell.notes().is_empty() && !shell.path("records").exists());
}
