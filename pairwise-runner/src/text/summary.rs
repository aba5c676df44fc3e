//! What is printed last: each suite's causes and suspects, and what its skips left untested.

use std::collections::HashSet;

use pairwise_core::diagnosis::covers;
use pairwise_report::description::Description;

use super::{case_numbers, combination, failure_line, list, pairs, plain, plural, shell_word};
use crate::record::{CaseRecord, Finding, Outcome};

/// A fault such as `a > b` is one cause for each pair of values.
const FINDINGS_LISTED: usize = 20;

/// The reasons for which a finding is only a suspect.
pub(crate) mod doubt {
    pub(crate) const OUT_OF_TIME: &str = "out of time";
    pub(crate) const NOT_REPRODUCIBLE: &str = "not reproducible alone";
    pub(crate) const NO_CONTROL: &str =
        "no similar row outside the plan passes, so extra runs may fail only for being extra";
    pub(crate) const OUTSIDE_PLAN: &str = "only extra runs have it: #[include] it to be sure";
    pub(crate) const UNSETTLED: &str = "extra runs did not settle it";
    pub(crate) const SWITCHED_OFF: &str = "extra runs are switched off";
    pub(crate) const NOT_ALONE: &str = "extra runs need the case to run alone: rerun it";
    pub(crate) const NO_SCRATCH: &str = "extra runs need a temporary folder that can be written";
    pub(crate) const NOT_STARTED: &str = "this test binary could not start itself for extra runs";
}

/// One suite's part of the end of a run.
pub(crate) struct Summary<'a> {
    pub(crate) path: &'a str,
    pub(crate) command: &'a str,
    pub(crate) suite: &'a Description,
    pub(crate) cases: &'a [Option<CaseRecord>],
    pub(crate) findings: &'a [Finding],
}

impl Summary<'_> {
    /// Empty if there is nothing to tell.
    pub(crate) fn render(&self) -> String {
        let (mut failed, mut skipped, mut absent) = (0, Vec::new(), 0);
        let mut fixed = String::new();
        for (index, case) in self.cases.iter().enumerate() {
            match (
                case.as_ref().map(|case| &case.outcome),
                self.suite.plan.cases[index].known_failure,
            ) {
                (Some(Outcome::Failed(_)), None) => failed += 1,
                (Some(Outcome::Failed(failure)), Some(_)) => {
                    failed += 1;
                    fixed += &format!("\ncase {}: {}\n", index + 1, failure.message);
                }
                (Some(Outcome::Skipped(reason)), _) => skipped.push((index, &**reason)),
                (None, _) => absent += 1,
                _ => {}
            }
        }
        let total = self.cases.len();
        let mut counts = match (failed, skipped.len()) {
            (0, 0) if self.findings.is_empty() => return String::new(),
            (0, 0) => "a row that `explore` ran failed".to_owned(),
            (0, all) if all == total => "every case was skipped, so nothing was tested".to_owned(),
            (0, some) => format!("{some} of {total} cases skipped"),
            (_, 0) => format!("{failed} of {total} case{} failed", plural(total)),
            (_, some) => format!("{failed} of {total} cases failed, {some} skipped"),
        };
        if absent > 0 {
            counts += &format!(" ({absent} not run by this process)");
        }
        let mut text = format!("\npairwise: {}: {counts}\n", self.path);
        text += &self.skips(&skipped);
        text += &fixed;
        for found in self.findings.iter().take(FINDINGS_LISTED) {
            text.push('\n');
            text += &finding(self.suite, self.path, self.command, found);
        }
        if let Some(more @ 1..) = self.findings.len().checked_sub(FINDINGS_LISTED) {
            text += &format!("\nand {more} more, which `cargo pairwise report` lists\n");
        }
        text
    }

    fn skips(&self, skipped: &[(usize, &str)]) -> String {
        const REASONS_LISTED: usize = 5;
        const PAIRS_LISTED: usize = 20;
        let mut text = String::new();
        let mut rest = skipped.to_vec();
        for _ in 0..REASONS_LISTED {
            let Some(&(_, reason)) = rest.first() else { break };
            let mut cases = Vec::new();
            rest.retain(|&(case, other)| {
                if other == reason {
                    cases.push(case);
                }
                other != reason
            });
            text += &format!("  {}: {}\n", case_numbers(&cases), plain(reason));
        }
        if !rest.is_empty() {
            text += &format!("  and {} more for other reasons\n", rest.len());
        }
        let untested = self.untested_pairs(skipped);
        if !untested.is_empty() {
            text += &format!("pairs left untested ({}):\n", untested.len());
        }
        for pair in untested.iter().take(PAIRS_LISTED) {
            text += &format!("  {pair}\n");
        }
        if let Some(more @ 1..) = untested.len().checked_sub(PAIRS_LISTED) {
            text += &format!("  and {more} more, which `cargo pairwise report` lists\n");
        }
        text
    }

    /// The pairs of skipped cases that no case ran to its end with.
    fn untested_pairs(&self, skipped: &[(usize, &str)]) -> Vec<String> {
        let mut tested = Vec::new();
        for (index, case) in self.cases.iter().enumerate() {
            if case.as_ref().is_some_and(|case| !matches!(case.outcome, Outcome::Skipped(_))) {
                tested.push(&self.suite.plan.cases[index].row);
            }
        }
        let (mut untested, mut seen) = (Vec::new(), HashSet::new());
        for &(case, _) in skipped {
            for pair in pairs(self.suite, &self.suite.plan.cases[case].row) {
                if seen.insert([pair[0], pair[1]])
                    && !tested.iter().any(|row| covers(&self.suite.plan.model, row, &pair))
                {
                    untested.push(combination(self.suite, &pair));
                }
            }
        }
        untested
    }
}

