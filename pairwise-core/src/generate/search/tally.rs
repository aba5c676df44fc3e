//! The search's view of a plan: who covers each combination, and what changing each cell would lose.

use crate::Row;
use crate::collect::IteratorExt;
use crate::coverage::Extent;
use crate::coverage::row_sets::RowSets;
use crate::coverage::table::{HEADER, SlotTable};
use crate::generate::part::Part;

/// The highest strength that the search handles.
const MAX_WIDTH: usize = 6;
/// A slot counts its rows and names one of them in 16 bits each.
const MAX_ROWS: usize = u16::MAX as usize;

/// The most combinations in a tally, at 8 bytes each.
pub(super) const MAX_SLOTS: usize = 40_000_000;
/// A gap gains 1 for each move that leaves it open. Against a lower start the search forgets the
/// plan's real losses too soon; against a higher one it lingers where rules block the easy moves.
const FIRST_WEIGHT: u32 = 60;

/// Rows are counted for so many sets at a time, whose slots stay in the cache.
const CACHED_SETS: usize = 512;
/// The most gaps that gain weight in one move. After a row is dropped from a wide plan there are
/// thousands, and most are open only because their turn has not come.
const MAX_PRESSED: usize = 16;

/// Whether the part's strength and a plan of so many `rows` are within a tally's limits.
pub(super) fn can_tally(part: &Part, rows: usize) -> bool {
    rows <= MAX_ROWS && part.strength() <= MAX_WIDTH
}

/// Whether a tally can have a slot for each combination of `extent`.
pub(super) fn has_room_for(extent: &Extent) -> bool {
    extent.combinations <= MAX_SLOTS as u128
}

/// The tables that the tallies of one part share.
pub(crate) struct Tables {
    all: SlotTable,
    by_parameter: Vec<SlotTable>,
    absent: Vec<usize>,
}

impl Tables {
    pub(crate) fn new(part: &Part, all: SlotTable) -> Self {
        let absent = all.absent_slots(&part.model);
        Self { by_parameter: all.by_parameter(part.sizes.len()), absent, all }
    }
}

#[derive(Clone, Copy)]
struct Slot {
    count: u16,
    /// The XOR of the rows that cover it: the row itself, when there is only one.
    rows: u16,
    /// Grows while the slot stays uncovered, so that the search turns to it.
    weight: u32,
}

/// A combination that the plan has lost.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    slot: usize,
    pub(super) weight: i64,
    pub(super) len: usize,
    pub(super) cells: [(usize, usize); MAX_WIDTH],
}

impl Gap {
    #[inline(always)]
    pub(super) fn weight_if_in(&self, row: &[usize]) -> i64 {
        let mut member = 0;
        while member < self.len {
            if row[self.cells[member].0] != self.cells[member].1 {
                return 0;
            }
            member += 1;
        }
        self.weight
    }
}

pub(super) struct Tally<'a> {
    table: &'a SlotTable,
    /// For each parameter, the sets that contain it.
    views: &'a [SlotTable],
    slots: Box<[Slot]>,
    /// A dropped row stays here, so that rows keep their numbers.
    pub(super) rows: Box<[Box<[usize]>]>,
    pub(super) row_sets: RowSets,
    /// For each cell, row by row, the weight of the combinations that only it covers.
    pub(super) loss: Box<[i64]>,
    pub(super) gaps: Vec<Gap>,
    found: Box<[u32]>,
    /// Slots looked at so far.
    pub(super) work: u64,
}

impl<'a> Tally<'a> {
    /// `rows` cover every feasible combination, so a slot that they leave empty is infeasible.
    pub(super) fn new(sizes: &[usize], tables: &'a Tables, rows: &[Row]) -> Self {
        let (table, views) = (&tables.all, &tables.by_parameter);
        let mut tally = Self {
            table,
            views,
            slots: vec![Slot { count: 0, rows: 0, weight: FIRST_WEIGHT }; table.slots].into(),
            rows: rows.iter().map_to_vec(|row| row[..].into()).into(),
            row_sets: RowSets::new(sizes, rows),
            loss: vec![0; rows.len() * sizes.len()].into(),
            gaps: Vec::new(),
            found: table.buffer(),
            work: (rows.len() * table.sets) as u64,
        };
        // Two rows that no move reaches keep these from ever being missed.
        tables.absent.iter().for_each(|&slot| tally.slots[slot].count = 2);
        for first in (0..table.sets).step_by(CACHED_SETS) {
            let some = table.slice(first, CACHED_SETS);
            for (index, row) in rows.iter().enumerate() {
                some.locate(row, &mut tally.found);
                let (slots, found, mut set) = (&mut *tally.slots, &*tally.found, 0);
                while set < some.sets {
                    let slot = &mut slots[found[set] as usize];
                    slot.count += 1;
                    slot.rows ^= index as u16;
                    set += 1;
                }
            }
        }
        for set in 0..table.sets {
            for slot in table.slots_of(set) {
                match tally.slots[slot].count {
                    // A row that is halfway through a move may have it. It must not then be missed.
                    0 => tally.slots[slot].count = 2,
                    1 => tally.charge(table, set, tally.slots[slot].rows, FIRST_WEIGHT.into()),
                    _ => {}
                }
            }
        }
        tally
    }

