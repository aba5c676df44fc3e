//! The variables that cargo sets for a test.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use semver::Version;
use serde::Deserialize;

use super::messages::{Artifact, BuildScript};
use super::questions::{configuration, failure, metadata};
use crate::problem::Result;

/// Some packages of cargo's metadata.
#[derive(Default, Deserialize)]
pub(super) struct Manifests {
    packages: Vec<Manifest>,
}

#[derive(Deserialize)]
struct Manifest {
    manifest_path: PathBuf,
    version: Version,
    authors: Vec<String>,
    #[serde(flatten)]
    others: serde_json::Value,
}

impl Manifests {
    /// The variables that describe the package whose manifest is at `path`.
    pub(super) fn variables(&mut self, path: &Path) -> Result<Vec<(OsString, OsString)>> {
        if self.packages.iter().all(|package| package.manifest_path != path) {
            self.packages.append(&mut metadata::<Self>(Some(path))?.packages);
        }
        let Manifest { version, authors, others, .. } =
            self.packages.iter().find(|package| package.manifest_path == path).ok_or_else(
                || failure(format!("cargo knows of no package in {}", path.display())),
            )?;
        let copied =
            "name description homepage repository license license_file rust_version readme";
        let copied =
            copied.split(' ').map(|key| (key, others[key].as_str().unwrap_or("").to_owned()));
        let computed = [
            ("authors", authors.join(":")),
            ("version", version.to_string()),
            ("version_major", version.major.to_string()),
            ("version_minor", version.minor.to_string()),
            ("version_patch", version.patch.to_string()),
            ("version_pre", version.pre.to_string()),
        ];
        let mut variables = vec![("CARGO_MANIFEST_PATH".into(), path.into())];
        variables.extend(path.parent().map(|folder| ("CARGO_MANIFEST_DIR".into(), folder.into())));
        for (key, value) in copied.chain(computed) {
            variables.push((format!("CARGO_PKG_{}", key.to_uppercase()).into(), value.into()));
        }
        Ok(variables)
    }
}

/// The `CARGO_BIN_EXE_…` with which the `test` finds its package's programs.
pub(super) fn programs(test: &Artifact, artifacts: &[Artifact]) -> Vec<(OsString, OsString)> {
    let is_program =
        |it: &&Artifact| it.package_id == test.package_id && it.is("bin") && !it.profile.test;
    let variable = |it: &Artifact| {
        Some((format!("CARGO_BIN_EXE_{}", it.target.name).into(), it.executable.clone()?.into()))
    };
    let visible = if test.is("test") || test.is("bench") { artifacts } else { &[] };
    visible.iter().filter(is_program).filter_map(variable).collect()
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

/// The variable through which a test finds shared libraries: those of build scripts, of other
/// crates, and the standard library, which a proc-macro crate's tests load.
pub(super) fn library_path(
    artifacts: &[Artifact],
    scripts: &[BuildScript],
) -> Result<(OsString, OsString)> {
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
