//! Partial rows that can always be completed under the rules.

use super::part::Part;
use crate::collect::IteratorExt;
use crate::model::FREE;
use crate::sorting::sorted_by_key;
use crate::{Combination, Error, Row};

pub(crate) struct Draft {
    /// The part's includes come first.
    pub(crate) rows: Vec<Row>,
    /// Under rules, a whole row that obeys them and extends each partial row. It is the proof that
    /// the row can be completed, and the solver's start for the next question about it.
    witnesses: Vec<Row>,
    /// For each row under rules, values that it was found to have no room for. Rows only fill up,
    /// so that stays true, and the solver need not be asked again.
    pub(super) refusals: Vec<Combination>,
    max_rows: usize,
}

impl Draft {
    /// A draft of the part's includes.
    pub(crate) fn new(part: &mut Part, max_rows: usize) -> Result<Self, Error> {
        let mut draft =
            Self { rows: Vec::new(), witnesses: Vec::new(), refusals: Vec::new(), max_rows };
        for index in 0..part.includes.len() {
            let cells = cells_of(&part.includes[index]);
            draft.push(part, &cells)?;
        }
        Ok(draft)
    }

    /// Adds a row with `cells`, if they are feasible.
    pub(crate) fn push(
        &mut self,
        part: &mut Part,
        cells: &[(usize, usize)],
    ) -> Result<bool, Error> {
        let row = part.model.partial_row(cells);
        if part.has_rules() {
            let mut witness = part.checker.sample.clone();
            if !part.checker.solver.change(&mut witness, cells)? {
                return Ok(false);
            }
            self.witnesses.push(witness);
            self.refusals.push(Vec::new());
        }
        self.rows.push(row);
        check_first_plan(self.rows.len(), self.max_rows)?;
        Ok(true)
    }

    /// Sets `cells`, which are free in the row or set alike, if it is easily shown that the row can
    /// still be completed then.
    pub(crate) fn assign(
        &mut self,
        part: &mut Part,
        index: usize,
        cells: &[(usize, usize)],
    ) -> bool {
        let row = &mut self.rows[index][..];
        if let Some(witness) = self.witnesses.get_mut(index)
            && !part.checker.solver.try_change(row, witness, cells)
        {
            return false;
        }
        for &(parameter, value) in cells {
            row[parameter] = value;
        }
        true
    }

    /// Whether [`assign`](Self::assign) would set `cell` in a row under rules.
    pub(crate) fn could_assign(
        &mut self,
        part: &mut Part,
        index: usize,
        cell: (usize, usize),
    ) -> bool {
        let (solver, witness) = (&mut part.checker.solver, &mut self.witnesses[index]);
        let could = solver.try_change(&self.rows[index], witness, &[cell]);
        solver.revert(witness);
        could
    }

    /// Gives a free cell the value of highest score that the rules allow, if any has a positive
    /// score. The scores are used up.
    pub(crate) fn assign_best(
        &mut self,
        part: &mut Part,
        index: usize,
        parameter: usize,
        scores: &mut [f64],
    ) -> Option<usize> {
        loop {
            let (mut best, mut value) = (0, 1);
            while value < scores.len() {
                if scores[value] > scores[best] {
                    best = value;
                }
                value += 1;
            }
            if scores[best] <= 0.0 {
                return None;
            }
            if self.assign(part, index, &[(parameter, best)]) {
                return Some(best);
            }
            scores[best] = 0.0;
        }
    }

    /// Fills each free cell with the heaviest value allowed, and among equals the least used.
    pub(crate) fn fill(mut self, part: &mut Part) -> Vec<Row> {
        for parameter in 0..part.sizes.len() {
            let values = &part.model.parameters[parameter];
            // Weights count by their rank, so that no number of uses outweighs one.
            let mut ranks = vec![1.0; values.len()];
            let by_weight = sorted_by_key(0..values.len(), &|value| values[value].weight);
            for pair in by_weight.windows(2) {
                ranks[pair[1]] =
                    ranks[pair[0]] + f64::from(values[pair[1]].weight > values[pair[0]].weight);
            }
            let mut appeal = ranks.iter().map_to_vec(|rank| rank * (self.rows.len() + 1) as f64);
            for row in self.rows.iter().filter(|row| row[parameter] != FREE) {
                appeal[row[parameter]] -= 1.0;
            }
            let mut scores = appeal.clone();
            for index in 0..self.rows.len() {
                if self.rows[index][parameter] == FREE {
                    scores.copy_from_slice(&appeal);
                    // The witness's value is always allowed, so one is found.
                    if let Some(value) = self.assign_best(part, index, parameter, &mut scores) {
                        appeal[value] -= 1.0;
                    }
                }
            }
        }
        self.rows
    }
}

/// Refuses a first plan of so many `rows` that there is no point in going on: a search hardly ever
/// halves a plan.
pub(super) fn check_first_plan(rows: usize, limit: usize) -> Result<(), Error> {
    if rows / 2 > limit {
        return Err(Error::TooManyRows { at_least: limit as u128 + 1, limit });
    }
    Ok(())
}

/// The cells of a partial row that are not free.
pub(crate) fn cells_of(row: &[usize]) -> Vec<(usize, usize)> {
    row.iter().copied().enumerate().filter_to_vec(|cell| cell.1 != FREE)
}
