//! Appends to a suite's record, and clears away the records that it replaces.
//!
//! Every error is dropped: a read-only or full disk must not fail a test.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;

use pairwise_core::fields::fingerprint;

use super::entry::{Entries, case_entry, entry, finding_entry, suite_entry};
use super::{CaseRecord, EXTENSION, Finding, SuiteRecord};
use crate::launch::Launch;
use crate::registry;
use crate::suite::Suite;

/// The record of one suite in this run.
pub(crate) struct Log {
    path: Option<PathBuf>,
}

impl Log {
    /// The process that is first to open a run's record describes the suite in it.
    pub(crate) fn open(suite: &Suite) -> Log {
        let launch = Launch::get();
        let Some(root) = launch.records_folder() else { return Log { path: None } };
        let package = suite.site.package.unwrap_or_default();
        let binary = root.join(folder_name(&format!("{package}{}", launch.target(suite))));
        let folder = binary.join(folder_name(suite.site.path()));
        let run = launch.shared_run().unwrap_or(format!("{} {}", launch.process, launch.time));
        // A run's name may be used again after an edit. Results of the old build must not stay.
        let key = fingerprint(&format!("{run} {} {}", suite.head().stamp, launch.built));
        let path = folder.join(format!("{key:016x}.{EXTENSION}"));

        let _ = fs::create_dir_all(&folder);
        match File::create_new(&path) {
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                return Log { path: Some(path) };
            }
            Err(_) => return Log { path: None },
        }
        remove_records(&folder, Some(&path));
        static SWEEP: Once = Once::new();
        SWEEP.call_once(|| remove_vanished_suites(&binary));
        let log = Log { path: Some(path) };
        log.append(&suite_entry(suite));
        log
    }

    pub(crate) fn case(&self, index: usize, case: &CaseRecord) {
        self.append(&case_entry(index, case));
    }

    pub(crate) fn finding(&self, finding: &Finding) {
        self.append(&finding_entry(finding));
    }

    /// Adds an entry that readers find in [`SuiteRecord::others`].
    #[allow(dead_code)]
    pub(crate) fn other(&self, kind: &str, fields: &str) {
        self.append(&entry(kind, fields));
    }

    /// What all the run's processes have recorded so far.
    pub(crate) fn read(&self) -> Option<SuiteRecord> {
        Entries::read(self.path.as_ref()?).ok()?.suite()
    }

    /// The file is not kept open, or a binary with many suites would use up its descriptors.
    fn append(&self, entry: &str) {
        if let Some(path) = &self.path {
            append(path, entry);
        }
    }
}

/// One write in append mode, which the system does not interleave with another's.
pub(crate) fn append(path: &Path, entry: &str) {
    if let Ok(mut file) = File::options().append(true).open(path) {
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

fn remove_records(folder: &Path, keep: Option<&Path>) {
    for path in children(folder) {
        if is_record(&path) && Some(&*path) != keep {
            let _ = fs::remove_file(path);
        }
    }
}

/// Removes the records of suites that have been renamed or deleted.
fn remove_vanished_suites(binary: &Path) {
    let mut present = String::from("/");
    for suite in registry::suites() {
        present += &folder_name(suite.site.path());
        present.push('/');
    }
    for folder in children(binary) {
        let name = folder.file_name().unwrap_or_default().display();
        if !present.contains(&format!("/{name}/")) {
            remove_records(&folder, None);
            let _ = fs::remove_dir(folder);
        }
    }
}
