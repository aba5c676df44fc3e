//! Finds a row of a draft with room for a combination.

use super::draft::Draft;
use super::part::Part;
use crate::collect::VecExt;
use crate::coverage::row_sets::{RowSets, pop_row};
use crate::model::FREE;
use crate::{Combination, Error};

/// An index of the rows that have a free cell. Often they are few.
pub(super) struct Vacancies {
    /// The parameters whose free cells count.
    in_play: Vec<bool>,
    /// The draft's number for each row that is indexed here.
    rows: Vec<usize>,
    row_sets: RowSets,
    /// The draft's refusals.
    refused: RowSets,
    missing: Combination,
}

impl Vacancies {
    pub(super) fn new(part: &Part, draft: &Draft, in_play: Vec<bool>) -> Self {
        let (row_sets, refused) = (RowSets::new(&part.sizes, &[]), RowSets::new(&part.sizes, &[]));
        let mut vacancies =
            Self { in_play, rows: Vec::new(), row_sets, refused, missing: Vec::new() };
        for index in 0..draft.rows.len() {
            vacancies.enter(draft, index);
        }
        vacancies
    }

    fn enter(&mut self, draft: &Draft, index: usize) {
        let row = &draft.rows[index];
        if row.iter().zip(&self.in_play).any(|(&value, &counts)| counts && value == FREE) {
            self.row_sets.make_room_for(self.rows.len());
            self.refused.make_room_for(self.rows.len());
            self.row_sets.toggle_row(self.rows.len(), row);
            for &(parameter, value) in draft.refusals.get(index).into_iter().flatten() {
                self.refused.toggle(self.rows.len(), parameter, value);
            }
            self.rows.push(index);
        }
    }

    /// Sees to it that some row has `cells`, if they are feasible. They go into the first row with
    /// room for them, or else into a new one.
    pub(super) fn place(
        &mut self,
        part: &mut Part,
        draft: &mut Draft,
        cells: &[(usize, usize)],
    ) -> Result<(), Error> {
        let mut is_feasible = false;
        for may_fill in [false, true] {
            let mut word = 0;
            while word < self.row_sets.words {
                let mut fitting = self.fitting(cells, word, may_fill);
                while fitting != 0 {
                    let place = pop_row(&mut fitting, word);
                    if !may_fill || self.fill(part, draft, place, cells) {
                        return Ok(());
                    }
                    is_feasible = is_feasible || part.checker.admits(cells)?;
                    if !is_feasible {
                        return Ok(());
                    }
                    self.note_refusal(part, draft, place);
                }
                word += 1;
            }
        }
        if draft.push(part, cells)? {
            self.enter(draft, draft.rows.len() - 1);
        }
        Ok(())
    }

    /// Which of 64 rows have `cells` or, with `may_fill`, have room for those that they lack.
    #[inline(always)]
    fn fitting(&self, cells: &[(usize, usize)], word: usize, may_fill: bool) -> u64 {
        let (mut fitting, mut cell) = (u64::MAX, 0);
        while cell < cells.len() && fitting != 0 {
            let (parameter, value) = cells[cell];
            let mut rows = self.row_sets.word(parameter, value, word);
            if may_fill {
                rows |= self.row_sets.word(parameter, FREE, word)
                    & !self.refused.word(parameter, value, word);
            }
            fitting &= rows;
            cell += 1;
        }
        fitting
    }

    fn fill(
        &mut self,
        part: &mut Part,
        draft: &mut Draft,
        place: usize,
        cells: &[(usize, usize)],
    ) -> bool {
        let row = &draft.rows[self.rows[place]];
        self.missing.clear();
        self.missing.push_all(cells.iter().copied().filter(|cell| row[cell.0] == FREE));
        let is_filled = draft.assign(part, self.rows[place], &self.missing);
        if is_filled {
            for &(parameter, value) in &self.missing {
                self.row_sets.toggle(place, parameter, FREE);
                self.row_sets.toggle(place, parameter, value);
            }
        }
        is_filled
    }

    /// After the row refused the `missing` cells, marks each that it would refuse alone.
    fn note_refusal(&mut self, part: &mut Part, draft: &mut Draft, place: usize) {
        for &cell in &self.missing {
            if self.missing.len() == 1 || !draft.could_assign(part, self.rows[place], cell) {
                self.refused.toggle(place, cell.0, cell.1);
                draft.refusals[self.rows[place]].push(cell);
            }
        }
    }
}
