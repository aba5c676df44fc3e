//! Each fault is told as one condition, whose `accept:` line makes its suite pass.

use crate::package::{Shell, add_test};

const SHAPES: &str = include_str!("suites/shapes.rs");

#[test]
fn each_fault_is_one_cause_and_one_paste_accepts_them_all() {
    let (mut accepted, mut summaries, mut suites) =
        (SHAPES.to_owned(), String::new(), String::new());
    for (suite, faults) in [
        ("compared", 1),
        ("threshold", 1),
        ("spared", 1),
        ("divided", 1),
        ("scattered", 1),
        ("masked", 2),
        ("overlapping", 2),
    ] {
        let output = Shell::new().run(&format!("cargo test --test shapes -- {suite}::"));
        assert_eq!((output.causes().len(), output.lines("suspect:").len()), (faults, 0));
        accepted =
            accepted.replace(&format!("// accept {suite}"), &output.lines("accept:").join("\n"));
        summaries += &format!("{}\n\n", output.summary());
        suites += &format!(" {suite}::");
    }
    // Which cases fail is the plan's affair.
    let filters = vec![
        (r"\d+ of \d+ cases", "N of M cases"),
        (r"cases? \d[^;]*;", "CASES;"),
        (r"  rerun.*\n", ""),
    ];
    insta::with_settings!({ filters => filters }, { insta::assert_snapshot!("shapes", summaries) });

    add_test("shapes_accepted", &accepted);
    assert_eq!(
        Shell::new().run(&format!("cargo test --test shapes_accepted --{suites}")).code,
        Some(0)
    );
}

#[test]
fn a_shared_set_up_is_not_paid_for_each_row() {
    let shell = Shell::new();
    assert_eq!(
        shell.run("cargo test --test shapes -- set_up_once::").causes(),
        ["a = 1, d = true"]
    );
    let set_ups = std::fs::read_dir(shell.folder.path()).unwrap().count() - 1;
    assert!((2..=6).contains(&set_ups), "{set_ups}");
}

#[test]
fn files_that_a_failure_leaves_behind_give_no_false_cause() {
    let output = Shell::new().run("cargo test --test shapes -- litters:: --test-threads=1");
    assert!(output.causes().iter().all(|cause| *cause == "slot = 1, size = 2"));
    assert!(output.lines("tests/shapes.rs:")[0].ends_with("the true fault"));
}

#[test]
#[cfg(unix)]
fn a_body_may_use_the_standard_streams() {
    assert_eq!(
        Shell::new().run("cargo test --test shapes -- reads_its_input::").causes(),
        ["a = 1"]
    );
}
