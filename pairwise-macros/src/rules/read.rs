//! Reads each of a suite's rules.

use pairwise_core::{Combination, Condition, Group, Model};
use proc_macro2::{Ident, TokenTree};
use syn::ext::IdentExt;
use syn::{Attribute, Expr, Token};

use super::condition::{Reader, Undefined};
use super::matching::{Assumption, Matcher};
use super::parse;
use super::subject::Subjects;
use crate::error::{error, given_twice, Errors, Result};
use crate::suite::{strength, Suite};
use crate::syntax::{list, AttributeExt};

/// What one `exclude`, `require` or `known_failure` says.
pub(crate) struct Rule<'a> {
    pub(crate) attribute: &'a Attribute,
    /// What every ordinary case satisfies.
    pub(crate) condition: Condition,
    /// What a known failure's message must contain.
    pub(crate) expected: Option<String>,
    pub(crate) undefined: Vec<Undefined>,
    /// Whether it names a value that `#[cfg]` removed.
    pub(crate) is_partial: bool,
}

#[derive(Default)]
pub(crate) struct Rules<'a> {
    /// `exclude` and `require`.
    pub(crate) constraints: Vec<Rule<'a>>,
    pub(crate) known_failures: Vec<Rule<'a>>,
    pub(crate) includes: Vec<(&'a Attribute, Combination)>,
    pub(crate) groups: Vec<Group>,
    /// What the compiler must check, for the rules to mean what they were read as.
    pub(crate) assumptions: Vec<Assumption>,
}

impl<'a> Rules<'a> {
    /// `model` holds the suite's parameters.
    pub(crate) fn read(suite: &Suite<'a>, model: &Model) -> Result<Self> {
        let (mut rules, mut errors) = (Rules::default(), Errors::default());
        let subjects = &Subjects::new(suite);
        let mut matcher = Matcher { suite, subjects, assumptions: Vec::new() };
        for attribute in &suite.attributes.rules {
            match attribute.name().as_str() {
                "include" => {
                    let values = errors.keep(include(attribute, subjects)).flatten();
                    rules.includes.extend(values.map(|values| (attribute, values)));
                }
                "strength" => rules.groups.extend(errors.keep(group(attribute, subjects))),
                "known_failure" => {
                    rules.known_failures.extend(errors.keep(rule(attribute, &mut matcher, model)));
                }
                _ => rules.constraints.extend(errors.keep(rule(attribute, &mut matcher, model))),
            }
        }
        errors.check().map(|()| Rules { assumptions: matcher.assumptions, ..rules })
    }

    /// In the order of the plan's rules.
    pub(crate) fn all(&self) -> Vec<&Rule<'a>> {
        self.constraints.iter().chain(&self.known_failures).collect()
    }
}

fn rule<'a, 'b>(
    attribute: &'a Attribute,
    matcher: &mut Matcher<'b>,
    model: &'b Model,
) -> Result<Rule<'a>> {
    let name = attribute.name();
    let tokens = attribute.arguments(&format!("{name}(a == 1 && !b)"))?;
    let (expr, expected) = parse::rule(tokens, &matcher.subjects.type_names())?;
    let mut reader = Reader { matcher, model, undefined: Vec::new(), is_partial: false };
    let written = reader.condition(&expr);
    dismantle(expr);
    if expected.is_some() && name != "known_failure" {
        return Err(error(
            attribute,
            "only a `#[known_failure]` expects a message: remove `expected`",
        ));
    }
    let condition = if name == "require" { written? } else { !written? };
    let Reader { undefined, is_partial, .. } = reader;
    Ok(Rule { attribute, condition, expected, undefined, is_partial })
}

/// Dropping a long chain of `||` at once would overflow the stack.
fn dismantle(mut expr: Expr) {
    while let Expr::Binary(binary) = expr {
        expr = *binary.left;
    }
}

/// `None` when it names a value that `#[cfg]` removed.
fn include(attribute: &Attribute, subjects: &Subjects) -> Result<Option<Combination>> {
    let mut values: Vec<(usize, Option<usize>)> = Vec::new();
    list(attribute.arguments("include(a = 1, b = true)")?, &mut |input| {
        if !input.peek2(Token![=]) || input.peek2(Token![==]) {
            return Err(input.error("write this as `name = value`"));
        }
        let (name, _): (Ident, Token![=]) = (input.call(Ident::parse_any)?, input.parse()?);
        let subject = subjects.parameter(&name)?;
        if values.iter().any(|(parameter, _)| *parameter == subject.parameter) {
            return Err(given_twice(&name, subject.name));
        }
        let value = if subject.is_type() { parse::carried(input)? } else { input.parse()? };
        let found =
            subject.lookup(&value).ok_or_else(|| subject.not_listed(&parse::written(&value)))?;
        let place = values.partition_point(|(earlier, _)| *earlier < subject.parameter);
        values.insert(place, (subject.parameter, found.first().copied()));
        Ok(())
    })?;
    Ok(values.into_iter().map(|(parameter, value)| Some((parameter, value?))).collect())
}

fn group(attribute: &Attribute, subjects: &Subjects) -> Result<Group> {
    const USAGE: &str = "strength(3, a, b, c, d)";
    let (mut asked, mut parameters) = (None, Vec::new());
    list(attribute.arguments(USAGE)?, &mut |input| {
        if asked.is_none() {
            let written: TokenTree = input.parse()?;
            let message = "the strength comes first, and is 1 to 6, or `all`";
            asked = Some(strength(&written.to_string()).ok_or_else(|| error(&written, message))?);
            return Ok(());
        }
        let name = input.call(Ident::parse_any)?;
        let subject = subjects.parameter(&name)?;
        if parameters.contains(&subject.parameter) {
            return Err(given_twice(&name, subject.name));
        }
        parameters.push(subject.parameter);
        Ok(())
    })?;
    let Some(strength) = asked.filter(|_| !parameters.is_empty()) else {
        let remedy = "or raise the whole suite with `#[pairwise_test(strength = 3)]`";
        return Err(error(attribute, &format!("name the arguments, as in `#[{USAGE}]`, {remedy}")));
    };
    parameters.sort_unstable();
    Ok(Group { strength: strength.min(parameters.len()), parameters })
}
