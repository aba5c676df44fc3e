//! Extra runs keep to the values that the user selected, and to one budget.

use crate::package::{Output, Shell, add_test};

const NEXTEST: &str = "cargo nextest run --no-fail-fast -j1 --test selected";

/// The output of `line`, and the targets that any of its runs deployed to.
fn run(shell: &Shell, line: &str) -> (Output, Vec<String>) {
    let output = shell.run(line);
    let mut targets = shell.notes();
    targets.sort();
    targets.dedup();
    (output, targets)
}

fn distinct_causes(output: &Output) -> Vec<&str> {
    let mut causes = output.causes();
    causes.dedup();
    causes
}

#[test]
fn an_ignored_row_runs_only_when_it_is_asked_for() {
    let (output, targets) = run(&Shell::new(), "cargo test --test selected -- table::");
    assert_eq!((output.causes(), targets), (vec!["size = 3"], vec!["test".to_owned()]));
    let (_, targets) = run(&Shell::new(), "cargo test --test selected -- table:: --ignored");
    assert_eq!(targets, ["production"]);
}

#[test]
fn a_skipped_value_is_not_run_and_the_cause_says_so() {
    let (output, targets) =
        run(&Shell::new(), "cargo test --test selected -- ships --skip production");
    assert_eq!(
        (output.causes(), targets),
        (vec!["size = 3"], ["laptop", "test"].map(String::from).to_vec())
    );
    assert!(output.summary().contains("this run selected no case with target = \"production\""));
}

#[test]
fn a_value_that_the_filter_fixes_is_a_part_of_the_cause() {
    let (output, targets) = run(&Shell::new(), "cargo test --test selected -- _laptop_");
    assert_eq!(targets, ["laptop"]);
    assert_eq!(output.causes(), ["target = \"laptop\", size = 3"]);
}

#[test]
fn a_lone_case_makes_no_extra_runs_and_says_how_to_get_the_cause() {
    let whole = Shell::new().run("cargo test --test selected -- ships");
    let shell = Shell::new();
    let alone = shell.run(whole.lines("rerun:")[0]);
    assert_eq!((alone.failed().len(), shell.notes().len(), alone.causes()), (1, 1, vec![]));
    let again = Shell::new().run(alone.lines("for the cause, run the whole suite:")[0]);
    assert_eq!(again.causes(), ["size = 3"]);
}

#[test]
fn broken_suites_share_one_budget() {
    let suite = |number| {
        format!(
            "#[pairwise::pairwise_test]
             fn s{number}(#[range(0..5)] a: u8, #[range(0..5)] _b: u8, #[range(0..9)] _c: u8) {{
                 slow_if_extra();
                 assert_ne!(a, 1);
             }}"
        )
    };
    let helper = r#"fn slow_if_extra() {
        if std::env::var_os("PAIRWISE_EXTRA_RUN").is_some() {
            std::thread::sleep(std::time::Duration::from_millis(50));
            let notes = std::env::var("NOTES").unwrap() + "/notes";
            let mut file = std::fs::File::options().create(true).append(true).open(notes).unwrap();
            std::io::Write::write_all(&mut file, b"extra_\n").unwrap();
        }
    }"#;
    add_test("eight", &((0..8).map(suite).collect::<String>() + helper));
    let shell = Shell::new().with("PAIRWISE_DIAGNOSE", 2);
    let output = shell.run("cargo test --test eight -- --test-threads=1");
    // However slow the machine, no more than 40 runs of 50 ms fit in 2 s.
    assert!((1..=40).contains(&shell.extra_runs()), "{}", shell.extra_runs());
    assert_eq!(output.lines("pairwise: ").len(), 8);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextests_filters_are_kept_to() {
    for filter in [
        "-E test(ships)-test(production)",
        "ships -- --skip production",
        "--filterset=package(user)&(test(/^ships::.*_laptop_/)|test(#ships*_test_*))",
        "table::",
    ] {
        let (output, targets) = run(&Shell::new(), &format!("{NEXTEST} {filter}"));
        assert!(!targets.is_empty() && !targets.contains(&"production".to_owned()), "{filter}");
        assert_eq!(distinct_causes(&output), ["size = 3"], "{filter}");
    }
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextests_default_filter_is_kept_to() {
    let shell = Shell::new();
    let filters = "[profile.default]\ndefault-filter = 'not test(production)'\n\
                   [profile.other]\ndefault-filter = 'none()'\n";
    std::fs::write(shell.path("nextest.toml"), filters).unwrap();
    let line = format!("{NEXTEST} ships --config-file {}", shell.path("nextest.toml").display());
    let (output, targets) = run(&shell, &line);
    assert_eq!(
        (distinct_causes(&output), targets.join(" ")),
        (vec!["size = 3"], "laptop test".into())
    );
}

#[test]
#[ignore = "needs cargo-nextest"]
fn the_first_failure_of_a_whole_suite_gets_its_cause_under_nextest() {
    for filter in ["ships::", "-E test(/^ships::/)", "ships --partition count:2/2"] {
        let output = Shell::new().run(&format!("cargo nextest run -j1 --test selected {filter}"));
        assert_eq!(output.causes(), ["size = 3"], "{filter}");
        assert!(!output.text.contains("selected no case"), "{filter}");
    }
}

#[test]
#[ignore = "needs cargo-nextest"]
fn a_filter_that_cannot_be_read_leaves_the_values_on_record() {
    let (output, targets) =
        run(&Shell::new(), &format!("{NEXTEST} -E test(/ships.+_(laptop|test)_/)"));
    assert_eq!((output.code, targets.join(" ")), (Some(100), "laptop test".into()));
    assert!(output.causes().contains(&"size = 3"));
}
