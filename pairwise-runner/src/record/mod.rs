//! What a run leaves on disk for `cargo pairwise`, and for nextest's other processes.
//!
//! A suite's run is one file, `BINARY/SUITE/RUN.pairwise`, to which every process of the run
//! appends whole entries. `docs/records.md` describes the format.

mod entry;
#[cfg(feature = "command")]
mod folder;
mod log;

use std::time::Duration;

use pairwise_core::Combination;
use pairwise_core::diagnosis::{covers, holds};
use pairwise_report::description::Description;

pub use crate::outcome::{Failure, Outcome, ShownValue};
pub(crate) use entry::{Entries, case_entry, suite_entry};
#[cfg(feature = "command")]
pub use folder::{Records, read_folder, read_list};
pub(crate) use log::{Log, append};

/// The version of the format. Readers pass over entries of kinds that they do not know and
/// fields at the end of those that they do, so adding either needs no new version.
pub const VERSION: usize = 1;

/// Run a test binary with `--list` and this variable set to a path, and it describes its suites
/// in that file. A binary without suites writes no file.
pub const LIST_VARIABLE: &str = "PAIRWISE_LIST";

const EXTENSION: &str = "pairwise";

/// A suite, and what became of it in one run.
#[derive(Clone)]
pub struct SuiteRecord {
    /// The cargo package.
    pub package: String,
    /// The arguments of `cargo test` that select its binary: `--lib`, `--test csv` and so on.
    pub target: String,
    /// The suite's name as libtest knows it. With the two fields above it identifies the suite.
    pub path: String,
    /// Its `file:line`.
    pub source: String,
    /// The shell command that runs its binary, up to libtest's own arguments.
    pub command: String,
    /// The run's name. Empty where the platform offers none.
    pub run: String,
    /// When the suite's binary started, in milliseconds since 1970.
    pub time: u64,
    /// The path of the test binary.
    pub executable: String,
    /// When that file was written, in milliseconds since 1970.
    pub built: u64,
    /// Equal in two records if and only if they are of the same model and plan.
    pub stamp: u64,
    /// The model, its names and its plan.
    pub description: Description,
    /// One item for each case of the plan: `None` for one that did not begin.
    pub cases: Vec<Option<CaseRecord>>,
    /// Causes and suspects, as each process found them. See [`SuiteRecord::conclusions`].
    pub findings: Vec<Finding>,
    /// Entries of other kinds: each one's kind, and its fields for a `fields::Reader`.
    pub others: Vec<(String, String)>,
}

/// What became of a case.
#[derive(Clone, PartialEq, Debug)]
pub struct CaseRecord {
    /// How it ended. Where a case was retried, this is the last attempt.
    pub outcome: Outcome,
    /// How long it took.
    pub time: Duration,
    /// In a failed case, the values that its source text hides.
    pub shown: Vec<ShownValue>,
}

/// A cause or a suspect.
#[derive(Clone, PartialEq, Debug)]
pub struct Finding {
    /// Why this is only a suspect. `None` for a confirmed cause.
    pub doubt: Option<String>,
    /// A cause has exactly one, which is empty for "any values". A suspect has the likeliest
    /// first, or none if no combination is under suspicion.
    pub combinations: Vec<Combination>,
    /// The failure, as one of the runs showed it.
    pub failure: Failure,
    /// The failed cases that this explains. There are none if only extra runs showed it.
    pub cases: Vec<usize>,
    /// How many extra runs had the cause, and failed.
    pub runs: usize,
    /// The parameters that were varied and made no difference.
    pub indifferent: Vec<usize>,
    /// The values that the rules force wherever the cause is present.
    pub tied: Combination,
}

impl SuiteRecord {
    /// The outcome of the case at `index`, if it began.
    pub fn outcome(&self, index: usize) -> Option<&Outcome> {
        Some(&self.cases[index].as_ref()?.outcome)
    }

    /// The findings that stand once all the processes, or all the merged shards, are heard: each
    /// cause once with all its cases, no cause that a passed case contradicts, and no suspect for
    /// a case that a cause explains or that passed when retried. Causes come first.
    pub fn conclusions(&self) -> Vec<Finding> {
        let mut conclusions: Vec<Finding> = Vec::new();
        let mut explained = vec![false; self.cases.len()];
        let mut checked = Vec::new();
        for confirmed in [true, false] {
            for original in &self.findings {
                if original.doubt.is_none() != confirmed {
                    continue;
                }
                let mut finding = original.clone();
                // Under nextest each failed case repeats its cause, which needs checking only once.
                let is_repeat = |(other, _): &&(&Finding, bool)| {
                    other.combinations == finding.combinations
                        && other.failure.place == finding.failure.place
                };
                let stands = !confirmed
                    || match checked.iter().find(is_repeat) {
                        Some(&(_, stands)) => stands,
                        None => {
                            let stands = self.check_cause(&mut finding);
                            checked.push((original, stands));
                            stands
                        }
                    };
                if !stands {
                    continue;
                }
                let had_cases = !finding.cases.is_empty();
                finding.cases.retain(|&case| {
                    matches!(self.outcome(case), Some(Outcome::Failed(_)))
                        && (confirmed || !explained[case])
                });
                for &case in &finding.cases {
                    explained[case] = true;
                }
                let same = |other: &&mut Finding| {
                    other.doubt == finding.doubt && other.combinations == finding.combinations
                };
                match conclusions.iter_mut().find(same) {
                    Some(earlier) => earlier.add_cases(&finding.cases),
                    None if confirmed || !had_cases || !finding.cases.is_empty() => {
                        conclusions.push(finding)
                    }
                    None => {}
                }
            }
        }
        conclusions
    }

    /// Adds the cases that have the cause and failed alike. False if a case that has it passed.
    fn check_cause(&self, cause: &mut Finding) -> bool {
        let model = &self.description.plan.model;
        for (index, case) in self.description.plan.cases.iter().enumerate() {
            if case.known_failure.is_some() {
                continue;
            }
            let combination = &cause.combinations[0];
            match self.outcome(index) {
                Some(Outcome::Passed) if covers(model, &case.row, combination) => return false,
                Some(Outcome::Failed(failure))
                    if failure.place == cause.failure.place && holds(&case.row, combination) =>
                {
                    cause.add_cases(&[index]);
                }
                _ => {}
            }
        }
        true
    }
}

impl Finding {
    fn add_cases(&mut self, cases: &[usize]) {
        for &case in cases {
            if let Err(position) = self.cases.binary_search(&case) {
                self.cases.insert(position, case);
            }
        }
    }
}
