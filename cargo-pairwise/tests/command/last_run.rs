//! `report --check` and `diagnose` tell the truth of a real project's last run.

use std::fs;

use crate::project::Project;

const PASSES: &str = "#[pairwise::pairwise_test] fn passes(_a: bool, _b: bool, _c: bool) {}";
const FAILS: &str =
    "#[pairwise::pairwise_test] fn fails(a: bool, _b: bool, _c: bool) { assert!(a) }";

/// A project with these integration tests, which cargo runs in the order of their names. Its
/// records go to a folder of its own.
struct Tested(Project);

impl Tested {
    fn new(name: &str, tests: &[(&str, &str)]) -> Self {
        let project = Project::new(name);
        fs::remove_file(project.0.join("tests/csv.rs")).unwrap();
        fs::write(project.0.join("src/lib.rs"), "").unwrap();
        for (test, source) in tests {
            fs::write(project.0.join(format!("tests/{test}.rs")), source).unwrap();
        }
        Tested(project)
    }

    fn run(&self, line: &str) -> crate::support::Ran {
        let ran = self.0.shell(&format!("PAIRWISE_DIR=records {line}"));
        assert!(!ran.err.contains("could not compile"), "{}", ran.err);
        ran
    }

    /// What `report --check` objects to.
    fn faults(&self, options: &str) -> Vec<String> {
        let ran = self.run(&format!("cargo pairwise report --check{options}"));
        let faults =
            ran.err.lines().map(|line| line.strip_prefix("check failed: ").unwrap().into());
        assert_eq!(ran.status, i32::from(!ran.err.is_empty()));
        faults.collect()
    }

    fn causes(&self, line: &str) -> Vec<String> {
        let ran = self.run(line);
        ran.ok().lines().filter_map(|line| Some(line.strip_prefix("cause: ")?.into())).collect()
    }
}

