//! `lock` on real projects, and the cases that their tests then have.

use std::collections::BTreeSet;
use std::fs;

use crate::project::Project;

const SHOP: &str = r#"
#[pairwise::pairwise_test]
fn ships(
    #[values("linux", "mac", "a | b")] os: &str,
    #[values(1, 2, 3)] level: u8,
    #[values('x', 'y', 'z')] kind: char,
    tls: bool,
) {
    let _ = (os, level, kind, tls);
}"#;

type Names = BTreeSet<String>;

impl Project {
    fn of_suites(name: &str, source: &str) -> Self {
        let project = Project::new(name);
        fs::remove_file(project.0.join("tests/csv.rs")).unwrap();
        project.write("src/lib.rs", &format!("#![cfg(test)]\n{source}"));
        project
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.join(file)).unwrap()
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.0.join(file).parent().unwrap()).unwrap();
        fs::write(self.0.join(file), text).unwrap();
    }

    #[track_caller]
    fn edit(&self, file: &str, old: &str, new: &str) {
        assert!(self.read(file).contains(old), "no {old} in {}", self.read(file));
        self.write(file, &self.read(file).replacen(old, new, 1));
    }

    /// The tests' names, under some variables and options.
    #[track_caller]
    fn names_with(&self, variables: &str, options: &str) -> Names {
        let ran = self.shell(&format!("{variables} cargo test --lib{options} -- --list"));
        ran.ok().lines().filter_map(|line| Some(line.strip_suffix(": test")?.to_owned())).collect()
    }

    #[track_caller]
    fn names(&self) -> Names {
        self.names_with("", "")
    }

    #[track_caller]
    fn lock(&self, options: &str) -> String {
        self.shell(&format!("cargo pairwise lock {options}")).ok().to_owned()
    }

    fn check(&self) -> i32 {
        self.shell("cargo pairwise lock --check").status
    }
}

#[test]
fn cases_outlast_edits_and_the_file_follows() {
    let project = Project::of_suites("locked", SHOP);
    let unlocked = project.names();
    assert_eq!(project.check(), 1);
    assert!(!project.0.join("pairwise.lock").exists());
    assert_eq!(project.lock(""), "ships (src/lib.rs): 9 cases, new\nwrote pairwise.lock\n");
    insta::assert_snapshot!("file", project.read("pairwise.lock"));
    assert_eq!((project.names(), project.check()), (unlocked.clone(), 0));

    project.edit("src/lib.rs", "(1, 2, 3)", "(4, 3, 1, 2)");
    let grown = project.names();
    assert!(grown.is_superset(&unlocked) && grown.len() == 12, "{grown:?}");
    assert_eq!(project.check(), 1);
    assert!(project.lock("").starts_with("ships (src/lib.rs): 12 cases, 9 kept, 3 added\n"));
    assert_eq!((project.names(), project.check()), (grown.clone(), 0));

    // Dropped rows leave gaps, and a failure is told by the number in its name.
    project.edit("src/lib.rs", "(4, 3, 1, 2)", "(4, 3, 2)");
    project.edit("src/lib.rs", "let _ =", "assert!(level != 4); let _ =");
    let shrunk = project.names();
    assert!(grown.iter().all(|name| name.contains("_level_1_") != shrunk.contains(name)));
    let ran = project.shell("cargo test --lib");
    assert!(format!("{}{}", ran.out, ran.err).contains(" 10, 11 and 12; "), "{ran:?}");
    let report = project.shell("cargo pairwise report --format json").json();
    let suites = report["suites"].as_array().unwrap();
    let suite = suites.iter().find(|suite| suite["package"] == "locked").unwrap();
    for case in suite["cases"].as_array().unwrap() {
        let start = format!("case_{:02}_", case["number"].as_u64().unwrap());
        assert!(case["name"].as_str().unwrap().starts_with(&start), "{case}");
    }

    project.edit("src/lib.rs", "#[values(4, 3, 2)] level: u8", "#[values(4, 3)] level: u8");
    project.edit("src/lib.rs", "'x', 'y', 'z'", "'x', 'y'");
    project.lock("");
    project.lock("--fresh");
    let fresh = project.names();
    fs::remove_file(project.0.join("pairwise.lock")).unwrap();
    assert_eq!(project.names(), fresh);
}

