//! What failed, skipped and passed cases print.

use crate::package::Shell;

#[test]
fn a_passing_run_prints_nothing_extra_and_starts_no_process() {
    let shell = Shell::new();
    let output = shell.run("cargo test -q --test bodies -- --nocapture passing::");
    assert_eq!(output.code, Some(0));
    assert!(!output.text.contains("pairwise: ") && !output.text.contains("pairs"));
    let mut processes = shell.notes();
    processes.retain(|line| line.starts_with("process"));
    assert_eq!(processes.len(), 9);
    assert!(processes.iter().all(|process| *process == processes[0]));
}

#[test]
fn a_failed_case_shows_its_values_and_pairs_and_the_run_ends_with_the_cause() {
    let output = Shell::new().suite("described");
    assert_eq!((output.code, output.failed().len()), (Some(101), 1));
    let source = include_str!("suites/bodies.rs");
    let line = 1 + source.lines().position(|line| line.contains("too long")).unwrap();
    assert!(output.text.contains(&format!("panicked at tests/bodies.rs:{line}:")));
    assert_eq!(output.text.matches("panicked at").count(), 1);
    insta::assert_snapshot!("failed_case", output.block("described, case", "\n\n"));
    insta::with_settings!({ filters => vec![(r"rs:\d+", "rs:LINE")] }, {
        insta::assert_snapshot!("summary", output.summary());
    });
}

#[test]
fn a_wide_suite_lists_some_pairs_and_counts_the_rest() {
    let output = Shell::new().suite("wide");
    let pairs = output.block("pairs touched (45):", "\n\n");
    assert_eq!(pairs.lines().count(), 14);
    assert!(pairs.ends_with("and 33 more, which `cargo pairwise report` lists"));
    assert_eq!(output.causes(), ["c = true, h = true"]);
}

#[test]
fn returned_errors_and_exit_codes_fail_and_are_diagnosed() {
    let output = Shell::new().suite("returns_err");
    assert!(output.text.contains("\nError: \"no route for "));
    assert!(output.summary().contains("returned an error: \"no route for "));
    assert_eq!((output.causes(), output.failed().len()), (vec!["a = 2, b = 0"], 1));
    assert_eq!(Shell::new().suite("returns_code").causes(), ["c = 0"]);
}

#[test]
fn should_panic_wants_a_panic_with_its_text() {
    let output = Shell::new().suite("must_panic");
    assert_eq!((output.causes(), output.failed().len()), (vec!["a = 1", "a = 2"], 6));
    assert!(output.summary().contains("did not panic as expected"));
    assert!(output.summary().contains("did not contain expected string \"overflow\""));
}

#[test]
fn a_body_that_always_fails_has_any_values_as_its_cause() {
    let output = Shell::new().suite("always");
    assert_eq!((output.causes(), output.lines("accept:")), (vec!["any values"], vec![]));
}

#[test]
fn a_value_that_rules_tie_to_the_cause_is_named() {
    let output = Shell::new().suite("tied");
    assert_eq!(output.causes(), ["tls = true"]);
    assert!(output.summary().contains("the rules tie port = 443 to this cause"));
}

#[test]
fn a_long_list_of_tied_values_is_cut() {
    let output = Shell::new().suite("many_ties");
    assert_eq!(output.causes(), ["all = true"]);
    assert!(output.summary().contains("parts[7] = true and 2 more to this cause"));
}

#[test]
fn each_rerun_command_runs_one_failed_case() {
    for first in [
        "cargo test --test bodies -- pair::",
        "cargo test --test bodies -- r#match::",
        "cargo test --test bodies -- --ignored ignored::",
        "cargo test --test two-words --features extra",
    ] {
        let output = Shell::new().run(first);
        let again = Shell::new().run(output.lines("rerun:")[0]);
        assert!(again.failed().len() == 1 && output.failed().contains(&again.failed()[0]));
        let whole = Shell::new().run(again.lines("for the cause, run the whole suite:")[0]);
        assert_eq!((whole.causes().len(), whole.causes()), (1, output.causes()));
    }
}

#[test]
fn a_known_failure_must_fail_and_hides_no_other_bug() {
    let output = Shell::new().suite("known");
    assert_eq!(output.code, Some(0));
    assert!(!output.text.contains("pairwise: "));

    let output = Shell::new().suite("mended");
    assert_eq!((output.failed().len(), output.causes()), (1, vec![]));
    assert!(output.summary().contains("remove the line #[known_failure(b == 1)]"));

    let output = Shell::new().suite("another_message");
    assert_eq!((output.failed().len(), output.causes()), (1, vec![]));
    assert!(
        output.summary().contains("expects: tests/bodies.rs:")
            && output.summary().ends_with("lost")
    );

    assert_eq!(Shell::new().suite("second_bug").causes(), ["c = 2"]);
}

#[test]
fn skips_pass_and_list_what_is_untested() {
    let output = Shell::new().suite("skipping");
    assert_eq!(output.code, Some(0));
    insta::assert_snapshot!("skips", output.summary());

    let output = Shell::new().suite("never_runs");
    assert!(output.summary().starts_with("pairwise: never_runs: every case was skipped"));
    assert!(output.summary().contains("pairs left untested (27):"));
}

#[test]
fn a_debug_that_panics_fails_no_case() {
    let shell = Shell::new();
    assert_eq!((shell.suite("unprintable").code, shell.notes().len()), (Some(0), 4));
}
