//! Builds the tests until their suites have been planned from the lock file as it is now.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pairwise_report::description::Locking;
use pairwise_report::fields::fingerprint;
use pairwise_report::lock::{Corrupt, FILE_NAME, Lock};
use pairwise_report::record::SuiteRecord;

use super::sections;
use crate::cargo::{self, TestBinary};
use crate::cli::LockOptions;
use crate::interrupt::guard_path;
use crate::problem::{Exit, Failure, Problem, Result};
use crate::records::identity;

/// A plan made under one of these is not the suite's own.
const VARIABLES: [&str; 2] = ["PAIRWISE_STRENGTH", "PAIRWISE_SEED"];

#[derive(Default)]
pub(super) struct LockedPackage {
    pub(super) folder: PathBuf,
    /// Its lock file, if it has one.
    pub(super) text: Option<Vec<u8>>,
    pub(super) binaries: Vec<TestBinary>,
    pub(super) suites: Vec<SuiteRecord>,
    /// Those that are planned when they run, and are not locked.
    pub(super) runtime_suites: Vec<SuiteRecord>,
}

/// The packages that have suites or a lock file. Unless this is a check, each then has the file.
pub(super) fn packages(options: &LockOptions) -> Result<Vec<LockedPackage>> {
    let (mut created, mut packages) = (Vec::new(), build(options)?);
    let mut refresh = || {
        // The macro tells a suite's key only if there is a file.
        for package in packages.iter().filter(|it| it.text.is_none() && !options.check) {
            let path = package.folder.join(FILE_NAME);
            created.push((guard_path(&path), path));
            package.write(&sections::file(Vec::new()))?;
        }
        let needs_a_build =
            |it: &&LockedPackage| it.text.as_ref().map_or(!options.check, |_| it.is_stale());
        let stale: Vec<&LockedPackage> = packages.iter().filter(needs_a_build).collect();
        if stale.is_empty() {
            return Ok(());
        }
        // Cargo cannot have watched a file that did not exist. A newer source outdates the builds
        // of every profile and set of features.
        stale.iter().flat_map(|it| &it.binaries).try_for_each(|binary| touch(&binary.root))?;
        packages = build(options)?;
        match packages.iter().find(|package| package.is_stale()) {
            None => Ok(()),
            Some(package) => Err(Problem::new(format!(
                "the tests in {} were not planned from {FILE_NAME} alone",
                package.folder.display()
            ))
            .help(
                "update pairwise and cargo-pairwise to one version, and do not force \
                 PAIRWISE_STRENGTH or PAIRWISE_SEED in cargo's `[env]`",
            )
            .fail(Exit::Generation)),
        }
    };
    if let Err(failure) = refresh() {
        created.iter().for_each(|(_, file)| drop(fs::remove_file(file)));
        return Err(failure);
    }
    Ok(packages)
}

fn build(options: &LockOptions) -> Result<Vec<LockedPackage>> {
    let mut packages = BTreeMap::<PathBuf, LockedPackage>::new();
    for binary in cargo::test_binaries_without(&VARIABLES, &options.cargo)? {
        let package = packages.entry(binary.folder.clone()).or_default();
        for suite in binary.suites()? {
            let is_locked = suite.description.runtime.is_none();
            if is_locked { &mut package.suites } else { &mut package.runtime_suites }.push(suite);
        }
        package.binaries.push(binary);
    }
    for (folder, package) in &mut packages {
        let path = folder.join(FILE_NAME);
        package.text = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            read => Some(read.map_err(|error| cannot("read", &path, &error))?),
        };
        package.folder = folder.clone();
        package.suites.sort_by(|a, b| identity(a).cmp(&identity(b)));
        package.parse()?;
    }
    Ok(packages.into_values().filter(|it| it.text.is_some() || !it.suites.is_empty()).collect())
}

impl LockedPackage {
    fn is_stale(&self) -> bool {
        let Some(text) = &self.text else { return false };
        let file = fingerprint(&String::from_utf8_lossy(text));
        let is_current = |locking: &Locking| locking.file == file;
        !self.suites.iter().all(|it| it.description.locking.as_ref().is_some_and(is_current))
    }

    pub(super) fn parse(&self) -> Result<Lock<'_>> {
        Lock::parse(self.text.as_deref().unwrap_or_default()).map_err(
            |Corrupt { line, problem }| {
                let path = self.folder.join(FILE_NAME);
                Problem::new(format!("{}:{line}: {problem}", path.display())).fail(Exit::Generation)
            },
        )
    }

    /// Whether the file says what `text` does. Line ends, blank lines and the order that a merge left
    /// are no reason to fail a check.
    pub(super) fn has(&self, text: &str) -> Result<bool> {
        Ok(text == sections::file(self.parse()?.sections.iter().map(Into::into).collect()))
    }

    /// Writes `text` with the file's line ends, unless the file [has](Self::has) it.
    pub(super) fn save(&self, text: &str) -> Result<()> {
        let has_crlf = self.text.iter().flat_map(|old| old.windows(2)).any(|pair| pair == b"\r\n");
        match self.has(text)? {
            true => Ok(()),
            false => self.write(&text.replace('\n', if has_crlf { "\r\n" } else { "\n" })),
        }
    }

    fn write(&self, text: &str) -> Result<()> {
        let path = self.folder.join(FILE_NAME);
        fs::write(&path, text).map_err(|error| cannot("write", &path, &error))
    }
}

fn touch(path: &Path) -> Result<()> {
    let file = File::options().write(true).open(path).or_else(|_| File::open(path));
    let touched = file.and_then(|file| file.set_modified(SystemTime::now()));
    touched.map_err(|error| cannot("bring about a rebuild of", path, &error))
}

fn cannot(verb: &str, path: &Path, error: &io::Error) -> Failure {
    Problem::new(format!("cannot {verb} {}: {error}", path.display())).fail(Exit::Generation)
}
