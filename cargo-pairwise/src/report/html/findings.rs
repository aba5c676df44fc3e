//! A finding, taken apart for the page. The words are those that the test run printed.

use pairwise_report::finding::Finding;
use pairwise_report::text;

use crate::report::summary::{Suite, failure_lines};

pub(super) struct Card {
    /// `cause` or `suspect`.
    pub(super) kind: &'static str,
    pub(super) claim: String,
    /// The less likely conditions of a suspect.
    pub(super) alternatives: Vec<String>,
    /// The place and the whole message.
    pub(super) failure: String,
    /// The line that names the cases, in pieces: some text, and the number of a case after it.
    pub(super) evidence: Vec<(String, Option<usize>)>,
    pub(super) notes: Vec<String>,
    /// Each label, such as `rerun`, and what there is to copy after it.
    pub(super) commands: Vec<(String, String)>,
}

impl Card {
    pub(super) fn new(suite: &Suite, finding: &Finding) -> Self {
        let printed = suite.finding_text(finding);
        let lines = &mut printed.lines().map(|line| line.trim_start().to_owned());
        let labelled = |line: String| {
            let (label, rest) = line.split_once(": ").unwrap_or(("", &line));
            (label.to_owned(), rest.trim_start().to_owned())
        };
        let (_, claim) = labelled(lines.next().unwrap_or_default());
        let alternatives = lines.take(finding.formulas.len().saturating_sub(1)).collect();
        // The line before the evidence has only the start of the message.
        let evidence = lines.nth(1).unwrap_or_default();
        let mut notes: Vec<String> = lines.collect();
        let rerun = text::rerun_finding(&suite.record, finding);
        let is_rerun = |line: &String| line.starts_with("rerun:") && line.ends_with(&rerun);
        let commands = notes.split_off(notes.iter().rposition(is_rerun).unwrap_or(notes.len()));
        let numbers = finding.cases.iter().map(|&case| suite.description().case_number(case));
        Self {
            kind: if finding.cause().is_some() { "cause" } else { "suspect" },
            claim,
            alternatives,
            failure: failure_lines(&finding.failure).join("\n"),
            evidence: split_at_cases(&evidence, numbers),
            notes,
            commands: commands.into_iter().map(labelled).collect(),
        }
    }
}

/// `line` starts by listing `numbers`, or the first of them and how many more there are.
fn split_at_cases(
    mut line: &str,
    numbers: impl Iterator<Item = usize>,
) -> Vec<(String, Option<usize>)> {
    let mut pieces = Vec::new();
    for number in numbers {
        let (before, rest) = line.split_at(line.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        if rest[..rest.len() - after.len()].parse() != Ok(number) || after.starts_with(" more") {
            break;
        }
        pieces.push((before.to_owned(), Some(number)));
        line = after;
    }
    pieces.push((line.to_owned(), None));
    pieces
}

#[cfg(test)]
#[test]
fn only_the_numbers_of_cases_become_links() {
    let linked = |line, numbers: &[usize]| {
        let pieces = split_at_cases(line, numbers.iter().copied()).into_iter();
        let link = |number| format!("[{number}]");
        pieces.map(|(text, number)| text + &number.map_or(String::new(), link)).collect::<String>()
    };
    assert_eq!(linked("cases 2 and 12; all 12 rows", &[2, 12]), "cases [2] and [12]; all 12 rows");
    assert_eq!(linked("cases 1, 2 and 3 more", &[1, 2, 3, 4, 5]), "cases [1], [2] and 3 more");
    assert_eq!(linked("seen in a row; all 4 rows", &[]), "seen in a row; all 4 rows");
}
