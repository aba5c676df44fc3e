//! Runs the pairs that only failed cases have, since one fault can hide another.

use super::candidates::Agreement;
use super::inquiry::{Inquiry, Step};
use super::{Purpose, holds};
use crate::model::FREE;
use crate::{Combination, Row};

const MOST_SWEEP_ROWS: usize = 200;

impl Inquiry<'_> {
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

    /// Whether the rules allow `fixed`, and do not force a cause along with it.
    fn can_avoid_claims(&mut self, fixed: &Combination) -> Step<bool> {
        if !self.checker.feasible(fixed)? {
            return Ok(false);
        }
        let mut pinned = fixed.clone();
        for claim in (0..self.claims.len()).filter(|_| !self.model.rules.is_empty()) {
            let mut way_out = None;
            for cell in self.claims[claim].cells.clone() {
                way_out = match pinned.iter().find(|other| other.0 == cell.0) {
                    Some(other) => (*other != cell).then(|| pinned.clone()),
                    None => self.without(&pinned, cell)?,
                };
                if way_out.is_some() {
                    break;
                }
            }
            let Some(way_out) = way_out else { return Ok(false) };
            pinned = way_out;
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
                        || !self.can_avoid_claims(fixed)?)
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
