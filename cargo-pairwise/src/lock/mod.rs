//! `cargo pairwise lock`: brings each package's `pairwise.lock` up to date.

mod build;
mod changes;
mod plan;
mod sections;
mod sources;
mod update;

use std::io::Write;

use pairwise_report::lock::FILE_NAME;
use pairwise_report::text::plain;

use self::build::LockedPackage;
use crate::cli::LockOptions;
use crate::problem::{Exit, Result};

pub(crate) fn run(options: &LockOptions, out: &mut dyn Write) -> Result<Exit> {
    let packages = build::packages(options)?;
    if packages.is_empty() {
        writeln!(out, "no suite has a plan to lock")?;
    }
    let mut lacks_names = false;
    let mut is_outdated = Vec::new();
    for package in &packages {
        if package.text.is_none() {
            is_outdated.push(true);
            continue;
        }
        let (sections, changes) = update::sections(package, options)?;
        changes::write(&changes, options.check, out)?;
        lacks_names |= sections.iter().flat_map(|it| &it.rows).any(|row| !row.is_named());
        let text = sections::file(sections);
        is_outdated.push(!package.has(&text)?);
        if !options.check {
            package.save(&text)?;
        }
    }
    if lacks_names && !options.check {
        // The rows that were planned here get their names from the macro.
        let cargo = options.cargo.clone();
        let options = LockOptions { check: false, fresh: false, suite: None, effort: None, cargo };
        for ((before, package), is_outdated) in
            packages.iter().zip(&build::packages(&options)?).zip(&mut is_outdated)
        {
            let text = sections::file(update::sections(package, &options)?.0);
            package.save(&text)?;
            *is_outdated = !before.has(&text)?;
        }
    }
    for (package, &is_outdated) in packages.iter().zip(&is_outdated) {
        write_state(package, is_outdated, options.check, out)?;
    }
    Ok(if options.check && is_outdated.contains(&true) { Exit::Unmet } else { Exit::Success })
}

fn write_state(
    package: &LockedPackage,
    is_outdated: bool,
    check: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let (here, path) =
        (std::env::current_dir().unwrap_or_default(), package.folder.join(FILE_NAME));
    let path = plain(&path.strip_prefix(here).unwrap_or(&path).to_string_lossy());
    let state = if package.text.is_some() { "out of date" } else { "missing" };
    Ok(match (is_outdated, check) {
        (false, _) => writeln!(out, "{path} is up to date"),
        (true, false) => writeln!(out, "wrote {path}"),
        (true, true) => writeln!(out, "{path} is {state}: run this command without `--check`"),
    }?)
}
