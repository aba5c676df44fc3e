//! The findings that stand once all of a run's processes and shards have been heard.

use pairwise_core::collect::{IteratorExt, VecExt};

use crate::finding::Finding;
use crate::outcome::Outcome;
use crate::record::SuiteRecord;

/// Each cause once with all its cases, but none that a passed case contradicts. Then the suspects,
/// but none for a case that a cause explains or that passed when retried.
pub fn conclusions(record: &SuiteRecord) -> Vec<Finding> {
    let mut conclusions = causes(record);
    let mut explained = vec![false; record.cases.len()];
    for &case in conclusions.iter().flat_map_to_vec(|cause| &cause.cases) {
        explained[case] = true;
    }
    for suspect in record.findings.iter().filter(|finding| finding.cause().is_none()) {
        let mut open = suspect.cases.clone();
        open.keep_where(|&case| {
            record.outcome(case).is_trouble() && !std::mem::replace(&mut explained[case], true)
        });
        let same = |other: &&mut Finding| {
            other.standing == suspect.standing && other.formulas == suspect.formulas
        };
        match conclusions.iter_mut().find(same) {
            Some(earlier) => add_cases(earlier, &open),
            None if open.is_empty() && !suspect.cases.is_empty() => {}
            None => conclusions.push(Finding { cases: open, ..suspect.clone() }),
        }
    }
    conclusions
}

fn causes(record: &SuiteRecord) -> Vec<Finding> {
    // Under nextest each failed case repeats its cause.
    let mut causes: Vec<Finding> = Vec::new();
    for cause in record.findings.iter().filter(|finding| finding.cause().is_some()) {
        let same = |other: &&mut Finding| {
            other.formulas == cause.formulas && other.failure.place == cause.failure.place
        };
        match causes.iter_mut().find(same) {
            Some(earlier) if cause.left_out.len() < earlier.left_out.len() => {
                let cases = std::mem::replace(earlier, cause.clone()).cases;
                add_cases(earlier, &cases);
            }
            Some(earlier) => add_cases(earlier, &cause.cases),
            None => causes.push(cause.clone()),
        }
    }
    causes.retain_mut(|cause| check_against_cases(cause, record));

    // A process that knew of few cases may have told a part of what a later one tells whole.
    let all = causes.clone();
    causes.keep_where(|cause| {
        let is_told_by_wider = |case: &usize| {
            let mut wider = all.iter().filter(|other| other.left_out.len() < cause.left_out.len());
            wider.any(|other| other.cases.contains(case))
        };
        cause.cases.is_empty() || !cause.cases.iter().all(is_told_by_wider)
    });
    causes
}

/// Adds the cases that have the cause and failed alike. False if a case that has it passed.
fn check_against_cases(cause: &mut Finding, record: &SuiteRecord) -> bool {
    let plan = &record.description.plan;
    cause.cases.keep_where(|&case| record.outcome(case).is_trouble());
    for (index, case) in plan.ordinary_cases() {
        let formula = &cause.formulas[0];
        match record.outcome(index) {
            Outcome::Passed if formula.covers(&plan.model, &case.row) => return false,
            Outcome::Failed(failure)
                if failure.place == cause.failure.place && formula.contains(&case.row) =>
            {
                add_cases(cause, &[index]);
            }
            _ => {}
        }
    }
    true
}

fn add_cases(finding: &mut Finding, cases: &[usize]) {
    for &case in cases {
        if let Err(position) = finding.cases.binary_search(&case) {
            finding.cases.insert(position, case);
        }
    }
}
