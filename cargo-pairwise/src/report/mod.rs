//! `cargo pairwise report`: records are worked into one `Report` (`summary`, `pairs`), which is
//! written in a format (`document`, `json`, `html`) and may be judged (`check`).

mod check;
mod document;
mod html;
mod json;
mod pairs;
mod summary;

use std::io::Write;

use self::summary::Report;
use crate::cli::{ReportFormat, ReportOptions};
use crate::problem::{Exit, Result, Warnings, tell};

pub(crate) fn run(
    options: &ReportOptions,
    out: &mut dyn Write,
    warnings: &mut Warnings,
) -> Result<Exit> {
    let report = Report::new(crate::records::gather(&options.folders, warnings)?);
    match options.format {
        ReportFormat::Text => document::write_text(&report, options.all_pairs, out)?,
        ReportFormat::Markdown => document::write_markdown(&report, options.all_pairs, out)?,
        ReportFormat::Json => json::write(&report, out)?,
        ReportFormat::Html => html::write(&report, out)?,
    }
    let faults =
        if options.check { check::faults(&report, options.allow_ignored) } else { Vec::new() };
    out.flush()?;
    for fault in &faults {
        tell(&format!("check failed: {fault}"));
    }
    Ok(if faults.is_empty() { Exit::Success } else { Exit::Unmet })
}
