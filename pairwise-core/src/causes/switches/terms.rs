//! Terms of switches, of which any one suffices, as one short formula.

use crate::causes::formula::{Clause, Formula};
use crate::{Checker, Combination, Condition, Error, Model};

/// A formula that has just the terms' rows, of those that `model` allows. There must be a term.
pub(super) fn formula(model: &Model, terms: &[Combination]) -> Formula {
    let plain = branches(terms);
    let is_equal = |short: &Formula| {
        let (mut model, plain, short) = (model.clone(), plain.condition(), short.condition());
        model
            .rules
            .push(!Condition::all([plain.clone().implies(short.clone()), short.implies(plain)]));
        matches!(Checker::new(&model), Err(Error::Unsatisfiable { .. }))
    };
    (terms.len() > 3).then(|| choices(terms)).filter(is_equal).unwrap_or(plain)
}

/// The terms as if they were all the ways to make a few choices, as in `(a || b) && (c || d)`.
fn choices(terms: &[Combination]) -> Formula {
    let mut choices: Vec<Combination> = terms[0].iter().map(|&cell| vec![cell]).collect();
    let lacking = |a: &Combination, b: &Combination| {
        Vec::from_iter(a.iter().copied().filter(|cell| !b.contains(cell)))
    };
    for (a, b) in terms.iter().flat_map(|a| terms.iter().map(move |b| (a, b))) {
        if let (&[old], &[new]) = (&lacking(a, b)[..], &lacking(b, a)[..])
            && let Some(choice) = choices.iter_mut().find(|choice| choice.contains(&old))
            && !choice.contains(&new)
        {
            choice.push(new);
            choice.sort_unstable();
        }
    }
    let common: Combination =
        choices.extract_if(.., |choice| choice.len() == 1).flatten().collect();
    let mut formula = Formula::of_values(&common);
    // A choice among switches that are on reads best as branches, and the others as exceptions.
    choices.sort_by_key(|choice| choice[0].1);
    for (switch, value) in choices.pop().unwrap_or_default() {
        formula.either.push(vec![Clause::In(switch, vec![value])]);
    }
    for choice in choices {
        formula.unless.push(
            choice.iter().map(|&(switch, value)| Clause::In(switch, vec![1 - value])).collect(),
        );
    }
    formula
}

/// What the terms have in common, and a branch for the rest of each.
fn branches(terms: &[Combination]) -> Formula {
    let mut common = terms[0].clone();
    common.retain(|cell| terms.iter().all(|term| term.contains(cell)));
    let mut sorted = terms.to_vec();
    sorted.sort_unstable();
    let branch = |term: &Combination| {
        let own = term.iter().filter(|cell| !common.contains(cell));
        own.map(|&(switch, value)| Clause::In(switch, vec![value])).collect::<Vec<_>>()
    };
    let mut either: Vec<_> = sorted.iter().map(branch).collect();
    if either.iter().any(Vec::is_empty) {
        either.clear();
    }
    Formula { either, ..Formula::of_values(&common) }
}