#[test]
fn a_file_that_arrives_in_a_warm_build_is_noticed() {
    let project = Project::of_suites("pulled", SHOP);
    project.lock("");
    let locked = project.read("pairwise.lock").replace("\ncase_09_", "\ncase_42_");
    fs::remove_file(project.0.join("pairwise.lock")).unwrap();
    project.names();
    project.write("pairwise.lock", &format!("\u{feff}{}\r\n", locked.replace('\n', "\r\n")));
    assert_eq!(project.check(), 0);
    assert!(project.names().last().unwrap().starts_with("ships::case_42_"));

    // A name follows values that are changed by hand.
    project.write("pairwise.lock", &locked.replace("tls = true", "tls = false"));
    assert!(project.names().iter().take(8).all(|name| name.ends_with("_no_tls")));

    // A row that is deleted by hand comes back.
    let short: Vec<&str> = locked.lines().filter(|line| !line.starts_with("case_03_")).collect();
    project.write("pairwise.lock", &short.join("\n"));
    assert_eq!((project.names().len(), project.check()), (9, 1));
}

#[test]
fn two_branches_merge() {
    let project = Project::of_suites("merged", SHOP);
    project.lock("");
    let base = project.read("pairwise.lock");
    project.edit("src/lib.rs", "3)", "3, 4)");
    project.lock("");
    let ours = project.read("pairwise.lock");
    project.write("pairwise.lock", &base);
    project.edit("src/lib.rs", "3, 4)", "3)");
    project.edit("src/lib.rs", "'z'", "'z', 'w'");
    project.lock("");
    let theirs = project.read("pairwise.lock");
    let added: String =
        theirs.lines().filter(|line| line.contains("'w'")).flat_map(|line| [line, "\n"]).collect();
    project.edit("src/lib.rs", "3)", "3, 4)");

    project.write("pairwise.lock", &format!("{ours}=======\n{added}"));
    let refused = project.shell("cargo pairwise lock");
    let place = format!("pairwise.lock:{}: this is a merge conflict", ours.lines().count() + 1);
    assert!(refused.status == 2 && refused.err.contains(&place), "{}", refused.err);

    project.edit("pairwise.lock", "=======\n", "");
    let names = project.names();
    let numbers: BTreeSet<&str> = names.iter().map(|it| it.split('_').nth(1).unwrap()).collect();
    assert_eq!((names.len(), numbers.len()), (16, 16));
    assert!(project.lock("").contains("16 cases, 12 kept, 3 renumbered, 1 added"));
    assert_eq!(project.names(), names);
}

#[test]
fn variables_change_the_run_and_never_the_file() {
    let project = Project::of_suites("raised", SHOP);
    project.edit("src/lib.rs", "(1, 2, 3)", "(1, 2, 3, 4, 5, 6, 7, 8)");
    let nightly = || project.names_with("PAIRWISE_STRENGTH=all PAIRWISE_SEED=5", "");
    assert!(nightly().is_superset(&project.names()) && nightly().len() == 144);

    project.shell("PAIRWISE_STRENGTH=3 PAIRWISE_SEED=5 cargo pairwise lock").ok();
    assert_eq!(project.check(), 0);
    project.edit("src/lib.rs", "'z'", "'z', 'w'");
    assert!(nightly().is_superset(&project.names()));
    assert!(!project.names_with("PAIRWISE_SEED=5", "").is_superset(&project.names()));

    project.write(".cargo/config.toml", "[env]\nPAIRWISE_STRENGTH = '3'");
    assert!(project.lock("").contains("32 cases, 24 kept"));
    project.write(".cargo/config.toml", "[env]\nPAIRWISE_SEED = { value = '3', force = true }");
    assert_eq!(project.shell("cargo pairwise lock").status, 2);
}

