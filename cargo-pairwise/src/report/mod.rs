//! `cargo pairwise report`: records are gathered (`gather`), worked into one `Report` (`summary`,
//! `pairs`), and that is written in a format (`document`, `json`, `html`).

mod document;
mod gather;
mod html;
mod json;
mod pairs;
mod summary;

use std::io::Write;

use self::summary::Report;
use crate::cli::ReportOptions;
use crate::problem::{Exit, Result, Warnings};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
    Markdown,
    Html,
}

pub(crate) fn run(
    options: &ReportOptions,
    out: &mut dyn Write,
    warnings: &mut Warnings,
) -> Result<Exit> {
    let report = Report::new(gather::gather(&options.folders, warnings)?);
    match options.format {
        Format::Text => document::write_text(&report, options.all_pairs, out)?,
        Format::Markdown => document::write_markdown(&report, options.all_pairs, out)?,
        Format::Json => json::write(&report, out)?,
        Format::Html => html::write(&report, out)?,
    }
    Ok(Exit::Success)
}
