//! Rules that name a listed value which another entry of its list may equal.
//!
//! In such a rule, "the row's value equals that entry" is one more parameter after the row's own.
//! The plan took each for false, so the rules are read only for a row that finds one to be true.

use std::sync::OnceLock;

use pairwise_core::{Condition, Shape};
use pairwise_report::description::read_conditions;
use pairwise_report::fields::Reader;

use crate::compiled::MISMATCH;

/// The rules that each of a suite's rows must keep, and the equalities in them.
pub struct Checks {
    encoded: &'static str,
    /// In the order of their parameters, with the fields that follow them.
    equalities: OnceLock<(Vec<Equality>, &'static str)>,
    rules: OnceLock<(Vec<String>, Vec<Condition>)>,
}

/// That the row's value from a `list` equals that list's `entry`.
pub(super) struct Equality {
    pub(super) list: usize,
    pub(super) entry: usize,
    /// The parameter that chooses from the list.
    pub(super) parameter: usize,
    pub(super) text: String,
}

/// What one call has learnt of its values.
#[derive(Default)]
pub(crate) struct Equalities {
    pub(super) checks: Option<&'static Checks>,
    /// The lists whose values have been compared.
    pub(super) compared: Vec<usize>,
    /// The indices of the equalities that are true.
    pub(super) found: Vec<usize>,
    /// The list and the entry that a question asks about, in place of any checks.
    pub(super) asked: Option<(usize, usize)>,
    /// Whether the row broke a rule, so that its body did not run.
    pub(crate) is_ruled_out: bool,
}

impl Checks {
    /// `encoded` is what the macro wrote.
    #[must_use]
    pub const fn new(encoded: &'static str) -> Self {
        Checks { encoded, equalities: OnceLock::new(), rules: OnceLock::new() }
    }

    pub(super) fn equalities(&self) -> &[Equality] {
        &self.start().0
    }

    fn start(&self) -> &(Vec<Equality>, &'static str) {
        let decode = || {
            let (mut input, mut all) = (Reader::new(self.encoded), Vec::new());
            for _ in 0..input.number()? {
                let (list, entry, parameter) = (input.number()?, input.number()?, input.number()?);
                all.push(Equality { list, entry, parameter, text: input.text()? });
            }
            Some((all, input.rest()))
        };
        self.equalities.get_or_init(|| decode().expect(MISMATCH))
    }

    fn rules(&self) -> &(Vec<String>, Vec<Condition>) {
        self.rules.get_or_init(|| {
            let mut input = Reader::new(self.start().1);
            input.texts().zip(read_conditions(&mut input, usize::MAX)).expect(MISMATCH)
        })
    }
}

impl Equalities {
    /// The text of a rule that `row` is now certain to break.
    pub(super) fn broken_rule(&self, row: &[usize]) -> Option<&'static str> {
        let checks = self.checks.filter(|_| !self.found.is_empty())?;
        let ((texts, rules), all) = (checks.rules(), checks.equalities());
        let index = rules.iter().position(|rule| self.truth(rule, all, row) == Some(false))?;
        Some(&texts[index])
    }

    /// `None` while that depends on a value that has not been made.
    fn truth(&self, condition: &Condition, all: &[Equality], row: &[usize]) -> Option<bool> {
        let (parts, decisive) = match condition.shape() {
            Shape::OneOf { parameter, words, negated } if parameter >= row.len() => {
                let index = parameter - row.len();
                let truth = (words[0] >> u8::from(self.found.contains(&index)) & 1 == 1) != negated;
                return self.compared.contains(&all[index].list).then_some(truth);
            }
            Shape::OneOf { .. } => return Some(condition.eval(row)),
            Shape::All(parts) => (parts, false),
            Shape::Any(parts) => (parts, true),
        };
        let mut truth = Some(!decisive);
        for part in parts {
            match self.truth(part, all, row) {
                None => truth = None,
                Some(known) if known == decisive => return Some(decisive),
                Some(_) => {}
            }
        }
        truth
    }
}
