//! Numbers a part's values, and keeps what is known of the pairs that no row can have.

use super::bits::{Sets, insert, insert_all, members, remove, remove_all};
use crate::Row;
use crate::generate::part::Part;
use crate::model::condition::contains;
use std::ops::Range;

pub(super) struct Values {
    /// The number of each parameter's first value. Its others follow.
    first: Vec<usize>,
    sizes: Vec<usize>,
    /// The parameter and the value that each number stands for.
    pub(super) cells: Vec<(usize, usize)>,
    /// The values below this number are in pairs that must be covered.
    pub(super) paired: usize,
    /// For each paired value, those that it is known never to share a row with.
    pub(super) excluded: Sets,
}

impl Values {
    pub(super) fn new(part: &Part) -> Self {
        let is_paired = part.paired();
        let (mut first, mut cells) = (vec![0; part.sizes.len()], Vec::new());
        for turn in [true, false] {
            for parameter in (0..first.len()).filter(|&parameter| is_paired[parameter] == turn) {
                first[parameter] = cells.len();
                cells.extend((0..part.sizes[parameter]).map(|value| (parameter, value)));
            }
        }
        let paired = cells.partition_point(|cell| is_paired[cell.0]);
        let excluded = Sets::new(paired, paired);
        let mut values = Self { first, sizes: part.sizes.clone(), cells, paired, excluded };
        for value in 0..paired {
            for other in values.of_same_parameter(value).filter(|&other| other != value) {
                insert(&mut values.excluded[value], other);
            }
        }
        values
    }

    #[inline(always)]
    pub(super) fn number(&self, parameter: usize, value: usize) -> usize {
        self.first[parameter] + value
    }

    #[inline(always)]
    pub(super) fn of_same_parameter(&self, value: usize) -> Range<usize> {
        let parameter = self.cells[value].0;
        self.first[parameter]..self.first[parameter] + self.sizes[parameter]
    }

    /// An empty set of paired values.
    pub(super) fn none(&self) -> Vec<u64> {
        vec![0; self.excluded.words]
    }

    /// The paired values of a whole row.
    pub(super) fn of_row(&self, row: &[usize]) -> Vec<u64> {
        let mut set = self.none();
        for (parameter, &value) in row.iter().enumerate() {
            if self.first[parameter] < self.paired {
                insert(&mut set, self.number(parameter, value));
            }
        }
        set
    }

    /// For each paired value, those that the part asks it to meet, less those known to exclude it.
    pub(super) fn partners(&self, part: &Part) -> Sets {
        let mut partners = Sets::new(self.paired, self.paired);
        for demand in part.demands.iter().filter(|demand| demand.strength == 2) {
            let mut group = self.none();
            for &parameter in &demand.parameters {
                self.of_same_parameter(self.first[parameter]).for_each(|v| insert(&mut group, v));
            }
            members(&group).for_each(|value| insert_all(&mut partners[value], &group));
        }
        for value in 0..self.paired {
            remove(&mut partners[value], value);
            remove_all(&mut partners[value], &self.excluded[value]);
        }
        partners
    }

    /// For each value, whether some row must have it.
    pub(super) fn wanted(&self, part: &Part) -> Vec<bool> {
        let mut is_wanted = vec![false; self.cells.len()];
        for &parameter in part.demands.iter().flat_map(|demand| &demand.parameters) {
            is_wanted[self.of_same_parameter(self.first[parameter])].fill(true);
        }
        is_wanted
    }

    /// The paired values that are known to occur only with `value`, which is one of them.
    pub(super) fn implying(&self, value: usize) -> Vec<u64> {
        let mut implying = vec![u64::MAX; self.excluded.words];
        for other in self.of_same_parameter(value).filter(|&other| other != value) {
            implying.iter_mut().zip(&self.excluded[other]).for_each(|(word, bits)| *word &= bits);
        }
        implying
    }

    /// Learns from a complete plan: a pair that is asked for and that it lacks is forbidden.
    pub(super) fn exclude_all_but(&mut self, part: &Part, rows: &[Row]) {
        let mut unmet = self.partners(part);
        for row in rows {
            let row = self.of_row(row);
            members(&row).for_each(|value| remove_all(&mut unmet[value], &row));
        }
        for value in 0..self.paired {
            insert_all(&mut self.excluded[value], &unmet[value]);
        }
    }

    /// Notes that no row has both values, and so none has two that imply them.
    pub(super) fn exclude(&mut self, a: usize, b: usize) {
        if a.max(b) >= self.paired || contains(&self.excluded[a], b) {
            return;
        }
        let (with_a, with_b) = (self.implying(a), self.implying(b));
        for (these, those, that) in [(&with_a, &with_b, b), (&with_b, &with_a, a)] {
            for value in members(these) {
                if !contains(&self.excluded[value], that) {
                    insert_all(&mut self.excluded[value], those);
                }
            }
        }
    }
}
