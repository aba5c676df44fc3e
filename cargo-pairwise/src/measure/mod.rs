//! `cargo pairwise measure`: what an existing table covers, and the rows that would finish it.

mod figures;
mod rows;

use std::collections::HashSet;
use std::io::Write;

use pairwise_core::{Combination, Row, has_values};

use self::figures::Figures;
use self::rows::SortedRows;
use crate::cli::MeasureOptions;
use crate::pict::Pict;
use crate::planning::{Planner, Spelling};
use crate::problem::{Exit, Problem, Result, Warnings, tell};
use crate::request::Request;
use crate::source::{MAX_MODEL_MIB, MAX_TABLE_MIB, Source};
use crate::table::read::{self, Sheet};
use crate::text::{counted, nearest};

pub(crate) fn run(
    request: &Request,
    options: &MeasureOptions,
    out: &mut dyn Write,
    warnings: &mut Warnings,
) -> Result<Exit> {
    let model_source = Source::read(&request.files[0], MAX_MODEL_MIB, Exit::Model)?;
    let pict = Pict::parse(&model_source, request.flags.syntax, warnings)?;
    let mut planner = Planner::new(pict, request.strength)?;
    let source = Source::read(&request.files[1], MAX_TABLE_MIB, Exit::Table)?;
    let sheet = read::read(&source, &planner.pict.parameters)?;
    check_columns(&planner, &source, &sheet, options.complete, warnings)?;
    let rows = SortedRows::new(&planner, &source, &sheet, warnings)?;
    if !options.complete {
        warnings.print();
        return Figures { planner: &planner, rows: &rows, out }.write(options.by_row);
    }

    if let Some(first) = sheet.other_columns.first() {
        let others = counted(sheet.other_columns.len(), "other column");
        let message = format!(
            "the plan has the model's columns only, and not the table's {others}, from `{first}` on"
        );
        warnings.push(
            Problem::new(message).help("keep the table, and paste the new rows below its own"),
        );
    }
    for (line, objection) in &rows.refused {
        let message =
            format!("the row on line {line} of {} {objection}, and is left out", source.path);
        warnings.push(Problem::new(message));
    }
    warnings.print();
    let plan = planner.plan(rows.usable.clone(), &request.options)?;
    let plan = with_rows_first(&rows.usable, plan);
    let kept = rows.usable.len();
    tell(&format!("kept {}, and added {}", counted(kept, "row"), plan.len() - kept));
    let mut spelling = Spelling::new(&planner);
    spelling.keep(&rows.usable, &rows.turns);
    spelling.write(plan, request.format, out)?;
    Ok(Exit::Success)
}

/// `plan`, starting with one row for each of `given`, even for those that repeat another.
fn with_rows_first(given: &[Combination], mut plan: Vec<Row>) -> Vec<Row> {
    let filled = |cells: &Combination| {
        let is_whole = plan.first().is_some_and(|row| row.len() == cells.len());
        let whole = is_whole.then(|| cells.iter().map(|&(_, value)| value).collect());
        whole
            .or_else(|| plan.iter().find(|row| has_values(row, cells)).cloned())
            .expect("a plan has each include")
    };
    let mut rows: Vec<Row> = given.iter().map(filled).collect();
    let listed: HashSet<&Row> = rows.iter().collect();
    plan.retain(|row| !listed.contains(row));
    rows.append(&mut plan);
    rows
}

/// A parameter with no column is a mistake, unless `--complete` is there to fill it in.
fn check_columns(
    planner: &Planner<'_>,
    source: &Source,
    sheet: &Sheet,
    will_fill: bool,
    warnings: &mut Warnings,
) -> Result<()> {
    for (index, parameter) in planner.pict.parameters.list.iter().enumerate() {
        if sheet.rows.is_empty()
            || parameter.is_result()
            || sheet.present.binary_search(&index).is_ok()
        {
            continue;
        }
        let others = sheet.other_columns.iter().map(String::as_str).take(1000);
        let help = match nearest(parameter.name, others) {
            Some(heading) => format!("if it is the column `{heading}`, rename that"),
            None if will_fill => "its cells are filled in".to_owned(),
            None => "add it, or let `--complete` fill it in".to_owned(),
        };
        let message = format!("no column is headed `{}`", parameter.name);
        let problem = source.at(sheet.header.clone(), message).help(help);
        if !will_fill {
            return Err(problem.fail(Exit::Table));
        }
        warnings.push(problem);
    }
    Ok(())
}
