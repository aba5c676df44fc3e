//! Searches a model that has too many combinations for a tally, by leaving its last parameters out.
//!
//! Those are the smallest, so the greedy adds them again at the cost of few rows. The more of them
//! there are, the nearer the result comes to the greedy's own.

use super::shrink::Shrinker;
use super::tally::{Tables, has_room_for};
use crate::collect::VecExt;
use crate::coverage::Extent;
use crate::coverage::table::SlotTable;
use crate::generate::budget::Budget;
use crate::generate::growth::{Ties, grow};
use crate::generate::job::Job;
use crate::generate::part::Part;
use crate::{Error, Row};

/// A complete plan that is no longer than the complete plan `start`.
pub(super) fn shorten(
    part: &mut Part,
    job: &mut Job<'_>,
    start: Vec<Row>,
    work: u64,
) -> Result<Vec<Row>, Error> {
    let (mut demands, mut width) = (part.demands.clone(), part.sizes.len());
    while !has_room_for(&Extent::of(&part.sizes, &demands)) {
        width -= width.div_ceil(64);
        for demand in &mut demands {
            demand.parameters.keep_where(|&parameter| parameter < width);
        }
        demands.keep_where(|demand| demand.parameters.len() >= demand.strength);
    }
    if demands.is_empty() {
        return Ok(start);
    }
    let tables = Tables::new(part, SlotTable::new(&part.sizes, &demands));
    let (patience, enough) = (Budget::of(part, job).patience, part.includes.len().max(1));
    let mut search = Shrinker::new(part, &tables, start.clone(), patience, enough);
    search.run(part, job, search.work() + work / 2);
    search.best.iter_mut().for_each(|row| row.truncate(width));
    let grown = grow(part, job, &search.best, Ties::MostUsed)?;
    Ok(if grown.len() < start.len() { grown } else { start })
}
