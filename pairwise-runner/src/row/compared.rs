//! How generated code compares a row's value with other entries of its list.

use std::ops::Deref;

use pairwise_core::collect::IteratorExt;
use pairwise_report::text::notes;

use super::attempt::quietly;
use super::call::Call;
use super::checks::Checks;

/// Tells whether the row's value equals the entry at an index.
type IsEqual<'a> = &'a mut dyn FnMut(usize) -> bool;

impl Call {
    /// Has the call fail as soon as its values show that the plan misread a rule.
    pub fn check_rules(&self, checks: &'static Checks) {
        self.state().equalities.checks = Some(checks);
    }

    /// Has the value from `list` compared with `entry` when it is made.
    pub fn compare(&self, list: usize, entry: usize) {
        self.state().equalities.asked = Some((list, entry));
    }

    /// The result of [`compare`](Self::compare).
    #[must_use]
    pub fn was_equal(&self) -> bool {
        !self.state().equalities.found.is_empty()
    }

    /// Compares the row's value from `list` with the other entries that rules name.
    #[track_caller]
    fn compare_entries(&self, list: usize, is_equal: IsEqual<'_>) {
        let asked = self.state().equalities.asked;
        if let Some((_, entry)) = asked.filter(|asked| asked.0 == list) {
            self.state().equalities.found = self.those_that(&[entry], is_equal);
        }
        let Some(checks) = self.state().equalities.checks else { return };
        let (all, row) = (checks.equalities(), self.row());
        let others = (0..all.len()).filter_to_vec(|&index| {
            let equality = &all[index];
            equality.list == list && equality.entry != row[equality.parameter]
        });
        let found = self.those_that(&others, &mut |index| is_equal(all[index].entry));
        let texts = |found: &[usize]| found.iter().map_to_vec(|&index| &*all[index].text);
        let mut state = self.state();
        state.equalities.compared.push(list);
        state.equalities.found.extend_from_slice(&found);
        let message = if let Some(rule) = state.equalities.broken_rule(row) {
            notes::ruled_out(rule, &texts(&state.equalities.found))
        } else if let Some(cells) = checks.missed(self.suite(), row, &found) {
            notes::missed(self.suite().description(), &cells, &texts(&found))
        } else {
            return;
        };
        (state.equalities.has_refused, state.should_panic) = (true, None);
        drop(state);
        panic!("{message}");
    }

    /// An entry that panics equals nothing, since that may be the very reason for the rule.
    fn those_that(&self, indices: &[usize], is_equal: IsEqual<'_>) -> Vec<usize> {
        let (mut left, mut found) = (indices.iter(), Vec::new());
        let mut go_on = || {
            for &index in &mut left {
                if is_equal(index) {
                    found.push(index);
                }
            }
            true
        };
        while quietly(&Call::new(self.suite(), None, Vec::new()), &mut go_on).is_err() {}
        found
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

    /// Hands the call a way to compare the row's value with the entries of its `list`.
    #[track_caller]
    pub fn with_entries(&self, call: &Call, list: usize, is_equal: IsEqual<'_>) {
        call.compare_entries(list, is_equal);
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

    /// Evaluates none of them.
    #[track_caller]
    pub fn with_entries(&self, call: &Call, list: usize, _: IsEqual<'_>) {
        call.compare_entries(list, &mut |_| false);
    }
}
