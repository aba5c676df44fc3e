//! Runs one row in this process, and judges it as libtest would judge a plain test.

use std::any::Any;
use std::fmt;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Once;

use crate::call::Call;
use crate::outcome::{Failure, Outcome};
use crate::text;

/// The payload with which `skip!` unwinds.
struct Skip(String);

/// The body of [`skip!`](crate::skip).
#[track_caller]
pub fn skip_case(reason: fmt::Arguments<'_>) -> ! {
    let reason = reason.to_string();
    assert!(
        Call::on_this_thread().is_some(),
        "skip!({reason:?}) works only in a #[pairwise_test] case, on the thread that runs its body"
    );
    if !cfg!(panic = "unwind") {
        panic!("skip!({reason:?}) needs unwinding, which this target lacks: use #[exclude]");
    }
    panic::resume_unwind(Box::new(Skip(reason)))
}

/// Runs the call's row. Whatever a plain test would print of a failure has been printed on return.
pub(crate) fn attempt(call: &Call) -> Outcome {
    watch_panics();
    let outer = Call::make_current(Some(call.clone()));
    let result = panic::catch_unwind(AssertUnwindSafe(|| call.suite().dispatch(call)));
    Call::make_current(outer);

    let mut traces = call.traces();
    let expected = traces.should_panic.take();
    let expected = expected.as_deref();
    let Err(payload) = result else {
        return match (traces.returned.take(), expected) {
            (Some(failure), _) => Outcome::Failed(failure),
            (None, Some(_)) => fail("did not panic", "the test did not panic as expected"),
            (None, None) => Outcome::Passed,
        };
    };
    if let Some(Skip(reason)) = payload.downcast_ref() {
        return Outcome::Skipped(text::cut(reason, 200));
    }
    let message = message_of(&*payload);
    // A payload that was resumed from another thread did not pass the hook on this one.
    let mut failure = Failure::new("panicked", message.unwrap_or_default());
    if let Some(seen) = traces.panic.take().filter(|seen| seen.message == failure.message) {
        failure = seen;
    }
    match expected {
        None => Outcome::Failed(failure),
        Some(expected) if message.unwrap_or_default().contains(expected) => Outcome::Passed,
        Some(expected) => fail(
            &failure.place,
            &format!("panic did not contain expected string {expected:?}: {:?}", failure.message),
        ),
    }
}

/// A failure that the body knows nothing of, and so has not printed.
pub(crate) fn fail(place: &str, message: &str) -> Outcome {
    eprintln!("note: {message}");
    Outcome::Failed(Failure::new(place, message))
}

fn message_of(payload: &(dyn Any + Send)) -> Option<&str> {
    match payload.downcast_ref::<String>() {
        Some(message) => Some(message),
        None => payload.downcast_ref::<&str>().copied(),
    }
}

/// Only a hook learns where a panic happened. Ours hands every panic on to the one before it.
fn watch_panics() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            // Ours goes first, because libtest's own never returns where panics abort.
            if let Some(call) = Call::on_this_thread() {
                note_panic(&call, info);
            }
            previous(info);
        }));
    });
}

fn note_panic(call: &Call, info: &PanicHookInfo<'_>) {
    if let Some(at) = info.location() {
        let place = format!("{}:{}", at.file(), at.line());
        let message = message_of(info.payload()).unwrap_or_default();
        call.traces().panic = Some(Failure::new(&place, message));
    }
    // Without unwinding, this is the last chance to say anything.
    if let (false, Some(index)) = (cfg!(panic = "unwind"), call.index()) {
        call.suite().print_failed_case(index, &call.traces().shown);
    }
}
