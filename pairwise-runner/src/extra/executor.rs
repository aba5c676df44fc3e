//! The core's executor, over a pool of children: the budget, and which failures are alike.

use std::time::{Duration, Instant};

use pairwise_core::Row;
use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_core::executor::{self, Allowance, Executor, Run, Sharing};
use pairwise_report::finding::Doubt;
use pairwise_report::outcome::{Failure, Outcome, cut};
use pairwise_report::text::runtime;

use super::batch::Batch;
use super::pool::Pool;
use super::protocol::Reply;

/// Bounds the memory of a search that has much time and a quick body.
const MOST_RUNS: usize = 1_000_000;
/// After fewer runs, the first steps of a search would make it seem slower than it is.
const RUNS_FOR_A_PACE: usize = 100;
/// Of later failures only the start of the message is kept.
const WHOLE_FAILURES: usize = 10_000;

pub(crate) struct ExtraRuns<'a> {
    pool: Pool<'a>,
    budget: Duration,
    started: Instant,
    runs: usize,
    /// The first of each kind of failure. Its place in this list is the kind's number.
    pub(crate) failures: Vec<Failure>,
    /// Whether a row that hangs has failed. If not, it says nothing: the machine may be busy.
    pub(crate) hangs_fail: bool,
    /// The runs that failed or, in an exploration, all of them.
    pub(crate) log: Vec<(Row, Reply)>,
    /// Why there are no more runs.
    pub(crate) refusal: Option<Doubt>,
    /// Is told now and then how many runs there have been.
    progress: &'a mut dyn FnMut(usize),
}

impl<'a> ExtraRuns<'a> {
    pub(crate) fn new(
        pool: Pool<'a>,
        budget: Result<Duration, Doubt>,
        progress: &'a mut dyn FnMut(usize),
    ) -> Self {
        ExtraRuns {
            hangs_fail: pool.is_exploring(),
            pool,
            budget: budget.clone().unwrap_or_default(),
            started: Instant::now(),
            runs: 0,
            failures: Vec::new(),
            log: Vec::new(),
            refusal: budget.err(),
            progress,
        }
    }

    /// An outcome as the core knows it.
    pub(crate) fn number(&mut self, outcome: &Outcome) -> executor::Outcome {
        match outcome {
            Outcome::Passed => executor::Outcome::Passed,
            Outcome::Failed(failure) if self.hangs_fail || !failure.is_hang() => {
                executor::Outcome::Failed(failure.kind(&mut self.failures))
            }
            _ => executor::Outcome::Inconclusive,
        }
    }

    fn time_left(&self) -> Duration {
        let left = self.budget.saturating_sub(self.started.elapsed());
        if self.refusal.is_some() { Duration::ZERO } else { left }
    }

    /// The replies for the rows, or for as many of the first as end in time.
    fn replies(&mut self, rows: &[Row], sharing: Sharing) -> Vec<Reply> {
        let is_exploring = self.pool.is_exploring();
        if sharing != Sharing::Any {
            self.pool.children.clear();
        }
        self.pool.invocation.request.ends_on_failure =
            sharing == Sharing::NewAfterFailure || is_exploring;
        let processes = if sharing == Sharing::Any { self.pool.processes } else { 1 };
        let mut batch = Batch::new(rows);
        while batch.answered < batch.rows.len()
            && !self.pool.is_broken
            && !self.time_left().is_zero()
        {
            self.pool.advance(&mut batch, processes, self.budget);
            while let Some(Some(reply)) = batch.replies.get(batch.answered) {
                batch.answered += 1;
                if is_exploring && reply.record.outcome.is_trouble() {
                    batch.replies.truncate(batch.answered);
                    batch.rows = &rows[..batch.answered];
                }
            }
            (self.progress)(self.runs + batch.answered);
        }
        self.pool.children.keep_where(|child| child.pending.is_empty());
        batch.replies.truncate(batch.answered);
        batch.replies.into_iter().map_to_vec(Option::unwrap_or_default)
    }
}

impl Executor for ExtraRuns<'_> {
    fn run(&mut self, rows: &[Row], sharing: Sharing) -> Vec<Run> {
        let replies = self.replies(&rows[..rows.len().min(MOST_RUNS - self.runs)], sharing);
        self.runs += replies.len();
        if replies.len() < rows.len() && self.refusal.is_none() {
            self.refusal = Some(match self.pool.is_broken {
                true if self.pool.has_other_lists => {
                    Doubt::Worded(runtime::LISTS_DIFFER.to_owned())
                }
                true => Doubt::NotStarted,
                false => Doubt::OutOfTime,
            });
        }
        let mut runs = Vec::with_capacity(replies.len());
        for (row, mut reply) in rows.iter().zip(replies) {
            let outcome = self.number(&reply.record.outcome);
            runs.push(Run { outcome, reached: reply.reached.clone() });
            match &mut reply.record.outcome {
                Outcome::Failed(_) if self.pool.is_exploring() => {}
                Outcome::Failed(failure) if self.log.len() >= WHOLE_FAILURES => {
                    (failure.message, reply.output) = (cut(&failure.message, 100), Vec::new());
                }
                _ => reply.output = Vec::new(),
            }
            if self.pool.is_exploring() || reply.record.outcome.is_trouble() {
                self.log.push((row.clone(), reply));
            }
        }
        runs
    }

    fn allowance(&self) -> Allowance {
        let (left, start) = (self.time_left(), self.pool.timing.of_start());
        let for_rows =
            if self.pool.children.is_empty() { left.saturating_sub(start) } else { left };
        // The search's own work and a busy machine show only in the pace so far. A search that runs
        // out of time proves nothing, so it is promised less than that.
        let in_rows = self.started.elapsed().saturating_sub(self.pool.timing.of_all_starts());
        let pace =
            if self.runs < RUNS_FOR_A_PACE { Duration::ZERO } else { in_rows / self.runs as u32 };
        let of_row = self.pool.timing.of_row(self.pool.processes).max(pace * 3 / 2);
        let rows = for_rows.div_duration_f64(of_row) as usize;
        let processes = left.div_duration_f64(start) as usize;
        Allowance { rows: rows.max(processes).min(MOST_RUNS - self.runs), processes }
    }
}
