//! Small jobs on users' text: keeping it text in each kind of output, and wording around it.

use pairwise_report::outcome::Outcome;
pub(crate) use pairwise_report::text::counted;
use pairwise_report::text::{plain, shell_word};

/// What a report calls each outcome, in words and in JSON, by its [rank](Outcome::rank).
pub(crate) const OUTCOMES: [(&str, &str); 7] = [
    ("failed", "failed"),
    ("crashed or cancelled", "unfinished"),
    ("passed", "passed"),
    ("failed as known", "known_failure"),
    ("skipped", "skipped"),
    ("ignored", "ignored"),
    ("not run", "not_run"),
];

/// An outcome in words.
pub(crate) fn outcome_words(outcome: &Outcome) -> &'static str {
    OUTCOMES[outcome.rank()].0
}

/// `text` as it must be written to stay itself in a Markdown paragraph or table cell.
pub(crate) fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in plain(text).chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => {
                escaped.extend(['\\', character]);
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

/// `words` as a line for a shell.
pub(crate) fn shell_line(words: &[impl AsRef<str>]) -> String {
    let quoted = words.iter().map(|word| match word.as_ref() {
        "" => "''".to_owned(),
        word => shell_word(word),
    });
    quoted.collect::<Vec<_>>().join(" ")
}

/// The candidate that `word` is most likely a slip for, if one is close enough.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Comparing takes time in the square of the length, and nobody types longer names.
    const LONGEST: usize = 100;
    let word = word.trim().to_lowercase();
    let allowed = word.chars().count().div_ceil(3).min(word.chars().count().saturating_sub(1));
    candidates
        .into_iter()
        .filter(|name| name.len() <= LONGEST && name.len().abs_diff(word.len()) <= 4 * allowed)
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// `part` of `whole`, rounded down so that only all of it reads as 100%.
pub(crate) fn percent(part: u64, whole: u64) -> String {
    if part >= whole {
        return "100%".to_owned();
    }
    let hundredths = u128::from(part) * 10_000 / u128::from(whole);
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}

/// `rows` as lines of columns that line up, each line after `indent`.
pub(crate) fn aligned(indent: &str, rows: Vec<Vec<String>>) -> String {
    // One long cell must not push its whole column out of sight.
    const WIDEST: usize = 48;
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| plain(cell)).collect()).collect();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().clamp(*width, WIDEST);
        }
    }
    let line = |row: &Vec<String>| {
        let cells: String =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
        format!("{indent}{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}
