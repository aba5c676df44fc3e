//! How the language is spelled: its separators, and when two spellings are the same.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The parts of the language that flags can change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Syntax {
    pub(crate) value_separator: char,
    pub(crate) alias_separator: char,
    pub(crate) negative_prefix: char,
    pub(crate) case_sensitive: bool,
}

impl Default for Syntax {
    fn default() -> Self {
        Self {
            value_separator: ',',
            alias_separator: '|',
            negative_prefix: '~',
            case_sensitive: false,
        }
    }
}

impl Syntax {
    /// What names and values are compared by.
    pub(crate) fn key(self, text: &str) -> Cow<'_, str> {
        if text.is_ascii() {
            let unchanged = self.case_sensitive || !text.bytes().any(|b| b.is_ascii_lowercase());
            return if unchanged { text.into() } else { text.to_ascii_uppercase().into() };
        }
        // One character stays one, or `ß` would equal `ss` and take two `?` in a pattern.
        let fold = |character: char| match character.to_uppercase() {
            upper if upper.len() == 1 && !self.case_sensitive => upper.last().unwrap_or(character),
            _ => character,
        };
        text.nfc().map(fold).collect()
    }
}

pub(super) fn strip_keyword<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(keyword.len())?;
    head.eq_ignore_ascii_case(keyword).then_some(rest)
}
