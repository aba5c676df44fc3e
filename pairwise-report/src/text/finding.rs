//! A `cause:` or a `suspect:`, and the lines below it.

use pairwise_core::causes::{Evidence, Formula};
use pairwise_core::collect::{IteratorExt, VecExt};

use super::runtime::CASE_VARIABLE;
use super::words::{
    case_numbers, combination, counted, failure_line, list, plain, shell_word, tuple,
};
use crate::description::Description;
use crate::finding::{Doubt, Finding, Standing};
use crate::record::SuiteRecord;

/// A formula as a person would say it.
pub fn formula(suite: &Description, formula: &Formula) -> String {
    plain(&crate::formula::text(suite, formula))
}

/// Why a suspect is no cause.
pub fn doubt(doubt: &Doubt) -> String {
    plain(match doubt {
        Doubt::OutOfTime => "out of time",
        Doubt::NotReproducible => "not reproducible alone",
        Doubt::NoControl => {
            "no similar row outside the plan passes, so extra runs may fail only for being extra"
        }
        Doubt::StateLeftBehind => {
            "a failed run left state behind, such as a file, that fails others"
        }
        Doubt::Unsettled => "extra runs did not settle it",
        Doubt::SwitchedOff => "extra runs are switched off",
        Doubt::LoneCase => "extra runs keep to the values of the cases that this run selected",
        Doubt::NoQuietMoment => "this test binary has no moment left for extra runs",
        Doubt::NotStarted => "this test binary could not start itself for extra runs",
        Doubt::BadSetting(setting) => {
            return format!(
                "no extra runs: PAIRWISE_DIAGNOSE is {setting:?}, but must be `off` or a number of seconds"
            );
        }
        Doubt::Worded(words) => words,
    })
}

/// A `cause:` or `suspect:` line and the lines below it.
pub fn finding(record: &SuiteRecord, finding: &Finding) -> String {
    let suite = &record.description;
    let mut formulas = finding.formulas.iter().map(|each| formula(suite, each));
    let leader = formulas.next().unwrap_or("something other than the values".to_owned());
    let mut lines = vec![match finding.doubt() {
        None => format!("cause: {leader}"),
        Some(reason) => format!("suspect: {leader} ({})", doubt(reason)),
    }];
    lines.push_all(formulas.map(|other| format!("or: {other}")));
    lines.push(failure_line(&finding.failure));
    lines.push(evidence(suite, finding));
    // That a field is tied to its variant goes without saying.
    let named = finding.formulas.first().map_or(Vec::new(), Formula::parameters);
    let mut tied = finding.tied.clone();
    tied.keep_where(|cell| !named.iter().any(|&field| suite.is_inside(field, cell.0)));
    if !tied.is_empty() {
        let tied = plain(&list(&crate::formula::assignments(suite, &tied)));
        lines.push(format!("the rules tie {tied} to this cause, so no run can tell them apart"));
    }
    lines.push_all(untried(suite, finding));
    for note in finding.advice.as_ref().map_or(&[][..], |advice| &advice.notes) {
        lines.push(plain(note));
    }
    lines.push(format!("rerun:  {}", rerun_finding(record, finding)));
    let diagnose = diagnose_command(record);
    match finding.doubt() {
        Some(Doubt::OutOfTime) => lines.push(format!("longer: {diagnose} --time 600")),
        Some(Doubt::NoQuietMoment) => lines.push(format!("for the cause: {diagnose}")),
        Some(Doubt::LoneCase) => {
            lines.push(format!(
                "for the cause, run the whole suite: {}",
                rerun_command(record, None)
            ));
        }
        _ => {}
    }
    lines.push_all(accept_line(suite, finding).map(|accept| format!("accept: {accept}")));
    lines.join("\n  ") + "\n"
}

