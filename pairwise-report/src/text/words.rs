//! Small pieces that the rest of the wording is made of.

use pairwise_core::collect::IteratorExt;

use crate::description::Description;
use crate::outcome::{Failure, cut};

/// `name = source text` for each value, joined by commas, or `any values`.
pub fn combination(suite: &Description, cells: &[(usize, usize)]) -> String {
    let texts = crate::formula::assignments(suite, cells);
    if texts.is_empty() { "any values".to_owned() } else { plain(&texts.join(", ")) }
}

/// A failure's place and the start of its message.
pub fn failure_line(failure: &Failure) -> String {
    plain(&match failure.message.trim().lines().next() {
        Some(first) => format!("{}: {}", failure.place, cut(first, 200)),
        None => failure.place.clone(),
    })
}

/// Escapes control characters, so that a user's text stays on its line and stays text.
pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            plain += &character.escape_default().to_string();
        } else {
            plain.push(character);
        }
    }
    plain
}

/// `word` as one argument of a shell command.
pub fn shell_word(word: &str) -> String {
    if word.chars().all(|character| character.is_alphanumeric() || "_-:,./".contains(character)) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// `a, b and c`, with a count in place of the items past the eighth.
pub(super) fn list(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        _ if items.len() > 9 => format!("{} and {} more", items[..8].join(", "), items.len() - 8),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

/// `case 7`, or `cases 7 and 19`. `spell` writes each number.
pub(super) fn case_numbers(
    suite: &Description,
    cases: &[usize],
    spell: &dyn Fn(usize) -> String,
) -> String {
    let numbers = cases.iter().map_to_vec(|&case| spell(suite.case_number(case)));
    format!("case{} {}", if cases.len() == 1 { "" } else { "s" }, list(&numbers))
}

/// `1 row`, or `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What a combination of `strength` values is called.
pub(super) fn tuple(strength: usize) -> String {
    match strength {
        2 => "pair".to_owned(),
        3 => "triple".to_owned(),
        _ => format!("combination of {strength}"),
    }
}

/// The line that ends a list of which only `listed` items were shown.
pub(super) fn rest_of_list(total: usize, listed: usize) -> String {
    match total.saturating_sub(listed) {
        0 => String::new(),
        more => format!("  and {more} more, which `cargo pairwise report` lists\n"),
    }
}
