//! The fewest rows that a part could have: the most feasible combinations in one of its sets.

use super::part::Part;
use super::product::for_each_feasible;
use crate::coverage::for_each_set;
use crate::coverage::measure::{CountedRow, NO_ROW, find_first_rows};
use crate::{Error, Row};

/// A bound that is known before any row is made, so that a request that cannot fit is refused at
/// once. It counts the set that would be the largest without rules.
pub(super) fn beforehand(part: &mut Part, max_rows: usize) -> Result<usize, Error> {
    part.extent.check()?;
    let (largest_set, mut count) = (part.extent.largest_set.clone(), 0);
    for_each_feasible(part, &largest_set, max_rows, &mut |_| count += 1)?;
    Ok(count)
}

/// The exact bound, given the one from [`beforehand`] and `rows` that cover all that is feasible.
pub(super) fn attained(part: &Part, rows: &[Row], mut bound: usize) -> usize {
    if bound as u128 >= part.extent.rows {
        return bound;
    }
    let rows: Vec<CountedRow<'_>> = rows.iter().map(|row| (0, &row[..], None)).collect();
    let mut first = Vec::new();
    for_each_set(&part.demands, &mut |set| {
        if set.iter().map(|&parameter| part.sizes[parameter]).product::<usize>() > bound {
            find_first_rows(&part.sizes, set, &rows, &mut first);
            bound = bound.max(first.iter().filter(|&&row| row != NO_ROW).count());
        }
    });
    bound
}
