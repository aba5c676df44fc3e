//! Searches a model's rows for those that reach more of a program's condition outcomes.
//!
//! The method is BH-AllStar, the black hole search of Ulutaş and Tosun. A *star* is a row that has
//! run. The `archive` keeps them all. The `galaxy` `moves` a population of them to new `rows`,
//! eliminates by coverage, falls back on the best population and brings the best stars back.
//! We add `steering`: each outcome has black holes of its own, and a `lesson` on which values a
//! row must keep to get that far. At the end, `keep` picks the rows to add to
//! the plan, by the set `cover`.

mod archive;
mod cover;
mod galaxy;
mod keep;
mod lesson;
mod moves;
mod rows;
mod steering;
#[cfg(test)]
mod tests;

use crate::{Error, Model, Options, Row};
use archive::Archive;
use galaxy::Galaxy;
use rows::Rows;

/// Outcomes that are alternatives: a condition's true and false, or the arms of a `match`.
/// Outcomes are numbered through all the branches, in order.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// How many it has.
    pub outcomes: usize,
    /// The piece of code that it is in. A unit that no run enters is taken to be another test's.
    pub unit: usize,
}

/// How a run of a row ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Trace {
    /// It passed, and saw these outcomes.
    Passed(Vec<usize>),
    /// It was skipped, and counts for nothing.
    Skipped,
    /// It failed.
    Failed,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// Every outcome of the units that were entered has been seen.
    Covered,
    /// Every row that the rules allow has run.
    Exhausted,
    /// The runs are used up.
    Budget,
    /// The last row failed.
    Failed,
}

/// What to search.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// Its rules hold for every row that runs.
    pub model: &'a Model,
    /// The options with which the plan was made. The seed is also the search's.
    pub options: &'a Options,
    /// The rows to start from.
    pub plan: &'a [Row],
    /// Values that no row that runs may have, though a plan may, as `(parameter, value)`.
    pub ignored: &'a [(usize, usize)],
    /// What a run can be seen to do.
    pub branches: &'a [Branch],
    /// The most runs, the plan's included.
    pub budget: usize,
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Conclusion {
    /// Why.
    pub stop: Stop,
    /// The fewest rows that, added to the model's includes, give a plan that reaches every outcome
    /// that the search did. There are none after a failure.
    pub keep: Vec<Row>,
}

/// Runs the plan's rows, and then others, none of them twice. The same traces lead to the same rows.
///
/// ```
/// use pairwise_core::explore::{Branch, Search, Stop, Trace, explore};
/// use pairwise_core::{Model, Options, generate};
///
/// // Five conditions in a chain of `&&`, each true for one value in ten.
/// let mut run = |row: &[usize]| {
///     let passed = row.iter().take_while(|&&value| value == 7).count();
///     let seen = (0..5.min(passed + 1)).map(|depth| 2 * depth + usize::from(depth == passed));
///     Trace::Passed(seen.collect())
/// };
/// let (model, options) = (&Model::new([10; 5]), &Options::default());
/// let plan = &generate(model, options)?.rows;
/// let branches = &[Branch { outcomes: 2, unit: 0 }; 5];
/// let search = Search { model, options, plan, ignored: &[], branches, budget: 1000 };
/// let found = explore(search, &mut run)?;
/// assert_eq!(found.stop, Stop::Covered);
/// assert!(found.keep.contains(&vec![7; 5]));
/// # Ok::<(), pairwise_core::Error>(())
/// ```
///
/// # Errors
/// When the model is malformed or has no valid row, its rules are too hard, or a trace names an
/// unknown outcome.
pub fn explore(
    search: Search<'_>,
    run: &mut dyn FnMut(&[usize]) -> Trace,
) -> Result<Conclusion, Error> {
    let mut rows = Rows::new(search)?;
    let mut archive = Archive::new(search, run);
    let mut planned = Vec::new();
    let searched = archive.run_plan(search.plan, &rows).and_then(|reached| {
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

/// `planned` tells which outcomes the plan reached.
fn search_on(
    search: Search<'_>,
    archive: &mut Archive<'_>,
    rows: &mut Rows,
    planned: &[bool],
) -> Step<Stop> {
    let planned = planned.iter().filter(|&&reached| reached).count();
    let reserve = keep::reserve(search);
    let mut galaxy = Galaxy::new(archive);
    while !archive.is_complete() {
        if archive.covered > planned && archive.runs_left() <= reserve {
            return Ok(Stop::Budget);
        }
        galaxy.advance(archive, rows)?;
    }
    Ok(Stop::Covered)
}

/// A step that may end the search.
type Step<T> = Result<T, Halt>;

enum Halt {
    Stop(Stop),
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Halt::Error(error)
    }
}
