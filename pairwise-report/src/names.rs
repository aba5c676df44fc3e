//! The parts of a case's name, whether the macro or the run makes it: `case_03_linux_no_tls`.
//!
//! A *slug* is the words for one value, each after a `_`.

use pairwise_core::suite::Case;

use crate::fields::fingerprint;

/// In bytes, since a name may become that of a file.
pub const MAX_LENGTH: usize = 80;
/// Follows the number of a case that stands for a known failure.
pub const KNOWN_FAILURE: &str = "_known_failure";
const SYMBOLS: &str = " space !bang \"quote #hash $dollar %percent &ampersand 'apostrophe (open )close \
    *star +plus ,comma -dash .dot /slash :colon ;semicolon <less =equals >greater ?question @at \
    [open \\backslash ]close ^caret _underscore `backtick {open |pipe }close ~tilde \ttab \nlf \rcr \0nul";

/// What comes before the slugs. The `number` has at least `width` digits.
pub fn start(case: &Case, number: usize, width: usize) -> String {
    let mark = if case.known_failure.is_some() { KNOWN_FAILURE } else { "" };
    format!("case_{number:0width$}{mark}")
}

/// Ends `name` with a hash of its values' `texts`, and drops the last words if that does not fit.
pub fn push_hash(texts: &[&str], name: &mut String) {
    let mut lines = String::new();
    for text in texts {
        lines += text;
        lines.push('\n');
    }
    let hash = format!("_{:08x}", fingerprint(&lines) as u32);
    while name.len() + hash.len() > MAX_LENGTH {
        name.truncate(name.rfind('_').unwrap_or(0));
    }
    name.push_str(&hash);
}

/// `_tls` or `_no_tls`.
pub fn push_flag(name: &str, is_on: bool, slug: &mut String) {
    slug.push_str(if is_on { "" } else { "_no" });
    push_identifier(name, slug);
}

/// `NonNumeric` gives `_non_numeric`.
pub fn push_identifier(identifier: &str, slug: &mut String) {
    let mut spaced = String::new();
    let mut after_lowercase = false;
    for character in identifier.chars() {
        if after_lowercase && character.is_uppercase() {
            spaced.push(' ');
        }
        after_lowercase = character.is_lowercase();
        spaced.push(character);
    }
    push_text(&spaced, slug);
}

/// The words of `text`. When it has none, the names of its first characters.
pub fn push_text(text: &str, slug: &mut String) {
    let start = slug.len();
    let mut in_word = false;
    for character in text.chars().flat_map(char::to_lowercase) {
        // The second test keeps to the letters that this compiler knows.
        let may_stand = character != '_' && unicode_ident::is_xid_continue(character);
        if may_stand && character.is_alphanumeric() {
            if !in_word {
                let is_negative =
                    slug.len() == start && character.is_ascii_digit() && text.starts_with('-');
                slug.push_str(if is_negative { "_minus_" } else { "_" });
            }
            slug.push(character);
            in_word = true;
        } else {
            // An accent that stands by itself is left out, and ends no word.
            in_word &= may_stand;
        }
    }
    if text.is_empty() {
        slug.push_str("_empty");
    } else if slug.len() == start {
        for character in text.chars().take(3) {
            slug.push('_');
            match SYMBOLS.split_once(character).and_then(|(_, rest)| rest.split(' ').next()) {
                Some(name) => slug.push_str(name),
                None => slug.push_str(&format!("u{:04x}", u32::from(character))),
            }
        }
    }
}
