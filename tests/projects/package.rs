//! A package outside the workspace that depends on `pairwise`, and runs of cargo in it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use tempfile::TempDir;

pub(crate) const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// All the tests share one package, so that its dependencies are built once.
static PACKAGE: LazyLock<PathBuf> = LazyLock::new(|| {
    let manifest = format!(
        "[package]\nname = \"user\"\nversion = \"0.0.0\"\nedition = \"2024\"\n\
         [features]\nextra = []\n\
         [dev-dependencies]\npairwise = {{ path = {CHECKOUT:?} }}\ncsv = \"=1.4.0\"\n\
         textwrap = \"=0.16.4\"\n\
         insta = {{ version = \"1\", default-features = false }}\n\
         [profile.dev]\ndebug = false\n[workspace]\n"
    );
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects");
    let read = |path: &Path| fs::read_to_string(Path::new(CHECKOUT).join(path)).unwrap();
    write(&package.join("Cargo.toml"), &manifest);
    write(&package.join("src/lib.rs"), "");
    write(&package.join("examples/csv.rs"), &read("examples/csv.rs".as_ref()));
    if !package.join("Cargo.lock").exists() {
        write(&package.join("Cargo.lock"), &read("Cargo.lock".as_ref()));
    }
    for suite in fs::read_dir(Path::new(CHECKOUT).join("tests/projects/suites")).unwrap() {
        let suite = suite.unwrap();
        write(&package.join("tests").join(suite.file_name()), &read(&suite.path()));
    }
    package
});

/// Writes a file in one step, and only if it changes: other tests may be building it.
pub(crate) fn write(path: &Path, text: &str) {
    if fs::read_to_string(path).ok().as_deref() != Some(text) {
        let folder = path.parent().unwrap();
        fs::create_dir_all(folder).unwrap();
        let draft = tempfile::NamedTempFile::new_in(folder).unwrap();
        fs::write(&draft, text).unwrap();
        draft.persist(path).unwrap();
    }
}

/// Adds the integration test `name` to the package.
pub(crate) fn add_test(name: &str, source: &str) {
    write(&PACKAGE.join(format!("tests/{name}.rs")), source);
}

pub(crate) fn package_file(path: &str) -> PathBuf {
    PACKAGE.join(path)
}

/// A user's shell, with a folder of its own for records and for what the bodies note.
pub(crate) struct Shell {
    pub(crate) folder: TempDir,
    variables: Vec<(&'static str, String)>,
}

impl Shell {
    pub(crate) fn new() -> Self {
        Shell { folder: TempDir::new().unwrap(), variables: Vec::new() }
    }

    pub(crate) fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.variables.push((name, value.to_string()));
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// `line` is split at spaces, and its first word is `cargo` or a test binary.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ').map(|word| word.trim_matches('\''));
        let mut command = match words.next().unwrap() {
            "cargo" => Command::new(env!("CARGO")),
            binary => Command::new(PACKAGE.join(binary)),
        };
        command.args(words).current_dir(&*PACKAGE);
        for (name, _) in env::vars() {
            if ["PAIRWISE_", "NEXTEST", "INSTA_", "RUST_TEST_"].iter().any(|p| name.starts_with(p))
            {
                command.env_remove(name);
            }
        }
        command
            .env_remove("CI")
            .env("CARGO_TARGET_DIR", PACKAGE.join("target"))
            .env("CARGO_TERM_COLOR", "never")
            .env("RUST_BACKTRACE", "0")
            // A busy machine must not turn a cause into a suspect.
            .env("PAIRWISE_DIAGNOSE", "120")
            .env("PAIRWISE_DIR", self.path("records"))
            .env("NOTES", self.folder.path())
            .envs(self.variables.iter().cloned());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Output {
        self.run_in(&PACKAGE, line)
    }

    pub(crate) fn run_in(&self, package: &Path, line: &str) -> Output {
        let output = self.command(line).current_dir(package).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(!text.contains("could not compile"), "{text}");
        println!("$ {line}\n{text}");
        Output { code: output.status.code(), text }
    }

    /// Builds an integration test. The path of its binary is relative to the package.
    pub(crate) fn binary(&self, name: &str) -> String {
        let built = self.run(&format!("cargo test --test {name} --no-run"));
        built.lines(&format!("Executable tests/{name}.rs ("))[0].trim_end_matches(')').to_owned()
    }

    /// Runs one suite of `suites/bodies.rs`, a case at a time.
    pub(crate) fn suite(&self, name: &str) -> Output {
        self.run(&format!("cargo test --test bodies -- --test-threads=1 {name}::"))
    }

    /// The lines that the bodies have noted.
    pub(crate) fn notes(&self) -> Vec<String> {
        let notes = fs::read_to_string(self.path("notes")).unwrap_or_default();
        notes.lines().map(String::from).collect()
    }

    pub(crate) fn extra_runs(&self) -> usize {
        self.notes().iter().filter(|line| line.starts_with("extra_")).count()
    }
}

pub(crate) struct Output {
    pub(crate) code: Option<i32>,
    /// Standard output, then standard error.
    pub(crate) text: String,
}

impl Output {
    /// What follows `prefix` on each line that starts with it, indentation aside.
    pub(crate) fn lines(&self, prefix: &str) -> Vec<&str> {
        self.text
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix(prefix))
            .map(str::trim)
            .collect()
    }

    pub(crate) fn causes(&self) -> Vec<&str> {
        let mut causes = self.lines("cause:");
        causes.sort_unstable();
        causes
    }

    /// From the line that starts with `first` up to `end`, or to the end of the output.
    pub(crate) fn block(&self, first: &str, end: &str) -> &str {
        let block = &self.text[self.text.find(&format!("\n{first}")).expect(first) + 1..];
        block[..block.find(end).unwrap_or(block.len())].trim_end()
    }

    pub(crate) fn summary(&self) -> &str {
        self.block("pairwise: ", "\nerror: ")
    }

    /// The names of the tests that libtest reports as failed.
    pub(crate) fn failed(&self) -> Vec<&str> {
        self.lines("test ")
            .into_iter()
            .filter_map(|line| line.strip_suffix(" ... FAILED"))
            .collect()
    }
}
