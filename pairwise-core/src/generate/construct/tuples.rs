//! Constructions for any strength.

use super::field::Field;
use crate::Row;
use crate::subsets::advance;

/// The optimum for one parameter more than the strength, given `sizes` that do not rise: every
/// combination of the others, and their sum.
pub(super) fn checksum(sizes: &[usize], strength: usize) -> Vec<Row> {
    let (mut values, mut rows) = (vec![0; strength], Vec::new());
    loop {
        let sum = values.iter().sum::<usize>() % sizes[strength - 1];
        rows.push([&values[..], &[sum]].concat());
        if !advance(&mut values, &sizes[..strength]) {
            return rows;
        }
    }
}

/// Bush's orthogonal array: the values of each polynomial of a degree below `strength`. A field of
/// order q gives q + 1 columns, and q + 2 at strength 3 when q is even.
pub(super) fn polynomials(field: &Field, strength: usize, count: usize) -> Vec<Row> {
    let elements = (0..=field.order).take(count);
    let mut columns: Vec<_> =
        elements.map(|element| field.curve_point(element, strength)).collect();
    if strength == 3 && field.order.is_multiple_of(2) {
        columns.push(vec![0, 1, 0]);
    }
    field.array(strength, &columns)
}
