//! Follows a row into a process that an attribute has started for it.
//!
//! Such an attribute runs this binary again for the same test, and tells only whether that passed.
//! So the first process leaves a note under its own id. The second finds the note of an ancestor,
//! takes the row from it, and adds how far the body got.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use pairwise_core::Row;
use pairwise_core::collect::IteratorExt;
use pairwise_report::fields::{Reader, Writer, fingerprint};

use super::progress::Progress;
use crate::compiled::Compiled;
use crate::launch::ancestors;
use crate::launch::process::Launch;
use crate::platform;

/// The first process's end. The file goes when this does.
pub(crate) struct Note(PathBuf);

impl Note {
    /// Leaves a note for the test of the case at `host`, which is about to run `row`.
    pub(crate) fn leave(suite: &Compiled, host: usize, row: &[usize]) -> Option<Note> {
        platform::become_parent();
        let entry = Writer::default().numbers(row).entry();
        paths(suite, host, std::process::id()).into_iter().find_map(|path| {
            let _ = fs::remove_file(&path);
            File::create_new(&path).and_then(|mut file| file.write_all(entry.as_bytes())).ok()?;
            Some(Note(path))
        })
    }

    /// What another process has added, if any has.
    pub(crate) fn progress(&self) -> Option<Progress> {
        let text = fs::read_to_string(&self.0).ok()?;
        let mut entries = text.split('\n').filter_map(Reader::of_entry).collect_vec();
        // The first entry is the row.
        Progress::read(entries.get_mut(1..)?.last_mut()?)
    }
}

impl Drop for Note {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

/// In a restarted process, the note for this test and the row in it.
pub(crate) fn find(suite: &Compiled, host: usize) -> Option<(PathBuf, Row)> {
    let row_in = |path: &Path| {
        fs::read_to_string(path).ok()?.split('\n').find_map(Reader::of_entry)?.numbers()
    };
    for id in ancestors::nearest() {
        for path in paths(suite, host, id) {
            if let Some(row) = row_in(&path) {
                return Some((path, row));
            }
        }
    }
    None
}

/// Tells the first process at once, since the attribute may end this one at any time.
pub(crate) fn report(note: &Path, progress: &Progress) {
    let mut fields = Writer::default();
    progress.write(&mut fields);
    if let Ok(mut file) = File::options().append(true).open(note) {
        let _ = file.write_all(fields.entry().as_bytes());
    }
}

/// Beside the executable, a note that an interrupted run leaves is cleaned with the build.
fn paths(suite: &Compiled, host: usize, process: u32) -> [PathBuf; 2] {
    let launch = Launch::get();
    let test = fingerprint(&format!("{} {host} {}", suite.site.module, launch.built));
    let name = format!("pairwise-{process}-{test:x}");
    [launch.binary.executable.with_file_name(&name), launch.temporary.join(name)]
}
