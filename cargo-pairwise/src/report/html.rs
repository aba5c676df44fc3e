//! The report as one HTML file. The template in `page/` lays out what can be read without a
//! script; `report.js` draws each suite's grid from a `Grid`.

use std::io::{self, Write};

use askama::Template;
use pairwise_runner::text::plain;
use serde::Serialize;

use super::pairs::{PairTable, Status};
use super::summary::{Fate, Report, Suite};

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
    fate: &'static str,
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
            (finding.doubt.is_none(), first.to_owned(), rest.join("\n"))
        });
        parts.collect()
    }

    fn grid(&self, table: &PairTable) -> Grid {
        let suite = self.description();
        let column = |parameter: usize| table.varying.binary_search(&parameter).ok();
        let parameters = table.varying.iter().map(|&parameter| {
            let parameter = &suite.parameters[parameter];
            (
                plain(&parameter.name),
                parameter.values.iter().map(|value| plain(&value.source)).collect(),
            )
        });
        let causes = self.findings.iter().filter(|finding| finding.doubt.is_none()).map(|cause| {
            cause.combinations[0]
                .iter()
                .filter_map(|&(p, value)| Some((column(p)?, value)))
                .collect()
        });
        let cases = suite.plan.cases.iter().enumerate().map(|(index, case)| GridCase {
            name: plain(&suite.case_names[index]),
            fate: Fate::words(self.fates[index]),
            row: table.varying.iter().map(|&parameter| case.row[parameter]).collect(),
            invalid: suite.plan.model.invalid_parameter(&case.row).and_then(column),
            reason: self.skip_reason(index).map(plain),
        });
        Grid {
            parameters: parameters.collect(),
            statuses: table
                .statuses
                .iter()
                .map(|&status| char::from(b'0' + status as u8))
                .collect(),
            causes: causes.collect(),
            cases: cases.collect(),
        }
    }
}

impl PairTable {
    /// The points of the curve of passed pairs or, if `planned`, of those that the plan holds.
    fn points(&self, planned: bool) -> String {
        let cases = self.curve.len();
        let feasible = (self.statuses.len() - self.count(Status::Forbidden)).max(1);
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
