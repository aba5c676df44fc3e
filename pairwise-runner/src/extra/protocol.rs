//! What a parent and its children say to each other.
//!
//! The request and the first row are in a variable, and further rows come by standard input, whose
//! end tells the child that its parent is gone. Answers go by standard output, as marked lines
//! among whatever the body prints. No exit status is trusted: libtest exits with 0 when a name
//! matches nothing, and so does a body that calls `exit(0)`.

use pairwise_core::Row;
use pairwise_report::fields::{Reader, Writer};
use pairwise_report::outcome::RunRecord;

pub(super) const REQUEST_VARIABLE: &str = "PAIRWISE_EXTRA_RUN";
/// The line that follows the last row, for a child that is to end by itself.
pub(super) const LAST_LINE: &str = "end";
const OTHER_LISTS: &str = "other lists";
const MARK: &str = "\u{1e}pairwise";

#[derive(Clone, Default)]
pub(crate) struct Request {
    /// The suite's path and stamp. A body may start other test binaries, which inherit the request.
    pub(crate) path: String,
    pub(crate) stamp: u64,
    pub(crate) parent: usize,
    /// Whether the sides that each row reaches are wanted, and what a failed one prints.
    pub(crate) is_exploring: bool,
    /// Whether the rows are the user's cases. What they print is wanted, and the child ends as a
    /// test binary does, which is when it writes its coverage profile.
    pub(crate) is_for_cases: bool,
    pub(crate) ends_on_failure: bool,
    pub(crate) row: Row,
}

impl Request {
    pub(crate) fn shows_output(&self) -> bool {
        self.is_exploring || self.is_for_cases
    }

    pub(super) fn encode(&self) -> String {
        let mut fields = Writer::default();
        fields.text(&self.path).large(self.stamp).number(self.parent).flag(self.is_exploring);
        fields
            .flag(self.is_for_cases)
            .flag(self.ends_on_failure)
            .numbers(&self.row)
            .line()
            .to_owned()
    }

    pub(super) fn decode(text: &str) -> Option<Self> {
        let mut fields = Reader::new(text);
        Some(Request {
            path: fields.text()?,
            stamp: fields.large()?,
            parent: fields.number()?,
            is_exploring: fields.flag()?,
            is_for_cases: fields.flag()?,
            ends_on_failure: fields.flag()?,
            row: fields.numbers()?,
        })
    }
}

/// One row's run.
#[derive(Default)]
pub(crate) struct Reply {
    pub(crate) record: RunRecord,
    pub(crate) reached: Vec<usize>,
    /// Whether the child runs no more rows.
    pub(crate) is_last: bool,
    /// What the row printed. The parent adds this.
    pub(crate) output: Vec<u8>,
}

pub(super) enum Answer {
    /// The first row has begun.
    Ready,
    Reply(Reply),
    /// A `#[values_from]` has other items in the child, so its rows would not be those asked for.
    OtherLists,
}

impl Answer {
    pub(super) fn encode(&self) -> String {
        let mut fields = Writer::default();
        fields.raw(MARK);
        match self {
            Answer::Ready => &mut fields,
            Answer::Reply(reply) => {
                reply.record.write(&mut fields).numbers(&reply.reached).flag(reply.is_last)
            }
            Answer::OtherLists => fields.raw(OTHER_LISTS),
        };
        fields.entry() + "\n"
    }

    /// `None` for a line that the body printed.
    pub(super) fn decode(line: &[u8]) -> Option<Self> {
        let line = line.strip_suffix(b"\n").filter(|line| line.starts_with(MARK.as_bytes()))?;
        let mut fields = Reader::of_entry(std::str::from_utf8(line).ok()?)?;
        fields.raw()?;
        if fields.rest().is_empty() {
            return Some(Answer::Ready);
        } else if fields.rest().starts_with(OTHER_LISTS) {
            return Some(Answer::OtherLists);
        }
        let (record, reached) = (RunRecord::read(&mut fields)?, fields.numbers()?);
        Some(Answer::Reply(Reply { record, reached, is_last: fields.flag()?, output: Vec::new() }))
    }
}
