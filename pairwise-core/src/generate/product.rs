//! Lists the combinations of some parameters that the rules allow.

use super::part::Part;
use crate::collect::IteratorExt;
use crate::model::FREE;
use crate::{Combination, Error, Row};

/// Visits each feasible combination of `parameters`, or refuses if there are more than `max_rows`.
/// A start that the rules forbid is not followed, so few rows in a vast product are found quickly.
pub(super) fn for_each_feasible(
    part: &mut Part,
    parameters: &[usize],
    max_rows: usize,
    visit: &mut dyn FnMut(&Combination),
) -> Result<(), Error> {
    let unconstrained = parameters.iter().filter(|&&p| !part.checker.solver.constrained[p]);
    let at_least = unconstrained.fold(1u128, |rows, &p| rows.saturating_mul(part.sizes[p] as u128));
    if at_least > max_rows as u128 {
        return Err(Error::TooManyRows { at_least, limit: max_rows });
    }
    let (mut cells, mut count) = (Combination::new(), 0);
    loop {
        let is_feasible = part.checker.admits(&cells)?;
        if is_feasible && cells.len() < parameters.len() {
            cells.push((parameters[cells.len()], 0));
            continue;
        }
        if is_feasible {
            count += 1;
            if count > max_rows {
                return Err(Error::TooManyRows { at_least: count as u128, limit: max_rows });
            }
            visit(&cells);
        }
        while cells.pop_if(|cell| cell.1 + 1 == part.sizes[cell.0]).is_some() {}
        match cells.last_mut() {
            Some(cell) => cell.1 += 1,
            None => return Ok(()),
        }
    }
}

/// Every row that the rules allow, after one for each include.
pub(super) fn full_product(part: &mut Part, max_rows: usize) -> Result<Vec<Row>, Error> {
    let all = (0..part.sizes.len()).collect_vec();
    let mut rows = Vec::new();
    for include in &part.includes {
        let mut row = vec![FREE; all.len()];
        part.checker.solver.solve(include, &mut row)?;
        rows.push(row);
    }
    for_each_feasible(part, &all, max_rows, &mut |cells| {
        rows.push(cells.iter().map_to_vec(|cell| cell.1));
    })?;
    Ok(rows)
}
