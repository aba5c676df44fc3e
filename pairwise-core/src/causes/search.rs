//! The course of the extra runs. The steps go in the order of their worth, so that a slow test
//! still gets its likeliest answer: narrow a failed row, explore, prove each claim, confirm it.

use super::describe::{Claim, Describer};
use super::evidence::{Region, own_combinations};
use super::finding::{Doubt, Evidence, Question};
use super::formula::Formula;
use super::probes::{explore, narrow, neighbours, witnesses};
use super::space::Space;
use super::trials::{Trials, failure_of};
use crate::collect::{IteratorExt, VecExt};
use crate::executor::{Executor, Outcome};
use crate::{Error, Row};

/// A model with no more rows than this is run in full, budget allowing.
const MAX_WHOLE_MODEL: usize = 25_000;
/// A claim that covers no more rows than this has them all run, budget allowing.
const MAX_WHOLE_CLAIM: usize = 60_000;
/// How many runs a larger model is explored with.
const EXPLORATION: usize = 12_000;
/// The runs after which claims that keep changing are given up.
const MAX_RUNS: usize = 200_000;
/// A claim with more branches than this only lists rows, and more of them would not settle it.
const MAX_BRANCHES: usize = 600;
/// While outcomes are steady, a model with more rows than this takes no more runs than it has rows.
const TINY_MODEL: usize = 50;
const MAX_NARROWINGS: usize = 12;
const MAX_ROUNDS: usize = 24;
/// Rows that hold every pair can miss an exception of three values. So pairs count only from this
/// many rows, for a claim that names no parameter, one, or more: the fewer, the likelier is one.
const MIN_ROWS_FOR_PAIRS: [usize; 3] = [usize::MAX, 400, 150];
/// A short form that this many rows fit need not have run each combination of its own values.
const MANY_ROWS: usize = 2_000;
/// After so many rows outside the plan without a pass, there is no control.
const MAX_UNCONTROLLED: usize = 64;

/// A claim that has its evidence.
pub(super) struct Proof {
    pub(super) claim: Claim,
    /// `None` when every row that it covers has failed.
    strength: Option<usize>,
    pub(super) is_confirmed: bool,
}

