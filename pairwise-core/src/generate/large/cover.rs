//! The search's view of a plan: which pairs it lacks, and what changing each cell would lose.
//!
//! There are too many pairs to count the rows of each. But nearly all have two rows or more, and
//! the others are found 64 at a time, from sets of bits.

use super::bits::{Sets, insert, members, members_in, remove};
use super::needs::Needs;
use super::values::Values;
use crate::Row;

/// A value's partners are compared with so many of its rows together, and the rest one by one.
const SIFTING_ROWS: usize = 16;
/// A pair's weight, before it gains 1 for each move that presses it.
const FIRST_WEIGHT: i32 = 10;
/// The most gaps that gain weight in one move. With many gaps, most only wait for their turn.
const MAX_PRESSED: usize = 4;
/// The most that a pair gains. Times the partners of a value, it fits a loss.
const MAX_GAINED: i32 = 50_000;

/// A pair that the plan has lost. A lost value is its own partner.
#[derive(Clone, Copy)]
pub(super) struct LostPair {
    pub(super) pair: [usize; 2],
    pub(super) weight: i32,
}

pub(super) struct PairCoverage<'a> {
    values: &'a Values,
    needs: &'a Needs,
    /// A dropped row stays here, so that rows keep their numbers.
    pub(super) rows: Vec<Row>,
    /// For each value, the rows that have it.
    pub(super) rows_with: Sets,
    /// For each row, its paired values.
    contents: Sets,
    /// For each row, its values that have a loss.
    pub(super) critical: Sets,
    /// For each parameter and row, the weight of the pairs that only this cell covers.
    loss: Vec<i32>,
    /// What each pair, and then each value, has gained in weight.
    gained: Vec<u16>,
    pub(super) gaps: Vec<LostPair>,
    /// Partners that have at most one other row, with that row.
    scarce: Vec<(usize, Option<usize>)>,
    /// The work done on this plan so far.
    pub(super) work: u64,
}

impl<'a> PairCoverage<'a> {
    /// `rows` have all that is needed.
    pub(super) fn new(values: &'a Values, needs: &'a Needs, rows: Vec<Row>) -> Self {
        let (count, paired) = (values.cells.len(), values.paired);
        let mut cover = Self {
            values,
            needs,
            rows_with: Sets::new(count, rows.len()),
            contents: Sets::new(rows.len(), paired),
            critical: Sets::new(rows.len(), count),
            loss: vec![0; rows.len() * rows[0].len()],
            gained: vec![0; paired * paired / 2 + count],
            gaps: Vec::new(),
            scarce: Vec::new(),
            work: 0,
            rows,
        };
        for row in 0..cover.rows.len() {
            for parameter in 0..cover.rows[row].len() {
                cover.place(row, values.number(parameter, cover.rows[row][parameter]), insert);
            }
        }
        for value in 0..count {
            cover.charge_sole_rows(value);
        }
        cover
    }

    fn place(&mut self, row: usize, value: usize, change: impl Fn(&mut [u64], usize)) {
        change(&mut self.rows_with[value], row);
        if value < self.values.paired {
            change(&mut self.contents[row], value);
        }
    }

    fn charge_sole_rows(&mut self, value: usize) {
        self.find_scarce(value, None);
        for index in 0..self.scarce.len() {
            if let (partner, Some(row)) = self.scarce[index]
                && partner <= value
            {
                self.charge(row, [value, partner], FIRST_WEIGHT);
            }
        }
    }

    #[inline(always)]
    pub(super) fn loss(&self, row: usize, parameter: usize) -> i32 {
        self.loss[parameter * self.rows.len() + row]
    }

    pub(super) fn loss_of_row(&self, row: usize) -> i64 {
        let critical = members(&self.critical[row]);
        critical.map(|value| i64::from(self.loss(row, self.values.cells[value].0))).sum()
    }

    #[inline(always)]
    fn slot(&self, [a, b]: [usize; 2]) -> usize {
        let (low, high) = (a.min(b), a.max(b));
        if a == b { self.gained.len() - 1 - a } else { high * (high - 1) / 2 + low }
    }

    #[inline(always)]
    fn weight(&self, pair: [usize; 2]) -> i32 {
        FIRST_WEIGHT + i32::from(self.gained[self.slot(pair)])
    }

    #[inline(always)]
    fn charge(&mut self, row: usize, pair: [usize; 2], weight: i32) {
        for &value in &pair[..1 + usize::from(pair[0] != pair[1])] {
            let loss = &mut self.loss[self.values.cells[value].0 * self.rows.len() + row];
            *loss += weight;
            if *loss == 0 {
                remove(&mut self.critical[row], value);
            } else {
                insert(&mut self.critical[row], value);
            }
        }
    }

