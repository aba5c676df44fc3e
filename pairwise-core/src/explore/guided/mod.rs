//! Searches a model's rows for those that reach more sides of a program's conditions.
//!
//! The method is BH-AllStar, the black hole search of Ulutaş and Tosun. Its stars are here the
//! entries of the `archive`, one for each row that has run, and its black hole is the *leader*. A
//! `population` of entries `moves` towards leaders, to new `rows`. We add `steering`: each side has
//! leaders of its own, and its own `risks`: which values a row must keep to get that far. At the end,
//! `keep` picks the rows to add to the plan, by the set `cover`.

mod archive;
mod cover;
mod keep;
mod moves;
mod population;
mod risks;
mod rows;
mod steering;
mod step;
#[cfg(test)]
mod tests;

use super::request::{Conclusion, ExploreRequest, Stop};
use crate::collect::IteratorExt;
use crate::executor::{Executor, Outcome, Run};
use crate::{Error, Row};
use archive::Archive;
use population::Population;
use rows::Rows;
use step::{Halt, Step};

/// Goes on from the `earlier` runs. A plan's rows go to the executor together, and the others one by
/// one, as each depends on the last.
pub(super) fn explore(
    request: ExploreRequest<'_>,
    earlier: Vec<(Row, Run)>,
    executor: &mut dyn Executor,
) -> Result<Conclusion, Error> {
    let mut rows = Rows::new(request)?;
    let mut archive = Archive::new(request, executor);
    for (row, run) in earlier {
        archive.add(row, if run.outcome == Outcome::Passed { run.reached } else { Vec::new() })?;
    }
    let mut planned = Vec::new();
    let searched = archive.run_plan(&rows.allowed(request.plan)).and_then(|reached| {
        planned = reached;
        search_on(request, &mut archive, &mut rows, &planned)
    });
    let mut stop = match searched {
        Ok(stop) | Err(Halt::Stop(stop)) => stop,
        Err(Halt::Error(error)) => return Err(error),
    };
    let mut keep = Vec::new();
    if stop != Stop::Failed && !planned.is_empty() {
        match keep::rows_to_keep(request, &mut archive, &rows, &planned) {
            Ok(rows) => keep = rows,
            Err(Halt::Stop(later)) => stop = later,
            Err(Halt::Error(error)) => return Err(error),
        }
    }
    if stop != Stop::Failed && archive.is_complete() {
        stop = Stop::Covered;
    }
    Ok(Conclusion { stop, keep, strengths: Vec::new() })
}

/// `planned` tells which sides the plan reached.
fn search_on(
    request: ExploreRequest<'_>,
    archive: &mut Archive<'_>,
    rows: &mut Rows,
    planned: &[bool],
) -> Step<Stop> {
    let planned = planned.iter().count_where(|&&reached| reached);
    let reserve = keep::reserve(request);
    let mut population = Population::new(archive);
    while !archive.is_complete() {
        if archive.covered > planned && archive.runs_left() <= reserve {
            return Ok(Stop::Budget);
        }
        population.advance(archive, rows)?;
    }
    Ok(Stop::Covered)
}