    /// Adds `weight` to the loss of the row's cells in `set`.
    #[inline(always)]
    fn charge(&mut self, table: &SlotTable, set: usize, row: u16, weight: i64) {
        let (records, first_cell) = (&*table.records, row as usize * self.views.len());
        let end = (set + 1) * table.record_len();
        let mut at = end - 2 * table.width;
        while at < end && records[at + 1] != 0 {
            self.loss[first_cell + records[at] as usize] += weight;
            at += 2;
        }
    }

    #[inline(always)]
    fn leave(&mut self, table: &SlotTable, set: usize, index: usize, row: usize) {
        let slot = &mut self.slots[index];
        slot.count -= 1;
        slot.rows ^= row as u16;
        let Slot { count, rows, weight } = *slot;
        if count == 1 {
            self.charge(table, set, rows, weight as i64);
        } else if count == 0 {
            self.charge(table, set, row as u16, -(weight as i64));
            self.open_gap(table.record(set), index, row);
        }
    }

    #[inline(always)]
    fn enter(&mut self, table: &SlotTable, set: usize, index: usize, row: usize) {
        let slot = &mut self.slots[index];
        let Slot { count, rows, weight } = *slot;
        slot.count += 1;
        slot.rows ^= row as u16;
        if count == 1 {
            self.charge(table, set, rows, -(weight as i64));
        } else if count == 0 {
            self.charge(table, set, row as u16, weight as i64);
        }
    }

    fn open_gap(&mut self, record: &[u32], slot: usize, row: usize) {
        let weight = self.slots[slot].weight as i64;
        let mut gap = Gap { slot, weight, len: 0, cells: [(0, 0); MAX_WIDTH] };
        let mut at = HEADER;
        while at < record.len() && record[at + 1] != 0 {
            gap.cells[gap.len] = (record[at] as usize, self.rows[row][record[at] as usize]);
            gap.len += 1;
            at += 2;
        }
        self.gaps.push(gap);
    }

    pub(super) fn drop_row(&mut self, row: usize) {
        let table = self.table;
        table.locate(&self.rows[row], &mut self.found);
        for set in 0..table.sets {
            self.leave(table, set, self.found[set] as usize, row);
        }
        self.row_sets.toggle_row(row, &self.rows[row]);
        self.work += table.sets as u64;
    }

    /// Changes one cell.
    pub(super) fn set(&mut self, row: usize, parameter: usize, value: usize) {
        let (view, before) = (&self.views[parameter], self.rows[row][parameter]);
        view.locate(&self.rows[row], &mut self.found);
        let (mut set, record_len) = (0, view.record_len());
        while set < view.sets {
            let (old, stride) =
                (self.found[set] as usize, view.records[set * record_len + HEADER + 1] as usize);
            self.leave(view, set, old, row);
            self.enter(view, set, old + value * stride - before * stride, row);
            set += 1;
        }
        self.rows[row][parameter] = value;
        self.row_sets.toggle(row, parameter, before);
        self.row_sets.toggle(row, parameter, value);

        let (gaps, mut index) = (&mut self.gaps[..], 0);
        let mut open = gaps.len();
        // Above triples, each slot costs more to find and to charge.
        self.work += (view.sets * view.width.saturating_sub(2).max(1) + open) as u64;
        while index < open {
            if self.slots[gaps[index].slot].count == 0 {
                index += 1;
            } else {
                open -= 1;
                gaps[index] = gaps[open];
            }
        }
        self.gaps.truncate(open);
    }

    /// Makes gaps weigh more, from the `first` on and going round.
    pub(super) fn press(&mut self, first: usize) {
        let (gaps, mut index) = (&mut self.gaps[..], 0);
        while index < gaps.len() && index < MAX_PRESSED {
            let gap = &mut gaps[(first + index) % gaps.len()];
            let weight = &mut self.slots[gap.slot].weight;
            *weight += (*weight < u32::MAX) as u32;
            gap.weight = *weight as i64;
            index += 1;
        }
    }
}