/// The values that a cause takes in, though no row that ran had them.
fn untried(suite: &Description, finding: &Finding) -> Option<String> {
    let (cause, mut values) = (finding.cause()?, Vec::new());
    for &cell in &finding.left_out {
        let mut row = vec![0; suite.parameters.len()];
        finding
            .example
            .iter()
            .chain([&cell])
            .for_each(|&(parameter, value)| row[parameter] = value);
        let is_claimed = cause.contains(&row) && suite.plan.model.exists(&[cell]);
        values.push_all(is_claimed.then(|| combination(suite, &[cell])));
    }
    let values = (!values.is_empty()).then(|| list(&values))?;
    Some(format!("this run selected no case with {values}, so no such row was tried"))
}

fn evidence(suite: &Description, finding: &Finding) -> String {
    let cases = match finding.cases.is_empty() {
        true => "seen in a row beyond the cases that ran".to_owned(),
        false => case_numbers(suite, &finding.cases),
    };
    match finding.standing {
        Standing::Suspect(_) => cases,
        Standing::Cause(Some(Evidence::AllRows { rows: 1 })) => {
            format!("{cases}; the one row with these values fails")
        }
        Standing::Cause(Some(Evidence::AllRows { rows })) => {
            format!("{cases}; all {rows} rows with these values fail")
        }
        Standing::Cause(Some(Evidence::Combinations { rows, strength })) => {
            let every = tuple(strength);
            format!("{cases}; {rows} rows that hold every {every} of the other values fail")
        }
        Standing::Cause(None) => {
            let names = finding.indifferent.iter().map(|&at| plain(&suite.parameters[at].name));
            let others = match list(&names.collect_vec()) {
                names if names.is_empty() => names,
                names => format!("; {names} made no difference"),
            };
            format!("{cases}, confirmed by {}{others}", counted(finding.extra_runs, "extra run"))
        }
    }
}

/// The shell command that looks for a suite's causes from outside.
pub fn diagnose_command(record: &SuiteRecord) -> String {
    plain(&format!("cargo pairwise diagnose {}", shell_word(&record.header.path)))
}

/// The shell command that shows a finding's failure.
pub fn rerun_finding(record: &SuiteRecord, finding: &Finding) -> String {
    match &finding.advice {
        Some(advice) => plain(&advice.rerun),
        None => {
            let shows_it =
                |&&case: &&usize| record.outcome(case).failure() == Some(&finding.failure);
            let case = finding.cases.iter().find(shows_it).or(finding.cases.first());
            rerun_command(record, case.copied())
        }
    }
}

/// The shell command that runs one case, or else the whole suite.
pub fn rerun_command(record: &SuiteRecord, case: Option<usize>) -> String {
    let (suite, command, path) = (&record.description, &record.header.command, &record.header.path);
    if !suite.commands.is_empty() {
        return plain(case.map_or(command, |case| &suite.commands[case]));
    }
    let cases = &suite.plan.cases;
    let (filter, is_ignored) = match case {
        Some(case) => {
            let name = shell_word(&format!("{path}::{}", suite.test_name(case)));
            (format!("--exact {name}"), cases[case].ignored)
        }
        None => (shell_word(&format!("{path}::")), cases.iter().all(|case| case.ignored)),
    };
    let number = case
        .filter(|_| suite.runtime.is_some())
        .map(|case| format!("{CASE_VARIABLE}={} ", case + 1));
    let command = number.unwrap_or_default() + command;
    plain(&format!("{command} -- {filter}{}", if is_ignored { " --include-ignored" } else { "" }))
}

/// The attribute that accepts a cause. A suspect has none, nor has "any values".
pub fn accept_line(suite: &Description, finding: &Finding) -> Option<String> {
    if let Some(advice) = &finding.advice {
        return advice.accept.as_deref().map(plain);
    }
    let cause = finding.cause().filter(|cause| !cause.parameters().is_empty())?;
    let condition = crate::formula::rust(suite, cause);
    Some(plain(&match &finding.expected {
        // A case that stood for a crash would take the other tests down with it.
        _ if !finding.failure.can_be_caught() => format!("#[exclude({condition})]"),
        Some(expected) => format!("#[known_failure({condition}, expected = {expected:?})]"),
        None => format!("#[known_failure({condition})]"),
    }))
}
