//! Puts the blames into findings, each with its shortest failing set and a rule to paste.

use pairwise_core::Row;
use pairwise_core::causes::{self, Evidence, Standing};
use pairwise_report::description::Description;
use pairwise_report::finding::{Advice, Doubt, Finding};
use pairwise_report::formula;
use pairwise_report::text::failure_line;

use super::blame::{Blames, distinct};
use super::builds::{Build, Builds};
use super::errors::BuildError;
use crate::text::counted;

/// How many of a cause's other errors are named.
const NAMED: usize = 5;

pub(super) fn findings(
    suite: &Description,
    builds: &Builds<'_>,
    blames: &Blames<'_>,
) -> Vec<Finding> {
    let evidence = blames.evidence(builds);
    let (errors, mut untold) = (distinct(&evidence), blames.untold(&evidence));
    let mut findings = Vec::new();
    for blame in &blames.all {
        let (error, mut notes) = (&blame.error, Vec::new());
        if blame.is_partial && blame.cause().is_some() {
            notes.push("not counting the sets that a cause above stops earlier".to_owned());
        }
        let is_within = |other: &BuildError| {
            showing(&evidence, other).iter().all(|build| build.error(&error.key).is_some())
        };
        let within: Vec<_> = untold.extract_if(.., |other| is_within(other)).collect();
        let is_alike = |other: &&&BuildError| {
            other.key != error.key
                && showing(&evidence, other).len() == showing(&evidence, error).len()
                && is_within(other)
        };
        let alike: Vec<&BuildError> = errors.iter().filter(is_alike).copied().collect();
        name_errors(&mut notes, "also", &alike);
        name_errors(&mut notes, "in some of these", &within);
        if error.stage.is_refusal() {
            notes.push("the crate refuses these sets; if it should, paste the rule".to_owned());
        }
        let accept = blame.cause().filter(|cause| !cause.parameters().is_empty()).map(|cause| {
            let key = if error.stage.is_refusal() { "exclude" } else { "known-failures" };
            (key, formula::rust(suite, cause))
        });
        findings.push(finding(suite, builds, &evidence, error, blame.found.clone(), notes, accept));
    }
    // Only the limit on searches leaves an error here that shows without a blamed one.
    untold.retain(|error| {
        let is_told =
            |build: &&Build| blames.all.iter().any(|blame| build.error(&blame.error.key).is_some());
        !showing(&evidence, error).iter().all(is_told)
    });
    if let Some((error, others)) = untold.split_first() {
        let mut notes = Vec::new();
        name_errors(&mut notes, "nor was there a search for", others);
        let standing = Standing::Suspect(causes::Doubt::OutOfRuns);
        let found = causes::Finding {
            formula: None,
            alternatives: vec![],
            failure: 0,
            cases: vec![],
            tied: vec![],
            extra_runs: 0,
            standing,
        };
        findings.push(finding(suite, builds, &evidence, error, found, notes, None));
    }
    findings
}

fn showing<'b>(builds: &[&'b Build], error: &BuildError) -> Vec<&'b Build> {
    builds.iter().filter(|build| build.error(&error.key).is_some()).copied().collect()
}

fn name_errors(notes: &mut Vec<String>, label: &str, errors: &[&BuildError]) {
    notes.extend(
        errors.iter().take(NAMED).map(|error| format!("{label}: {}", failure_line(&error.failure))),
    );
    if errors.len() > NAMED {
        notes.push(format!("{label}: {}", counted(errors.len() - NAMED, "more error")));
    }
}

fn finding(
    suite: &Description,
    builds: &Builds<'_>,
    evidence: &[&Build],
    error: &BuildError,
    mut found: causes::Finding,
    notes: Vec<String>,
    accept: Option<(&str, String)>,
) -> Finding {
    let failed = showing(evidence, error);
    let shortest = failed
        .iter()
        .min_by_key(|build| build.row.iter().sum::<usize>())
        .expect("a build has shown the error");
    let error = shortest.error(&error.key).unwrap_or(error);
    let has_failed = |row: &Row| failed.iter().any(|build| build.row == *row);
    let cases = suite.plan.ordinary_cases().into_iter().filter(|(_, case)| has_failed(&case.row));
    found.cases = cases.map(|(index, _)| index).collect();
    found.extra_runs = failed.len() - found.cases.len();
    if let Standing::Cause(Evidence::Combinations { rows, .. }) = &mut found.standing {
        *rows = failed.len();
    }
    let no_builds = Doubt::Worded("out of builds; `--extra-builds` allows more".to_owned());
    let mut finding = Finding::new(found, Some(&shortest.row), error.failure.clone(), no_builds);
    // JSON's escapes are also TOML's.
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let accept = accept
        .map(|(key, condition)| format!("{key}.{} = {}", quoted(&condition), quoted(&error.gist)));
    finding.advice = Some(Advice { notes, rerun: builds.line(&shortest.row), accept });
    finding
}
