//! Questions for cargo: where it builds, and which test binaries it makes.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde::Deserialize;

use crate::problem::{Exit, Problem, Result};

pub(crate) struct TestBinary {
    pub(crate) executable: PathBuf,
    /// Its package's folder, in which cargo would run it.
    pub(crate) folder: PathBuf,
}

/// The folder under which test binaries are built. None outside a cargo project.
pub(crate) fn build_folder() -> Option<PathBuf> {
    #[derive(Deserialize)]
    struct Metadata {
        target_directory: PathBuf,
        build_directory: Option<PathBuf>,
    }
    let output = cargo().args(["metadata", "--no-deps", "--format-version=1"]).output().ok()?;
    let metadata: Metadata = serde_json::from_slice(&output.stdout).ok()?;
    Some(metadata.build_directory.unwrap_or(metadata.target_directory))
}

/// Builds the tests that `options` select, as `cargo test` would, and runs none.
pub(crate) fn test_binaries(options: &[OsString]) -> Result<Vec<TestBinary>> {
    #[derive(Deserialize)]
    struct Artifact {
        executable: PathBuf,
        manifest_path: PathBuf,
        profile: Profile,
    }
    #[derive(Deserialize)]
    struct Profile {
        test: bool,
    }
    let mut command = cargo();
    command.args(["test", "--no-run", "--message-format=json-render-diagnostics"]).args(options);
    let output = (command.stderr(Stdio::inherit()).output()).map_err(|error| {
        Problem::new(format!("cannot run cargo: {error}")).fail(Exit::Generation)
    })?;
    if !output.status.success() {
        return Err(Problem::new("cargo could not build the tests").fail(Exit::Generation));
    }
    let lines = output.stdout.split(|&byte| byte == b'\n');
    let artifacts = lines.filter_map(|line| serde_json::from_slice::<Artifact>(line).ok());
    let binary = |artifact: Artifact| TestBinary {
        folder: artifact.manifest_path.with_file_name(""),
        executable: artifact.executable,
    };
    Ok(artifacts.filter(|artifact| artifact.profile.test).map(binary).collect())
}

impl TestBinary {
    /// A command that starts it as cargo does. The tests of a proc-macro crate, for one, load the
    /// standard library at run time.
    pub(crate) fn command(&self) -> Command {
        let variable = match env::consts::OS {
            "windows" => "PATH",
            "macos" => "DYLD_FALLBACK_LIBRARY_PATH",
            _ => "LD_LIBRARY_PATH",
        };
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        let printed = rustc.args(["--print", "target-libdir"]).output().map(|output| output.stdout);
        let standard = printed.ok().map(|text| String::from_utf8_lossy(&text).trim().into());
        let inherited = env::var_os(variable);
        let folders = (self.executable.parent().map(PathBuf::from).into_iter().chain(standard))
            .chain(inherited.iter().flat_map(env::split_paths));
        let mut command = Command::new(&self.executable);
        command.current_dir(&self.folder).env("CARGO_MANIFEST_DIR", &self.folder);
        command.envs(env::join_paths(folders).map(|paths| (variable, paths)));
        command
    }
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}
