//! All that the runner says, as strings. `cargo pairwise report` uses the same words.

mod failed_case;
mod summary;

use pairwise_core::Combination;
use pairwise_report::description::Description;

use crate::outcome::Failure;
#[cfg(feature = "explore")]
pub(crate) use failed_case::pairs_touched;
pub use failed_case::values;
pub(crate) use failed_case::{CasesByValue, failed_case, fixed_known_failure};
pub(crate) use summary::{Summary, doubt};
pub use summary::{accept_line, finding, rerun_command};

/// `name = source text` for each value, joined by commas, or `any values`.
pub fn combination(suite: &Description, cells: &[(usize, usize)]) -> String {
    let mut texts = Vec::new();
    for &(parameter, value) in cells {
        let parameter = &suite.parameters[parameter];
        texts.push(format!("{} = {}", parameter.name, parameter.values[value].source));
    }
    if texts.is_empty() { "any values".to_owned() } else { plain(&texts.join(", ")) }
}

/// A failure's place and the start of its message.
pub(crate) fn failure_line(failure: &Failure) -> String {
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

/// At most `longest` characters of `text`, and an ellipsis for the rest.
pub(crate) fn cut(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `word` as one argument of a shell command.
pub(crate) fn shell_word(word: &str) -> String {
    if word.chars().all(|character| character.is_alphanumeric() || "_-:,./".contains(character)) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// `a, b and c`, with a count in place of the items past the eighth.
fn list(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        _ if items.len() > 9 => format!("{} and {} more", items[..8].join(", "), items.len() - 8),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

/// `case 7`, or `cases 7 and 19`.
fn case_numbers(cases: &[usize]) -> String {
    let mut numbers = Vec::new();
    for case in cases {
        numbers.push((case + 1).to_string());
    }
    format!("case{} {}", plural(cases.len()), list(&numbers))
}

pub(crate) fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// The pairs that `row` would cover by passing. A fixture is in every case, so it is in no pair.
fn pairs(suite: &Description, row: &[usize]) -> Vec<Combination> {
    let invalid = suite.plan.model.invalid_parameter(row);
    let varies = |parameter: usize| suite.parameters[parameter].values.len() > 1;
    let mut pairs = Vec::new();
    for first in 0..row.len() {
        for second in first + 1..row.len() {
            if varies(first) && varies(second) && invalid.is_none_or(|p| p == first || p == second)
            {
                pairs.push(vec![(first, row[first]), (second, row[second])]);
            }
        }
    }
    pairs
}
