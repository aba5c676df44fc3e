//! A model as one field of numbers, with spaces between them.
//!
//! In order: the version; the parameters, each a size and a list of its unusual values (index, the
//! bits of its weight, invalid); the strength; the groups (strength, members); the includes; the
//! rules. A rule is `0` (in) or `1` (not in) with a parameter and the 64-bit words of a set of
//! values, or `2` (all) or `3` (any) with a list of rules.

use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_core::{
    Condition, Group, MAX_NESTING, MAX_PARAMETERS, MAX_VALUES, Model, Shape, Value,
};

use crate::fields::{Reader, Writer};

const VERSION: usize = 1;

pub(super) fn encode(model: &Model) -> String {
    let mut out = Writer::default();
    out.number(VERSION).number(model.parameters.len());
    for values in &model.parameters {
        let unusual = (0..values.len()).filter_to_vec(|&index| values[index] != Value::default());
        out.number(values.len()).number(unusual.len());
        for index in unusual {
            out.number(index).large(values[index].weight.to_bits()).flag(values[index].invalid);
        }
    }
    out.number(model.strength).number(model.groups.len());
    for group in &model.groups {
        out.number(group.strength).numbers(&group.parameters);
    }
    out.number(model.includes.len());
    for include in &model.includes {
        out.cells(include);
    }
    write_conditions(&mut out, &model.rules);
    out.line().trim_end().replace('\t', " ")
}

/// Adds a list of conditions.
pub fn write_conditions(out: &mut Writer, conditions: &[Condition]) {
    out.number(conditions.len());
    for condition in conditions {
        match condition.shape() {
            Shape::OneOf { parameter, words, negated } => {
                out.flag(negated).number(parameter).number(words.len());
                for &word in words {
                    out.large(word);
                }
            }
            Shape::All(parts) => write_conditions(out.number(2), parts),
            Shape::Any(parts) => write_conditions(out.number(3), parts),
        }
    }
}

pub(super) fn decode(text: &str) -> Option<Model> {
    let line = text.replace(' ', "\t") + "\t";
    let mut input = Reader::new(&line);
    let mut model = Model::new([]);
    input.number().filter(|&version| version == VERSION)?;
    for _ in 0..input.number().filter(|&count| count <= MAX_PARAMETERS)? {
        let mut values = vec![Value::default(); input.number().filter(|&size| size <= MAX_VALUES)?];
        for _ in 0..input.number()? {
            let value = values.get_mut(input.number()?)?;
            (value.weight, value.invalid) = (f64::from_bits(input.large()?), input.flag()?);
        }
        model.parameters.push(values);
    }
    model.strength = input.number()?;
    for _ in 0..input.number()? {
        model.groups.push(Group { strength: input.number()?, parameters: input.numbers()? });
    }
    for _ in 0..input.number()? {
        model.includes.push(input.cells(&model)?);
    }
    model.rules = read_conditions(&mut input, MAX_NESTING)?;
    (input.rest().is_empty() && model.validate().is_ok()).then_some(model)
}

/// Reads what [`write_conditions`] wrote, if it is at most `levels` deep.
pub fn read_conditions(input: &mut Reader<'_>, levels: usize) -> Option<Vec<Condition>> {
    let mut conditions = Vec::new();
    for _ in 0..input.number()? {
        conditions.push(match input.number()? {
            kind @ (0 | 1) => {
                let (parameter, mut values) = (input.number()?, Vec::new());
                for word in 0..input.number()? {
                    let bits = input.large()?;
                    values.push_all(
                        (0..64).filter(|bit| bits >> bit & 1 == 1).map(|b| 64 * word + b),
                    );
                }
                let one_of = Condition::one_of(parameter, values);
                if kind == 0 { one_of } else { !one_of }
            }
            2 => Condition::all(read_conditions(input, levels.checked_sub(1)?)?),
            3 => Condition::any(read_conditions(input, levels.checked_sub(1)?)?),
            _ => return None,
        });
    }
    Some(conditions)
}
