//! Cargo does not rebuild a suite when a file appears, so the run looks for those of `#[files]` again.

use std::sync::atomic::Ordering;

use pairwise_core::collect::IteratorExt;
use pairwise_report::files::FileSearch;
use pairwise_report::outcome::{Failure, Outcome};
use pairwise_report::text::runtime;

use crate::compiled::MISMATCH;
use crate::launch::process::Launch;
use crate::suite::Suite;

impl Suite {
    /// Whether the files are no longer those that were compiled in. The case at `index`, which has
    /// not failed, then answers for that in the record. Only a process's first call looks.
    pub(crate) fn has_other_files(&self, index: usize) -> bool {
        if self.files.is_empty() || self.has_looked_for_files.swap(true, Ordering::Relaxed) {
            return false;
        }
        // nextest starts a process for each case, and never gives two runs the same name.
        let run = Launch::get().variable("NEXTEST_RUN_ID");
        if run.as_ref().is_some_and(|run| self.record().has_checked_files(run)) {
            return false;
        }
        let Some(message) = self.files.iter().find_map(|search| self.change(search)) else {
            if let Some(run) = &run {
                self.record().note_checked_files(run);
            }
            return false;
        };
        eprintln!("{}: {message}", self.compiled.site.path());
        self.record_case(index, &Outcome::Failed(Failure::new("out of date", &message)).into());
        true
    }

    fn change(&self, search: &str) -> Option<String> {
        let search = FileSearch::decode(search).expect(MISMATCH);
        let now = match search.find() {
            // A binary that has been moved away from its sources can know nothing.
            Ok(now) if now.is_empty() || now == search.found => return None,
            Ok(now) => now,
            Err(problem) => return Some(problem),
        };
        let only_in = |these: &[String], those: &[String]| {
            these.iter().cloned().filter_to_vec(|path| those.binary_search(path).is_err())
        };
        let (added, removed) = (only_in(&now, &search.found), only_in(&search.found, &now));
        Some(runtime::files_changed(&added, &removed, self.compiled.site.file))
    }
}
