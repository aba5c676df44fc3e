//! One line of tab-separated fields: the encoding of suite descriptions and run records.
//!
//! A JSON library would cost every user's cold build as much as this whole crate does.

use std::fmt::Write;

use pairwise_core::{Combination, Model};

/// Ends an entry. No field can hold it, so an entry that a full disk or a killed process cut short
/// lacks it, and does not spoil the next.
const END: &str = "\\.";

/// Builds a line. Fields never hold a tab or a line break.
#[derive(Default)]
pub struct Writer {
    line: String,
}

impl Writer {
    /// Adds fields that are already encoded, or text that needs no escapes.
    pub fn raw(&mut self, fields: &str) -> &mut Self {
        self.line.push_str(fields);
        self.line.push('\t');
        self
    }

    /// Adds any text.
    pub fn text(&mut self, text: &str) -> &mut Self {
        // Most text needs no escapes, and the search for them is quick even unoptimised.
        if text.contains('\\') || text.contains('\t') || text.contains('\n') {
            return self.raw(&text.replace('\\', "\\\\").replace('\t', "\\t").replace('\n', "\\n"));
        }
        self.raw(text)
    }

    /// Adds text that may be absent.
    pub fn optional(&mut self, text: Option<&str>) -> &mut Self {
        if let Some(text) = text {
            self.line.push('=');
            return self.text(text);
        }
        self.raw("")
    }

    /// Adds a list of texts.
    pub fn texts(&mut self, texts: &[String]) -> &mut Self {
        self.number(texts.len());
        for text in texts {
            self.text(text);
        }
        self
    }

    /// Adds a count or an index. `usize::MAX` is written alike whatever the pointer width.
    pub fn number(&mut self, number: usize) -> &mut Self {
        self.large(if number == usize::MAX { u64::MAX } else { number as u64 })
    }

    /// Adds a yes or a no.
    pub fn flag(&mut self, flag: bool) -> &mut Self {
        self.raw(if flag { "1" } else { "0" })
    }

    /// Adds a list of `(parameter, value)`.
    pub fn cells(&mut self, cells: &[(usize, usize)]) -> &mut Self {
        self.number(cells.len());
        for &(parameter, value) in cells {
            self.number(parameter).number(value);
        }
        self
    }

    /// Adds a number that may not fit a pointer.
    pub fn large(&mut self, number: u64) -> &mut Self {
        // Most numbers are one digit, for which the formatter is slow unoptimised.
        if number < 10 {
            self.line.push((b'0' + number as u8) as char);
            self.line.push('\t');
        } else {
            let _ = write!(self.line, "{number}\t");
        }
        self
    }

    /// Adds a list of counts or indices.
    pub fn numbers(&mut self, numbers: &[usize]) -> &mut Self {
        self.number(numbers.len());
        for &number in numbers {
            self.number(number);
        }
        self
    }

    /// The line as an entry of a file or a stream that others write to as well.
    pub fn entry(&self) -> String {
        ["\n", &self.line, END].concat()
    }

    /// The line so far, in which every field ends in a tab.
    pub fn line(&self) -> &str {
        &self.line
    }
}

/// Takes fields off a line, in the order in which [`Writer`] added them.
/// Every method gives `None` when the line does not hold what was asked for.
pub struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    /// Starts at the line's first field.
    pub fn new(line: &'a str) -> Self {
        Reader { rest: line }
    }

    /// Starts at the first field of a line that [`Writer::entry`] wrote, if it is whole.
    pub fn of_entry(line: &'a str) -> Option<Self> {
        line.strip_suffix(END).filter(|fields| fields.ends_with('\t')).map(Reader::new)
    }

    /// The fields that are left, still encoded.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// The next field, with its escapes.
    pub fn raw(&mut self) -> Option<&'a str> {
        let (bytes, mut end) = (self.rest.as_bytes(), 0);
        while end < bytes.len() && bytes[end] != b'\t' {
            end += 1;
        }
        let (field, rest) = (&self.rest[..end], self.rest.get(end + 1..)?);
        self.rest = rest;
        Some(field)
    }

    /// Reads what [`Writer::text`] wrote.
    pub fn text(&mut self) -> Option<String> {
        let field = self.raw()?;
        if !field.contains('\\') {
            return Some(field.to_owned());
        }
        let mut text = String::with_capacity(field.len());
        let mut characters = field.chars();
        while let Some(character) = characters.next() {
            text.push(match character {
                '\\' => match characters.next()? {
                    't' => '\t',
                    'n' => '\n',
                    other => other,
                },
                other => other,
            });
        }
        Some(text)
    }

    /// Reads what [`Writer::optional`] wrote.
    pub(crate) fn optional(&mut self) -> Option<Option<String>> {
        let text = self.text()?;
        Some(text.get(1..).map(String::from))
    }

    /// Reads what [`Writer::texts`] wrote.
    pub fn texts(&mut self) -> Option<Vec<String>> {
        let mut texts = Vec::new();
        for _ in 0..self.number()? {
            texts.push(self.text()?);
        }
        Some(texts)
    }

    /// Reads what [`Writer::number`] wrote.
    pub fn number(&mut self) -> Option<usize> {
        Some(usize::try_from(self.large()?).unwrap_or(usize::MAX))
    }

    /// Reads what [`Writer::flag`] wrote.
    pub fn flag(&mut self) -> Option<bool> {
        Some(self.large()? != 0)
    }

    /// Reads what [`Writer::cells`] wrote, if they are values of `model`.
    pub(crate) fn cells(&mut self, model: &Model) -> Option<Combination> {
        let mut cells = Vec::new();
        for _ in 0..self.number()? {
            let (parameter, value) = (self.number()?, self.number()?);
            model.parameters.get(parameter)?.get(value)?;
            cells.push((parameter, value));
        }
        Some(cells)
    }

    /// Reads what [`Writer::large`] wrote.
    pub fn large(&mut self) -> Option<u64> {
        self.raw()?.parse().ok()
    }

    /// Reads what [`Writer::numbers`] wrote.
    pub fn numbers(&mut self) -> Option<Vec<usize>> {
        let mut numbers = Vec::new();
        for _ in 0..self.number()? {
            numbers.push(self.number()?);
        }
        Some(numbers)
    }
}

/// FNV-1a, which unlike the standard hasher is the same in every version and on every platform.
pub fn fingerprint(text: &str) -> u64 {
    let bytes = text.as_bytes();
    let (mut hash, mut index) = (0xcbf2_9ce4_8422_2325_u64, 0);
    while index < bytes.len() {
        hash = (hash ^ bytes[index] as u64).wrapping_mul(0x100_0000_01b3);
        index += 1;
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_text_comes_back_unchanged() {
        for text in ["", "=", "\t", "a\nb\r", "\\t", "C:\\dir\\", "é\u{1b}[0m"] {
            let mut writer = Writer::default();
            writer.text(text).optional(Some(text)).optional(None).numbers(&[3, 0]);
            assert!(!writer.line().contains('\n'));
            let mut reader = Reader::new(writer.line());
            assert_eq!(reader.text().as_deref(), Some(text));
            assert_eq!(reader.optional(), Some(Some(text.to_owned())));
            assert_eq!(reader.optional(), Some(None));
            assert_eq!(reader.numbers(), Some(vec![3, 0]));
            assert_eq!(reader.raw(), None);
        }
    }
}
