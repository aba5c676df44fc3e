//! Makes a large plan shorter: drop a row, then move what it alone had into the others, and again.
//!
//! Pairs gain weight while they are missing, so the search does not circle round the hard ones.

use super::cover::PairCoverage;
use super::moves::Chooser;
use super::needs::Needs;
use super::values::Values;
use crate::generate::class::Class;
use crate::generate::job::Job;
use crate::generate::part::Part;
use crate::{Effort, Progress, Row};

/// The work at `Effort::Normal`, in units of about 2 ns: this, and so much for each row and each
/// two values, up to the most.
const BASE_WORK: u64 = 30_000_000;
const WORK_A_PAIR: u64 = 3;
const MAX_WORK: u64 = 6_000_000_000;
/// Without many rules the search is soon done. This is about what the usual one may spend.
const MAX_WIDE_WORK: u64 = 1_000_000_000;
/// The share of that work for `Effort::Quick`. A first plan is too long to be left as it is.
const QUICK_SHARE: u64 = 20;
/// `Effort::Thorough` goes on until it has done so many times the work that `Normal` did.
const THOROUGH_TIMES: u64 = 8;

/// Shortens the complete plan `rows`, but not below `enough` rows.
pub(crate) fn shorten(
    part: &mut Part,
    job: &mut Job<'_>,
    rows: Vec<Row>,
    enough: usize,
) -> Vec<Row> {
    let mut values = Values::new(part);
    values.exclude_all_but(part, &rows);
    let needs = Needs::new(part, &values, &rows);
    let size = rows.len() as u64 * (values.paired as u64).pow(2);
    let most = if Class::of(part) == Class::Tangled { MAX_WORK } else { MAX_WIDE_WORK };
    let work = (BASE_WORK + WORK_A_PAIR * size).min(most);
    let mut search = LargeShrinker {
        alive: (0..rows.len()).collect(),
        kept: (0..rows.len()).collect(),
        kept_at: (0, 0),
        cover: PairCoverage::new(&values, &needs, rows.clone()),
        chooser: Chooser::new(&values, &rows),
        rows,
        enough,
    };
    if job.effort == Effort::Quick {
        search.run(part, job, work / QUICK_SHARE, work);
    } else {
        search.run(part, job, work, work / 3);
    }
    if job.effort == Effort::Thorough {
        search.run(part, job, search.cover.work * THOROUGH_TIMES, u64::MAX);
    }
    search.kept.iter().map(|&row| std::mem::take(&mut search.rows[row])).collect()
}

struct LargeShrinker<'a> {
    cover: PairCoverage<'a>,
    chooser: Chooser<'a>,
    /// The rows that are not dropped.
    alive: Vec<usize>,
    /// The shortest complete plan so far is the `kept` of these.
    rows: Vec<Row>,
    kept: Vec<usize>,
    /// The step and the work at which it was found.
    kept_at: (u64, u64),
    enough: usize,
}

impl LargeShrinker<'_> {
    /// Searches until the work reaches `limit`, or the plan has stood for `patience` more work
    /// than it took to find.
    fn run(&mut self, part: &mut Part, job: &mut Job<'_>, limit: u64, patience: u64) {
        while self.kept.len() > self.enough
            && self.cover.work < limit.min(patience.saturating_add(2 * self.kept_at.1))
        {
            if self.cover.gaps.is_empty() {
                self.drop_cheapest_row(part);
            } else {
                let dice = job.random.next();
                if let Some(chosen) = self.chooser.choose(part, &mut self.cover, &self.alive, dice)
                {
                    self.cover.change(chosen.row, &chosen.cells);
                }
                self.cover.press(job.random.below(self.cover.gaps.len()));
            }
            if self.cover.gaps.is_empty() {
                self.keep();
            }
            if self.cover.gaps.is_empty() || self.chooser.step.is_multiple_of(1024) {
                (job.report)(Progress::Shrinking { rows: self.kept.len() });
            }
        }
    }

    fn keep(&mut self) {
        for &row in &self.alive {
            if self.chooser.changed_at[row] > self.kept_at.0 {
                self.rows[row].copy_from_slice(&self.cover.rows[row]);
            }
        }
        self.kept.clone_from(&self.alive);
        self.kept_at = (self.chooser.step, self.cover.work);
    }

    /// There are more rows than `enough`, and so more than the includes.
    fn drop_cheapest_row(&mut self, part: &Part) {
        let places = (part.includes.len()..self.alive.len()).rev();
        if let Some(place) = places.min_by_key(|&place| self.cover.loss_of_row(self.alive[place])) {
            self.cover.drop_row(self.alive.remove(place));
        }
    }
}
