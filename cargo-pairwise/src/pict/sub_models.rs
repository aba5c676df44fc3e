//! Sub-model lines: `{ P1, P2, … } [@ N]`.

use std::collections::HashSet;

use super::Parameters;
use crate::problem::{Exit, Result, Warnings};
use crate::source::Source;
use crate::text::counted;

#[derive(Debug)]
pub(crate) struct SubModel {
    /// In ascending order, and never empty.
    pub(crate) parameters: Vec<usize>,
    pub(crate) order: Option<usize>,
}

pub(super) fn parse(
    source: &Source,
    parameters: &Parameters<'_>,
    line: &str,
    warnings: &mut Warnings,
) -> Result<SubModel> {
    let refuse = |part: &str, message: &str, help: &str| {
        source.about(part, message).help(help).fail(Exit::Model)
    };
    let form = "a sub-model is one line, such as `{ OS, Browser } @ 2`";
    let Some(inside) = line.strip_prefix('{') else {
        let help = "the order is: parameters, then sub-models, then rules";
        return Err(refuse(line, "expected a sub-model or a rule", help));
    };
    let (names, tail) =
        inside.split_once('}').ok_or_else(|| refuse(line, "this `{` is never closed", form))?;

    let split = |separator: char| names.split(separator).map(str::trim).filter(|n| !n.is_empty());
    let commas_work = split(',').all(|name| parameters.find(name).is_some());
    let (mut members, mut seen) = (Vec::new(), HashSet::new());
    for name in split(if commas_work { ',' } else { parameters.syntax.value_separator }) {
        let Some(parameter) = parameters.find(name) else {
            let problem = source.about(name, format!("no parameter is named `{name}`"));
            return Err(parameters.suggest(problem, name).fail(Exit::Model));
        };
        if seen.insert(parameter) {
            members.push(parameter);
        } else {
            warnings.push(source.about(name, format!("`{name}` is in this sub-model already")));
        }
    }
    members.sort_unstable();
    if members.is_empty() {
        return Err(refuse(line, "this sub-model names no parameter", form));
    }

    let tail = tail.split('#').next().unwrap_or(tail).trim();
    let order = match tail.strip_prefix('@').map(|number| number.trim().parse::<usize>()) {
        None if tail.is_empty() => None,
        Some(Ok(order)) if (1..=members.len()).contains(&order) => Some(order),
        Some(_) => {
            let size = members.len();
            let help = format!("it has {}: give 1 to {size}", counted(size, "parameter"));
            return Err(refuse(tail, "this is not an order that the sub-model can have", &help));
        }
        None => return Err(refuse(tail, "expected `@` and an order, or nothing", form)),
    };
    Ok(SubModel { parameters: members, order })
}
