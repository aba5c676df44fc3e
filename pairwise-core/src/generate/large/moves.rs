//! Chooses the row in which to close a gap, and the other changes that the rules then demand.
//!
//! Asking the solver about every row would take too long. What the gap's values are known to
//! exclude gives a good guess of each row's loss, and the solver is asked about the best few.

use super::bits::{insert_all, members, members_in};
use super::cover::{LostPair, PairCoverage};
use super::values::Values;
use crate::generate::part::Part;
use crate::model::FREE;
use crate::model::condition::contains;
use crate::rules::solver::Solver;
use crate::{Combination, Row};

/// The most rows that the solver is asked about for one gap.
const MAX_CANDIDATES: usize = 8;
/// The most cells that are given up one by one, to find a repair that loses little.
const MAX_RELEASES: usize = 8;

/// New values for some cells of a row.
pub(super) struct RowChange {
    /// The weight that it gains, less the weight that it loses.
    score: i64,
    pub(super) row: usize,
    pub(super) cells: Combination,
}

pub(super) struct Chooser<'a> {
    values: &'a Values,
    /// The gaps taken up so far, and for each row the step at which it was last chosen, or 0.
    pub(super) step: u64,
    pub(super) changed_at: Vec<u64>,
    /// The values that the gap at hand excludes.
    barred: Vec<u64>,
    /// For each row, the weight of the gaps that it would close along with the gap at hand.
    gains: Vec<i64>,
}

impl<'a> Chooser<'a> {
    pub(super) fn new(values: &'a Values, rows: &[Row]) -> Self {
        let (changed_at, gains) = (vec![0; rows.len()], vec![0; rows.len()]);
        // No row rests at the first step.
        Self { values, step: 2, changed_at, barred: values.none(), gains }
    }

    /// The best move for one gap, which the caller must make. Separate bits of `dice` make each of
    /// the random choices.
    pub(super) fn choose(
        &mut self,
        part: &mut Part,
        cover: &mut PairCoverage<'_>,
        alive: &[usize],
        dice: u64,
    ) -> Option<RowChange> {
        self.step += 1;
        let gap = cover.gaps[(dice >> 32) as usize % cover.gaps.len()];
        self.barred.fill(0);
        for value in gap.pair.into_iter().filter(|&value| value < self.values.paired) {
            insert_all(&mut self.barred, &self.values.excluded[value]);
        }
        self.guess_gains(cover, &gap);

        let (mut best, solver_work): (Option<RowChange>, _) = (None, part.checker.solver.work);
        // A changed row rests for one or two moves.
        for (hope, row) in self.promising_rows(part, cover, alive, 1 + (dice & 1)) {
            if best.as_ref().is_some_and(|best| best.score >= hope) {
                break;
            }
            if let Some(found) = self.weigh(part, cover, &gap, row)
                && best.as_ref().is_none_or(|best| found.score > best.score)
            {
                best = Some(found);
            }
        }
        cover.work += part.checker.solver.work - solver_work;
        best.inspect(|best| self.changed_at[best.row] = self.step)
    }

    /// Whether every row with `gap` has `value`, as far as is easily seen.
    #[inline(always)]
    fn is_implied(&self, gap: &LostPair, value: usize) -> bool {
        gap.pair.contains(&value)
            || self.values.of_same_parameter(value).all(|v| v == value || contains(&self.barred, v))
    }

    fn guess_gains(&mut self, cover: &mut PairCoverage<'_>, gap: &LostPair) {
        let (mut everywhere, mut work) = (0, 2 * cover.gaps.len());
        self.gains.fill(0);
        for other in &cover.gaps {
            let lacking = match other.pair.map(|value| self.is_implied(gap, value)) {
                [true, true] => {
                    everywhere += i64::from(other.weight);
                    continue;
                }
                [true, false] => other.pair[1],
                [false, true] => other.pair[0],
                [false, false] => continue,
            };
            if !contains(&self.barred, lacking) {
                for row in members(&cover.rows_with[lacking]) {
                    self.gains[row] += i64::from(other.weight);
                    work += 1;
                }
            }
        }
        self.gains.iter_mut().for_each(|gain| *gain += everywhere);
        cover.work += work as u64;
    }

