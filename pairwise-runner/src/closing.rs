//! The end of the run: diagnosis and the summary, once no test can be disturbed any more.

use std::cell::Cell;
use std::io::{self, Write};
use std::sync::Once;
use std::thread;

use crate::investigation::investigate;
use crate::launch::Launch;
use crate::outcome::Outcome;
use crate::suite::Suite;
use crate::text::{Summary, doubt};
use crate::{lock, registry};

/// Elsewhere, a failed run ends in a call that skips the hooks, such as Windows's `ExitProcess`.
const HOOK_SURVIVES_FAILURE: bool = cfg!(unix);

thread_local! {
    /// It has no destructor, so it can still be read in the hook.
    static IS_MAIN_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// To be called before `main`.
pub(crate) fn mark_main_thread() {
    IS_MAIN_THREAD.set(true);
}

pub(crate) fn case_ended(suite: &'static Suite, outcome: &Outcome) {
    match outcome {
        Outcome::Failed(_) if !HOOK_SURVIVES_FAILURE => {
            let obstacle = (!Launch::runs_one_test()).then_some(doubt::NOT_ALONE);
            eprint!("{}", summary(suite, obstacle));
        }
        Outcome::Failed(_) | Outcome::Skipped(_) => summarise_at_exit(),
        _ => {}
    }
}

pub(crate) fn summarise_at_exit() {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| at_exit(close));
}

/// Has the C runtime call `hook` when `main` returns or `exit` is called.
pub(crate) fn at_exit(hook: extern "C" fn()) {
    if crate::HOSTED {
        #[cfg(not(target_family = "wasm"))]
        // SAFETY: `hook` is a plain function of the program, and does not unwind.
        unsafe {
            unsafe extern "C" {
                fn atexit(hook: extern "C" fn()) -> std::ffi::c_int;
            }
            atexit(hook);
        }
    }
    let _ = hook;
}

extern "C" fn close() {
    // A process that a test forked inherits the hook.
    if std::process::id() != Launch::get().process {
        return;
    }
    // libtest exits from the main thread. If a test called `exit`, others may still be running.
    let obstacle = (!IS_MAIN_THREAD.get()).then_some(doubt::NOT_ALONE);
    // This thread's other locals are gone, and a panic here would change the exit status.
    let work = thread::Builder::new().spawn(move || {
        let mut suites = registry::suites();
        while let Some(first) = (0..suites.len()).min_by_key(|&index| suites[index].site.module) {
            print(&summary(suites.swap_remove(first), obstacle));
        }
    });
    if let Ok(work) = work {
        let _ = work.join();
    }
}

/// `obstacle` says why there can be no extra runs.
fn summary(suite: &'static Suite, obstacle: Option<&str>) -> String {
    let before = std::mem::take(&mut lock(&suite.beyond).text);
    if !suite.has_news() {
        return before;
    }
    let cases = suite.outcomes();
    let findings = investigate(suite, &cases, obstacle);
    before
        + &Summary {
            path: suite.site.path(),
            command: &Launch::get().command(suite),
            suite: suite.description(),
            cases: &cases,
            findings: &findings,
        }
        .render()
}

/// Writes to standard error, past libtest's capture, and without a panic if it is closed.
pub(crate) fn print(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
