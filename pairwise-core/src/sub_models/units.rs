//! The parts between which a model with sub-models is combined, and what that asks to be covered.

use std::collections::BTreeSet;

use crate::Group;

/// Sets of parameters that may be spelled out one by one between sub-models.
pub const MAX_CHOICES: usize = 50_000;

/// A sub-model, or a parameter outside all of them.
#[derive(Debug)]
pub struct Unit {
    /// Its members.
    pub parameters: Vec<usize>,
    /// What to cover inside a sub-model. Empty for a lone parameter.
    pub(super) inner: Vec<Group>,
    /// The lowest strength inside: any so many of its values meet in one of its rows.
    depth: usize,
    /// The strength at which it is combined with other units.
    strength: usize,
}

impl Unit {
    /// A parameter that is in no sub-model.
    pub fn parameter(parameter: usize, strength: usize) -> Self {
        Unit { parameters: vec![parameter], inner: Vec::new(), depth: usize::MAX, strength }
    }

    /// A sub-model of at least one member, each given as a parameter and its strength inside.
    pub fn sub_model(members: Vec<(usize, usize)>, strength: usize) -> Self {
        let parameters: Vec<usize> = members.iter().map(|member| member.0).collect();
        let inner = levels(members);
        let lowest = inner[0].strength;
        let depth = if lowest == parameters.len() { usize::MAX } else { lowest };
        Unit { parameters, inner, depth, strength }
    }
}

/// For each strength in use, the members with at least that strength, lowest first. The first group
/// has every member, and none is implied by the one before it.
fn levels(strengths: Vec<(usize, usize)>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for level in strengths.iter().map(|&(_, strength)| strength).collect::<BTreeSet<_>>() {
        let reaching = strengths.iter().filter(|&&(_, own)| own >= level);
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
    levels(units.iter().map(|unit| unit.strength).enumerate().collect())
}

/// A model's strength and groups: all that is asked inside each sub-model, and each combination of
/// one value from each of several units. `None` if that takes over [`MAX_CHOICES`] groups.
pub fn requirement(units: &[Unit]) -> Option<(usize, Vec<Group>)> {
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
    Some((strength, groups))
}

/// Each choice of `size` units and one parameter of each.
fn one_from_each(units: &[&Unit], size: usize) -> Option<Vec<Vec<usize>>> {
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
                return None;
            }
        }
        choices = longer;
    }
    Some(choices.into_iter().map(|(chosen, _)| chosen).collect())
}
