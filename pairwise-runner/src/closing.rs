//! The start and the end of the process. Causes are looked for at the end, when no test can be
//! disturbed any more.

use std::cell::Cell;
use std::io::{self, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{env, fs};

use pairwise_core::collect::IteratorExt;
use pairwise_report::finding::Doubt;
use pairwise_report::outcome::Outcome;
use pairwise_report::record::{Entry, LIST_VARIABLE};
use pairwise_report::text::{self, notes};

use crate::diagnosis::{Diagnosis, diagnose};
use crate::extra::serve;
use crate::launch::process::Launch;
use crate::launch::selection::Selection;
use crate::platform::{self, HOOK_SURVIVES_FAILURE, HOSTED, lock};
use crate::recording;
use crate::row::progress::Stage;
use crate::suite::{REGISTRY, Suite, suites};

/// Extra runs may take this long, or [`TIMES_THE_TESTS`] as long as the tests took.
const SHORTEST_BUDGET: Duration = Duration::from_secs(2);
const TIMES_THE_TESTS: u32 = 3;

/// This process's id, which one that a test forks does not share, and its start.
static BEGAN: OnceLock<(u32, Instant)> = OnceLock::new();

thread_local! {
    /// It has no destructor, so it can still be read in the hook.
    static IS_MAIN_THREAD: Cell<bool> = const { Cell::new(false) };
}

impl Suite {
    /// To be called before `main`. Nothing else of ours runs in a binary that only lists its tests,
    /// or in which no case begins.
    pub fn register(&'static self) {
        if !HOSTED {
            return;
        }
        lock(&REGISTRY).push(self);
        BEGAN.get_or_init(|| {
            IS_MAIN_THREAD.set(true);
            platform::at_exit(close);
            (std::process::id(), Instant::now())
        });
    }
}

extern "C" fn close() {
    if BEGAN.get().is_none_or(|began| began.0 != std::process::id()) {
        return;
    }
    // Most of nextest's processes have nothing to do here, so they are spared the thread.
    let is_done = |suite: &&Suite| !has_news(suite) && lock(&suite.running).is_empty();
    if env::var_os(LIST_VARIABLE).is_none()
        && is_running_for_nextest()
        && suites().iter().all(is_done)
    {
        return;
    }
    // libtest exits from the main thread. If a test called `exit`, others may still be running.
    let is_quiet = IS_MAIN_THREAD.get();
    // This thread's other locals are gone, and a panic here would change the exit status.
    if let Ok(work) = platform::spawn_thread(Box::new(move || end_the_run(is_quiet))) {
        let _ = work.join();
    }
}

fn end_the_run(is_quiet: bool) {
    let suites = suites();
    if let Some(file) = env::var_os(LIST_VARIABLE) {
        let entry = |&suite: &&'static Suite| {
            if let Err(reason) = suite.plan() {
                print(&format!("{} cannot be planned: {reason}\n", suite.compiled.site.path()));
                platform::exit_at_once(101);
            }
            Entry::Suite(&recording::header(&suite.compiled), suite.compiled.encoded()).encode()
        };
        if let Err(error) = fs::write(&file, suites.iter().map_to_vec(entry).concat()) {
            print(&format!("pairwise: cannot write {}: {error}\n", file.display()));
        }
    }
    if serve::request().is_some() {
        return;
    }
    // nextest's processes for other tests leave this to those that list the binary or run a case.
    if !is_running_for_nextest() && recording::selection().is_some() {
        recording::folder(&suites[0].compiled);
    }
    print(&summaries(&suites, is_quiet));

    let mut cut_short = Vec::new();
    for suite in suites {
        for (index, call) in &*lock(&suite.running) {
            let (state, Suite { compiled, .. }) = (call.state(), suite);
            if matches!(state.progress.stage, Stage::Unwrapped | Stage::Running)
                && state.note.is_none()
            {
                cut_short.push(format!(
                    "{}::{}",
                    compiled.site.path(),
                    compiled.description().test_name(*index)
                ));
            }
        }
    }
    if !cut_short.is_empty() {
        // With a status of 0, cargo and nextest would take these cases to have passed.
        print(&notes::exit_during(&cut_short));
        platform::exit_at_once(101);
    }
}

/// Whether nextest has started this process to run a test, and not to list them.
fn is_running_for_nextest() -> bool {
    Launch::get().is_under_nextest() && Selection::of_this_process().is_some()
}

/// Whether the suite gets a summary.
fn has_news(suite: &Suite) -> bool {
    let is_told = |outcome: &Outcome| outcome.is_trouble() || outcome.skip_reason().is_some();
    lock(&suite.ended).iter().any(|(_, case)| is_told(&case.outcome))
        || lock(&suite.explored).is_some()
}

/// Where no hook runs after a failure, each failed test ends with its suite's summary.
pub(crate) fn test_failed(suite: &'static Suite) {
    if !HOOK_SURVIVES_FAILURE {
        eprint!("{}", summaries(&[suite], Launch::get().is_under_nextest()));
    }
}

/// Diagnoses the suites that failed, within one budget. `is_quiet` if no test is running.
fn summaries(suites: &[&'static Suite], is_quiet: bool) -> String {
    let mut waiting: Vec<(&Suite, Duration)> = Vec::new();
    for &suite in suites {
        if has_news(suite) {
            waiting.push((suite, lock(&suite.ended).iter().map(|(_, case)| case.time).sum()));
        }
    }
    let (setting, started) = (Launch::get().variable("PAIRWISE_DIAGNOSE"), Instant::now());
    let budget_for = |tests| budget(setting.as_deref(), tests);
    let whole = budget_for(BEGAN.get().map(|began| began.1.elapsed()).unwrap_or_default());
    let whole =
        whole.and_then(|whole| if is_quiet { Ok(whole) } else { Err(Doubt::NoQuietMoment) });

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

/// Writes to standard error, past libtest's capture, and without a panic if it is closed.
fn print(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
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
