//! Grows a draft by one parameter: the step of in-parameter-order generation.
//!
//! Only the combinations that end in the new parameter are tracked, so memory follows one column
//! and not the whole plan. The draft may have any cells already, and what they cover is counted.

use super::draft::Draft;
use super::part::Part;
use super::vacancies::Vacancies;
use crate::collect::IteratorExt;
use crate::coverage::table::SlotTable;
use crate::model::FREE;
use crate::{Combination, Error, Group};

pub(crate) struct Column {
    pub(crate) parameter: usize,
    /// The combinations of earlier parameters that must meet each value of this one.
    pub(crate) prefixes: SlotTable,
    /// For each prefix, `words` words with a bit for each value that it has not met. The prefix
    /// past the last, which stands for free cells, has none.
    unmet: Box<[u64]>,
    words: usize,
    /// The first `live` of these are the current row's prefixes that have values left to meet.
    found: Box<[u32]>,
    live: usize,
    /// The rows looked at, and at how many the sets with nothing left to meet are next forgotten.
    looks: usize,
    next_pruning: usize,
}

impl Column {
    /// The work left for `parameter`, given the parameters that `is_done` marks.
    pub(crate) fn new(part: &Part, draft: &Draft, parameter: usize, is_done: &[bool]) -> Self {
        let mut demands = Vec::new();
        for demand in part.demands.iter().filter(|demand| demand.parameters.contains(&parameter)) {
            let parameters = demand.parameters.iter().copied().filter_to_vec(|&p| is_done[p]);
            demands.push(Group { strength: parameters.len().min(demand.strength - 1), parameters });
        }
        let prefixes = SlotTable::new(&part.sizes, &demands);
        let size = part.sizes[parameter];
        let words = size.div_ceil(64);
        let mut all = vec![u64::MAX; words];
        all[words - 1] >>= words * 64 - size;
        for (value, about) in part.model.parameters[parameter].iter().enumerate() {
            all[value / 64] ^= u64::from(about.absent) << (value % 64);
        }
        let mut unmet = all.repeat(prefixes.slots + 1);
        unmet[prefixes.slots * words..].fill(0);
        for prefix in prefixes.absent_slots(&part.model) {
            unmet[prefix * words..][..words].fill(0);
        }
        let mut column = Self {
            parameter,
            found: prefixes.buffer(),
            prefixes,
            unmet: unmet.into(),
            words,
            live: 0,
            looks: 0,
            next_pruning: 16,
        };
        for row in draft.rows.iter().filter(|row| row[parameter] != FREE) {
            column.look_at(row);
            column.meet(row[parameter]);
        }
        column
    }

    /// Makes `row` the current row.
    pub(crate) fn look_at(&mut self, row: &[usize]) {
        self.looks += 1;
        if self.looks == self.next_pruning {
            self.next_pruning += self.next_pruning / 2;
            let (unmet, words) = (&*self.unmet, self.words);
            self.prefixes.retain(&|slots| {
                unmet[slots.start * words..slots.end * words].iter().any(|&bits| bits != 0)
            });
        }
        self.prefixes.locate(row, &mut self.found);
        let (found, unmet) = (&mut self.found[..self.prefixes.sets], &*self.unmet);
        self.live = found.len();
        if self.words == 1 {
            // Most prefixes are soon done with. Dropping them here takes no branch.
            let (mut live, mut set) = (0, 0);
            while set < found.len() {
                let prefix = found[set];
                found[live] = prefix;
                live += (unmet[prefix as usize] != 0) as usize;
                set += 1;
            }
            self.live = live;
        }
    }

    /// Scores each value by the new combinations that it would give the current row, each
    /// counted as its prefix's entry in `weights`, or as 1 if that is empty.
    pub(crate) fn count_gains(&self, weights: &[f64], scores: &mut [f64]) {
        scores.fill(0.0);
        let mut index = 0;
        while index < self.live {
            let prefix = self.found[index] as usize;
            let weight = if prefix < weights.len() { weights[prefix] } else { 1.0 };
            let mut word = 0;
            while word < self.words {
                let mut bits = self.unmet[prefix * self.words + word];
                while bits != 0 {
                    scores[word * 64 + bits.trailing_zeros() as usize] += weight;
                    bits &= bits - 1;
                }
                word += 1;
            }
            index += 1;
        }
    }

    /// Notes that the current row has `value`.
    pub(crate) fn meet(&mut self, value: usize) {
        let (word, kept) = (value / 64, !(1 << (value % 64)));
        let mut index = 0;
        while index < self.live {
            self.unmet[self.found[index] as usize * self.words + word] &= kept;
            index += 1;
        }
    }

    /// Each combination still unmet, as its set of prefixes, its prefix and its value.
    pub(crate) fn unmet(&self) -> Vec<[u32; 3]> {
        let mut unmet = Vec::new();
        let (mut set, mut index) = (0, 0);
        while index < self.unmet.len() {
            let mut bits = self.unmet[index];
            while bits != 0 {
                let (prefix, word) = (index / self.words, index % self.words);
                while prefix >= self.prefixes.slots_of(set).end {
                    set += 1;
                }
                unmet.push([set as u32, prefix as u32, word as u32 * 64 + bits.trailing_zeros()]);
                bits &= bits - 1;
            }
            index += 1;
        }
        unmet
    }

    /// Puts each feasible one of `unmet`, in order, into a row that has room for it, or a new row.
    pub(crate) fn place(
        &self,
        part: &mut Part,
        draft: &mut Draft,
        unmet: &[[u32; 3]],
        is_done: &[bool],
    ) -> Result<(), Error> {
        if unmet.is_empty() {
            return Ok(());
        }
        let mut in_play = is_done.to_vec();
        in_play[self.parameter] = true;
        let mut vacancies = Vacancies::new(part, draft, in_play);
        let mut cells = Combination::new();
        for &[set, prefix, value] in unmet {
            self.prefixes.decode(set as usize, prefix as usize, &mut cells);
            cells.push((self.parameter, value as usize));
            vacancies.place(part, draft, &cells)?;
        }
        Ok(())
    }
}
