//! Makes the parameters of an argument's shape those of the suite, and names them.

use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_report::description::{Step, Within};
use proc_macro2::{Delimiter, Ident};
use quote::ToTokens;
use syn::Pat;

use super::types::{Origin, Parameter};
use crate::domains::{Record, Shape};
use crate::syntax::parse;
use crate::syntax::Piece;

/// Adds the parameters of `shape`, which `pattern` takes and is otherwise called `name`.
pub(super) fn place(
    shape: &mut Shape,
    name: String,
    pattern: Option<&Pat>,
    at: &dyn ToTokens,
    within: Option<Within>,
    parameters: &mut Vec<Parameter>,
) {
    shape.first = parameters.len();
    shape.name = match pattern {
        Some(Pat::Ident(it)) => it.ident.to_string(),
        _ => name,
    };
    if let Some(own) = &shape.own {
        let origin = match shape.records.is_empty() {
            _ if own.is_listed => Origin::Listed,
            true => Origin::Domain(shape.derived.clone()),
            false => Origin::Variants(shape.derived.clone()),
        };
        let values = own.values.clone();
        let parameter = Parameter::new(shape.name.clone(), at, origin, Some(&own.ty), values);
        parameters.push(Parameter { within: within.clone(), ..parameter });
    }
    let compound =
        pattern.filter(|_| shape.own.is_none()).and_then(|it| Piece::Pattern(it).compound());
    for record in &mut shape.records {
        let count = record.fields.len();
        let pieces = compound.as_ref().and_then(|it| it.fields(count)).unwrap_or_default();
        for index in 0..count {
            let field = record.fields[index].name.clone();
            let piece = pieces.iter().find(|(name, _)| *name == field);
            let pattern = piece.and_then(|(_, piece)| piece.pattern());
            let mut within = match record.value {
                Some(value) => Some(Within { parent: (shape.first, value), ..Within::default() }),
                None => within.clone(),
            };
            if let Some(within) = &mut within {
                within.steps.push(Step { opening: opening(record), field, index, count });
            }
            let name = path(&shape.name, record, index, shape.derived.is_some());
            place(&mut record.fields[index].shape, name, pattern, at, within, parameters);
        }
    }
}

fn opening(record: &Record) -> String {
    match record.delimiter {
        Delimiter::Brace => format!("{} {{", record.path),
        Delimiter::Bracket => "[".to_owned(),
        _ => format!("{}(", record.path),
    }
}

/// The path of a field. It goes through a variant by its name, and straight through a `Some`.
fn path(outer: &str, record: &Record, index: usize, is_derived: bool) -> String {
    let field = &record.fields[index];
    match record.value {
        None if record.delimiter == Delimiter::Bracket => format!("{outer}[{index}]"),
        None => format!("{outer}.{}", field.name),
        Some(_) if is_derived => format!("{outer}.{}.{}", record.name(), field.name),
        Some(_) if field.shape.own.is_some() => format!("{outer}.Some"),
        Some(_) => outer.to_owned(),
    }
}

/// For each parameter, the shortest end of its path that starts at a name and is no other's, as one
/// word: `level`, `flags_0` or `retry_count`.
pub(crate) fn short_names(parameters: &[Parameter]) -> Vec<String> {
    let ends_of = |parameter: &Parameter| {
        let (mut ends, mut end) = (Vec::new(), String::new());
        for segment in parameter.name.rsplit(['.', '[']) {
            let word = segment.trim_end_matches(']').trim_start_matches("r#");
            end = if end.is_empty() { word.to_owned() } else { format!("{word}_{end}") };
            if !word.starts_with(|it: char| it.is_ascii_digit()) && word != "Some" {
                ends.push(if word == parameter.name { end.clone() } else { end.to_lowercase() });
            }
        }
        ends.push(end);
        ends
    };
    let all = parameters.iter().map_to_vec(ends_of);
    let mut names = Vec::new();
    for ends in &all {
        let is_own = |end: &&String| all.iter().count_where(|other| other.contains(end)) == 1;
        let whole = &ends[ends.len().saturating_sub(2)];
        names.push(ends.iter().find(is_own).unwrap_or(whole).clone());
    }
    names
}

/// Gives each field that exists only in some rows a variable that hides no other name.
pub(super) fn name_variables(parameters: &mut [Parameter], mut taken: Vec<String>) {
    if parameters.iter().all(|parameter| parameter.within.is_none()) {
        return;
    }
    let names = short_names(parameters);
    taken.push_all(
        parameters.iter().map(|it| it.name.split(['.', '[']).next().unwrap_or_default().to_owned()),
    );
    for (parameter, mut name) in parameters.iter_mut().zip(names) {
        let Some(within) = &mut parameter.within else { continue };
        let is_keyword = parse::one::<Ident>(name.parse().unwrap_or_default()).is_err();
        name.extend(is_keyword.then_some('_'));
        while taken.contains(&name) {
            name.push('_');
        }
        taken.push(name.clone());
        within.variable = name;
    }
}
