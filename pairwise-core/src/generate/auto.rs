//! The smallest plan: constructions where they win, the fast greedy, then the search.

use super::growth::{Ties, grow};
use super::job::Job;
use super::part::Part;
use super::search::{Search, Tables, can_tally, emphasise};
use super::{bound, construct};
use crate::sorting::{distinct_rows, sorted_by_key};
use crate::{Effort, Error, Row};

/// What an effort may spend. Work counts slots looked at, each about 5 ns optimised and three
/// times that inside the macro. A *pass* is the work of looking at each row's slot in each set.
struct Budget {
    /// Spare starts are grown while all starts together take less work than this.
    starts: u64,
    /// The search gets `base` and `passes` passes, up to `most`.
    base: u64,
    passes: u64,
    most: u64,
    /// It gives up after this many moves for each cell of the plan without losing a row. That is
    /// what ends it for the few arguments of most tests.
    patience: u64,
}

impl Budget {
    fn of(effort: Effort) -> Self {
        match effort {
            Effort::Quick => Self { starts: 30_000, base: 0, passes: 0, most: 0, patience: 0 },
            Effort::Normal => Self {
                starts: 300_000,
                base: 4_000_000,
                passes: 16,
                most: 400_000_000,
                patience: 60,
            },
            Effort::Thorough => Self {
                starts: 10_000_000,
                base: 300_000_000,
                passes: 300,
                most: 2_500_000_000,
                patience: 2_000,
            },
        }
    }

    fn work(&self, part: &Part, job: &Job<'_>, rows: &[Row]) -> u64 {
        (self.base / job.sharers + self.passes * pass(part, rows)).min(self.most / job.sharers)
    }
}

fn pass(part: &Part, rows: &[Row]) -> u64 {
    rows.len() as u64 * part.extent.sets as u64
}

/// The most greedy plans made at `Effort::Quick`, where no search evens out their luck.
const MAX_GREEDY_TRIES: u64 = 8;
/// The most plans that the search tries for a while before it settles on one.
const MAX_CONTENDERS: usize = 3;

/// Plans `part`, whose largest set has `at_least` feasible combinations.
pub(super) fn plan(part: &mut Part, job: &mut Job<'_>, at_least: usize) -> Result<Vec<Row>, Error> {
    // The plan is found blind to weights, so that they cannot cost a row.
    let weighted = part.model.parameters.clone();
    for values in &mut part.model.parameters {
        values.iter_mut().for_each(|value| value.weight = 1.0);
    }
    let mut rows = shortest(part, job, at_least)?;
    part.model.parameters = weighted;
    if part.model.is_weighted() {
        let work = Budget::of(job.effort).work(part, job, &rows) / 2;
        let mut emphasised = rows.clone();
        emphasise(part, &mut emphasised, work);
        // Equal rows end up as one, so telling them apart would cost a row.
        if distinct_rows(&emphasised).len() <= distinct_rows(&rows).len() {
            rows = emphasised;
        }
    }
    Ok(rows)
}

fn shortest(part: &mut Part, job: &mut Job<'_>, at_least: usize) -> Result<Vec<Row>, Error> {
    let mut plans = Vec::new();
    if !part.has_rules()
        && let Some(start) = construct::optimal(part)
    {
        let rows = grow(part, job, &start, Ties::MostUsed)?;
        if rows.len() <= start.len() {
            return Ok(rows);
        }
        plans.push(rows);
    }
    let greedy = grow(part, job, &[], Ties::MostUsed)?;
    let enough = bound::attained(part, &greedy, at_least).max(part.includes.len());
    if greedy.len() == enough {
        return Ok(greedy);
    }

    let budget = Budget::of(job.effort);
    let pass = pass(part, &greedy);
    let work = budget.work(part, job, &greedy);
    // Under dense rules, most of the greedy's work is the solver's.
    let mut spare_starts = budget.starts / (pass + part.checker.solver.work);
    for start in construct::promising(part, &mut job.random, greedy.len(), budget.starts + work / 4)
    {
        if !construct::fits_closely(part, &start) {
            let Some(left) = spare_starts.checked_sub(1) else { continue };
            spare_starts = left;
        }
        plans.push(grow(part, job, &start, Ties::MostUsed)?);
    }
    plans.push(greedy);
    if job.effort == Effort::Quick {
        for _ in 0..spare_starts.min(MAX_GREEDY_TRIES - 1) {
            if plans.iter().all(|rows| rows.len() > enough) {
                plans.push(grow(part, job, &[], Ties::Random)?);
            }
        }
    }

    let ranking = sorted_by_key(0..plans.len(), &|index| plans[index].len() as f64);
    let mut plans: Vec<Vec<Row>> =
        ranking.into_iter().map(|index| std::mem::take(&mut plans[index])).collect();
    // Setting a search up takes a pass, and it needs several more to be of any use.
    if plans[0].len() == enough || work < 2 * pass || !can_tally(part, plans[0].len()) {
        return Ok(plans.swap_remove(0));
    }
    plans.truncate(MAX_CONTENDERS.min((work / (8 * pass)).max(1) as usize));
    plans.retain(|rows| can_tally(part, rows.len()));
    Ok(race(part, job, plans, work, budget.patience, enough))
}

/// The shortest start is often not the one that shrinks furthest. So each gets a share of half the
/// work, and the best of them gets the rest.
fn race(
    part: &mut Part,
    job: &mut Job<'_>,
    plans: Vec<Vec<Row>>,
    work: u64,
    patience: u64,
    enough: usize,
) -> Vec<Row> {
    let tables = Tables::new(part);
    let share = work / 2 / plans.len() as u64;
    let (mut leader, mut spent): (Option<Search<'_>>, u64) = (None, 0);
    for rows in plans {
        if leader.as_ref().is_some_and(|leader| leader.best.len() == enough) {
            break;
        }
        let mut search = Search::new(part, &tables, rows, patience, enough);
        search.run(part, job, share);
        spent += search.work();
        if leader.as_ref().is_none_or(|leader| search.best.len() < leader.best.len()) {
            leader = Some(search);
        }
    }
    leader.map_or_else(Vec::new, |mut search| {
        search.run(part, job, search.work() + work.saturating_sub(spent));
        search.best
    })
}
