//! Other crates' attributes work for each case as they do on a plain test.

use std::path::Path;

use crate::package::{CHECKOUT, Output, Shell, package_file, write};

const DEPENDENCIES: &str = r#"marks = { path = "../marks" }
ntest = "0.10"
sealed_test = "1"
test-with = { version = "0.15", default-features = false }
tracing = { version = "0.1", default-features = false }
tracing-test = "0.2"
"#;
const SQLX: &str = r#"sqlx = { version = "0.8", default-features = false, features = ["macros", "migrate", "runtime-tokio", "sqlite"] }"#;

/// Runs `line` in a package of its own, whose one test is the file `name` of `attributes/`.
fn run(name: &str, dependencies: &str, line: &str) -> Output {
    let sources = Path::new(CHECKOUT).join("tests/projects/attributes");
    let manifest = |name: &str, rest: String| {
        let head = format!("[package]\nname = {name:?}\nedition = \"2024\"\n");
        write(&package_file(&format!("attributes/{name}/Cargo.toml")), &(head + &rest));
    };
    let path = |name: &str| sources.join(format!("{name}.rs"));
    manifest("marks", format!("[lib]\nproc-macro = true\npath = {:?}\n", path("marks")));
    let rest = format!(
        "[workspace]\n[profile.dev]\ndebug = false\n[[test]]\nname = {name:?}\npath = {:?}\n\
         [dev-dependencies]\npairwise = {{ path = {CHECKOUT:?} }}\n{dependencies}",
        path(name)
    );
    manifest(name, rest);
    Shell::new().run_in(&package_file(&format!("attributes/{name}")), line)
}

#[test]
fn each_case_gets_its_own_process_log_and_retries() {
    let output = run("suites", DEPENDENCIES, "cargo test -- --skip failing::");
    assert!(output.text.contains("ok. 23 passed; 0 failed; 2 ignored"));
}

#[test]
fn a_case_fails_unless_its_body_ran_and_passed() {
    let output = run("suites", DEPENDENCIES, "cargo test -- --test-threads=1 failing::");
    let failed = |suite: &str| output.failed().iter().filter(|name| name.contains(suite)).count();
    assert_eq!(["never_entered", "removed", "retried"].map(failed), [2, 2, 1]);
    assert!(output.causes().contains(&"level = 2, sync = true"));
    assert!(output.lines("accept:").iter().any(|line| line.contains("the body ran")));
}

#[test]
fn an_attribute_may_ignore_a_case_until_it_is_asked_for() {
    let output = run("suites", DEPENDENCIES, "cargo test -- --include-ignored ignored_by");
    assert_eq!(output.failed().len(), 2);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn the_same_is_true_under_nextest() {
    let output = run("suites", DEPENDENCIES, "cargo nextest run -- --skip failing::");
    assert!(output.text.contains("23 tests run: 23 passed"));
    let output = run("suites", DEPENDENCIES, "cargo nextest run --no-fail-fast failing::");
    for suite in ["sealed", "never_entered", "removed", "retried"] {
        assert!(output.lines("FAIL").iter().any(|line| line.contains(suite)), "{suite}");
    }
    assert!(output.causes().contains(&"level = 2, sync = true"));
}

#[test]
#[ignore = "builds sqlx and SQLite, and needs cargo-nextest"]
fn sqlx_gives_each_case_its_own_database() {
    assert!(run("database", SQLX, "cargo test").text.contains("ok. 6 passed"));
    assert!(run("database", SQLX, "cargo nextest run").text.contains("6 tests run: 6 passed"));
}
