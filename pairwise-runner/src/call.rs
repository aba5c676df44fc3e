//! One run of a suite's dispatcher: the row going in, and what the body left behind coming out.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Debug, Write};
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{ExitCode, Termination};
use std::sync::{Arc, Mutex};

use pairwise_core::Row;

use crate::outcome::{Failure, ShownValue};
use crate::suite::Suite;
use crate::{Case, lock};

thread_local! {
    static CURRENT: RefCell<Option<Call>> = const { RefCell::new(None) };
}

/// The row that a dispatcher is to run.
#[derive(Clone)]
pub struct Call(Arc<Shared>);

struct Shared {
    suite: &'static Suite,
    index: Option<usize>,
    row: Row,
    traces: Mutex<Traces>,
}

/// What a run leaves behind besides a panic's payload.
#[derive(Default)]
pub(crate) struct Traces {
    pub(crate) shown: Vec<ShownValue>,
    /// The text that a panic must contain, if the body must panic.
    pub(crate) should_panic: Option<String>,
    pub(crate) returned: Option<Failure>,
    /// The latest panic on the call's thread, which the body may have caught.
    pub(crate) panic: Option<Failure>,
}

impl Call {
    /// `index` is the case's, or `None` for an extra run.
    pub(crate) fn new(suite: &'static Suite, index: Option<usize>, row: Row) -> Self {
        Call(Arc::new(Shared { suite, index, row, traces: Mutex::default() }))
    }

    /// The call that this thread is in, for a function that can take no arguments.
    #[must_use]
    #[track_caller]
    pub fn current() -> Self {
        Self::on_this_thread().expect(
            "an attribute moved this pairwise case to another thread, where its values are unknown",
        )
    }

    pub(crate) fn on_this_thread() -> Option<Self> {
        CURRENT.try_with(|current| current.borrow().clone()).ok().flatten()
    }

    /// Makes `call` this thread's, and returns the one that was.
    pub(crate) fn make_current(call: Option<Call>) -> Option<Call> {
        CURRENT.replace(call)
    }

    /// The index of the value that `parameter` takes.
    #[must_use]
    pub fn value(&self, parameter: usize) -> usize {
        self.0.row[parameter]
    }

    /// Has the call pass only if it panics, with `expected` in its message.
    pub fn should_panic(&self, expected: Option<&str>) {
        self.traces().should_panic = Some(expected.unwrap_or_default().to_owned());
    }

    /// The argument marked `#[context]`.
    #[must_use]
    pub fn case(&self) -> Case {
        Case::new(self.clone())
    }

    pub(crate) fn suite(&self) -> &'static Suite {
        self.0.suite
    }

    pub(crate) fn index(&self) -> Option<usize> {
        self.0.index
    }

    pub(crate) fn row(&self) -> &[usize] {
        &self.0.row
    }

    pub(crate) fn traces(&self) -> std::sync::MutexGuard<'_, Traces> {
        lock(&self.0.traces)
    }

    fn returned_error(&self, error: &dyn Debug) {
        let message = format!("{error:?}");
        // The words of a plain test that returns an error.
        eprintln!("Error: {message}");
        self.traces().returned = Some(Failure::new("returned an error", &message));
    }

    fn returned_code(&self, code: ExitCode) {
        if code != ExitCode::SUCCESS {
            self.traces().returned = Some(Failure::new("returned a failure", ""));
        }
    }

    fn show(&self, parameter: usize, name: &str, value: &dyn Debug) {
        let mut text = Bounded(String::new());
        // A test that never formats the value must not fail for a `Debug` that panics.
        let whole = catch_unwind(AssertUnwindSafe(|| write!(text, "{value:?}").is_ok()));
        if !whole.unwrap_or(false) {
            text.0.push('…');
        }
        self.traces().shown.push(ShownValue { parameter, name: name.to_owned(), text: text.0 });
    }
}

/// Stops the formatter once it is full, so that a huge value costs a passing case no more than a
/// small one does.
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const LONGEST: usize = 100;
        if self.0.len() + text.len() <= LONGEST {
            self.0.push_str(text);
            return Ok(());
        }
        let mut room = LONGEST - self.0.len();
        while !text.is_char_boundary(room) {
            room -= 1;
        }
        self.0.push_str(&text[..room]);
        Err(fmt::Error)
    }
}

// `Returned` and `Shown` choose by type on stable Rust: where the method on the wrapper does not
// apply, method lookup goes on to the one behind `Deref`.

/// What a body returned.
pub struct Returned<T>(AnyTermination<T>);

/// The fallback of [`Returned`].
pub struct AnyTermination<T>(Cell<Option<T>>);

impl<T> Returned<T> {
    /// Wraps a body's value.
    pub fn new(value: T) -> Self {
        Returned(AnyTermination(Cell::new(Some(value))))
    }
}

impl<T: Termination, E: Debug> Returned<Result<T, E>> {
    /// Fails the call on `Err`, and keeps the error's text.
    pub fn check(&self, call: &Call) {
        match self.0.0.take() {
            Some(Ok(value)) => call.returned_code(value.report()),
            Some(Err(error)) => call.returned_error(&error),
            None => {}
        }
    }
}

impl<T> Deref for Returned<T> {
    type Target = AnyTermination<T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> AnyTermination<T> {
    /// Fails the call if the value would fail a plain test.
    pub fn check(&self, call: &Call)
    where
        T: Termination,
    {
        if let Some(value) = self.0.take() {
            call.returned_code(value.report());
        }
    }
}

/// An argument whose source text hides its value.
pub struct Shown<'a, T>(pub &'a T);

/// The fallback of [`Shown`].
pub struct NotDebug;

impl<T: Debug> Shown<'_, T> {
    /// Keeps the value's text in case the call fails. By then the body has consumed the value.
    pub fn note(&self, call: &Call, parameter: usize, name: &str) {
        call.show(parameter, name, self.0);
    }
}

impl<T> Deref for Shown<'_, T> {
    type Target = NotDebug;

    fn deref(&self) -> &NotDebug {
        &NotDebug
    }
}

impl NotDebug {
    /// Does nothing: the value has no text.
    pub fn note(&self, _: &Call, _parameter: usize, _name: &str) {}
}
