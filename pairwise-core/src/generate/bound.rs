//! The fewest rows that a part could have: the most feasible combinations in one of its sets.

use super::class::Class;
use super::part::Part;
use super::product::for_each_feasible;
use crate::collect::{IteratorExt, VecExt};
use crate::coverage::columns::{Columns, NO_ROW};
use crate::coverage::for_each_set;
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
    if bound as u128 >= part.extent.rows || Class::of(part) != Class::Usual {
        return bound;
    }
    let columns = Columns::new(&part.sizes, rows, (0..rows.len()).map_to_vec(|row| (row, None)));
    let (mut first, has_optional) = (Vec::new(), part.model.has_optional());
    for_each_set(&part.demands, &mut |set| {
        if set.iter().map(|&parameter| part.sizes[parameter]).product::<usize>() > bound {
            columns.find_first_rows(set, &mut first);
            let lacks_one =
                |row: &Row| set.iter().any(|&p| part.model.parameters[p][row[p]].absent);
            first.keep_where(|&row| {
                row != NO_ROW && !(has_optional && lacks_one(&rows[row as usize]))
            });
            bound = bound.max(first.len());
        }
    });
    bound
}
