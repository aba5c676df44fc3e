//! The report as JSON. `docs/reports.md` describes each field; fields may be added, and any other
//! change needs a new version.

use std::io::{self, Write};

use pairwise_core::causes::Evidence;
use pairwise_report::exploration::{FailedRow, Gap};
use pairwise_report::finding::{Finding, Standing};
use pairwise_report::text::{self, accept_line, combination};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use super::pairs::{Pair, PairTable, Status, touched};
use super::summary::{Report, Suite};
use crate::text::OUTCOMES;

const VERSION: u32 = 1;

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::new(&mut *out);
    let mut top = serializer.serialize_map(None)?;
    top.serialize_entry("version", &VERSION)?;
    top.serialize_entry("suites", &report.suites)?;
    top.end()?;
    writeln!(out)
}

/// An array that is made while it is written, since a wide suite has millions of pairs.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

impl Serialize for Suite {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (header, model) = (&self.record.header, &self.description().plan.model);
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &header.path)?;
        map.serialize_entry("package", &header.package)?;
        map.serialize_entry("target", &header.target)?;
        map.serialize_entry("source", &header.source)?;
        map.serialize_entry("run", &header.run)?;
        map.serialize_entry("started_ms", &header.time)?;
        map.serialize_entry("age", &self.age)?;
        map.serialize_entry("strength", &model.strength.min(model.parameters.len()))?;
        let combinations = self.combinations.or(self.pairs_reached());
        map.serialize_entry(
            "coverage",
            &json!({ "pairs": self.pairs_reached(), "combinations": combinations }),
        )?;
        for (key, confirmed) in [("causes", true), ("suspects", false)] {
            let findings =
                self.findings.iter().filter(|finding| finding.cause().is_some() == confirmed);
            map.serialize_entry(
                key,
                &findings.map(|found| finding(self, found)).collect::<Vec<_>>(),
            )?;
        }
        map.serialize_entry("exploration", &exploration(self))?;
        map.serialize_entry("parameters", &parameters(self))?;
        map.serialize_entry(
            "cases",
            &Streamed(|| (0..self.record.cases.len()).map(|index| case(self, index))),
        )?;
        map.serialize_entry(
            "pairs",
            &self.pairs.as_ref().map(|table| Streamed(|| pairs(self, table))),
        )?;
        map.end()
    }
}

fn parameters(suite: &Suite) -> Vec<Value> {
    let description = suite.description();
    let parameters = description.parameters.iter().zip(&description.plan.model.parameters);
    let describe = parameters.map(|(parameter, values)| {
        let values = parameter.values.iter().zip(values).map(|(text, value)| {
            let mut entry =
                json!({ "source": text.source, "label": text.label, "invalid": value.invalid });
            if value.absent {
                entry["absent"] = true.into();
            }
            entry
        });
        json!({ "name": parameter.name, "values": values.collect::<Vec<_>>() })
    });
    describe.collect()
}

fn finding(suite: &Suite, finding: &Finding) -> Value {
    let (description, leader) = (suite.description(), finding.formulas.first());
    let others = finding.formulas.iter().skip(1).filter_map(|other| other.plain());
    let evidence = match finding.standing {
        Standing::Cause(Some(Evidence::AllRows { rows })) => {
            json!({ "rows": rows, "strength": null })
        }
        Standing::Cause(Some(Evidence::Combinations { rows, strength })) => {
            json!({ "rows": rows, "strength": strength })
        }
        _ => Value::Null,
    };
    json!({
        "text": leader.map(|formula| text::formula(description, formula)),
        "values": leader.map(|formula| formula.plain().unwrap_or(finding.example.clone())),
        "plain": leader.map(|formula| formula.plain().is_some()),
        "condition": leader.map(|formula| pairwise_report::formula::rust(description, formula)),
        "evidence": evidence,
        "left_out": finding.left_out,
        "alternatives": others.collect::<Vec<_>>(),
        "doubt": finding.doubt().map(text::doubt),
        "doubt_kind": finding.doubt().map(|doubt| doubt.name()),
        "place": finding.failure.place,
        "message": finding.failure.message,
        "cases": finding.cases.iter().map(|&case| description.case_number(case)).collect::<Vec<_>>(),
        "extra_runs": finding.extra_runs,
        "indifferent": finding.indifferent,
        "tied": finding.tied,
        "rerun": text::rerun_finding(&suite.record, finding),
        "accept": accept_line(suite.description(), finding),
    })
}

fn exploration(suite: &Suite) -> Option<Value> {
    let found = suite.record.exploration.as_ref()?;
    let keep = found.keep.iter().zip(found.includes(suite.description()));
    let keep = keep.map(|(row, line)| json!({ "values": row, "include": line }));
    let gaps = found.gaps.iter().map(|Gap { file, line, text, missing, entered }| {
        json!({ "file": file, "line": line, "text": text, "never": missing.name(), "entered": entered })
    });
    let failure = found.failed.as_ref().map(|FailedRow { row, failure }| {
        json!({ "values": row, "place": failure.place, "message": failure.message })
    });
    let strengths = found.strengths.iter();
    let strengths = strengths.map(|(strength, runs)| json!({ "strength": strength, "runs": runs }));
    Some(json!({
        "ending": found.ending.name(),
        "runs": found.runs,
        "plan_runs": found.plan_runs,
        "outcomes": found.outcomes,
        "by_plan": found.by_plan,
        "by_search": found.by_search,
        "keep": keep.collect::<Vec<_>>(),
        "gaps": gaps.collect::<Vec<_>>(),
        "failure": failure,
        "strengths": strengths.collect::<Vec<_>>(),
        "skipped": found.skipped,
    }))
}

#[derive(serde::Serialize)]
struct JsonCase<'a> {
    number: usize,
    name: &'a str,
    outcome: &'static str,
    values: &'a [usize],
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rerun: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pairs_touched: Option<Vec<usize>>,
}

fn case(suite: &Suite, index: usize) -> JsonCase<'_> {
    let (description, outcome, failure) =
        (suite.description(), suite.record.outcome(index), suite.record.outcome(index).failure());
    let planned = &description.plan.cases[index];
    let touched = |table: &PairTable| {
        touched(description, index).into_iter().map(|pair| table.rank(pair)).collect()
    };
    JsonCase {
        number: description.case_number(index),
        name: &description.case_names[index],
        outcome: OUTCOMES[outcome.rank()].1,
        values: &planned.row,
        place: failure.map(|failure| &*failure.place),
        message: failure.map(|failure| &*failure.message).or(outcome.skip_reason()),
        rerun: outcome.is_trouble().then(|| suite.rerun(Some(index))),
        pairs_touched: suite.pairs.as_ref().filter(|_| outcome.is_trouble()).map(touched),
    }
}

fn pairs(suite: &Suite, table: &PairTable) -> impl Iterator<Item: Serialize> {
    #[derive(serde::Serialize)]
    struct Entry {
        text: String,
        values: Pair,
        status: Status,
    }
    let entry = |(values, &status): (Pair, _)| Entry {
        text: combination(suite.description(), &values),
        values,
        status,
    };
    table.pairs().zip(&table.statuses).filter(|(_, status)| **status != Status::NoPair).map(entry)
}
