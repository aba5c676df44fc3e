//! Parameter lines: `Name [@ N] : value, value, …`.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use pairwise_core::{MAX_PARAMETERS, MAX_VALUES, Model};

use super::Syntax;
use crate::problem::{Exit, Problem, Result, Warnings};
use crate::source::Source;
use crate::text::nearest;

/// Over all parameters. Reuse lets a short file ask for far more than it spells out.
const MAX_NAMES_IN_ALL: usize = 1_000_000;
const MAX_NAMES_MIB: usize = 16;
/// Of one parameter. Each order in use is a group of its own, which costs time.
const MAX_ORDER: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Value<'s> {
    /// The name, then its aliases, without the negative prefix.
    pub(crate) names: Vec<&'s str>,
    pub(crate) negative: bool,
    pub(crate) weight: f64,
}

#[derive(Debug)]
pub(crate) struct Parameter<'s> {
    pub(crate) name: &'s str,
    /// The `N` of `Name @ N`.
    pub(crate) order: Option<usize>,
    pub(crate) values: Vec<Value<'s>>,
}

impl Parameter<'_> {
    /// Whether it is an expected result, which the rules derive from the other parameters.
    pub(crate) fn is_result(&self) -> bool {
        self.name.starts_with('$')
    }
}

pub(crate) struct Parameters<'s> {
    pub(crate) list: Vec<Parameter<'s>>,
    pub(crate) syntax: Syntax,
    by_key: HashMap<Cow<'s, str>, usize>,
}

impl<'s> Parameters<'s> {
    /// `with_empty_value` names the parameters that a rule compares with `""`.
    pub(super) fn parse(
        source: &'s Source,
        syntax: Syntax,
        lines: &[&'s str],
        with_empty_value: &[&str],
        warnings: &mut Warnings,
    ) -> Result<Self> {
        if let Some(line) = lines.get(MAX_PARAMETERS) {
            let message = format!("a model may have at most {MAX_PARAMETERS} parameters");
            return Err(source.about(line, message).fail(Exit::Model));
        }
        let mut parameters = Self { list: Vec::new(), syntax, by_key: HashMap::new() };
        let mut listings = Vec::new();
        for line in lines {
            listings.push(parameters.declare(source, line)?);
        }
        let mut may_end_empty = vec![false; lines.len()];
        for index in with_empty_value.iter().filter_map(|name| parameters.find(name)) {
            may_end_empty[index] = true;
        }
        let mut spent = Spent::default();
        for (index, listing) in listings.into_iter().enumerate() {
            let spent = &mut spent;
            let mut reader = ValueReader { source, parameters: &parameters, warnings, spent };
            parameters.list[index].values = reader.values(index, listing, may_end_empty[index])?;
        }
        Ok(parameters)
    }

    /// Adds the parameter that `line` names, and returns the text of its values.
    fn declare(&mut self, source: &Source, line: &'s str) -> Result<&'s str> {
        let split = line.split_once(':').or_else(|| line.split_once(self.syntax.value_separator));
        let Some((head, listing)) = split else {
            return Err(source
                .about(line, "this line is not a parameter, a sub-model or a rule")
                .help("write `Name: value, value` on one line, or start a comment with `#`")
                .fail(Exit::Model));
        };
        let with_order = head.rsplit_once('@').and_then(|(name, order)| {
            let order = order.trim().parse::<i64>().ok()?;
            Some((name, usize::try_from(order).ok().filter(|&order| order > 0)))
        });
        let (name, order) = with_order.unwrap_or((head, None));
        let name = name.trim();
        if order > Some(MAX_ORDER) {
            let message = format!("a parameter's own order may be at most {MAX_ORDER}");
            let help = "a number after `@` is read as the order: lower it, or rename the parameter";
            return Err(source.about(head, message).help(help).fail(Exit::Model));
        }
        if let Some(first) = self.by_key.insert(self.syntax.key(name), self.list.len()) {
            let first = self.list[first].name;
            let help = if first == name { "" } else { ", or pass /c to tell letter cases apart" };
            let mut problem = source.about(name, format!("two parameters are named `{name}`"));
            problem.places.push(source.place(source.span_of(first)));
            return Err(problem.help(format!("rename one{help}")).fail(Exit::Model));
        }
        self.list.push(Parameter { name, order, values: Vec::new() });
        Ok(listing)
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.by_key.get(&*self.syntax.key(name)).copied()
    }

    pub(crate) fn nearest(&self, name: &str) -> Option<&'s str> {
        nearest(name, self.list.iter().map(|parameter| parameter.name))
    }

    /// Completes a problem about `name`, which is no parameter's, with the one that was meant.
    pub(super) fn suggest(&self, problem: Problem, name: &str) -> Problem {
        problem.suggest(self.nearest(name), "parameters are listed at the top of the file")
    }

    /// A value as tables show it: its `turn`th name, going round, after any negative prefix.
    pub(crate) fn spell(&self, parameter: usize, value: usize, turn: usize) -> Cow<'s, str> {
        let value = &self.list[parameter].values[value];
        let name = value.names[turn % value.names.len()];
        if value.negative {
            format!("{}{name}", self.syntax.negative_prefix).into()
        } else {
            name.into()
        }
    }

