//! The cases that must fail: one for each `#[known_failure]`, or for each include that falls under it.

use pairwise_core::{Combination, Condition, Row};

use super::Planner;
use crate::error::{Errors, Result};
use crate::rules::Rules;

pub(super) struct KnownFailures {
    /// Each with the index of its known failure.
    pub(super) rows: Vec<(usize, Row)>,
    pub(super) ordinary_includes: Vec<Combination>,
    /// False when every row of valid values is known to fail.
    pub(super) leave_ordinary_cases: bool,
}

/// `planner` holds the constraints, and not yet the known failures.
pub(super) fn sort_out(planner: &Planner, rules: &Rules) -> Result<KnownFailures> {
    let failures = &rules.known_failures;
    let mut known = KnownFailures {
        rows: Vec::new(),
        ordinary_includes: Vec::new(),
        leave_ordinary_cases: true,
    };
    if failures.is_empty() {
        known.ordinary_includes =
            rules.includes.iter().map(|include| include.values.clone()).collect();
        return Ok(known);
    }
    let find = |condition: &Condition, fixed: &[(usize, usize)]| {
        planner.find_row(&planner.model, condition, fixed)
    };
    let avoiding = |except: Option<usize>| {
        let others = (0..failures.len()).filter(|&other| Some(other) != except);
        Condition::all(others.map(|other| failures[other].condition.clone()).collect::<Vec<_>>())
    };
    // A row that two bugs break would not show when one of them is mended.
    let failing_row = |failure: usize, fixed: &[(usize, usize)]| {
        let fails = !failures[failure].condition.clone();
        match find(&Condition::all(vec![fails.clone(), avoiding(Some(failure))]), fixed)? {
            None => find(&fails, fixed),
            row => Ok(row),
        }
    };

    let is_valid = |row: &Row| {
        row.iter().zip(&planner.model.parameters).all(|(&v, values)| !values[v].invalid)
    };
    known.leave_ordinary_cases = find(&avoiding(None), &[])?.is_some_and(|row| is_valid(&row));
    for include in &rules.includes {
        if find(&avoiding(None), &include.values)?.is_some() {
            known.ordinary_includes.push(include.values.clone());
            continue;
        }
        // The failure that the include cannot escape comes first, if there is such a one.
        let mut candidates: Vec<usize> = (0..failures.len()).collect();
        for (index, failure) in failures.iter().enumerate().rev() {
            if find(&failure.condition, &include.values)?.is_none() {
                candidates.insert(0, index);
            }
        }
        for failure in candidates {
            if let Some(row) = failing_row(failure, &include.values)? {
                known.rows.push((failure, row));
                break;
            }
        }
    }

    let mut errors = Errors::default();
    for (index, failure) in failures.iter().enumerate() {
        if known.rows.iter().any(|(shown, _)| *shown == index) {
            continue;
        }
        match failing_row(index, &[])? {
            Some(row) => known.rows.push((index, row)),
            None if failure.names_removed => {}
            None => errors.push(
                failure
                    .attribute
                    .error("no case that the rules allow satisfies this: correct it, or remove it"),
            ),
        }
    }
    errors.check()?;
    Ok(known)
}
