//! The report as one HTML file. The templates in `page/` lay out the overview and the findings,
//! which need no script. The scripts there draw each suite's grid and cases from its `data`.

mod consequences;
mod data;
mod forbidden;
mod marks;
mod section;

use std::io::{self, Write};

use askama::Template;
use pairwise_report::text::counted;

use self::section::{SuiteSection, Verdict};
use super::summary::Report;

/// Each comes after those that it imports.
const SCRIPTS: [&str; 9] = [
    include_str!("../../../page/script/dom.js"),
    include_str!("../../../page/script/evidence.js"),
    include_str!("../../../page/script/pairs.js"),
    include_str!("../../../page/script/lists.js"),
    include_str!("../../../page/script/miniature.js"),
    include_str!("../../../page/script/grid.js"),
    include_str!("../../../page/script/explorer.js"),
    include_str!("../../../page/script/suite.js"),
    include_str!("../../../page/script/main.js"),
];

/// A suite is drawn when it is opened, so opening them all would make a large report slow to load.
const OPEN_AT_FIRST: usize = 8;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    sections: Vec<SuiteSection<'a>>,
    style: &'static str,
    script: String,
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let style =
        concat!(include_str!("../../../page/report.css"), include_str!("../../../page/grid.css"));
    // Without their imports, the modules are one, and the page needs no other file.
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let script = lines.filter(|line| !line.starts_with("import ")).collect();
    Page { report, sections: section::sections(report), style, script }.write_into(out)
}

impl Page<'_> {
    fn with(&self, verdict: Verdict) -> Vec<&SuiteSection<'_>> {
        self.sections.iter().filter(|section| section.verdict == verdict).collect()
    }

    /// The run as a whole, and the words for that.
    fn verdict(&self) -> (Verdict, String) {
        let current = self.sections.len() - self.with(Verdict::NotCurrent).len();
        let share = |count: usize| match current {
            1 => "The suite".to_owned(),
            _ if count == current => format!("All {count} suites"),
            _ => format!("{count} of {}", counted(current, "suite")),
        };
        match (self.with(Verdict::Failed).len(), self.with(Verdict::Incomplete).len()) {
            _ if current == 0 => (Verdict::NotCurrent, "No results are current".to_owned()),
            (0, 0) => (Verdict::Passed, format!("{} passed", share(current))),
            (0, count) => (Verdict::Incomplete, format!("{} did not run in full", share(count))),
            (count, _) => (Verdict::Failed, format!("{} failed", share(count))),
        }
    }

    /// The lists of the overview that are not empty, with their headings.
    fn overview(&self) -> Vec<(&'static str, Vec<&SuiteSection<'_>>)> {
        let mut earlier = self.with(Verdict::NotCurrent);
        earlier.retain(|section| section.suite.is_failing());
        let mut lists = vec![
            ("Failed", self.with(Verdict::Failed)),
            ("Not fully tested", self.with(Verdict::Incomplete)),
            ("Failed earlier, and not current", earlier),
        ];
        lists.retain(|(_, sections)| !sections.is_empty());
        lists
    }
}
