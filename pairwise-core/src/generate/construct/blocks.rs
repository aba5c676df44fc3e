//! Stacked linear arrays for many parameters at strength 3 and up, known as covering perfect hash
//! families (Sherwood, Martirosyan and Colbourn).
//!
//! Each column has a vector in each block. A set of columns is covered if its vectors are
//! independent in at least one block. Finding such vectors is a far smaller search than finding rows.

use super::field::Field;
use crate::Row;
use crate::collect::{IteratorExt, VecExt};
use crate::random::Random;
use crate::subsets::for_each_subset;

/// How many vectors are tried for one column in one block.
const CANDIDATES: usize = 24;
/// The work of one test for independence, in the unit of the search.
const TEST_WORK: u64 = 25;

pub(super) struct Family<'a> {
    field: &'a Field,
    strength: usize,
    /// By block and column. Each ends in 1, so every block begins with the same constant rows.
    vectors: Vec<Vec<Vec<usize>>>,
    matrix: Box<[usize]>,
    work: u64,
}

impl<'a> Family<'a> {
    /// Looks for vectors within `work`. Returns the rows, and how many sets they fail to cover, or
    /// `None` if the work does not pay for one look at each set.
    pub(super) fn search(
        field: &'a Field,
        strength: usize,
        [blocks, count]: [usize; 2],
        random: &mut Random,
        work: u64,
    ) -> Option<(Vec<Row>, usize)> {
        let matrix = vec![0; strength * strength].into();
        let mut family =
            Self { field, strength, vectors: vec![Vec::new(); blocks], matrix, work: 0 };
        let mut failing = 0;
        for column in 0..count {
            for block in 0..blocks {
                let vector = family.random_vector(random);
                family.vectors[block].push(vector);
            }
            let mut left = 0;
            for block in 0..blocks {
                left = family.improve(block, column, random).1;
            }
            failing += left;
            if family.work > work {
                return None;
            }
        }
        while failing > 0 && family.work < work {
            let (before, after) = family.improve(random.below(blocks), random.below(count), random);
            failing = failing + after - before;
        }
        let mut rows = Vec::new();
        for columns in &family.vectors {
            let shared = rows.len().min(field.order);
            rows.push_all(field.array(strength, columns).drain(shared..));
        }
        Some((rows, failing))
    }

    fn random_vector(&self, random: &mut Random) -> Vec<usize> {
        (1..self.strength).map(|_| random.below(self.field.order)).chain([1]).collect_vec()
    }

    /// Gives `column` the best vector found in `block`. Returns how many of its sets failed before,
    /// and how many do now.
    fn improve(&mut self, block: usize, column: usize, random: &mut Random) -> (usize, usize) {
        let others = (0..self.vectors[block].len()).filter_to_vec(|&other| other != column);
        let mut at_stake = Vec::new();
        for_each_subset(&others, self.strength - 1, &mut |rest| {
            if !(0..self.vectors.len())
                .any(|other| other != block && self.covers(other, column, rest))
            {
                at_stake.extend_from_slice(rest);
            }
        });
        let width = self.strength - 1;
        let failures = |family: &mut Self, most: usize| {
            at_stake
                .chunks(width)
                .filter(|rest| !family.covers(block, column, rest))
                .take(most)
                .count()
        };
        let before = failures(self, usize::MAX);
        let mut after = before;
        for _ in 0..CANDIDATES {
            if after == 0 {
                break;
            }
            let candidate = self.random_vector(random);
            let kept = std::mem::replace(&mut self.vectors[block][column], candidate);
            // An equal one is taken too, which lets the search cross level ground.
            match failures(self, after + 1) {
                count if count <= after => after = count,
                _ => self.vectors[block][column] = kept,
            }
        }
        (before, after)
    }

    fn covers(&mut self, block: usize, column: usize, rest: &[usize]) -> bool {
        self.work += TEST_WORK;
        for (line, &member) in
            self.matrix.chunks_mut(self.strength).zip(rest.iter().chain([&column]))
        {
            line.copy_from_slice(&self.vectors[block][member]);
        }
        self.field.is_invertible(&mut self.matrix, self.strength)
    }
}
