//! Sees extra runs pass. Until one does, those that fail mean nothing.

use super::inquiry::{Claim, Inquiry, Step, Trial, count_uses};
use super::{Doubt, Purpose, holds};
use crate::{Combination, Row};

/// The extra runs that must all fail, besides the plan, before any values are blamed.
const RUNS_FOR_ANY_VALUES: usize = 32;
const CONTROL_ATTEMPTS: usize = 8;

impl Inquiry<'_> {
    pub(super) fn has_valid_pass(&self) -> bool {
        self.trials.iter().any(|trial| trial.passed() && trial.invalid.is_none())
    }

    /// Runs rows until one passes. If none does, that is the answer, and this returns false.
    ///
    /// Every other row is the plan's, since those cannot fail for being outside it.
    pub(super) fn find_a_pass(&mut self, seed: usize) -> Step<bool> {
        let mut runs = 0;
        while !self.has_valid_pass() {
            let mut uses = self.no_uses();
            for trial in self.trials.iter().filter(|trial| trial.verdict.is_some()) {
                count_uses(&mut uses, &trial.row, 1);
            }
            let planned = self.least_tried_case(seed);
            let plan_is_known = planned.is_none_or(|case| self.trials[case].verdict.is_some());
            if runs >= RUNS_FOR_ANY_VALUES && plan_is_known {
                return Ok(false);
            }
            if let Some(case) = planned.filter(|_| runs % 2 == 1 || runs >= RUNS_FOR_ANY_VALUES) {
                self.run_again(case, Purpose::Control)?;
            } else {
                let near = self.least_used(&uses);
                let row = self.probe(&[], near)?.ok_or(Doubt::Unsettled)?;
                self.run(row, Purpose::Control)?;
            }
            runs += 1;
        }
        Ok(true)
    }

    /// The valid case that is least known and, of those, least like the trial at `seed`.
    fn least_tried_case(&self, seed: usize) -> Option<usize> {
        let seed = &self.trials[seed].row;
        (0..self.cases.len()).filter(|&case| self.trials[case].invalid.is_none()).min_by_key(
            |&case| {
                let trial = &self.trials[case];
                let shared = (0..seed.len()).filter(|&p| trial.row[p] == seed[p]).count();
                (trial.verdict.is_some(), trial.extra_runs, shared)
            },
        )
    }

    /// Whether rows outside the plan have run, and none of them has passed.
    pub(super) fn lacks_control(&self) -> bool {
        let outside = &self.trials[self.cases.len()..];
        outside.iter().any(|trial| trial.verdict.is_some())
            && !outside.iter().any(|trial| trial.passed())
    }

    /// Sees a row outside the plan pass, unless the plan is the full product.
    pub(super) fn control(&mut self) -> Step {
        for _ in 0..CONTROL_ATTEMPTS {
            if self.trials[self.cases.len()..].iter().any(|trial| trial.passed()) {
                break;
            }
            let Some(row) = self.neighbour_of_a_pass()? else { break };
            self.run(row, Purpose::Control)?;
        }
        if self.lacks_control() { Err(Doubt::NoControl) } else { Ok(()) }
    }

    /// A row outside the plan that is as likely to pass as any.
    pub(super) fn neighbour_of_a_pass(&mut self) -> Step<Option<Row>> {
        for attempt in 0..128 {
            let mut near = self.passed_row();
            for _ in 0..near.len().min(1 + attempt / 16) {
                let parameter = self.random.below(near.len());
                near[parameter] = self.other_value(parameter, near[parameter]);
            }
            let row = self.checker.complete(&[], &near)?;
            if row.as_ref().is_some_and(|row| self.find(row).is_none()) {
                return Ok(row);
            }
        }
        Ok(None)
    }

    /// Whether a row of the plan has the claim and failed. Rows outside the plan prove less, since
    /// a body may fail some of them for being extra, as when it keeps a snapshot of some cases.
    pub(super) fn is_anchored(&self, claim: &Claim) -> bool {
        let plan = &self.trials[..self.cases.len()];
        plan.iter().any(|trial| trial.failure().is_some() && holds(&trial.row, &claim.cells))
    }

    /// The rows outside the plan that have the claim's values except the one at `omitted`.
    fn near_misses(&self, claim: &Claim, omitted: usize) -> Vec<&Trial> {
        let rest = all_but(&claim.cells, omitted);
        let outside = self.trials[self.cases.len()..].iter();
        outside
            .filter(|trial| holds(&trial.row, &rest) && !holds(&trial.row, &claim.cells))
            .collect()
    }

    /// Whether a part of the claim is enough to fail every row outside the plan that was tried.
    /// The claim's own extra runs may then have failed for being extra.
    pub(super) fn lacks_near_control(&self, claim: &Claim) -> bool {
        let unaccounted = |trial: &&Trial| {
            trial.failure() == Some(claim.failure)
                && !self.claims.iter().any(|other| other.explains(trial) && self.is_anchored(other))
        };
        (0..claim.cells.len()).any(|omitted| {
            let rows = self.near_misses(claim, omitted);
            !rows.iter().any(|trial| trial.passed()) && rows.iter().any(unaccounted)
        })
    }

    /// Makes the next run that a claim needs as a control, if it needs any: a second row of the plan that
    /// has it, or a row outside the plan that lacks just one of its values.
    pub(super) fn control_claim(&mut self, claim: usize) -> Step<bool> {
        let cells = self.claims[claim].cells.clone();
        let (mut failed, mut untried) = (0, None);
        for (case, trial) in self.trials[..self.cases.len()].iter().enumerate() {
            if holds(&trial.row, &cells) {
                failed += usize::from(trial.failure().is_some());
                untried = untried.or(trial.verdict.is_none().then_some(case));
            }
        }
        if let Some(case) = untried.filter(|_| failed < 2) {
            self.run_again(case, Purpose::Control)?;
            return Ok(true);
        }
        for omitted in 0..cells.len() {
            let tried = self.near_misses(&self.claims[claim], omitted);
            if tried.len() >= CONTROL_ATTEMPTS || tried.iter().any(|trial| trial.passed()) {
                continue;
            }
            let Some(fixed) = self.without(&all_but(&cells, omitted), cells[omitted])? else {
                continue;
            };
            let near = self.passed_row();
            if let Some(row) = self.probe(&fixed, near)?
                && self.find(&row).is_none()
            {
                self.run(row, Purpose::Control)?;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn all_but(cells: &[(usize, usize)], omitted: usize) -> Combination {
    [&cells[..omitted], &cells[omitted + 1..]].concat()
}
