//! The one coverage table: a slot for each combination of each set of parameters.
//!
//! The table only numbers the slots. Each generator keeps what it needs in an array of that length.

use super::for_each_set;
use crate::collect::IteratorExt;
use crate::{Combination, Group, Model};

/// The numbers in a record before its members.
pub(crate) const HEADER: usize = 2;

pub(crate) struct SlotTable {
    /// For each set: its first slot, its number of slots, then a parameter and a stride for each
    /// member. A set of fewer than `width` members is padded with strides of 0.
    pub(crate) records: Box<[u32]>,
    pub(crate) width: usize,
    pub(crate) sets: usize,
    pub(crate) slots: usize,
}

impl SlotTable {
    /// The caller has checked the [`Extent`](super::Extent) of `demands`.
    pub(crate) fn new(sizes: &[usize], demands: &[Group]) -> Self {
        Self::of_some(sizes, demands, &mut |_| true)
    }

    /// A table of the sets that `is_kept` takes.
    pub(crate) fn of_some(
        sizes: &[usize],
        demands: &[Group],
        is_kept: &mut dyn FnMut(&[usize]) -> bool,
    ) -> Self {
        let width = demands.iter().map(|demand| demand.strength).max().unwrap_or(0);
        let mut records = Vec::new();
        let mut record: Box<[u32]> = vec![0; HEADER + 2 * width].into();
        let (mut sets, mut slots) = (0, 0);
        for_each_set(demands, &mut |set| {
            if !is_kept(set) {
                return;
            }
            let (mut member, mut stride) = (width, 1);
            while member > 0 {
                member -= 1;
                let at = HEADER + 2 * member;
                (record[at], record[at + 1]) = (0, 0);
                if member < set.len() {
                    (record[at], record[at + 1]) = (set[member] as u32, stride as u32);
                    stride *= sizes[set[member]];
                }
            }
            (record[0], record[1]) = (slots as u32, stride as u32);
            records.extend_from_slice(&record);
            sets += 1;
            slots += stride;
        });
        Self { records: records.into(), width, sets, slots }
    }

    #[inline(always)]
    pub(crate) fn record_len(&self) -> usize {
        HEADER + 2 * self.width
    }

    pub(crate) fn record(&self, set: usize) -> &[u32] {
        &self.records[set * self.record_len()..(set + 1) * self.record_len()]
    }

    /// For each parameter, a view of the sets that contain it, with itself as their first member.
    pub(crate) fn by_parameter(&self, parameters: usize) -> Vec<Self> {
        let mut views = vec![Vec::new(); parameters];
        for record in self.records.chunks_exact(self.record_len()) {
            let mut at = HEADER;
            while at < record.len() && record[at + 1] != 0 {
                let view = &mut views[record[at] as usize];
                let start = view.len();
                view.extend_from_slice(record);
                let view = &mut view[start..];
                (view[at], view[at + 1]) = (record[HEADER], record[HEADER + 1]);
                (view[HEADER], view[HEADER + 1]) = (record[at], record[at + 1]);
                at += 2;
            }
        }
        let view = |records: Vec<u32>| Self {
            sets: records.len() / self.record_len(),
            records: records.into(),
            ..*self
        };
        views.into_iter().map_to_vec(view)
    }

    /// Forgets the sets whose slots `keep` refuses. The other slots keep their numbers.
    pub(crate) fn retain(&mut self, keep: &dyn Fn(std::ops::Range<usize>) -> bool) {
        let mut records = Vec::new();
        for set in 0..self.sets {
            if keep(self.slots_of(set)) {
                records.extend_from_slice(self.record(set));
            }
        }
        self.sets = records.len() / self.record_len();
        self.records = records.into();
    }

    /// A table of the `count` sets from `first` on, or those that there are. Slots keep their numbers.
    pub(crate) fn slice(&self, first: usize, count: usize) -> Self {
        let sets = count.min(self.sets - first);
        let records = &self.records[first * self.record_len()..][..sets * self.record_len()];
        Self { records: records.into(), sets, ..*self }
    }

