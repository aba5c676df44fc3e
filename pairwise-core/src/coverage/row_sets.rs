//! For each value, the rows that have it, as bit sets: the way from a combination to its rows.

use crate::Row;
use crate::model::FREE;

pub(crate) struct RowSets {
    /// The index of each parameter's first set, which is for its free cells. Its values follow.
    first: Box<[usize]>,
    sets: usize,
    /// The length of each set.
    pub(crate) words: usize,
    bits: Box<[u64]>,
}

impl RowSets {
    pub(crate) fn new(sizes: &[usize], rows: &[Row]) -> Self {
        let (mut first, mut sets) = (Vec::new(), 0);
        for size in sizes {
            first.push(sets);
            sets += size + 1;
        }
        let words = rows.len().div_ceil(64);
        let mut row_sets =
            Self { first: first.into(), sets, words, bits: vec![0; sets * words].into() };
        for (index, row) in rows.iter().enumerate() {
            row_sets.toggle_row(index, row);
        }
        row_sets
    }

    /// Which of the 64 rows from `word * 64` on have `value`, which may be `FREE`.
    #[inline(always)]
    pub(crate) fn word(&self, parameter: usize, value: usize, word: usize) -> u64 {
        self.bits[self.start(parameter, value) + word]
    }

    #[inline(always)]
    fn start(&self, parameter: usize, value: usize) -> usize {
        (self.first[parameter] + if value == FREE { 0 } else { value + 1 }) * self.words
    }

    #[inline(always)]
    pub(crate) fn toggle(&mut self, row: usize, parameter: usize, value: usize) {
        self.bits[self.start(parameter, value) + (row >> 6)] ^= 1 << (row & 63);
    }

    pub(crate) fn make_room_for(&mut self, index: usize) {
        if index >= self.words * 64 {
            let words = index / 64 + 1 + self.words / 2;
            let mut bits = vec![0; self.sets * words];
            for set in 0..self.sets {
                bits[set * words..][..self.words]
                    .copy_from_slice(&self.bits[set * self.words..][..self.words]);
            }
            (self.words, self.bits) = (words, bits.into());
        }
    }

    /// Enters a row, or takes it out again.
    pub(crate) fn toggle_row(&mut self, index: usize, row: &[usize]) {
        let mut parameter = 0;
        while parameter < row.len() {
            self.toggle(index, parameter, row[parameter]);
            parameter += 1;
        }
    }

    /// Which of the 64 rows from `word * 64` on have each of `cells`, which is not empty.
    #[inline(always)]
    pub(crate) fn common(&self, cells: &[(usize, usize)], word: usize) -> u64 {
        let (mut common, mut cell) = (u64::MAX, 0);
        while cell < cells.len() {
            common &= self.word(cells[cell].0, cells[cell].1, word);
            cell += 1;
        }
        common
    }
}

/// Takes the first row out of the `rows` that a [`RowSets`] gave for `word`.
#[inline(always)]
pub(crate) fn pop_row(rows: &mut u64, word: usize) -> usize {
    let row = word * 64 + rows.trailing_zeros() as usize;
    *rows &= *rows - 1;
    row
}
