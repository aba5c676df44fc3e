//! Fields inside variants, as the patterns that reach them: `Codec::Zstd { level: 3, .. }`.

use crate::description::{Description, Step};

/// The parameter that is in every row, and has `parameter` inside its values.
pub(super) fn root(suite: &Description, parameter: usize) -> usize {
    suite.parameters[parameter].within.as_ref().map_or(parameter, |it| root(suite, it.parent.0))
}

/// The pattern for `parameter` in which each of `fields` that is inside it has its text.
pub(super) fn pattern(
    suite: &Description,
    parameter: usize,
    fields: &[(usize, String)],
) -> Option<String> {
    let mut inner = Vec::new();
    for (child, about) in suite.parameters.iter().enumerate() {
        if let Some(within) = about.within.as_ref().filter(|it| it.parent.0 == parameter)
            && let Some(text) = pattern(suite, child, fields)
        {
            inner.push((&within.steps[..], text));
        }
    }
    match inner.is_empty() {
        true => fields.iter().find(|field| field.0 == parameter).map(|field| field.1.clone()),
        false => Some(nested(&inner, 0)),
    }
}

/// One level of a pattern, around `fields` whose ways agree up to that `depth`.
fn nested(fields: &[(&[Step], String)], depth: usize) -> String {
    let Some(Step { opening, count, .. }) = fields[0].0.get(depth) else {
        return fields[0].1.clone();
    };
    let (is_named, mut parts, mut rest) = (opening.ends_with('{'), Vec::new(), fields);
    for index in 0..*count {
        let is_here = |it: &&(&[Step], _)| it.0.get(depth).is_some_and(|step| step.index == index);
        let here;
        (here, rest) = rest.split_at(rest.iter().take_while(is_here).count());
        let text = if here.is_empty() { "_".to_owned() } else { nested(here, depth + 1) };
        match here.first().map(|it| &it.0[depth].field) {
            Some(field) if is_named && text != "_" && text != *field => {
                parts.push(format!("{field}: {text}"));
            }
            _ if is_named && text == "_" => {}
            _ => parts.push(text),
        }
    }
    if is_named && parts.len() < *count {
        parts.push("..".to_owned());
    }
    let parts = parts.join(", ");
    match opening.chars().last() {
        Some('{') => format!("{opening} {parts} }}"),
        Some('[') => format!("{opening}{parts}]"),
        _ if opening == "(" && *count == 1 => format!("({parts},)"),
        _ => format!("{opening}{parts})"),
    }
}

/// `name = source text` for each value that is not absent, as `#[include]` takes them.
pub(crate) fn assignments(suite: &Description, cells: &[(usize, usize)]) -> Vec<String> {
    let (mut fields, mut texts) = (Vec::new(), Vec::new());
    for &(parameter, value) in cells {
        if suite.plan.model.exists(&[(parameter, value)]) {
            fields.push((parameter, suite.parameters[parameter].values[value].source.clone()));
        }
    }
    for (index, (parameter, source)) in fields.iter().enumerate() {
        let top = root(suite, *parameter);
        if !fields.iter().any(|field| suite.is_inside(field.0, top)) {
            texts.push(format!("{} = {source}", suite.parameters[top].name));
        } else if !fields[..index].iter().any(|field| root(suite, field.0) == top) {
            let pattern = pattern(suite, top, &fields).unwrap_or_default();
            texts.push(format!("{} = {pattern}", suite.parameters[top].name));
        }
    }
    texts
}
