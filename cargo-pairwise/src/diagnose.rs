//! `cargo pairwise diagnose`: finds the causes of the last run's failures from outside its binaries.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pairwise_report::outcome::Outcome;
use pairwise_report::record::{Entry, Start, SuiteRecord, modified};
use pairwise_report::text::{self, counted, plain};
use pairwise_runner::__command::{Binary, Diagnosis, diagnose};

use crate::cargo;
use crate::cli::DiagnoseOptions;
use crate::problem::{Exit, Problem, Result, Warnings};
use crate::progress::ProgressLine;
use crate::records::{self, Age, Gathered};

pub(crate) fn run(
    options: &DiagnoseOptions,
    out: &mut dyn Write,
    warnings: &mut Warnings,
) -> Result<Exit> {
    let mut suites = records::gather(&[], warnings)?;
    if let Some(filter) = &options.filter {
        suites.retain(|suite| {
            let path = &suite.record.header.path;
            path.contains(filter) || filter.starts_with(&format!("{path}::"))
        });
        if suites.is_empty() {
            let problem = Problem::new(format!("no suite on record has {filter:?} in its name"));
            return Err(problem.help("`cargo pairwise report` shows the suites").fail(Exit::Unmet));
        }
    }
    // A suite that is asked for by name may be of an earlier run, as after its `rerun:` command.
    suites.retain(|suite| {
        (suite.is_of_last_run && suite.age != Age::EarlierRun || options.filter.is_some())
            && has_failed(&suite.record)
    });
    if suites.is_empty() {
        writeln!(out, "pairwise: no case failed or crashed in the last run")?;
    }
    let variables: Vec<_> = std::env::vars_os().chain(cargo::configured_variables()?).collect();
    let (started, mut exit) = (Instant::now(), Exit::Success);
    for (done, suite) in suites.iter().enumerate() {
        let share = options.time.saturating_sub(started.elapsed()) / (suites.len() - done) as u32;
        if !suite.record.description.commands.is_empty() {
            // `features` and `run` have found their own causes.
            let findings = pairwise_report::conclusions(&suite.record);
            write!(out, "{}", text::summary(&suite.record, &findings, "not run"))?;
            continue;
        }
        match binary(suite, variables.clone()) {
            Ok(binary) => write!(out, "{}", explain(suite, &binary, share, options.jobs))?,
            Err(reason) => {
                let message = format!("cannot diagnose {}, as {reason}", suite.record.header.path);
                warnings.push(Problem::new(message).help("run the tests again first"));
                exit = Exit::Unmet;
            }
        }
        out.flush()?;
    }
    Ok(exit)
}

fn has_failed(record: &SuiteRecord) -> bool {
    record.cases.iter().any(|case| case.outcome.is_trouble())
        || record.exploration.as_ref().is_some_and(|found| found.failed.is_some())
}

/// The suite's binary, in the surroundings that cargo gave it.
fn binary(
    suite: &Gathered,
    mut variables: Vec<(OsString, OsString)>,
) -> std::result::Result<Binary, &'static str> {
    let executable = PathBuf::from(&suite.record.header.executable);
    let start = suite.record.start.as_ref().ok_or("an older version of pairwise ran it")?;
    match suite.age {
        Age::Rebuilt => return Err("its tests have been rebuilt since they ran"),
        _ if !executable.is_file() => return Err("its test binary is gone"),
        _ => {}
    }
    for (name, value) in script_variables(start)?.iter().chain(&start.variables) {
        variables.push((name.into(), value.into()));
    }
    Ok(Binary { executable, folder: start.folder.clone().into(), variables })
}

/// What the package's build script set for the run. A record leaves that out, as it may be secret.
fn script_variables(start: &Start) -> std::result::Result<Vec<(String, String)>, &'static str> {
    let out_dir = start.variables.iter().find(|(name, _)| name == "OUT_DIR").map(|(_, dir)| dir);
    let found = out_dir.and_then(|dir| Some((dir, cargo::script_output(Path::new(dir))?)));
    let Some((out_dir, output)) = found else { return Ok(Vec::new()) };
    let variables = cargo::script_variables(&output, out_dir)
        .map_err(|_| "the output of its build script cannot be read")?;
    if !variables.is_empty() && modified(&output) > Some(start.time) {
        return Err("its build script has run again since");
    }
    Ok(variables)
}

/// Diagnoses one suite afresh, records the findings and words them.
fn explain(suite: &Gathered, binary: &Binary, budget: Duration, jobs: Option<usize>) -> String {
    let record = &SuiteRecord { findings: Vec::new(), ..suite.record.clone() };
    let failed = record.exploration.iter().flat_map(|found| found.failed.clone());
    let explored: Vec<_> = failed.map(|run| (run.row, Outcome::Failed(run.failure))).collect();
    let job = Diagnosis {
        record,
        explain: &vec![true; record.cases.len()],
        explored: &explored,
        binary,
        budget: Ok(budget),
        processes: jobs.or(record.start.as_ref().map(|start| start.threads)).unwrap_or(1),
    };
    let (mut line, name) = (ProgressLine::new(), plain(&record.header.path));
    let findings =
        diagnose(&job, &mut |runs| line.say(|| format!("{name}: {}", counted(runs, "extra run"))));
    drop(line);

    suite.file.add(&Entry::Diagnosed);
    findings.iter().for_each(|finding| suite.file.add(&Entry::Finding(finding)));
    if findings.is_empty() && record.cases.iter().all(|case| case.outcome.failure().is_none()) {
        return format!("\npairwise: {name}: the cases that did not finish pass when run alone\n");
    }
    text::summary(record, &findings, "not run")
}
