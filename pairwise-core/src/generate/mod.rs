//! From a model to a plan: split it into parts, plan each by the chosen method, order the rows.

mod auto;
mod bound;
mod budget;
mod class;
pub(crate) mod classical;
mod column;
mod construct;
mod draft;
mod growth;
mod job;
#[cfg(feature = "large")]
mod large;
pub(crate) mod options;
mod order;
mod part;
mod product;
mod search;
mod vacancies;

use crate::collect::{IteratorExt, VecExt};
use crate::random::Random;
use crate::sorting::distinct_rows;
use crate::{Checker, Error, Method, Model, Options, Progress, Reading, Row};
use draft::Draft;
use job::Job;
use part::Part;

/// The most cells in a plan, which bounds its memory.
const MAX_CELLS: usize = 50_000_000;

/// Rows that obey a model's rules and cover each of its feasible combinations.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// Distinct rows: those for the includes, then the rest with the most valuable first.
    pub rows: Vec<Row>,
    /// How many of the first rows stand for includes.
    pub included: usize,
    /// No plan for the model has fewer rows. Often none has so few.
    pub lower_bound: u64,
}

/// Makes a plan for `model`.
///
/// # Errors
/// When the model is malformed or too large, when its rules cannot be met or solved, or when the
/// method cannot honour it.
pub fn generate(model: &Model, options: &Options) -> Result<Plan, Error> {
    generate_with_progress(model, options, &mut |_| {})
}

/// [`generate`], calling `report` now and then.
///
/// # Errors
/// As for [`generate`].
pub fn generate_with_progress(
    model: &Model,
    options: &Options,
    report: &mut dyn FnMut(Progress),
) -> Result<Plan, Error> {
    plan(model, options, Reading::WithCoordinates, report)
}

/// The plan of [`Method::LatinSquares`], under either reading of the squares.
///
/// # Errors
/// As for [`generate`].
pub fn generate_from_latin_squares(model: &Model, reading: Reading) -> Result<Plan, Error> {
    plan(
        model,
        &Options { method: Method::LatinSquares, ..Options::default() },
        reading,
        &mut |_| {},
    )
}

fn plan(
    model: &Model,
    options: &Options,
    reading: Reading,
    report: &mut dyn FnMut(Progress),
) -> Result<Plan, Error> {
    let mut checker = Checker::new(model)?;
    let includes = part::distinct_includes(model, &mut checker)?;
    let limit = options.max_rows.min(MAX_CELLS / model.parameters.len().max(1));
    let mut job = Job {
        effort: options.effort,
        max_rows: limit,
        sharers: 1,
        reading,
        random: Random::new(options.seed),
        report,
    };
    let mut invalid_values = vec![None];
    invalid_values.push_all(model.invalid_values().into_iter().map(Some));

    let (mut rows, mut lower_bound) = (vec![Row::new(); includes.len()], 0);
    for &invalid in &invalid_values {
        job.sharers = if invalid.is_some() { invalid_values.len() as u64 - 1 } else { 1 };
        let shuffler = Some(&mut job.random).filter(|_| options.seed != 0);
        let Some(mut part) = Part::new(model, &mut checker, &includes, invalid, shuffler)? else {
            continue;
        };
        // The classical methods are made for pairs, and an invalid value's part has single values.
        let method = if invalid.is_some() { Method::Auto } else { options.method };
        let (planned, bound) = plan_part(&mut part, method, &mut job)?;
        lower_bound += bound as u64;
        for (index, row) in planned.iter().enumerate() {
            match part.include_order.get(index) {
                Some(&place) => rows[place] = part.widen(row),
                None => rows.push(part.widen(row)),
            }
        }
        // Repeats of includes are still to be dropped.
        if rows.len() - includes.len() > limit {
            return Err(Error::TooManyRows {
                at_least: (rows.len() - includes.len()) as u128,
                limit,
            });
        }
    }

    let included = drop_repeats(&mut rows, includes.len());
    if rows.len() > limit {
        return Err(Error::TooManyRows { at_least: rows.len() as u128, limit });
    }
    order::by_value(model, &mut rows, included);
    Ok(Plan { rows, included, lower_bound })
}

/// The part's rows, with those for its includes first, and its lower bound.
fn plan_part(
    part: &mut Part,
    method: Method,
    job: &mut Job<'_>,
) -> Result<(Vec<Row>, usize), Error> {
    if part.demands.is_empty() && part.includes.is_empty() {
        // Only single values are asked for, and any row has them.
        return Ok((vec![part.checker.sample.clone()], 1));
    }
    if part.strength() == part.sizes.len() {
        let rows = product::full_product(part, job.max_rows)?;
        let bound = rows.len() - part.includes.len();
        return Ok((rows, bound));
    }
    if part.demands.is_empty() {
        return Ok((Draft::new(part, job.max_rows)?.fill(part), 1));
    }
    let at_least = bound::beforehand(part, job.max_rows)?;
    let rows = match method {
        Method::Auto => auto::plan(part, job, at_least)?,
        _ => classical::plan(part, job, method)?,
    };
    let bound = bound::attained(part, &rows, at_least);
    Ok((rows, bound))
}

/// Keeps the first of equal rows. Returns how many of the first `included` are left.
fn drop_repeats(rows: &mut Vec<Row>, included: usize) -> usize {
    let kept = distinct_rows(rows);
    *rows = kept.iter().map_to_vec(|&index| std::mem::take(&mut rows[index]));
    kept.partition_point(|&index| index < included)
}
