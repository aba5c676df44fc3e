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

/// The words of a finding, part by part.
pub struct FindingText {
    /// `cause` or `suspect`.
    pub kind: &'static str,
    /// The condition, and what keeps a suspect from being a cause.
    pub claim: String,
    /// The less likely conditions of a suspect.
    pub alternatives: Vec<String>,
    /// The cases that show it. No text of the user's is in this.
    pub cases: String,
    /// The rest of their line.
    pub evidence: String,
    /// The lines below that.
    pub notes: Vec<String>,
    /// Each label, such as `rerun`, and what there is to copy after it.
    pub commands: Vec<(&'static str, String)>,
}

impl FindingText {
    /// `spell` writes the number of a case.
    pub fn new(record: &SuiteRecord, finding: &Finding, spell: &dyn Fn(usize) -> String) -> Self {
        let suite = &record.description;
        let mut formulas = finding.formulas.iter().map(|each| formula(suite, each));
        let leader = formulas.next().unwrap_or("something other than the values".to_owned());
        let (kind, claim) = match finding.doubt() {
            None => ("cause", leader),
            Some(reason) => ("suspect", format!("{leader} ({})", doubt(reason))),
        };
        FindingText {
            kind,
            claim,
            alternatives: formulas.collect_vec(),
            cases: match finding.cases.is_empty() {
                true => "seen in a row beyond the cases that ran".to_owned(),
                false => case_numbers(suite, &finding.cases, spell),
            },
            evidence: evidence(suite, finding),
            notes: notes(suite, finding),
            commands: commands(record, finding),
        }
    }
}

/// A `cause:` or `suspect:` line and the lines below it.
pub fn finding(record: &SuiteRecord, finding: &Finding) -> String {
    let parts = FindingText::new(record, finding, &|number| number.to_string());
    let mut text = format!("{}: {}\n", parts.kind, parts.claim);
    for other in &parts.alternatives {
        text += &format!("  or: {other}\n");
    }
    text += &format!("  {}\n  {}{}\n", failure_line(&finding.failure), parts.cases, parts.evidence);
    for note in &parts.notes {
        text += &format!("  {note}\n");
    }
    for (label, command) in &parts.commands {
        text += &format!("  {:7} {command}\n", format!("{label}:"));
    }
    text
}

fn notes(suite: &Description, finding: &Finding) -> Vec<String> {
    // That a field is tied to its variant goes without saying.
    let named = finding.formulas.first().map_or(Vec::new(), Formula::parameters);
    let (mut tied, mut notes) = (finding.tied.clone(), Vec::new());
    tied.keep_where(|cell| !named.iter().any(|&field| suite.is_inside(field, cell.0)));
    if !tied.is_empty() {
        let tied = plain(&list(&crate::formula::assignments(suite, &tied)));
        notes.push(format!("the rules tie {tied} to this cause, so no run can tell them apart"));
    }
    notes.push_all(untried(suite, finding));
    for note in finding.advice.as_ref().map_or(&[][..], |advice| &advice.notes) {
        notes.push(plain(note));
    }
    notes
}

fn commands(record: &SuiteRecord, finding: &Finding) -> Vec<(&'static str, String)> {
    let mut commands = vec![("rerun", rerun_finding(record, finding))];
    let diagnose = diagnose_command(record);
    match finding.doubt() {
        Some(Doubt::OutOfTime) => commands.push(("longer", diagnose + " --time 600")),
        Some(Doubt::NoQuietMoment) => commands.push(("for the cause", diagnose)),
        Some(Doubt::LoneCase) => {
            commands.push(("for the cause, run the whole suite", rerun_command(record, None)));
        }
        _ => {}
    }
    if let Some(accept) = accept_line(&record.description, finding) {
        commands.push(("accept", accept));
    }
    commands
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
    match finding.standing {
        Standing::Suspect(_) => String::new(),
        Standing::Cause(Some(Evidence::AllRows { rows: 1 })) => {
            "; the one row with these values fails".to_owned()
        }
        Standing::Cause(Some(Evidence::AllRows { rows })) => {
            format!("; all {rows} rows with these values fail")
        }
        Standing::Cause(Some(Evidence::Combinations { rows, strength })) => {
            let every = tuple(strength);
            format!("; {rows} rows that hold every {every} of the other values fail")
        }
        Standing::Cause(None) => {
            let names = finding.indifferent.iter().map(|&at| plain(&suite.parameters[at].name));
            let others = match list(&names.collect_vec()) {
                names if names.is_empty() => names,
                names => format!("; {names} made no difference"),
            };
            format!(", confirmed by {}{others}", counted(finding.extra_runs, "extra run"))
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
