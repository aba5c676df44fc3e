//! `report --check`: what keeps the last run from being a whole pass.

use pairwise_core::{Model, Row, measure};
use pairwise_report::outcome::Outcome;
use pairwise_report::text::counted;

use super::summary::{Report, Suite};
use crate::records::Age;

/// One line for each suite that falls short. With `allow_ignored`, ignored cases count as passed.
pub(super) fn faults(report: &Report, allow_ignored: bool) -> Vec<String> {
    let suites = report.suites.iter().filter(|suite| suite.is_of_last_run);
    let line = |suite: &Suite| Some(format!("{}: {}", suite.name(), fault(suite, allow_ignored)?));
    suites.filter_map(line).collect()
}

fn fault(suite: &Suite, allow_ignored: bool) -> Option<String> {
    let plan = &suite.description().plan;
    if allow_ignored && plan.cases.iter().all(|case| case.ignored) && !suite.is_failing() {
        return None;
    }
    match suite.age {
        Age::Current => {}
        Age::Rebuilt => return Some("its tests have been rebuilt since they ran".to_owned()),
        _ => return Some("the last run left it out".to_owned()),
    }
    if let count @ 1.. = suite.troubled_cases().count() {
        return Some(format!("{} failed or crashed", counted(count, "case")));
    }
    if suite.exploring_failed() {
        return Some("its exploration did not pass".to_owned());
    }
    let planned = plan.ordinary_rows();
    let rows = suite.record.rows_where(&|outcome| match outcome {
        Outcome::Ignored => allow_ignored,
        outcome => *outcome == Outcome::Passed,
    });
    let untested = planned.len() - rows.len();
    if untested == 0 {
        return None;
    }
    // Other cases may have made up for those that did not run.
    let at = |strength| Model { strength, groups: Vec::new(), ..plan.model.clone() };
    // A value is in no pair if all others are absent beside it.
    for (model, noun) in [(&at(2), "pair"), (&plan.model, "combination"), (&at(1), "value")] {
        let covered = |rows: &[Row]| measure(model, rows).map(|coverage| coverage.covered as usize);
        match (covered(&planned), covered(&rows)) {
            (Ok(held), Ok(tested)) if held == tested => {}
            (Ok(held), Ok(tested)) => {
                return Some(format!("{} went untested", counted(held - tested, noun)));
            }
            _ => return Some(format!("{} did not run", counted(untested, "case"))),
        }
    }
    None
}
