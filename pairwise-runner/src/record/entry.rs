//! The entries of a record, written and read.
//!
//! An entry starts with a line break and ends with a mark that no field can hold. One that a full
//! disk or a killed process cut short therefore lacks the mark, and does not spoil the next.

use std::time::Duration;

use pairwise_core::Combination;
use pairwise_report::description::{Description, Head};
use pairwise_report::fields::{Reader, Writer};

use super::{CaseRecord, Failure, Finding, Outcome, ShownValue, SuiteRecord, VERSION};
use crate::launch::Launch;
use crate::suite::Suite;

const END: &str = "\\.";

pub(super) fn entry(kind: &str, fields: &str) -> String {
    format!("\n{kind}\t{fields}{END}")
}

pub(crate) fn suite_entry(suite: &Suite) -> String {
    let (site, launch) = (&suite.site, Launch::get());
    let mut fields = Writer::default();
    fields.number(VERSION).text(site.package.unwrap_or(site.crate_name()));
    fields.text(&launch.target(suite)).text(site.path());
    fields.text(&format!("{}:{}", site.file, site.line)).text(&launch.command(suite));
    fields.text(&launch.run()).large(launch.time);
    fields.text(&launch.executable.to_string_lossy()).large(launch.built);
    entry("suite", &[fields.line(), suite.encoded].concat())
}

/// Reads a `suite` entry of this version.
pub(super) fn read_suite(fields: &mut Reader<'_>) -> Option<SuiteRecord> {
    fields.number().filter(|&version| version == VERSION)?;
    Some(SuiteRecord {
        package: fields.text()?,
        target: fields.text()?,
        path: fields.text()?,
        source: fields.text()?,
        command: fields.text()?,
        run: fields.text()?,
        time: fields.large()?,
        executable: fields.text()?,
        built: fields.large()?,
        stamp: Head::decode(fields.rest())?.stamp,
        description: Description::decode(fields.rest())?,
        cases: Vec::new(),
        findings: Vec::new(),
        others: Vec::new(),
    })
    .map(|mut suite| {
        suite.cases = vec![None; suite.description.plan.cases.len()];
        suite
    })
}

pub(crate) fn case_entry(index: usize, case: &CaseRecord) -> String {
    let mut fields = Writer::default();
    fields.number(index).large(case.time.as_micros() as u64);
    match &case.outcome {
        Outcome::Unfinished => fields.raw("began"),
        Outcome::Passed => fields.raw("passed"),
        Outcome::Failed(failure) => write_failure(fields.raw("failed"), failure),
        Outcome::FailedAsKnown(failure) => write_failure(fields.raw("known"), failure),
        Outcome::Skipped(reason) => fields.raw("skipped").text(reason),
    };
    fields.number(case.shown.len());
    for value in &case.shown {
        fields.number(value.parameter).text(&value.name).text(&value.text);
    }
    entry("case", fields.line())
}

fn read_case(fields: &mut Reader<'_>) -> Option<(usize, CaseRecord)> {
    let (index, time) = (fields.number()?, Duration::from_micros(fields.large()?));
    let outcome = match fields.raw()? {
        "began" => Outcome::Unfinished,
        "passed" => Outcome::Passed,
        "failed" => Outcome::Failed(read_failure(fields)?),
        "known" => Outcome::FailedAsKnown(read_failure(fields)?),
        "skipped" => Outcome::Skipped(fields.text()?),
        _ => return None,
    };
    let mut shown = Vec::new();
    for _ in 0..fields.number()? {
        let (parameter, name, text) = (fields.number()?, fields.text()?, fields.text()?);
        shown.push(ShownValue { parameter, name, text });
    }
    Some((index, CaseRecord { outcome, time, shown }))
}

pub(super) fn finding_entry(finding: &Finding) -> String {
    let mut fields = Writer::default();
    write_failure(fields.optional(finding.doubt.as_deref()), &finding.failure);
    fields.numbers(&finding.cases).number(finding.runs).numbers(&finding.indifferent);
    write_combination(&mut fields, &finding.tied);
    fields.number(finding.combinations.len());
    for combination in &finding.combinations {
        write_combination(&mut fields, combination);
    }
    entry("finding", fields.line())
}

fn read_finding(fields: &mut Reader<'_>, suite: &Description) -> Option<Finding> {
    let mut finding = Finding {
        doubt: fields.optional()?,
        failure: read_failure(fields)?,
        cases: fields.numbers()?,
        runs: fields.number()?,
        indifferent: fields.numbers()?,
        tied: read_combination(fields, suite)?,
        combinations: Vec::new(),
    };
    for _ in 0..fields.number()? {
        finding.combinations.push(read_combination(fields, suite)?);
    }
    let sound = finding.cases.iter().max() < Some(&suite.plan.cases.len())
        && finding.indifferent.iter().max() < Some(&suite.parameters.len())
        && (finding.doubt.is_some() || finding.combinations.len() == 1);
    sound.then_some(finding)
}

fn write_failure<'a>(fields: &'a mut Writer, failure: &Failure) -> &'a mut Writer {
    fields.text(&failure.place).text(&failure.message)
}

fn read_failure(fields: &mut Reader<'_>) -> Option<Failure> {
    Some(Failure { place: fields.text()?, message: fields.text()? })
}

fn write_combination(fields: &mut Writer, combination: &Combination) {
    fields.number(combination.len());
    for &(parameter, value) in combination {
        fields.number(parameter).number(value);
    }
}

fn read_combination(fields: &mut Reader<'_>, suite: &Description) -> Option<Combination> {
    let mut combination = Vec::new();
    for _ in 0..fields.number()? {
        let (parameter, value) = (fields.number()?, fields.number()?);
        suite.parameters.get(parameter)?.values.get(value)?;
        combination.push((parameter, value));
    }
    Some(combination)
}

/// The text of a record.
pub(crate) struct Entries(String);

impl Entries {
    pub(crate) fn read(file: &std::path::Path) -> std::io::Result<Self> {
        // A cut entry may end inside a character.
        Ok(Entries(String::from_utf8_lossy(&std::fs::read(file)?).into_owned()))
    }

    /// The kind and the fields of each whole entry.
    pub(super) fn whole(&self) -> Vec<(&str, Reader<'_>)> {
        let mut entries = Vec::new();
        for line in self.0.split('\n') {
            let mut fields = Reader::new(line.strip_suffix(END).unwrap_or(""));
            if let Some(kind) = fields.raw().filter(|_| line.ends_with("\t\\.")) {
                entries.push((kind, fields));
            }
        }
        entries
    }

    /// The last thing that the record says of any case.
    pub(crate) fn last_case(&self) -> Option<CaseRecord> {
        Some(read_case(&mut self.whole().pop()?.1)?.1)
    }

    /// The record as a whole. Under nextest, other entries may come before the suite's own.
    pub(super) fn suite(&self) -> Option<SuiteRecord> {
        let mut entries = self.whole();
        let first = entries.iter().position(|(kind, _)| *kind == "suite")?;
        let mut suite = read_suite(&mut entries.remove(first).1)?;
        for (kind, mut fields) in entries {
            match kind {
                "case" => match read_case(&mut fields) {
                    Some((index, case)) if index < suite.cases.len() => {
                        suite.cases[index] = Some(case);
                    }
                    _ => {}
                },
                "finding" => suite.findings.extend(read_finding(&mut fields, &suite.description)),
                _ => suite.others.push((kind.to_owned(), fields.rest().to_owned())),
            }
        }
        Some(suite)
    }
}
