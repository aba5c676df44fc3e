//! The report as one HTML file. The template in `page/` lays out what can be read without a
//! script; `report.js` draws each suite's grid from a `Grid`.

use std::io::{self, Write};

use askama::Template;
use pairwise_core::Combination;
use pairwise_report::finding::Finding;
use pairwise_report::text::{self, plain};
use serde::Serialize;

use super::pairs::PairTable;
use super::summary::{Report, Suite};

/// The curve's plot area, in the units of its `viewBox`.
const PLOT: (f64, f64) = (400.0, 120.0);
const MAX_POINTS: usize = 200;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    style: &'static str,
    script: &'static str,
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (style, script) =
        (include_str!("../../page/report.css"), include_str!("../../page/report.js"));
    Page { report, style, script }.write_into(out)
}

/// The `Grid` of `report.js`.
#[derive(Serialize)]
struct Grid {
    /// The name and values of each parameter that varies. All other indices count only these.
    parameters: Vec<(String, Vec<String>)>,
    /// A digit for each pair's status.
    statuses: String,
    causes: Vec<Vec<(usize, usize)>>,
    cases: Vec<GridCase>,
}

#[derive(Serialize)]
struct GridCase {
    name: String,
    outcome: &'static str,
    /// An absent value is one past the last.
    row: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    invalid: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl Report {
    fn has_findings(&self) -> bool {
        self.suites.iter().any(|suite| !suite.findings.is_empty())
    }
}

impl Suite {
    fn table(&self) -> Option<&PairTable> {
        self.pairs.as_ref().filter(|table| !table.statuses.is_empty())
    }

    /// A finding's first line, and the rest.
    fn finding_parts(&self) -> Vec<(bool, String, String)> {
        let parts = self.findings.iter().map(|finding| {
            let text = self.finding_text(finding);
            let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
            let rest: Vec<&str> = rest.lines().map(str::trim_start).collect();
            (finding.cause().is_some(), first.to_owned(), rest.join("\n"))
        });
        parts.collect()
    }

    /// The combinations of a cause that the grid can mark: those of one or two values.
    fn cells_of(&self, finding: &Finding) -> Vec<Combination> {
        let Some(cause) = finding.cause() else { return Vec::new() };
        let (named, model) = (cause.parameters(), &self.description().plan.model);
        let sizes: Vec<usize> = (0..model.parameters.len()).map(|p| model.present(p)).collect();
        let (Some(&first), Some(&last), ..=2) = (named.first(), named.last(), named.len()) else {
            return Vec::from_iter(cause.plain());
        };
        let (mut row, mut found) = (vec![0; sizes.len()], Vec::new());
        for a in 0..sizes[first] {
            for b in if first == last { a..a + 1 } else { 0..sizes[last] } {
                (row[first], row[last]) = (a, b);
                if cause.contains(&row) {
                    found.push(named.iter().map(|&at| (at, row[at])).collect());
                }
            }
        }
        found
    }

    fn grid(&self, table: &PairTable) -> Grid {
        let suite = self.description();
        let column = |parameter: usize| table.varying.binary_search(&parameter).ok();
        let parameters = table.varying.iter().map(|&parameter| {
            let (size, parameter) = (table.sizes[parameter], &suite.parameters[parameter]);
            (
                plain(&parameter.name),
                parameter.values[..size].iter().map(|value| plain(&value.source)).collect(),
            )
        });
        let mut causes: Vec<Vec<_>> = Vec::new();
        for cells in self.findings.iter().flat_map(|finding| self.cells_of(finding)) {
            causes.push(cells.iter().filter_map(|&(p, value)| Some((column(p)?, value))).collect());
        }
        let cases = suite.plan.cases.iter().enumerate().map(|(index, case)| GridCase {
            name: plain(&suite.case_names[index]),
            outcome: text::outcome(self.record.outcome(index)),
            row: table.varying.iter().map(|&parameter| case.row[parameter]).collect(),
            invalid: suite.plan.model.invalid_parameter(&case.row).and_then(column),
            reason: self.record.outcome(index).skip_reason().map(plain),
        });
        Grid {
            parameters: parameters.collect(),
            statuses: table
                .statuses
                .iter()
                .map(|&status| char::from(b'0' + status as u8))
                .collect(),
            causes,
            cases: cases.collect(),
        }
    }
}

impl PairTable {
    /// The points of the curve of passed pairs or, if `planned`, of those that the plan holds.
    fn points(&self, planned: bool) -> String {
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
