//! Builds a project's test binaries, and starts them as cargo would.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pairwise_report::record::{LIST_VARIABLE, SuiteRecord, read_list};

use super::messages::{Message, Target};
use super::questions::{cargo, configuration, failure, manifest, output};
use super::variables::{Manifests, configured_variables, library_path, programs};
use crate::interrupt;
use crate::problem::Result;

/// A test binary with libtest's harness.
pub(crate) struct TestBinary {
    pub(crate) executable: PathBuf,
    /// Its package's folder, in which cargo would run it.
    pub(crate) folder: PathBuf,
    /// Its crate's first source file.
    pub(crate) root: PathBuf,
    /// What its features, its profile and its build script add to the platform's `cfg`s.
    pub(crate) cfgs: Vec<String>,
    /// A later one replaces an earlier one of the same name.
    variables: Vec<(OsString, OsString)>,
}

impl TestBinary {
    /// A command that starts it as cargo does.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.current_dir(&self.folder).envs(self.variables.clone());
        command
    }

    /// Its suites, of which none has run.
    pub(crate) fn suites(&self) -> Result<Vec<SuiteRecord>> {
        self.list().map_err(|error| {
            failure(format!("cannot list the suites of {}: {error}", self.executable.display()))
        })
    }

    fn list(&self) -> io::Result<Vec<SuiteRecord>> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("suites");
        let (mut command, _guard) = (self.command(), interrupt::guard_path(folder.path()));
        command.arg("--list").env(LIST_VARIABLE, &file).stderr(Stdio::piped());
        let output = interrupt::output(&mut command)?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(io::Error::other(format!(
                "it ended with {}: {}",
                output.status,
                said.trim()
            )));
        }
        if file.exists() { read_list(&file) } else { Ok(Vec::new()) }
    }
}

/// Builds the tests that `options` select, as `cargo test` would, and runs none. A target with
/// `harness = false` is left out: it has no suites that run, and may ignore its arguments.
pub(crate) fn test_binaries(options: &[OsString]) -> Result<Vec<TestBinary>> {
    test_binaries_without(&[], options)
}

/// [`test_binaries`], built as if the `unset` variables were not set.
pub(crate) fn test_binaries_without(
    unset: &[&str],
    options: &[OsString],
) -> Result<Vec<TestBinary>> {
    let (mut command, configured) = (cargo(), configuration()?.env);
    for &name in unset {
        // Only a variable that is set takes the place of the one in cargo's configuration.
        if configured.contains_key(name) {
            command.env(name, "")
        } else {
            command.env_remove(name)
        };
    }
    command.args(["test", "--no-run", "--message-format=json-render-diagnostics"]).args(options);
    let output = output(command.stderr(Stdio::inherit()))?;
    if !output.status.success() {
        return Err(failure("cargo could not build the tests".to_owned()));
    }
    let (mut artifacts, mut scripts) = (Vec::new(), Vec::new());
    for line in output.stdout.split(|&byte| byte == b'\n') {
        match serde_json::from_slice(line) {
            Ok(Message::CompilerArtifact(artifact)) => artifacts.push(artifact),
            Ok(Message::BuildScriptExecuted(script)) => scripts.push(script),
            Err(_) => {}
        }
    }
    let shared = [configured_variables()?, vec![library_path(&artifacts, &scripts)?]].concat();
    let (mut binaries, mut manifests) = (Vec::new(), Manifests::default());
    for artifact in artifacts.iter().filter(|artifact| artifact.profile.test) {
        let Some(executable) = artifact.executable.clone() else { continue };
        if !has_harness(&artifact.manifest_path, &artifact.target)? {
            continue;
        }
        let (folder, mut variables) = (artifact.manifest_path.with_file_name(""), shared.clone());
        let mut cfgs: Vec<String> =
            artifact.features.iter().map(|name| format!("feature={name:?}")).collect();
        cfgs.extend(artifact.profile.debug_assertions.then(|| "debug_assertions".to_owned()));
        for script in scripts.iter().filter(|script| script.package_id == artifact.package_id) {
            cfgs.extend_from_slice(&script.cfgs);
            variables.extend(script.env.iter().map(|(name, value)| (name.into(), value.into())));
            variables.push(("OUT_DIR".into(), script.out_dir.clone().into()));
        }
        variables.extend(manifests.variables(&artifact.manifest_path)?);
        variables.extend(programs(artifact, &artifacts));
        let root = artifact.target.src_path.clone();
        binaries.push(TestBinary { executable, folder, root, cfgs, variables });
    }
    Ok(binaries)
}

/// Cargo's messages and metadata do not tell, so this reads the manifest.
fn has_harness(path: &Path, target: &Target) -> Result<bool> {
    let tables = manifest(path)?;
    let is_named = |table: &&toml::Value| {
        table.get("name").and_then(toml::Value::as_str) == Some(&target.name)
    };
    let table = match target.kind.first().map(String::as_str) {
        Some(kind @ ("bin" | "test" | "example" | "bench")) => {
            tables.get(kind).and_then(|list| list.as_array()?.iter().find(is_named))
        }
        _ => tables.get("lib"),
    };
    Ok(table.and_then(|table| table.get("harness")?.as_bool()).unwrap_or(true))
}
