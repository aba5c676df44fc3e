//! What is printed last: each suite's causes and suspects, and what its skips left untested.

use std::collections::HashSet;

use pairwise_core::collect::{IteratorExt, VecExt};

use super::finding::finding;
use super::words::{case_numbers, combination, counted, plain, rest_of_list};
use crate::finding::Finding;
use crate::outcome::Outcome;
use crate::record::SuiteRecord;

const FINDINGS_LISTED: usize = 20;
const REASONS_LISTED: usize = 5;
const PAIRS_LISTED: usize = 20;

/// One suite's part of the end of a run. It is empty if there is nothing to tell. `unrun` follows
/// the number of cases that the record has no run of.
pub fn summary(record: &SuiteRecord, findings: &[Finding], unrun: &str) -> String {
    let (mut failed, mut skipped, mut absent) = (0, Vec::new(), 0);
    let mut known = String::new();
    for (index, case) in record.description.plan.cases.iter().enumerate() {
        let outcome = record.outcome(index);
        failed += usize::from(outcome.is_trouble());
        absent += usize::from(!outcome.began());
        skipped.push_all(outcome.skip_reason().map(|reason| (index, reason)));
        if let (Outcome::Failed(failure), Some(_)) = (outcome, case.known_failure) {
            known += &format!(
                "\ncase {}: {}\n",
                record.description.case_number(index),
                plain(&failure.message)
            );
        }
    }
    let total = record.cases.len();
    let mut counts = match (failed, skipped.len()) {
        (0, 0) if findings.is_empty() => return String::new(),
        (0, 0) => "a row that `explore` ran failed".to_owned(),
        (0, all) if all == total => "every case was skipped, so nothing was tested".to_owned(),
        (0, some) => format!("{some} of {total} cases skipped"),
        (_, 0) => format!("{failed} of {} failed", counted(total, "case")),
        (_, some) => format!("{failed} of {total} cases failed, {some} skipped"),
    };
    if absent > 0 {
        counts += &format!(" ({absent} {unrun})");
    }
    let mut text = format!("\npairwise: {}: {counts}\n", plain(&record.header.path));
    text += &(skip_reasons(record, &skipped) + &untested_pairs(record, &skipped) + &known);
    // Where the cases are commands, the summary is all that is printed, so it lists every finding.
    let listed = if record.description.commands.is_empty() { FINDINGS_LISTED } else { usize::MAX };
    for found in findings.iter().take(listed) {
        text += &format!("\n{}", finding(record, found));
    }
    text + &rest_of_list(findings.len(), listed)
}

fn skip_reasons(record: &SuiteRecord, skipped: &[(usize, &str)]) -> String {
    let mut text = String::new();
    let mut rest = skipped.to_vec();
    for _ in 0..REASONS_LISTED {
        let Some(&(_, reason)) = rest.first() else { break };
        let cases = rest.extract_if(.., |(_, other)| *other == reason).map_to_vec(|(case, _)| case);
        let cases = case_numbers(&record.description, &cases, &|number| number.to_string());
        text += &format!("  {cases}: {}\n", plain(reason));
    }
    if !rest.is_empty() {
        text += &format!("  and {} more for other reasons\n", rest.len());
    }
    text
}

/// The pairs of skipped cases that no case ran to its end with.
fn untested_pairs(record: &SuiteRecord, skipped: &[(usize, &str)]) -> String {
    let (suite, plan) = (&record.description, &record.description.plan);
    let tested = record.rows_where(&|it| matches!(it, Outcome::Passed | Outcome::Failed(_)));
    let (mut untested, mut seen) = (Vec::new(), HashSet::new());
    for &(case, _) in skipped {
        plan.model.for_each_pair(&plan.cases[case].row, &mut |pair| {
            let is_tested = || tested.iter().any(|row| plan.model.covers(row, &pair));
            if seen.insert(pair) && !is_tested() {
                untested.push(pair);
            }
        });
    }
    if untested.is_empty() {
        return String::new();
    }
    let mut text = format!("pairs left untested ({}):\n", untested.len());
    for pair in untested.iter().take(PAIRS_LISTED) {
        text += &format!("  {}\n", combination(suite, pair));
    }
    text + &rest_of_list(untested.len(), PAIRS_LISTED)
}
