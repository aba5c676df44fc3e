//! `cargo pairwise generate`.

use std::io::Write;
use std::time::Instant;

use pairwise_core::Row;

use crate::pict::Pict;
use crate::planning::{Planner, Spelling, seeds};
use crate::problem::{Exit, Result, Warnings, tell};
use crate::request::Request;
use crate::source::{MAX_MODEL_MIB, MAX_TABLE_MIB, Source};
use crate::table;

pub(crate) fn run(request: &Request, out: &mut dyn Write, warnings: &mut Warnings) -> Result<Exit> {
    let source = Source::read(&request.files[0], MAX_MODEL_MIB, Exit::Model)?;
    let start = Instant::now();
    let (planner, rows) = plan(&source, request, warnings)?;
    let seconds = start.elapsed().as_secs();
    if request.flags.statistics {
        let coverage =
            pairwise_core::measure(planner.model(), &rows).map_err(|e| planner.explain(e))?;
        writeln!(out, "Combinations:   \t{}", coverage.feasible)?;
        writeln!(out, "Generated tests:\t{}", rows.len())?;
        let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
        writeln!(out, "Generation time:\t{hours}:{minutes:02}:{:02}", seconds % 60)?;
    } else {
        Spelling::new(&planner).write(rows, request.format, out)?;
    }
    Ok(Exit::Success)
}

/// Reads the model in `source` and any seeds, and makes the plan.
pub(crate) fn plan<'s>(
    source: &'s Source,
    request: &Request,
    warnings: &mut Warnings,
) -> Result<(Planner<'s>, Vec<Row>)> {
    let pict = Pict::parse(source, request.flags.syntax, warnings)?;
    let mut planner = Planner::new(pict, request.strength)?;
    let mut seeds = Vec::new();
    if let Some(path) = &request.flags.seed_file {
        let source = Source::read(path, MAX_TABLE_MIB, Exit::Table)?;
        let sheet = table::read::read(&source, &planner.pict.parameters)?;
        seeds = seeds::usable(&planner, &source, sheet, warnings)?;
    }
    warnings.print();

    let rows = planner.plan(seeds, &request.options)?;
    if let Some(unused) = planner.unused_values(&rows) {
        warnings.push(unused);
    }
    warnings.print();
    if let Some(seed) = request.flags.random_seed {
        tell(&format!("Used seed: {seed}"));
    }
    Ok((planner, rows))
}
