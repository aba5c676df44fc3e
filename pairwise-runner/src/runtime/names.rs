//! Names for what the macro did not see: a list's items, and the cases.

use pairwise_core::Scale;
use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_core::sorting::first_equals;
use pairwise_report::description::{Description, Parameter, Value};
use pairwise_report::names;
use pairwise_report::text::runtime::BY_DEBUG_TEXT;

use crate::compiled::List;

const INTEGERS: &str = "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize";

/// Gives `parameter` the list's items. A rule names one by its literal, if its type has literals,
/// and otherwise by its `Debug` text, which needs neither a path in scope nor `PartialEq`.
pub(super) fn fill(parameter: &mut Parameter, list: &List) {
    let (mut integers, mut floats) = (Vec::new(), Vec::new());
    for name in &list.names {
        match list.type_name {
            "f32" | "f64" => floats
                .push_all(name.parse().ok().filter(|it: &f64| it.is_finite() && name != "-0.0")),
            ty if INTEGERS.split(' ').any(|integer| integer == ty) => {
                integers.push_all(name.parse::<i128>())
            }
            _ => {}
        }
    }
    parameter.scale = match list.names.len() {
        all if all == integers.len() => Scale::Integers(integers),
        all if all == floats.len() => Scale::Floats(floats),
        _ => Scale::None,
    };
    let has_literals = parameter.scale != Scale::None
        || ["bool", "char", "&str", std::any::type_name::<String>()].contains(&list.type_name);
    parameter.values.clear();
    for source in list.names.iter().cloned() {
        let condition = match has_literals {
            true => format!("{} == {source}", parameter.name),
            false => format!("{BY_DEBUG_TEXT}{}) == {source:?}", parameter.name),
        };
        parameter.values.push(Value { source, label: None, condition });
    }
}

/// `case_07_linux_size_3`. Apart from its number, no name is that of another row.
pub(super) fn of_cases(suite: &Description) -> Vec<String> {
    let (mut slugs, mut is_ambiguous) = (Vec::new(), false);
    for Parameter { name, values, .. } in &suite.parameters {
        let own = values.iter().map_to_vec(|value| match values.len() {
            1 => String::new(),
            _ => slug(name, value.label.as_ref().unwrap_or(&value.source)),
        });
        is_ambiguous |= repeats(&own).contains(&true);
        slugs.push(own);
    }
    let cases = &suite.plan.cases;
    let words = cases.iter().map_to_vec(|case| {
        (0..slugs.len()).map_to_vec(|parameter| &*slugs[parameter][case.row[parameter]]).concat()
    });
    let (is_taken, width) = (repeats(&words), cases.len().to_string().len().max(2));
    (0..cases.len()).map_to_vec(|index| {
        let mut name = names::start(&cases[index], index + 1, width) + &words[index];
        if is_ambiguous || name.len() > names::MAX_LENGTH || is_taken[index] {
            let source = |at: usize| &*suite.parameters[at].values[cases[index].row[at]].source;
            names::push_hash(&(0..slugs.len()).map_to_vec(source), &mut name);
        }
        name
    })
}

/// Whether each of `texts` is the same as an earlier one.
pub(super) fn repeats(texts: &[String]) -> Vec<bool> {
    let first = first_equals(texts.len(), &|a, b| texts[a].cmp(&texts[b]));
    (0..texts.len()).map_to_vec(|index| first[index] != index)
}

/// The words of a value, after its parameter's where they would say little alone.
fn slug(parameter: &str, value: &str) -> String {
    let (has_letters, mut slug) =
        (|text: &str| text.chars().any(char::is_alphabetic), String::new());
    if has_letters(parameter) {
        if let Ok(is_on) = value.parse() {
            names::push_flag(parameter, is_on, &mut slug);
            return slug;
        } else if !has_letters(value) {
            names::push_identifier(parameter, &mut slug);
        }
    }
    names::push_identifier(value.trim_matches('"'), &mut slug);
    slug
}
