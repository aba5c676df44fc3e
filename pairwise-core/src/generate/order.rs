//! Puts the most valuable rows first.

use crate::coverage::Extent;
use crate::coverage::holders::Holders;
use crate::coverage::table::Table;
use crate::{Combination, Group, Model, Row};
use std::collections::BinaryHeap;

/// The most rows times sets for which rows that add no pair are ordered by larger combinations.
const MAX_WORK_BEYOND_PAIRS: u128 = 100_000;
/// The most pairs by which rows are ordered.
const MAX_PAIRS: u128 = 1 << 28;

/// Keeps the first `fixed` rows, and orders the rest so that each adds the most weight of pairs not
/// yet covered. Once the pairs run out, the model's larger combinations decide.
pub(super) fn by_value(model: &Model, rows: &mut Vec<Row>, mut fixed: usize) {
    let (sizes, demands) = (model.sizes(), model.demands());
    let lowered = |demand: &Group| Group {
        strength: demand.strength.min(2),
        parameters: demand.parameters.clone(),
    };
    let pairs: Vec<Group> = demands.iter().map(lowered).collect();
    if Extent::of(&sizes, &pairs).combinations <= MAX_PAIRS {
        fixed = order(model, &Table::new(&sizes, &pairs), rows, fixed);
    }
    let extent = Extent::of(&sizes, &demands);
    let work = extent.sets.saturating_mul(rows.len() as u128).max(extent.combinations);
    if pairs != demands && work <= MAX_WORK_BEYOND_PAIRS {
        order(model, &Table::new(&sizes, &demands), rows, fixed);
    }
}

/// Returns the number of rows after which the table is covered.
fn order(model: &Model, table: &Table, rows: &mut Vec<Row>, fixed: usize) -> usize {
    let mut gains = Gains::new(model, table, rows);
    let mut order: Vec<usize> = (0..fixed).collect();
    for row in 0..fixed {
        gains.take(row);
    }
    // Gains only fall, so a row whose entry is still true when it comes to the top is the best.
    let mut queue: BinaryHeap<_> = (fixed..rows.len()).map(|row| gains.rank(row)).collect();
    while let Some(entry) = queue.pop() {
        let row = usize::MAX - entry.2;
        if gains.counts[row] > 0 && entry == gains.rank(row) {
            gains.take(row);
            order.push(row);
        } else if gains.counts[row] > 0 {
            queue.push(gains.rank(row));
        }
    }
    let useful = order.len();
    order.extend((0..rows.len()).filter(|&row| !gains.is_taken[row]));
    *rows = order.into_iter().map(|row| std::mem::take(&mut rows[row])).collect();
    useful
}

/// What each row would add to the rows taken so far.
struct Gains<'a> {
    model: &'a Model,
    is_weighted: bool,
    table: &'a Table,
    rows: &'a [Row],
    invalid: Box<[Option<usize>]>,
    holders: Holders,
    /// For each slot not yet covered, whether 1 row covers it or 2 and more. Else 0.
    sharers: Box<[u8]>,
    counts: Box<[u64]>,
    weights: Box<[f64]>,
    is_taken: Vec<bool>,
    found: Box<[u32]>,
}

impl<'a> Gains<'a> {
    fn new(model: &'a Model, table: &'a Table, rows: &'a [Row]) -> Self {
        let mut gains = Self {
            model,
            is_weighted: model.is_weighted(),
            table,
            rows,
            invalid: rows.iter().map(|row| model.invalid_parameter(row)).collect(),
            holders: Holders::new(&model.sizes(), rows),
            sharers: vec![0; table.slots].into(),
            counts: vec![0; rows.len()].into(),
            weights: vec![0.0; rows.len()].into(),
            is_taken: vec![false; rows.len()],
            found: table.buffer(),
        };
        let mut cells = Combination::new();
        for (index, row) in rows.iter().enumerate() {
            table.locate(row, &mut gains.found);
            let is_plain = !gains.is_weighted && gains.invalid[index].is_none();
            let (mut set, mut count) = (0, 0);
            while set < table.sets {
                if !is_plain {
                    table.cells(set, row, &mut cells);
                }
                if is_plain || gains.counts_for(index, &cells) {
                    let sharers = &mut gains.sharers[gains.found[set] as usize];
                    *sharers = 1 + (*sharers != 0) as u8;
                    count += 1;
                    if gains.is_weighted {
                        gains.weights[index] += model.weight_of(&cells);
                    }
                }
                set += 1;
            }
            gains.counts[index] = count;
        }
        gains
    }

    /// Whether a row that holds `cells` also covers them.
    #[inline(always)]
    fn counts_for(&self, row: usize, cells: &[(usize, usize)]) -> bool {
        match self.invalid[row] {
            Some(parameter) => cells.iter().any(|cell| cell.0 == parameter),
            None => true,
        }
    }

    /// Larger is better. The bits of floats that are not negative are in the floats' order.
    fn rank(&self, row: usize) -> (u64, u64, usize) {
        (self.weights[row].max(0.0).to_bits(), self.counts[row], usize::MAX - row)
    }

    fn take(&mut self, row: usize) {
        self.is_taken[row] = true;
        self.table.locate(&self.rows[row], &mut self.found);
        let (mut cells, mut others) = (Combination::new(), Vec::new());
        let mut next = 0;
        while next < self.table.sets {
            let (set, slot) = (next, self.found[next] as usize);
            next += 1;
            if self.sharers[slot] < 2 {
                continue;
            }
            self.table.cells(set, &self.rows[row], &mut cells);
            if !self.counts_for(row, &cells) {
                continue;
            }
            self.sharers[slot] = 0;
            let weight = if self.is_weighted { self.model.weight_of(&cells) } else { 0.0 };
            self.holders.rows_with(&cells, &mut others);
            let (others, mut index) = (&others[..], 0);
            while index < others.len() {
                if self.counts_for(others[index], &cells) {
                    self.counts[others[index]] -= 1;
                    self.weights[others[index]] -= weight;
                }
                index += 1;
            }
        }
    }
}
