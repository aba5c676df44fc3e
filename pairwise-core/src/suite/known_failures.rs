//! The cases that must fail: one for each known failure, or for each include that falls under it.

use super::one_row::{find_any_row, find_row};
use super::request::{SuiteError, SuiteRequest};
use crate::collect::{IteratorExt, VecExt};
use crate::sorting::sorted_by_key;
use crate::{Combination, Condition, Error, Row, has_values};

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
        let mut candidates = (0..failures.len()).collect_vec();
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

impl KnownFailures {
    /// Puts a kept row in the place of each row that it is as good as. Returns which, for each.
    pub(super) fn prefer_kept(&mut self, request: &SuiteRequest) -> Vec<Option<usize>> {
        let SuiteRequest { model, known_failures: failures, kept, .. } = request;
        let count = |row: &Row| failures.iter().count_where(|failure| failure.eval(row));
        let mut includes = model.includes.clone();
        includes.keep_where(|include| !self.ordinary_includes.contains(include));
        let fullest_first = sorted_by_key(0..kept.len(), &|it| -(kept[it].cells.len() as f64));
        let mut candidates = Vec::new();
        for (failure, row) in &self.rows {
            let mut as_good = fullest_first.clone();
            as_good.keep_where(|&index| {
                let other = kept[index].over(row);
                failures[*failure].eval(&other)
                    && model.rules.iter().all(|rule| rule.eval(&other))
                    && (0..row.len())
                        .all(|p| other[p] == row[p] || !model.parameters[p][other[p]].invalid)
                    && count(&other) <= count(row)
                    && includes.iter().all(|it| has_values(&other, it) || !has_values(row, it))
            });
            candidates.push(as_good);
        }
        let mut taken = vec![None; self.rows.len()];
        for place in 0..taken.len() {
            claim(place, &candidates, &mut taken, &mut vec![false; kept.len()]);
        }
        for ((_, row), index) in self.rows.iter_mut().zip(&taken) {
            if let Some(index) = index {
                *row = kept[*index].over(row);
            }
        }
        taken
    }
}

/// Finds `place` one of its candidates. A row may fall under several failures, so one that has
/// taken it already is asked to take another.
fn claim(
    place: usize,
    candidates: &[Vec<usize>],
    taken: &mut [Option<usize>],
    asked: &mut [bool],
) -> bool {
    for &index in &candidates[place] {
        let owner = taken.iter().position(|it| *it == Some(index));
        if !std::mem::replace(&mut asked[index], true)
            && owner.is_none_or(|owner| claim(owner, candidates, taken, asked))
        {
            taken[place] = Some(index);
            return true;
        }
    }
    false
}

fn others(failures: &[Condition], except: usize) -> Condition {
    let mut others = failures.to_vec();
    others.remove(except);
    Condition::any(others)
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
