//! What records hold.

use pairwise_core::Row;

use crate::description::Description;
use crate::exploration::Exploration;
use crate::finding::Finding;
use crate::outcome::{Outcome, RunRecord};

/// Run a test binary with `--list` and this variable set to a path, and it describes its suites
/// in that file. A binary without suites writes no file.
pub const LIST_VARIABLE: &str = "PAIRWISE_LIST";

/// Which suite a record is of, and which run.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// The cargo package.
    pub package: String,
    /// The arguments of `cargo test` that select its binary: `--lib`, `--test csv` and so on.
    pub target: String,
    /// The suite's name as libtest knows it.
    pub path: String,
    /// Its `file:line`.
    pub source: String,
    /// The shell command that runs its binary, up to libtest's own arguments.
    pub command: String,
    /// The run's name. Empty where it could not be learnt.
    pub run: String,
    /// When the suite's binary started, in milliseconds since 1970.
    pub time: u64,
    /// The path of the test binary.
    pub executable: String,
    /// When that file was written, in milliseconds since 1970.
    pub built: u64,
}

/// How a test binary was last started, whether or not a case then began.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// The run's name.
    pub run: String,
    /// When, in milliseconds since 1970.
    pub time: u64,
    /// The folder in which it ran.
    pub folder: String,
    /// The variables that cargo set for it.
    pub variables: Vec<(String, String)>,
    /// How many of its tests could run at once.
    pub threads: usize,
}

/// A suite, and what became of it in one run.
#[derive(Clone, Debug)]
pub struct SuiteRecord {
    /// Which suite and which run.
    pub header: Header,
    /// Equal in two records if and only if they are of the same model and plan.
    pub stamp: u64,
    /// The model, its names and its plan.
    pub description: Description,
    /// What became of each case.
    pub cases: Vec<RunRecord>,
    /// Whether each case began, or is known to have been selected.
    pub selected: Vec<bool>,
    /// Causes and suspects, as each process found them. See [`conclusions`](crate::conclusions).
    pub findings: Vec<Finding>,
    /// The last word of the suite's test `explore`, if that began.
    pub exploration: Option<Exploration>,
    /// The latest start of its binary, which may be a later run that left this suite out.
    pub start: Option<Start>,
}

impl SuiteRecord {
    /// A record in which nothing has run.
    pub fn new(header: Header, stamp: u64, description: Description) -> Self {
        let mut cases = Vec::new();
        for case in &description.plan.cases {
            cases.push(if case.ignored { Outcome::Ignored } else { Outcome::NotRun }.into());
        }
        let (selected, findings) = (vec![false; cases.len()], Vec::new());
        let (exploration, start) = (None, None);
        SuiteRecord { header, stamp, description, cases, selected, findings, exploration, start }
    }

    /// The outcome of the case at `index`.
    pub fn outcome(&self, index: usize) -> &Outcome {
        &self.cases[index].outcome
    }

    /// The rows of the ordinary cases whose outcome `counts`.
    pub fn rows_where(&self, counts: &dyn Fn(&Outcome) -> bool) -> Vec<Row> {
        let mut rows = Vec::new();
        for (index, case) in self.description.plan.ordinary_cases() {
            if counts(self.outcome(index)) {
                rows.push(case.row.clone());
            }
        }
        rows
    }
}
