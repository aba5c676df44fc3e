//! Completes the triples, then the next strength, and so on, each in as few more rows as it can.

use std::collections::HashSet;

use super::request::{ExploreRequest, Stop};
use crate::collect::{IteratorExt, VecExt};
use crate::coverage::Extent;
use crate::executor::{Executor, Outcome, Run, Sharing};
use crate::random::Random;
use crate::{Checker, Effort, Error, Method, Model, Options, Row, generate, measure};

// Work is a plan's sets times its rows.
/// Past this a strength takes many seconds to plan, unoptimised, and random rows are run instead.
const MOST_WORK: u128 = 6_000_000;
/// Up to this, the search for a smaller plan is quick.
const SMALL_WORK: u128 = 100_000;
/// Up to this, a plan of the strength's own may be so regular that starting afresh takes fewer rows.
const TINY_WORK: u128 = 20_000;
/// How many such plans are tried, for the one that has most in common with what has run.
const FRESH_PLANS: u64 = 8;
/// When so many random rows in succession have run before, few are left.
const RANDOM_ATTEMPTS: usize = 200;

pub(super) struct Climb<'a> {
    /// Its budget falls to the runs so far when the executor's ends.
    pub(super) request: ExploreRequest<'a>,
    /// The rows that may run.
    model: Model,
    checker: Checker,
    pub(super) runs: Vec<(Row, Run)>,
    seen: HashSet<Row>,
    pub(super) completed: Vec<(usize, usize)>,
}

impl<'a> Climb<'a> {
    pub(super) fn new(request: ExploreRequest<'a>) -> Result<Self, Error> {
        let model = Model { includes: Vec::new(), groups: Vec::new(), ..request.runnable()? };
        let (checker, seen) = (Checker::new(&model)?, HashSet::new());
        Ok(Climb { request, model, checker, runs: Vec::new(), seen, completed: Vec::new() })
    }

    /// `None` once a run has reached marked code.
    pub(super) fn run(&mut self, executor: &mut dyn Executor) -> Result<Option<Stop>, Error> {
        let mut rows = self.request.plan.to_vec();
        rows.keep_where(|row| self.checker.allows(row));
        let full_strength = self.model.parameters.iter().count_where(|values| values.len() > 1);
        let planned = self.model.strength;
        // The strength that `rows` complete. A plan that has lost rows completes none.
        let mut strength = Some(planned)
            .filter(|_| planned < full_strength && rows.len() == self.request.plan.len());
        let (mut next, mut is_last) =
            (planned.saturating_add(usize::from(strength.is_some())), false);
        loop {
            let stop = self.run_rows(rows, executor);
            if stop == Some(Stop::Failed) {
                return Ok(stop);
            } else if self.runs.iter().any(|(_, run)| is_guide(run)) {
                return Ok(None);
            } else if stop.is_some() {
                return Ok(stop);
            }
            self.completed.push_all(strength.map(|strength| (strength, self.runs.len())));
            if is_last {
                return Ok(Some(if strength.is_some() { Stop::Exhausted } else { Stop::Budget }));
            }
            let completing = if next < full_strength { self.completing(next)? } else { None };
            is_last = completing.is_none();
            (rows, strength) = match completing {
                Some(rows) => (rows, Some(next)),
                None => self.the_rest(full_strength)?,
            };
            next = next.saturating_add(1);
        }
    }

    fn run_rows(&mut self, mut rows: Vec<Row>, executor: &mut dyn Executor) -> Option<Stop> {
        rows.keep_where(|row| self.seen.insert(row.clone()));
        let wanted = self.runs.len() + rows.len();
        rows.truncate(self.request.budget - self.runs.len());
        let runs = if rows.is_empty() { Vec::new() } else { executor.run(&rows, Sharing::Any) };
        if runs.iter().any(|run| matches!(run.outcome, Outcome::Failed(_))) {
            return Some(Stop::Failed);
        }
        self.runs.push_all(rows.into_iter().zip(runs));
        if self.runs.len() == wanted {
            return None;
        }
        self.request.budget = self.runs.len();
        Some(Stop::Budget)
    }

    /// New rows that complete `strength`, the most valuable first. `None` if that is out of reach.
    fn completing(&self, strength: usize) -> Result<Option<Vec<Row>>, Error> {
        let fresh = Model { strength, ..self.model.clone() };
        let extent = Extent::of(&fresh.sizes(), &fresh.demands());
        let rows = extent.rows.min(self.request.budget as u128).max(self.runs.len() as u128);
        let work = extent.sets.saturating_mul(rows);
        if work > MOST_WORK {
            return Ok(None);
        }
        let mut options = Options {
            method: Method::Auto,
            effort: if work > SMALL_WORK { Effort::Quick } else { Effort::Normal },
            seed: self.request.options.seed,
            max_rows: self.request.budget.saturating_add(self.request.budget / 4),
        };
        let (mut seeded, mut ran) = (fresh.clone(), Vec::new());
        for (row, _) in &self.runs {
            seeded.includes.push(row.iter().copied().enumerate().collect_vec());
            ran.push(row.clone());
        }
        let mut best = match generate(&seeded, &options) {
            Ok(mut plan) => plan.rows.split_off(plan.included),
            Err(Error::TooManyRows { .. } | Error::TooManyCombinations { .. }) => return Ok(None),
            Err(error) => return Err(error),
        };
        options.effort = Effort::Quick;
        for _ in 0..if work > TINY_WORK { 1 } else { FRESH_PLANS } {
            let Ok(plan) = generate(&fresh, &options) else { break };
            if plan.rows.len() >= ran.len() + best.len() {
                break;
            }
            let mut both = ran.clone();
            both.push_all(plan.rows);
            let gains = measure(&fresh, &both)?.rows;
            let needed = (ran.len()..both.len()).filter(|&index| gains[index].new > 0);
            let needed = needed.map_to_vec(|index| both[index].clone());
            if needed.len() < best.len() {
                best = needed;
            }
            options.seed = options.seed.wrapping_add(1);
        }
        Ok(Some(best))
    }

    /// Rows in a random order, and the strength that they complete if they are all that there are.
    fn the_rest(&mut self, full_strength: usize) -> Result<(Vec<Row>, Option<usize>), Error> {
        let (sizes, mut random) = (self.model.sizes(), Random::new(self.request.options.seed));
        let every = Model { strength: usize::MAX, ..self.model.clone() };
        // Drawing rows would mostly find those that have run, unless there are far more.
        let max_rows = self.request.budget.saturating_mul(4);
        if let Ok(mut plan) = generate(&every, &Options { max_rows, ..Options::default() }) {
            let mut order = (0..plan.rows.len()).collect_vec();
            random.shuffle(&mut order);
            let rows = order.into_iter().map(|index| std::mem::take(&mut plan.rows[index]));
            return Ok((rows.collect_vec(), Some(full_strength)));
        }
        let (mut rows, mut seen, mut misses) = (Vec::new(), self.seen.clone(), 0);
        while seen.len() < self.request.budget && misses < RANDOM_ATTEMPTS {
            let near = sizes.iter().map_to_vec(|&size| random.below(size));
            let kept = random.below(sizes.len());
            misses += 1;
            if let Some(row) = self.checker.complete(&[(kept, near[kept])], &near)?
                && seen.insert(row.clone())
            {
                rows.push(row);
                misses = 0;
            }
        }
        Ok((rows, None))
    }
}

/// Whether the run tells anything of marked code.
fn is_guide(run: &Run) -> bool {
    run.outcome == Outcome::Passed && !run.reached.is_empty()
}
