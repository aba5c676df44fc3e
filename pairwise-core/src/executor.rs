//! The one way in which a search has rows run: rows go in, several at a time, and outcomes come out.

use crate::Row;

/// How a run of a row ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It passed.
    Passed,
    /// It failed. Failures with the same number are alike.
    Failed(usize),
    /// It says nothing either way: it was skipped, or stopped for taking too long.
    Inconclusive,
}

/// One run of a row.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// How it ended.
    pub outcome: Outcome,
    /// The sides of marked conditions that it reached, in rising order, if those are watched.
    pub reached: Vec<usize>,
}

impl From<Outcome> for Run {
    fn from(outcome: Outcome) -> Self {
        Run { outcome, reached: Vec::new() }
    }
}

/// What a row may share with the rows that ran before it or run beside it. Less sharing is slower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// The rows run in any order, several at once, in processes that earlier rows may have used.
    /// A process of an earlier call that was not `Any` may be among them, but none older than it.
    Any,
    /// A new process runs the rows in order, and nothing else runs meanwhile.
    NewProcess,
    /// The same, but the process is also replaced after each row that fails.
    NewAfterFailure,
}

/// How much more can be run, as far as the runs so far can tell. Each figure is for spending all
/// that is left in that one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    /// Rows under [`Sharing::Any`].
    pub rows: usize,
    /// New processes, with one row each.
    pub processes: usize,
}

/// Runs rows within a budget.
pub trait Executor {
    /// Gives a run for each row, in order. It gives fewer, for the first rows, only when the
    /// budget ends, and none from then on.
    fn run(&mut self, rows: &[Row], sharing: Sharing) -> Vec<Run>;

    /// What is left of the budget. Where that is time, the search's own work spends it too.
    fn allowance(&self) -> Allowance;
}

/// A function of one row is an executor with no budget and no state to share.
impl<R: Into<Run>, F: FnMut(&[usize]) -> R> Executor for F {
    fn run(&mut self, rows: &[Row], _: Sharing) -> Vec<Run> {
        rows.iter().map(|row| self(row).into()).collect()
    }

    fn allowance(&self) -> Allowance {
        Allowance { rows: usize::MAX, processes: usize::MAX }
    }
}