pub(super) struct Search<'a> {
    pub(super) trials: Trials<'a>,
    pub(super) space: Space<'a>,
    pub(super) describer: Describer<'a>,
    pub(super) claims: Vec<Claim>,
    pub(super) proofs: Vec<Proof>,
    /// Every allowed row of the model, once they are listed.
    whole: Option<Vec<usize>>,
    narrowed: Vec<usize>,
    /// The trials' runs and revisions when the claims were last brought into line with them.
    updated_at: Option<(usize, usize)>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        question: Question<'a>,
        executor: &'a mut dyn Executor,
    ) -> Result<Self, Error> {
        Ok(Self {
            space: Space::new(question.model)?,
            trials: Trials::new(question.model, question.cases, executor),
            describer: Describer::new(question),
            claims: Vec::new(),
            proofs: Vec::new(),
            whole: None,
            narrowed: Vec::new(),
            updated_at: None,
        })
    }

    pub(super) fn pursue(&mut self) {
        self.trials.begin();
        self.update();
        self.narrow();
        self.seek_control();
        let for_exploring = self.spare() - self.cost_of_proofs().unwrap_or(0);
        let mut target = EXPLORATION.min(self.trials.runs + for_exploring / 2);
        for _ in 0..MAX_ROUNDS {
            self.explore(target);
            // The few rows that a simple fault spares can all be in the plan by chance.
            let is_simple =
                |Claim { formula, .. }: &Claim| formula.either.len() + formula.unless.len() < 2;
            let is_odd =
                self.is_whole() && (self.claims.len() > 3 || !self.claims.iter().all(is_simple));
            self.check_control(if is_odd { 1 } else { MAX_UNCONTROLLED / 4 });
            let claims = self.claims.clone();
            let is_refuted = !claims.iter().all(|claim| self.prove(claim));
            if is_refuted {
                target = self.trials.runs + (self.trials.runs / 16).min(self.spare() / 4);
            } else if self.confirm() {
                if target >= EXPLORATION || self.is_whole() {
                    break;
                }
                target = EXPLORATION;
            }
            if self.trials.end.is_some() || self.trials.runs > MAX_RUNS {
                break;
            }
        }
        self.update();
    }

    /// How many more runs would give each claim all its rows, if few are allowed and those suffice.
    fn cost_of_proofs(&mut self) -> Option<usize> {
        let (spare, mut cost) = (Some(self.spare()).filter(|&spare| spare < EXPLORATION / 12)?, 0);
        for claim in &self.claims {
            let rows = self.space.rows_of(&claim.formula, spare + self.trials.table.rows.len())?;
            cost += self.trials.unrun(rows).len();
        }
        (cost <= spare).then_some(cost)
    }

    pub(super) fn spare(&self) -> usize {
        self.trials.spare(self.claims.len())
    }

    /// Whether every allowed row has run.
    fn is_whole(&self) -> bool {
        self.whole
            .as_ref()
            .is_some_and(|rows| rows.iter().all(|&row| self.trials.table.outcomes[row].is_some()))
    }

    /// Brings the claims into line with the runs. True if they already were.
    fn update(&mut self) -> bool {
        let now = (self.trials.runs, self.trials.revisions);
        let before = self.updated_at.replace(now);
        let is_true =
            before == Some(now) || self.describer.still_true(&self.trials.table, &self.claims);
        if !is_true {
            self.claims = self.describer.claims(&self.trials.table);
        }
        let is_revised = before.is_some_and(|before| before.1 != now.1);
        self.proofs.keep_where(|proof| !is_revised && self.claims.contains(&proof.claim));
        is_true && !is_revised
    }

    /// Runs those of the rows that have not run. False if that changes the claims.
    fn run(&mut self, rows: Vec<Row>) -> bool {
        let unrun = self.trials.unrun(rows);
        self.run_all(&unrun);
        self.update()
    }

    /// Runs rows in batches that grow, until the rest no longer fit the budget.
    fn run_all(&mut self, mut rows: &[usize]) {
        let revisions = self.trials.revisions;
        while !rows.is_empty() {
            // The allowance is an estimate, so no large batch takes all of it.
            let spare = self.spare();
            let size = (64 + 4 * self.trials.runs).min(64 + spare / 2).min(spare);
            let (batch, rest) = rows.split_at(size.min(rows.len()));
            self.trials.run(batch);
            // A failure that no claim foresaw is the likeliest to be chance, so some run again.
            let table = &self.trials.table;
            let is_surprise = |&row: &usize| {
                failure_of(table.outcomes[row]).is_some()
                    && !self.claims.iter().any(|claim| claim.formula.contains(&table.rows[row]))
            };
            let count = if batch.len() < 64 || (rest.is_empty() && self.is_whole()) {
                0
            } else {
                1 + batch.len() / 1024
            };
            let again =
                batch.iter().copied().rev().take(256).filter(is_surprise).take(count).collect_vec();
            self.trials.run(&again);
            self.check_control(MAX_UNCONTROLLED);
            let goes_on = rest.len() <= self.spare() && revisions == self.trials.revisions;
            rows = if goes_on { rest } else { &[] };
        }
    }

    /// Narrows a row of each claim that few rows speak for.
    fn narrow(&mut self) {
        while self.narrowed.len() < MAX_NARROWINGS && self.spare() > 0 {
            let table = &self.trials.table;
            let next = self.claims.iter().find_map(|claim| {
                let rows = table.covered(&table.failed_with(claim.failure), &claim.formula);
                let is_new = !self.narrowed.iter().any(|&row| rows.has(row));
                let seed = rows
                    .first(1)
                    .pop()
                    .filter(|_| is_new && (self.narrowed.is_empty() || rows.count() < 4));
                seed.map(|seed| (seed, claim.clone()))
            });
            let Some((seed, claim)) = next else { return };
            self.narrowed.push(seed);
            narrow(&mut self.trials, &mut self.space, seed, &claim);
            self.update();
        }
    }

    /// How many rows outside the plan have failed, unless one has passed.
    fn uncontrolled(&self) -> Option<usize> {
        let outside = &self.trials.table.outcomes[self.trials.plan.len()..];
        (!outside.contains(&Some(Outcome::Passed)))
            .then(|| outside.iter().count_where(|&&o| failure_of(o).is_some()))
    }

    /// Runs the cases that have not run and, if no row outside the plan passes, those likeliest to.
    fn seek_control(&mut self) {
        let plan = self.trials.table.rows[..self.trials.plan.len()].to_vec();
        let mut cases = self.trials.unrun(plan);
        cases.truncate(
            (self.spare() / 8)
                .max(if self.uncontrolled().is_some() { 4 } else { 0 })
                .min(self.spare()),
        );
        self.run_all(&cases);
        if self.uncontrolled().is_some() {
            for row in neighbours(&self.trials.table, &mut self.space, 24) {
                if self.uncontrolled().is_some() {
                    let unrun = self.trials.unrun(vec![row]);
                    self.run_all(&unrun);
                }
            }
        }
        self.update();
    }

    /// Ends the runs if `enough` rows outside the plan failed, and it seems that they only did so
    /// for being outside it, as when each case has a snapshot.
    fn check_control(&mut self, enough: usize) {
        if self.uncontrolled().is_some_and(|failed| failed >= enough) {
            let (plan, outside) = self.trials.table.outcomes.split_at(self.trials.plan.len());
            let passed = plan.iter().count_where(|&&outcome| outcome == Some(Outcome::Passed));
            let is_foreign = |outcome: &Option<Outcome>| {
                failure_of(*outcome).is_none() || !plan.contains(outcome)
            };
            if (passed > 1 || outside.iter().all(is_foreign))
                && self.trials.end.is_none_or(|end| end == Doubt::OutOfRuns)
            {
                self.trials.end = Some(Doubt::NoControl);
            }
        }
    }

    /// Runs the whole model if it can, and else random rows until there have been `target` runs.
    fn explore(&mut self, target: usize) {
        let mut listed_up_to = 0;
        while self.spare() > 0 {
            let limit = MAX_WHOLE_MODEL.min(self.spare() + self.trials.table.rows.len());
            if self.whole.is_none() && limit > 2 * listed_up_to {
                listed_up_to = limit;
                self.whole = self.space.all_rows(limit).map(|rows| self.shuffled(rows));
            }
            let mut unrun = self.whole.clone().unwrap_or_default();
            unrun.keep_where(|&row| self.trials.table.outcomes[row].is_none());
            let runs = self.trials.runs;
            if self.whole.is_some() && unrun.len() <= self.spare() {
                self.run_all(&unrun);
            } else if runs < target
                && self.claims.iter().all(|claim| claim.formula.either.len() < MAX_BRANCHES)
            {
                let count = (runs / 2).min(target - runs).min(self.spare().div_ceil(2)).max(2);
                let rows = explore(&self.trials.table, &mut self.space, &self.claims, count + 8);
                let mut unrun = self.trials.unrun(rows);
                unrun.truncate(count);
                self.run_all(&unrun);
                if !self.update() {
                    self.narrow();
                }
            }
            if self.trials.runs == runs {
                break;
            }
        }
        self.update();
    }

    /// The indices of `rows` in random order, so that any first part of them is a fair sample.
    fn shuffled(&mut self, rows: Vec<Row>) -> Vec<usize> {
        let mut indices = self.trials.indices_of(rows);
        self.space.random.shuffle(&mut indices);
        indices
    }

    /// Gathers the best evidence for a claim that the budget allows. False if the claims change.
    fn prove(&mut self, claim: &Claim) -> bool {
        let is_proven = |proof: &Proof| proof.claim == *claim && proof.strength.is_none();
        self.proofs.iter().any(is_proven)
            || (self.gather_evidence(claim).is_some() && self.update())
    }

    /// `None` if the claims change on the way.
    fn gather_evidence(&mut self, claim: &Claim) -> Option<()> {
        let formula = &claim.formula;
        // Each claim that is still to be proven gets a like share of the budget.
        let waiting = self.claims.iter().rev().position(|other| other == claim).unwrap_or(0) + 1;
        let (rows, are_all) = self.run_covered_rows(formula, waiting)?;
        let is_complete = are_all
            && rows.iter().all(|&row| failure_of(self.trials.table.outcomes[row]).is_some());
        let is_sound = (is_complete && self.is_whole())
            || self.run_own_combinations(formula, rows.len(), self.spare() / waiting)?;
        if is_complete {
            self.add_proof(claim, None);
            return Some(());
        }
        let strength =
            if is_sound { self.raise_strength(claim, self.spare() / waiting)? } else { 0 };

        let table = &self.trials.table;
        let failed = table.covered(&table.failed(), formula).count();
        let has_run_all = are_all && rows.iter().all(|&row| table.outcomes[row].is_some());
        let pairs_suffice = failed >= MIN_ROWS_FOR_PAIRS[formula.parameters().len().min(2)];
        if strength > 2 || (strength == 2 && (has_run_all || pairs_suffice)) {
            self.add_proof(claim, Some(strength));
        } else if strength < 2 && self.spare() > 0 {
            // Rows that say nothing can keep a claim from its evidence. One without them may have it.
            let silent = table.by_outcome(&|outcome| outcome == Some(Outcome::Inconclusive));
            if !table.covered(&silent, formula).is_empty() {
                (self.describer.bars_inconclusive, self.updated_at) = (true, None);
            }
        }
        Some(())
    }

    /// Runs every row that the formula covers, if they fit its share of the budget. Gives the rows
    /// that it is known to cover and whether those are all, or `None` if the claims change.
    fn run_covered_rows(
        &mut self,
        formula: &Formula,
        waiting: usize,
    ) -> Option<(Vec<usize>, bool)> {
        let table = &self.trials.table;
        let mut rows =
            table.covered(&table.by_outcome(&|outcome| outcome.is_some()), formula).list();
        let mut are_all = self.is_whole();
        if !are_all && formula.either.len() < MAX_BRANCHES {
            let share = self.spare() * 2 / (waiting + 1);
            let limit = MAX_WHOLE_CLAIM.min(rows.len() + share.min(1_000 + share * 2 / 3));
            if let Some(all) = self.space.rows_of(formula, limit) {
                (rows, are_all) = (self.shuffled(all), true);
                let mut unrun = rows.clone();
                unrun.keep_where(|&row| self.trials.table.outcomes[row].is_none());
                self.run_all(&unrun);
            }
            self.update().then_some(())?;
        }
        Some((rows, are_all))
    }

    /// Runs the combinations of the formula's own parameters that no row has had, if there are at
    /// most `limit`. Gives whether it then claims only what was seen, or `None` if the claims change.
    fn run_own_combinations(
        &mut self,
        formula: &Formula,
        rows: usize,
        limit: usize,
    ) -> Option<bool> {
        let is_short = formula.either.is_empty();
        let mut is_sound = is_short;
        for is_second_look in [false, true] {
            let Some(own) = own_combinations(&self.trials.table, &mut self.space, formula, limit)
            else {
                break;
            };
            let is_too_many = own.missing.len() > limit;
            is_sound = !own.claims_unseen || (is_short && rows >= MANY_ROWS && is_too_many);
            if is_second_look || own.missing.is_empty() || is_too_many {
                break;
            }
            self.run(own.missing).then_some(())?;
        }
        Some(is_sound)
    }

    fn add_proof(&mut self, claim: &Claim, strength: Option<usize>) {
        match self.proofs.iter_mut().find(|proof| proof.claim == *claim) {
            Some(proof) => proof.strength = strength,
            None => self.proofs.push(Proof { claim: claim.clone(), strength, is_confirmed: false }),
        }
    }

    /// Runs up to `budget` rows, until the claim's failed rows hold every pair of the other values,
    /// then every triple and so on. Gives the strength reached, or `None` if the claims change.
    fn raise_strength(&mut self, claim: &Claim, budget: usize) -> Option<usize> {
        let failed =
            |trials: &Trials<'_>| trials.table.covered(&trials.table.failed(), &claim.formula);
        let Some(mut region) =
            Region::new(&self.trials.table, &self.space, &claim.formula, &failed(&self.trials))
        else {
            return Some(0);
        };
        let proven =
            self.proofs.iter().find(|proof| proof.claim == *claim).and_then(|proof| proof.strength);
        let (mut strength, mut attempts) = (proven.unwrap_or(1), 0);
        let last_run = self.trials.runs + budget.min(500 + EXPLORATION / self.claims.len());
        while region.can_reach(strength + 1) {
            let left = last_run.saturating_sub(self.trials.runs).min(self.spare());
            let limit = if strength == 1 { left * 64 } else { left.min(2_000) * 2 };
            let missing =
                region.missing(&self.trials.table, &failed(&self.trials), strength + 1, limit);
            if missing.is_empty() {
                (strength, attempts) = (strength + 1, 0);
                continue;
            }
            attempts += 1;
            if attempts > 4 || missing.len() > limit {
                break;
            }
            let rows = region.rows_with(&mut self.space, &missing, left);
            self.run(rows).then_some(())?;
        }
        Some(strength)
    }

    pub(super) fn evidence(&self, proof: &Proof) -> Evidence {
        let table = &self.trials.table;
        let rows = table.covered(&table.failed(), &proof.claim.formula).count();
        match proof.strength {
            None => Evidence::AllRows { rows },
            Some(strength) => Evidence::Combinations { rows, strength },
        }
    }

    /// Sees each proven claim fail, and its neighbours pass, once more. False if one does not.
    fn confirm(&mut self) -> bool {
        while let Some(index) = self.proofs.iter().position(|proof| !proof.is_confirmed) {
            let waiting = self.proofs.iter().count_where(|proof| !proof.is_confirmed);
            let is_steady = self.trials.revisions == 0;
            let whole =
                self.whole.as_ref().map(Vec::len).filter(|&rows| rows > TINY_MODEL && is_steady);
            let most = whole.unwrap_or(usize::MAX).saturating_sub(self.trials.runs) / waiting;
            let cheap = most.min(self.spare() * 2 / 3 / waiting);
            let (table, claim) = (&self.trials.table, &self.proofs[index].claim);
            let (passing, failing) = witnesses(table, &mut self.space, claim, cheap, most);
            let rows = table.covered(&table.failed_with(claim.failure), &claim.formula).list();
            let failed_afresh = rows.iter().any(|&row| self.trials.histories[row].failed_afresh);
            if !self.trials.confirm(&passing, &failing, failed_afresh) {
                self.update();
                return false;
            }
            self.proofs[index].is_confirmed = true;
        }
        true
    }
}
