//! Tries to refute a claim, and says when one is strong enough to be called a cause.

use super::inquiry::{Claim, Inquiry, Scrutiny, Step, Uses, count_uses};
use super::probes::has_parameter;
use super::search::CONFIRMATIONS;
use super::{Purpose, Verdict, holds};
use crate::Combination;
use crate::subsets::advance;

/// With fewer passes in sight, a test that fails half the time looks like a steady one.
const FEWEST_PASSES: usize = 6;
/// The odds that may remain that a claim's runs failed by chance.
const PLAIN_RISK: f64 = 1e-3;
const UNCHALLENGED_RISK: f64 = 1e-4;
const WARY_RISK: f64 = 1e-5;
const SEVERE_RISK: f64 = 1e-8;
const FEWEST_WARY_RUNS: usize = 8;
const FEWEST_SEVERE_RUNS: usize = 20;
/// The most runs that a challenge spends on values that the claim has not met yet.
const MOST_UNMET_VALUES: usize = 32;
/// Runs that hang are costly, so a challenge puts up with few that say nothing.
const MOST_INCONCLUSIVE: usize = 4;

/// A claim that so few rows can have is run with them all.
const MOST_ROWS_TO_EXHAUST: usize = 32;

impl Inquiry<'_> {
    /// Adds a claim. An earlier one that it robs of much of its evidence is challenged again.
    pub(super) fn claim(&mut self, cells: Combination, failure: usize) {
        for earlier in self.claims.iter_mut().filter(|earlier| earlier.known.is_none()) {
            let (mut rows, mut shared) = (0, 0);
            for trial in self.trials.iter().filter(|trial| earlier.explains(trial)) {
                rows += 1;
                shared += usize::from(holds(&trial.row, &cells));
            }
            if earlier.failure == failure && 4 * shared > rows {
                earlier.withstood = Scrutiny::None;
            }
        }
        self.claims.push(Claim { cells, failure, withstood: Scrutiny::None, known: None });
    }

    pub(super) fn needs_challenge(&self, claim: &Claim) -> bool {
        claim.withstood != Scrutiny::Severe && claim.withstood < self.scrutiny_for(claim)
    }

    fn scrutiny_for(&self, claim: &Claim) -> Scrutiny {
        let failure = claim.failure;
        if self.erratic.contains(&failure) {
            return Scrutiny::Severe;
        }
        let fails_otherwise = self.misleading.contains(&failure)
            || self
                .trials
                .iter()
                .any(|trial| trial.failure() == Some(failure) && !claim.explains(trial));
        if fails_otherwise { Scrutiny::Wary } else { Scrutiny::Plain }
    }

    /// Runs a claim with each value that it has not met, as it may hold for most of them only, and
    /// often enough that chance cannot account for it. A pass refutes it.
    pub(super) fn challenge(&mut self, claim: usize) -> Step {
        let (cells, failure) = (self.claims[claim].cells.clone(), self.claims[claim].failure);
        let scrutiny = self.scrutiny_for(&self.claims[claim]);
        let few_passes = scrutiny == Scrutiny::Plain && self.passes() < FEWEST_PASSES;
        if self.control_claim(claim)? || (few_passes && self.add_control()?) {
            return Ok(());
        }
        let support = self.support(&cells, failure);
        // Where there is doubt, the runs so far do not count: the search picked the claim to fit them.
        let against = |risk| self.runs_against_chance(failure, risk);
        let mut wanted = match scrutiny {
            Scrutiny::Severe => against(SEVERE_RISK).max(FEWEST_SEVERE_RUNS),
            Scrutiny::Wary => against(WARY_RISK).max(FEWEST_WARY_RUNS),
            _ => against(PLAIN_RISK).saturating_sub(support.repeats()),
        };
        let mut met = support.uses;
        let mut inconclusive = 0;
        for _ in 0..wanted + MOST_UNMET_VALUES {
            let fixed = self.with_unmet_values(&cells, &met)?;
            if fixed.len() == cells.len() && wanted == 0 {
                break;
            }
            let near = self.least_used(&met);
            let Some(row) = self.probe(&fixed, near)? else { break };
            count_uses(&mut met, &row, 1);
            match self.run(row, Purpose::Challenge)? {
                Verdict::Passed => return Ok(()),
                Verdict::Inconclusive if inconclusive + 1 == MOST_INCONCLUSIVE => break,
                Verdict::Inconclusive => inconclusive += 1,
                Verdict::Failed(other) => wanted = wanted.saturating_sub((other == failure).into()),
            }
        }
        // Only a pass removes claims, so the index still holds.
        self.claims[claim].withstood = scrutiny;
        Ok(())
    }

    /// Runs one more row of a claim that few rows have, as in most suites of three or four arguments.
    /// Such a claim then rests on no sample. False once there is no row left.
    pub(super) fn exhaust(&mut self) -> Step<bool> {
        for claim in self.claims.iter().filter(|claim| claim.known.is_none()) {
            let mut choices = self.valid.clone();
            for &(parameter, value) in &claim.cells {
                choices[parameter] = vec![value];
            }
            let sizes: Vec<usize> = choices.iter().map(Vec::len).collect();
            if sizes.iter().fold(1, |rows: usize, &size| rows.saturating_mul(size))
                > MOST_ROWS_TO_EXHAUST
            {
                continue;
            }
            let mut digits = vec![0; sizes.len()];
            loop {
                let row: Vec<usize> =
                    choices.iter().zip(&digits).map(|(values, &digit)| values[digit]).collect();
                let has_run =
                    self.find(&row).is_some_and(|trial| self.trials[trial].verdict.is_some());
                if !has_run && self.checker.allows(&row) {
                    self.run(row, Purpose::Challenge)?;
                    return Ok(true);
                }
                if !advance(&mut digits, &sizes) {
                    break;
                }
            }
        }
        Ok(false)
    }

    /// Runs one more row that ought to pass. False once enough have been tried.
    fn add_control(&mut self) -> Step<bool> {
        if self.controls >= FEWEST_PASSES {
            return Ok(false);
        }
        self.controls += 1;
        let near = self.passed_row();
        let Some(row) = self.probe(&[], near)? else { return Ok(false) };
        self.run(row, Purpose::Control)?;
        Ok(true)
    }

    fn passes(&self) -> usize {
        self.history.iter().filter(|run| run.1 == Verdict::Passed).count()
    }

    /// `cells`, and as many values that no row has had with them as the rules allow in one row.
    fn with_unmet_values(&mut self, cells: &Combination, met: &Uses) -> Step<Combination> {
        let mut fixed = cells.clone();
        for parameter in (0..met.len()).filter(|&parameter| !has_parameter(cells, parameter)) {
            for &value in self.valid[parameter].iter().filter(|&&v| met[parameter][v] == 0) {
                fixed.push((parameter, value));
                // Another claim would fail the row by itself, and so teach nothing.
                let meets = |other: &Claim| {
                    other.cells.contains(&(parameter, value))
                        && other.cells.iter().all(|cell| fixed.contains(cell))
                };
                if !self.claims.iter().any(meets) && self.checker.feasible(&fixed)? {
                    break;
                }
                fixed.pop();
            }
        }
        Ok(fixed)
    }

    /// How many runs must fail in a row for `risk` to bound the odds that they did so by chance,
    /// going by how often the rows that no claim explains have failed that way.
    fn runs_against_chance(&self, failure: usize, risk: f64) -> usize {
        let mut failed = 0;
        for &(trial, verdict) in &self.history {
            failed += usize::from(
                verdict == Verdict::Failed(failure) && !self.is_explained(&self.trials[trial]),
            );
        }
        let rate = (failed + 1) as f64 / (failed + self.passes() + 2) as f64;
        ((risk.ln() / rate.ln()).ceil() as usize).clamp(CONFIRMATIONS, 200)
    }

    /// Whether a claim is a cause. Where time ran out before its challenge, it is one only if
    /// nothing at all speaks against it.
    pub(super) fn stands(&self, claim: &Claim) -> bool {
        let support = self.support(&claim.cells, claim.failure);
        if claim.known.is_some() || claim.cells.is_empty() {
            return claim.known.is_some() || support.runs >= CONFIRMATIONS;
        }
        let risk = if claim.withstood == Scrutiny::None { UNCHALLENGED_RISK } else { PLAIN_RISK };
        self.scrutiny_for(claim) <= claim.withstood.max(Scrutiny::Plain)
            && support.repeats() >= self.runs_against_chance(claim.failure, risk)
    }
}
