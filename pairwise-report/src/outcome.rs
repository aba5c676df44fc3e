//! What became of a case, or of an extra run.

use std::time::Duration;

use pairwise_core::collect::IteratorExt;

use crate::fields::{Reader, Writer};

/// How a run of a row ended, or why there was none.
#[derive(Clone, PartialEq, Debug, Default)]
pub enum Outcome {
    /// It failed.
    Failed(Failure),
    /// It began and has not ended: it is still running, or its process crashed or was killed.
    Unfinished,
    /// It passed. This is the only outcome that counts as coverage.
    Passed,
    /// It stands for a `#[known_failure]` and failed as it must, so its test passed.
    FailedAsKnown(Failure),
    /// It called `skip!` with this reason.
    Skipped(String),
    /// It is `#[ignore]`d, and did not run.
    Ignored,
    /// It was filtered out, or the run stopped before it.
    #[default]
    NotRun,
}

impl Outcome {
    /// Whether it failed, crashed or was cancelled.
    pub fn is_trouble(&self) -> bool {
        matches!(self, Self::Failed(_) | Self::Unfinished)
    }

    /// Whether it began.
    pub fn began(&self) -> bool {
        !matches!(self, Self::Ignored | Self::NotRun)
    }

    /// What went wrong, whether that was known or not.
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Failed(failure) | Self::FailedAsKnown(failure) => Some(failure),
            _ => None,
        }
    }

    /// Why it was skipped.
    pub fn skip_reason(&self) -> Option<&str> {
        if let Self::Skipped(reason) = self { Some(reason) } else { None }
    }

    /// Where a case ran twice, the outcome of lower rank stands: no pass hides a failure or a crash.
    pub fn rank(&self) -> usize {
        match self {
            Self::Failed(_) => 0,
            Self::Unfinished => 1,
            Self::Passed => 2,
            Self::FailedAsKnown(_) => 3,
            Self::Skipped(_) => 4,
            Self::Ignored => 5,
            Self::NotRun => 6,
        }
    }
}

/// What went wrong in a run.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct Failure {
    /// The `file:line` of a panic, or a few words for another kind of failure.
    /// Failures with the same place are taken to be alike.
    pub place: String,
    /// The panic's message or the error's `Debug` text. Only its start is stored.
    pub message: String,
}

impl Failure {
    const CRASH: &str = "ended the process";
    const HANG: &str = "did not end";

    /// A failure at `place`.
    pub fn new(place: &str, message: &str) -> Self {
        Failure { place: place.to_owned(), message: message.to_owned() }
    }

    /// The row aborted, overflowed its stack or called `exit`.
    pub fn crash(status: &str) -> Self {
        Failure::new(&format!("{} ({status})", Self::CRASH), "")
    }

    /// The row was stopped after this long.
    pub fn hang(waited: Duration) -> Self {
        Failure::new(Self::HANG, &format!("stopped after {:.1} s", waited.as_secs_f64()))
    }

    /// Its kind's place in `kinds`, which has the first failure of each. A new kind is added.
    pub fn kind(&self, kinds: &mut Vec<Failure>) -> usize {
        kinds.iter().position(|seen| seen.place == self.place).unwrap_or_else(|| {
            kinds.push(self.clone());
            kinds.len() - 1
        })
    }

    /// Whether the row was stopped.
    pub fn is_hang(&self) -> bool {
        self.place == Self::HANG
    }

    /// Whether a test can catch it and go on, as a `#[known_failure]` must.
    pub fn can_be_caught(&self) -> bool {
        !self.place.starts_with(Self::CRASH) && !self.is_hang()
    }

    /// Adds its fields.
    pub(crate) fn write<'a>(&self, fields: &'a mut Writer) -> &'a mut Writer {
        // Each line is cut by itself, so that a long left value leaves room for the right one.
        let lines = self.message.split('\n').map_to_vec(|line| cut(line, 2000));
        fields.text(&self.place).text(&cut(&lines.join("\n"), 8000))
    }

    /// Reads what [`write`](Self::write) wrote.
    pub(crate) fn read(fields: &mut Reader<'_>) -> Option<Self> {
        Some(Failure { place: fields.text()?, message: fields.text()? })
    }
}

/// The value of an argument whose source text does not show it.
#[derive(Clone, PartialEq, Debug)]
pub struct ShownValue {
    /// The parameter that the argument belongs to.
    pub parameter: usize,
    /// The argument's name, which differs from the parameter's in `#[case]` rows. A field has none.
    pub name: String,
    /// Its `Debug` text, cut short.
    pub text: String,
}

/// An outcome, with what else is kept of a run.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct RunRecord {
    /// How it ended.
    pub outcome: Outcome,
    /// How long it took.
    pub time: Duration,
    /// After a failure, the values that the row's source text hides.
    pub shown: Vec<ShownValue>,
}

impl From<Outcome> for RunRecord {
    fn from(outcome: Outcome) -> Self {
        RunRecord { outcome, ..RunRecord::default() }
    }
}

impl RunRecord {
    /// Adds its fields. It must have begun.
    pub fn write<'a>(&self, fields: &'a mut Writer) -> &'a mut Writer {
        fields.large(self.time.as_micros() as u64);
        match &self.outcome {
            Outcome::Passed => fields.raw("passed"),
            Outcome::Failed(failure) => failure.write(fields.raw("failed")),
            Outcome::FailedAsKnown(failure) => failure.write(fields.raw("known")),
            Outcome::Skipped(reason) => fields.raw("skipped").text(&cut(reason, 200)),
            Outcome::Unfinished | Outcome::Ignored | Outcome::NotRun => fields.raw("began"),
        };
        fields.number(self.shown.len());
        for value in &self.shown {
            fields.number(value.parameter).text(&value.name).text(&value.text);
        }
        fields
    }

    /// Reads what [`write`](Self::write) wrote.
    pub fn read(fields: &mut Reader<'_>) -> Option<Self> {
        let time = Duration::from_micros(fields.large()?);
        let outcome = match fields.raw()? {
            "passed" => Outcome::Passed,
            "began" => Outcome::Unfinished,
            "failed" => Outcome::Failed(Failure::read(fields)?),
            "known" => Outcome::FailedAsKnown(Failure::read(fields)?),
            "skipped" => Outcome::Skipped(fields.text()?),
            _ => return None,
        };
        let mut shown = Vec::new();
        for _ in 0..fields.number()? {
            let (parameter, name, text) = (fields.number()?, fields.text()?, fields.text()?);
            shown.push(ShownValue { parameter, name, text });
        }
        Some(RunRecord { outcome, time, shown })
    }

    /// Takes in another run of the same case.
    pub(crate) fn keep_worse(&mut self, other: RunRecord) {
        if other.outcome.rank() < self.outcome.rank() {
            *self = other;
        }
    }
}

/// At most `longest` characters of `text`, and an ellipsis for the rest.
pub fn cut(text: &str, longest: usize) -> String {
    match (text.len() > longest).then(|| text.char_indices().nth(longest)).flatten() {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
#[test]
fn a_stored_assertion_has_both_of_its_values() {
    let stored = |message: &str| {
        let mut fields = Writer::default();
        Failure::new("a.rs:1", message).write(&mut fields);
        Failure::read(&mut Reader::new(fields.line())).unwrap().message
    };
    let long = stored(&format!("failed\n  left: {}\n right: 7\n", "é".repeat(50_000)));
    assert!(long.starts_with("failed\n  left: éé") && long.ends_with("é…\n right: 7\n"));
    assert_eq!(stored(&"line\n".repeat(50_000)).chars().count(), 8001);
}
