//! The cases that must fail: one for each `#[known_failure]`, or for each include that falls under it.

use pairwise_core::{Combination, Condition, Row};

use super::Planner;
use crate::error::{Errors, Result};
use crate::rules::Rules;

pub(super) struct KnownFailures {
    /// Each with the index of its known failure.
    pub(super) rows: Vec<(usize, Row)>,
    pub(super) ordinary_includes: Vec<Combination>,
    pub(super) ordinary_rows: OrdinaryRows,
}

/// Which rows are not known to fail.
pub(super) enum OrdinaryRows {
    Some,
    OnlyInvalid,
    None,
}

/// `planner` holds the constraints, and not yet the known failures.
pub(super) fn sort_out(planner: &Planner, rules: &Rules) -> Result<KnownFailures> {
    let failures = &rules.known_failures;
    let mut known = KnownFailures {
        rows: Vec::new(),
        ordinary_includes: Vec::new(),
        ordinary_rows: OrdinaryRows::Some,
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
    // A row that adds an invalid value takes the error path, and so stands for no row of `fixed`.
    let adds_invalid = |row: &Row, fixed: &[(usize, usize)]| {
        let parameters = &planner.model.parameters;
        (0..row.len()).any(|p| parameters[p][row[p]].invalid && !fixed.contains(&(p, row[p])))
    };
    // A row that two bugs break would not show when one of them is mended.
    let failing_row = |failure: usize, fixed: &[(usize, usize)]| -> Result<Option<Row>> {
        let fails = !failures[failure].condition.clone();
        let alone = find(&Condition::all(vec![fails.clone(), avoiding(Some(failure))]), fixed)?;
        Ok(match alone {
            Some(row) if adds_invalid(&row, fixed) => {
                find(&fails, fixed)?.filter(|other| !adds_invalid(other, fixed)).or(Some(row))
            }
            None => find(&fails, fixed)?,
            row => row,
        })
    };

    known.ordinary_rows = match find(&avoiding(None), &[])? {
        Some(row) if adds_invalid(&row, &[]) => OrdinaryRows::OnlyInvalid,
        Some(_) => OrdinaryRows::Some,
        None => OrdinaryRows::None,
    };
    for include in &rules.includes {
        let escape = find(&avoiding(None), &include.values)?;
        if escape.is_some_and(|row| !adds_invalid(&row, &include.values)) {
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
            let row = failing_row(failure, &include.values)?;
            if let Some(row) = row.filter(|row| !adds_invalid(row, &include.values)) {
                if !known.rows.iter().any(|(_, other)| *other == row) {
                    known.rows.push((failure, row));
                }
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
