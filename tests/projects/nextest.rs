//! The same under nextest, where each case has a process of its own.

use pairwise_report::{conclusions, text};

use crate::csv_example::CAUSE;
use crate::package::Shell;
use crate::records::only_suite;

const RUN: &str = "cargo nextest run --no-fail-fast --failure-output final";

#[test]
#[ignore = "needs cargo-nextest"]
fn a_cause_is_searched_for_once_and_ends_each_failed_case() {
    let whole = Shell::new();
    let output = whole.run(&format!("{RUN} -j1 --test bodies single::"));
    assert_eq!((output.code, output.causes()), (Some(100), vec!["b = 1"; 3]));
    // Between the first failed case's diagnosis and the end, only the plan's cases ran.
    let notes = whole.notes();
    let last_extra = notes.iter().rposition(|name| name.starts_with("extra_")).unwrap();
    let failed = |name: &&String| name.contains("b_1");
    assert!(notes[last_extra..].iter().filter(failed).count() >= 2);
    let suite = only_suite(&whole.path("records"));
    assert!(suite.cases.iter().all(|case| case.outcome.began()));
    assert_eq!(conclusions(&suite).iter().map(|cause| cause.cases.len()).collect::<Vec<_>>(), [3]);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn partitions_merge_into_one_run() {
    let mut shards = [1, 2].map(|shard| {
        let shell = Shell::new();
        shell.run(&format!("{RUN} --example csv --partition count:{shard}/2"));
        only_suite(&shell.path("records"))
    });
    let second = shards[1].clone();
    shards[0].merge(second);
    let [cause] = &conclusions(&shards[0])[..] else { panic!("{:?}", shards[0].findings) };
    assert_eq!(text::formula(&shards[0].description, cause.cause().unwrap()), CAUSE);
    assert!(shards[0].cases.iter().all(|case| case.outcome.began()));
}

#[test]
#[ignore = "needs cargo-nextest"]
fn an_archive_is_diagnosed_and_recorded() {
    let shell = Shell::new();
    let archive = shell.path("tests.tar.zst");
    let mut pack = shell.command("cargo nextest archive --test bodies --archive-file");
    assert!(pack.arg(&archive).output().unwrap().status.success());
    let output =
        shell.command(&format!("{RUN} pair:: --archive-file")).arg(&archive).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cause: a = 1, c = 2\n"));
    assert_eq!(conclusions(&only_suite(&shell.path("records"))).len(), 1);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn misbehaving_bodies_change_no_verdict_and_get_no_wrong_cause() {
    let shell = Shell::new().with("MISCHIEF", "exit");
    let output = shell.run(&format!("{RUN} -j1 --test bodies hostile:: at_random::"));
    assert_eq!(output.causes(), ["a = 0, b = 1, c = 0", "b = 1", "b = 1", "b = 1"]);
    assert_eq!(output.code, Some(100));
    assert!(!output.text.contains("LEAK"));
}
