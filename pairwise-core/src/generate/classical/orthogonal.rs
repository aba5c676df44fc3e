//! Orthogonal arrays with merged columns.
//!
//! The array of p^n rows has a column for each vector of n digits in base p, and that vector's number
//! is the column's name. A parameter with up to p^d values takes d independent columns, reads them
//! as the digits of its value, and retires all their sums. So each parameter owns a subspace, and no
//! two may share a column.

use crate::collect::{IteratorExt, VecExt};
use crate::generate::construct::field::Field;
use crate::{Error, Row};

/// The most work spent on telling which columns would lose triples.
const MAX_WEIGHING: usize = 50_000_000;

/// Independent columns.
type Basis = Vec<usize>;

/// A balanced array if the `sizes`, which do not rise, are powers of one prime. Else the smallest.
pub(super) fn array(sizes: &[usize], max_rows: usize) -> Result<Vec<Row>, Error> {
    let mut best: Option<(VectorSpace, Vec<Basis>)> = None;
    let mut at_least = u128::MAX;
    for prime in (2usize..).filter(|&number| (2..number).all(|divisor| number % divisor != 0)) {
        let digits = sizes.iter().map_to_vec(|size| (size - 1).ilog(prime) + 1);
        let fits_exactly =
            sizes.iter().zip(&digits).all(|(&size, &digits)| size == prime.pow(digits));
        let limit = match &best {
            Some((space, _)) if !fits_exactly => space.field.order - 1,
            _ => max_rows,
        };
        if prime * prime > limit && prime > sizes[0] {
            break;
        }
        let mut dimension = digits[0] + digits[1];
        while (prime as u128).pow(dimension) <= limit as u128 {
            let space = VectorSpace::new(prime, dimension);
            if let Some(bases) = space.allot(&digits) {
                if fits_exactly {
                    return Ok(space.rows(&bases));
                }
                best = Some((space, bases));
                break;
            }
            dimension += 1;
        }
        at_least = at_least.min((prime as u128).pow(dimension));
        if prime * prime > max_rows {
            break;
        }
    }
    let (space, bases) = best.ok_or(Error::TooManyRows { at_least, limit: max_rows })?;
    Ok(space.rows(&bases))
}

/// The columns of one array. The field of that order adds and scales them.
struct VectorSpace {
    prime: usize,
    dimension: u32,
    field: Field,
}

impl VectorSpace {
    fn new(prime: usize, dimension: u32) -> Self {
        Self { prime, dimension, field: Field::at_least(prime.pow(dimension)) }
    }

    /// A subspace for each parameter, of as many dimensions as it has `digits`.
    fn allot(&self, digits: &[u32]) -> Option<Vec<Basis>> {
        let mut pool: Vec<Basis> =
            vec![(0..self.dimension).map_to_vec(|digit| self.prime.pow(digit))];
        let (mut bases, mut used) = (Vec::new(), Vec::new());
        // For each column, how many pairs of used ones determine it. Each such pair costs triples.
        let (mut determined, mut work) = (vec![0u64; self.field.order], 0usize);
        for (index, &wanted) in digits.iter().enumerate() {
            let wanted = wanted as usize;
            // Single columns are chosen from all that are left; a subspace is cut only when needed.
            while wanted == 1 || pool.iter().all(|basis| basis.len() != wanted) {
                let larger = (0..pool.len()).rev().filter(|&piece| pool[piece].len() > wanted);
                let Some(piece) = larger.take(64).min_by_key(|&piece| pool[piece].len()) else {
                    break;
                };
                let basis = pool.swap_remove(piece);
                pool.push_all(self.split(&basis, wanted.min(basis.len() - wanted)));
            }
            let cost = |basis: &Basis| match basis[..] {
                [column] => (determined[column], column),
                _ => (self.span(basis).iter().map(|&column| determined[column]).sum(), basis[0]),
            };
            let fitting = (0..pool.len()).filter(|&piece| pool[piece].len() == wanted);
            let basis = pool.swap_remove(fitting.min_by_key(|&piece| cost(&pool[piece]))?);
            let span = self.span(&basis);
            work = work.saturating_add(span.len().saturating_mul(used.len()));
            if work <= MAX_WEIGHING && index + 1 < digits.len() {
                for &new in &span {
                    for &old in &used {
                        determined[self.field.add(new, old)] += 1;
                    }
                }
            }
            used.push_all(span);
            bases.push(basis);
        }
        Some(bases)
    }

