//! `cargo pairwise run`: the user's command (`template`) runs for each row of a PICT model (`pool`,
//! `process`), and then for the rows that show the causes (`diagnosis`).

mod diagnosis;
mod pool;
mod process;
mod template;

use std::io::Write;
use std::time::{Duration, Instant};

use pairwise_core::suite::Case;
use pairwise_core::{Model, Options, Row, Scale};
use pairwise_report::description::{Description, Parameter, Rule, Value};
use pairwise_report::record::Header;
use pairwise_report::text::plain;

use self::diagnosis::ExtraRuns;
use self::pool::Pool;
use self::template::Template;
use crate::cli::RunOptions;
use crate::pict::Pict;
use crate::problem::{Exit, Problem, Result, Warnings, tell};
use crate::recording::Recording;
use crate::source::{MAX_MODEL_MIB, Source};
use crate::text::{outcome_words, shell_line};
use crate::{generate, records};

/// Extra runs get this long, or a multiple of what the plan took.
const LEAST_TIME: Duration = Duration::from_secs(10);
const TIME_FACTOR: u32 = 3;

pub(crate) fn run(
    options: &RunOptions,
    out: &mut dyn Write,
    warnings: &mut Warnings,
) -> Result<Exit> {
    let request = options.request(warnings)?;
    let source = Source::read(&request.files[0], MAX_MODEL_MIB, Exit::Model)?;
    let (planner, rows) = generate::plan(&source, &request, warnings)?;
    let parameters = &planner.pict.parameters;
    let template = Template::parse(&options.command, &options.env, parameters)?;
    template.check_programs(&rows)?;
    for name in template.unused() {
        let problem = Problem::new(format!("the command never sees the parameter `{name}`"));
        warnings.push(problem.help(format!("put `{{{name}}}` in an argument or in `--env`")));
    }
    warnings.print();

    let header = Header {
        package: "run".to_owned(),
        target: shell_line(&options.command),
        path: source.path.clone(),
        source: source.path.clone(),
        command: shell_line(&["cargo", "pairwise", "run", &source.path, "--"])
            + " "
            + &shell_line(&options.command),
        ..Header::default()
    };
    let suite = describe(&planner.pict, &rows, &template, request.options);
    let mut recording = Recording::start(&records::folder_to_write(None), header, suite, "");
    let (pool, jobs) = (Pool::new(&template, options.timeout)?, options.jobs.get());
    let (started, mut done) = (Instant::now(), 0);
    pool.run(&rows, jobs, None, &mut |index, record| {
        done += 1;
        let (outcome, line) = (outcome_words(&record.outcome), template.line(&rows[index]));
        tell(&format!("[{done}/{}] case {} {outcome}: {}", rows.len(), index + 1, plain(&line)));
        recording.case(index, record);
    });

    let mut findings = Vec::new();
    if recording.has_failed() {
        let budget = options.time.unwrap_or(LEAST_TIME.max(started.elapsed() * TIME_FACTOR));
        findings =
            ExtraRuns::new(&pool, jobs, budget).findings(&recording.record, &template, parameters);
    }
    write!(out, "{}", recording.finish(&findings))?;
    Ok(if recording.has_failed() { Exit::Unmet } else { Exit::Success })
}

fn describe(
    pict: &Pict<'_>,
    rows: &[Row],
    template: &Template<'_>,
    options: Options,
) -> Description {
    let mut suite = Description { options, ..Description::new(Model::clone(&pict.model)) };
    for (index, parameter) in pict.parameters.list.iter().enumerate() {
        let value = |at: usize| {
            let source = match &*pict.parameters.spell(index, at, 0) {
                "" => "\"\"".to_owned(),
                source => source.to_owned(),
            };
            Value { condition: format!("{} == {source}", parameter.name), source, label: None }
        };
        let integers =
            parameter.values.iter().map(|value| value.names[0].parse::<i64>().ok().map(i128::from));
        suite.parameters.push(Parameter {
            name: parameter.name.to_owned(),
            values: (0..parameter.values.len()).map(value).collect(),
            scale: integers.collect::<Option<_>>().map_or(Scale::None, Scale::Integers),
            within: None,
        });
    }
    for span in &pict.rule_spans {
        suite.rules.push(Rule { text: pict.source.text[span.clone()].to_owned(), expected: None });
    }
    for (index, row) in rows.iter().enumerate() {
        suite.plan.cases.push(Case { row: row.clone(), ..Case::default() });
        suite.case_names.push(format!("case_{}", index + 1));
        suite.commands.push(template.line(row));
    }
    suite
}
