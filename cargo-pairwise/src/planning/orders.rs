//! What a model's orders ask for: `/o`, `Name @ N`, `$Result` and `{ … } @ N`, as the core's groups.

use std::collections::BTreeSet;

use pairwise_core::Group;

use crate::pict::Pict;
use crate::problem::{Exit, Problem, Result};

/// Sets of parameters that may be spelled out one by one between sub-models.
const MAX_CHOICES: usize = 50_000;

/// A sub-model, or a parameter outside all of them. `/o` counts units.
#[derive(Debug)]
pub(super) struct Unit {
    pub(super) parameters: Vec<usize>,
    /// What to cover inside a sub-model. Empty for a lone parameter.
    pub(super) inner: Vec<Group>,
    /// The lowest order inside: any so many of its values meet in one of its rows.
    depth: usize,
    pub(super) order: usize,
}

pub(super) fn units(pict: &Pict<'_>, order: usize) -> Vec<Unit> {
    let list = &pict.parameters.list;
    let order_of = |parameter: usize, default: usize| match &list[parameter] {
        result if result.is_result() => 1,
        input => input.order.unwrap_or(default),
    };
    let mut grouped = vec![false; list.len()];
    let mut units = Vec::new();
    for sub_model in &pict.sub_models {
        let (parameters, default) =
            (sub_model.parameters.clone(), sub_model.order.unwrap_or(order));
        let inner = levels(parameters.iter().map(|&p| (p, order_of(p, default))).collect());
        let depth =
            if inner[0].strength == parameters.len() { usize::MAX } else { inner[0].strength };
        for &parameter in &parameters {
            grouped[parameter] = true;
        }
        units.push(Unit { parameters, inner, depth, order });
    }
    for parameter in (0..list.len()).filter(|&parameter| !grouped[parameter]) {
        let (parameters, order) = (vec![parameter], order_of(parameter, order));
        units.push(Unit { parameters, inner: Vec::new(), depth: usize::MAX, order });
    }
    units
}

/// For each order in use, the members with at least that order, lowest first. The first group
/// holds every member, and none is implied by the one before it.
pub(super) fn levels(orders: Vec<(usize, usize)>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for level in orders.iter().map(|&(_, order)| order).collect::<BTreeSet<_>>() {
        let reaching = orders.iter().filter(|&&(_, order)| order >= level);
        let parameters: Vec<usize> = reaching.map(|&(member, _)| member).collect();
        let strength = level.min(parameters.len());
        if groups.last().is_none_or(|lower| lower.strength < strength) {
            groups.push(Group { parameters, strength });
        }
    }
    groups
}

/// The levels between units, with a unit's index in place of a parameter's.
pub(super) fn between(units: &[Unit]) -> Vec<Group> {
    levels(units.iter().map(|unit| unit.order).enumerate().collect())
}

/// A model's strength and groups: all that is asked inside each sub-model, and each combination of
/// one value from each of several units.
pub(super) fn requirement(units: &[Unit]) -> Result<(usize, Vec<Group>)> {
    let (mut strength, mut groups) = (0, Vec::new());
    for level in between(units) {
        let members = level.parameters.iter().map(|&unit| &units[unit]);
        // A deep unit can give any of its parameters to a combination, and a shallow one just one.
        let (deep, shallow): (Vec<&Unit>, Vec<&Unit>) =
            members.partition(|unit| unit.depth >= level.strength);
        if deep.len() == units.len() {
            strength = level.strength;
            continue;
        }
        for chosen in one_from_each(&shallow, level.strength.min(shallow.len()))? {
            let parameters = deep.iter().flat_map(|unit| &unit.parameters).copied().chain(chosen);
            let parameters: Vec<usize> = parameters.collect::<BTreeSet<_>>().into_iter().collect();
            groups.push(Group { strength: level.strength.min(parameters.len()), parameters });
        }
    }
    groups.extend(
        units.iter().flat_map(|unit| &unit.inner).filter(|g| g.strength > strength).cloned(),
    );
    Ok((strength, groups))
}

/// Each choice of `size` units and one parameter of each.
fn one_from_each(units: &[&Unit], size: usize) -> Result<Vec<Vec<usize>>> {
    // Each partial choice, with the first unit that may still join it.
    let mut choices = vec![(Vec::new(), 0)];
    for left in (0..size).rev() {
        let mut longer = Vec::new();
        for (chosen, first) in &choices {
            for (index, unit) in units.iter().enumerate().take(units.len() - left).skip(*first) {
                longer.extend(
                    unit.parameters.iter().map(|&p| ([&chosen[..], &[p]].concat(), index + 1)),
                );
            }
            if longer.len() > MAX_CHOICES {
                let message = format!(
                    "the order joins over {MAX_CHOICES} sets of these sub-models' parameters"
                );
                return Err(Problem::new(message)
                    .help("lower the order, or raise theirs to match it")
                    .fail(Exit::Generation));
            }
        }
        choices = longer;
    }
    Ok(choices.into_iter().map(|(chosen, _)| chosen).collect())
}
