//! Finds one row for a condition.

use crate::{Checker, Condition, Error, Model, Row};

/// An allowed row that has the `fixed` values and satisfies `condition`. Its other values are valid.
pub(super) fn find_row(
    model: &Model,
    condition: &Condition,
    fixed: &[(usize, usize)],
) -> Result<Option<Row>, Error> {
    let mut model = Model { includes: Vec::new(), ..model.clone() };
    // A checker needs some row of valid values, and `condition` may leave none.
    let mut invalid = 0;
    for &(parameter, value) in fixed {
        invalid += usize::from(std::mem::take(&mut model.parameters[parameter][value].invalid));
    }
    if invalid > 1 {
        return Ok(None);
    }
    model.rules.push(condition.clone());
    match Checker::new(&model) {
        Ok(mut checker) => checker.complete(fixed, &vec![0; model.parameters.len()]),
        Err(Error::Unsatisfiable { .. }) => Ok(None),
        Err(error) => Err(error),
    }
}

/// An allowed row that satisfies `condition`, with an invalid value only if it needs one.
pub(super) fn find_any_row(model: &Model, condition: &Condition) -> Result<Option<Row>, Error> {
    let mut row = find_row(model, condition, &[])?;
    for cell in model.invalid_values() {
        if row.is_none() {
            row = find_row(model, condition, &[cell])?;
        }
    }
    Ok(row)
}
