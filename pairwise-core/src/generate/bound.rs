//! The fewest rows that a part could have: the most feasible combinations in one of its sets.

use super::part::{Class, Part};
use super::product::for_each_feasible;
use crate::coverage::for_each_set;
use crate::coverage::measure::{CountedRow, NO_ROW, find_first_rows};
use crate::{Error, Model, Row};

/// A bound that is known before any row is made, so that a request that cannot fit is refused at
/// once. It counts the set that would be the largest without rules.
pub(super) fn beforehand(part: &mut Part, max_rows: usize) -> Result<usize, Error> {
    part.extent.check()?;
    let (largest_set, mut count) = (part.extent.largest_set.clone(), 0);
    let model = Model { parameters: part.model.parameters.clone(), ..Model::new([]) };
    for_each_feasible(part, &largest_set, max_rows, &mut |cells| {
        count += usize::from(model.exists(cells));
    })?;
    Ok(count)
}

/// The exact bound, given the one from [`beforehand`] and `rows` that cover all that is feasible.
/// A large part keeps the first bound: it is far above either, and has too many sets to look at.
pub(super) fn attained(part: &Part, rows: &[Row], mut bound: usize) -> usize {
    if bound as u128 >= part.extent.rows || part.class() != Class::Usual {
        return bound;
    }
    let rows: Vec<CountedRow<'_>> = rows.iter().map(|row| (0, &row[..], None)).collect();
    let mut first = Vec::new();
    for_each_set(&part.demands, &mut |set| {
        if set.iter().map(|&parameter| part.sizes[parameter]).product::<usize>() > bound {
            let mut rows = &rows;
            let mut whole;
            if set.iter().any(|&p| part.model.is_optional(p)) {
                whole = rows.clone();
                whole.retain(|row| !set.iter().any(|&p| part.model.parameters[p][row.1[p]].absent));
                rows = &whole;
            }
            find_first_rows(&part.sizes, set, rows, &mut first);
            bound = bound.max(first.iter().filter(|&&row| row != NO_ROW).count());
        }
    });
    bound
}
