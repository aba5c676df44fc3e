//! Searches a model's rows for those that reach more sides of a program's conditions.
//!
//! The method is BH-AllStar, the black hole search of Ulutaş and Tosun. Its stars are here the
//! entries of the `archive`, one for each row that has run, and its black hole is the *leader*. A
//! `population` of entries `moves` towards leaders, to new `rows`. We add `steering`: each side has
//! leaders of its own, and `evidence` of which values a row must keep to get that far. At the end,
//! `keep` picks the rows to add to the plan, by the set `cover`.

mod archive;
mod cover;
mod evidence;
mod keep;
mod moves;
mod population;
mod rows;
mod search;
mod steering;
#[cfg(test)]
mod tests;

use crate::Error;
use crate::executor::Executor;
use archive::Archive;
use population::Population;
use rows::Rows;
pub use search::{Branch, Conclusion, Search, Stop};
use search::{Halt, Step};

/// Runs the plan's rows, and then others, none of them twice. The same runs lead to the same rows.
/// A plan's rows go to the executor together, and the others one by one, as each depends on the last.
///
/// ```
/// use pairwise_core::executor::{Outcome, Run};
/// use pairwise_core::explore::{Branch, Search, Stop, explore};
/// use pairwise_core::{Model, Options, generate};
///
/// // Five conditions in a chain of `&&`, each true for one value in ten.
/// let mut run = |row: &[usize]| {
///     let passed = row.iter().take_while(|&&value| value == 7).count();
///     let seen = (0..5.min(passed + 1)).map(|depth| 2 * depth + usize::from(depth == passed));
///     Run { outcome: Outcome::Passed, reached: seen.collect() }
/// };
/// let (model, options) = (&Model::new([10; 5]), &Options::default());
/// let plan = &generate(model, options)?.rows;
/// let branches = &[Branch { sides: 2, unit: 0 }; 5];
/// let search = Search { model, options, plan, left_out: &[], branches, budget: 1000 };
/// let found = explore(search, &mut run)?;
/// assert_eq!(found.stop, Stop::Covered);
/// assert!(found.keep.contains(&vec![7; 5]));
/// # Ok::<(), pairwise_core::Error>(())
/// ```
///
/// # Errors
/// When the model is malformed or has no valid row, its rules are too hard, or a run names an
/// unknown side.
pub fn explore(search: Search<'_>, executor: &mut dyn Executor) -> Result<Conclusion, Error> {
    let mut rows = Rows::new(search)?;
    let mut archive = Archive::new(search, executor);
    let mut planned = Vec::new();
    let searched = archive.run_plan(&rows.allowed(search.plan)).and_then(|reached| {
        planned = reached;
        search_on(search, &mut archive, &mut rows, &planned)
    });
    let mut stop = match searched {
        Ok(stop) | Err(Halt::Stop(stop)) => stop,
        Err(Halt::Error(error)) => return Err(error),
    };
    let mut keep = Vec::new();
    if stop != Stop::Failed && !planned.is_empty() {
        match keep::rows_to_keep(search, &mut archive, &rows, &planned) {
            Ok(rows) => keep = rows,
            Err(Halt::Stop(later)) => stop = later,
            Err(Halt::Error(error)) => return Err(error),
        }
    }
    if stop != Stop::Failed && archive.is_complete() {
        stop = Stop::Covered;
    }
    Ok(Conclusion { stop, keep })
}

/// `planned` tells which sides the plan reached.
fn search_on(
    search: Search<'_>,
    archive: &mut Archive<'_>,
    rows: &mut Rows,
    planned: &[bool],
) -> Step<Stop> {
    let planned = planned.iter().filter(|&&reached| reached).count();
    let reserve = keep::reserve(search);
    let mut population = Population::new(archive);
    while !archive.is_complete() {
        if archive.covered > planned && archive.runs_left() <= reserve {
            return Ok(Stop::Budget);
        }
        population.advance(archive, rows)?;
    }
    Ok(Stop::Covered)
}
