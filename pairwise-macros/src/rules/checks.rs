//! The rules that each case checks against its values, in the form that the runner's `Checks` reads.

use pairwise_core::collect::IteratorExt;
use pairwise_core::suite::Answer;
use pairwise_core::{Condition, Shape};
use pairwise_report::description::write_conditions;
use pairwise_report::fields::Writer;

use super::questions::has_questions;
use super::read::Rules;
use crate::suite::Suite;

/// `None` unless a rule has an equality.
pub(crate) fn encode_checks(suite: &Suite, rules: &Rules) -> Option<String> {
    rules.questions.iter().find(|it| it.equality.is_some())?;
    let (first, mut may_allow) = (suite.parameters.len(), vec![false; rules.questions.len()]);
    let (mut indices, mut texts, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
    for (index, rule) in rules.constraints.iter().enumerate() {
        if has_questions(&rule.condition, first) {
            mark_allowing(&rule.condition, first, &mut may_allow);
            indices.push(index);
            texts.push(rule.text.clone());
            conditions.push(rule.condition.clone());
        }
    }
    let mut out = Writer::default();
    out.number(rules.questions.len());
    for (question, may_allow) in rules.questions.iter().zip(may_allow) {
        let Some(it) = &question.equality else {
            out.number(usize::MAX).number(0).number(0).numbers(&[]).flag(false).text("");
            continue;
        };
        let decides = |&at: &usize| {
            question.parameters.contains(&at)
                || question.is_generic && suite.parameters[at].is_generic()
        };
        out.number(it.list).number(it.entry).number(it.parameter);
        out.numbers(&(0..first).filter_to_vec(|at| *at != it.parameter && decides(at)));
        out.flag(may_allow && !suite.is_runtime()).text(&it.text);
    }
    write_conditions(out.numbers(&indices).texts(&texts), &conditions);
    (!texts.is_empty()).then(|| out.line().to_owned())
}

/// Marks the questions whose yes may make `condition` true. They are the parameters from `first` on.
fn mark_allowing(condition: &Condition, first: usize, marks: &mut [bool]) {
    match condition.shape() {
        Shape::OneOf { parameter, .. } if parameter < first => {}
        Shape::OneOf { parameter, words, negated } => {
            marks[parameter - first] |= Answer::Yes.passes(words, negated);
        }
        Shape::All(parts) | Shape::Any(parts) => {
            for part in parts {
                mark_allowing(part, first, marks);
            }
        }
    }
}