/// A `cause:` or `suspect:` line and the lines below it. `path` and `command` are the suite's, as
/// in its [`SuiteRecord`](crate::record::SuiteRecord).
pub fn finding(suite: &Description, path: &str, command: &str, finding: &Finding) -> String {
    let leader = finding.combinations.first().map(|cells| combination(suite, cells));
    let leader = leader.unwrap_or("something other than the values".to_owned());
    let mut lines = vec![match &finding.doubt {
        None => format!("cause: {leader}"),
        Some(doubt) => format!("suspect: {leader} ({})", plain(doubt)),
    }];
    for other in finding.combinations.iter().skip(1) {
        lines.push(format!("or: {}", combination(suite, other)));
    }
    lines.push(failure_line(&finding.failure));
    lines.push(evidence(suite, finding));
    if !finding.tied.is_empty() {
        let tied = combination(suite, &finding.tied);
        lines.push(format!("the rules tie {tied} to this cause, so no run can tell them apart"));
    }
    let rerun = rerun_command(suite, path, command, finding.cases.first().copied());
    lines.push(format!("rerun:  {rerun}"));
    if finding.doubt.as_deref() == Some(doubt::OUT_OF_TIME) {
        lines.push(format!("longer: PAIRWISE_DIAGNOSE=600 {rerun}"));
    }
    if let Some(accept) = accept_line(suite, finding) {
        lines.push(format!("accept: {accept}"));
    }
    lines.join("\n  ") + "\n"
}

fn evidence(suite: &Description, finding: &Finding) -> String {
    let mut text = match finding.cases.is_empty() {
        true => "seen in a row beyond the cases that ran".to_owned(),
        false => case_numbers(&finding.cases),
    };
    if finding.doubt.is_none() {
        text += &format!(", confirmed by {} extra run{}", finding.runs, plural(finding.runs));
    }
    let mut names = Vec::new();
    for &parameter in &finding.indifferent {
        names.push(plain(&suite.parameters[parameter].name));
    }
    if !names.is_empty() {
        text += &format!("; {} made no difference", list(&names));
    }
    text
}

/// The shell command that runs one case, or else the whole suite.
pub fn rerun_command(
    suite: &Description,
    path: &str,
    command: &str,
    case: Option<usize>,
) -> String {
    plain(&match case {
        Some(case) => {
            let name = shell_word(&format!("{path}::{}", suite.case_names[case]));
            let ignored = if suite.plan.cases[case].ignored { " --include-ignored" } else { "" };
            format!("{command} -- --exact {name}{ignored}")
        }
        None => format!("{command} -- {}", shell_word(&format!("{path}::"))),
    })
}

/// The attribute that accepts a cause. A suspect has none, nor has "any values".
pub fn accept_line(suite: &Description, finding: &Finding) -> Option<String> {
    let mut conditions = Vec::new();
    for &(parameter, value) in finding.combinations.first().filter(|_| finding.doubt.is_none())? {
        conditions.push(plain(&suite.parameters[parameter].values[value].condition));
    }
    (!conditions.is_empty()).then(|| format!("#[known_failure({})]", conditions.join(" && ")))
}
