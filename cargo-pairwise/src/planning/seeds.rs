//! The rows of a seed file, which a plan starts with.

use pairwise_core::Combination;

use super::Planner;
use super::judge::{Judge, stray_cell};
use crate::problem::{Problem, Result, Warnings};
use crate::source::Source;
use crate::table::read::Sheet;

/// The seeds that can be used. Every cell or row that cannot gets a warning.
pub(crate) fn usable(
    planner: &Planner<'_>,
    source: &Source,
    sheet: Sheet,
    warnings: &mut Warnings,
) -> Result<Vec<Combination>> {
    let parameters = &planner.pict.parameters;
    if sheet.rows.is_empty() {
        warnings.push(Problem::new(format!("{} has no rows", source.path)));
    }
    for heading in &sheet.other_columns {
        let message = format!("the column `{heading}` is no parameter, and is ignored");
        let meant = warnings.shows_help().then(|| parameters.nearest(heading)).flatten();
        let problem = source.at(sheet.header.clone(), message);
        warnings.push(problem.suggest(meant, "no harm is done if it holds notes"));
    }
    let mut judge = Judge::new(planner)?;
    let mut seeds = Vec::new();
    for mut row in sheet.rows {
        // Results follow from the other cells, and may be out of date.
        row.cells.retain(|cell| !parameters.list[cell.0].is_result());
        row.strays.retain(|cell| !parameters.list[cell.0].is_result());
        let line = source.line_of(row.span.start);
        for stray in &row.strays {
            let consequence = format!("that cell of the seed on line {line} is left free");
            warnings.push(stray_cell(
                planner,
                source,
                &row,
                stray,
                &consequence,
                warnings.shows_help(),
            ));
        }
        judge.add_needed_negative(&mut row.cells)?;
        match judge.objection(&row.cells)? {
            Some(objection) => {
                let message = format!("the seed on line {line} {objection}, and is left out");
                warnings.push(source.at(row.span, message));
            }
            None if row.cells.is_empty() => {}
            None => seeds.push(row.cells),
        }
    }
    Ok(seeds)
}
