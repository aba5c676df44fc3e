//! Which rules keep each forbidden pair out of the plan.

use std::collections::HashMap;

use pairwise_core::{Condition, Shape, forbidding_rules};
use pairwise_report::description::Description;
use pairwise_report::text::plain;
use serde::Serialize;

use crate::report::pairs::{Pair, PairTable, Status, outwards};

/// How much the solver may do for one suite, counted in the rules and values that it reads. It is
/// needed only for the pairs that no rule forbids outright.
const SOLVER_BUDGET: usize = 1_000_000;

/// The `Reason` of `pairs.js`.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case", tag = "kind", content = "rules")]
enum Reason {
    /// None of these can be dropped.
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
        let (mut search, mut known) = (Search::new(suite), HashMap::new());
        for pair in table.pairs().filter(|&pair| table.status(pair) == Status::Forbidden) {
            found.pairs.push(*known.entry(search.reason(pair)).or_insert_with_key(|reason| {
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

struct Search<'a> {
    suite: &'a Description,
    /// The rules that name each parameter.
    naming: Vec<Vec<usize>>,
    /// How many more pairs the solver may be asked about.
    questions: usize,
}

impl<'a> Search<'a> {
    fn new(suite: &'a Description) -> Self {
        let model = &suite.plan.model;
        let mut naming = vec![Vec::new(); model.parameters.len()];
        let mut size = model.sizes().iter().sum::<usize>();
        for (index, rule) in model.rules.iter().enumerate() {
            for_each_parameter(rule, &mut |parameter| {
                size += 1;
                if naming[parameter].last() != Some(&index) {
                    naming[parameter].push(index);
                }
            });
        }
        Self { suite, naming, questions: SOLVER_BUDGET / (size * (model.rules.len() + 1)) }
    }

    fn reason(&mut self, pair: Pair) -> Reason {
        let model = &self.suite.plan.model;
        if pair.iter().all(|&(p, value)| model.parameters[p][value].invalid) {
            return Reason::TwoInvalid;
        }
        let cells: Vec<_> = pair.iter().flat_map(|&cell| outwards(self.suite, cell)).collect();
        let mut near = cells.iter().flat_map(|&(parameter, _)| &self.naming[parameter]);
        if let Some(&rule) = near.find(|&&rule| is_broken(&model.rules[rule], &cells)) {
            return Reason::Rules(vec![rule]);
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

fn for_each_parameter(rule: &Condition, visit: &mut dyn FnMut(usize)) {
    match rule.shape() {
        Shape::OneOf { parameter, .. } => visit(parameter),
        Shape::All(parts) | Shape::Any(parts) => {
            parts.iter().for_each(|part| for_each_parameter(part, visit));
        }
    }
}

/// Whether these values make `rule` false, whatever the others are.
fn is_broken(rule: &Condition, cells: &[(usize, usize)]) -> bool {
    match rule.shape() {
        Shape::OneOf { parameter, words, negated } => cells.iter().any(|&(p, value)| {
            let is_listed = words.get(value / 64).is_some_and(|word| word >> (value % 64) & 1 == 1);
            p == parameter && is_listed == negated
        }),
        Shape::All(parts) => parts.iter().any(|part| is_broken(part, cells)),
        Shape::Any(parts) => parts.iter().all(|part| is_broken(part, cells)),
    }
}
