//! A user's file as text, and places in it.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use crate::problem::{Exit, Place, Problem, Result};

pub(crate) const MAX_MODEL_MIB: u64 = 16;
/// The plan of a large model is larger than the model.
pub(crate) const MAX_TABLE_MIB: u64 = 64;
/// How much of a long line is shown on each side of a marked spot's start, in bytes.
const EXCERPT_REACH: usize = 160;

/// Byte offsets into a [`Source`]'s text.
pub(crate) type Span = Range<usize>;

pub(crate) struct Source {
    pub(crate) path: String,
    /// Every line ends in a bare `\n`, whatever the file used.
    pub(crate) text: String,
    /// Whether `text` has U+FFFD in place of bytes that could not be decoded.
    damaged: bool,
    line_starts: OnceCell<Vec<usize>>,
}

impl Source {
    /// Reads at most `mib` MiB from a file, or from standard input for `-`. A failure has the status
    /// `exit`.
    pub(crate) fn read(path: &Path, mib: u64, exit: Exit) -> Result<Self> {
        let limit = mib << 20;
        let mut bytes = Vec::with_capacity(1 << 14);
        let (name, read) = if path == Path::new("-") {
            ("standard input".to_owned(), io::stdin().take(limit + 1).read_to_end(&mut bytes))
        } else {
            let read = File::open(path).and_then(|f| f.take(limit + 1).read_to_end(&mut bytes));
            (path.display().to_string(), read)
        };
        match read {
            Err(error) => Err(Problem::new(format!("cannot read {name}: {error}")).fail(exit)),
            Ok(size) if size as u64 > limit => {
                Err(Problem::new(format!("{name} is over the limit of {mib} MiB")).fail(exit))
            }
            Ok(_) => Ok(Self::decode(name, &bytes)),
        }
    }

    fn decode(path: String, bytes: &[u8]) -> Self {
        let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.into_owned()
        };
        Self { path, text, damaged, line_starts: OnceCell::new() }
    }

    /// Fails if `part`, a slice of the text, was not saved in an encoding that we read.
    pub(crate) fn check_encoding(&self, part: &str, exit: Exit) -> Result<()> {
        let undecoded = if self.damaged { part.find(char::REPLACEMENT_CHARACTER) } else { None };
        // UTF-16 with no byte-order mark decodes without complaint, and is full of zeros.
        let Some(offset) = undecoded.or_else(|| part.find('\0')) else { return Ok(()) };
        let start = self.span_of(part).start + offset;
        let message = format!("line {} is not valid UTF-8", self.line_of(start));
        Err(self.at(start..start, message).help("save the file with the encoding UTF-8").fail(exit))
    }

    /// Where `part`, a slice of the text, stands in it.
    pub(crate) fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// A problem with `part`, a slice of the text.
    pub(crate) fn about(&self, part: &str, message: impl Into<String>) -> Problem {
        self.at(self.span_of(part), message)
    }

    pub(crate) fn at(&self, span: Span, message: impl Into<String>) -> Problem {
        Problem { places: vec![self.place(span)], ..Problem::new(message) }
    }

    /// The line of a byte offset, from 1.
    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The part of `span` that lies on its first line.
    pub(crate) fn place(&self, span: Span) -> Place {
        let (line, starts) = (self.line_of(span.start), self.line_starts());
        let line_end = starts.get(line).map_or(self.text.len(), |next| next - 1);
        let mut start = starts[line - 1].max(span.start.saturating_sub(EXCERPT_REACH));
        let mut end = line_end.min(span.start + EXCERPT_REACH);
        while !self.text.is_char_boundary(start) {
            start += 1;
        }
        while !self.text.is_char_boundary(end) {
            end -= 1;
        }
        // The renderer makes other control characters visible, but passes these on.
        let excerpt = self.text[start..end].replace(|c| matches!(c, '\u{80}'..='\u{9f}'), "\u{bf}");
        let marked = span.start - start..span.end.min(end) - start;
        Place { path: self.path.clone(), line, excerpt, marked }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = self.text.match_indices('\n').map(|(offset, _)| offset + 1);
            std::iter::once(0).chain(breaks).collect()
        })
    }
}
