//! One package's part of the work: its cases, their causes, and the sets that replace refused ones.

use std::path::Path;

use pairwise_core::Row;
use pairwise_core::suite::Case;
use pairwise_report::description::Description;
use pairwise_report::finding::Finding;
use pairwise_report::outcome::{Outcome, RunRecord};
use pairwise_report::record::Header;
use pairwise_report::text::notes;

use super::blame::Blames;
use super::builds::{Build, Builds};
use super::findings::findings;
use super::invocation::Invocation;
use super::plan;
use super::space::Space;
use crate::problem::Result;
use crate::recording::{Recording, Scratch};

/// How often the plan is made again. A round ends early when another set is refused.
const MOST_ROUNDS: usize = 40;

pub(super) struct Job<'a> {
    pub(super) space: Space<'a>,
    pub(super) invocation: Invocation,
    pub(super) suite: Description,
    /// The cases that this shard builds.
    pub(super) selected: Vec<usize>,
}

/// What all of a run's jobs share.
pub(super) struct Run<'a> {
    pub(super) folder: &'a Path,
    /// The name of this shard, if the plan is split.
    pub(super) shard: Option<String>,
    pub(super) extra_builds: usize,
    pub(super) scratch: Scratch,
    /// How many of the selected cases have begun, and how many there are.
    pub(super) begun: usize,
    pub(super) total: usize,
}

impl<'a> Job<'a> {
    pub(super) fn new(space: Space<'a>, invocation: Invocation) -> Result<Self> {
        let suite = plan::plan(&space)?;
        Ok(Self { selected: (0..suite.plan.cases.len()).collect(), space, invocation, suite })
    }

    /// Starts a record of `suite`.
    pub(super) fn record(&self, mut suite: Description, run: &Run<'_>) -> Recording {
        for case in &suite.plan.cases {
            let features = self.space.spell(&case.row);
            suite.commands.push(self.invocation.line(&features));
            suite.case_names.push(if features.is_empty() {
                "no features".to_owned()
            } else {
                features
            });
        }
        let (package, arguments) = (&self.space.package.name, self.invocation.common_arguments());
        let header = Header {
            package: package.clone(),
            target: format!("cargo {arguments}"),
            path: format!("features of {package}"),
            source: "Cargo.toml".to_owned(),
            command: format!("cargo pairwise features --package {package} -- {arguments}"),
            ..Header::default()
        };
        Recording::start(run.folder, header, suite, run.shard.as_deref().unwrap_or_default())
    }

    /// Builds the cases and explains their failures.
    pub(super) fn run(
        &self,
        mut recording: Recording,
        run: &mut Run<'_>,
    ) -> Result<(Recording, Vec<Finding>)> {
        let mut builds = Builds::new(&self.space, &self.invocation, &run.scratch);
        for &index in &self.selected {
            let case = &self.suite.plan.cases[index];
            run.begun += 1;
            recording.case(index, Outcome::Unfinished.into());
            let build = builds.build(&case.row, &format!("{}/{}", run.begun, run.total))?;
            recording.case(index, self.judge(case, build));
        }
        let mut blames = Blames::new(&self.suite.plan.model, run.extra_builds);
        blames.settle(&mut builds)?;
        let added = self.replace_refused(&mut builds, &mut blames)?;

        // Shards merge only if they have the same cases, so there the added sets count as extra.
        if !added.is_empty() && run.shard.is_none() {
            let mut suite = self.suite.clone();
            suite.plan.cases.extend(added);
            let cases = suite.plan.cases.clone();
            recording = self.record(suite, run);
            for (index, case) in cases.iter().enumerate() {
                recording.case(index, self.judge(case, builds.build(&case.row, "")?));
            }
        }
        let findings = findings(&recording.record.description, &builds, &blames);
        Ok((recording, findings))
    }

    /// A refused set tests nothing, so the plan is made again without such sets, and what is new in
    /// it is built.
    fn replace_refused(
        &self,
        builds: &mut Builds<'_>,
        blames: &mut Blames<'_>,
    ) -> Result<Vec<Case>> {
        let planned = self.suite.plan.ordinary_rows();
        let mut added = Vec::<Case>::new();
        for round in 1..=MOST_ROUNDS {
            let refused = blames.conditions(|stage| stage.is_refusal());
            if refused.is_empty() {
                break;
            }
            let built: Vec<&Row> =
                planned.iter().chain(added.iter().map(|case| &case.row)).collect();
            // A crate may refuse every set.
            let Ok(mut cases) = plan::cases(&self.space, &self.suite.plan.model, &refused, &built)
            else {
                break;
            };
            cases.retain(|case| {
                !self.suite.plan.cases.iter().chain(&added).any(|old| old.row == case.row)
            });
            if cases.is_empty() {
                break;
            }
            for (index, case) in cases.iter().enumerate() {
                let label = format!(
                    "in place of refused sets, round {round}: {}/{}",
                    index + 1,
                    cases.len()
                );
                let stage = builds.build(&case.row, &label)?.stage();
                added.push(case.clone());
                if stage.is_some_and(|stage| stage.is_refusal()) && round < MOST_ROUNDS {
                    break;
                }
            }
            blames.settle(builds)?;
        }
        Ok(added)
    }

    fn judge(&self, case: &Case, build: &Build) -> RunRecord {
        let known = case.known_failure.map(|rule| &self.suite.rules[rule]);
        let outcome = match (known, build.errors.first()) {
            (None, None) => Outcome::Passed,
            (None, Some(first)) => Outcome::Failed(first.failure.clone()),
            (Some(rule), None) => Outcome::Failed(notes::known_failure_passes(rule)),
            (Some(rule), Some(first)) => {
                let expected = rule.expected.as_deref().unwrap_or_default();
                let mut failures = build.errors.iter().map(|error| &error.failure);
                match failures
                    .find(|seen| format!("{}: {}", seen.place, seen.message).contains(expected))
                {
                    Some(failure) => Outcome::FailedAsKnown(failure.clone()),
                    None => Outcome::Failed(notes::known_failure_differs(rule, &first.failure)),
                }
            }
        };
        RunRecord { outcome, time: build.time, shown: Vec::new() }
    }
}
