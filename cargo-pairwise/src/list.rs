//! `cargo pairwise list`: every suite of a project, from the registry in its test binaries.

use std::io::Write;

use pairwise_core::suite::SuitePlan;
use pairwise_core::{Model, Row, is_cheap_to_measure};
use pairwise_report::description::Description;
use pairwise_report::record::SuiteRecord;
use pairwise_report::text::plain;

use crate::cargo;
use crate::cli::ListOptions;
use crate::problem::{Exit, Result};
use crate::records::identity;
use crate::text::{aligned, counted, percent};

pub(crate) fn run(options: &ListOptions, out: &mut dyn Write) -> Result<Exit> {
    let mut suites = Vec::new();
    for binary in cargo::test_binaries(&options.cargo)? {
        suites.extend(binary.suites()?);
    }
    suites
        .retain(|suite| options.suite.as_ref().is_none_or(|part| suite.header.path.contains(part)));
    suites.sort_by(|a, b| identity(a).cmp(&identity(b)));

    for of_binary in suites.chunk_by(|a, b| identity(a)[..2] == identity(b)[..2]) {
        writeln!(
            out,
            "{}",
            plain(&format!("{} {}", of_binary[0].header.package, of_binary[0].header.target))
        )?;
        let header = [
            "suite",
            "cases",
            "full product",
            "lower bound",
            "strength",
            "next strength",
            "source",
        ];
        let rows = std::iter::once(header.map(String::from).to_vec())
            .chain(of_binary.iter().map(suite_line));
        writeln!(out, "{}", aligned("  ", rows.collect()))?;
        for suite in of_binary.iter().filter(|_| options.plan) {
            writeln!(
                out,
                "  {}:\n{}",
                plain(&suite.header.path),
                aligned("    ", case_table(&suite.description))
            )?;
        }
    }
    let cases = suites.iter().map(|suite| suite.description.plan.cases.len()).sum();
    writeln!(out, "{}, {}", counted(suites.len(), "suite"), counted(cases, "case"))?;
    Ok(Exit::Success)
}

fn suite_line(suite: &SuiteRecord) -> Vec<String> {
    let plan @ SuitePlan { model, cases, lower_bound, .. } = &suite.description.plan;
    let digits = product_digits(&suite.description, None);
    let product = match digits < 12.0 {
        true => format!("{:.0}", 10f64.powf(digits)),
        false => format!("{:.1}e{}", 10f64.powf(digits.fract()), digits.trunc()),
    };
    let is_full = model.strength >= model.parameters.len();
    vec![
        suite.header.path.clone(),
        cases.len().to_string(),
        product,
        lower_bound.to_string(),
        if is_full { "all".to_owned() } else { model.strength.to_string() },
        if is_full { "-".to_owned() } else { next_strength(model, &plan.ordinary_rows()) },
        suite.header.source.clone(),
    ]
}

/// The logarithm of the number of rows, rules aside, of the parameters that exist in `variant` alone.
fn product_digits(suite: &Description, variant: Option<(usize, usize)>) -> f64 {
    let mut digits = 0.0;
    for (index, parameter) in suite.parameters.iter().enumerate() {
        if parameter.within.as_ref().map(|within| within.parent) == variant {
            let rows = |value| 10f64.powf(product_digits(suite, Some((index, value))));
            digits += (0..suite.plan.model.present(index)).map(rows).sum::<f64>().log10();
        }
    }
    digits
}

fn next_strength(model: &Model, rows: &[Row]) -> String {
    let next = Model { strength: model.strength + 1, groups: Vec::new(), ..model.clone() };
    let coverage =
        is_cheap_to_measure(&next, rows.len()).then(|| pairwise_core::measure(&next, rows));
    match coverage {
        Some(Ok(coverage)) => {
            format!("{} at {}", percent(coverage.covered, coverage.feasible), next.strength)
        }
        _ => "too many to count".to_owned(),
    }
}

fn case_table(suite: &Description) -> Vec<Vec<String>> {
    let names = suite.parameters.iter().map(|parameter| parameter.name.clone());
    let mut table = vec![std::iter::once("#".to_owned()).chain(names).collect()];
    for (index, case) in suite.plan.cases.iter().enumerate() {
        let mut line = vec![suite.case_number(index).to_string()];
        line.extend(
            suite.parameters.iter().zip(&case.row).map(|(p, &v)| p.values[v].source.clone()),
        );
        line.extend(case.known_failure.map(|_| "(known failure)".to_owned()));
        line.extend(case.ignored.then(|| "(ignored)".to_owned()));
        table.push(line);
    }
    table
}
