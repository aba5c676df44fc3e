//! Appends to records, and clears away those that they replace.
//!
//! Every error is dropped: a read-only or full disk must not fail a test.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use pairwise_core::collect::IteratorExt;

use super::entry::{Entries, Entry};
use super::files::{EXTENSION, children, records_in};
use super::types::SuiteRecord;
use crate::description::Head;
use crate::fields::fingerprint;

/// Stands beside a suite's record, and names the last run that found no change in its `#[files]`.
const FILES_CHECKED: &str = "files-checked";

/// The record of one suite in one run, unless it cannot be written.
#[derive(Clone, Default)]
pub struct RecordFile(pub(super) Option<PathBuf>);

impl RecordFile {
    /// Adds an entry.
    pub fn add(&self, entry: &Entry<'_>) {
        self.append(&entry.encode());
    }

    /// What all the run's processes have recorded so far.
    pub fn read(&self) -> Option<SuiteRecord> {
        Entries::read(self.0.as_ref()?).ok()?.suite()
    }

    /// Whether a process of `run` has found the suite's files to be as they were compiled.
    pub fn has_checked_files(&self, run: &str) -> bool {
        let noted = self.0.as_ref().map(|path| fs::read(path.with_file_name(FILES_CHECKED)));
        matches!(noted, Some(Ok(noted)) if noted == run.as_bytes())
    }

    /// Tells the other processes of `run` that they need not look.
    pub fn note_checked_files(&self, run: &str) {
        if let Some(path) = &self.0 {
            let _ = fs::write(path.with_file_name(FILES_CHECKED), run);
        }
    }

    /// One write in append mode, which the system does not interleave with another's.
    fn append(&self, entries: &str) {
        // libtest takes a suite's cases one after another, so one open file spares most opens. One
        // for each suite could use up the process's descriptors.
        static LATEST: Mutex<Option<(PathBuf, File)>> = Mutex::new(None);
        let Some(path) = &self.0 else { return };
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        if latest.as_ref().is_none_or(|(open, _)| open.as_os_str() != path.as_os_str()) {
            *latest = File::options().append(true).open(path).ok().map(|file| (path.clone(), file));
        }
        if let Some((_, file)) = &mut *latest {
            let _ = file.write(entries.as_bytes());
        }
    }
}

/// The records of one test binary, as one run on one machine writes them.
pub struct BinaryFolder {
    path: PathBuf,
    run: String,
    /// The end of this build's file names: `MACHINE-BUILD.pairwise`.
    ending: String,
}

impl BinaryFolder {
    /// The folder of `binary` in `root`. Processes with the same `run` add to the same records.
    /// `origin` names the machine and the executable, and `built` is when that was written.
    pub fn new(root: &Path, binary: &str, run: String, origin: &str, built: u64) -> Self {
        let ending = format!("{:08x}-{built:x}.{EXTENSION}", fingerprint(origin) >> 32);
        BinaryFolder { path: root.join(folder_name(binary)), run, ending }
    }

    /// Notes that the binary has started, with the entry that `start` gives. It is true in only
    /// one of a run's processes.
    pub fn note_start(&self, start: &dyn Fn() -> String) -> bool {
        self.find_or_create(&self.path, 0, u64::MAX, start).1
    }

    /// The record of the suite at `path`. The process that is first to ask for it in a run writes
    /// its `opening` entries.
    pub fn record(&self, path: &str, head: &Head<'_>, opening: &dyn Fn() -> String) -> RecordFile {
        // Only a run's name that is used over and over lets a record grow this large.
        let largest = (64 << 20) + 16_384 * head.cases as u64;
        self.find_or_create(&self.path.join(folder_name(path)), head.stamp, largest, opening).0
    }

    /// Whether the suite at `path` has a record from this build, of whichever run.
    pub fn has_record(&self, path: &str) -> bool {
        let records = records_in(&self.path.join(folder_name(path)));
        records.iter().any(|file| file_name(file).ends_with(&self.ending))
    }

    /// Removes the records of all suites but these, as they have been renamed or deleted.
    pub fn keep_only(&self, paths: &[&str]) {
        let kept = paths.iter().map_to_vec(|path| folder_name(path));
        for folder in children(&self.path) {
            if !kept.contains(&file_name(&folder)) {
                remove_records(&folder, &|_| false);
                let _ = fs::remove_file(folder.join(FILES_CHECKED));
                let _ = fs::remove_dir(folder);
            }
        }
    }

    /// The run's file in `folder`, and whether this call made it.
    fn find_or_create(
        &self,
        folder: &Path,
        stamp: u64,
        largest: u64,
        opening: &dyn Fn() -> String,
    ) -> (RecordFile, bool) {
        let run = format!("{:016x}-", fingerprint(&format!("{} {stamp}", self.run)));
        let name = run.clone() + &self.ending;
        let path = folder.join(&name);
        match path.metadata() {
            Ok(existing) if existing.len() < largest => return (RecordFile(Some(path)), false),
            Ok(_) => drop(fs::remove_file(&path)),
            Err(_) => drop(fs::create_dir_all(folder)),
        }
        if let Err(error) = File::create_new(&path) {
            return (RecordFile((error.kind() == ErrorKind::AlreadyExists).then_some(path)), false);
        }
        // Machines may share a folder and a run, each with its own build. But where one machine has
        // built again under the same run's name, the results of its old build must not stay.
        let machine = &name[..name.rfind('-').unwrap_or(0)];
        remove_records(folder, &|other| {
            other == name || (other.starts_with(&run) && !other.starts_with(machine))
        });
        let file = RecordFile(Some(path));
        file.append(&opening());
        (file, true)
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

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn remove_records(folder: &Path, keep: &dyn Fn(&str) -> bool) {
    for path in records_in(folder) {
        if !keep(&file_name(&path)) {
            let _ = fs::remove_file(path);
        }
    }
}
