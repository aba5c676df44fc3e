//! Builds the rows of extra runs. Every one of them obeys the rules.

use super::holds;
use super::inquiry::{Inquiry, Step, Uses};
use crate::{Combination, Row};

/// How often a row is mended for having run before, or for holding a known cause.
const REPAIRS: usize = 24;

pub(super) fn has_parameter(cells: &[(usize, usize)], parameter: usize) -> bool {
    cells.iter().any(|cell| cell.0 == parameter)
}

impl Inquiry<'_> {
    /// A row that has `fixed` and stays close to `near`. Where it can, it is fresh and free of
    /// known causes, which would fail it whatever else it holds.
    pub(super) fn probe(&mut self, fixed: &[(usize, usize)], mut near: Row) -> Step<Option<Row>> {
        let mut best: Option<(usize, Row)> = None;
        let mut pinned = fixed.to_vec();
        for _ in 0..REPAIRS {
            let Some(row) = self.checker.complete(&pinned, &near)? else { return Ok(None) };
            let mut culprits = Vec::new();
            for claim in self.claims.iter().filter(|claim| holds(&row, &claim.cells)) {
                culprits.extend(claim.cells.iter().map(|cell| cell.0));
            }
            culprits.retain(|&parameter| !has_parameter(fixed, parameter));
            let flaws = match self.find(&row).map(|index| &self.trials[index]) {
                Some(trial) if trial.verdict.is_some() => 1 + trial.extra_runs,
                _ => 0,
            } + 1000 * culprits.len();
            if flaws == 0 {
                return Ok(Some(row));
            }
            near.clone_from(&row);
            if best.as_ref().is_none_or(|best| flaws < best.0) {
                best = Some((flaws, row));
            }
            if !culprits.is_empty() {
                // The way out of a cause is pinned, or the checker might mend the row back into it.
                let parameter = culprits[self.random.below(culprits.len())];
                pinned.retain(|cell| cell.0 != parameter);
                pinned =
                    self.without(&pinned, (parameter, near[parameter]))?.unwrap_or(fixed.to_vec());
                continue;
            }
            culprits.extend((0..near.len()).filter(|&p| !has_parameter(&pinned, p)));
            if culprits.is_empty() {
                break;
            }
            let parameter = culprits[self.random.below(culprits.len())];
            near[parameter] = self.other_value(parameter, near[parameter]);
        }
        Ok(best.map(|best| best.1))
    }

    /// A random valid value other than `value`, if the parameter has one.
    pub(super) fn other_value(&mut self, parameter: usize, value: usize) -> usize {
        let valid = &self.valid[parameter];
        match valid.binary_search(&value) {
            Ok(_) if valid.len() == 1 => value,
            Ok(at) => valid[(at + 1 + self.random.below(valid.len() - 1)) % valid.len()],
            Err(_) => valid[self.random.below(valid.len())],
        }
    }

    /// A random passed row of valid values, of which there is at least one by now.
    pub(super) fn passed_row(&mut self) -> Row {
        let (count, start) = (self.trials.len(), self.random.below(self.trials.len()));
        let found = (0..count).map(|offset| &self.trials[(start + offset) % count]);
        let mut found = found.filter(|trial| trial.passed() && trial.invalid.is_none());
        found.next().unwrap_or(&self.trials[start]).row.clone()
    }

    /// Values that differ everywhere from the trial at `seed`. Where the failure has shown only one
    /// cause, they are new to `leader`, which saves its challenge those runs. Where it has several,
    /// they stay close to a passed row, so as to meet none of the others.
    pub(super) fn away_from(&mut self, seed: usize, leader: &[(usize, usize)]) -> Row {
        let failure = self.trials[seed].failure().unwrap_or_default();
        let mut uses = self.support(leader, failure).uses;
        for (parameter, &value) in self.trials[seed].row.iter().enumerate() {
            uses[parameter][value] = usize::MAX;
        }
        if self.misleading.contains(&failure) || !self.claims.is_empty() {
            let passed = self.passed_row();
            for (uses, value) in uses.iter_mut().zip(passed) {
                uses.iter_mut().for_each(|rows| *rows = rows.saturating_add(1));
                if uses[value] < usize::MAX {
                    uses[value] = 0;
                }
            }
        }
        self.least_used(&uses)
    }

    /// Each parameter's least used valid value.
    pub(super) fn least_used(&mut self, uses: &Uses) -> Row {
        let mut row = Vec::new();
        for (valid, uses) in self.valid.iter().zip(uses) {
            let start = self.random.below(valid.len());
            let mut best = valid[start];
            for offset in 1..valid.len() {
                let value = valid[(start + offset) % valid.len()];
                if uses[value] < uses[best] {
                    best = value;
                }
            }
            row.push(best);
        }
        row
    }

    /// `cells` and another valid value than that of `cell`, unless the rules tie it to them.
    pub(super) fn without(
        &mut self,
        cells: &[(usize, usize)],
        (parameter, value): (usize, usize),
    ) -> Step<Option<Combination>> {
        let count = self.valid[parameter].len();
        let start = self.random.below(count);
        let mut changed = cells.to_vec();
        for offset in 0..count {
            let other = self.valid[parameter][(start + offset) % count];
            changed.truncate(cells.len());
            changed.push((parameter, other));
            if other != value && self.checker.feasible(&changed)? {
                return Ok(Some(changed));
            }
        }
        Ok(None)
    }
}
