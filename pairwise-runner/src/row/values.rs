//! What generated code hands over: the value that a body returned, and arguments to be shown.

use std::cell::Cell;
use std::fmt::{self, Debug, Write};
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{ExitCode, Termination};

use pairwise_report::outcome::{Failure, ShownValue};

use super::call::Call;

fn returned_error(call: &Call, error: &dyn Debug) {
    let message = format!("{error:?}");
    // The words of a plain test that returns an error.
    eprintln!("Error: {message}");
    call.state().returned = Some(Failure::new("returned an error", &message));
}

fn returned_code(call: &Call, code: ExitCode) {
    if code != ExitCode::SUCCESS {
        call.state().returned = Some(Failure::new("returned a failure", ""));
    }
}

fn show(call: &Call, parameter: usize, name: &str, value: &dyn Debug) {
    let mut text = Bounded(String::new());
    // A test that never formats the value must not fail for a `Debug` that panics.
    let whole = catch_unwind(AssertUnwindSafe(|| write!(text, "{value:?}").is_ok()));
    if !whole.unwrap_or(false) {
        text.0.push('…');
    }
    let shown = ShownValue { parameter, name: name.to_owned(), text: text.0 };
    call.state().progress.noted.shown.push(shown);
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
            Some(Ok(value)) => returned_code(call, value.report()),
            Some(Err(error)) => returned_error(call, &error),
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
            returned_code(call, value.report());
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
        show(call, parameter, name, self.0);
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
