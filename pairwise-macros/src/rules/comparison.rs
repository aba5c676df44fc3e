//! A comparison that is worked out for each combination of the values that it mentions.

use std::borrow::Cow;
use std::cmp::Ordering;

use pairwise_core::sorting::distinct;
use pairwise_core::suite::ANSWERS;
use pairwise_core::{Condition, Model, Shape, Value};
use syn::{BinOp, ExprBinary};

use crate::error::{error, Result};
use crate::values::Term;

/// The rows in which `comparison` is true, and those in which it has no answer.
pub(super) fn tabulate(
    model: &Model,
    comparison: &ExprBinary,
    [left, right]: [&Term; 2],
) -> Result<(Condition, Option<Condition>)> {
    let refusal = match (left.sample(), right.sample()) {
        (Some(a), Some(b)) if a.is_comparable_with(&b) => None,
        (Some(_), Some(_)) => Some("the two sides are of different types: compare like with like"),
        _ => Some("arithmetic needs numbers of one kind: convert with `as`, as in `size as f64`"),
    };
    if let Some(message) = refusal {
        return Err(error(comparison, message));
    }
    let mut parameters = Vec::new();
    find_parameters(left, &mut parameters);
    find_parameters(right, &mut parameters);
    let parameters = distinct(parameters);

    let mut model = Cow::Borrowed(model);
    if let Some(&question) = parameters.last().filter(|&&last| last >= model.parameters.len()) {
        model.to_mut().parameters.resize(question + 1, vec![Value::default(); ANSWERS]);
    }
    let mut row = vec![0; model.parameters.len()];
    let mut table = |test: &mut dyn FnMut(Option<Option<Ordering>>) -> bool| {
        let condition = Condition::from_fn(&model, &parameters, |values| {
            parameters.iter().zip(values).for_each(|(&parameter, &value)| row[parameter] = value);
            test(left.exact_value(&row).zip(right.exact_value(&row)).map(|(a, b)| a.compare(&b)))
        });
        let message =
            "this comparison spans too many combinations of values: split it into several";
        condition.map_err(|_| error(comparison, message))
    };
    let mut is_partial = false;
    let truth = table(&mut |answer| {
        is_partial |= answer.is_none();
        answer.is_some_and(|order| accepts(&comparison.op, order))
    })?;
    Ok((truth, is_partial.then(|| table(&mut |answer| answer.is_none())).transpose()?))
}

/// A NaN has no `order`.
fn accepts(operator: &BinOp, order: Option<Ordering>) -> bool {
    match operator {
        BinOp::Eq(_) => order == Some(Ordering::Equal),
        BinOp::Ne(_) => order != Some(Ordering::Equal),
        BinOp::Lt(_) => order.is_some_and(Ordering::is_lt),
        BinOp::Le(_) => order.is_some_and(Ordering::is_le),
        BinOp::Gt(_) => order.is_some_and(Ordering::is_gt),
        _ => order.is_some_and(Ordering::is_ge),
    }
}

fn find_parameters(term: &Term, found: &mut Vec<usize>) {
    match term {
        Term::Constant(_) => {}
        Term::Argument(parameter, _) => found.push(*parameter),
        Term::Truth(condition) => find_in_condition(condition, found),
        Term::Negated(term) | Term::Inverted(term) | Term::Cast(term, _) => {
            find_parameters(term, found)
        }
        Term::Binary(left, _, right) => {
            find_parameters(left, found);
            find_parameters(right, found);
        }
    }
}

fn find_in_condition(condition: &Condition, found: &mut Vec<usize>) {
    match condition.shape() {
        Shape::OneOf { parameter, .. } => found.push(parameter),
        Shape::All(parts) | Shape::Any(parts) => {
            parts.iter().for_each(|it| find_in_condition(it, found))
        }
    }
}
