//! What the page's scripts know of a suite. `pairs.js` has the same types.

use pairwise_report::outcome::Outcome;
use pairwise_report::text::{plain, value_notes};
use serde::Serialize;

use super::forbidden::Forbidden;
use super::marks::Marks;
use crate::report::pairs::PairTable;
use crate::report::summary::{Suite, failure_lines};
use crate::text::OUTCOMES;

#[derive(Serialize)]
pub(super) struct Data {
    parameters: Vec<PageParameter>,
    /// The words for each outcome.
    outcomes: [&'static str; OUTCOMES.len()],
    cases: Vec<PageCase>,
    #[serde(flatten)]
    marks: Marks,
    forbidden: Forbidden,
}

#[derive(Serialize)]
struct PageParameter {
    name: String,
    /// Without the absent one.
    values: Vec<String>,
    /// For each value, what its source does not say.
    notes: Vec<String>,
}

#[derive(Serialize)]
struct PageCase {
    number: usize,
    name: String,
    outcome: usize,
    row: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    invalid: Option<usize>,
    /// The notes that only this run of the case could give, each with its parameter.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<(usize, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    commands: Vec<(&'static str, String)>,
}

impl Data {
    pub(super) fn new(suite: &Suite, table: Option<&PairTable>) -> Self {
        let description = suite.description();
        let parameters = description.parameters.iter().enumerate().map(|(index, parameter)| {
            let values = 0..description.plan.model.present(index);
            PageParameter {
                name: plain(&parameter.name),
                values: values.clone().map(|at| plain(&parameter.values[at].source)).collect(),
                notes: values.map(|at| value_notes(description, (index, at), &[])).collect(),
            }
        });
        Self {
            parameters: parameters.collect(),
            outcomes: OUTCOMES.map(|(words, _)| words),
            cases: (0..suite.record.cases.len()).map(|index| case(suite, index)).collect(),
            marks: table.map(|table| Marks::new(suite, table)).unwrap_or_default(),
            forbidden: table.map(|table| Forbidden::new(description, table)).unwrap_or_default(),
        }
    }
}

fn case(suite: &Suite, index: usize) -> PageCase {
    let (description, run) = (suite.description(), &suite.record.cases[index]);
    let row = &description.plan.cases[index].row;
    let notes = run.shown.iter().filter_map(|shown| {
        let cell = (shown.parameter, *row.get(shown.parameter)?);
        Some((cell.0, value_notes(description, cell, &run.shown)))
    });
    let mut commands = Vec::new();
    if run.outcome != Outcome::Passed {
        commands.push(("rerun", suite.rerun(Some(index))));
    }
    if run.outcome.is_trouble() {
        commands.extend(suite.diagnose_command(index).map(|command| ("for the cause", command)));
    }
    PageCase {
        number: description.case_number(index),
        name: plain(&description.case_names[index]),
        outcome: run.outcome.rank(),
        row: row.clone(),
        invalid: description.plan.model.invalid_parameter(row),
        notes: notes.collect(),
        reason: run.outcome.skip_reason().map(plain),
        failure: run.outcome.failure().map(|failure| failure_lines(failure).join("\n")),
        commands,
    }
}