    /// Lists the partners of `value`, all or those in `row`, that share one row with it or none.
    fn find_scarce(&mut self, value: usize, row: Option<usize>) {
        self.scarce.clear();
        let rows = &self.rows_with[value];
        let (mut first_rows, mut count) = ([0; SIFTING_ROWS], 0);
        for other in members(rows).take(if value < self.values.paired { SIFTING_ROWS } else { 2 }) {
            first_rows[count] = other;
            count += 1;
        }
        let first_rows = &first_rows[..count];
        self.work += 8;
        if self.needs.is_needed[value] && count <= 1 {
            self.scarce.push((value, first_rows.first().copied()));
        }
        if value >= self.values.paired {
            return;
        }
        self.work += self.contents.words as u64 / 4;
        for (word, &partners) in self.needs.partners[value].iter().enumerate() {
            let mut open = row.map_or(partners, |row| partners & self.contents[row][word]);
            if open == 0 {
                continue;
            }
            let mut seen = 0;
            for &other in first_rows {
                let present = self.contents[other][word];
                open &= !(seen & present);
                seen |= present;
            }
            self.work += count as u64 / 2;
            'partners: for partner in members_in(open, word) {
                let mut sole = None;
                for (word, (a, b)) in rows.iter().zip(&self.rows_with[partner]).enumerate() {
                    let common = a & b;
                    self.work += 1;
                    if common != 0 {
                        if sole.is_some() || common & (common - 1) != 0 {
                            continue 'partners;
                        }
                        sole = Some(word * 64 + common.trailing_zeros() as usize);
                    }
                }
                self.scarce.push((partner, sole));
            }
        }
        self.work += 8 * self.scarce.len() as u64;
    }

    fn leave(&mut self, row: usize, parameter: usize) {
        let value = self.values.number(parameter, self.rows[row][parameter]);
        self.place(row, value, remove);
        self.find_scarce(value, Some(row));
        for index in 0..self.scarce.len() {
            let (partner, other) = self.scarce[index];
            let (pair, weight) = ([value, partner], self.weight([value, partner]));
            match other {
                Some(other) => self.charge(other, pair, weight),
                None => {
                    self.charge(row, pair, -weight);
                    self.gaps.push(LostPair { pair, weight });
                }
            }
        }
    }

    fn enter(&mut self, row: usize, parameter: usize) {
        let value = self.values.number(parameter, self.rows[row][parameter]);
        self.find_scarce(value, Some(row));
        for index in 0..self.scarce.len() {
            let (partner, other) = self.scarce[index];
            let (pair, weight) = ([value, partner], self.weight([value, partner]));
            match other {
                Some(other) => self.charge(other, pair, -weight),
                None => self.charge(row, pair, weight),
            }
        }
        self.place(row, value, insert);
    }

    pub(super) fn drop_row(&mut self, row: usize) {
        (0..self.rows[row].len()).for_each(|parameter| self.leave(row, parameter));
    }

    /// Gives `row` the `cells`, each of which is a change to another parameter.
    pub(super) fn change(&mut self, row: usize, cells: &[(usize, usize)]) {
        for &(parameter, value) in cells {
            self.leave(row, parameter);
            self.rows[row][parameter] = value;
        }
        let mut index = 0;
        self.work += self.gaps.len() as u64;
        while let Some(&gap) = self.gaps.get(index) {
            if self.is_in(&gap, row) {
                let slot = self.slot(gap.pair);
                self.gained[slot] = (gap.weight - FIRST_WEIGHT) as u16;
                self.gaps.swap_remove(index);
            } else {
                index += 1;
            }
        }
        for &(parameter, _) in cells {
            self.enter(row, parameter);
        }
    }

    /// Makes gaps weigh more, from the `first` on and going round.
    pub(super) fn press(&mut self, first: usize) {
        let count = self.gaps.len();
        for index in first..first + count.min(MAX_PRESSED) {
            let weight = &mut self.gaps[index % count].weight;
            *weight += i32::from(*weight < FIRST_WEIGHT + MAX_GAINED);
        }
    }

    #[inline(always)]
    pub(super) fn is_in(&self, gap: &LostPair, row: usize) -> bool {
        let row = &self.rows[row];
        gap.pair.iter().all(|&value| row[self.values.cells[value].0] == self.values.cells[value].1)
    }
}
