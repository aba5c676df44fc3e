//! Picks the rows that are worth adding to the plan.
//!
//! Includes change the whole plan, and the new one may lose a side that the old one met by
//! luck. So the new plan is made and run, and what it loses is kept as well.

use super::archive::Archive;
use super::cover::fewest_sets;
use super::rows::Rows;
use super::step::{Halt, Step};
use crate::collect::{IteratorExt, VecExt};
use crate::explore::request::{ExploreRequest, Stop};
use crate::{Row, generate};

/// The new plans for finding rows that keep everything, and as many for doing without some of them.
const MOST_NEW_PLANS: usize = 4;

/// The runs that the search leaves for trying new plans.
pub(super) fn reserve(request: ExploreRequest<'_>) -> usize {
    let wanted = MOST_NEW_PLANS * request.plan.len();
    let affordable = request.budget / 5;
    if affordable < request.plan.len() { 0 } else { wanted.min(affordable) }
}

/// `planned` tells which sides the present plan reaches.
pub(super) fn rows_to_keep(
    request: ExploreRequest<'_>,
    archive: &mut Archive<'_>,
    rows: &Rows,
    planned: &[bool],
) -> Step<Vec<Row>> {
    let mut keeper = Keeper { request, archive, rows };
    let gain = keeper.lost(planned);
    if gain.is_empty() {
        return Ok(Vec::new());
    }
    let enough = keeper.enough(gain.clone())?;
    let fewest = keeper.trim(enough, &gain)?;
    Ok(fewest.into_iter().map_to_vec(|entry| archive.entries[entry].row.clone()))
}

struct Keeper<'k, 'a> {
    request: ExploreRequest<'k>,
    archive: &'k mut Archive<'a>,
    rows: &'k Rows,
}

impl Keeper<'_, '_> {
    /// Entries that reach `wanted`, and with which the new plan loses nothing.
    fn enough(&mut self, mut wanted: Vec<usize>) -> Step<Vec<usize>> {
        for _ in 0..MOST_NEW_PLANS {
            let entries = self.cover(&wanted);
            if entries.len() >= self.cover(&self.lost(&[])).len() {
                break;
            }
            match self.lost_with(&entries)? {
                Some(lost) if lost.is_empty() => return Ok(entries),
                Some(lost) => wanted.push_all(lost),
                None => break,
            }
        }
        // These reach everything themselves, whatever the rest of the plan becomes.
        Ok(self.cover(&self.lost(&[])))
    }

    /// Does without entries that were taken for what an earlier new plan lost, where it can.
    fn trim(&mut self, mut entries: Vec<usize>, gain: &[usize]) -> Step<Vec<usize>> {
        let mut plans = 0;
        for index in (0..entries.len()).rev() {
            let mut fewer = entries.clone();
            fewer.remove(index);
            let reaches =
                |entry: usize, side| self.archive.entries[entry].sides.binary_search(side).is_ok();
            let keeps_gain =
                gain.iter().all(|side| fewer.iter().any(|&entry| reaches(entry, side)));
            if keeps_gain && plans < MOST_NEW_PLANS {
                plans += 1;
                if self.lost_with(&fewer)?.is_some_and(|lost| lost.is_empty()) {
                    entries = fewer;
                }
            }
        }
        Ok(entries)
    }

    /// What the plan that includes `entries` loses. `None` if it cannot be made, or runs are short.
    fn lost_with(&mut self, entries: &[usize]) -> Step<Option<Vec<usize>>> {
        let mut model = self.request.model.clone();
        let cells = |&entry: &usize| {
            self.archive.entries[entry].row.iter().copied().enumerate().collect_vec()
        };
        model.includes.push_all(entries.iter().map(cells));
        let Ok(plan) = generate(&model, self.request.options) else { return Ok(None) };
        match self.archive.run_plan(&self.rows.allowed(&plan.rows)) {
            Err(Halt::Stop(Stop::Budget)) => Ok(None),
            reached => Ok(Some(self.lost(&reached?))),
        }
    }

    /// The sides that have been seen, less those that `reached` marks.
    fn lost(&self, reached: &[bool]) -> Vec<usize> {
        let seen = (0..self.archive.best.len()).filter(|&side| self.archive.best[side].is_some());
        seen.filter_to_vec(|&side| reached.get(side) != Some(&true))
    }

    /// The fewest entries that reach `wanted`. Of equals the fittest is taken, as it leaves least to luck.
    fn cover(&self, wanted: &[usize]) -> Vec<usize> {
        let mut is_wanted = vec![false; self.archive.best.len()];
        wanted.iter().for_each(|&side| is_wanted[side] = true);
        let mut entries = self.archive.one_for_each_path();
        entries.sort_by_key(|&entry| std::cmp::Reverse(self.archive.fitness(entry)));
        let set = |&entry: &usize| {
            self.archive.entries[entry].sides.iter().copied().filter_to_vec(|&side| is_wanted[side])
        };
        let sets = entries.iter().map_to_vec(set);
        fewest_sets(&sets, is_wanted.len()).into_iter().map_to_vec(|set| entries[set])
    }
}
