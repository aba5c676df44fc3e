//! One suite's part of the page, and what the overview says of it.

use std::collections::HashMap;

use pairwise_report::finding::Finding;
use pairwise_report::outcome::Outcome;
use pairwise_report::text::{FindingText, counted};

use super::data::Data;
use crate::records::Age;
use crate::report::pairs::{PairTable, Status};
use crate::report::summary::{Report, Suite, failure_lines};
use crate::text::outcome_words;

/// The curve's plot area, in the units of its `viewBox`.
const PLOT: (f64, f64) = (300.0, 90.0);
const MAX_POINTS: usize = 200;

/// In the order of the page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Failed,
    /// Nothing failed, but something went untested.
    Incomplete,
    Passed,
    NotCurrent,
}

impl Verdict {
    /// Its class in the style sheet, and the mark that stands beside its colour.
    pub(super) fn look(self) -> (&'static str, &'static str) {
        match self {
            Self::Failed => ("is-failed", "×"),
            Self::Incomplete => ("is-incomplete", "○"),
            Self::Passed => ("is-passed", "✓"),
            Self::NotCurrent => ("is-old", "–"),
        }
    }
}

pub(super) struct SuiteSection<'a> {
    pub(super) suite: &'a Suite,
    /// What links call it, which needs no escapes. Its parts are `ID/case-7`, `ID/finding-1` and `ID/untested`.
    pub(super) id: String,
    pub(super) verdict: Verdict,
    /// Each finding, with the whole message of its failure. Its `cases` are HTML.
    pub(super) cards: Vec<(FindingText, String)>,
    /// How much went untested, if anything did.
    pub(super) untested: Option<String>,
    /// Whether another suite has the same name.
    pub(super) has_namesake: bool,
}

pub(super) fn sections(report: &Report) -> Vec<SuiteSection<'_>> {
    // An id is made of the name, so that a link still fits the report of a later run.
    let slug = |suite: &Suite| {
        suite.name().replace(|c: char| !c.is_ascii_alphanumeric() && !"_:.".contains(c), "-")
    };
    let (mut uses, mut sections) = (HashMap::<String, usize>::new(), Vec::new());
    for suite in &report.suites {
        let count = *uses.entry(slug(suite)).and_modify(|count| *count += 1).or_insert(1);
        let id = if count == 1 { slug(suite) } else { format!("{}~{count}", slug(suite)) };
        let untested = untested(suite);
        let verdict = match suite.age {
            Age::Current if suite.is_failing() => Verdict::Failed,
            Age::Current if untested.is_some() => Verdict::Incomplete,
            Age::Current => Verdict::Passed,
            _ => Verdict::NotCurrent,
        };
        let link = |number| format!("<a href=\"#{id}/case-{number}\">{number}</a>");
        let card = |finding: &Finding| {
            (
                FindingText::new(&suite.record, finding, &link),
                failure_lines(&finding.failure).join("\n"),
            )
        };
        let cards = suite.findings.iter().map(card).collect();
        sections.push(SuiteSection { suite, id, verdict, cards, untested, has_namesake: false });
    }
    for section in &mut sections {
        section.has_namesake = uses[&slug(section.suite)] > 1;
    }
    sections.sort_by_key(|section| section.verdict);
    sections
}

fn untested(suite: &Suite) -> Option<String> {
    let has_no_result = |outcome: &Outcome| !outcome.began() || outcome.skip_reason().is_some();
    let cases = suite.record.cases.iter().filter(|case| has_no_result(&case.outcome)).count();
    let pairs = suite.pairs.as_ref().map_or(0, |table| table.count(Status::NotRun));
    // At strength 1 the plan itself leaves pairs out, which is no shortfall of the run.
    let is_whole = cases == 0 && suite.description().plan.model.strength < 2;
    if pairs > 0 && !is_whole {
        return Some(format!("{} untested", counted(pairs, "pair")));
    }
    let falls_short = match suite.combinations {
        Some(reached) => reached.covered < reached.feasible,
        None => suite.pairs.is_none(),
    };
    (cases > 0 && falls_short).then(|| format!("{} skipped or not run", counted(cases, "case")))
}

impl SuiteSection<'_> {
    /// The pairs, if there are any to draw.
    pub(super) fn table(&self) -> Option<&PairTable> {
        self.suite.pairs.as_ref().filter(|table| !table.statuses.is_empty())
    }

    pub(super) fn data(&self) -> Data {
        Data::new(self.suite, self.table())
    }

    /// `2 of 24 cases failed`.
    pub(super) fn failed(&self) -> Option<String> {
        let (count, all) = (self.suite.troubled_cases().count(), self.suite.record.cases.len());
        (count > 0).then(|| format!("{count} of {} failed", counted(all, "case")))
    }

    /// The number of the first failed case that no finding speaks for, and words for all of them.
    pub(super) fn unexplained(&self) -> Option<(usize, String)> {
        let suite = self.suite;
        let mut cases = suite.troubled_cases().filter(|&case| !suite.is_explained[case]);
        let first = cases.next()?;
        let number = suite.description().case_number(first);
        let others = match cases.count() {
            0 => String::new(),
            count => format!(", and {count} more"),
        };
        let outcome = outcome_words(suite.record.outcome(first));
        Some((number, format!("case {number} {outcome}{others}")))
    }

    pub(super) fn failed_exploration(&self) -> Option<String> {
        let found = self.suite.record.exploration.as_ref();
        found.filter(|_| self.suite.exploring_failed()).map(|found| found.headline())
    }
}

impl PairTable {
    /// The points of the curve of passed pairs or, if `planned`, of those that the plan holds.
    pub(super) fn points(&self, planned: bool) -> String {
        let cases = self.curve.len();
        let feasible = self.feasible().max(1);
        let steps = cases.min(MAX_POINTS);
        let mut points = format!("0,{}", PLOT.1);
        for case in (1..=steps).map(|step| step * cases / steps) {
            let pairs = if planned { self.curve[case - 1].1 } else { self.curve[case - 1].0 };
            let (x, y) = (case as f64 / cases as f64, 1.0 - pairs as f64 / feasible as f64);
            points += &format!(" {:.1},{:.1}", x * PLOT.0, y * PLOT.1);
        }
        points
    }
}
