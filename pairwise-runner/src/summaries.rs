//! What the end of a run says of each suite, and how the suites share the time for extra runs.

use std::time::{Duration, Instant};

use pairwise_core::collect::IteratorExt;
use pairwise_report::finding::Doubt;
use pairwise_report::outcome::Outcome;
use pairwise_report::record::Entry;
use pairwise_report::text;

use crate::diagnosis::{Diagnosis, diagnose};
use crate::launch::process::Launch;
use crate::launch::selection::Selection;
use crate::platform::lock;
use crate::recording;
use crate::suite::Suite;

/// Extra runs may take this long, or [`TIMES_THE_TESTS`] as long as the tests took.
const SHORTEST_BUDGET: Duration = Duration::from_secs(2);
const TIMES_THE_TESTS: u32 = 3;

/// Whether a case failed or was skipped, or the suite was explored.
pub(crate) fn needs_summary(suite: &Suite) -> bool {
    let is_told = |outcome: &Outcome| outcome.is_trouble() || outcome.skip_reason().is_some();
    lock(&suite.ended).iter().any(|(_, case)| is_told(&case.outcome))
        || lock(&suite.explored).is_some()
}

/// Diagnoses the suites that failed, within one budget. `is_quiet` if no test is running.
pub(crate) fn summaries(suites: &[&'static Suite], tests_took: Duration, is_quiet: bool) -> String {
    let mut waiting: Vec<(&Suite, Duration)> = Vec::new();
    for &suite in suites {
        if needs_summary(suite) {
            waiting.push((suite, lock(&suite.ended).iter().map(|(_, case)| case.time).sum()));
        }
    }
    let (setting, started) = (Launch::get().variable("PAIRWISE_DIAGNOSE"), Instant::now());
    let budget_for = |tests| budget(setting.as_deref(), tests);
    let whole = budget_for(tests_took)
        .and_then(|whole| if is_quiet { Ok(whole) } else { Err(Doubt::NoQuietMoment) });

    // The quickest suites go first, and what they leave of their share goes to the others.
    let (mut paths, mut texts) = (Vec::new(), Vec::new());
    while let Some(next) = (0..waiting.len()).min_by_key(|&at| waiting[at].1) {
        let sharers = waiting.iter().count_where(|(suite, _)| has_failed(suite)).max(1);
        let (suite, cases_took) = waiting.swap_remove(next);
        let share = whole.clone().and_then(|whole| {
            let share = whole.saturating_sub(started.elapsed()) / sharers as u32;
            Ok(if lock(&suite.explored).is_some() {
                share
            } else {
                share.min(budget_for(cases_took)?)
            })
        });
        let path = suite.compiled.site.path();
        let place = paths.partition_point(|&other| other < path);
        paths.insert(place, path);
        texts.insert(place, summary(suite, share));
    }
    texts.concat()
}

fn has_failed(suite: &Suite) -> bool {
    lock(&suite.ended).iter().any(|(_, case)| case.outcome.is_trouble())
        || lock(&suite.explored)
            .as_ref()
            .is_some_and(|it| it.runs.iter().any(|run| run.1.is_trouble()))
}

fn summary(suite: &Suite, budget: Result<Duration, Doubt>) -> String {
    let (has_failed, own) = (has_failed(suite), suite.own_results());
    let explored = lock(&suite.explored).take().unwrap_or_default();
    let mut findings = Vec::new();
    if has_failed {
        // Under cargo the cases that ran here are the selection. Under nextest most run elsewhere.
        let mut record = own.clone();
        let mut also_selected = explored.selected;
        if Launch::get().is_under_nextest() {
            record = suite.record().read().unwrap_or(record);
            also_selected.resize(own.cases.len(), false);
            for (index, is_selected) in recording::selected(&suite.compiled).into_iter().enumerate()
            {
                also_selected[index] |= is_selected;
                if own.selected[index] {
                    record.cases[index] = own.cases[index].clone();
                }
            }
        }
        record.selected.iter_mut().zip(also_selected).for_each(|(is, also)| *is |= also);
        let job = Diagnosis {
            record: &record,
            explain: &own.selected,
            explored: &explored.runs,
            binary: &Launch::get().binary,
            budget,
            processes: Selection::threads_for_extra_runs(),
        };
        findings = diagnose(&job, &mut |_| {});
        findings.iter().for_each(|finding| suite.record().add(&Entry::Finding(finding)));
    }
    explored.text + &text::summary(&own, &findings, "not run by this process")
}

/// The time that `PAIRWISE_DIAGNOSE` allows after `tests` that took so long, or why it allows none.
fn budget(setting: Option<&str>, tests: Duration) -> Result<Duration, Doubt> {
    let Some(setting) = setting.map(str::trim) else {
        return Ok(SHORTEST_BUDGET.max(tests * TIMES_THE_TESTS));
    };
    let seconds =
        if setting.eq_ignore_ascii_case("off") { Some(0.0) } else { setting.parse().ok() };
    match seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
        Some(Duration::ZERO) => Err(Doubt::SwitchedOff),
        Some(budget) => Ok(budget),
        None => Err(Doubt::BadSetting(setting.to_owned())),
    }
}

#[cfg(test)]
#[test]
fn the_budget_follows_the_variable_and_the_tests() {
    let seconds = Duration::from_secs;
    assert_eq!(budget(None, Duration::from_millis(100)), Ok(seconds(2)));
    assert_eq!(budget(None, seconds(60)), Ok(seconds(180)));
    assert_eq!(budget(Some(" 0.5"), seconds(60)), Ok(Duration::from_millis(500)));
    for off in ["off", "OFF", "0"] {
        assert_eq!(budget(Some(off), seconds(1)), Err(Doubt::SwitchedOff));
    }
    for wrong in ["soon", "-1", "NaN", "1e400"] {
        assert_eq!(budget(Some(wrong), seconds(1)), Err(Doubt::BadSetting(wrong.to_owned())));
    }
}
