//! From one failed row to a claim.

use super::candidates::{Agreement, Candidate, cells_of, half, heaviest};
use super::inquiry::{Inquiry, Step};
use super::probes::has_parameter;
use super::{Purpose, Verdict};
use crate::Combination;
use crate::subsets::pare_down;

/// The extra runs that must have a combination and fail alike before it is claimed.
pub(super) const CONFIRMATIONS: usize = 2;
/// After so many probes without the failure, the row itself has to show it again.
const MISSES_BEFORE_REPLAY: usize = 3;
const MISSES_BETWEEN_REPLAYS: usize = 6;
/// So many probes in a row that fail in another way, or not at all, end the search.
const MOST_STRAYS: usize = 6;
const MOST_PROBES: usize = 100;

impl Inquiry<'_> {
    /// Ends with a claim that explains the trial at `seed`, a new verdict on it, or it given up.
    pub(super) fn search(&mut self, seed: usize) -> Step {
        let (row, verdict) = (self.trials[seed].row.clone(), self.trials[seed].verdict);
        let Some(failure) = self.trials[seed].failure() else { return Ok(()) };
        self.trials[seed].searches += 1;
        // The rows that failed before are in doubt once this failure has come and gone.
        let in_doubt = self.erratic.contains(&failure) || self.trials[seed].searches > 1;
        let mut patience = if in_doubt { 0 } else { MISSES_BEFORE_REPLAY };
        let mut reproduced = !in_doubt && self.trials[seed].extra_failures > 0;
        let (mut strays, mut narrowed) = (0, None);

        for _ in 0..MOST_PROBES {
            if self.trials[seed].verdict != verdict {
                return Ok(());
            }
            let candidates = self.candidates(seed);
            if patience == 0 || (candidates.is_empty() && !reproduced) {
                (reproduced, patience) = (true, MISSES_BETWEEN_REPLAYS);
                self.run_again(seed, Purpose::Search)?;
                continue;
            }
            let leader = match heaviest(&candidates) {
                Some(index) => candidates[index].parameters().to_vec(),
                None if narrowed.is_some() => narrowed.clone().unwrap_or_default(),
                None => narrowed.insert(self.narrow(seed, failure)?).clone(),
            };
            if candidates.is_empty() && self.is_cleared(&cells_of(&row, &leader)) {
                break;
            }
            let Some(fixed) = self.next_question(seed, failure, &leader, &candidates)? else {
                let cells = cells_of(&row, &leader);
                self.claim(cells, failure);
                return Ok(());
            };
            let near = self.away_from(seed, &cells_of(&row, &leader));
            let Some(probe) = self.probe(&fixed, near)? else {
                break;
            };
            match self.run(probe, Purpose::Search)? {
                Verdict::Failed(other) if other == failure => {
                    (patience, strays) = (MISSES_BETWEEN_REPLAYS, 0)
                }
                Verdict::Passed => (patience, strays) = (patience.saturating_sub(1), 0),
                _ if strays + 1 == MOST_STRAYS => break,
                _ => (patience, strays) = (patience.saturating_sub(1), strays + 1),
            }
        }
        self.trials[seed].given_up = self.trials[seed].verdict == verdict;
        Ok(())
    }

    /// The values that the next probe must have, or `None` once `leader` is confirmed.
    fn next_question(
        &mut self,
        seed: usize,
        failure: usize,
        leader: &[usize],
        candidates: &[Candidate],
    ) -> Step<Option<Combination>> {
        let row = self.trials[seed].row.clone();
        let cells = cells_of(&row, leader);
        let support = self.support(&cells, failure);
        // Each other value of the row is cleared by failures without it, unless it is tied.
        let (mut implied, mut unvaried) = (leader.to_vec(), None);
        for parameter in self.free_parameters(seed) {
            if !leader.contains(&parameter)
                && support.without(parameter, row[parameter]) < CONFIRMATIONS
            {
                unvaried = self.without(&cells, (parameter, row[parameter]))?;
                if unvaried.is_some() {
                    break;
                }
                implied.push(parameter);
            }
        }
        if unvaried.is_some() || support.runs < CONFIRMATIONS {
            let kept = if candidates.is_empty() {
                leader.to_vec()
            } else {
                half(candidates, leader, row.len())
            };
            let halving = kept.len() > leader.len() && support.runs < MOST_STRAYS;
            return Ok(Some(if halving {
                cells_of(&row, &kept)
            } else {
                unvaried.unwrap_or(cells)
            }));
        }
        // Values that the leader forces may be the real cause, and occur without it too.
        for rival in candidates.iter().filter(|_| implied.len() > leader.len()) {
            if rival.parameters().iter().all(|parameter| implied.contains(parameter)) {
                let rival = cells_of(&row, rival.parameters());
                for &cell in cells.iter().filter(|cell| !has_parameter(&rival, cell.0)) {
                    if let Some(fixed) = self.without(&rival, cell)? {
                        return Ok(Some(fixed));
                    }
                }
            }
        }
        Ok(None)
    }

    /// For a cause of many values, or a row too wide to weigh: drops halves of the row, then
    /// quarters and so on, for as long as it still fails.
    fn narrow(&mut self, seed: usize, failure: usize) -> Step<Vec<usize>> {
        let row = self.trials[seed].row.clone();
        pare_down(self.free_parameters(seed), |rest| {
            if Agreement::new(&row, &self.witnesses(seed)).count(rest) > 0 {
                return Ok(false);
            }
            let kept = cells_of(&row, rest);
            let near = self.away_from(seed, &kept);
            let Some(probe) = self.probe(&kept, near)? else { return Ok(false) };
            Ok(self.run(probe, Purpose::Search)? == Verdict::Failed(failure))
        })
    }
}
