//! How generated code compares a row's value with other entries of its list.

use std::ops::Deref;

use pairwise_report::text::notes;

use super::attempt::quietly;
use super::call::Call;
use super::equality::{Equalities, Equality};
use crate::compiled::MISMATCH;

impl Call {
    /// Has the call fail as soon as its values are found to break one of the `encoded` rules.
    pub fn check_rules(&self, encoded: &str) {
        self.state().equalities = Equalities::decode(encoded).expect(MISMATCH);
    }

    /// Has the value from `list` compared with `entry` when it is made.
    pub fn compare(&self, list: usize, entry: usize) {
        let equality = Equality { list, entry, text: String::new(), answer: None };
        self.state().equalities.all.push(equality);
    }

    /// The result of [`compare`](Self::compare).
    #[must_use]
    pub fn was_equal(&self) -> bool {
        self.state().equalities.all[0].answer == Some(true)
    }

    /// Answers what [`Compared::next`] asked. An entry that panics equals nothing, since that may
    /// be the very reason for the rule.
    #[track_caller]
    pub fn answer(&self, list: usize, is_equal: &mut dyn FnMut() -> bool) {
        let answer = quietly(&Call::new(self.suite(), None, Vec::new()), is_equal).unwrap_or(false);
        let mut state = self.state();
        let equalities = &mut state.equalities;
        let index = equalities.next(list, self.row()).expect(MISMATCH);
        equalities.all[index].answer = Some(answer);
        let Some(rule) = equalities.broken_rule(self.row()) else { return };
        let mut found = Vec::new();
        for equality in &equalities.all {
            if equality.answer == Some(true) {
                found.push(&*equality.text);
            }
        }
        let message = notes::ruled_out(rule, &found);
        (state.equalities.is_ruled_out, state.should_panic) = (true, None);
        drop(state);
        panic!("{message}");
    }

    fn next_entry(&self, list: usize) -> Option<usize> {
        let equalities = &self.state().equalities;
        Some(equalities.all[equalities.next(list, self.row())?].entry)
    }
}

/// Two values, if they have a `==`. Else method lookup goes on to `Incomparable`.
pub struct Compared<'a, A, B>(pub &'a A, pub &'a B);

/// The fallback of [`Compared`].
pub struct Incomparable;

impl<A: PartialEq<B>, B> Compared<'_, A, B> {
    /// Their `==`.
    pub fn are_equal(&self) -> bool {
        self.0 == self.1
    }

    /// The next entry of `list` with which the row's value must be compared.
    pub fn next(&self, call: &Call, list: usize) -> Option<usize> {
        call.next_entry(list)
    }
}

impl<A, B> Deref for Compared<'_, A, B> {
    type Target = Incomparable;

    fn deref(&self) -> &Incomparable {
        &Incomparable
    }
}

impl Incomparable {
    /// They never are.
    pub fn are_equal(&self) -> bool {
        false
    }

    /// Answers for each entry, so that none is evaluated.
    #[track_caller]
    pub fn next(&self, call: &Call, list: usize) -> Option<usize> {
        while call.next_entry(list).is_some() {
            call.answer(list, &mut || false);
        }
        None
    }
}
