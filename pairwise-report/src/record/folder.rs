//! Reads whole folders of records, which may be shards of one run, and lists of suites.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::entry::{Entries, VERSION, read_suite};
use super::files::{children, records_in};
use super::types::{Start, SuiteRecord};
use super::writer::RecordFile;
use crate::exploration::Exploration;

/// What a folder holds.
#[derive(Default)]
pub struct Records {
    /// Each suite's latest run and its file, in no particular order. They may be of different runs.
    pub suites: Vec<(SuiteRecord, RecordFile)>,
    /// The files that could not be used, each with the reason.
    pub unreadable: Vec<(PathBuf, String)>,
}

/// Reads a folder that was a run's `PAIRWISE_DIR`, or the default, `target/pairwise`.
pub fn read_folder(folder: &Path) -> io::Result<Records> {
    fs::read_dir(folder)?;
    let mut records = Records::default();
    for binary in children(folder) {
        let start = latest_start(&binary);
        for suite in children(&binary) {
            if let Some((record, file)) = latest_run(&suite, &mut records.unreadable) {
                records.suites.push((SuiteRecord { start: start.clone(), ..record }, file));
            }
        }
    }
    Ok(records)
}

fn read_start(entries: &Entries) -> Option<Start> {
    let mut fields = entries.whole(Some("start")).pop()?;
    fields.number().filter(|&version| version <= VERSION)?;
    let (run, time, folder) = (fields.text()?, fields.large()?, fields.text()?);
    let mut start = Start { run, time, folder, threads: fields.number()?, variables: vec![] };
    for _ in 0..fields.number()? {
        start.variables.push((fields.text()?, fields.text()?));
    }
    Some(start)
}

fn latest_start(binary: &Path) -> Option<Start> {
    let starts =
        records_in(binary).into_iter().filter_map(|file| read_start(&Entries::read(&file).ok()?));
    starts.max_by_key(|start| start.time)
}

/// The runner leaves one file for a suite. There are several where shards were copied into one
/// folder, and then those of the latest plan are all part of the run.
fn latest_run(
    suite: &Path,
    unreadable: &mut Vec<(PathBuf, String)>,
) -> Option<(SuiteRecord, RecordFile)> {
    let mut runs = Vec::new();
    for file in records_in(suite) {
        match read_record(&file) {
            Ok(run) => runs.push((run, file)),
            Err(reason) => unreadable.push((file, reason)),
        }
    }
    let (mut latest, file) = runs.remove((0..runs.len()).max_by_key(|&at| runs[at].0.header.time)?);
    for (shard, _) in runs {
        if shard.stamp == latest.stamp {
            latest.merge(shard);
        }
    }
    Some((latest, RecordFile(Some(file))))
}

impl SuiteRecord {
    /// Adds another shard's results, which must have the same [`stamp`](Self::stamp).
    pub fn merge(&mut self, mut shard: SuiteRecord) {
        for (index, theirs) in shard.cases.into_iter().enumerate() {
            self.cases[index].keep_worse(theirs);
            self.selected[index] |= shard.selected[index];
        }
        self.findings.append(&mut shard.findings);
        let is_trouble = |found: &Exploration| found.ending.is_trouble();
        if self.exploration.is_none() || shard.exploration.as_ref().is_some_and(is_trouble) {
            self.exploration = shard.exploration;
        }
    }
}

fn read_record(file: &Path) -> Result<SuiteRecord, String> {
    let entries = Entries::read(file).map_err(|error| error.to_string())?;
    let version = || entries.whole(Some("suite")).first_mut()?.number();
    entries.suite().ok_or_else(|| match version() > Some(VERSION) {
        true => "it is from a newer version of pairwise: update cargo-pairwise".to_owned(),
        false => "it is incomplete: run the tests again".to_owned(),
    })
}

/// Reads the file that [`LIST_VARIABLE`](super::LIST_VARIABLE) named. No case has run.
pub fn read_list(file: &Path) -> io::Result<Vec<SuiteRecord>> {
    let mut suites = Vec::new();
    for fields in &mut Entries::read(file)?.whole(Some("suite")) {
        let newer = "the tests use a newer version of pairwise: update cargo-pairwise";
        suites.push(read_suite(fields).ok_or_else(|| io::Error::other(newer))?.1);
    }
    Ok(suites)
}
