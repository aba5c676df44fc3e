//! Puts the most valuable rows first.

use crate::collect::{IteratorExt, VecExt};
use crate::coverage::Extent;
use crate::coverage::row_sets::{RowSets, pop_row};
use crate::coverage::table::SlotTable;
use crate::model::condition::contains;
use crate::sorting::{distinct, sorted_by_key};
use crate::{Combination, Group, Model, Row};
use std::collections::BinaryHeap;

/// The most rows times sets for which rows that add no pair are ordered by larger combinations.
const MAX_WORK_BEYOND_PAIRS: u128 = 50_000;
/// The pairs of more parameters than this say little more, and would take longer than the plan.
const MAX_PARAMETERS: usize = 1_000;
/// With more pairs than this, the table that orders the rows would outgrow all else.
const MAX_PAIRS: u128 = 64_000_000;

/// Keeps the first `fixed` rows, and orders the rest so that each adds the most weight of pairs not
/// yet covered. Once the pairs run out, the model's larger combinations decide.
pub(super) fn by_value(model: &Model, rows: &mut Vec<Row>, mut fixed: usize) {
    let (sizes, demands) = (model.sizes(), model.demands());
    let lowered = |demand: &Group| Group {
        strength: demand.strength.min(2),
        parameters: sample(model, &demand.parameters),
    };
    let pairs = demands.iter().map_to_vec(lowered);
    if Extent::of(&sizes, &pairs).combinations <= MAX_PAIRS {
        fixed = order(model, &SlotTable::new(&sizes, &pairs), rows, fixed);
    }
    let extent = Extent::of(&sizes, &demands);
    let work = extent.sets.saturating_mul(rows.len() as u128).max(extent.combinations);
    if pairs != demands && work <= MAX_WORK_BEYOND_PAIRS {
        order(model, &SlotTable::new(&sizes, &demands), rows, fixed);
    }
}

/// `parameters`, or if they are too many, the heaviest and an even spread of the others.
fn sample(model: &Model, parameters: &[usize]) -> Vec<usize> {
    let stride = parameters.len().div_ceil(MAX_PARAMETERS);
    let mut ranked = sorted_by_key(0..parameters.len(), &|place| {
        let values = &model.parameters[parameters[place]];
        let weight = values.iter().fold(0.0, |most, value| value.weight.max(most));
        if weight == 1.0 { (place % stride) as f64 } else { -weight }
    });
    ranked.truncate(MAX_PARAMETERS);
    ranked.iter_mut().for_each(|place| *place = parameters[*place]);
    distinct(ranked)
}

/// Returns the number of rows after which the table is covered.
fn order(model: &Model, table: &SlotTable, rows: &mut Vec<Row>, fixed: usize) -> usize {
    let invalid: Box<[_]> = rows.iter().map(|row| model.invalid_parameter(row)).collect();
    let views = if invalid.iter().any(Option::is_some) {
        table.by_parameter(model.parameters.len())
    } else {
        Vec::new()
    };
    let sets =
        invalid.iter().map_to_vec(|invalid| invalid.map_or(table, |parameter| &views[parameter]));
    let mut gains = Gains::new(model, table, &sets, rows, &invalid);
    let mut order = (0..fixed).collect_vec();
    for row in 0..fixed {
        gains.take(row);
    }
    // Gains only fall, so a row whose entry is still true when it comes to the top is the best.
    let mut queue: BinaryHeap<_> = (fixed..rows.len()).map(|row| gains.rank(row)).collect();
    while let Some(entry) = queue.pop() {
        let row = usize::MAX - entry.2;
        let rank = gains.rank(row);
        if rank.1 > 0 && entry == rank {
            gains.take(row);
            order.push(row);
        } else if rank.1 > 0 {
            queue.push(rank);
        }
    }
    let useful = order.len();
    order.push_all((0..rows.len()).filter(|&row| !gains.is_taken[row]));
    *rows = order.into_iter().map_to_vec(|row| std::mem::take(&mut rows[row]));
    useful
}

/// What each row would add to the rows taken so far.
struct Gains<'a> {
    model: &'a Model,
    is_weighted: bool,
    /// For each row, the sets that it counts in.
    sets: &'a [&'a SlotTable],
    rows: &'a [Row],
    row_sets: RowSets,
    /// For each slot not yet covered, whether 1 row covers it or 2 and more. Else 0.
    sharers: Box<[u8]>,
    /// Each row's weight and number of slots that are not yet covered.
    left: Box<[(f64, u64)]>,
    /// The set of the rows without an invalid value.
    valid_rows: Box<[u64]>,
    is_taken: Vec<bool>,
    found: Box<[u32]>,
}

impl<'a> Gains<'a> {
    fn new(
        model: &'a Model,
        table: &SlotTable,
        sets: &'a [&'a SlotTable],
        rows: &'a [Row],
        invalid: &[Option<usize>],
    ) -> Self {
        // A combination with an absent value weighs nothing.
        let is_weighted = model.is_weighted() || model.has_optional();
        // Knowing that a slot has one row saves looking for others, which pays in long plans only.
        let counts_sharers = is_weighted || rows.len() > 1024;
        let mut gains = Self {
            model,
            is_weighted,
            sets,
            rows,
            row_sets: RowSets::new(&model.sizes(), rows),
            sharers: vec![if counts_sharers { 0 } else { 2 }; table.slots].into(),
            left: sets.iter().map_to_vec(|table| (0.0, table.sets as u64)).into(),
            valid_rows: vec![0; rows.len().div_ceil(64)].into(),
            is_taken: vec![false; rows.len()],
            found: table.buffer(),
        };
        for (row, invalid) in invalid.iter().enumerate() {
            gains.valid_rows[row / 64] |= u64::from(invalid.is_none()) << (row % 64);
        }
        let slot_weights: Box<[f64]> =
            if is_weighted { table.weights(model).into() } else { [].into() };
        for index in (0..rows.len()).filter(|_| counts_sharers) {
            sets[index].locate(&rows[index], &mut gains.found);
            let mut set = 0;
            while set < sets[index].sets {
                let slot = gains.found[set] as usize;
                gains.sharers[slot] = 1 + (gains.sharers[slot] != 0) as u8;
                if is_weighted {
                    gains.left[index].0 += slot_weights[slot];
                }
                set += 1;
            }
        }
        gains
    }

    /// Larger is better. The bits of floats that are not negative are in the floats' order.
    fn rank(&self, row: usize) -> (u64, u64, usize) {
        (self.left[row].0.max(0.0).to_bits(), self.left[row].1, usize::MAX - row)
    }

    fn take(&mut self, row: usize) {
        self.is_taken[row] = true;
        let table = self.sets[row];
        table.locate(&self.rows[row], &mut self.found);
        let (mut cells, is_valid) = (Combination::new(), contains(&self.valid_rows, row));
        let mut next = 0;
        while next < table.sets {
            let (set, slot) = (next, self.found[next] as usize);
            next += 1;
            if self.sharers[slot] < 2 {
                continue;
            }
            self.sharers[slot] = 0;
            table.cells(set, &self.rows[row], &mut cells);
            let weight = if self.is_weighted { self.model.weight_of(&cells) } else { 0.0 };
            let mut word = 0;
            while word < self.row_sets.words {
                let mut others = self.row_sets.common(&cells, word);
                // A row with an invalid value outside these cells has them, but never counted them.
                if is_valid {
                    others &= self.valid_rows[word];
                }
                while others != 0 {
                    let gain = &mut self.left[pop_row(&mut others, word)];
                    *gain = (gain.0 - weight, gain.1 - 1);
                }
                word += 1;
            }
        }
    }
}
