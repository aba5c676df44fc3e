//! From what a suite asks for to its cases.

use super::cases::{Case, SuitePlan};
use super::instances::{Instance, instances};
use super::kept::{Numbered, extend, stands_for};
use super::one_row::find_any_row;
use super::request::{KeptRow, SuiteError, SuiteRequest};
use super::{checks, known_failures};
use crate::collect::{IteratorExt, VecExt};
use crate::sorting::{distinct, first_equals, sorted_by_key};
use crate::{Condition, Error, Method, Model, has_any_value};

/// A suite's plan, and what must be compiled to run it.
#[derive(Clone, Debug, PartialEq)]
pub struct PlannedSuite {
    /// The ordinary cases come first. The rules are those of the request, and then one more if
    /// the instances leave out some allowed row.
    pub plan: SuitePlan,
    /// The number of each case. Without kept rows, they count up from 1.
    pub numbers: Vec<usize>,
    /// Each row of the plan's model, and each case, belongs to exactly one.
    pub instances: Vec<Instance>,
}

impl PlannedSuite {
    /// Its cases, as the start of another plan.
    pub fn to_kept(&self) -> Vec<KeptRow> {
        let mut kept = Vec::new();
        for (case, &number) in self.plan.cases.iter().zip(&self.numbers) {
            let cells = case.row.iter().copied().enumerate().collect_vec();
            kept.push(KeptRow { number, cells, has_lost_a_value: false });
        }
        kept
    }

    /// Makes `request`, which this is the plan of, ask for a higher strength. These cases stay, so
    /// that the new plan cannot pass while this one fails.
    pub fn raise(&self, request: &mut SuiteRequest, strength: usize, seed: Option<u64>) {
        (request.kept, request.model.strength) = (self.to_kept(), strength);
        request.options.seed = seed.unwrap_or(request.options.seed);
        request.options.method = Method::Auto;
    }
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
    let mut known = known_failures::choose_rows(request)?;
    let taken = known.prefer_kept(request);
    let mut model = Model { includes: known.ordinary_includes, ..request.model.clone() };
    model.rules.push_all(request.known_failures.iter().map(|failure| !failure.clone()));

    let others = (0..request.kept.len()).filter(|&index| !taken.contains(&Some(index)));
    let kept = others.map_to_vec(|index| &request.kept[index]);
    let (mut rows, lower_bound) = match extend(&model, &request.options, &kept) {
        Err(Error::Unsatisfiable { .. }) => (invalid_rows(request, &model, &kept)?, 0),
        plan => plan?,
    };
    let (ordinary, mut failures) = (rows.len(), Vec::new());
    for ((failure, row), index) in known.rows.into_iter().zip(taken) {
        rows.push((index.map(|index| request.kept[index].number), row));
        failures.push(request.model.rules.len() + failure);
    }
    let given = give_numbers(&rows, &request.kept);
    let mut order = sorted_by_key(0..ordinary, &|index| given[index] as f64);
    if let Some(first) = request.first.filter(|_| !kept.is_empty()) {
        bring_includes_forward(&model, first, &rows, &mut order);
    }
    order.push_all(ordinary..rows.len());

    let (mut cases, mut numbers) = (Vec::new(), Vec::new());
    for index in order {
        let known_failure = index.checked_sub(ordinary).map(|place| failures[place]);
        let ignored = index < ordinary && request.first.is_some_and(|first| cases.len() >= first);
        cases.push(Case { row: std::mem::take(&mut rows[index].1), known_failure, ignored });
        numbers.push(given[index]);
    }
    let ignored_values = request.ignored_values.clone();
    for case in &mut cases {
        case.ignored |= request.ignored || has_any_value(&case.row, &ignored_values);
    }

    let (instances, compiled) = instances(request, &cases)?;
    model.rules.push_all(compiled);
    let plan = SuitePlan { model, cases, ignored_values, lower_bound };
    Ok(PlannedSuite { plan, numbers, instances })
}

/// Each row's number. A new row, or one whose number is taken, gets one above all that were kept.
fn give_numbers(rows: &[Numbered], kept: &[KeptRow]) -> Vec<usize> {
    let mut last = kept.iter().map(|row| row.number).max().unwrap_or(0);
    let first = first_equals(rows.len(), &|a, b| rows[a].0.cmp(&rows[b].0));
    let mut numbers = Vec::new();
    for (index, (number, _)) in rows.iter().enumerate() {
        let number = number.filter(|_| first[index] == index);
        last += usize::from(number.is_none());
        numbers.push(number.unwrap_or(last));
    }
    numbers
}

/// The `first` cases hold the includes. A kept plan may have one in a late row, which then moves up.
fn bring_includes_forward(model: &Model, first: usize, rows: &[Numbered], order: &mut [usize]) {
    let mut places = Vec::new();
    for include in model.includes.iter().take(first) {
        places.push_all(order.iter().position(|&index| stands_for(model, &rows[index].1, include)));
    }
    if places.iter().any(|&place| place >= first) {
        for (front, place) in distinct(places).into_iter().enumerate() {
            order[front..=place].rotate_right(1);
        }
    }
}

/// The rows with an invalid value, when every other is known to fail. No model without a valid row
/// can be planned, so the known failures let those through, and they are dropped afterwards.
fn invalid_rows(
    request: &SuiteRequest,
    model: &Model,
    kept: &[&KeptRow],
) -> Result<Vec<Numbered>, Vec<SuiteError>> {
    if find_any_row(model, &Condition::constant(true))?.is_none() {
        return Err(vec![SuiteError::NoOrdinaryCase]);
    }
    let cells = model.invalid_values().into_iter();
    let is_invalid =
        Condition::any(cells.map(|(parameter, value)| Condition::is(parameter, value)));
    let mut model = model.clone();
    for rule in &mut model.rules[request.model.rules.len()..] {
        *rule = is_invalid.clone().implies(rule.clone());
    }
    let (mut rows, _) = extend(&model, &request.options, kept)?;
    rows.keep_where(|(_, row)| is_invalid.eval(row));
    Ok(rows)
}
