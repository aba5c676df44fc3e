//! A comparison that is worked out for each combination of the values that it mentions.

use std::borrow::Cow;
use std::cmp::Ordering;

use pairwise_core::sorting::distinct;
use pairwise_core::suite::ANSWERS;
use pairwise_core::{Condition, Model, Shape, Value};
use syn::{BinOp, ExprBinary};

use crate::error::{mistake, RuleResult};
use crate::values::Term;

/// The rows in which a comparison is true, and those in which it has no answer.
type Table = (Condition, Option<Condition>);

/// The most arguments in one comparison whose width of floats the source does not show.
const MAX_UNKNOWN_WIDTHS: usize = 6;

/// Refuses a comparison whose result depends on such a width.
pub(super) fn tabulate(
    model: &Model,
    comparison: &ExprBinary,
    mut sides: [Term; 2],
) -> RuleResult<Table> {
    let (mut parameters, mut of_unknown_width) = (Vec::new(), Vec::new());
    for side in &mut sides {
        side.for_each_leaf(&mut |leaf| match leaf {
            Term::Argument { parameter, list, values } => {
                parameters.push(*parameter);
                if values.iter().any(|value| value.as_f32().is_some()) {
                    of_unknown_width.push(*list);
                }
            }
            Term::Truth(condition) => find_parameters(condition, &mut parameters),
            _ => {}
        });
    }
    let (parameters, of_unknown_width) = (distinct(parameters), distinct(of_unknown_width));
    let refusal = || {
        let message = "this may have one result for `f32` and another for `f64`, and the type's \
                       name does not show which it is: write the values with a suffix, as in `0.1f32`";
        mistake(comparison, message)
    };
    if of_unknown_width.len() > MAX_UNKNOWN_WIDTHS {
        return Err(refusal());
    }
    let table = table_of(model, comparison, &sides, &parameters)?;
    // Each bit says whether one of those arguments is an `f32`.
    for narrow in 1..1u32 << of_unknown_width.len() {
        let mut sides = sides.clone();
        for (bit, &list) in of_unknown_width.iter().enumerate() {
            for side in &mut sides {
                if narrow >> bit & 1 == 1 {
                    side.narrow(list);
                }
            }
        }
        if table != table_of(model, comparison, &sides, &parameters)? {
            return Err(refusal());
        }
    }
    Ok(table)
}

fn table_of(
    model: &Model,
    comparison: &ExprBinary,
    [left, right]: &[Term; 2],
    parameters: &[usize],
) -> RuleResult<Table> {
    let refusal = match (left.sample(), right.sample()) {
        (Some(a), Some(b)) if a.is_comparable_with(&b) => None,
        (Some(_), Some(_)) => Some("the two sides are of different types: compare like with like"),
        _ => Some("arithmetic needs numbers of one kind: convert with `as`, as in `size as f64`"),
    };
    if let Some(message) = refusal {
        return Err(mistake(comparison, message));
    }
    let mut model = Cow::Borrowed(model);
    if let Some(&question) = parameters.last().filter(|&&last| last >= model.parameters.len()) {
        model.to_mut().parameters.resize(question + 1, vec![Value::default(); ANSWERS]);
    }
    let mut row = vec![0; model.parameters.len()];
    let mut table = |test: &mut dyn FnMut(Option<Option<Ordering>>) -> bool| {
        let condition = Condition::from_fn(&model, parameters, |values| {
            parameters.iter().zip(values).for_each(|(&parameter, &value)| row[parameter] = value);
            test(left.exact_value(&row).zip(right.exact_value(&row)).map(|(a, b)| a.compare(&b)))
        });
        let message =
            "this comparison spans too many combinations of values: split it into several";
        condition.map_err(|_| mistake(comparison, message))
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

fn find_parameters(condition: &Condition, found: &mut Vec<usize>) {
    match condition.shape() {
        Shape::OneOf { parameter, .. } => found.push(parameter),
        Shape::All(parts) | Shape::Any(parts) => {
            parts.iter().for_each(|it| find_parameters(it, found))
        }
    }
}
