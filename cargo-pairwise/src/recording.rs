//! Records a plan whose cases are commands, as a test binary records a suite.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;
use std::{env, process};

use pairwise_report::description::{Description, Head};
use pairwise_report::finding::Finding;
use pairwise_report::outcome::{Failure, Outcome, RunRecord};
use pairwise_report::record::{BinaryFolder, Entry, Header, RecordFile, SuiteRecord, milliseconds};
use pairwise_report::text::{self, counted, plain};

use crate::interrupt::{Guard, guard_path};
use crate::problem::{Exit, Problem, Result};

/// The name that all of this process's records share.
static RUN: LazyLock<String> = LazyLock::new(|| {
    let given = env::var("PAIRWISE_RUN_ID").ok().filter(|name| !name.is_empty());
    given.unwrap_or_else(|| format!("{}-{}", process::id(), milliseconds(SystemTime::now())))
});

pub(crate) struct Recording {
    pub(crate) record: SuiteRecord,
    file: RecordFile,
}

impl Recording {
    /// Starts a record in `folder`, in which no case has run. `shard` names this part of the run.
    pub(crate) fn start(folder: &Path, header: Header, suite: Description, shard: &str) -> Self {
        let time = milliseconds(SystemTime::now());
        let header = Header { run: RUN.clone(), time, built: time, ..header };
        let encoded = suite.encode();
        let head = Head::decode(&encoded).expect("it has just been encoded");
        let name = format!("{} {}", header.package, header.target);
        let file = BinaryFolder::new(folder, &name, RUN.clone(), shard, time).record(
            &header.path,
            &head,
            &|| Entry::Suite(&header, &encoded).encode(),
        );
        Self { record: SuiteRecord::new(header, head.stamp, suite), file }
    }

    pub(crate) fn case(&mut self, index: usize, record: RunRecord) {
        self.file.add(&Entry::Case { index, record: &record, round: 0 });
        self.record.cases[index] = record;
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.record.cases.iter().any(|case| case.outcome.is_trouble())
    }

    /// Records the findings, and gives the summary.
    pub(crate) fn finish(&self, findings: &[Finding]) -> String {
        findings.iter().for_each(|finding| self.file.add(&Entry::Finding(finding)));
        if self.has_failed() {
            return text::summary(&self.record, findings, "in other shards");
        }
        let count = |rank| self.record.cases.iter().filter(|c| c.outcome.rank() == rank).count();
        let mut line = format!("{} passed", counted(count(Outcome::Passed.rank()), "case"));
        if let known @ 1.. = count(Outcome::FailedAsKnown(Failure::default()).rank()) {
            line += &format!(", {known} failed as known");
        }
        format!("\npairwise: {}: {line}\n", plain(&self.record.header.path))
    }
}

/// A folder for the records of the suites that a command of ours runs. In our own folder, they
/// would be taken for a later run.
pub(crate) struct Scratch {
    folder: tempfile::TempDir,
    _guard: Guard,
}

impl Scratch {
    pub(crate) fn new() -> Result<Self> {
        let folder = tempfile::tempdir().map_err(|error| {
            Problem::new(format!("cannot make a temporary folder: {error}")).fail(Exit::Generation)
        })?;
        Ok(Self { _guard: guard_path(folder.path()), folder })
    }

    pub(crate) fn variable(&self) -> (&'static str, PathBuf) {
        ("PAIRWISE_DIR", self.folder.path().to_owned())
    }
}
