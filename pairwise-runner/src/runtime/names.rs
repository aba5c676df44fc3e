//! Names for what the macro did not see: a list's items, and the cases.

use std::collections::HashSet;

use pairwise_core::Scale;
use pairwise_report::description::{Description, Parameter, Value};
use pairwise_report::fields::fingerprint;
use pairwise_report::text::runtime::BY_DEBUG_TEXT;

use crate::compiled::List;

/// In bytes, since a name may become that of a file.
const LONGEST_NAME: usize = 80;
const INTEGERS: &str = "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize";

/// Gives `parameter` the list's items. A rule names one by its literal, if its type has literals,
/// and otherwise by its `Debug` text, which needs neither a path in scope nor `PartialEq`.
pub(super) fn fill(parameter: &mut Parameter, list: &List) {
    let (mut integers, mut floats) = (Vec::new(), Vec::new());
    for name in &list.names {
        match list.type_name {
            "f32" | "f64" => {
                floats.extend(name.parse().ok().filter(|it: &f64| it.is_finite() && name != "-0.0"))
            }
            ty if INTEGERS.split(' ').any(|integer| integer == ty) => {
                integers.extend(name.parse::<i128>())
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
    for parameter in &suite.parameters {
        let (mut own, mut seen) = (Vec::new(), HashSet::new());
        for value in parameter.values.iter().filter(|_| parameter.values.len() > 1) {
            own.push(slug(&parameter.name, value.label.as_ref().unwrap_or(&value.source)));
            is_ambiguous |= !seen.insert(own[own.len() - 1].clone());
        }
        own.resize(parameter.values.len(), String::new());
        slugs.push(own);
    }
    let (mut names, mut seen) = (Vec::new(), HashSet::new());
    let width = suite.plan.cases.len().to_string().len().max(2);
    for (index, case) in suite.plan.cases.iter().enumerate() {
        let (mut values, mut hash) = (String::new(), String::new());
        for (slugs, &value) in slugs.iter().zip(&case.row) {
            values += &slugs[value];
        }
        let known = if case.known_failure.is_some() { "_known_failure" } else { "" };
        let mut name = format!("case_{:0width$}{known}{values}", index + 1);
        if is_ambiguous || name.len() > LONGEST_NAME || !seen.insert(values) {
            for (parameter, &value) in suite.parameters.iter().zip(&case.row) {
                hash += &parameter.values[value].source;
                hash.push('\n');
            }
            hash = format!("_{:08x}", fingerprint(&hash) as u32);
            name.truncate(LONGEST_NAME - hash.len());
        }
        names.push(name + &hash);
    }
    names
}

/// The ASCII words of a value, after its parameter's where they would say little alone.
fn slug(parameter: &str, value: &str) -> String {
    let (mut name, mut slug) = (String::new(), String::new());
    if push_words(value, &mut slug) && !matches!(value, "true" | "false")
        || !push_words(parameter, &mut name)
    {
        return slug;
    }
    match value {
        "true" => name,
        "false" => format!("_no{name}"),
        _ if value.starts_with('-') => name + "_minus" + &slug,
        _ => name + &slug,
    }
}

/// `TestVector(7)` gives `_test_vector_7`. It tells whether there was a letter.
fn push_words(text: &str, slug: &mut String) -> bool {
    let (bytes, mut has_letter, mut at) = (text.as_bytes(), false, 0);
    while at < bytes.len() {
        let (before, byte) = (if at == 0 { b' ' } else { bytes[at - 1] }, bytes[at]);
        at += 1;
        match (before, byte) {
            (b'a'..=b'z', b'A'..=b'Z') => slug.push('_'),
            (b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9') => {}
            (_, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9') => slug.push('_'),
            _ => continue,
        }
        // The bit makes a letter a small one, and a digit has it already.
        slug.push((byte | 0x20) as char);
        has_letter |= byte > b'9';
    }
    has_letter
}
