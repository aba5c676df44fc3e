//! Picks the rows that are worth adding to the plan.
//!
//! Includes change the whole plan, and the new one may lose an outcome that the old one met by
//! luck. So the new plan is made and run, and what it loses is kept as well.

use super::archive::Archive;
use super::cover::fewest_sets;
use super::rows::Rows;
use super::{Halt, Search, Step, Stop};
use crate::{Row, generate};

const MOST_NEW_PLANS: usize = 4;

/// The runs that the search leaves for trying new plans.
pub(super) fn reserve(search: Search<'_>) -> usize {
    let wanted = MOST_NEW_PLANS * search.plan.len();
    let affordable = search.budget / 5;
    if affordable < search.plan.len() { 0 } else { wanted.min(affordable) }
}

/// `planned` tells which outcomes the present plan reaches.
pub(super) fn rows_to_keep(
    search: Search<'_>,
    archive: &mut Archive<'_>,
    rows: &Rows,
    planned: &[bool],
) -> Step<Vec<Row>> {
    let mut wanted = vec![false; planned.len()];
    let (mut reached, mut keep) = (planned.to_vec(), Vec::new());
    for plans in 0.. {
        let mut is_lost = false;
        for outcome in 0..wanted.len() {
            if archive.best[outcome].is_some() && !reached[outcome] {
                (wanted[outcome], is_lost) = (true, true);
            }
        }
        if !is_lost {
            return Ok(keep);
        }
        keep = cover(archive, &wanted);
        if plans == MOST_NEW_PLANS || keep.len() == cover_all(archive).len() {
            break;
        }
        let mut model = search.model.clone();
        model.includes.extend(keep.iter().map(|row| row.iter().copied().enumerate().collect()));
        let Ok(plan) = generate(&model, search.options) else { break };
        match archive.run_plan(&plan.rows, rows) {
            Err(Halt::Stop(Stop::Budget)) => break,
            result => reached = result?,
        }
    }
    // These rows reach everything themselves, whatever the rest of the plan becomes.
    Ok(cover_all(archive))
}

fn cover_all(archive: &Archive<'_>) -> Vec<Row> {
    cover(archive, &archive.best.iter().map(Option::is_some).collect::<Vec<_>>())
}

fn cover(archive: &Archive<'_>, wanted: &[bool]) -> Vec<Row> {
    let only_wanted =
        |outcomes: &[usize]| outcomes.iter().copied().filter(|&o| wanted[o]).collect();
    let sets: Vec<Vec<usize>> =
        archive.stars.iter().map(|star| only_wanted(&star.outcomes)).collect();
    let chosen = fewest_sets(&sets, wanted.len());
    chosen.into_iter().map(|star| archive.stars[star].row.clone()).collect()
}
