//! The start and the end of the process. Causes are looked for at the end, when no test can be
//! disturbed any more.

use std::cell::Cell;
use std::io::{self, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{env, fs};

use pairwise_core::collect::IteratorExt;
use pairwise_report::record::{Entry, LIST_VARIABLE};
use pairwise_report::text::notes;

use crate::extra::serve;
use crate::launch::process::Launch;
use crate::launch::selection::Selection;
use crate::platform::{self, HOOK_SURVIVES_FAILURE, HOSTED, lock};
use crate::recording;
use crate::row::progress::Stage;
use crate::suite::{REGISTRY, Suite, suites};
use crate::summaries::{needs_summary, summaries};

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
    let is_done = |suite: &&Suite| !needs_summary(suite) && lock(&suite.running).is_empty();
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
    print(&summaries(&suites, age(), is_quiet));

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

/// How long this process has run.
fn age() -> Duration {
    BEGAN.get().map(|began| began.1.elapsed()).unwrap_or_default()
}

/// Whether nextest has started this process to run a test, and not to list them.
fn is_running_for_nextest() -> bool {
    Launch::get().is_under_nextest() && Selection::of_this_process().is_some()
}

/// Where no hook runs after a failure, each failed test ends with its suite's summary.
pub(crate) fn test_failed(suite: &'static Suite) {
    if !HOOK_SURVIVES_FAILURE {
        eprint!("{}", summaries(&[suite], age(), Launch::get().is_under_nextest()));
    }
}

/// Writes to standard error, past libtest's capture, and without a panic if it is closed.
fn print(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
