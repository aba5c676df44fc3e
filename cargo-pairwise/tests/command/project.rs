//! `list` and `report` on a real project, whose main suite is the csv example.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{Ran, manual_page, pairwise_in};

const LIBRARY: &str = "
#[cfg(test)] #[pairwise::pairwise_test]
fn flags(a: bool, b: bool, c: bool) {
    std::fs::write(\"ran\", format!(\"{a} {b} {c}\")).unwrap();
}";
const OWN_HARNESS: &str = "fn main() { std::fs::write(\"ran\", \"\").unwrap(); }";

/// A package with a build folder that it shares with the other tests' packages.
pub(crate) struct Project(pub(crate) PathBuf);

impl Project {
    pub(crate) fn new(name: &str) -> Self {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("command").join(name);
        let _ = fs::remove_dir_all(&folder);
        for part in ["src", "tests"] {
            fs::create_dir_all(folder.join(part)).unwrap();
        }
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2024'\n[workspace]\n\
             [dev-dependencies]\ncsv = '1'\npairwise.path = '{}'\n\
             [[test]]\nname = 'own'\nharness = false\n",
            checkout.display()
        );
        for (file, text) in
            [("Cargo.toml", &*manifest), ("src/lib.rs", LIBRARY), ("tests/own.rs", OWN_HARNESS)]
        {
            fs::write(folder.join(file), text).unwrap();
        }
        fs::copy(checkout.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        fs::copy(checkout.join("examples/csv.rs"), folder.join("tests/csv.rs")).unwrap();
        Self(folder)
    }

    pub(crate) fn shell(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    /// The command for a line such as `NAME=value cargo …`.
    pub(crate) fn command(&self, line: &str) -> Command {
        let (variables, arguments) = line.split_once("cargo ").unwrap();
        let mut command = match arguments.strip_prefix("pairwise ") {
            Some(arguments) => pairwise_in(&self.0, arguments),
            None => {
                let mut cargo = Command::new(env!("CARGO"));
                cargo.args(arguments.split(' ')).current_dir(&self.0);
                cargo
            }
        };
        for (name, _) in std::env::vars_os() {
            if ["PAIRWISE_", "NEXTEST"]
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
            {
                command.env_remove(name);
            }
        }
        command
            .env("PWD", &self.0)
            .envs(variables.split(' ').filter_map(|pair| pair.split_once('=')));
        // A busy machine must not turn a cause into a suspect.
        command.env("PAIRWISE_DIAGNOSE", "120").env("CARGO_NET_OFFLINE", "true");
        command.env("CARGO_TARGET_DIR", self.0.with_file_name("target"));
        command
    }
}

fn roundtrip(report: &Value, package: &str) -> Value {
    let is_it = |suite: &&Value| suite["name"] == "roundtrip" && suite["package"] == package;
    report["suites"].as_array().unwrap().iter().find(is_it).unwrap().clone()
}

#[test]
fn list_shows_every_suite_and_runs_nothing() {
    let project = Project::new("listed");
    let listing = project.shell("cargo pairwise list");
    let line = |name: &str| {
        let line = listing.ok().lines().find(|line| line.trim().starts_with(name)).unwrap();
        line.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(line("flags"), "flags 4 8 4 2 50.00% at 3 src/lib.rs:2");
    assert!(line("roundtrip").starts_with("roundtrip 24 864 24 2 "));
    assert!(listing.out.ends_with("2 suites, 28 cases\n"));
    assert!(!project.0.join("ran").exists());

    let plan = project.shell("cargo pairwise list --test csv --plan --lib --suite fla");
    assert_eq!((plan.ok().matches("true").count(), plan.out.matches("false").count()), (6, 6));
    assert!(!plan.out.contains("roundtrip"));
}

#[test]
fn report_finds_the_last_run_and_what_a_filter_left_out() {
    let project = Project::new("reported");
    project.shell("cargo test --no-fail-fast");
    let report = project.shell("cargo pairwise report");
    assert!(
        report.ok().contains("\ncause: double_quote = false, field = \"C:\\\\dir\"\n"),
        "{}",
        report.out
    );

    project.shell("cargo test --test csv case_01");
    let suite = roundtrip(&project.shell("cargo pairwise report --format json").json(), "reported");
    let cases = suite["cases"].as_array().unwrap();
    assert_eq!(cases.iter().filter(|case| case["outcome"] == "not_run").count(), 23);
}

#[test]
#[ignore = "needs nextest"]
fn the_manuals_two_partitions_give_the_report_of_one_run() {
    let manual = manual_page("reports");
    let recipe = manual.split("```").find(|block| block.contains("--partition")).unwrap();
    let [_, first, second, merge] = recipe.lines().collect::<Vec<_>>()[..] else {
        panic!("{recipe}")
    };
    let project = Project::new("sharded");
    // Nextest takes no binary with a harness of its own.
    for shard in [first, second] {
        let ran = project.shell(&format!("{shard} --lib --test csv"));
        assert!(ran.err.contains("tests run"), "{}", ran.err);
    }
    let merged = roundtrip(&project.shell(&format!("{merge} --format json")).json(), "sharded");
    project.shell("PAIRWISE_DIR=whole cargo test --no-fail-fast");
    let report = |folder| {
        roundtrip(
            &project.shell(&format!("cargo pairwise report {folder} --format json")).json(),
            "sharded",
        )
    };
    let whole = report("whole");

    assert_ne!(report("results/1")["pairs"], whole["pairs"]);
    assert_eq!(merged["causes"].as_array().unwrap().len(), 1);
    for part in [
        "/age",
        "/pairs",
        "/cases",
        "/coverage",
        "/suspects",
        "/causes/0/text",
        "/causes/0/cases",
        "/causes/0/accept",
    ] {
        assert_eq!(merged.pointer(part).unwrap(), whole.pointer(part).unwrap(), "{part}");
    }
}

#[test]
fn absent_values_are_in_no_pair_and_no_product() {
    let project = Project::new("nested");
    let suite = "
        #[derive(pairwise::Domain)] enum Codec { None, Gzip(bool), Zstd { #[range(0..3)] level: u8 } }
        #[pairwise::pairwise_test] fn roundtrip(codec: Codec, tls: bool) {
            assert!(!(tls && matches!(codec, Codec::Zstd { level: 2 })));
        }
        #[pairwise::pairwise_test] fn alone(codec: Codec) {
            if matches!(codec, Codec::None) { pairwise::skip!() }
        }";
    fs::write(project.0.join("tests/csv.rs"), suite).unwrap();
    let listing = project.shell("cargo pairwise list --test csv --plan --suite roundtrip");
    let listing = listing.ok().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(listing.contains(" roundtrip 12 12 "), "{listing}");
    assert!(listing.contains(" Codec::None - - true "), "{listing}");

    project.shell("cargo test --test csv");
    let report = roundtrip(&project.shell("cargo pairwise report --format json").json(), "nested");
    // The five values of the fields meet their variant and `tls`, as the three variants do.
    let pairs = report["pairs"].as_array().unwrap();
    assert_eq!(pairs.len(), 5 * 3 + 3 * 2);
    assert_eq!(report["coverage"]["pairs"], serde_json::json!({ "covered": 20, "feasible": 21 }));
    let failed = report["cases"].as_array().unwrap().iter().find(|it| it["outcome"] == "failed");
    let touched = failed.unwrap()["pairs_touched"].as_array().unwrap();
    let last = &pairs[touched[2].as_u64().unwrap() as usize];
    assert_eq!((touched.len(), &last["status"]), (3, &Value::from("only_in_failures")));
    assert_eq!(last["text"], "codec = Codec::Zstd { level: 2 }, tls = true");

    let check = project.shell("cargo pairwise report --check");
    assert!(check.err.contains("alone: 1 value went untested"), "{}", check.err);
}
