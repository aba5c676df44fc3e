//! The runs around the search: the control before it, the challenge and the sweep after it.

use super::candidates::Agreement;
use super::inquiry::{Claim, Inquiry, Step, count_uses};
use super::probes::has_parameter;
use super::search::CONFIRMATIONS;
use super::{Doubt, Purpose, Verdict, holds};
use crate::model::FREE;
use crate::{Combination, Row};

/// The extra runs that must all fail, besides the plan, before any values are blamed.
const RUNS_FOR_ANY_VALUES: usize = 32;
const CONTROL_ATTEMPTS: usize = 8;
/// The failing runs that a challenge asks for at the least, and where a failure has misled before.
const CHALLENGE_RUNS: usize = 8;
const WARY_CHALLENGE_RUNS: usize = 24;
/// The most runs that a challenge spends on values that the cause has not met yet.
const MOST_UNMET_VALUES: usize = 32;
/// Runs that hang are costly, so a challenge puts up with few that say nothing.
const MOST_INCONCLUSIVE: usize = 4;
const MOST_SWEEP_ROWS: usize = 200;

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
                count_uses(&mut uses, &trial.row);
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
    fn neighbour_of_a_pass(&mut self) -> Step<Option<Row>> {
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

    /// Runs a claim with each value that it has not met, as it may hold only for most of them, and
    /// often enough that chance cannot account for it. A pass refutes it.
    pub(super) fn challenge(&mut self, claim: usize) -> Step {
        let (cells, failure) = (self.claims[claim].cells.clone(), self.claims[claim].failure);
        let wary = self.erratic.contains(&failure) || self.misleading.contains(&failure);
        let wanted = self.runs_against_chance(&self.claims[claim], 1e-5);
        let wanted = wanted.max(if wary { WARY_CHALLENGE_RUNS } else { CHALLENGE_RUNS });
        let mut met = self.support(&cells, failure).uses;
        let mut inconclusive = 0;
        for _ in 0..wanted + MOST_UNMET_VALUES {
            let near = self.least_used(&met);
            let fixed = match self.unmet_value(&cells, &met)? {
                Some(fixed) => fixed,
                None if self.support(&cells, failure).runs < wanted => cells.clone(),
                None => break,
            };
            let Some(row) = self.probe(&fixed, near)? else { break };
            count_uses(&mut met, &row);
            match self.run(row, Purpose::Challenge)? {
                Verdict::Passed => return Ok(()),
                Verdict::Inconclusive if inconclusive + 1 == MOST_INCONCLUSIVE => break,
                Verdict::Inconclusive => inconclusive += 1,
                Verdict::Failed(_) => {}
            }
        }
        // Only a pass removes claims, so the index still holds.
        self.claims[claim].challenged = true;
        Ok(())
    }

    /// `cells` and a valid value that can go with them and that no row has had with them.
    fn unmet_value(
        &mut self,
        cells: &Combination,
        met: &[Vec<usize>],
    ) -> Step<Option<Combination>> {
        for parameter in (0..met.len()).filter(|&parameter| !has_parameter(cells, parameter)) {
            for &value in self.valid[parameter].iter().filter(|&&value| met[parameter][value] == 0)
            {
                let fixed = [cells, &[(parameter, value)][..]].concat();
                if self.checker.feasible(&fixed)? {
                    return Ok(Some(fixed));
                }
            }
        }
        Ok(None)
    }

    /// How many runs must fail in a row for `risk` to bound the odds that they did so by chance,
    /// going by how often the rows that no claim explains have failed that way.
    pub(super) fn runs_against_chance(&self, claim: &Claim, risk: f64) -> usize {
        let mut failed = self.erratic.iter().filter(|&&failure| failure == claim.failure).count();
        let mut passed = 0;
        for trial in &self.trials {
            passed += usize::from(trial.passed());
            failed +=
                usize::from(trial.failure() == Some(claim.failure) && !self.is_explained(trial));
        }
        let rate = (failed + 1) as f64 / (failed + passed + 2) as f64;
        ((risk.ln() / rate.ln()).ceil() as usize).clamp(CONFIRMATIONS, 200)
    }

    /// Runs one row of pairs that only failed cases have. False when none is left.
    pub(super) fn sweep(&mut self) -> Step<bool> {
        if self.claims.is_empty() || self.swept.len() >= MOST_SWEEP_ROWS {
            return Ok(false);
        }
        let mut partial = vec![FREE; self.valid.len()];
        let mut fixed = Combination::new();
        for case in 0..self.cases.len() {
            if self.cases[case].explain && self.is_explained(&self.trials[case]) {
                self.add_open_pairs(case, &mut partial, &mut fixed)?;
            }
        }
        if fixed.is_empty() {
            return Ok(false);
        }
        let near = self.passed_row();
        let Some(row) = self.probe(&fixed, near)? else { return Ok(false) };
        self.swept.push(row.clone());
        if !self.claims.iter().any(|claim| holds(&row, &claim.cells)) {
            self.run(row, Purpose::Sweep)?;
        }
        Ok(true)
    }

    /// Adds to a partial row the case's pairs that are still open, and that fit without a cause.
    fn add_open_pairs(&mut self, case: usize, partial: &mut Row, fixed: &mut Combination) -> Step {
        let (row, invalid) = (self.trials[case].row.clone(), self.trials[case].invalid);
        let mut done = self.witnesses(case);
        for swept in &self.swept {
            // A swept row that a later claim explains was hiding its other pairs too.
            let trial = self.find(swept).map(|index| &self.trials[index]);
            if !trial.is_some_and(|trial| trial.extra_runs > 0 && self.is_explained(trial)) {
                done.push(swept);
            }
        }
        let done = Agreement::new(&row, &done);
        let free = self.free_parameters(case);
        // Rows with an invalid value cover no other pairs, so such a value starts its own row.
        let holds_invalid = self.model.invalid_parameter(partial);
        if !fixed.is_empty() && holds_invalid != invalid {
            return Ok(());
        }
        for (position, &first) in free.iter().enumerate() {
            for &second in &free[position + 1..] {
                let fits = |p: usize| partial[p] == FREE || partial[p] == row[p];
                let counts = invalid.is_none_or(|p| p == first || p == second);
                if !counts || !fits(first) || !fits(second) || done.count(&[first, second]) > 0 {
                    continue;
                }
                let before = fixed.len();
                for parameter in [first, second] {
                    if partial[parameter] == FREE {
                        partial[parameter] = row[parameter];
                        fixed.push((parameter, row[parameter]));
                    }
                }
                if fixed.len() > before
                    && (self.claims.iter().any(|claim| holds(partial, &claim.cells))
                        || !self.checker.feasible(fixed)?)
                {
                    for (parameter, _) in fixed.drain(before..) {
                        partial[parameter] = FREE;
                    }
                }
            }
        }
        Ok(())
    }
}