const NAMESAKES: &str = "
mod small { #[pairwise::pairwise_test] fn fits(#[values(1, 2)] n: u8, a: bool, b: bool) {} }
mod large { #[pairwise::pairwise_test] fn fits(#[values(7, 8, 9)] n: u8, a: bool, b: bool) {} }
macro_rules! named { ($name:ident: $($n:expr),*) => {
    #[pairwise::pairwise_test] fn $name(#[values($($n),*)] n: u8, a: bool, b: bool) {}
} }
named!(given: 1, 2, 3);
macro_rules! inside { ($name:ident: $($n:expr),*) => {
    mod $name { #[pairwise::pairwise_test] fn fits(#[values($($n),*)] n: u8, a: bool, b: bool) {} }
} }
inside!(odd: 1, 3, 5);
inside!(twin: 1, 3, 5);
inside!(even: 2, 4);
";

#[test]
fn suites_of_one_name_keep_their_own_rows() {
    let project = Project::of_suites("namesakes", NAMESAKES);
    let before = project.names();
    project.lock("");
    assert_eq!((project.names(), project.check()), (before.clone(), 0));
    for (old, new) in [("(1, 2)", "(0, 1, 2)"), ("given: ", "given: 0, "), ("odd: ", "odd: 7, ")] {
        project.edit("src/lib.rs", old, new);
    }
    // Only the command can tell the suites of `inside!` apart once one of them has changed.
    let edited = project.names();
    assert!(before.difference(&edited).all(|name| name.starts_with("odd::")));
    project.lock("");
    assert!(project.names().is_superset(&before));
    assert_eq!(project.check(), 0);

    project.edit("src/lib.rs", "inside!(even: 2, 4);", "");
    project.edit("src/lib.rs", "named!(given: 0, 1, 2, 3);", "");
    assert_eq!(project.lock("").matches(": gone").count(), 2);
    insta::assert_snapshot!("namesakes", project.read("pairwise.lock"));
}

const CONFIGURED: &str = r#"
use pairwise::pairwise_test;
#[derive(pairwise::Domain)]
enum Backend { Disk, Memory, #[cfg(feature = "more")] Cloud }
#[pairwise_test] fn variant(backend: Backend, #[values(1, 2, 3)] n: u8, a: bool) {}
#[pairwise_test] fn value(#[values(1, 2, #[cfg(feature = "more")] 3)] n: u8, a: bool, b: bool) {}
#[pairwise_test] fn argument(#[range(0..3)] n: u8, a: bool, #[cfg(feature = "more")] b: bool) {}
#[pairwise_test]
#[cfg_attr(not(feature = "more"), exclude(a && b))]
fn rule(#[range(0..3)] n: u8, a: bool, b: bool) {}
#[cfg(feature = "more")] #[pairwise_test] fn whole(a: bool, b: bool, c: bool) {}
#[cfg(feature = "more")] #[pairwise_test] fn twice(a: bool, b: bool, c: bool) {}
#[cfg(not(feature = "more"))] #[pairwise_test] fn twice(#[range(0..3)] a: u8, b: bool) {}
"#;

#[test]
fn each_configuration_keeps_its_rows() {
    let project = Project::of_suites("configured", CONFIGURED);
    project.write("Cargo.toml", &(project.read("Cargo.toml") + "[features]\nmore = []\n"));
    let with_more = || project.names_with("", " --features more");
    project.lock("--features more");
    let (more, less) = (with_more(), project.names());
    assert!(project.lock("").contains("whole (src/lib.rs): not in this build"));
    assert_eq!((with_more(), project.names()), (more.clone(), less.clone()));
    project.lock("--check --features more");
    assert_eq!(project.check(), 0);

    project.edit("src/lib.rs", "rule(#[range(0..3)]", "rule(#[range(0..4)]");
    project.edit("src/lib.rs", "Disk,", "Tape, Disk,");
    project.lock("");
    project.lock("--features more");
    assert!(with_more().is_superset(&more) && project.names().is_superset(&less));
    assert_eq!(project.check(), 0);
}

#[test]
#[cfg(unix)]
fn nothing_is_locked_if_rustc_does_not_tell_its_cfgs() {
    use std::os::unix::fs::PermissionsExt;

    use crate::support::Ran;
    let project = Project::of_suites("untold", SHOP);
    project.lock("");
    let locked = project.read("pairwise.lock");
    project.edit("src/lib.rs", "1, 2, 3", "1, 2, 3, 4");
    // Cargo asks too, but among other questions.
    let script = "#!/bin/sh\n[ \"$1\" != --print=cfg ] || { echo no cfgs today >&2; exit 1; }\nexec rustc \"$@\"";
    project.write("compiler", script);
    fs::set_permissions(project.0.join("compiler"), fs::Permissions::from_mode(0o755)).unwrap();
    let ran =
        Ran::of(project.command("cargo pairwise lock").env("RUSTC", project.0.join("compiler")));
    assert!(ran.err.contains("cannot ask rustc for its cfgs: no cfgs today"), "{ran:?}");
    assert_eq!((ran.status, project.read("pairwise.lock")), (2, locked));
}

#[test]
fn each_package_of_a_workspace_has_its_file() {
    let project = Project::of_suites("outer", SHOP);
    let manifest = project.read("Cargo.toml");
    let inner = manifest.split("[[test]]").next().unwrap().replace("[workspace]", "");
    project.write("inner/Cargo.toml", &inner.replace("outer", "inner"));
    project.write("inner/tests/common/mod.rs", &SHOP.replace("(1, 2, 3)", "(1, 2, 3, 4)"));
    project.write("inner/tests/one.rs", "mod common;");
    project.write("inner/tests/two.rs", &format!("mod common; {SHOP}"));
    project.edit("Cargo.toml", "[workspace]", "[workspace]\nmembers = ['inner']");
    assert_eq!(project.lock("--workspace").matches("wrote ").count(), 2);
    let keys =
        |file| project.read(file).lines().filter(|it| it.starts_with('[')).collect::<String>();
    assert_eq!(keys("pairwise.lock"), "[src/lib.rs ships]");
    assert_eq!(keys("inner/pairwise.lock"), "[tests/common/mod.rs ships][tests/two.rs ships]");
    project.lock("--check -p inner --test one");
}

#[test]
fn a_better_plan_is_paid_for_once() {
    let arguments: String = (0..7).map(|at| format!("#[range(0..5)] _a{at}: u8,")).collect();
    let suite =
        |name| format!("#[pairwise::pairwise_test(effort = quick)] fn {name}({arguments}) {{}}");
    let project = Project::of_suites("thorough", &(suite("one") + &suite("two")));
    let count = |name| project.names().iter().filter(|it| it.starts_with(name)).count();
    let quick = count("one");
    project.lock("");
    assert!(project.lock("--effort normal").contains("unchanged; a fresh plan would save"));
    project.lock("--fresh --suite one --effort normal");
    assert!(count("one") < quick && count("two") == quick);
    assert_eq!(project.check(), 0);
}

const NESTED: &str = r#"
#[derive(pairwise::Domain, Debug)]
enum Codec {
    Off,
    Gzip { #[values(1, 9)] level: u8 },
    Zstd { #[values(1, 3)] level: u8, checksum: bool },
}
#[derive(pairwise::Domain, Debug)]
struct Config {
    #[values("the first of two greetings", "another greeting")] greeting: &'static str,
    codec: Codec,
    retry: Option<Codec>,
    flags_with_a_long_name: [bool; 6],
}
#[pairwise::pairwise_test]
#[known_failure(config.flags_with_a_long_name[0] && matches!(config.codec, Codec::Off))]
fn sends(config: Config, #[values(/** few */ 2, 100)] n: u8) { let _ = (config, n); }
"#;

#[test]
fn fields_and_shortened_names_are_kept() {
    let project = Project::of_suites("nested", NESTED);
    let before = project.names();
    project.lock("");
    assert_eq!((project.names(), project.check()), (before.clone(), 0));
    // A wide suite's names leave out the first value of each list.
    project.edit("src/lib.rs", "\"the first", "\"a new one\", \"the first");
    project.edit("src/lib.rs", "(1, 3)", "(2, 3, 1)");
    project.edit("src/lib.rs", "Off,", "Raw(bool), Off,");
    assert!(project.names().is_superset(&before));
    project.lock("");
    assert!(project.names().is_superset(&before) && project.check() == 0);

    project.edit("src/lib.rs", "/** few */ 2, 100", "2, /** plenty */ 100");
    assert!(project.names().iter().any(|name| before.iter().any(|old| old[..14] == name[..14]) && name.contains("plenty")));
    project.lock("--fresh");
    project.lock("--fresh --check");
}

#[test]
fn a_new_value_that_reads_like_an_old_one_renames_nothing() {
    let suite = r#"#[pairwise::pairwise_test]
        fn greets(#[values("a", "b")] text: &str, #[values(String::new())] log: String, on: bool) {}"#;
    let project = Project::of_suites("alike", suite);
    let before = project.names();
    project.lock("");
    project.edit("src/lib.rs", r#""b""#, r#""b", "A""#);
    project.edit("src/lib.rs", "String::new()", "String::new(), 1.to_string()");
    assert!(project.names().is_superset(&before));
}

#[test]
fn numbers_keep_their_width() {
    let suite =
        "#[pairwise::pairwise_test] fn grid(#[range(0..9)] a: u8, #[range(0..11)] b: u8) {}";
    let project = Project::of_suites("widened", suite);
    let before = project.names();
    project.lock("");
    project.edit("src/lib.rs", "0..9", "0..10");
    let after = project.names();
    assert!(before.len() == 99 && after.is_superset(&before));
    assert_eq!(after.iter().filter(|name| name.starts_with("grid::case_110_")).count(), 1);
}

#[test]
fn files_are_locked_by_their_paths_and_a_run_time_suite_is_not() {
    let suite = r#"#[pairwise::pairwise_test]
        fn reads(#[files("data/*.txt")] path: std::path::PathBuf, a: bool, b: bool) {}"#;
    let project = Project::of_suites("filed", suite);
    project.write("data/b.txt", "");
    project.write("data/c.txt", "");
    project.lock("");
    let before = project.names();
    assert!(!project.read("pairwise.lock").contains("filed"), "{}", project.read("pairwise.lock"));

    project.write("data/a.txt", "");
    project.edit("src/lib.rs", "{}", "{ }");
    assert!(project.names().is_superset(&before) && project.names().len() == 6);

    project.edit("src/lib.rs", "pairwise_test]", "pairwise_test(runtime)]");
    assert!(project.lock("").starts_with("reads (src/lib.rs): gone"));
    assert_eq!(project.check(), 0);
}
