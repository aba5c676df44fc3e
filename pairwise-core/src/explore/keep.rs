//! Picks the rows that are worth adding to the plan.
//!
//! Includes change the whole plan, and the new one may lose an outcome that the old one met by
//! luck. So the new plan is made and run, and what it loses is kept as well.

use super::archive::Archive;
use super::cover::fewest_sets;
use super::rows::Rows;
use super::{Halt, Search, Step, Stop};
use crate::{Row, generate};

/// The new plans for finding rows that keep everything, and as many for doing without some of them.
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
    let mut keeper = Keeper { search, archive, rows };
    let gain = keeper.lost(planned);
    if gain.is_empty() {
        return Ok(Vec::new());
    }
    let enough = keeper.enough(gain.clone())?;
    let fewest = keeper.trim(enough, &gain)?;
    Ok(fewest.into_iter().map(|star| archive.stars[star].row.clone()).collect())
}

struct Keeper<'k, 'a> {
    search: Search<'k>,
    archive: &'k mut Archive<'a>,
    rows: &'k Rows,
}

impl Keeper<'_, '_> {
    /// Stars that reach `wanted`, and with which the new plan loses nothing.
    fn enough(&mut self, mut wanted: Vec<usize>) -> Step<Vec<usize>> {
        for _ in 0..MOST_NEW_PLANS {
            let stars = self.cover(&wanted);
            if stars.len() >= self.cover(&self.lost(&[])).len() {
                break;
            }
            match self.lost_with(&stars)? {
                Some(lost) if lost.is_empty() => return Ok(stars),
                Some(lost) => wanted.extend(lost),
                None => break,
            }
        }
        // These reach everything themselves, whatever the rest of the plan becomes.
        Ok(self.cover(&self.lost(&[])))
    }

    /// Does without stars that were taken for what an earlier new plan lost, where it can.
    fn trim(&mut self, mut stars: Vec<usize>, gain: &[usize]) -> Step<Vec<usize>> {
        let mut plans = 0;
        for index in (0..stars.len()).rev() {
            let mut fewer = stars.clone();
            fewer.remove(index);
            let reaches = |star: usize, outcome| {
                self.archive.stars[star].outcomes.binary_search(outcome).is_ok()
            };
            let keeps_gain =
                gain.iter().all(|outcome| fewer.iter().any(|&star| reaches(star, outcome)));
            if keeps_gain && plans < MOST_NEW_PLANS {
                plans += 1;
                if self.lost_with(&fewer)?.is_some_and(|lost| lost.is_empty()) {
                    stars = fewer;
                }
            }
        }
        Ok(stars)
    }

    /// What the plan that includes `stars` loses. `None` if it cannot be made, or runs are short.
    fn lost_with(&mut self, stars: &[usize]) -> Step<Option<Vec<usize>>> {
        let mut model = self.search.model.clone();
        let cells =
            |&star: &usize| self.archive.stars[star].row.iter().copied().enumerate().collect();
        model.includes.extend(stars.iter().map(cells));
        let Ok(plan) = generate(&model, self.search.options) else { return Ok(None) };
        match self.archive.run_plan(&plan.rows, self.rows) {
            Err(Halt::Stop(Stop::Budget)) => Ok(None),
            reached => Ok(Some(self.lost(&reached?))),
        }
    }

    /// The outcomes that have been seen, less those that `reached` marks.
    fn lost(&self, reached: &[bool]) -> Vec<usize> {
        let seen =
            (0..self.archive.best.len()).filter(|&outcome| self.archive.best[outcome].is_some());
        seen.filter(|&outcome| reached.get(outcome) != Some(&true)).collect()
    }

    /// The fewest stars that reach `wanted`. Of equals the fittest is taken, as it leaves least to luck.
    fn cover(&self, wanted: &[usize]) -> Vec<usize> {
        let mut is_wanted = vec![false; self.archive.best.len()];
        wanted.iter().for_each(|&outcome| is_wanted[outcome] = true);
        let mut stars = self.archive.unlike_stars();
        stars.sort_by_key(|&star| std::cmp::Reverse(self.archive.fitness(star)));
        let set = |&star: &usize| {
            self.archive.stars[star].outcomes.iter().copied().filter(|&o| is_wanted[o]).collect()
        };
        let sets: Vec<Vec<usize>> = stars.iter().map(set).collect();
        fewest_sets(&sets, is_wanted.len()).into_iter().map(|set| stars[set]).collect()
    }
}
