//! Constructions for any strength.

use super::field::Field;
use crate::Row;
use crate::collect::IteratorExt;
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

/// An orthogonal array of any `order` whose prime-power factors each allow `count` columns. A row
/// pairs one row of each factor's array, and reads their symbols as digits (MacNeish).
pub(super) fn orthogonal(mut order: usize, strength: usize, count: usize) -> Option<Vec<Row>> {
    let mut rows = vec![vec![0; count]];
    while order > 1 {
        let field = (2..=order)
            .rev()
            .filter(|&factor| order.is_multiple_of(factor))
            .find_map(Field::new)?;
        if field.order <= strength || field.order + 1 < count {
            return None;
        }
        let digits = polynomials(&field, strength, count);
        let append = |row: &Row, digits: &Row| {
            row.iter().zip(digits).map_to_vec(|(high, low)| high * field.order + low)
        };
        rows = rows
            .iter()
            .flat_map(|row| digits.iter().map(|digits| append(row, digits)))
            .collect_vec();
        order /= field.order;
    }
    Some(rows)
}

/// Bush's orthogonal array: the values of each polynomial of a degree below `strength`. A field of
/// order q gives q + 1 columns, and q + 2 at strength 3 when q is even.
pub(super) fn polynomials(field: &Field, strength: usize, count: usize) -> Vec<Row> {
    let elements = (0..=field.order).take(count);
    let mut columns = elements.map_to_vec(|element| field.curve_point(element, strength));
    if strength == 3 && field.order.is_multiple_of(2) {
        columns.push(vec![0, 1, 0]);
    }
    field.array(strength, &columns)
}