    /// Cuts a subspace into one of `small` dimensions less, and many of `small` dimensions, with no
    /// column shared or left over. `small` is at most half.
    fn split(&self, basis: &[usize], small: usize) -> Vec<Basis> {
        let (head, tail) = basis.split_at(small);
        let (field, tails) = (Field::at_least(self.prime.pow(tail.len() as u32)), self.span(tail));
        let mut pieces = vec![tail.to_vec()];
        for slope in 0..field.order {
            let lifted = |(digit, &column): (usize, &usize)| match field
                .multiply(slope, self.prime.pow(digit as u32))
            {
                0 => column,
                image => self.field.add(column, tails[image - 1]),
            };
            pieces.push(head.iter().enumerate().map_to_vec(lifted));
        }
        pieces
    }

    /// Each sum of multiples of `basis` but zero, in the counting order of the multipliers.
    fn span(&self, basis: &[usize]) -> Vec<usize> {
        let mut span = vec![0];
        for &column in basis {
            let known = span.len();
            for index in 0..known * (self.prime - 1) {
                span.push(self.field.add(span[index], column));
            }
        }
        span.split_off(1)
    }

    fn rows(&self, bases: &[Basis]) -> Vec<Row> {
        let vector = |&column: &usize| {
            (0..self.dimension)
                .rev()
                .map_to_vec(|digit| column / self.prime.pow(digit) % self.prime)
        };
        let columns = bases.iter().flatten().map_to_vec(vector);
        let mut rows = Field::at_least(self.prime).array(self.dimension as usize, &columns);
        for row in &mut rows {
            let mut digits = row.iter();
            let mut level = |basis: &Basis| {
                digits.by_ref().take(basis.len()).fold(0, |level, digit| level * self.prime + digit)
            };
            *row = bases.iter().map_to_vec(&mut level);
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn columns(dimension: u32, digits: &[u32]) -> Vec<Vec<usize>> {
        let space = VectorSpace::new(2, dimension);
        let mut groups: Vec<_> =
            space.allot(digits).unwrap().iter().map(|basis| space.span(basis)).collect();
        groups.iter_mut().for_each(|group| group.sort_unstable());
        groups.sort();
        groups
    }

    #[test]
    fn l4_is_the_published_one() {
        assert_eq!(array(&[2; 3], 100).unwrap(), [[0, 0, 0], [1, 0, 1], [0, 1, 1], [1, 1, 0]]);
    }

    #[test]
    fn two_level_arrays_have_the_parity_of_row_and_column() {
        for dimension in 2..=5 {
            let (space, count) = (VectorSpace::new(2, dimension), (1 << dimension) - 1);
            let bases = space.allot(&vec![1; count]).unwrap();
            for (index, row) in space.rows(&bases).iter().enumerate() {
                let parity = |basis: &Basis| (index & basis[0]).count_ones() as usize % 2;
                assert_eq!(*row, bases.iter().map(parity).collect::<Row>());
            }
        }
    }

    #[test]
    fn l16_merges_into_the_five_published_groups() {
        assert_eq!(
            columns(4, &[2; 5]),
            [[1, 2, 3], [4, 8, 12], [5, 10, 15], [6, 11, 13], [7, 9, 14]]
        );
    }

    #[test]
    fn four_flags_in_l8_take_the_columns_that_cover_every_triple() {
        assert_eq!(columns(3, &[1; 4]), [[1], [2], [4], [7]]);
    }
}
