//! Suites that are planned when they run, under cargo test and nextest.

use pairwise_report::outcome::Outcome;

use crate::package::{Output, Shell, add_test};
use crate::records::all_suites;

const LISTS: &str = include_str!("suites/lists.rs");
const CAUSE: &str = r#"kind = Quoted("\""), flag = true"#;

fn test(shell: &Shell, filters: &str) -> Output {
    shell.run(&format!("cargo test --test lists -- {filters}"))
}

fn outcomes(shell: &Shell, path: &str) -> Vec<Outcome> {
    let suite = all_suites(&shell.path("records")).into_iter().find(|it| it.header.path == path);
    suite.unwrap().cases.into_iter().map(|case| case.outcome).collect()
}

/// The most cases that ran at once.
fn most_at_once(shell: &Shell) -> String {
    shell.notes().into_iter().max().unwrap()
}

#[test]
fn every_case_runs_and_only_the_failed_ones_are_shown() {
    let shell = Shell::new();
    let output = test(&shell, "by_name::");
    assert_eq!((output.failed(), output.causes()), (vec!["by_name::cases"], vec![CAUSE]));
    let outcomes = outcomes(&shell, "by_name");
    let failed = outcomes.iter().filter(|outcome| outcome.is_trouble()).count();
    assert!(outcomes.len() == 12 && outcomes.iter().all(Outcome::began) && failed > 0);
    assert_eq!(
        (output.lines("printed by").len(), output.lines("by_name, case").len()),
        (failed, failed)
    );
}

#[test]
fn the_rerun_line_runs_one_case_and_no_extra_row() {
    let output = test(&Shell::new(), "by_name::");
    let (number, line) = output.lines("rerun:")[0].split_once(' ').unwrap();
    let shell = Shell::new().with("PAIRWISE_CASE", number.strip_prefix("PAIRWISE_CASE=").unwrap());
    let again = shell.run(line);
    assert_eq!(
        (again.failed(), again.causes().len(), shell.notes().len()),
        (vec!["by_name::cases"], 0, 1)
    );
    assert!(output.lines("printed by").contains(&&*shell.notes()[0]));

    for wrong in ["13", "0", "seven"] {
        let shell = Shell::new().with("PAIRWISE_CASE", wrong);
        let output = test(&shell, "by_name::");
        assert!(
            output.code == Some(101)
                && output.text.contains("has 12 cases")
                && shell.notes().is_empty()
        );
    }
    let shell = Shell::new().with("PAIRWISE_CASE", 1);
    test(&shell, "explored::");
    assert_eq!(shell.notes().len(), 1);
}

#[test]
fn accept_lines_compile_and_make_the_suites_pass() {
    let (mut accepted, mut lines) = (LISTS.to_owned(), String::new());
    for suite in ["by_name", "compared", "in_a_table"] {
        let output = test(&Shell::new(), &format!("{suite}::"));
        let accept = output.lines("accept:").join("\n");
        accepted = accepted.replace(&format!("// accept {suite}"), &accept);
        lines += &format!("{}\n{accept}\n", output.causes().join("\n"));
    }
    insta::assert_snapshot!("accepted", lines);
    let found = test(&Shell::new(), "explored::explore");
    let include = format!("#[pairwise_test(explore)]\n#[include{}", found.lines("#[include")[0]);
    add_test("lists_accepted", &accepted.replace("#[pairwise_test(explore)]", &include));
    let output = Shell::new().run(
        "cargo test --test lists_accepted -- by_name:: compared:: in_a_table:: explored::cases",
    );
    assert_eq!(
        (output.failed(), output.lines("explored, case 1 ").len()),
        (vec!["explored::cases"], 1)
    );
}

#[test]
fn a_case_that_ends_its_process_fails_and_stops_no_other() {
    let shell = Shell::new().with("PAIRWISE_DIAGNOSE", "off");
    let output = test(&shell, "crashing:: --test-threads=1");
    assert_eq!((output.failed(), shell.notes().len()), (vec!["crashing::cases"], 6));
    assert_eq!(output.lines("pairwise: crashing:"), ["1 of 6 cases failed, 1 skipped"]);
    assert_eq!(test(&Shell::new(), "crashing::").causes(), ["n = 1"]);
}

#[test]
fn cases_run_in_parallel_within_the_threads_of_the_run() {
    for threads in ["1", "3"] {
        let shell = Shell::new();
        assert_eq!(test(&shell, &format!("parallel --test-threads={threads}")).code, Some(0));
        assert_eq!((shell.notes().len(), most_at_once(&shell)), (9, threads.to_owned()));
    }
}

#[test]
fn cases_may_update_snapshots() {
    let shell = Shell::new().with("INSTA_UPDATE", "always");
    assert_eq!(test(&shell, "snapshots::").code, Some(0));
    assert!(shell.path("n0.snap").exists() && shell.path("n1.snap").exists());
}

#[test]
fn nothing_of_a_suite_runs_unless_it_is_asked_for() {
    let shell = Shell::new();
    test(&shell, "ignored:: in_a_table::");
    test(&shell, "--list");
    assert!(shell.notes().is_empty());
    assert_eq!(test(&shell, "ignored:: --ignored").code, Some(0));
    assert_eq!(outcomes(&shell, "ignored"), [Outcome::Passed, Outcome::Passed]);
}

#[test]
fn a_suite_that_cannot_be_planned_fails_with_the_reason() {
    let shell = Shell::new();
    let output = test(&shell, "refused:: --test-threads=1");
    assert_eq!((output.failed().len(), output.causes().len(), shell.notes().len()), (11, 0, 0));
    let reasons: Vec<&str> =
        output.text.lines().filter(|line| line.contains(" cannot run: ")).collect();
    insta::with_settings!({ filters => vec![(r"lists.rs:\d+", "lists.rs")] }, {
        insta::assert_snapshot!("refused", reasons.join("\n"));
    });
    for suite in ["refused::empty", "refused::unordered_elsewhere"] {
        assert!(outcomes(&shell, suite)[0].is_trouble());
    }
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_shows_the_same_and_allows_as_many_threads() {
    let shell = Shell::new();
    let output = shell.run("cargo nextest run --test lists by_name::");
    assert_eq!((output.code, output.causes()), (Some(100), vec![CAUSE]));
    assert_eq!(output.lines("printed by").len(), output.lines("by_name, case").len());
    for threads in ["1", "3"] {
        let shell = Shell::new();
        shell.run(&format!("cargo nextest run --test lists -j{threads} parallel::"));
        assert_eq!(most_at_once(&shell), threads);
    }
}
