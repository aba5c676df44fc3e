//! The smallest plan: constructions where they win, the fast greedy, then the search.

use super::budget::Budget;
use super::class::Class;
use super::growth::{Ties, grow};
use super::job::Job;
use super::part::Part;
use super::{bound, construct, search};
use crate::collect::IteratorExt;
use crate::sorting::{distinct_rows, sorted_by_key};
use crate::{Effort, Error, Row};

/// The most greedy plans made at `Effort::Quick`, where no search evens out their luck.
const MAX_GREEDY_TRIES: u64 = 8;

/// Plans `part`, whose largest set has `at_least` feasible combinations.
pub(super) fn plan(part: &mut Part, job: &mut Job<'_>, at_least: usize) -> Result<Vec<Row>, Error> {
    // The plan is found blind to weights, so that they cannot cost a row.
    let weighted = part.model.parameters.clone();
    for values in &mut part.model.parameters {
        values.iter_mut().for_each(|value| value.weight = 1.0);
    }
    let mut rows = shortest(part, job, at_least)?;
    part.model.parameters = weighted;
    if part.model.is_weighted() {
        let work = Budget::of(part, job).work(part.pass(&rows)) / 2;
        let mut emphasised = rows.clone();
        search::emphasise(part, &mut emphasised, work);
        // Equal rows end up as one, so telling them apart would cost a row.
        if distinct_rows(&emphasised).len() <= distinct_rows(&rows).len() {
            rows = emphasised;
        }
    }
    Ok(rows)
}

fn shortest(part: &mut Part, job: &mut Job<'_>, at_least: usize) -> Result<Vec<Row>, Error> {
    let mut plans = Vec::new();
    if !part.has_rules()
        && let Some(start) = construct::optimal(part)
    {
        let rows = grow(part, job, &start, Ties::MostUsed)?;
        if rows.len() <= start.len() {
            return Ok(rows);
        }
        plans.push(rows);
    }
    let greedy = match Class::of(part) {
        Class::Usual => grow(part, job, &[], Ties::MostUsed)?,
        // Any other plan would be a second one for the same model.
        #[cfg(not(feature = "large"))]
        _ => return Err(Error::Large),
        #[cfg(feature = "large")]
        Class::Wide => grow(part, job, &[], Ties::MostUsed)?,
        #[cfg(feature = "large")]
        Class::Tangled => super::large::first_plan(part, job)?,
    };
    let enough = bound::attained(part, &greedy, at_least).max(part.includes.len());
    if greedy.len() == enough {
        return Ok(greedy);
    }

    let (budget, pass) = (Budget::of(part, job), part.pass(&greedy));
    let work = budget.work(pass);
    // Under dense rules, most of the greedy's work is the solver's.
    let mut spare_starts = budget.starts / (pass + part.checker.solver.work);
    for start in construct::promising(part, &mut job.random, greedy.len(), budget.starts + work / 4)
    {
        if !construct::fits_closely(part, &start) {
            let Some(left) = spare_starts.checked_sub(1) else { continue };
            spare_starts = left;
        }
        plans.push(grow(part, job, &start, Ties::MostUsed)?);
    }
    plans.push(greedy);
    if job.effort == Effort::Quick {
        for _ in 0..spare_starts.min(MAX_GREEDY_TRIES - 1) {
            if plans.iter().all(|rows| rows.len() > enough) {
                plans.push(grow(part, job, &[], Ties::Random)?);
            }
        }
    }

    let ranking = sorted_by_key(0..plans.len(), &|index| plans[index].len() as f64);
    let mut plans = ranking.into_iter().map_to_vec(|index| std::mem::take(&mut plans[index]));
    if plans[0].len() == enough {
        return Ok(plans.swap_remove(0));
    }
    #[cfg(feature = "large")]
    if Class::of(part) != Class::Usual {
        return Ok(super::large::shorten(part, job, plans.swap_remove(0), enough));
    }
    search::shorten(part, job, plans, work, enough)
}
