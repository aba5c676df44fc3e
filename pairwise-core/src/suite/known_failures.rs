//! The cases that must fail: one for each known failure, or for each include that falls under it.

use super::request::{SuiteError, SuiteRequest};
use super::search::{find_any_row, find_row};
use crate::{Combination, Condition, Error, Row};

#[derive(Default)]
pub(super) struct KnownFailures {
    /// Each with the index of its known failure.
    pub(super) rows: Vec<(usize, Row)>,
    /// The includes that an ordinary case can hold.
    pub(super) ordinary_includes: Vec<Combination>,
}

pub(super) fn choose_rows(request: &SuiteRequest) -> Result<KnownFailures, Vec<SuiteError>> {
    let SuiteRequest { model, known_failures: failures, .. } = request;
    let passes = !Condition::any(failures.clone());
    let mut known = KnownFailures::default();
    for include in &model.includes {
        if failures.is_empty() || find_row(model, &passes, include)?.is_some() {
            known.ordinary_includes.push(include.clone());
            continue;
        }
        // The failure that the include cannot escape comes first, if there is such a one.
        let mut candidates: Vec<usize> = (0..failures.len()).collect();
        for (index, failure) in failures.iter().enumerate().rev() {
            if find_row(model, &!failure.clone(), include)?.is_none() {
                candidates.insert(0, index);
            }
        }
        for failure in candidates {
            let Some(row) = failing_row(request, failure, include)? else { continue };
            if !known.rows.iter().any(|(_, other)| *other == row) {
                known.rows.push((failure, row));
            }
            break;
        }
    }

    let mut mistakes = Vec::new();
    for (index, failure) in failures.iter().enumerate() {
        if known.rows.iter().any(|(shown, _)| *shown == index) {
            continue;
        }
        let rule = model.rules.len() + index;
        let Some(mut row) = find_any_row(model, failure)? else {
            if !request.partial_rules.contains(&rule) {
                mistakes.push(SuiteError::UnreachableFailure(rule));
            }
            continue;
        };
        if model.invalid_parameter(&row).is_some() {
            let alone = Condition::all(vec![failure.clone(), !others(failures, index)]);
            row = find_any_row(model, &alone)?.unwrap_or(row);
        }
        let invalid = model.invalid_parameter(&row).map(|parameter| (parameter, row[parameter]));
        known.rows.push((index, failing_row(request, index, invalid.as_slice())?.unwrap_or(row)));
    }
    if mistakes.is_empty() { Ok(known) } else { Err(mistakes) }
}

fn others(failures: &[Condition], except: usize) -> Condition {
    Condition::any([&failures[..except], &failures[except + 1..]].concat())
}

/// A row with the `fixed` values that falls under `failure`, and under few others: one that two
/// bugs break would not show when one of them is mended.
fn failing_row(
    request: &SuiteRequest,
    failure: usize,
    fixed: &[(usize, usize)],
) -> Result<Option<Row>, Error> {
    let mut wanted = request.known_failures[failure].clone();
    let Some(mut row) = find_row(&request.model, &wanted, fixed)? else { return Ok(None) };
    for other in &request.known_failures {
        let narrower = Condition::all(vec![wanted.clone(), !other.clone()]);
        if other.eval(&row) {
            let Some(better) = find_row(&request.model, &narrower, fixed)? else { continue };
            row = better;
        }
        wanted = narrower;
    }
    Ok(Some(row))
}
