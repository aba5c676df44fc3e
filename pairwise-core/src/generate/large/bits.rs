//! Sets of small numbers, a bit for each.

use crate::coverage::row_sets::pop_row;

/// Sets of the same length, side by side.
#[derive(Clone)]
pub(super) struct Sets {
    pub(super) words: usize,
    bits: Vec<u64>,
}

impl Sets {
    /// `count` empty sets of numbers below `bound`.
    pub(super) fn new(count: usize, bound: usize) -> Self {
        let words = bound.div_ceil(64);
        Self { words, bits: vec![0; count * words] }
    }
}

impl std::ops::Index<usize> for Sets {
    type Output = [u64];

    #[inline(always)]
    fn index(&self, set: usize) -> &[u64] {
        &self.bits[set * self.words..][..self.words]
    }
}

impl std::ops::IndexMut<usize> for Sets {
    #[inline(always)]
    fn index_mut(&mut self, set: usize) -> &mut [u64] {
        &mut self.bits[set * self.words..][..self.words]
    }
}

#[inline(always)]
pub(super) fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

#[inline(always)]
pub(super) fn remove(set: &mut [u64], member: usize) {
    set[member / 64] &= !(1 << (member % 64));
}

pub(super) fn insert_all(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}

pub(super) fn remove_all(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word &= !other);
}

pub(super) fn count(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

pub(super) fn have_common(set: &[u64], other: &[u64]) -> bool {
    set.iter().zip(other).any(|(a, b)| a & b != 0)
}

/// The members that `bits` has, if it is a set's word number `word`.
#[inline(always)]
pub(super) fn members_in(mut bits: u64, word: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || (bits != 0).then(|| pop_row(&mut bits, word)))
}

pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(word, &bits)| members_in(bits, word))
}
