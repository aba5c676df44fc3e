//! `#[conditions]` and the test `explore`, with the feature and without.

use std::fs;
use std::path::{Path, PathBuf};

use pairwise_report::exploration::{Ending, Exploration};

use crate::package::{CHECKOUT, Output, Shell, add_test, package_file, write};
use crate::records::only_suite;

const SUITES: &str = include_str!("explored/suites.rs");
const BEHAVIOUR: &str = include_str!("explored/behaviour.rs");
const DEEP: &str = "a = 3, b = 1, c = 4, d = 2, e = 5";

/// A package whose library is `source`.
fn package(name: &str, edition: &str, source: &str) -> PathBuf {
    let package = package_file(&format!("explored/{name}"));
    let default = if name == "behaviour2024" { "\"let_chains\"" } else { "" };
    let manifest = format!(
        "[package]\nname = {name:?}\nedition = {edition:?}\n[workspace]\n[profile.dev]\ndebug = false\n\
         [features]\ndefault = [{default}]\nlet_chains = []\n\
         [dev-dependencies]\npairwise = {{ path = {CHECKOUT:?}, features = [\"explore\"] }}\n\
         serial_test = {{ version = \"3\", default-features = false }}\n\
         insta = {{ version = \"1\", default-features = false }}\n"
    );
    write(&package.join("Cargo.toml"), &manifest);
    write(&package.join("src/lib.rs"), source);
    if !package.join("Cargo.lock").exists() {
        let lock = fs::read_to_string(Path::new(CHECKOUT).join("Cargo.lock")).unwrap();
        write(&package.join("Cargo.lock"), &lock);
    }
    package
}

fn test(shell: &Shell, filters: &str) -> Output {
    shell.run_in(&package("shop", "2024", SUITES), &format!("cargo test --lib -- {filters}"))
}

/// What stands in one of the manual's fences of this kind.
fn fence(kind: &str, index: usize) -> String {
    let page = include_str!("../../docs/explore.md");
    let rest = page.split(&format!("```{kind}\n")).nth(index + 1).unwrap();
    rest.split_once("\n```").unwrap().0.to_owned()
}

fn example(index: usize) -> String {
    fence("rust,test_harness", index) + "\n"
}

fn printed(index: usize) -> String {
    fence("text", index)
}

fn recorded(shell: &Shell) -> Exploration {
    only_suite(&shell.path("records")).exploration.unwrap()
}

#[test]
fn probes_change_no_behaviour_in_either_edition() {
    for (edition, suites) in [("2021", 6), ("2024", 7)] {
        let package = package(&format!("behaviour{edition}"), edition, BEHAVIOUR);
        let output = Shell::new().run_in(&package, "cargo test --lib");
        assert_eq!((output.code, output.lines("pairwise: ").len()), (Some(0), suites));
        if edition == "2024" {
            let is_own =
                |line: &&str| line.starts_with("pairwise: ") || line.starts_with("never seen");
            let counts: Vec<&str> = output.text.lines().filter(is_own).collect();
            insta::assert_snapshot!("probed", counts.join("\n"));
        }
    }
}

#[test]
fn the_result_is_printed_last_and_is_the_same_beside_other_tests() {
    let (shell, busy) = (Shell::new(), Shell::new());
    let output = test(&shell, "gaining::");
    assert_eq!(output.code, Some(0));
    insta::assert_snapshot!("result", output.summary());
    assert_eq!(
        test(&busy, "--test-threads=4 gaining::explore neighbour").summary(),
        output.summary()
    );
    assert_eq!(recorded(&busy), recorded(&shell));
}

#[test]
fn pasted_rows_compile_and_keep_the_gain() {
    let shell = Shell::new();
    let output = test(&shell, "gaining::explore");
    let lines: String =
        output.lines("#[include").iter().map(|rest| format!("#[include{rest}")).collect();
    let before = recorded(&shell);
    assert!(before.by_plan < before.by_search);

    let pasted = package("pasted", "2024", &SUITES.replace("// paste", &lines));
    let shell = Shell::new();
    assert_eq!(shell.run_in(&pasted, "cargo test --lib gaining::").code, Some(0));
    let after = recorded(&shell);
    assert_eq!((after.by_plan, after.keep.len()), (before.by_search, 0));
}

#[test]
fn a_failing_row_fails_the_test_and_gets_its_cause() {
    let shell = Shell::new();
    let output = test(&shell, "failing::");
    assert_eq!((output.failed(), output.causes()), (vec!["failing::explore"], vec![DEEP]));
    assert_eq!(output.lines("printed by"), ["31425"]);
    assert_eq!(output.lines("pairs touched"), ["(15):"]);
    insta::assert_snapshot!("failure", output.summary());
    let suite = only_suite(&shell.path("records"));
    assert_eq!(
        (recorded(&shell).ending, pairwise_report::conclusions(&suite).len()),
        (Ending::Failed, 1)
    );
}

