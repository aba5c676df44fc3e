//! How a run of one row ended.

/// How a case, or an extra run, ended.
#[derive(Clone, PartialEq, Debug)]
pub enum Outcome {
    /// It began and has not ended: it is still running, or its process crashed or was killed.
    Unfinished,
    /// It passed. This is the only outcome that counts as coverage.
    Passed,
    /// It failed.
    Failed(Failure),
    /// It stands for a `#[known_failure]` and failed as it must, so its test passed.
    FailedAsKnown(Failure),
    /// It called `skip!` with this reason.
    Skipped(String),
}

/// What went wrong in a run.
#[derive(Clone, PartialEq, Debug)]
pub struct Failure {
    /// The `file:line` of a panic, or a few words for another kind of failure.
    /// Failures with the same place are taken to be alike.
    pub place: String,
    /// The panic's message or the error's `Debug` text, cut short.
    pub message: String,
}

impl Failure {
    const LONGEST_MESSAGE: usize = 2000;

    pub(crate) fn new(place: &str, message: &str) -> Self {
        let message = crate::text::cut(message, Self::LONGEST_MESSAGE);
        Failure { place: place.to_owned(), message }
    }
}

/// The value of an argument whose source text does not show it.
#[derive(Clone, PartialEq, Debug)]
pub struct ShownValue {
    /// The parameter that the argument belongs to.
    pub parameter: usize,
    /// The argument's name, which differs from the parameter's in `#[case]` rows.
    pub name: String,
    /// Its `Debug` text, cut short.
    pub text: String,
}
