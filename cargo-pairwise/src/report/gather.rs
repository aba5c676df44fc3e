//! Reads folders of records, merges shards, and tells the last run from what earlier ones left.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use pairwise_runner::record::{SuiteRecord, read_folder};
use serde::Serialize;

use crate::cargo;
use crate::problem::{Exit, Problem, Result, Warnings};
use crate::text::counted;

/// Shards of one run start within this many milliseconds of each other.
const SHARD_SPREAD: u64 = 2 * 60 * 60 * 1000;

/// Whether a suite's results speak for the code as it was last run. From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Age {
    Current,
    /// It was not part of the last run.
    EarlierRun,
    /// Another folder has a later run of the suite, with another plan.
    OtherPlan,
    /// Its binary has been built again since.
    Rebuilt,
}

pub(super) struct Gathered {
    pub(super) record: SuiteRecord,
    pub(super) age: Age,
    /// How long before the latest suite it ran, in milliseconds.
    pub(super) lag: u64,
}

/// Current suites come first.
pub(super) fn gather(folders: &[PathBuf], warnings: &mut Warnings) -> Result<Vec<Gathered>> {
    let folders = if folders.is_empty() { vec![default_folder()?] } else { folders.to_vec() };
    let mut by_folder = Vec::new();
    for folder in &folders {
        let found = read(folder, warnings)?;
        if found.is_empty() && folders.len() > 1 {
            warnings.push(Problem::new(format!("{} holds no results", folder.display())));
        }
        by_folder.push(found);
    }
    mark_old_folders(&mut by_folder);
    let mut shards: Vec<Gathered> = by_folder.into_iter().flatten().collect();
    if shards.is_empty() {
        return Err(nothing_in(&folders[0]));
    }

    shards.sort_by_key(|shard| std::cmp::Reverse(shard.record.time));
    let latest = shards[0].record.time;
    let mut suites: BTreeMap<_, Vec<Gathered>> = BTreeMap::new();
    for mut shard in shards {
        shard.lag = latest - shard.record.time;
        let SuiteRecord { package, target, path, .. } = &shard.record;
        add_shard(
            suites.entry((package.clone(), target.clone(), path.clone())).or_default(),
            shard,
        );
    }
    let mut suites: Vec<Gathered> = suites.into_values().flatten().collect();
    suites.sort_by_key(|suite| suite.age);
    Ok(suites)
}

/// A folder's last run is no shard of the latest run if it was over long before that began.
fn mark_old_folders(folders: &mut [Vec<Gathered>]) {
    let records = || folders.iter().flatten().map(|suite| &suite.record);
    let Some(latest) = records().max_by_key(|record| record.time) else { return };
    let run = latest.run.clone();
    let start = records().filter(|record| record.run == run).map(|record| record.time).min();
    let earliest = start.unwrap_or(0).saturating_sub(SHARD_SPREAD);
    for folder in folders {
        if folder.iter().all(|suite| suite.record.time < earliest) {
            folder.iter_mut().for_each(|suite| suite.age = suite.age.max(Age::EarlierRun));
        }
    }
}

/// Merges `shard` into a later one of the same run, or else keeps it apart and marks it.
fn add_shard(later: &mut Vec<Gathered>, mut shard: Gathered) {
    let same_run = |other: &&mut Gathered| {
        other.record.stamp == shard.record.stamp
            && (other.age == Age::Rebuilt) == (shard.age == Age::Rebuilt)
            && (other.record.run == shard.record.run || shard.lag - other.lag <= SHARD_SPREAD)
    };
    if let Some(other) = later.iter_mut().find(same_run) {
        other.age = other.age.max(shard.age);
        other.record.merge(shard.record);
        return;
    }
    if let Some(latest) = later.first() {
        let same_plan = latest.record.stamp == shard.record.stamp;
        shard.age = shard.age.max(if same_plan { Age::EarlierRun } else { Age::OtherPlan });
    }
    later.push(shard);
}

fn read(folder: &Path, warnings: &mut Warnings) -> Result<Vec<Gathered>> {
    let records = match read_folder(folder) {
        Ok(records) => records,
        // A shard in which no suite had a case makes no folder.
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
        Err(error) => {
            let problem = Problem::new(format!("cannot read {}: {error}", folder.display()));
            return Err(problem.help("name the folder that was `PAIRWISE_DIR`").fail(Exit::Unmet));
        }
    };
    for (file, reason) in &records.unreadable {
        warnings.push(Problem::new(format!("{} is left out, as {reason}", file.display())));
    }
    let last_run =
        records.suites.iter().max_by_key(|suite| suite.time).map(|suite| suite.run.clone());
    let judge = |record: SuiteRecord| {
        let age = if record.is_outdated() {
            Age::Rebuilt
        } else if Some(&record.run) == last_run.as_ref() {
            Age::Current
        } else {
            Age::EarlierRun
        };
        Gathered { record, age, lag: 0 }
    };
    Ok(records.suites.into_iter().map(judge).collect())
}

fn default_folder() -> Result<PathBuf> {
    let chosen = env::var_os("PAIRWISE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen.or_else(|| Some(cargo::build_folder()?.join("pairwise"))).ok_or_else(|| {
        Problem::new("cargo finds no project here")
            .help("run this in the project's folder, or name the folder of the results")
            .fail(Exit::Unmet)
    })
}

fn nothing_in(folder: &Path) -> crate::problem::Failure {
    Problem::new(format!("{} holds no results", folder.display()))
        .help("run `cargo test` first, or name the folder that was the run's `PAIRWISE_DIR`")
        .fail(Exit::Unmet)
}

impl Gathered {
    /// The warning that goes with results that are not current.
    pub(super) fn caveat(&self) -> Option<String> {
        let seconds = (self.lag / 1000).max(1) as usize;
        let lag = match seconds {
            0..120 => counted(seconds, "second"),
            120..7200 => counted(seconds / 60, "minute"),
            7200..172_800 => counted(seconds / 3600, "hour"),
            _ => counted(seconds / 86_400, "day"),
        };
        match self.age {
            Age::Current => None,
            Age::EarlierRun => {
                Some(format!("not current: from an earlier run, {lag} older than the last"))
            }
            Age::OtherPlan => {
                Some(format!("not current: from another plan, {lag} older than the last run"))
            }
            Age::Rebuilt => {
                Some("not current: the tests have been rebuilt since this older run".to_owned())
            }
        }
    }
}
