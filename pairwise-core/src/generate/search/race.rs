//! Shares a search's work among several starts.

use super::shrink::Shrinker;
use super::tally::{Tables, can_tally, has_room_for};
use super::{focus, front};
use crate::collect::VecExt;
use crate::coverage::table::SlotTable;
use crate::generate::budget::Budget;
use crate::generate::job::Job;
use crate::generate::part::Part;
use crate::{Error, Row};

/// The most plans that the search tries for a while before it settles on one.
const MAX_CONTENDERS: usize = 3;

/// The shortest plan that the search makes of `plans`, which are complete and have the shortest
/// first. It stops at `enough` rows.
///
/// The shortest start is often not the one that shrinks furthest. So each gets a share of half the
/// work, and the best of them gets the rest.
pub(crate) fn shorten(
    part: &mut Part,
    job: &mut Job<'_>,
    mut plans: Vec<Vec<Row>>,
    work: u64,
    enough: usize,
) -> Result<Vec<Row>, Error> {
    let (budget, pass) = (Budget::of(part, job), part.pass(&plans[0]));
    if work == 0 || !can_tally(part, plans[0].len()) {
        return Ok(plans.swap_remove(0));
    }
    if let Some(rows) = focus::shorten(part, job, &plans[0], enough) {
        return Ok(rows);
    }
    if !has_room_for(&part.extent) {
        return front::shorten(part, job, plans.swap_remove(0), work);
    }
    // Setting a search up takes a pass, and it needs several more to be of any use.
    plans.truncate(MAX_CONTENDERS.min((work / (8 * pass)).max(1) as usize));
    plans.keep_where(|rows| can_tally(part, rows.len()));
    // However long the set-up takes, half the work is left for moves.
    let work = work.max(pass + work / 2);

    let tables = Tables::new(part, SlotTable::new(&part.sizes, &part.demands));
    let share = work / 2 / plans.len() as u64;
    let (mut leader, mut spent): (Option<Shrinker<'_>>, u64) = (None, 0);
    for rows in plans {
        if leader.as_ref().is_some_and(|leader| leader.best.len() == enough) {
            break;
        }
        let mut search = Shrinker::new(part, &tables, rows, budget.patience, enough);
        search.run(part, job, share);
        spent += search.work();
        if leader.as_ref().is_none_or(|leader| search.best.len() < leader.best.len()) {
            leader = Some(search);
        }
    }
    Ok(leader.map_or_else(Vec::new, |mut search| {
        search.run(part, job, search.work() + work.saturating_sub(spent));
        search.best
    }))
}
