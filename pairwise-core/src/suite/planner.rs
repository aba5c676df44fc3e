//! From what a suite asks for to its cases.

use super::cases::{Case, SuitePlan};
use super::instances::{Instance, instances};
use super::request::{SuiteError, SuiteRequest};
use super::search::{find_any_row, invalid_values};
use super::{checks, known_failures};
use crate::{Condition, Error, Model, Plan, generate};

/// A suite's plan, and what must be compiled to run it.
#[derive(Clone, Debug, PartialEq)]
pub struct PlannedSuite {
    /// The ordinary cases come first. The rules are those of the request, and then one more if
    /// the instances leave out some allowed row.
    pub plan: SuitePlan,
    /// Each row of the plan's model, and each case, belongs to exactly one.
    pub instances: Vec<Instance>,
}

/// Plans a suite. Its ordinary cases cover all that avoids the known failures, and each of those
/// gets a case of its own.
///
/// # Errors
/// The mistakes that were found together.
pub fn plan_suite(request: &SuiteRequest) -> Result<PlannedSuite, Vec<SuiteError>> {
    let mistakes = checks::mistakes(request)?;
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let known = known_failures::choose_rows(request)?;
    let mut model = Model { includes: known.ordinary_includes, ..request.model.clone() };
    model.rules.extend(request.known_failures.iter().map(|failure| !failure.clone()));

    let ordinary = match generate(&model, &request.options) {
        Err(Error::Unsatisfiable { .. }) => invalid_rows(request, &model)?,
        plan => plan?,
    };
    let mut cases = Vec::new();
    for row in ordinary.rows {
        let ignored = request.first.is_some_and(|first| cases.len() >= first);
        cases.push(Case { row, known_failure: None, ignored });
    }
    for (failure, row) in known.rows {
        let known_failure = Some(request.model.rules.len() + failure);
        cases.push(Case { row, known_failure, ignored: false });
    }
    let ignored_values = request.ignored_values.clone();
    for case in &mut cases {
        case.ignored |= request.ignored || ignored_values.iter().any(|&(p, v)| case.row[p] == v);
    }

    let (instances, compiled) = instances(request, &cases)?;
    model.rules.extend(compiled);
    let plan = SuitePlan { model, cases, ignored_values, lower_bound: ordinary.lower_bound };
    Ok(PlannedSuite { plan, instances })
}

/// The rows with an invalid value, when every other is known to fail. No model without a valid row
/// can be planned, so the known failures let those through, and they are dropped afterwards.
fn invalid_rows(request: &SuiteRequest, model: &Model) -> Result<Plan, Vec<SuiteError>> {
    if find_any_row(model, &Condition::constant(true))?.is_none() {
        return Err(vec![SuiteError::NoOrdinaryCase]);
    }
    let cells = invalid_values(model).into_iter();
    let is_invalid =
        Condition::any(cells.map(|(parameter, value)| Condition::is(parameter, value)));
    let mut model = model.clone();
    for rule in &mut model.rules[request.model.rules.len()..] {
        *rule = is_invalid.clone().implies(rule.clone());
    }
    let mut plan = generate(&model, &request.options)?;
    plan.rows.retain(|row| is_invalid.eval(row));
    Ok(Plan { lower_bound: 0, ..plan })
}
