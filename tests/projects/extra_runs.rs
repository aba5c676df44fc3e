//! Extra runs blame nothing that they cannot confirm, and harm nothing.

use std::fs;

use crate::package::{Shell, package_file};

#[test]
fn random_failures_get_no_cause() {
    let output = Shell::new().suite("at_random");
    assert!(!output.failed().is_empty() && !output.lines("suspect:").is_empty());
    assert_eq!(output.causes(), [""; 0]);
}

#[test]
fn a_failure_that_depends_on_other_cases_gets_no_cause() {
    let output = Shell::new().suite("after_others");
    assert_eq!(output.causes(), [""; 0]);
    assert_eq!(
        output.lines("suspect:"),
        ["something other than the values (not reproducible alone)"]
    );
}

#[test]
fn a_poisoned_mutex_does_not_hide_the_cause() {
    let output = Shell::new().suite("poisons");
    assert!(output.failed().len() > 3);
    assert_eq!(output.causes(), ["a = 1"]);
    assert!(output.lines("suspect:").iter().all(|line| line.ends_with("(not reproducible alone)")));
}

#[test]
fn extra_runs_start_where_the_process_did() {
    assert_eq!(Shell::new().suite("changes_its_surroundings").causes(), ["b = 1"]);
}

#[test]
fn rows_outside_the_plan_may_end_their_process() {
    for mischief in ["abort", "overflow", "exit"] {
        let output = Shell::new().with("MISCHIEF", mischief).suite("hostile");
        assert_eq!((output.code, output.failed().len()), (Some(101), 3));
        assert_eq!(output.causes(), ["a = 0, b = 1, c = 0", "b = 1"], "{mischief}");
        assert!(output.lines("accept:").contains(&"#[exclude(a == 0 && b == 1 && c == 0)]"));

        let output = Shell::new().with("MISCHIEF", mischief).with("EVERYWHERE", 1).suite("hostile");
        assert_eq!((output.code, output.causes()), (Some(101), vec![]));
        assert!(
            output.lines("suspect:")[0]
                .starts_with("b = 1 (no similar row outside the plan passes")
        );
    }
}

#[test]
fn extra_runs_can_be_switched_off() {
    for (suite, setting, reason) in [
        ("undiagnosed", "5", "switched off"),
        ("single", "off", "switched off"),
        ("single", "never", "must be `off` or a number of seconds"),
    ] {
        let shell = Shell::new().with("PAIRWISE_DIAGNOSE", setting);
        let output = shell.suite(suite);
        assert_eq!((output.causes(), shell.notes().len()), (vec![], 9));
        let suspect = output.lines("suspect:")[0];
        assert!(suspect.starts_with("b = 1 (") && suspect.contains(reason));
    }
}

#[test]
#[cfg(unix)]
fn there_are_none_when_a_test_ends_the_process() {
    let output = Shell::new().suite("then_exit");
    assert_eq!((output.code, output.causes()), (Some(7), vec![]));
    assert!(output.lines("suspect:")[0].starts_with("a = false (this test binary has no moment"));
    assert_eq!(output.lines("for the cause:"), ["cargo pairwise diagnose then_exit::first"]);
}

#[test]
#[cfg(unix)]
fn a_binary_that_cannot_start_itself_says_so() {
    // As under an emulator: the binary runs, but cannot be run from the path that it knows.
    let shell = Shell::new();
    let binary = package_file(&shell.binary("bodies"));
    // Not `fs::copy`: while this process has a file open, another test's fork makes it unfit to run.
    let copied = std::process::Command::new("cp").arg(binary).arg(shell.path("copy")).status();
    assert!(copied.unwrap().success());
    let output = shell.run(&format!("{} deletes_itself::", shell.path("copy").display()));
    assert_eq!((output.code, output.causes()), (Some(101), vec![]));
    assert!(output.lines("suspect:")[0].contains("could not start itself"));
}

#[test]
fn snapshots_are_left_alone_and_their_absence_confirms_nothing() {
    let folder = package_file("tests/pending");
    let contents = || {
        let files = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().path());
        let mut files: Vec<_> = files.map(|file| (fs::read(&file).unwrap(), file)).collect();
        files.sort();
        files
    };
    for (layout, path, causes) in [
        ("PER_CASE", "pending", &[][..]),
        ("SHARED", "pending", &["b = 1"]),
        ("SHARED", "../tests/pending", &["b = 1"]),
    ] {
        let _ = fs::remove_dir_all(&folder);
        let shell = || Shell::new().with(layout, 1).with("FOLDER", path);
        assert_eq!(shell().with("INSTA_UPDATE", "always").suite("snapshots").code, Some(0));
        // The last of these cases fails, so that no case deletes the pending snapshot.
        let cases = "cargo test --test bodies -- --test-threads=1 snapshots:: --skip case_09";
        shell().with("BROKEN", 1).with("PAIRWISE_DIAGNOSE", "off").run(cases);
        let pending = contents();
        assert!(pending.iter().any(|(_, file)| file.extension().unwrap() == "new"));

        let diagnosing = shell().with("BROKEN", 1);
        assert_eq!(diagnosing.run(cases).causes(), causes);
        assert!(diagnosing.extra_runs() > 0);
        assert_eq!(contents(), pending);
    }
}

#[cfg(target_os = "linux")]
mod processes {
    use std::process::Stdio;
    use std::thread::sleep;
    use std::time::Duration;

    use super::*;

    fn noted(shell: &Shell) -> Vec<String> {
        shell
            .notes()
            .iter()
            .filter_map(|line| Some(line.strip_prefix("process ")?.into()))
            .collect()
    }

    fn eventually(what: &str, holds: impl Fn() -> bool) {
        assert!(
            (0..3000).any(|_| holds() || {
                sleep(Duration::from_millis(20));
                false
            }),
            "{what}"
        );
    }

    fn assert_all_end(shell: &Shell) {
        assert!(!noted(shell).is_empty());
        for process in noted(shell) {
            let status = || fs::read_to_string(format!("/proc/{process}/stat"));
            eventually("a process is left", || {
                status().map_or(true, |status| status.contains(") Z"))
            });
        }
    }

    #[test]
    fn what_an_extra_run_starts_ends_with_it() {
        let shell = Shell::new();
        assert_eq!(shell.suite("starts_a_server").causes(), ["b = 1"]);
        assert_all_end(&shell);
    }

    #[test]
    fn a_hang_ends_with_the_budget() {
        let shell = Shell::new()
            .with("MISCHIEF", "hang")
            .with("EVERYWHERE", 1)
            .with("PAIRWISE_DIAGNOSE", 2);
        let output = shell.suite("hostile");
        assert_eq!((output.code, output.causes()), (Some(101), vec![]));
        assert_eq!(output.lines("suspect:"), ["b = 1 (out of time)"]);
        assert!(output.lines("longer:")[0].starts_with("cargo pairwise diagnose hostile --time "));
        assert_all_end(&shell);
    }

    #[test]
    fn an_extra_run_ends_when_the_tests_are_killed() {
        let shell = Shell::new().with("MISCHIEF", "hang").with("EVERYWHERE", 1);
        let mut tests = shell.command(&format!("{} hostile::", shell.binary("bodies")));
        fs::create_dir(shell.path("tmp")).unwrap();
        tests.env("TMPDIR", shell.path("tmp"));
        let mut tests = tests.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("no extra run began", || !noted(&shell).is_empty());
        tests.kill().unwrap();
        tests.wait().unwrap();
        assert_eq!(fs::read_dir(shell.path("tmp")).unwrap().count(), 0);
        assert_all_end(&shell);
    }
}
