//! A model as one line of numbers, which is how it travels from the macro to the test binary and
//! into run records. Stored records hold this text, so a change needs a new `VERSION` and must
//! still read the old ones.
//!
//! A list is its length, then its items. In order: the version; the parameters, each a size and a
//! list of its unusual values (index, the bits of its weight, invalid); the strength; the groups
//! (strength, members); the includes; the rules. A rule is `0` (in) or `1` (not in) with a parameter
//! and the 64-bit words of a set of values, or `2` (all) or `3` (any) with a list of rules.

use super::condition::Node;
use crate::{Condition, Group, MAX_NESTING, MAX_PARAMETERS, MAX_VALUES, Model, Value};
use std::fmt::Write;

const VERSION: usize = 1;

impl Model {
    /// The model as one line of digits and spaces, which [`decode`](Self::decode) reads back.
    pub fn encode(&self) -> String {
        let mut out = Writer(VERSION.to_string());
        out.index(self.parameters.len());
        for values in &self.parameters {
            out.index(values.len());
            out.index(values.iter().filter(|&&value| value != Value::default()).count());
            for (index, &value) in values.iter().enumerate() {
                if value != Value::default() {
                    out.index(index);
                    out.number(value.weight.to_bits());
                    out.number(value.invalid.into());
                }
            }
        }
        out.index(self.strength);
        out.index(self.groups.len());
        for group in &self.groups {
            out.index(group.strength);
            out.index(group.parameters.len());
            for &parameter in &group.parameters {
                out.index(parameter);
            }
        }
        out.index(self.includes.len());
        for include in &self.includes {
            out.index(include.len());
            for &(parameter, value) in include {
                out.index(parameter);
                out.index(value);
            }
        }
        out.conditions(&self.rules);
        out.0
    }

    /// The model that [`encode`](Self::encode) wrote, or `None` if `text` is anything else.
    pub fn decode(text: &str) -> Option<Self> {
        let mut input = Reader(text.split_ascii_whitespace());
        let mut model = Self::new([]);
        if input.index()? != VERSION {
            return None;
        }
        for _ in 0..input.index().filter(|&count| count <= MAX_PARAMETERS)? {
            let size = input.index().filter(|&size| size <= MAX_VALUES)?;
            let mut values = vec![Value::default(); size];
            for _ in 0..input.index()? {
                let value = values.get_mut(input.index()?)?;
                *value = Value {
                    weight: f64::from_bits(input.number()?),
                    invalid: input.number()? == 1,
                };
            }
            model.parameters.push(values);
        }
        model.strength = input.index()?;
        for _ in 0..input.index()? {
            let mut group = Group { strength: input.index()?, parameters: Vec::new() };
            for _ in 0..input.index()? {
                group.parameters.push(input.index()?);
            }
            model.groups.push(group);
        }
        for _ in 0..input.index()? {
            let mut include = Vec::new();
            for _ in 0..input.index()? {
                include.push((input.index()?, input.index()?));
            }
            model.includes.push(include);
        }
        model.rules = input.conditions(MAX_NESTING)?;
        (input.0.next().is_none() && model.validate().is_ok()).then_some(model)
    }
}

struct Writer(String);

impl Writer {
    fn number(&mut self, number: u64) {
        // Writing to a string cannot fail.
        let _ = write!(self.0, " {number}");
    }

    /// `usize::MAX` is written alike whatever the pointer width.
    fn index(&mut self, index: usize) {
        self.number(if index == usize::MAX { u64::MAX } else { index as u64 });
    }

    fn conditions(&mut self, conditions: &[Condition]) {
        self.index(conditions.len());
        for Condition(node) in conditions {
            match node {
                Node::In { parameter, values, negated } => {
                    self.number((*negated).into());
                    self.index(*parameter);
                    self.index(values.len());
                    for &word in values {
                        self.number(word);
                    }
                }
                Node::All(parts) | Node::Any(parts) => {
                    self.number(if matches!(node, Node::All(_)) { 2 } else { 3 });
                    self.conditions(parts);
                }
            }
        }
    }
}

struct Reader<'a>(std::str::SplitAsciiWhitespace<'a>);

impl Reader<'_> {
    fn number(&mut self) -> Option<u64> {
        self.0.next()?.parse().ok()
    }

    fn index(&mut self) -> Option<usize> {
        Some(usize::try_from(self.number()?).unwrap_or(usize::MAX))
    }

    fn conditions(&mut self, levels: usize) -> Option<Vec<Condition>> {
        let mut conditions = Vec::new();
        for _ in 0..self.index()? {
            conditions.push(Condition(match self.number()? {
                kind @ (0 | 1) => {
                    let (parameter, mut values) = (self.index()?, Vec::new());
                    for _ in 0..self.index()? {
                        values.push(self.number()?);
                    }
                    Node::In { parameter, values: values.into(), negated: kind == 1 }
                }
                2 => Node::All(self.conditions(levels.checked_sub(1)?)?.into()),
                3 => Node::Any(self.conditions(levels.checked_sub(1)?)?.into()),
                _ => return None,
            }));
        }
        Some(conditions)
    }
}
