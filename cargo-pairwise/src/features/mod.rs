//! `cargo pairwise features`. A `package` and the `options` make a `space` of switches, and that
//! gets a `plan`. A `job` makes its `builds`, reads their `errors`, and has each one's `blame` put
//! into `findings`.

mod blame;
mod builds;
mod errors;
mod findings;
mod invocation;
mod job;
mod options;
mod package;
mod plan;
mod rule;
mod space;

use std::io::Write;

use pairwise_report::text::{accept_line, plain};

use self::invocation::Invocation;
use self::job::{Job, Run};
pub(crate) use self::options::FeaturesOptions;
use self::options::{ListFormat, Partition, Settings};
use self::package::{Package, Workspace};
use self::space::Space;
use crate::problem::{Exit, Problem, Result};
use crate::recording::Scratch;
use crate::records;
use crate::text::nearest;

pub(crate) fn run(options: &FeaturesOptions, out: &mut dyn Write) -> Result<Exit> {
    let workspace = Workspace::read(&options.selection)?;
    let packages = workspace.select(&options.selection)?;
    let mut flags = options.settings.of_flags();
    check_names(&mut flags, &packages)?;
    let (mut jobs, mut dealt) = (Vec::new(), 0);
    for package in packages {
        let (mut settings, mut own_flags) = (package.settings()?, flags.clone());
        package.narrow(&mut own_flags);
        settings.add(own_flags);
        let invocation = Invocation::new(&options.cargo, &workspace, package)?;
        let mut job = Job::new(Space::new(package, settings)?, invocation)?;
        // Dealing the cases out gives each shard its share of the slow ones.
        if let Some(Partition { index, count }) = options.partition {
            job.selected.retain(|case| (dealt + case) % count + 1 == index);
        }
        dealt += job.suite.plan.cases.len();
        jobs.push(job);
    }
    if options.list { list(&jobs, options.format, out) } else { build(&jobs, options, out) }
}

/// A name in a flag must be a feature of some selected package.
fn check_names(flags: &mut Settings, packages: &[&Package]) -> Result<()> {
    if flags.ignore_unknown_features {
        return Ok(());
    }
    for name in flags.name_lists().into_iter().flatten() {
        if name != "*" && packages.iter().all(|package| package.meaning(name).is_empty()) {
            let message = match packages {
                [only] => format!("`{}` has no feature `{name}`", only.name),
                _ => format!("no selected package has a feature `{name}`"),
            };
            let names = packages.iter().flat_map(|package| package.features.keys());
            return Err(Problem::new(message)
                .suggest(
                    nearest(name, names.map(|name| &**name)),
                    "remove it, or pass `--ignore-unknown-features`",
                )
                .fail(Exit::Usage));
        }
    }
    Ok(())
}

fn list(jobs: &[Job<'_>], format: ListFormat, out: &mut dyn Write) -> Result<Exit> {
    let mut entries = Vec::new();
    for job in jobs {
        // A job of a CI matrix could not tell that its build is meant to fail.
        let cases = job.selected.iter().map(|&index| &job.suite.plan.cases[index]);
        for case in cases.filter(|case| case.known_failure.is_none()) {
            let features = job.space.spell(&case.row);
            entries.push(match format {
                ListFormat::Text => plain(&job.invocation.line(&features)) + "\n",
                ListFormat::Json => {
                    serde_json::json!({ "package": job.space.package.name, "features": features })
                        .to_string()
                }
            });
        }
    }
    match format {
        ListFormat::Text => write!(out, "{}", entries.concat())?,
        ListFormat::Json => writeln!(out, "[{}]", entries.join(","))?,
    }
    Ok(Exit::Success)
}

fn build(jobs: &[Job<'_>], options: &FeaturesOptions, out: &mut dyn Write) -> Result<Exit> {
    let mut run = Run {
        folder: &records::folder_to_write(options.selection.manifest_path.as_deref()),
        shard: options.partition.map(|Partition { index, count }| format!("{index}/{count}")),
        extra_builds: options.extra_builds,
        scratch: Scratch::new()?,
        begun: 0,
        total: jobs.iter().map(|job| job.selected.len()).sum(),
    };
    // All records start now, so that `report --check` sees what a cancelled run left out.
    let recordings: Vec<_> = jobs.iter().map(|job| job.record(job.suite.clone(), &run)).collect();
    let (mut summaries, mut exit, mut has_rule) = (String::new(), Exit::Success, false);
    for (job, recording) in jobs.iter().zip(recordings) {
        let (recording, findings) = job.run(recording, &mut run)?;
        summaries += &recording.finish(&findings);
        if recording.has_failed() {
            exit = Exit::Unmet;
            has_rule |= findings.iter().any(|finding| accept_line(&job.suite, finding).is_some());
        }
    }
    write!(out, "{summaries}")?;
    if has_rule {
        writeln!(
            out,
            "\nA rule after `accept:` goes below [package.metadata.pairwise] in Cargo.toml."
        )?;
    }
    Ok(exit)
}
