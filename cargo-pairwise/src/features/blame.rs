//! Finds a cause for each distinct error, from the earliest stage on.

use std::collections::HashSet;

use pairwise_core::causes::switches::Switches;
use pairwise_core::causes::{self, CaseOutcome, Doubt, Evidence, Formula, Standing};
use pairwise_core::executor::{Allowance, Executor, Outcome, Run, Sharing};
use pairwise_core::{Checker, Condition, Model, Row};

use super::builds::{Build, Builds};
use super::errors::{BuildError, Stage};
use crate::problem::{Exit, Failure, Problem, Result};

/// The most errors of a package that are searched for.
const MOST_SEARCHES: usize = 40;
/// One mistake often gives errors in many places, each of which is compiled with other features.
/// So of the errors that show only within a cause, just this many get a search of their own.
const MOST_WITHIN: usize = 8;
/// A test that fails in a single set may have failed by chance, unless that set is this short.
const LONGEST_LONE_CAUSE: usize = 4;

/// An error, and the sets that have it.
pub(super) struct Blame {
    pub(super) error: BuildError,
    pub(super) found: causes::Finding,
    /// Whether some of its sets fail at an earlier stage, and so were left out of the search.
    pub(super) is_partial: bool,
    /// Whether all that showed the error at first lay within other causes.
    is_within: bool,
    /// How many builds had failed at earlier stages when it was found.
    earlier: usize,
}

impl Blame {
    pub(super) fn cause(&self) -> Option<&Formula> {
        self.found.formula.as_ref().filter(|_| matches!(self.found.standing, Standing::Cause(_)))
    }

    /// Whether `error` is in all the builds that the cause has and that could show it, and no others.
    pub(super) fn fits(&self, error: &BuildError, builds: &[&Build]) -> bool {
        let agrees = |cause: &Formula, build: &Build| match build.outcome(error) {
            Outcome::Inconclusive => true,
            outcome => cause.contains(&build.row) == (outcome != Outcome::Passed),
        };
        let cause = self.cause().filter(|_| self.error.stage == error.stage);
        cause.is_some_and(|cause| builds.iter().all(|build| agrees(cause, build)))
    }
}

pub(super) struct Blames<'a> {
    /// It allows the rows that may be built.
    model: &'a Model,
    /// The most builds for one error.
    budget: usize,
    /// The error for which each extra build was made.
    spent: Vec<String>,
    pub(super) all: Vec<Blame>,
}

impl<'a> Blames<'a> {
    pub(super) fn new(model: &'a Model, budget: usize) -> Self {
        Self { model, budget, spent: Vec::new(), all: Vec::new() }
    }

    /// The builds that are evidence: all but those of known failures.
    pub(super) fn evidence<'b>(&self, builds: &'b Builds<'_>) -> Vec<&'b Build> {
        let is_allowed = |build: &&Build| self.model.rules.iter().all(|rule| rule.eval(&build.row));
        builds.all.iter().filter(is_allowed).collect()
    }

    /// The conditions of the causes whose stage is `wanted`.
    pub(super) fn conditions(&self, wanted: impl Fn(Stage) -> bool) -> Vec<Condition> {
        let blames = self.all.iter().filter(|blame| wanted(blame.error.stage));
        blames.filter_map(|blame| Some(blame.cause()?.condition())).collect()
    }

    /// Searches until a blame speaks for each error. Any build may refute a cause or show a new error.
    pub(super) fn settle(&mut self, builds: &mut Builds<'_>) -> Result<()> {
        loop {
            let evidence = self.evidence(builds);
            let stands = |blame: &Blame| match blame.found.standing {
                Standing::Cause(_) => blame.fits(&blame.error, &evidence),
                // The earlier failure that was in its way may have a cause by now.
                Standing::Suspect(_) => {
                    blame.earlier == failed_before(&evidence, blame.error.stage)
                }
            };
            // A cause leans on those of earlier stages, whose sets it leaves out.
            let fallen =
                self.all.iter().filter(|blame| !stands(blame)).map(|blame| blame.error.stage).min();
            self.all.retain(|blame| {
                stands(blame) && fallen.is_none_or(|stage| blame.error.stage <= stage)
            });
            let Some((error, is_within)) = self.next(&evidence) else { return Ok(()) };
            self.all.retain(|blame| blame.error.stage <= error.stage);
            let blame = self.search(builds, error, is_within)?;
            self.all.push(blame);
        }
    }

