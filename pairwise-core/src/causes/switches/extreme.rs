//! The two values of a switch, and the rows with the most of either.

use crate::{Checker, Error, Row};

/// The value of a switch that is off.
pub const OFF: usize = 0;
/// The value of a switch that is on.
pub const ON: usize = 1;

/// The allowed row with `fixed` in which no more switches could be set to `value`. Those that
/// have that value in `near` are set first. `None` if `fixed` is not feasible.
///
/// # Errors
/// When the rules are too hard.
pub fn extreme(
    checker: &mut Checker,
    fixed: &[(usize, usize)],
    value: usize,
    near: &[usize],
) -> Result<Option<Row>, Error> {
    // Under implications alone there is just one such row, which few questions find.
    let Some(row) = checker.complete(fixed, &vec![value; near.len()])? else { return Ok(None) };
    let mut has_choice = false;
    for switch in (0..row.len()).filter(|&switch| row[switch] != value) {
        has_choice = has_choice || checker.feasible(&[fixed, &[(switch, value)]].concat())?;
    }
    if !has_choice {
        return Ok(Some(row));
    }
    let (first, rest): (Vec<usize>, Vec<usize>) = (0..near.len()).partition(|&p| near[p] == value);
    let mut cells = fixed.to_vec();
    for switch in first.into_iter().chain(rest) {
        cells.push((switch, value));
        if !checker.feasible(&cells)? {
            cells.pop();
        }
    }
    checker.complete(&cells, near)
}
