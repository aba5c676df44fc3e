//! Rules that name a listed value which another entry of its list may equal.
//!
//! In such a rule, "the row's value equals that entry" is one more parameter after the row's own.
//! The plan took each for false, so the rules are read only for a row that finds one to be true.

use std::sync::{Mutex, OnceLock};

use pairwise_core::collect::IteratorExt;
use pairwise_core::sorting::distinct;
use pairwise_core::suite::EqualValues;
use pairwise_core::{Combination, Condition};
use pairwise_report::description::read_conditions;
use pairwise_report::fields::Reader;

use crate::compiled::{Compiled, MISMATCH};
use crate::platform::lock;

/// The rules that each of a suite's rows must keep, and the equalities in them.
pub struct Checks {
    encoded: &'static str,
    /// In the order of their parameters, with the fields that follow them.
    equalities: OnceLock<(Vec<Equality>, &'static str)>,
    rules: OnceLock<Rules>,
    /// What the plan lacks, for each set of equal values that a row has come upon.
    missed: Mutex<Vec<(EqualValues, Option<Combination>)>>,
}

pub(super) struct Rules {
    pub(super) texts: Vec<String>,
    /// Each with its index in the plan.
    pub(super) conditions: Vec<(usize, Condition)>,
}

/// That the row's value from a `list` equals that list's `entry`.
pub(super) struct Equality {
    pub(super) list: usize,
    pub(super) entry: usize,
    /// The parameter that chooses from the list.
    pub(super) parameter: usize,
    /// The other parameters on which its values depend.
    given: Vec<usize>,
    /// Whether the rules may allow more than the plan knew, if this is true.
    may_add_rows: bool,
    pub(super) text: String,
}

impl Checks {
    /// `encoded` is what the macro wrote.
    #[must_use]
    pub const fn new(encoded: &'static str) -> Self {
        Checks {
            encoded,
            equalities: OnceLock::new(),
            rules: OnceLock::new(),
            missed: Mutex::new(Vec::new()),
        }
    }

    pub(super) fn equalities(&self) -> &[Equality] {
        &self.start().0
    }

    fn start(&self) -> &(Vec<Equality>, &'static str) {
        let decode = || {
            let (mut input, mut all) = (Reader::new(self.encoded), Vec::new());
            for _ in 0..input.number()? {
                let (list, entry, parameter) = (input.number()?, input.number()?, input.number()?);
                let (given, may_add_rows, text) = (input.numbers()?, input.flag()?, input.text()?);
                all.push(Equality { list, entry, parameter, given, may_add_rows, text });
            }
            Some((all, input.rest()))
        };
        self.equalities.get_or_init(|| decode().expect(MISMATCH))
    }

    pub(super) fn rules(&self) -> &Rules {
        let decode = || {
            let mut input = Reader::new(self.start().1);
            let (indices, texts) = (input.numbers()?, input.texts()?);
            let conditions = read_conditions(&mut input, usize::MAX)?;
            Some(Rules { texts, conditions: indices.into_iter().zip(conditions).collect_vec() })
        };
        self.rules.get_or_init(|| decode().expect(MISMATCH))
    }

    /// What the plan lacks, now that the equalities `found`, all of one list, are true of `row`.
    pub(super) fn missed(
        &self,
        suite: &Compiled,
        row: &[usize],
        found: &[usize],
    ) -> Option<Combination> {
        let all = self.equalities();
        let Equality { list, parameter, ref given, .. } = all[*found.first()?];
        let mut values = found.iter().map_to_vec(|&index| all[index].entry);
        values.push(row[parameter]);
        let values = distinct(values);
        let questions = (0..all.len())
            .filter_to_vec(|&index| all[index].list == list && values.contains(&all[index].entry));
        questions.iter().find(|&&index| all[index].may_add_rows)?;
        let given = given.iter().map_to_vec(|&at| (at, row[at]));
        let are_interchangeable = list == parameter;
        let equal = EqualValues { parameter, values, given, questions, are_interchangeable };
        let mut known = lock(&self.missed);
        if let Some((_, missed)) = known.iter().find(|known| known.0 == equal) {
            return missed.clone();
        }
        let missed = equal.missed(&suite.description().plan, &self.rules().conditions);
        known.push((equal, missed.clone()));
        missed
    }
}
