//! The report as text and as Markdown: one outline, in two styles. Every suite's causes come before
//! any suite's lists of cases and pairs, which can be long.

use std::io::{self, Write};

use pairwise_report::outcome::Outcome;
use pairwise_report::text::{self, combination, plain};

use super::pairs::{PairTable, Status, touched};
use super::summary::{Report, Suite};
use crate::text::{OUTCOMES, markdown};

/// GitHub drops a job summary of over 1 MiB, so lists of cases and pairs stop short of that.
const MARKDOWN_DETAIL_BYTES: usize = 800_000;

pub(super) fn write_text(report: &Report, all_pairs: bool, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "pairwise: {}", report.headline())?;
    let style = &mut Text(out);
    report.suites.iter().try_for_each(|suite| overview(suite, style))?;
    report.suites.iter().try_for_each(|suite| details(suite, all_pairs, style))
}

pub(super) fn write_markdown(
    report: &Report,
    all_pairs: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let text = format!("## pairwise: {}\n", report.headline());
    let style = &mut Markdown { text, limit: usize::MAX };
    report.suites.iter().try_for_each(|suite| overview(suite, style))?;
    style.limit = MARKDOWN_DETAIL_BYTES;
    report.suites.iter().try_for_each(|suite| details(suite, all_pairs, style))?;
    if style.is_full() {
        style.text += "\nThe rest is cut to fit a CI summary. The other formats have it all.\n";
    }
    out.write_all(style.text.as_bytes())
}

fn overview(suite: &Suite, style: &mut dyn Style) -> io::Result<()> {
    style.heading(&format!("{} ({})", suite.name(), suite.origin()))?;
    for line in suite.caveat.iter().cloned().chain([suite.tally()]).chain(suite.coverage()) {
        style.fact(&line)?;
    }
    for finding in &suite.findings {
        style.verbatim(None, &text::finding(&suite.record, finding))?;
    }
    suite.exploration_text().map_or(Ok(()), |text| style.verbatim(None, &text))
}

fn details(suite: &Suite, all_pairs: bool, style: &mut dyn Style) -> io::Result<()> {
    let is_listed = |status: &Status| all_pairs || *status != Status::Passed;
    let has_pairs = suite.pairs.as_ref().is_some_and(|table| table.statuses.iter().any(is_listed));
    if style.is_full()
        || !has_pairs && suite.record.cases.iter().all(|case| case.outcome == Outcome::Passed)
    {
        return Ok(());
    }
    let age = if suite.caveat.is_some() { ", not current" } else { "" };
    style.heading(&format!("{} ({}{age}): cases and pairs", suite.name(), suite.origin()))?;
    for case in suite.troubled_cases() {
        if style.is_full() {
            return Ok(());
        }
        style.verbatim(Some(&suite.case_title(case)), &suite.case_text(case))?;
        if let Some(table) = &suite.pairs {
            pairs_touched(suite, table, case, style)?;
        }
    }
    for (rank, (words, _)) in OUTCOMES.iter().enumerate().skip(Outcome::Passed.rank() + 1) {
        let all = 0..suite.record.cases.len();
        let cases = || all.clone().filter(|&case| suite.record.outcome(case).rank() == rank);
        let item = |case: usize| {
            (
                plain(&suite.description().case_names[case]),
                suite.record.outcome(case).skip_reason().map(plain),
            )
        };
        style.list(&format!("cases {words}"), cases().count(), &mut cases().map(item))?;
    }
    let Some(table) = &suite.pairs else { return Ok(()) };
    let statuses = [Status::OnlyInFailures, Status::NotRun, Status::Forbidden, Status::Passed];
    for status in statuses.into_iter().filter(is_listed) {
        let pairs = table.pairs().filter(|&pair| table.status(pair) == status);
        let items = &mut pairs.map(|pair| (combination(suite.description(), &pair), None));
        style.list(&format!("pairs {}", status.words()), table.count(status), items)?;
    }
    Ok(())
}

fn pairs_touched(
    suite: &Suite,
    table: &PairTable,
    case: usize,
    style: &mut dyn Style,
) -> io::Result<()> {
    let description = suite.description();
    let pairs = touched(description, case);
    let item = |&pair| {
        let status = Some(table.status(pair)).filter(|&status| status != Status::Passed);
        (combination(description, &pair), status.map(|status| status.words().to_owned()))
    };
    style.list("pairs touched", pairs.len(), &mut pairs.iter().map(item))
}

/// An item of a list, and a note on it. Neither has control characters.
type Item = (String, Option<String>);

trait Style {
    fn heading(&mut self, text: &str) -> io::Result<()>;
    fn fact(&mut self, text: &str) -> io::Result<()>;
    /// Whole lines that keep their layout.
    fn verbatim(&mut self, title: Option<&str>, lines: &str) -> io::Result<()>;
    /// An empty list is left out.
    fn list(
        &mut self,
        title: &str,
        count: usize,
        items: &mut dyn Iterator<Item = Item>,
    ) -> io::Result<()>;
    fn is_full(&self) -> bool;
}

struct Text<'a>(&'a mut dyn Write);

impl Style for Text<'_> {
    fn heading(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.0, "\n== {text}")
    }

    fn fact(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.0, "{text}")
    }

    fn verbatim(&mut self, title: Option<&str>, lines: &str) -> io::Result<()> {
        write!(self.0, "\n{}{lines}", title.map(|title| format!("{title}\n")).unwrap_or_default())
    }

    fn list(
        &mut self,
        title: &str,
        count: usize,
        items: &mut dyn Iterator<Item = Item>,
    ) -> io::Result<()> {
        if count == 0 {
            return Ok(());
        }
        writeln!(self.0, "\n{title} ({count}):")?;
        for (item, note) in items {
            match note {
                Some(note) => writeln!(self.0, "  {item:52}  {note}")?,
                None => writeln!(self.0, "  {item}")?,
            }
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        false
    }
}

struct Markdown {
    text: String,
    limit: usize,
}

impl Style for Markdown {
    fn heading(&mut self, text: &str) -> io::Result<()> {
        self.text += &format!("\n### {}\n\n", markdown(text));
        Ok(())
    }

    fn fact(&mut self, text: &str) -> io::Result<()> {
        self.text += &format!("- {}\n", markdown(text));
        Ok(())
    }

    fn verbatim(&mut self, title: Option<&str>, lines: &str) -> io::Result<()> {
        if let Some(title) = title {
            self.text += &format!("\n#### {}\n", markdown(title));
        }
        let longest_run = lines.split(|character| character != '`').map(str::len).max();
        let fence = "`".repeat(longest_run.unwrap_or(0).max(2) + 1);
        self.text += &format!("\n{fence}text\n{lines}{fence}\n");
        Ok(())
    }

    fn list(
        &mut self,
        title: &str,
        count: usize,
        items: &mut dyn Iterator<Item = Item>,
    ) -> io::Result<()> {
        if count == 0 || self.is_full() {
            return Ok(());
        }
        self.text += &format!("\n<details><summary>{title} ({count})</summary>\n\n");
        for (item, note) in items {
            let note =
                note.map(|note| format!(" — **{}**", markdown(note.trim()))).unwrap_or_default();
            self.text += &format!("- {}{note}\n", markdown(&item));
            if self.is_full() {
                break;
            }
        }
        self.text += "\n</details>\n";
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.text.len() > self.limit
    }
}
