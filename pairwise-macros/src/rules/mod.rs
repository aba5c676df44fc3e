//! The attributes that shape the plan: `exclude`, `require`, `include`, `strength` and
//! `known_failure`, turned into the core's terms.

mod arithmetic;
mod condition;
mod pattern;
mod subject;

use pairwise_core::{Combination, Condition, Group, Model};

use crate::error::{error, Errors, Result};
use crate::suite::{strength, Suite};
use crate::syntax::{split, text, Attribute, Grammar, Kind, Token};
use condition::Reader;
pub(crate) use condition::{picking, Hazard};
use subject::Subjects;

/// What one `exclude`, `require` or `known_failure` says.
pub(crate) struct Rule<'a> {
    pub(crate) attribute: &'a Attribute,
    /// What every ordinary case satisfies.
    pub(crate) condition: Condition,
    /// Where its arithmetic has no result.
    pub(crate) hazards: Vec<Hazard>,
    /// Whether it names a value that `#[cfg]` removed.
    pub(crate) names_removed: bool,
}

pub(crate) struct Include<'a> {
    pub(crate) attribute: &'a Attribute,
    pub(crate) values: Combination,
}

#[derive(Default)]
pub(crate) struct Rules<'a> {
    /// `exclude` and `require`.
    pub(crate) constraints: Vec<Rule<'a>>,
    pub(crate) known_failures: Vec<Rule<'a>>,
    pub(crate) includes: Vec<Include<'a>>,
    pub(crate) groups: Vec<Group>,
}

impl<'a> Rules<'a> {
    /// `model` holds the suite's parameters.
    pub(crate) fn read(suite: &Suite<'a>, model: &Model) -> Result<Self> {
        let mut rules = Rules::default();
        if suite.attributes.rules.is_empty() {
            return Ok(rules);
        }
        let subjects = Subjects::new(suite);
        let mut errors = Errors::default();
        for attribute in &suite.attributes.rules {
            errors.keep(rules.add(attribute, &subjects, model));
        }
        errors.check()?;
        Ok(rules)
    }

    fn add(&mut self, attribute: &'a Attribute, subjects: &Subjects, model: &Model) -> Result<()> {
        let path = attribute.path.as_str();
        match path {
            "include" => self.includes.extend(include(attribute, subjects)?),
            "strength" => self.groups.push(group(attribute, subjects)?),
            _ => {
                let usage = format!("{path}(a == 1 && !b)");
                let tokens = match split(attribute.arguments(&usage)?, ",", Grammar::Expression)[..]
                {
                    [tokens] if !tokens.is_empty() => tokens,
                    _ => return Err(attribute.misused(&usage)),
                };
                let mut reader = Reader::new(subjects, model);
                let written = reader.condition(tokens, attribute.contents())?;
                let rule = Rule {
                    attribute,
                    condition: if path == "require" { written } else { !written },
                    hazards: reader.hazards,
                    names_removed: reader.names_removed,
                };
                match path {
                    "known_failure" => self.known_failures.push(rule),
                    _ => self.constraints.push(rule),
                }
            }
        }
        Ok(())
    }
}

/// `None` when it names a value that `#[cfg]` removed.
fn include<'a>(attribute: &'a Attribute, subjects: &Subjects) -> Result<Option<Include<'a>>> {
    const USAGE: &str = "include(a = 1, b = true)";
    let mut values = Combination::new();
    let mut named = Vec::new();
    let mut active = true;
    let assignments = split(attribute.arguments(USAGE)?, ",", Grammar::Expression);
    for assignment in &assignments {
        let (name, value) = match assignment {
            [name, equals, value @ ..] if equals.is("=") && !value.is_empty() => (name, value),
            [] => return Err(attribute.misused(USAGE)),
            _ => return Err(error(assignment, "write this as `name = value`")),
        };
        let subject = subjects.parameter(name)?;
        if named.contains(&subject.parameter) {
            return Err(error(assignment, &format!("`{}` is given twice: keep one", name.text)));
        }
        named.push(subject.parameter);
        match subject.listed(value)?.first() {
            Some(&value) => insert_in_order(&mut values, (subject.parameter, value)),
            None => active = false,
        }
    }
    if assignments.is_empty() {
        return Err(attribute.misused(USAGE));
    }
    Ok(active.then_some(Include { attribute, values }))
}

/// The core takes a combination in the order of its parameters.
pub(crate) fn insert_in_order(combination: &mut Combination, cell: (usize, usize)) {
    combination.insert(combination.partition_point(|earlier| earlier.0 < cell.0), cell);
}

fn group(attribute: &Attribute, subjects: &Subjects) -> Result<Group> {
    const USAGE: &str = "strength(3, a, b, c, d)";
    let parts: Vec<&[Token]> = split(attribute.arguments(USAGE)?, ",", Grammar::Expression);
    let (written, names) = match parts.split_first() {
        Some((written, names)) if !names.is_empty() && !written.is_empty() => (written, names),
        _ => {
            let message = format!(
                "name the arguments, as in `#[{USAGE}]`, \
                 or raise the whole suite with `#[pairwise_test(strength = 3)]`"
            );
            return Err(attribute.error(&message));
        }
    };
    let strength = strength(&text(written))
        .ok_or_else(|| error(written, "the strength comes first, and is 1 to 6, or `all`"))?;
    let mut parameters = Vec::new();
    for name in names {
        let parameter = match name {
            [name] if name.kind == Kind::Word => subjects.parameter(name)?.parameter,
            _ => return Err(attribute.misused(USAGE)),
        };
        if parameters.contains(&parameter) {
            return Err(error(name, &format!("`{}` is given twice: keep one", text(name))));
        }
        parameters.push(parameter);
    }
    parameters.sort_unstable();
    Ok(Group { strength: strength.min(parameters.len()), parameters })
}
