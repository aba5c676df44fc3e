//! Appends to a suite's record, and clears away the records that it replaces.
//!
//! Every error is dropped: a read-only or full disk must not fail a test.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};

use pairwise_report::fields::fingerprint;

use super::entry::{Entries, case_entry, finding_entry, suite_entry};
use super::{CaseRecord, EXTENSION, Finding, SuiteRecord};
use crate::launch::Launch;
use crate::suite::Suite;
use crate::{lock, registry};

/// The record of one suite in this run.
pub(crate) struct Log {
    path: Option<PathBuf>,
}

impl Log {
    /// The process that is first to open a run's record describes the suite in it.
    pub(crate) fn open(suite: &Suite) -> Log {
        let launch = Launch::get();
        let Some(root) = launch.records_folder(suite) else { return Log { path: None } };
        let package = suite.site.package.unwrap_or_default();
        let binary = root.join(folder_name(&format!("{package}{}", launch.target(suite))));
        let (path, is_new) = Log::find_or_create(suite, &binary);
        if is_new {
            static SURVEY: Once = Once::new();
            SURVEY.call_once(|| match_the_registry(&binary));
        }
        Log { path }
    }

    /// The record's path, unless it cannot be written, and whether this call made it.
    fn find_or_create(suite: &Suite, binary: &Path) -> (Option<PathBuf>, bool) {
        let launch = Launch::get();

        let folder = binary.join(folder_name(suite.site.path()));
        let run = launch.shared_run().unwrap_or(format!("{} {}", launch.process, launch.time));
        // Machines may share a folder and a run, each with its own build. But where one machine has
        // built again under the same run's name, the results of its old build must not stay.
        let run = format!("{:016x}-", fingerprint(&format!("{run} {}", suite.head().stamp)));
        let origin = format!("{run}{:08x}-", fingerprint(&launch.origin()) >> 32);
        let name = format!("{origin}{:x}.{EXTENSION}", launch.built);
        let path = folder.join(&name);

        // Only a run's name that is used over and over lets a record grow this large.
        let largest = (1 << 20) + suite.encoded.len() as u64 + 16_384 * suite.head().cases as u64;
        match path.metadata() {
            Ok(existing) if existing.len() < largest => return (Some(path), false),
            Ok(_) => drop(fs::remove_file(&path)),
            Err(_) => drop(fs::create_dir_all(&folder)),
        }
        if let Err(error) = File::create_new(&path) {
            return ((error.kind() == ErrorKind::AlreadyExists).then_some(path), false);
        }
        remove_records(&folder, &|other| {
            other == name || (other.starts_with(&run) && !other.starts_with(&origin))
        });
        append(&path, &suite_entry(suite));
        (Some(path), true)
    }

    pub(crate) fn case(&self, index: usize, case: &CaseRecord) {
        self.append(&case_entry(index, case));
    }

    pub(crate) fn finding(&self, finding: &Finding) {
        self.append(&finding_entry(finding));
    }

    /// Adds an entry that readers find in [`SuiteRecord::others`].
    #[cfg(feature = "explore")]
    pub(crate) fn other(&self, kind: &str, fields: &str) {
        self.append(&super::entry::entry(kind, fields));
    }

    /// What all the run's processes have recorded so far.
    pub(crate) fn read(&self) -> Option<SuiteRecord> {
        Entries::read(self.path.as_ref()?).ok()?.suite()
    }

    fn append(&self, entry: &str) {
        if let Some(path) = &self.path {
            append(path, entry);
        }
    }
}

/// One write in append mode, which the system does not interleave with another's.
pub(crate) fn append(path: &Path, entry: &str) {
    // libtest takes a suite's cases one after another, so one open file spares most opens. One for
    // each suite could use up the process's descriptors.
    static LATEST: Mutex<Option<(PathBuf, File)>> = Mutex::new(None);
    let mut latest = lock(&LATEST);
    if latest.as_ref().is_none_or(|(open, _)| open.as_os_str() != path.as_os_str()) {
        *latest = File::options().append(true).open(path).ok().map(|file| (path.to_owned(), file));
    }
    if let Some((_, file)) = &mut *latest {
        let _ = file.write(entry.as_bytes());
    }
}

/// A name that any file system takes. The hash keeps apart names that were cut or differ in case.
fn folder_name(name: &str) -> String {
    let mut folder = String::new();
    for character in name.chars().take(40) {
        folder.push(if character.is_ascii_alphanumeric() { character } else { '_' });
    }
    format!("{folder}-{:08x}", fingerprint(name) >> 32)
}

pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    if let Ok(entries) = fs::read_dir(folder) {
        for entry in entries.flatten() {
            paths.push(entry.path());
        }
    }
    paths
}

pub(super) fn is_record(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == EXTENSION)
}

fn remove_records(folder: &Path, keep: &dyn Fn(&str) -> bool) {
    for path in children(folder) {
        if is_record(&path) && !keep(&path.file_name().unwrap_or_default().to_string_lossy()) {
            let _ = fs::remove_file(path);
        }
    }
}

/// Removes the records of suites that have been renamed or deleted, and gives each suite that has
/// none an empty one, so that a report shows those that are ignored or filtered out.
fn match_the_registry(binary: &Path) {
    let mut present = String::from("/");
    for suite in registry::suites() {
        let name = folder_name(suite.site.path());
        if !binary.join(&name).exists() {
            Log::find_or_create(suite, binary);
        }
        present += &name;
        present.push('/');
    }
    for folder in children(binary) {
        let name = folder.file_name().unwrap_or_default().display();
        if !present.contains(&format!("/{name}/")) {
            remove_records(&folder, &|_| false);
            let _ = fs::remove_dir(folder);
        }
    }
}