#[test]
fn rows_that_end_the_process_or_use_threads_are_found_too() {
    for mischief in ["abort", "exit", "thread"] {
        let output = test(&Shell::new().with("MISCHIEF", mischief), "failing::explore");
        assert_eq!((output.failed(), output.causes()), (vec!["failing::explore"], vec![DEEP]));
    }
}

#[test]
fn a_row_that_hangs_is_stopped_and_named() {
    let shell = Shell::new().with("MISCHIEF", "hang").with("PAIRWISE_DIAGNOSE", "off");
    assert_eq!(test(&shell, "failing::explore").failed(), ["failing::explore"]);
    let failed = recorded(&shell).failed.unwrap();
    assert_eq!((&failed.row[..5], &*failed.failure.place), (&[3, 1, 4, 2, 5][..], "did not end"));
}

#[test]
fn a_failing_row_of_the_plan_gets_one_cause_with_or_without_its_case() {
    for filter in ["failing::", "failing::explore"] {
        let output = test(&Shell::new().with("MISCHIEF", "plan"), filter);
        assert_eq!(output.causes(), ["a = 1, e = 2"]);
        assert_eq!(output.lines("the row that failed is case").len(), 1);
    }
}

#[test]
fn a_skipped_row_covers_nothing() {
    let output = test(&Shell::new().with("MISCHIEF", "skip"), "failing::explore");
    assert_eq!(output.code, Some(0));
    assert_eq!(output.lines("src/lib.rs:10:"), ["never true: keys[4] == 5"]);
}

#[test]
fn exploring_writes_no_snapshot() {
    let shell = Shell::new().with("MISCHIEF", "snapshot").with("INSTA_UPDATE", "always");
    let output = test(&shell, "failing::explore");
    assert_eq!((output.failed(), output.causes()), (vec!["failing::explore"], vec![]));
    assert!(!package_file("explored/shop/src/snapshots").exists());
}

#[test]
fn with_the_feature_and_no_probes_it_says_what_to_add() {
    let shell = Shell::new();
    let output = test(&shell, "unprobed::");
    assert_eq!((output.code, recorded(&shell).runs), (Some(0), 20));
    insta::assert_snapshot!("unprobed", output.summary());
}

#[test]
fn without_the_feature_it_completes_strengths_and_finds_a_fault_of_five_values() {
    add_test("unmarked", &example(0));
    let output = Shell::new().run("cargo test --test unmarked");
    assert_eq!((output.code, output.summary()), (Some(0), &*printed(0)));

    let faulty = "#[pairwise::pairwise_test(explore)]
        fn pads(#[values(0, 7, 255)] number: u32, #[values(0, 2, 8)] width: usize,
                #[values(' ', '0')] fill: char, signed: bool, upper: bool, _left: bool) {
            assert!(!(width == 8 && fill == '0' && signed && upper && number == 255));
        }";
    add_test("unmarked_fault", faulty);
    let output = Shell::new().run("cargo test --test unmarked_fault");
    assert_eq!(
        output.causes(),
        ["number = 255, width = 8, fill = '0', signed = true, upper = true"]
    );
    assert_eq!(output.failed(), ["pads::explore"]);
}

#[test]
fn serial_holds_for_the_whole_search() {
    assert_eq!(test(&Shell::new(), "--test-threads=8 sharing::").code, Some(0));
}

#[test]
fn a_suite_can_probe_its_own_body() {
    let shell = Shell::new();
    test(&shell, "own_body::");
    let found = recorded(&shell);
    assert_eq!((found.ending, found.outcomes), (Ending::Covered, 4));
}

#[test]
fn the_manual_shows_what_its_example_prints() {
    let package = package("manual", "2024", &example(1));
    let output = Shell::new().run_in(&package, "cargo test --lib");
    assert_eq!(output.summary(), printed(1));
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_records_the_same_result_and_shows_the_same_cause() {
    let (package, shell, plain) = (package("shop", "2024", SUITES), Shell::new(), Shell::new());
    assert_eq!(shell.run_in(&package, "cargo nextest run gaining::").code, Some(0));
    test(&plain, "gaining::");
    assert_eq!(recorded(&shell), recorded(&plain));
    let output = Shell::new().run_in(&package, "cargo nextest run failing::");
    assert_eq!((output.code, output.causes()), (Some(100), vec![DEEP]));
}