    /// The rows that seem to score best by taking the gap, with those scores, the best first.
    fn promising_rows(
        &self,
        part: &Part,
        cover: &mut PairCoverage<'_>,
        alive: &[usize],
        rest: u64,
    ) -> Vec<(i64, usize)> {
        let words: Vec<(usize, u64)> =
            self.barred.iter().copied().enumerate().filter(|word| word.1 != 0).collect();
        let mut leaders: Vec<(i64, usize)> = Vec::new();
        let (mut floor, mut work) = (i64::MIN, 50 + alive.len());
        'rows: for &row in alive {
            let changed_at = self.changed_at[row];
            if changed_at + rest >= self.step || self.bars_include(part, row) {
                continue;
            }
            let (mut hope, critical) = (self.gains[row], &cover.critical[row]);
            for &(word, barred) in &words {
                work += 1;
                for value in members_in(barred & critical[word], word) {
                    work += 3;
                    hope -= i64::from(cover.loss(row, self.values.cells[value].0));
                    if hope < floor {
                        continue 'rows;
                    }
                }
            }
            // Ties go to the row that has rested longest.
            let place = leaders.partition_point(|&(theirs, other)| {
                theirs > hope || theirs == hope && self.changed_at[other] <= changed_at
            });
            if place < MAX_CANDIDATES {
                leaders.truncate(MAX_CANDIDATES - 1);
                leaders.insert(place, (hope, row));
                floor = leaders.get(MAX_CANDIDATES - 1).map_or(floor, |last| last.0);
            }
        }
        cover.work += work as u64;
        leaders
    }

    fn bars_include(&self, part: &Part, row: usize) -> bool {
        part.includes.get(row).is_some_and(|include| {
            let mut barred = members(&self.barred).map(|value| self.values.cells[value]);
            barred.any(|(parameter, value)| include[parameter] == value)
        })
    }

    /// The changes that give `row` the gap and lose little.
    fn weigh(
        &self,
        part: &mut Part,
        cover: &mut PairCoverage<'_>,
        gap: &LostPair,
        row: usize,
    ) -> Option<RowChange> {
        let cells = gap.pair.map(|value| self.values.cells[value]);
        let include = part.includes.get(row).map_or(&[][..], |include| include);
        let is_included = |parameter: usize| include.get(parameter).is_some_and(|&v| v != FREE);
        let solver = &mut part.checker.solver;
        if cells.iter().any(|&(p, value)| is_included(p) && include[p] != value)
            || !solver.try_change(include, &mut cover.rows[row], &cells)
        {
            return None;
        }
        let plain = take_back(solver, cover, row);
        let is_avoidable_loss = |&(parameter, _): &(usize, usize)| {
            let value = self.values.number(parameter, cover.rows[row][parameter]);
            cover.loss(row, parameter) > 0 && !contains(&self.barred, value)
        };
        if !plain.cells.iter().any(is_avoidable_loss) {
            return Some(plain);
        }

        // Hold each cell that has a loss, and let go of the cheapest that the solver blames.
        let mut held = include.to_vec();
        held.resize(part.sizes.len(), FREE);
        cover.work += held.len() as u64 / 8;
        for value in members(&cover.critical[row]).filter(|&v| !contains(&self.barred, v)) {
            let (parameter, value) = self.values.cells[value];
            held[parameter] = value;
            cover.work += 2;
        }
        for _ in 0..MAX_RELEASES {
            if solver.try_change(&held, &mut cover.rows[row], &cells) {
                let careful = take_back(solver, cover, row);
                return Some(if careful.score > plain.score { careful } else { plain });
            }
            let can_go = |&p: &usize| {
                held[p] != FREE && !is_included(p) && cells.iter().all(|cell| cell.0 != p)
            };
            match solver.blamed().filter(can_go).min_by_key(|&p| cover.loss(row, p)) {
                Some(cheapest) => held[cheapest] = FREE,
                None => break,
            }
        }
        Some(plain)
    }
}

/// Undoes what the solver has just done to `row`, and returns it as a move.
fn take_back(solver: &mut Solver, cover: &mut PairCoverage<'_>, row: usize) -> RowChange {
    let closed = cover.gaps.iter().filter(|gap| cover.is_in(gap, row));
    let gain: i64 = closed.map(|gap| i64::from(gap.weight)).sum();
    let mut cells: Combination =
        solver.changed.iter().map(|&(p, _)| (p, cover.rows[row][p])).collect();
    cover.work += (cover.gaps.len() + 30 * cells.len()) as u64;
    solver.revert(&mut cover.rows[row]);
    cells.sort_unstable();
    cells.dedup();
    cells.retain(|&(parameter, value)| cover.rows[row][parameter] != value);
    let loss: i64 = cells.iter().map(|cell| i64::from(cover.loss(row, cell.0))).sum();
    RowChange { score: gain - loss, row, cells }
}