    /// `OS = linux, Browser = firefox`.
    pub(crate) fn describe(&self, combination: &[(usize, usize)]) -> String {
        let cell =
            |&(p, v): &(usize, usize)| format!("{} = {}", self.list[p].name, self.spell(p, v, 0));
        combination.iter().map(cell).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn model(&self) -> Model {
        let mut model = Model::new(self.list.iter().map(|parameter| parameter.values.len()));
        for (values, parameter) in model.parameters.iter_mut().zip(&self.list) {
            for (value, written) in values.iter_mut().zip(&parameter.values) {
                (value.weight, value.invalid) = (written.weight, written.negative);
            }
        }
        model
    }
}

struct ValueReader<'a, 's> {
    source: &'s Source,
    parameters: &'a Parameters<'s>,
    warnings: &'a mut Warnings,
    spent: &'a mut Spent,
}

/// The names and aliases of all values so far.
#[derive(Default)]
struct Spent {
    names: usize,
    bytes: usize,
}

impl<'s> ValueReader<'_, 's> {
    fn values(
        &mut self,
        index: usize,
        listing: &'s str,
        may_end_empty: bool,
    ) -> Result<Vec<Value<'s>>> {
        let name = self.parameters.list[index].name;
        let items = self.items(listing, may_end_empty);
        self.spend(items.len(), 0, name)?;
        let calls = calls_among(&items);
        let mut values: Vec<Value<'s>> = Vec::with_capacity(items.len());
        let mut seen = HashSet::with_capacity(items.len());
        for item in items {
            let (found, typed) = match self.reused(index, item)? {
                Some(reused) => (Cow::Borrowed(&self.parameters.list[reused].values[..]), false),
                None => (Cow::Owned(vec![self.value(item, &calls)]), true),
            };
            let names = || found.iter().flat_map(|value| &value.names);
            self.spend(names().count() - 1, names().map(|name| name.len()).sum(), item)?;
            for value in found.into_owned() {
                if seen.insert((value.names.clone(), value.negative)) {
                    values.push(value);
                } else if typed {
                    let help = "to see it in more rows, give it a weight, as in `value (3)`";
                    self.warn(item, "this value is listed twice, and counts once", help);
                }
            }
        }
        let refuse = |message: String| Err(self.source.about(name, message).fail(Exit::Model));
        if values.len() > MAX_VALUES {
            return refuse(format!("a parameter may have at most {MAX_VALUES} values"));
        }
        if values.iter().all(|value| value.negative) {
            return refuse(format!("`{name}` has only negative values, and needs an ordinary one"));
        }
        Ok(values)
    }

    /// Splits a listing into trimmed items, at least one.
    fn items(&mut self, listing: &'s str, may_end_empty: bool) -> Vec<&'s str> {
        let separator = self.parameters.syntax.value_separator;
        let listing = self.without_comment(listing).trim();
        let mut items: Vec<&str> = (listing.split(separator).map(str::trim))
            .filter(|item| !item.is_empty() || !separator.is_whitespace() || listing.is_empty())
            .collect();
        let filled = items.iter().rposition(|item| !item.is_empty()).map_or(1, |last| last + 1);
        if filled < items.len() && !may_end_empty {
            items.truncate(filled);
            self.warn(
                &listing[listing.len() - separator.len_utf8()..],
                "the separator that ends this line adds no value",
                "remove it; for an empty value, list that first, as in `Name: , a, b`",
            );
        }
        match items[..] {
            [""] => self.warn(listing, "this parameter's only value is empty", "list its values"),
            [only] if only.contains([';', '\t', ',']) => self.warn(
                only,
                "all of this is one value",
                "if it is a list, name its separator, as in `/d:;` or `/d:tab`",
            ),
            _ => {}
        }
        items
    }

    /// Cuts `a, b # note`, but not `C#`, `a, #, b`, `Seat # 1` or `red #f00`.
    fn without_comment(&mut self, listing: &'s str) -> &'s str {
        let separator = self.parameters.syntax.value_separator;
        let Some((before, after)) = listing.split_once('#') else { return listing };
        let follows_a_value = before.ends_with(char::is_whitespace)
            && !before.trim_end().is_empty()
            && !before.trim_end().ends_with(separator);
        let is_prose = after.trim_start().starts_with(char::is_alphabetic) && !after.contains('#');
        if !follows_a_value || !is_prose || separator.is_whitespace() {
            return listing;
        }
        let (mark, help) = (&listing[before.len()..], "put a comment on a line of its own");
        if after.starts_with(char::is_whitespace) {
            self.warn(mark, "this is read as a comment, where PICT makes it value text", help);
            before
        } else {
            self.warn(mark, "this is read as value text, not as a comment", help);
            listing
        }
    }

    /// The parameter that an item `<Name>` takes its values from.
    fn reused(&mut self, index: usize, item: &'s str) -> Result<Option<usize>> {
        let name = item.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
        let Some(name) = name.map(str::trim) else { return Ok(None) };
        match self.parameters.find(name) {
            Some(earlier) if earlier < index => return Ok(Some(earlier)),
            Some(later) if later > index => {
                return Err((self.source.about(item, format!("`{name}` is used before its line")))
                    .help("move that parameter above this one")
                    .fail(Exit::Model));
            }
            _ => {}
        }
        let message = format!("no earlier parameter is named `{name}`, so this is a plain value");
        let problem = self.source.about(item, message);
        let is_shown = self.warnings.shows_help();
        self.warnings.push(if is_shown { self.parameters.suggest(problem, name) } else { problem });
        Ok(None)
    }

    fn value(&mut self, item: &'s str, calls: &HashSet<&str>) -> Value<'s> {
        let (text, weight) = match split_weight(item) {
            Some((name, _)) if calls.contains(name) => (item, 1.0),
            Some((name, weight)) if weight >= 1.0 => (name, weight),
            Some(_) => {
                let message = "a weight is at least 1, so this number stays part of the value";
                self.warn(item, message, "to leave a value out, remove it or forbid it in a rule");
                (item, 1.0)
            }
            None => (item, 1.0),
        };
        let syntax = self.parameters.syntax;
        let positive = text.strip_prefix(syntax.negative_prefix);
        let names = positive.unwrap_or(text).trim().split(syntax.alias_separator);
        Value { names: names.map(str::trim).collect(), negative: positive.is_some(), weight }
    }

    fn spend(&mut self, names: usize, bytes: usize, part: &str) -> Result<()> {
        self.spent.names += names;
        self.spent.bytes += bytes;
        if self.spent.names <= MAX_NAMES_IN_ALL && self.spent.bytes <= MAX_NAMES_MIB << 20 {
            return Ok(());
        }
        let message = format!(
            "a model may have at most {MAX_NAMES_IN_ALL} values and aliases, of {MAX_NAMES_MIB} MiB in all"
        );
        Err(self.source.about(part, message).fail(Exit::Model))
    }

    fn warn(&mut self, part: &str, message: &str, help: &str) {
        self.warnings.push(self.source.about(part, message).help(help));
    }
}

/// Finds `f` in `f(1), f(2)`: those are two values, not one value with two weights.
fn calls_among<'s>(items: &[&'s str]) -> HashSet<&'s str> {
    let mut weights = HashMap::new();
    let weighted = items.iter().filter_map(|item| split_weight(item));
    weighted
        .filter(|&(name, weight)| *weights.entry(name).or_insert(weight) != weight)
        .map(|(name, _)| name)
        .collect()
}

/// Splits `name (3)`. A number too large for PICT's weights is text.
fn split_weight(item: &str) -> Option<(&str, f64)> {
    let (name, number) = item.strip_suffix(')')?.rsplit_once('(')?;
    let weight = number.trim().parse::<f64>().ok().filter(|w| w.abs() <= f64::from(u32::MAX))?;
    Some((name.trim_end(), weight))
}