    /// The distinct errors that no blame speaks for, in the order in which they showed.
    pub(super) fn untold<'b>(&self, builds: &[&'b Build]) -> Vec<&'b BuildError> {
        let is_told = |error: &BuildError| {
            let shows_alike =
                |other| builds.iter().all(|build| build.outcome(error) == build.outcome(other));
            self.all.iter().any(|blame| blame.fits(error, builds) || shows_alike(&blame.error))
        };
        distinct(builds).into_iter().filter(|error| !is_told(error)).collect()
    }

    /// Of the earliest stage, the error that the most builds have, and its [`Blame::is_within`].
    fn next(&self, builds: &[&Build]) -> Option<(BuildError, bool)> {
        let may_go_within = self.all.iter().filter(|blame| blame.is_within).count() < MOST_WITHIN;
        let rank = |error: &'_ BuildError| {
            let showing = || builds.iter().filter(|build| build.error(&error.key).is_some());
            let is_told = |build: &&Build| {
                self.all.iter().any(|blame| build.error(&blame.error.key).is_some())
            };
            // A `compile_error!` always gets a rule of its own.
            let is_within = !error.stage.is_refusal() && showing().all(is_told);
            (error.stage, is_within, usize::MAX - showing().count())
        };
        let ranked = self.untold(builds).into_iter().map(|error| (rank(error), error));
        let open =
            ranked.filter(|(rank, _)| (may_go_within || !rank.1) && self.all.len() < MOST_SEARCHES);
        open.min_by_key(|(rank, _)| *rank).map(|(rank, error)| (error.clone(), rank.1))
    }

    fn search(
        &mut self,
        builds: &mut Builds<'_>,
        error: BuildError,
        is_within: bool,
    ) -> Result<Blame> {
        let (evidence, mut model) = (self.evidence(builds), self.model.clone());
        let hidden = Condition::any(self.conditions(|stage| stage < error.stage));
        model.rules.push(!hidden.clone());
        let case = |build: &&Build| CaseOutcome {
            row: build.row.clone(),
            outcome: Some(build.outcome(&error)),
            explain: true,
        };
        let cases: Vec<CaseOutcome> = evidence.iter().map(case).collect();

        let left = self.budget - self.spent.iter().filter(|key| **key == error.key).count();
        let mut extra =
            ExtraBuilds { builds, error: &error, left, spent: &mut self.spent, trouble: None };
        let found =
            Switches { model: &model, cases: &cases, tries_each: !error.stage.is_refusal() }
                .find(&mut extra);
        extra.trouble.map_or(Ok(()), Err)?;
        let mut found = found.map_err(|error| {
            Problem::new(format!("cannot search for a cause: {error}")).fail(Exit::Generation)
        })?;
        if error.stage.is_test()
            && found.standing == Standing::Cause(Evidence::AllRows { rows: 1 })
            && found
                .formula
                .as_ref()
                .is_some_and(|cause| cause.parameters().len() > LONGEST_LONE_CAUSE)
        {
            found.standing = Standing::Suspect(Doubt::Unsettled);
        }
        let mut overlap = self.model.clone();
        overlap.rules.extend(found.formula.iter().map(Formula::condition).chain([hidden]));
        let is_partial = Checker::new(&overlap).is_ok();
        // If the search itself met an earlier failure, that is looked into, and this is tried again.
        let earlier =
            cases.iter().filter(|case| case.outcome == Some(Outcome::Inconclusive)).count();
        Ok(Blame { error, found, is_partial, is_within, earlier })
    }
}

/// Each error once, as it first showed.
pub(super) fn distinct<'b>(builds: &[&'b Build]) -> Vec<&'b BuildError> {
    let mut seen = HashSet::new();
    builds.iter().flat_map(|build| &build.errors).filter(|error| seen.insert(&error.key)).collect()
}

fn failed_before(builds: &[&Build], stage: Stage) -> usize {
    builds.iter().filter(|build| build.stage().is_some_and(|own| own < stage)).count()
}

/// Makes the builds that a search asks for, and judges them by one error alone.
struct ExtraBuilds<'a, 'b> {
    builds: &'a mut Builds<'b>,
    error: &'a BuildError,
    left: usize,
    spent: &'a mut Vec<String>,
    /// Why cargo could not be run.
    trouble: Option<Failure>,
}

impl Executor for ExtraBuilds<'_, '_> {
    fn run(&mut self, rows: &[Row], _: Sharing) -> Vec<Run> {
        let run = |row: &Row| {
            if self.builds.find(row).is_none() {
                self.left = self.left.checked_sub(1)?;
                self.spent.push(self.error.key.clone());
            }
            let build = self.builds.build(row, &format!("extra {}", self.spent.len()));
            Some(
                build
                    .map_err(|trouble| self.trouble = Some(trouble))
                    .ok()?
                    .outcome(self.error)
                    .into(),
            )
        };
        rows.iter().map_while(run).collect()
    }

    fn allowance(&self) -> Allowance {
        Allowance { rows: self.left, processes: self.left }
    }
}
