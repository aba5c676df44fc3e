//! `features` on packages that cargo really builds.

use std::collections::BTreeSet;
use std::fs;

use crate::support::packages::{manifest, shop, when};
use crate::support::{Folder, Ran};

/// The command of each build, from the lines of progress.
fn builds(ran: &Ran) -> Vec<&str> {
    ran.err.lines().filter_map(|line| Some(line.strip_prefix('[')?.split_once("] ")?.1)).collect()
}

fn paste(folder: &Folder, ran: &Ran) {
    let path = folder.path().join("Cargo.toml");
    let rules = ran.labelled("accept:").join("\n");
    fs::write(&path, fs::read_to_string(&path).unwrap() + "[package.metadata.pairwise]\n" + &rules)
        .unwrap();
}

fn two_bugs() -> String {
    when("client http1 !http2", "pub fn connect() { h2::start(); missing() }")
        + &when(
            "tls",
            "#[cfg(any(feature = \"client\", feature = \"server\"))] pub const PORT: u8 = \"\";",
        )
}

#[test]
fn each_error_gets_its_cause_and_can_be_rerun_and_accepted() {
    let folder = shop("client http1 http2 log server tls", "", &two_bugs());
    let ran = folder.run("features");
    assert_eq!(ran.status, 1);
    let mut causes = ran.labelled("cause:");
    causes.sort_unstable();
    assert_eq!(
        causes,
        [
            "client = true, http1 = true, http2 = false",
            "tls = true, either client = true, or server = true"
        ]
    );
    assert_eq!(BTreeSet::from_iter(builds(&ran)).len(), builds(&ran).len());
    for rerun in ran.labelled("rerun:") {
        let mut cargo = std::process::Command::new(env!("CARGO"));
        assert_eq!(
            Ran::of(cargo.args(rerun.split(' ').skip(1)).current_dir(folder.path())).status,
            101
        );
    }
    let report = folder.run("report --check");
    assert_eq!(report.status, 1);
    for label in ["cause:", "also:", "accept:"] {
        assert_eq!(report.labelled(label), ran.labelled(label));
    }
    assert_eq!(
        folder.run("report --format json").json()["suites"][0]["causes"][0]["rerun"],
        ran.labelled("rerun:")[0]
    );
    assert_eq!(folder.run("diagnose").labelled("cause:"), ran.labelled("cause:"));

    paste(&folder, &ran);
    assert!(folder.run("features").ok().ends_with("passed, 2 failed as known\n"));
    folder.run("report --check").ok();
    let folder = folder.with("src/lib.rs", when("tls client", "pub fn other() -> u8 { gone() }"));
    let changed = folder.run("features");
    assert_eq!(changed.status, 1);
    assert!(
        changed
            .out
            .contains("now passes: remove the line known-failures.\"client && http1 && !http2\""),
        "{}",
        changed.out
    );
}

#[test]
fn a_refused_set_becomes_a_rule_and_others_take_its_place() {
    // The first refusal hides the bug in nearly all the planned sets that have it.
    let code = when("!ring !ssl", "compile_error!(\"choose a \\\"backend\\\"\");")
        + &when("ring ssl", "::core::compile_error! { \"choose one\" }")
        + &when("ring ssl", "pub fn noise() { missing() }")
        + &when("zip !a !b !c", "pub const ZIP: u8 = \"\";");
    let folder = shop("a b c ring ssl zip", "", &code);
    let ran = folder.run("features");
    insta::assert_snapshot!(ran.out);
    assert_eq!(ran.status, 1);
    for feature in ["a", "b", "c", "zip"] {
        let is_alone = |line: &&str| {
            line.rsplit(' ')
                .next()
                .unwrap()
                .split(',')
                .filter(|name| !["ring", "ssl"].contains(name))
                .eq([feature])
        };
        let legal =
            builds(&ran).into_iter().filter(|line| line.contains("ring") != line.contains("ssl"));
        assert!(legal.into_iter().any(|line| is_alone(&line)), "{feature}");
    }
    paste(&folder, &ran);
    assert!(folder.run("features").ok().ends_with("passed, 1 failed as known\n"));
}

#[test]
fn failed_tests_and_build_scripts_are_blamed_apart() {
    let code = when("a !b", "#[test] fn first() { panic!(\"too slow\") }")
        + &when("c", "#[test] fn second() { panic!(\"too big\") }");
    let script = format!("fn main() {{ {} }}", when("b c", "panic!(\"no such library\");"));
    let ran = shop("a b c", "", &code).with("build.rs", script).run("features -- test --lib");
    assert_eq!(ran.labelled("cause:")[0], "b = true, c = true");
    assert_eq!(ran.labelled("cargo:"), ["no such library"]);
    assert!(
        ran.out.contains("cause: a = true, b = false\n  test first: src/lib.rs:1:"),
        "{}",
        ran.out
    );
    assert!(ran.out.contains("cause: c = true\n  test second: src/lib.rs:2:"), "{}", ran.out);
}

#[test]
fn a_crash_and_a_failed_test_do_not_shape_each_others_cause() {
    let code = when("a b", "#[test] fn crash() { std::process::abort() }")
        + &when("c", "#[test] fn fails() { panic!() }");
    let folder =
        shop("a b c", "", &code).with("tests/other.rs", when("c", "#[test] fn too() { panic!() }"));
    let ran = folder.run("features -- test --tests");
    assert_eq!(ran.labelled("cause:"), ["a = true, b = true", "c = true"]);
    paste(&folder, &ran);
    folder.run("features -- test --tests").ok();
}

#[test]
fn an_optional_dependency_of_the_default_can_be_a_cause() {
    let rest = "default = [\"log\"]\n[dependencies]\nlog = { path = \"log\", optional = true }";
    let folder = shop("a", rest, "pub use log;")
        .with("log/Cargo.toml", manifest("log", "", ""))
        .with("log/src/lib.rs", "");
    assert_eq!(folder.run("features").labelled("cause:"), ["log = false"]);
}

#[test]
fn without_extra_builds_there_are_only_suspects() {
    let ran =
        shop("client http1 http2 log server tls", "", &two_bugs()).run("features --extra-builds 0");
    assert_eq!(
        (ran.status, ran.labelled("cause:").len(), ran.labelled("suspect:").len()),
        (1, 0, 2),
        "{}",
        ran.out
    );
    assert!(!ran.err.contains("[extra"));
}

#[test]
fn shards_merge_and_a_missing_one_fails_the_check() {
    let folder = shop("a b c", "", "");
    for part in 1..=2 {
        let mut command = folder.command(&format!("features --partition {part}/2"));
        let ran = Ran::of(command.env("PAIRWISE_DIR", format!("shard-{part}")));
        assert_eq!(ran.ok(), "\npairwise: features of shop: 4 cases passed\n");
    }
    assert!(folder.run("report --check shard-1 shard-2").ok().contains("8 cases: 8 passed"));
    assert_eq!(folder.run("report --check shard-1").status, 1);
}