    /// Room for what [`locate`](Self::locate) finds.
    pub(crate) fn buffer(&self) -> Box<[u32]> {
        vec![0; self.sets].into()
    }

    /// Writes the slot that `row` has in each set. Where one of the set's cells is free, that is
    /// `self.slots`, one past the last.
    pub(crate) fn locate(&self, row: &[usize], found: &mut [u32]) {
        // With a constant width the optimiser unrolls the inner loop.
        match self.width {
            1 => self.locate_in(1, row, found),
            2 => self.locate_pairs(row, found),
            3 => self.locate_in(3, row, found),
            width => self.locate_in(width, row, found),
        }
    }

    /// Most tables are of pairs, and unoptimised this is much quicker than the loop below.
    fn locate_pairs(&self, row: &[usize], found: &mut [u32]) {
        let (mut rest, nowhere, mut set) = (&*self.records, self.slots as u32, 0);
        while let &[first, count, a, a_stride, b, b_stride, ref later @ ..] = rest {
            let offset =
                row[a as usize] as u64 * a_stride as u64 + row[b as usize] as u64 * b_stride as u64;
            found[set] = if offset < count as u64 { first + offset as u32 } else { nowhere };
            (rest, set) = (later, set + 1);
        }
    }

    #[inline(always)]
    fn locate_in(&self, width: usize, row: &[usize], found: &mut [u32]) {
        let (records, nowhere) = (&*self.records, self.slots as u32);
        let (mut set, mut start) = (0, 0);
        while set < self.sets {
            let (mut at, end) = (start + HEADER, start + HEADER + 2 * width);
            assert!(end <= records.len());
            let mut offset = 0;
            while at < end {
                offset += row[records[at] as usize] as u64 * records[at + 1] as u64;
                at += 2;
            }
            let is_whole = offset < records[start + 1] as u64;
            found[set] = if is_whole { records[start] + offset as u32 } else { nowhere };
            set += 1;
            start = end;
        }
    }

    /// Writes the combination that `slot` of `set` stands for.
    pub(crate) fn decode(&self, set: usize, slot: usize, cells: &mut Combination) {
        let record = self.record(set);
        let mut rest = slot as u32 - record[0];
        cells.clear();
        let mut at = HEADER;
        while at < record.len() && record[at + 1] != 0 {
            cells.push((record[at] as usize, (rest / record[at + 1]) as usize));
            rest %= record[at + 1];
            at += 2;
        }
    }

    /// Writes the combination that `row` has in `set`.
    pub(crate) fn cells(&self, set: usize, row: &[usize], cells: &mut Combination) {
        let record = self.record(set);
        cells.clear();
        let mut at = HEADER;
        while at < record.len() && record[at + 1] != 0 {
            cells.push((record[at] as usize, row[record[at] as usize]));
            at += 2;
        }
    }

    /// The weight of each slot.
    pub(crate) fn weights(&self, model: &Model) -> Vec<f64> {
        let (mut weights, mut cells) = (vec![0.0; self.slots], Combination::new());
        for set in 0..self.sets {
            for slot in self.slots_of(set) {
                self.decode(set, slot, &mut cells);
                weights[slot] = model.weight_of(&cells);
            }
        }
        weights
    }

    /// The slots that have an absent value, and so need no row.
    pub(crate) fn absent_slots(&self, model: &Model) -> Vec<usize> {
        let (mut slots, mut cells) = (Vec::new(), Combination::new());
        for set in 0..if model.has_optional() { self.sets } else { 0 } {
            for slot in self.slots_of(set) {
                self.decode(set, slot, &mut cells);
                if !model.exists(&cells) {
                    slots.push(slot);
                }
            }
        }
        slots
    }

    pub(crate) fn slots_of(&self, set: usize) -> std::ops::Range<usize> {
        let record = self.record(set);
        record[0] as usize..(record[0] + record[1]) as usize
    }
}
