//! Blocks, which are the simplest formulas: a set of values for each of some parameters.

use super::length;
use crate::Scale;
use crate::causes::form::Form;
use crate::causes::formula::{Clause, Formula};
use crate::causes::table::{OutcomeTable, RowSet};
use crate::collect::{IteratorExt, VecExt};
use crate::sorting::{distinct, sorted_by};

/// Rows to tell apart. A formula may have or lack any row that is neither wanted nor barred.
#[derive(Clone)]
pub(super) struct Split<'a> {
    pub(super) table: &'a OutcomeTable<'a>,
    pub(super) scales: &'a [Scale],
    /// What `scales` make of each parameter's values.
    pub(super) numbers: &'a [Vec<i128>],
    pub(super) wanted: RowSet,
    pub(super) barred: RowSet,
}

impl Split<'_> {
    pub(super) fn with(&self, wanted: RowSet, barred: RowSet) -> Self {
        Self { wanted, barred, ..*self }
    }

    pub(super) fn rows(&self) -> RowSet {
        let mut rows = self.wanted.clone();
        rows.add(&self.barred);
        rows
    }

    /// Up to `limit` blocks that have no barred row, and the wanted rows that they leave out.
    pub(super) fn cover(&self, limit: usize) -> (Vec<Vec<Clause>>, RowSet) {
        let (mut blocks, mut open, rows) = (Vec::new(), self.wanted.clone(), self.rows());
        while blocks.len() < limit && !open.is_empty() {
            let values = self.values_for(&open, None).expect("no row is both wanted and barred");
            let block = self.widen(values.all, &rows);
            open = open.without(&self.table.satisfying(&open, &block));
            blocks.push(block);
        }
        (blocks, open)
    }

    /// Values of the first `open` row that no barred row has together, and many open rows do.
    pub(super) fn values_for(&self, open: &RowSet, banned: Option<usize>) -> Option<Formula> {
        let seed = &self.table.rows[open.first(1)[0]];
        let column = |p: usize| &self.table.columns[p][seed[p]];
        let barred_with = |parameters: &[usize]| {
            parameters.iter().fold(self.barred.clone(), |barred, &p| barred.and(column(p)))
        };
        let mut candidates = (0..seed.len()).collect_vec();
        // Where a value is absent, the value that makes it so tells as much.
        candidates.keep_where(|&p| Some(p) != banned && seed[p] < self.table.model.present(p));
        // One fault is likelier than several, so values that all the rows share come first.
        let (mut shared, count) = (candidates.clone(), open.count());
        shared.keep_where(|&p| open.count_in(column(p)) == count);
        if barred_with(&shared).is_empty() {
            candidates = shared;
        }
        let (mut chosen, mut wanted, mut barred) = (Vec::new(), open.clone(), self.barred.clone());
        while !barred.is_empty() {
            let purity = |good: usize, bad: usize| (good as f64 / (good + bad) as f64).ln();
            let (bad_before, mut best) = (barred.count(), (f64::MIN, None));
            let before = purity(wanted.count(), bad_before);
            for &p in &candidates {
                let (good, bad) = (wanted.count_in(column(p)), barred.count_in(column(p)));
                let gain = good as f64 * (purity(good, bad) - before);
                if bad < bad_before && gain > best.0 {
                    best = (gain, Some(p));
                }
            }
            let p = best.1?;
            (wanted, barred) = (wanted.and(column(p)), barred.and(column(p)));
            chosen.push(p);
        }
        for position in (0..chosen.len()).rev() {
            let p = chosen.remove(position);
            if !barred_with(&chosen).is_empty() {
                chosen.insert(position, p);
            }
        }
        Some(Formula::of_values(&chosen.iter().map_to_vec(|&p| (p, seed[p]))))
    }

    /// Gives a block more values, and drops clauses, while it has no barred row among `rows`.
    pub(super) fn widen(&self, mut block: Vec<Clause>, rows: &RowSet) -> Vec<Clause> {
        // Needless clauses go first. Values that no row speaks for come last, as they could stand
        // in the way of those that some row asks for.
        for pass in 0..3 {
            for position in (0..block.len()).rev() {
                let Clause::In(p, mut values) = block.remove(position) else { continue };
                let slice = self.table.satisfying(rows, &block);
                if !slice.meets(&self.barred) {
                    continue;
                }
                if pass > 0 {
                    let barred = self.table.values_in(&slice.and(&self.barred), p);
                    let mut needed = self.table.values_in(&slice.and(&self.wanted), p);
                    let size = self.table.model.present(p);
                    needed.keep_where(|v| *v < size && barred.binary_search(v).is_err());
                    values = if pass == 1 { needed } else { self.shortest_set(p, needed, &barred) };
                }
                block.insert(position, Clause::In(p, values));
            }
        }
        block
    }

    /// The set that is shortest to say, of those with each `needed` value and no `barred` one.
    fn shortest_set(&self, p: usize, needed: Vec<usize>, barred: &[usize]) -> Vec<usize> {
        let (values, numbers) = (&self.table.model.parameters[p], &self.numbers[p]);
        let size = self.table.model.present(p);
        let mut allowed = (0..size).collect_vec();
        allowed.keep_where(|&v| {
            values[v].invalid == values[needed[0]].invalid && barred.binary_search(&v).is_err()
        });
        if allowed.len() == needed.len() || needed.len() == 1 {
            return needed;
        }
        let mut sets = vec![allowed.clone()];
        if !numbers.is_empty() {
            let order = sorted_by(needed.clone(), &|a, b| numbers[a].cmp(&numbers[b]));
            let (low, high) = (numbers[order[0]], numbers[order[order.len() - 1]]);
            for (low, high) in [(low, i128::MAX), (i128::MIN, high), (low, high)] {
                let mut set = allowed.clone();
                set.keep_where(|&value| low <= numbers[value] && numbers[value] <= high);
                sets.push(set);
            }
        }
        let length = |set: &[usize]| length::of_form(&Form::of(&self.scales[p], size, set), set);
        sets.into_iter()
            .fold(needed, |best, set| if length(&set) < length(&best) { set } else { best })
    }

    /// Blocks that list the wanted rows outright, over as few parameters as tell them from the
    /// barred ones. `parameters` are all of them, the likeliest to matter first.
    pub(super) fn listing(&self, mut parameters: Vec<usize>) -> Vec<Vec<Clause>> {
        let (table, rows) = (self.table, self.rows());
        let mut enough = 4;
        while enough < parameters.len() && !self.tells_apart(&rows, &parameters[..enough]) {
            enough += enough / 2;
        }
        parameters.truncate(enough);
        for position in (0..parameters.len()).rev() {
            let p = parameters.remove(position);
            if parameters.is_empty() || !self.tells_apart(&rows, &parameters) {
                parameters.insert(position, p);
            }
        }
        let mut parameters = distinct(parameters);
        // No block can name an absent value, so rows with one are told by other values.
        let mut partial = table.none();
        for &p in &parameters {
            let absent = &table.columns[p][table.model.present(p)..];
            absent.iter().for_each(|rows| partial.add(rows));
        }
        let mut blocks =
            self.with(self.wanted.and(&partial), self.barred.clone()).cover(usize::MAX).0;
        let last = parameters.pop().expect("one is always kept");
        table.for_each_group(self.wanted.without(&partial).list(), &parameters, &mut |group| {
            let cells = parameters.iter().map_to_vec(|&p| (p, table.rows[group[0]][p]));
            let mut block = Formula::of_values(&cells);
            block.narrow(last, &distinct(group.iter().map_to_vec(|&row| table.rows[row][last])));
            blocks.push(block.all);
        });
        blocks
    }

    fn tells_apart(&self, rows: &RowSet, parameters: &[usize]) -> bool {
        let mut is_pure = true;
        self.table.for_each_group(rows.list(), parameters, &mut |group| {
            is_pure = is_pure
                && group.iter().all(|&row| self.wanted.has(row) == self.wanted.has(group[0]));
        });
        is_pure
    }
}