#[test]
fn the_check_fails_for_whatever_went_untested() {
    let skips = "#[pairwise::pairwise_test] fn skips(a: bool, b: bool) {
        if a && b && std::env::var_os(\"SKIP\").is_some() { pairwise::skip!() } }";
    let project = Tested::new("checked", &[("a", PASSES), ("b", skips)]);
    // Twice, since a binary in which no case begins has no record at first and an old one later.
    for expected in ["skips: 4 pairs went untested", "skips: the last run left it out"] {
        project.run("cargo test passes");
        assert_eq!(project.faults(""), [expected]);
        project.run("cargo test");
        assert_eq!(project.faults(""), [""; 0]);
    }
    assert_eq!(project.run("SKIP=1 cargo test").status, 0);
    assert_eq!(project.faults(""), ["skips: 1 pair went untested"]);
    project.run("cargo test --test a");
    assert_eq!(project.faults(""), [""; 0]);
}

#[test]
fn ignored_cases_pass_the_check_only_if_allowed() {
    let project = Tested::new("ignoring", &[("a", &PASSES.replace("test]", "test(first = 3)]"))]);
    project.run("cargo test");
    assert_eq!(project.faults(""), ["passes: 3 pairs went untested"]);
    assert_eq!(project.faults(" --allow-ignored"), [""; 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_runner_that_forks_hides_no_earlier_failure() {
    let project = Tested::new("forked", &[("a", FAILS), ("b", PASSES)]);
    fs::create_dir(project.0.0.join(".cargo")).unwrap();
    fs::write(project.0.0.join(".cargo/config.toml"), "target.'cfg(all())'.runner = 'timeout 60'")
        .unwrap();
    project.run("cargo test --no-fail-fast");
    let report = project.run("cargo pairwise report");
    assert!(
        report.ok().starts_with("pairwise: 2 suites, 8 cases: 2 failed, 6 passed\n"),
        "{report:?}"
    );
    assert_eq!(project.faults(""), ["fails: 2 cases failed or crashed"]);
}

#[test]
#[ignore = "needs nextest"]
fn a_later_round_hides_no_failure_but_a_retry_does() {
    let once = "#[pairwise::pairwise_test] fn once(a: bool) {
        let is = |name, value| std::env::var(name).map_or(true, |set| set == value);
        assert!(a || !(is(\"NEXTEST_STRESS_CURRENT\", \"0\") && is(\"NEXTEST_ATTEMPT\", \"1\"))) }";
    let project = Tested::new("stressed", &[("a", once), ("b", PASSES)]);
    project.run("cargo nextest run --test a --no-fail-fast --stress-count 3");
    assert_eq!(project.faults(""), ["once: 1 case failed or crashed"]);
    project.run("cargo nextest run --test a --retries 1");
    assert_eq!(project.faults(""), [""; 0]);
    project.run("cargo nextest run --test a --test b --retries 1 once");
    assert_eq!(project.faults(""), ["passes: 12 pairs went untested"]);
}

#[test]
#[cfg(unix)]
fn a_relative_folder_is_found_behind_a_symbolic_link() {
    let member = Tested::new("linked/member", &[("a", FAILS)]);
    let (root, link) = (member.0.0.with_file_name(""), member.0.0.join("../../link"));
    let manifest = fs::read_to_string(member.0.0.join("Cargo.toml")).unwrap();
    let manifest = manifest.replace("[workspace]", "").replace("linked/", "");
    fs::write(member.0.0.join("Cargo.toml"), manifest).unwrap();
    fs::write(root.join("Cargo.toml"), "[workspace]\nmembers = ['member']\nresolver = '3'")
        .unwrap();
    fs::rename(member.0.0.join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    let _ = (fs::remove_file(&link), fs::remove_dir_all(root.join("records")));
    std::os::unix::fs::symlink(&root, &link).unwrap();
    let workspace = Tested(Project(link));
    workspace.run("cargo test");
    assert_eq!(workspace.faults(""), ["fails: 2 cases failed or crashed"]);
}

#[test]
fn the_latest_run_is_found_in_a_tools_own_build_folder() {
    use crate::support::records::{Record, describe};
    let project = Tested::new("covered", &[]);
    let suite = describe(&[("a", vec![0])], vec![vec![0]]);
    for (name, folder, time) in [("old", "pairwise", 1), ("new", "llvm-cov-target/pairwise", 2)] {
        Record::new(name, &suite, name, time, "").save(&project.0.0.join("target").join(folder));
    }
    let mut report = crate::support::pairwise_in(&project.0.0, "report --format json");
    let report = crate::support::Ran::of(report.env_remove("CARGO_TARGET_DIR")).json();
    assert_eq!(report["suites"][0]["name"], "new");
}

const CRASHES: &str = "
#[pairwise::pairwise_test]
fn crashes(#[values(\"safe\", \"costly\")] kind: &str, #[range(0..4)] a: u8, #[range(0..3)] b: u8, _c: bool) {
    assert!(std::env::var(\"CARGO_PKG_NAME\").unwrap() == env!(\"CARGO_PKG_NAME\"));
    std::fs::write(kind, \"\").unwrap();
    if a >= 2 && b == 1 { CRASH }
}";

#[test]
fn diagnose_names_the_cause_of_a_crash_and_its_line_makes_the_suite_pass() {
    for (name, crash) in [("aborted", "std::process::abort()"), ("exited", "std::process::exit(0)")]
    {
        let source = CRASHES.replace("CRASH", crash);
        let project = Tested::new(name, &[("a", &source)]);
        assert_eq!(project.run("cargo test").status, 101);
        assert!(
            project.run("cargo pairwise report").ok().contains("cargo pairwise diagnose crashes")
        );
        assert_eq!(project.causes("cargo pairwise diagnose"), ["a >= 2, b = 1"]);
        assert_eq!(project.causes("cargo pairwise report"), ["a >= 2, b = 1"]);

        let report = project.run("cargo pairwise report --format json").json();
        let accept = report["suites"][0]["causes"][0]["accept"].as_str().unwrap();
        assert_eq!(accept, "#[exclude(a >= 2 && b == 1)]");
        fs::write(project.0.0.join("tests/a.rs"), source.replace("fn ", &format!("{accept} fn ")))
            .unwrap();
        project.run("cargo test --no-run");
        assert!(project.run("cargo pairwise diagnose").err.contains("rebuilt"));
        assert_eq!(project.run("cargo test").status, 0);
        assert!(project.run("cargo pairwise diagnose").ok().contains("no case failed"));
    }
}

#[test]
fn diagnose_takes_an_earlier_runs_suite_only_by_name() {
    let project = Tested::new("earlier", &[("a", &format!("{FAILS} {PASSES}"))]);
    project.run("cargo test --test a");
    project.run("cargo test --test a passes");
    assert_eq!(project.causes("cargo pairwise diagnose"), [""; 0]);
    assert_eq!(project.causes("cargo pairwise diagnose fails"), ["a = false"]);
}

#[test]
fn diagnose_keeps_to_what_the_run_selected() {
    let project = Tested::new(
        "narrowed",
        &[("a", &CRASHES.replace("CRASH", "std::process::abort()").replace(" && b == 1", ""))],
    );
    project.run("cargo test --test a -- --skip costly");
    assert_eq!(
        project.causes("cargo pairwise diagnose crashes --time 100"),
        ["kind = \"safe\", a >= 2"]
    );
    assert!(!project.0.0.join("costly").exists());
    assert_eq!(project.run("cargo pairwise diagnose absent").status, 1);
}

/// Without the variables of its build script, each row that runs again would fail, and at one place.
const SCRIPTED: &str = r#"
#[pairwise::pairwise_test]
fn scripted(a: bool, b: bool, _c: bool) {
    let is = |name, value| std::env::var(name).is_ok_and(|set| set == value);
    assert!(is("NEW", env!("NEW")) && is("OLD", env!("OLD")) && !(a && b));
}"#;

#[test]
fn diagnose_sets_the_variables_of_the_build_script_in_both_layouts() {
    let project = Tested::new("scripted", &[("a", SCRIPTED)]);
    let script =
        r#"fn main() { println!("cargo::rustc-env=NEW=a=b c\n cargo:rustc-env=OLD= d ") }"#;
    for layout in ["", "RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT=true"] {
        fs::write(project.0.0.join("build.rs"), script).unwrap();
        let tested = project.run(&format!("{layout} cargo test --test a"));
        assert_eq!(tested.err.matches("cause: a = true, b = true\n").count(), 1, "{tested:?}");
        assert_eq!(project.causes("NEW=mine cargo pairwise diagnose"), ["a = true, b = true"]);

        fs::write(project.0.0.join("build.rs"), script.replace("a=b", "other")).unwrap();
        project.run(&format!("{layout} cargo build"));
        let refused = project.run("cargo pairwise diagnose");
        assert!(refused.status == 1 && refused.err.contains("script has run again"), "{refused:?}");
    }
}

#[test]
#[ignore = "builds everything once more"]
fn diagnose_works_where_panics_abort() {
    let project =
        Tested::new("abort/strategy", &[("a", &CRASHES.replace("CRASH", "panic!(\"no way\")"))]);
    let manifest =
        fs::read_to_string(project.0.0.join("Cargo.toml")).unwrap().replace("abort/", "");
    fs::write(project.0.0.join("Cargo.toml"), manifest + "[profile.dev]\npanic = 'abort'\n")
        .unwrap();
    let ran = project.run("RUSTC_BOOTSTRAP=1 cargo test -Zpanic-abort-tests --test a");
    assert!(ran.out.contains("run `cargo pairwise diagnose`"), "{ran:?}");
    let diagnosed = project.run("cargo pairwise diagnose");
    assert!(
        diagnosed.ok().contains("cause: a >= 2, b = 1\n  tests/a.rs:6: no way\n"),
        "{diagnosed:?}"
    );
}
