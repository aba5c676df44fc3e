//! Runs cargo, and reads its manifests and its configuration.

use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use cargo_config2::Config;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::interrupt;
use crate::problem::{Exit, Failure, Problem, Result};

pub(crate) fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.stderr(Stdio::piped());
    cargo
}

/// The folder under which test binaries are built. None outside a cargo project.
pub(crate) fn build_folder(manifest: Option<&Path>) -> Option<PathBuf> {
    #[derive(Deserialize)]
    struct Folders {
        target_directory: PathBuf,
        build_directory: Option<PathBuf>,
    }
    let folders: Folders = metadata(manifest).ok()?;
    Some(folders.build_directory.unwrap_or(folders.target_directory))
}

/// What cargo says of the workspace's own packages. Asking writes no lock file.
pub(crate) fn metadata<T: DeserializeOwned>(manifest: Option<&Path>) -> Result<T> {
    let mut command = cargo();
    command.args(["metadata", "--no-deps", "--format-version=1", "--color=never"]);
    if let Some(manifest) = manifest {
        command.arg("--manifest-path").arg(manifest);
    }
    let output = output(&mut command)?;
    serde_json::from_slice(&output.stdout).map_err(|error| {
        let said = String::from_utf8_lossy(&output.stderr);
        let said: Vec<&str> =
            said.split_whitespace().skip_while(|word| *word != "error:").skip(1).collect();
        let reason = if said.is_empty() { error.to_string() } else { said.join(" ") };
        failure(format!("cargo cannot read the project: {reason}"))
    })
}

pub(crate) fn manifest(path: &Path) -> Result<toml::Table> {
    let unreadable =
        |error: &dyn Error| failure(format!("cannot read {}: {error}", path.display()));
    let text = fs::read_to_string(path).map_err(|error| unreadable(&error))?;
    text.parse().map_err(|error| unreadable(&error))
}

/// Runs cargo to its end.
pub(crate) fn output(command: &mut Command) -> Result<Output> {
    interrupt::output(command).map_err(|error| failure(format!("cannot run cargo: {error}")))
}

/// The `cfg`s of the platform that `options` build for, and those of the compiler's flags.
pub(crate) fn platform_cfgs(options: &[OsString]) -> Result<Vec<String>> {
    let words: Vec<_> = options.iter().map(|word| word.to_string_lossy()).collect();
    let named =
        words.iter().enumerate().find_map(|(at, word)| match word.strip_prefix("--target")? {
            "" => words.get(at + 1).map(|next| &**next),
            rest => rest.strip_prefix('='),
        });
    let ask = |configuration: Config| -> std::result::Result<_, Box<dyn Error>> {
        let platform = configuration.build_target_for_cli(named)?.into_iter().next();
        let platform =
            platform.map_or_else(|| configuration.host_triple().map(String::from), Ok)?;
        let flags = configuration.rustflags(&*platform)?.unwrap_or_default().flags;
        let mut rustc = Command::from(configuration.rustc());
        let output =
            rustc.args(["--print=cfg", "-O", "--target", &platform]).args(flags).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).trim().into());
        }
        Ok(output.stdout)
    };
    let printed = ask(configuration()?)
        .map_err(|error| failure(format!("cannot ask rustc for its cfgs: {error}")))?;
    Ok(String::from_utf8_lossy(&printed).lines().map(String::from).collect())
}

pub(super) fn configuration() -> Result<Config> {
    Config::load().map_err(|error| failure(format!("cannot read cargo's configuration: {error}")))
}

pub(super) fn failure(message: String) -> Failure {
    Problem::new(message).fail(Exit::Generation)
}
