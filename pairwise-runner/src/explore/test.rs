//! The body of the test `explore`: runs the core's search, and tells what it found.

use std::time::Duration;

use pairwise_core::collect::IteratorExt;
use pairwise_core::explore::{Conclusion, ExploreRequest, Stop, explore};
use pairwise_core::{Error, Method, Row, has_any_value};
use pairwise_report::description::Description;
use pairwise_report::exploration::{Ending, Exploration, FailedRow};
use pairwise_report::record::Entry;
use pairwise_report::text::{self, notes};

use crate::extra::executor::ExtraRuns;
use crate::extra::pool::Pool;
use crate::extra::protocol::Reply;
use crate::extra::serve;
use crate::launch::process::Launch;
use crate::launch::selection::Selection;
use crate::platform::{HOSTED, lock};
use crate::suite::{Explored, Suite};
use crate::test::fail_test;
use crate::{closing, recording};

/// The gaps that the end of the run lists.
const GAPS_LISTED: usize = 50;

impl Suite {
    /// The body of the test `explore`. `in_turn` calls [`explore_in_turn`](Self::explore_in_turn)
    /// under the suite's `#[serial]`, if it has one.
    pub fn explore(&'static self, in_turn: fn()) {
        if !HOSTED {
            return eprintln!("skipped: {}", notes::CANNOT_EXPLORE);
        }
        // `PAIRWISE_CASE` selects one case, and no other row.
        if serve::is_observed() && self.ask.and(Selection::one_case()).is_none() {
            self.plan().unwrap_or_else(|reason| self.refuse(reason));
            self.record().add(&Entry::Exploration(&Exploration::default()));
            // A lock that the body takes does not reach into the child.
            let _no_case_runs = self.turns.write();
            in_turn();
        }
    }

    /// The search itself.
    pub fn explore_in_turn(&'static self) {
        let (suite, selected) = (self.compiled.description(), self.explorable());
        let (conclusion, log) = self.search(&selected).unwrap_or_else(|reason| {
            eprintln!("cannot explore: {reason}");
            fail_test()
        });
        let found = exploration_of(conclusion, &log, suite);
        self.record().add(&Entry::Exploration(&found));

        let (path, details) = (self.compiled.site.path(), found.details(suite, GAPS_LISTED));
        let mut text = format!("\npairwise: {path}::explore: {}\n{details}", found.headline());
        if cfg!(feature = "explore") && found.outcomes == 0 && found.ending == Ending::Budget {
            text += notes::UNPROBED;
        }
        if let Some((row, reply)) = log.last().filter(|_| found.failed.is_some()) {
            let case = suite.plan.cases.iter().position(|case| case.row == *row);
            let values = self.describe(row, case, &reply.record.shown);
            let output = String::from_utf8_lossy(&reply.output);
            eprint!("{output}\n{path}::explore, run {}\n{values}", found.runs);
        }
        let runs = log.into_iter().map_to_vec(|(row, reply)| (row, reply.record.outcome));
        *lock(&self.explored) = Some(Explored { runs, selected, text });
        if found.ending.is_trouble() {
            closing::test_failed(self);
            fail_test();
        }
    }

    /// The cases whose values the search may use.
    fn explorable(&self) -> Vec<bool> {
        let (path, suite) = (self.compiled.site.path(), self.compiled.description());
        let recorded = || self.record().read().map(|record| record.selected);
        let mut selected = (recording::selection().and_then(|run| run.explorable(path, suite)))
            .or_else(|| recorded().filter(|selected| selected.contains(&true)))
            .unwrap_or(vec![true; suite.plan.cases.len()]);
        for (is_selected, case) in selected.iter_mut().zip(&suite.plan.cases) {
            *is_selected &= !has_any_value(&case.row, &suite.plan.ignored_values);
        }
        selected
    }

    fn search(&self, selected: &[bool]) -> Result<(Conclusion, Vec<(Row, Reply)>), String> {
        let suite = self.compiled.description();
        let mut options = suite.options.clone();
        if matches!(options.method, Method::LatinSquares | Method::OrthogonalArray) {
            // These take no includes, so the suite has to drop them when rows are pasted.
            options.method = Method::Auto;
        }
        let plan = suite.plan.ordinary_rows();
        #[cfg(feature = "explore")]
        let branches = super::probe::Probes::all().branches;
        #[cfg(not(feature = "explore"))]
        let branches = Vec::new();
        let search = ExploreRequest {
            model: &suite.plan.model,
            options: &options,
            plan: &plan,
            left_out: &suite.plan.left_out(selected),
            branches: &branches,
            budget: suite.explore.unwrap_or_default(),
        };
        // One process, so that what runs once in it is credited to the same row each time.
        let pool = Pool::new(&Launch::get().binary, &self.own_results(), 1).exploring(plan.clone());
        let progress = &mut |_| {};
        let mut runs = ExtraRuns::new(pool, Ok(Duration::MAX), progress);
        let conclusion = explore(search, &mut runs).map_err(|error| match error {
            Error::Unsatisfiable { .. } => notes::NOTHING_TO_EXPLORE.to_owned(),
            error => error.to_string(),
        })?;
        match runs.refusal.as_ref().filter(|_| runs.failures.is_empty()) {
            Some(refusal) => Err(text::doubt(refusal)),
            None => Ok((conclusion, runs.log)),
        }
    }
}

fn exploration_of(
    conclusion: Conclusion,
    log: &[(Row, Reply)],
    suite: &Description,
) -> Exploration {
    let ending = match conclusion.stop {
        Stop::Covered => Ending::Covered,
        Stop::Exhausted => Ending::Exhausted,
        Stop::Budget => Ending::Budget,
        Stop::Failed => Ending::Failed,
    };
    let Conclusion { keep, strengths, .. } = conclusion;
    let mut found =
        Exploration { ending, runs: log.len(), keep, strengths, ..Exploration::default() };
    // The plan's rows are the first to run.
    let is_planned = |row: &Row| suite.plan.cases.iter().any(|case| case.row == *row);
    found.plan_runs = log.iter().position(|(row, _)| !is_planned(row)).unwrap_or(log.len());
    for (row, Reply { record, .. }) in log {
        found.skipped += usize::from(record.outcome.skip_reason().is_some());
        if let Some(failure) = record.outcome.failure() {
            found.failed = Some(FailedRow { row: row.clone(), failure: failure.clone() });
        }
    }
    #[cfg(feature = "explore")]
    super::tally::count_sides(&mut found, log);
    found
}
