//! Finds the rules and includes that cannot mean what their author meant.

use super::one_row::find_any_row;
use super::request::{SuiteError, SuiteRequest};
use crate::{Checker, Condition, Error, forbidding_rules};

pub(super) fn mistakes(request: &SuiteRequest) -> Result<Vec<SuiteError>, Error> {
    if let Some(index) = reached_undefined(request)? {
        return Ok(vec![SuiteError::Undefined(index)]);
    }
    let model = &request.model;
    let mut mistakes = Vec::new();
    let mut blamed = Vec::new();
    let mut checker = Checker::new(model)?;
    let dead = if model.rules.len() > 1 { checker.dead_values()? } else { Vec::new() };
    for cell in dead {
        let rules = forbidding_rules(model, &[cell])?.unwrap_or_default();
        let is_partial = rules.iter().any(|rule| request.partial_rules.contains(rule));
        if rules.len() > 1 && !is_partial && !blamed.contains(&rules) {
            blamed.push(rules.clone());
            mistakes.push(SuiteError::DeadValue { cell, rules });
        }
    }
    for (include, values) in model.includes.iter().enumerate() {
        if let Some(rules) = forbidding_rules(model, values)? {
            mistakes.push(SuiteError::Model(Error::ForbiddenInclude { include, rules }));
        }
    }
    Ok(mistakes)
}

fn reached_undefined(request: &SuiteRequest) -> Result<Option<usize>, Error> {
    // A rule keeps out no row for which it has no answer.
    let mut model = request.model.clone();
    for (rule, rows) in &request.undefined {
        if let Some(rule) = model.rules.get_mut(*rule) {
            *rule = Condition::any(vec![rule.clone(), rows.clone()]);
        }
    }
    for (index, (_, rows)) in request.undefined.iter().enumerate() {
        if find_any_row(&model, rows)?.is_some() {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
