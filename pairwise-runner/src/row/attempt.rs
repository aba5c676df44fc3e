//! Runs one row in this process, and judges it as libtest would judge a plain test.

use std::any::Any;
use std::fmt;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Once;
use std::time::Instant;

use pairwise_report::outcome::{Failure, Outcome, RunRecord};
use pairwise_report::text::notes;

use super::call::{Call, State};
use super::progress::Stage;
use super::restart::Note;
use crate::platform::{HOSTED, UNWINDS};

/// The payload with which `skip!` unwinds.
struct Skip(String);

/// The body of [`skip!`](crate::skip).
#[track_caller]
pub fn skip_case(reason: fmt::Arguments<'_>) -> ! {
    let reason = reason.to_string();
    let Some(call) = Call::on_this_thread() else {
        panic!(
            "skip!({reason:?}) works only in a #[pairwise_test] case, on the thread that runs its body"
        );
    };
    if !UNWINDS {
        panic!("skip!({reason:?}) needs unwinding, which this target lacks: use #[exclude]");
    }
    call.state().progress.noted.outcome = Outcome::Skipped(reason.clone());
    panic::resume_unwind(Box::new(Skip(reason)))
}

/// Runs the call's row. Whatever a plain test would print of a failure has been printed on return.
/// `note` is where a process that an attribute starts would tell how the body fared.
pub(crate) fn attempt(call: &Call, dispatch: fn(&Call), note: Option<&Note>) -> RunRecord {
    watch_panics(true);
    let (started, outer) = (HOSTED.then(Instant::now), Call::make_current(Some(call.clone())));
    let result = panic::catch_unwind(AssertUnwindSafe(|| dispatch(call)));
    Call::make_current(outer);
    let time = started.map(|started| started.elapsed()).unwrap_or_default();

    let state = &mut *call.state();
    if let Some(elsewhere) = note.and_then(Note::progress) {
        state.progress = elsewhere;
    }
    let outcome = judge(state, result.err());
    let mut shown = std::mem::take(&mut state.progress.noted.shown);
    if !outcome.is_trouble() {
        shown.clear();
    }
    RunRecord { outcome, time, shown }
}

/// Evaluates a list or a rule. A panic is returned, and not printed.
pub(crate) fn quietly(call: &Call, evaluate: &mut dyn FnMut() -> bool) -> Result<bool, Failure> {
    watch_panics(true);
    call.state().hides_panics = UNWINDS;
    let outer = Call::make_current(Some(call.clone()));
    let result = panic::catch_unwind(AssertUnwindSafe(evaluate));
    Call::make_current(outer);
    result.map_err(|payload| {
        let noted = call.state().progress.noted.outcome.failure().cloned();
        noted.unwrap_or_else(|| Failure::new("panicked", message_of(&*payload)))
    })
}

/// `payload` is that of the panic with which the test ended.
fn judge(state: &mut State, payload: Option<Box<dyn Any + Send>>) -> Outcome {
    let (stage, noted) = (state.progress.stage, std::mem::take(&mut state.progress.noted.outcome));
    let Some(payload) = payload else {
        return match (state.returned.take(), stage) {
            (Some(failure), _) => Outcome::Failed(failure),
            (None, Stage::Awaited) => fail(notes::never_entered()),
            (None, Stage::Running) => fail(notes::never_left()),
            (None, Stage::Unwound) if noted.skip_reason().is_some() => noted,
            _ if state.should_panic.is_some() => fail(notes::did_not_panic()),
            _ => Outcome::Passed,
        };
    };
    if let Some(Skip(reason)) = payload.downcast_ref() {
        return Outcome::Skipped(reason.clone());
    }
    let message = message_of(&*payload);
    let failure = match noted {
        // An attribute that ran the body elsewhere passes on a panic of its own.
        Outcome::Skipped(_) if stage == Stage::Unwound => return noted,
        Outcome::Failed(seen) if stage == Stage::Unwound || seen.message == message => seen,
        // A payload that was resumed from another thread did not pass the hook on this one.
        _ => Failure::new("panicked", message),
    };
    match &state.should_panic {
        Some(expected) if stage != Stage::Awaited && failure.message.contains(expected) => {
            Outcome::Passed
        }
        Some(expected) if stage != Stage::Awaited => fail(notes::other_panic(expected, &failure)),
        _ => Outcome::Failed(failure),
    }
}

/// A failure that the body knows nothing of, and so has not printed.
fn fail(failure: Failure) -> Outcome {
    eprintln!("note: {}", failure.message);
    Outcome::Failed(failure)
}

fn message_of(payload: &(dyn Any + Send)) -> &str {
    match payload.downcast_ref::<String>() {
        Some(message) => message,
        None => payload.downcast_ref::<&str>().copied().unwrap_or_default(),
    }
}

/// Only a hook learns where a panic happened. The first call decides whether ours hands each panic
/// on to the hook before it, which prints it.
pub(crate) fn watch_panics(print: bool) {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            // Ours goes first, because libtest's own never returns where panics abort.
            let call = Call::on_this_thread();
            call.iter().for_each(|call| note_panic(call, info));
            if print && call.is_none_or(|call| !call.state().hides_panics) {
                previous(info);
            }
        }));
    });
}

fn note_panic(call: &Call, info: &PanicHookInfo<'_>) {
    let Some(at) = info.location() else { return };
    let failure = Failure::new(&format!("{}:{}", at.file(), at.line()), message_of(info.payload()));
    let mut state = call.state();
    // Once the body has unwound, a panic is only an attribute's way of saying so.
    if state.progress.stage != Stage::Unwound {
        state.progress.noted.outcome = Outcome::Failed(failure);
    }
    if let Some(before_abort) = state.before_abort.take() {
        let record = state.progress.noted.clone();
        drop(state);
        before_abort(record);
    }
}
