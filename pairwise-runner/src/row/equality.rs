//! Rules that name a listed value which another entry of its list may equal.
//!
//! In such a rule, "the row's value equals that entry" is one more parameter after the row's own.

use pairwise_core::{Condition, Shape};
use pairwise_report::description::read_conditions;
use pairwise_report::fields::Reader;

#[derive(Default)]
pub(crate) struct Equalities {
    /// In the order of their parameters.
    pub(super) all: Vec<Equality>,
    rules: Vec<Condition>,
    rule_texts: Vec<String>,
    /// Whether the row broke a rule, so that its body did not run.
    pub(crate) is_ruled_out: bool,
}

/// That the row's value from a `list` equals that list's `entry`.
pub(super) struct Equality {
    pub(super) list: usize,
    pub(super) entry: usize,
    pub(super) text: String,
    pub(super) answer: Option<bool>,
}

impl Equalities {
    pub(super) fn decode(encoded: &str) -> Option<Self> {
        let (mut input, mut all) = (Reader::new(encoded), Vec::new());
        for _ in 0..input.number()? {
            let (list, entry, text) = (input.number()?, input.number()?, input.text()?);
            all.push(Equality { list, entry, text, answer: None });
        }
        let (rule_texts, rules) = (input.texts()?, read_conditions(&mut input, usize::MAX)?);
        Some(Equalities { all, rules, rule_texts, is_ruled_out: false })
    }

    /// The next one of `list` that must be answered. Without rules, each is asked for its own sake.
    pub(super) fn next(&self, list: usize, row: &[usize]) -> Option<usize> {
        (0..self.all.len()).find(|&index| {
            self.all[index].list == list
                && self.all[index].answer.is_none()
                && (self.rules.is_empty() || self.may_decide(index, &self.rules, row))
        })
    }

    /// The text of a rule that `row` is now certain to break.
    pub(super) fn broken_rule(&self, row: &[usize]) -> Option<&str> {
        let index = self.rules.iter().position(|rule| self.truth(rule, row) == Some(false))?;
        Some(&self.rule_texts[index])
    }

    fn may_decide(&self, index: usize, conditions: &[Condition], row: &[usize]) -> bool {
        conditions.iter().any(|condition| {
            self.truth(condition, row).is_none()
                && match condition.shape() {
                    Shape::OneOf { parameter, .. } => parameter == row.len() + index,
                    Shape::All(parts) | Shape::Any(parts) => self.may_decide(index, parts, row),
                }
        })
    }

    /// `None` while that depends on an answer.
    fn truth(&self, condition: &Condition, row: &[usize]) -> Option<bool> {
        let (parts, decisive) = match condition.shape() {
            Shape::OneOf { parameter, words, negated } if parameter >= row.len() => {
                let answer = self.all[parameter - row.len()].answer?;
                return Some((words[0] >> u8::from(answer) & 1 == 1) != negated);
            }
            Shape::OneOf { .. } => return Some(condition.eval(row)),
            Shape::All(parts) => (parts, false),
            Shape::Any(parts) => (parts, true),
        };
        let mut truth = Some(!decisive);
        for part in parts {
            match self.truth(part, row) {
                None => truth = None,
                Some(known) if known == decisive => return Some(decisive),
                Some(_) => {}
            }
        }
        truth
    }
}
