//! How a rule can speak of a suite's values, for the rules that errors and reports suggest.

use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_core::Scale;

use super::subject::{subjects, Subject};
use crate::suite::{Origin, Parameter, Suite};
use crate::syntax::types;
use crate::values::{Constant, Form, Value};

/// The condition, as source text, that is true of `value` alone. A field inside a variant goes by
/// its variable.
pub(crate) fn selecting(parameter: &Parameter, value: &Value) -> String {
    let name = parameter.within.as_ref().map_or(&parameter.name, |within| &within.variable);
    let is_bool = |value: &Value| matches!(value.form, Form::Constant(Constant::Bool(_)));
    match value.form {
        Form::Constant(Constant::Bool(truth)) if parameter.values.present.iter().all(is_bool) => {
            format!("{}{name}", if truth { "" } else { "!" })
        }
        _ if is_open(parameter, value) => {
            format!("matches!({name}, {})", value.text)
        }
        _ if value.is_loose() => format!("{name} == ({})", value.text),
        _ => format!("{name} == {}", value.text),
    }
}

/// Whether the text of `value` is a pattern that matches it alone.
pub(crate) fn is_pattern(parameter: &Parameter, value: &Value) -> bool {
    match (&parameter.origin, value.literal()) {
        (Origin::Domain(_) | Origin::Variants(_), _) => {
            // A listed instance may hold any expression.
            let inner = value.text.trim_start_matches("Some(");
            !inner.contains(['(', '{']) || is_open(parameter, value)
        }
        (_, Some(Constant::Text(_))) => parameter.ty.as_ref().is_some_and(types::is_str),
        (_, literal) => {
            matches!(literal, Some(Constant::Integer(..) | Constant::Char(_) | Constant::Bool(_)))
        }
    }
}

/// Whether `value` stands for a variant whose fields are parameters.
fn is_open(parameter: &Parameter, value: &Value) -> bool {
    matches!(parameter.origin, Origin::Variants(_))
        && value.text.trim_end_matches([' ', '}', ')']).ends_with("..")
}

/// What a rule can do with each parameter, besides naming its values.
pub(crate) fn scales(suite: &Suite) -> Vec<Scale> {
    let (mut kinds, mut symbols) = (Vec::new(), Vec::new());
    let number = |known: &mut Vec<String>, text: String| {
        known.iter().position(|other| *other == text).unwrap_or_else(|| {
            known.push(text);
            known.len() - 1
        })
    };
    let scale = |subject: &Subject| {
        if let Some(kind) = subject.domain() {
            let ids = (0..subject.values.len()).collect_vec();
            return Scale::Symbols { kind: number(&mut kinds, kind), ids };
        }
        let mut constants = Vec::new();
        subject.values.iter().for_each(|it| constants.push_all(subject.worth(it)));
        if constants.len() < subject.values.len() {
            constants.clear();
        }
        let (mut integers, mut floats, mut chars, mut ids) = (vec![], vec![], vec![], vec![]);
        let mut kind = Vec::new();
        for &constant in &constants {
            match *constant {
                Constant::Integer(number, _) => integers.push(number),
                Constant::Float(number, _) if number.is_nan() => {}
                Constant::Float(number, _) => floats.push(number),
                Constant::Char(character) => chars.push(character),
                _ => {
                    kind.push(format!("{:?}", std::mem::discriminant(constant)));
                    ids.push(number(&mut symbols, format!("{constant:?}")));
                }
            }
        }
        kind.dedup();
        match subject.values.len() {
            all if all == integers.len() => Scale::Integers(integers),
            all if all == floats.len() => Scale::Floats(floats),
            all if all == chars.len() => Scale::Chars(chars),
            all if all == ids.len() && kind.len() == 1 => {
                Scale::Symbols { kind: number(&mut kinds, kind.remove(0)), ids }
            }
            _ => Scale::None,
        }
    };
    subjects(suite)[..suite.parameters.len()].iter().map_to_vec(scale)
}
