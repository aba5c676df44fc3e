//! How much there is to read in a formula. Only comparisons of these numbers mean anything.

use crate::causes::form::Form;
use crate::causes::formula::{Clause, Formula};
use crate::{Model, Scale};

/// Anything longer is no short form.
pub(super) const MAX_SHORT: usize = 110;

const LINE: usize = 10;
const VALUE: usize = 10;
const FURTHER_VALUE: usize = 4;
const EXCEPTION: usize = 6;
/// "Unless it is not" is hard to follow, and two lines are better.
const DOUBLE_NEGATIVE: usize = 14;
/// So is "any values, unless", a little.
const NO_BASE: usize = 5;

pub(super) fn of_form(form: &Form, values: &[usize]) -> usize {
    match form {
        Form::OneOf => VALUE + FURTHER_VALUE * (values.len() - 1),
        Form::NoneOf(others) => VALUE + 2 + FURTHER_VALUE * (others.len() - 1),
        Form::Range(Some(_), Some(_)) | Form::Multiples(..) => VALUE + 5,
        Form::Range(..) => VALUE + 2,
    }
}

pub(super) fn of_formula(model: &Model, scales: &[Scale], formula: &Formula) -> usize {
    let of_clauses = |clauses: &[Clause], negative: usize| {
        clauses.iter().fold(0, |length, clause| match clause {
            Clause::In(p, values) => {
                let size = model.present(*p);
                let form = Form::of(&scales[*p], size, values);
                let is_negative = values.len() > 1 && values.len() + 1 == size;
                length + of_form(&form, values) + if is_negative { negative } else { 0 }
            }
            Clause::Related(relation, _) => length + if relation.step.is_some() { 28 } else { 16 },
        })
    };
    let mut length =
        LINE + if formula.all.is_empty() { NO_BASE } else { of_clauses(&formula.all, 0) };
    formula
        .unless
        .iter()
        .for_each(|clauses| length += EXCEPTION + of_clauses(clauses, DOUBLE_NEGATIVE));
    formula.either.iter().for_each(|clauses| length += LINE + of_clauses(clauses, 0));
    length
}
