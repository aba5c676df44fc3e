//! Which rules keep each forbidden pair out of the plan.

use std::collections::HashMap;

use pairwise_core::forbidding_rules;
use pairwise_report::description::Description;
use pairwise_report::text::plain;
use serde::Serialize;

use super::consequences::Consequences;
use crate::report::pairs::{Pair, PairTable, Status, outwards};

// How many comparisons each kind of search may read for one suite. A pair that one rule forbids
// outright needs neither.
const CHAIN_BUDGET: usize = 5_000_000;
const SOLVER_BUDGET: usize = 1_000_000;

/// The `Reason` of `pairs.js`.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case", tag = "kind", content = "rules")]
enum Reason {
    /// These forbid it together.
    Rules(Vec<usize>),
    /// The budget ran out before they were narrowed down.
    SomeRules,
    TwoInvalid,
    /// The rules allow it, but the plan had no need of it.
    Unplanned,
}

#[derive(Default, Serialize)]
pub(super) struct Forbidden {
    rules: Vec<String>,
    reasons: Vec<Reason>,
    /// The reason of each forbidden pair, in the order of the pairs.
    pairs: Vec<usize>,
}

impl Forbidden {
    pub(super) fn new(suite: &Description, table: &PairTable) -> Self {
        let mut found = Self::default();
        if !table.statuses.contains(&Status::Forbidden) {
            return found;
        }
        let (mut finder, mut known) = (ReasonFinder::new(suite), HashMap::new());
        for pair in table.pairs().filter(|&pair| table.status(pair) == Status::Forbidden) {
            found.pairs.push(*known.entry(finder.reason(pair)).or_insert_with_key(|reason| {
                found.reasons.push(reason.clone());
                found.reasons.len() - 1
            }));
        }
        let text = |rule: usize| match suite.rules.get(rule).map(|rule| rule.text.trim()) {
            None | Some("") => "a rule that the plan added".to_owned(),
            Some(text) => text.lines().map(plain).collect::<Vec<_>>().join("\n"),
        };
        found.rules = (0..suite.plan.model.rules.len()).map(text).collect();
        found
    }
}

struct ReasonFinder<'a> {
    suite: &'a Description,
    consequences: Consequences<'a>,
    /// How many more pairs the solver may be asked about.
    questions: usize,
}

impl<'a> ReasonFinder<'a> {
    fn new(suite: &'a Description) -> Self {
        let model = &suite.plan.model;
        let consequences = Consequences::new(model, CHAIN_BUDGET);
        let size = model.sizes().iter().sum::<usize>() + consequences.size();
        Self { suite, consequences, questions: SOLVER_BUDGET / (size * (model.rules.len() + 1)) }
    }

    fn reason(&mut self, pair: Pair) -> Reason {
        let model = &self.suite.plan.model;
        if pair.iter().all(|&(p, value)| model.parameters[p][value].invalid) {
            return Reason::TwoInvalid;
        }
        if model.rules.is_empty() {
            return Reason::Unplanned;
        }
        let cells: Vec<_> = pair.iter().flat_map(|&cell| outwards(self.suite, cell)).collect();
        if let Some(rules) = self.consequences.forbidding(&cells) {
            return Reason::Rules(rules);
        }
        let Some(left) = self.questions.checked_sub(1) else { return Reason::SomeRules };
        self.questions = left;
        match forbidding_rules(model, &pair) {
            Ok(Some(rules)) if rules.is_empty() => Reason::TwoInvalid,
            Ok(Some(rules)) => Reason::Rules(rules),
            Ok(None) => Reason::Unplanned,
            Err(_) => Reason::SomeRules,
        }
    }
}
