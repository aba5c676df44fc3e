//! A scratch folder to run the command in, and what comes back.

#[cfg(unix)]
pub(crate) mod chromium;
pub(crate) mod packages;
pub(crate) mod records;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// `cargo pairwise` with `arguments`, which are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        pairwise_in(self.path(), arguments)
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

pub(crate) fn pairwise_in(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-pairwise"));
    command.arg("pairwise").args(arguments.split_whitespace());
    command.current_dir(folder).env_remove("PAIRWISE_DIR").env_remove("PAIRWISE_RUN_ID");
    command
}

pub(crate) fn manual_page(name: &str) -> String {
    let file = format!("{}/../docs/{name}.md", env!("CARGO_MANIFEST_DIR"));
    fs::read_to_string(file).unwrap().replace('\r', "")
}

pub(crate) fn generate(model: impl AsRef<[u8]>, flags: &str) -> Ran {
    Folder::new().with("model.txt", model).run(&format!("generate model.txt {flags}"))
}

#[derive(Debug, PartialEq)]
pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// Its output, given that it succeeded.
    #[track_caller]
    pub(crate) fn ok(&self) -> &str {
        assert_eq!(self.status, 0, "{}{}", self.out, self.err);
        &self.out
    }

    #[track_caller]
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(self.ok()).unwrap()
    }

    /// What follows `label` in each line of the output that starts with it.
    pub(crate) fn labelled(&self, label: &str) -> Vec<&str> {
        self.out.lines().filter_map(|line| line.trim().strip_prefix(label)).map(str::trim).collect()
    }

    /// The rows of a TSV plan.
    #[track_caller]
    pub(crate) fn rows(&self) -> Vec<Vec<&str>> {
        self.ok().lines().skip(1).map(|line| line.split('\t').collect()).collect()
    }

    /// What some columns hold, each combination once, in sorted order: `a 1, a 2`.
    #[track_caller]
    pub(crate) fn distinct(&self, columns: &[usize]) -> Vec<String> {
        let part = |row: &Vec<&str>| columns.iter().map(|&c| row[c]).collect::<Vec<_>>().join(" ");
        self.rows().iter().map(part).collect::<BTreeSet<_>>().into_iter().collect()
    }
}
