//! The cargo command for a set of features.

use std::path::Path;

use super::package::{Package, Workspace};
use crate::problem::{Exit, Problem, Result};
use crate::text::shell_line;

/// Cargo's options that the plan decides, each with the advice to give.
const TAKEN: [(&[&str], &str); 4] = [
    (&["--features", "-F"], "put it before `--`, for features that are always on"),
    (&["--all-features", "--no-default-features"], "the plan has such a build already"),
    (
        &["--package", "-p", "--workspace", "--all", "--exclude", "--manifest-path"],
        "put it before `--`",
    ),
    (&["--message-format"], "pairwise reads cargo's messages itself; see `cargo pairwise report`"),
];

pub(super) struct Invocation {
    /// The subcommand and the user's options for cargo.
    head: Vec<String>,
    /// The arguments that choose the package.
    package: Vec<String>,
    /// A second `--`, and what follows it.
    tail: Vec<String>,
}

impl Invocation {
    pub(super) fn new(arguments: &[String], workspace: &Workspace, of: &Package) -> Result<Self> {
        let end = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
        let (mut head, tail) = (arguments[..end].to_vec(), arguments[end..].to_vec());
        if head.first().is_none_or(|first| first.starts_with('-')) {
            head.insert(0, "check".to_owned());
        }
        if head[0].starts_with('+') || head[0] == "cargo" {
            let problem = Problem::new(format!("`{}` is not a subcommand of cargo", head[0]));
            return Err(problem
                .help("write, for instance, `cargo +nightly pairwise features -- test`")
                .fail(Exit::Usage));
        }
        for name in head.iter().filter_map(|word| word.split('=').next()) {
            // A short option may have its value joined to it, as in `-Fserde`.
            let is_short = name.starts_with('-') && !name.starts_with("--");
            let name = name.get(..2).filter(|_| is_short).unwrap_or(name);
            if let Some((_, help)) = TAKEN.iter().find(|(names, _)| names.contains(&name)) {
                let problem = Problem::new(format!("`{name}` cannot be passed on to cargo"));
                return Err(problem.help(*help).fail(Exit::Usage));
            }
        }
        // With `--package` alone, cargo's first resolver would apply the features to the package here.
        let here = std::env::current_dir()?;
        let manifest = of.manifest_path.strip_prefix(here).unwrap_or(&of.manifest_path);
        let mut package = Vec::new();
        if manifest != Path::new("Cargo.toml") {
            package.extend(["--manifest-path".to_owned(), manifest.display().to_string()]);
        }
        if workspace.is_ambiguous(of) {
            package.extend(["--package".to_owned(), format!("{}@{}", of.name, of.version)]);
        }
        let mut invocation = Self { head, package, tail };
        if matches!(invocation.subcommand(), "test" | "t" | "bench" | "nextest")
            && !invocation.has("fail-fast")
        {
            invocation.head.push("--no-fail-fast".to_owned());
        }
        Ok(invocation)
    }

    fn subcommand(&self) -> &str {
        &self.head[0]
    }

    fn has(&self, option: &str) -> bool {
        self.head.iter().any(|word| word.starts_with("--") && word.ends_with(option))
    }

    /// Such as `check --lib`, without a package or features.
    pub(super) fn common_arguments(&self) -> String {
        shell_line(&[&self.head[..], &self.tail].concat())
    }

    /// The command as a user would type it.
    pub(super) fn line(&self, features: &str) -> String {
        format!("cargo {}", shell_line(&self.words(features, &[])))
    }

    /// The arguments with which cargo says all that fails, in a form that can be read.
    pub(super) fn arguments(&self, features: &str) -> Vec<String> {
        const JSON: &str = "--message-format=json";
        let ours: &[&str] = match self.subcommand() {
            "check" | "c" | "build" | "b" | "clippy" | "doc" | "d" if !self.has("keep-going") => {
                &[JSON, "--keep-going"]
            }
            "check" | "c" | "build" | "b" | "clippy" | "doc" | "d" => &[JSON],
            "test" | "t" | "bench" | "run" | "r" | "rustc" | "rustdoc" => &[JSON],
            "nextest" => &["--cargo-message-format=json"],
            _ => &[],
        };
        self.words(features, ours)
    }

    fn words(&self, features: &str, ours: &[&str]) -> Vec<String> {
        let mut middle = vec!["--no-default-features"];
        if !features.is_empty() {
            middle.extend(["--features", features]);
        }
        let middle: Vec<String> = middle.iter().chain(ours).map(|&word| word.to_owned()).collect();
        [&self.head[..], &self.package, &middle, &self.tail].concat()
    }
}
