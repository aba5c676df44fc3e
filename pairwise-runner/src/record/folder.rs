//! Reads whole folders of records, and lists of suites, for the command.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::entry::{Entries, read_suite};
use super::log::{children, is_record};
use super::{SuiteRecord, VERSION};
use crate::launch::modified;

/// What a folder holds.
#[derive(Default)]
pub struct Records {
    /// Each suite's latest run, in the order of package, target and path. They may be of different
    /// runs: compare [`SuiteRecord::run`], and see [`SuiteRecord::is_outdated`].
    pub suites: Vec<SuiteRecord>,
    /// The files that could not be used, each with the reason.
    pub unreadable: Vec<(PathBuf, String)>,
}

/// Reads a folder that was a run's `PAIRWISE_DIR`, or the default, `target/pairwise`.
pub fn read_folder(folder: &Path) -> io::Result<Records> {
    fs::read_dir(folder)?;
    let mut records = Records::default();
    for suite in children(folder).iter().flat_map(|binary| children(binary)) {
        let mut runs = Vec::new();
        for file in children(&suite).into_iter().filter(|file| is_record(file)) {
            match read_record(&file) {
                Ok(run) => runs.push(run),
                Err(reason) => records.unreadable.push((file, reason)),
            }
        }
        records.suites.extend(latest(runs));
    }
    sort(&mut records.suites);
    Ok(records)
}

/// The runner leaves one file for a suite. There are several where shards were copied into one
/// folder, and then those of the latest plan are all part of the run.
fn latest(mut runs: Vec<SuiteRecord>) -> Option<SuiteRecord> {
    runs.sort_by_key(|run| run.time);
    let mut latest = runs.pop()?;
    for shard in runs.into_iter().rev().filter(|run| run.stamp == latest.stamp).collect::<Vec<_>>()
    {
        latest.merge(shard);
    }
    Some(latest)
}

fn read_record(file: &Path) -> Result<SuiteRecord, String> {
    let entries = Entries::read(file).map_err(|error| error.to_string())?;
    entries.suite().ok_or_else(|| {
        let suite = entries.whole().into_iter().find(|(kind, _)| *kind == "suite");
        match suite.and_then(|(_, mut fields)| fields.number()) {
            Some(version) if version > VERSION => {
                "it is from a newer version of pairwise: update cargo-pairwise".to_owned()
            }
            _ => "it is incomplete: run the tests again".to_owned(),
        }
    })
}

/// Reads the file that [`LIST_VARIABLE`](super::LIST_VARIABLE) named. No case has an outcome.
pub fn read_list(file: &Path) -> io::Result<Vec<SuiteRecord>> {
    let entries = Entries::read(file)?;
    let suites = entries.whole().into_iter().map(|(_, mut fields)| read_suite(&mut fields));
    let mut suites = suites.collect::<Option<Vec<_>>>().ok_or_else(|| {
        io::Error::other(
            "the tests use another version of pairwise: install the same cargo-pairwise",
        )
    })?;
    sort(&mut suites);
    Ok(suites)
}

fn sort(suites: &mut [SuiteRecord]) {
    suites.sort_by(|a, b| (&a.package, &a.target, &a.path).cmp(&(&b.package, &b.target, &b.path)));
}

impl SuiteRecord {
    /// Whether the test binary is on this machine and has been built again since the run.
    pub fn is_outdated(&self) -> bool {
        modified(Path::new(&self.executable)).is_some_and(|built| built > self.built.max(self.time))
    }

    /// Adds another shard's results, which must have the same [`stamp`](Self::stamp).
    /// Where both ran a case, a failure outweighs any other outcome, and a pass the rest.
    pub fn merge(&mut self, shard: SuiteRecord) {
        use super::Outcome::{Failed, FailedAsKnown, Passed, Skipped, Unfinished};
        let rank = |case: &Option<super::CaseRecord>| {
            case.as_ref().map(|case| match case.outcome {
                Unfinished => 0,
                Skipped(_) => 1,
                Passed | FailedAsKnown(_) => 2,
                Failed(_) => 3,
            })
        };
        for (ours, theirs) in self.cases.iter_mut().zip(shard.cases) {
            if rank(&theirs) > rank(ours) {
                *ours = theirs;
            }
        }
        self.findings.extend(shard.findings);
        self.others.extend(shard.others);
    }
}
