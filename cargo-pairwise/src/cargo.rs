//! Questions for cargo: where it builds, which test binaries it makes, and how it would start them.

use std::collections::HashSet;
use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs, io};

use cargo_config2::Config;
use pairwise_report::record::{LIST_VARIABLE, SuiteRecord, read_list};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::interrupt;
use crate::problem::{Exit, Failure, Problem, Result};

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

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    CompilerArtifact(Artifact),
    BuildScriptExecuted(BuildScript),
}

#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    manifest_path: PathBuf,
    target: Target,
    profile: Profile,
    features: Vec<String>,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
}

#[derive(Deserialize)]
pub(crate) struct Target {
    pub(crate) kind: Vec<String>,
    name: String,
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
    debug_assertions: bool,
}

#[derive(Deserialize)]
struct BuildScript {
    package_id: String,
    linked_paths: Vec<String>,
    cfgs: Vec<String>,
    env: Vec<(String, String)>,
    out_dir: PathBuf,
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
    let mut binaries = Vec::new();
    for artifact in artifacts.into_iter().filter(|artifact| artifact.profile.test) {
        let Some(executable) = artifact.executable else { continue };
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
        variables.push(("CARGO_MANIFEST_DIR".into(), folder.components().as_path().into()));
        variables.push(("CARGO_MANIFEST_PATH".into(), artifact.manifest_path.into()));
        let root = artifact.target.src_path;
        binaries.push(TestBinary { executable, folder, root, cfgs, variables });
    }
    Ok(binaries)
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

/// What the `[env]` of cargo's configuration adds to our variables when cargo starts a test.
pub(crate) fn configured_variables() -> Result<Vec<(OsString, OsString)>> {
    let mut variables = configuration()?.env;
    variables.retain(|name, setting| setting.force || env::var_os(name).is_none());
    Ok(variables.into_iter().map(|(name, setting)| (name.into(), setting.value)).collect())
}

/// The file in which cargo keeps what the build script with this `OUT_DIR` printed, in either layout.
/// Cargo would tell that only as part of a build, which may replace the binary that ran.
pub(crate) fn script_output(out_dir: &Path) -> Option<PathBuf> {
    let files = ["output", "run/stdout"].map(|name| out_dir.with_file_name(name));
    files.into_iter().find(|file| file.with_file_name("root-output").is_file())
}

/// The `rustc-env` variables in such a file, which cargo sets for a test's run too.
pub(crate) fn script_variables(output: &Path, out_dir: &str) -> io::Result<Vec<(String, String)>> {
    let (printed, first_dir) =
        (fs::read(output)?, fs::read_to_string(output.with_file_name("root-output"))?);
    let variable = |line: &str| {
        let line = line.trim();
        let setting =
            line.strip_prefix("cargo::rustc-env=").or(line.strip_prefix("cargo:rustc-env="))?;
        let (name, value) = setting.split_once('=')?;
        // Like cargo, follow a build folder that has been moved since the script ran.
        Some((name.to_owned(), value.replace(&first_dir, out_dir)))
    };
    Ok(String::from_utf8_lossy(&printed).lines().filter_map(variable).collect())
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

/// The variable through which a test finds shared libraries: those of build scripts, of other
/// crates, and the standard library, which a proc-macro crate's tests load.
fn library_path(artifacts: &[Artifact], scripts: &[BuildScript]) -> Result<(OsString, OsString)> {
    let name = match env::consts::OS {
        "windows" => "PATH",
        "macos" => "DYLD_FALLBACK_LIBRARY_PATH",
        _ => "LD_LIBRARY_PATH",
    };
    let mut folders: Vec<PathBuf> = Vec::new();
    for script in scripts {
        // In both of cargo's layouts, a script's folder is somewhere in the profile's `build`.
        let build = script.out_dir.ancestors().find(|folder| folder.ends_with("build"));
        let Some(profile) = build.and_then(Path::parent) else { continue };
        // Like cargo, leave out the system's folders: they could hide the library that is meant.
        let paths = script.linked_paths.iter().map(|path| without_kind(path));
        folders.extend(paths.filter(|path| path.starts_with(profile)).map(PathBuf::from));
        folders.push(profile.into());
    }
    for artifact in artifacts {
        let is_shared = artifact.target.kind.iter().any(|kind| kind.ends_with("dylib"));
        if is_shared || artifact.profile.test {
            folders
                .extend(artifact.filenames.iter().filter_map(|file| Some(file.parent()?.into())));
        }
    }
    let standard =
        Command::from(configuration()?.rustc()).args(["--print", "target-libdir"]).output();
    folders.extend(standard.map(|output| String::from_utf8_lossy(&output.stdout).trim().into()));
    folders.extend(env::var_os(name).iter().flat_map(env::split_paths));
    let mut seen = HashSet::new();
    folders.retain(|folder| seen.insert(folder.clone()));
    let path =
        env::join_paths(folders).map_err(|error| failure(format!("cannot set {name}: {error}")))?;
    Ok((name.into(), path))
}

/// The path of `native=path` and its like.
fn without_kind(linked: &str) -> &Path {
    Path::new(match linked.split_once('=') {
        Some(("native" | "crate" | "dependency" | "framework" | "all", path)) => path,
        _ => linked,
    })
}

fn configuration() -> Result<Config> {
    Config::load().map_err(|error| failure(format!("cannot read cargo's configuration: {error}")))
}

fn failure(message: String) -> Failure {
    Problem::new(message).fail(Exit::Generation)
}

pub(crate) fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.stderr(Stdio::piped());
    cargo
}
