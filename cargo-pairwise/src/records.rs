//! Reads folders of records, merges shards, and tells the last run from what earlier ones left.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use pairwise_report::record::{RecordFile, SuiteRecord, modified, read_folder};
use pairwise_report::text::counted;
use serde::Serialize;

use crate::cargo;
use crate::problem::{Exit, Problem, Result, Warnings};

/// Shards of one run start within this many milliseconds of each other.
const SHARD_SPREAD: u64 = 2 * 60 * 60 * 1000;
/// What stands for cargo's build folder outside a cargo project.
const OUTSIDE: &str = "target";

/// Whether a suite's results speak for the code as it was last run. From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Age {
    Current,
    /// It was not part of the last run.
    EarlierRun,
    /// Another folder has a later run of the suite, with another plan.
    OtherPlan,
    /// Its binary has been built again since.
    Rebuilt,
}

pub(crate) struct Gathered {
    pub(crate) record: SuiteRecord,
    pub(crate) file: RecordFile,
    pub(crate) age: Age,
    /// Whether the last run started its binary, even if it then left the suite out.
    pub(crate) is_of_last_run: bool,
    /// How long before the latest suite it ran, in milliseconds.
    pub(crate) lag: u64,
}

/// What tells a suite from any other: its package, its target and its path.
pub(crate) fn identity(SuiteRecord { header, .. }: &SuiteRecord) -> [&str; 3] {
    [&header.package, &header.target, &header.path]
}

/// Current suites come first.
pub(crate) fn gather(folders: &[PathBuf], warnings: &mut Warnings) -> Result<Vec<Gathered>> {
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

    shards.sort_by_key(|shard| std::cmp::Reverse(shard.record.header.time));
    let latest = shards[0].record.header.time;
    let mut suites: BTreeMap<_, Vec<Gathered>> = BTreeMap::new();
    for mut shard in shards {
        shard.lag = latest - shard.record.header.time;
        add_shard(suites.entry(identity(&shard.record).map(String::from)).or_default(), shard);
    }
    let mut suites: Vec<Gathered> = suites.into_values().flatten().collect();
    suites.sort_by_key(|suite| suite.age);
    Ok(suites)
}

/// A folder's last run is no shard of the latest run if it was over long before that began.
fn mark_old_folders(folders: &mut [Vec<Gathered>]) {
    let records = || folders.iter().flatten().map(|suite| &suite.record);
    let Some(latest) = records().max_by_key(|record| record.header.time) else { return };
    let run = latest.header.run.clone();
    let start =
        records().filter(|record| record.header.run == run).map(|record| record.header.time).min();
    let earliest = start.unwrap_or(0).saturating_sub(SHARD_SPREAD);
    for folder in folders {
        if folder.iter().all(|suite| suite.record.header.time < earliest) {
            for suite in folder {
                (suite.age, suite.is_of_last_run) = (suite.age.max(Age::EarlierRun), false);
            }
        }
    }
}

/// Merges `shard` into a later one of the same run, or else keeps it apart and marks it.
fn add_shard(later: &mut Vec<Gathered>, mut shard: Gathered) {
    let same_run = |other: &&mut Gathered| {
        other.record.stamp == shard.record.stamp
            && (other.age == Age::Rebuilt) == (shard.age == Age::Rebuilt)
            && (other.record.header.run == shard.record.header.run
                || shard.lag - other.lag <= SHARD_SPREAD)
    };
    if let Some(other) = later.iter_mut().find(same_run) {
        other.age = other.age.max(shard.age);
        other.is_of_last_run |= shard.is_of_last_run;
        other.record.merge(shard.record);
        return;
    }
    if let Some(latest) = later.first() {
        let same_plan = latest.record.stamp == shard.record.stamp;
        shard.age = shard.age.max(if same_plan { Age::EarlierRun } else { Age::OtherPlan });
    }
    shard.is_of_last_run &= later.is_empty();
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
    let latest = records.suites.iter().map(|(record, _)| last_start(record)).max();
    let last_run = latest.map(|(_, run)| run.to_owned()).unwrap_or_default();
    let judge = |(record, file): (SuiteRecord, RecordFile)| {
        let header = &record.header;
        let age = match modified(Path::new(&header.executable)) {
            Some(built) if built > header.built.max(header.time) => Age::Rebuilt,
            _ if header.run == last_run => Age::Current,
            _ => Age::EarlierRun,
        };
        let is_of_last_run = header.run == last_run || last_start(&record).1 == last_run;
        Gathered { record, file, age, is_of_last_run, lag: 0 }
    };
    Ok(records.suites.into_iter().map(judge).collect())
}

/// When, and in which run, a suite's binary last started.
fn last_start(record: &SuiteRecord) -> (u64, &str) {
    let own = (record.header.time, &*record.header.run);
    record.start.as_ref().map_or(own, |start| own.max((start.time, &start.run)))
}

/// `PAIRWISE_DIR`, or else the folder in cargo's that has the latest run. Tools such as
/// cargo-llvm-cov build in a folder of their own inside cargo's.
fn default_folder() -> Result<PathBuf> {
    if let Some(chosen) = chosen_folder() {
        return Ok(chosen);
    }
    let outside = || Some(PathBuf::from(OUTSIDE)).filter(|folder| folder.join("pairwise").is_dir());
    let build = cargo::build_folder(None).or_else(outside).ok_or_else(|| {
        Problem::new("cargo finds no project here")
            .help("run this in the project's folder, or name the folder of the results")
            .fail(Exit::Unmet)
    })?;
    let inner = build.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut folders: Vec<PathBuf> = inner.map(|folder| folder.join("pairwise")).collect();
    folders.retain(|folder| folder.is_dir());
    let latest = |folder: &PathBuf| {
        read_folder(folder).ok()?.suites.iter().map(|(record, _)| last_start(record).0).max()
    };
    let usual = build.join("pairwise");
    if folders.is_empty() {
        return Ok(usual);
    }
    Ok(folders.into_iter().chain([usual]).max_by_key(latest).unwrap_or_default())
}

/// Where `features` and `run` record. `manifest` names a project other than the one here.
pub(crate) fn folder_to_write(manifest: Option<&Path>) -> PathBuf {
    let usual = || cargo::build_folder(manifest).unwrap_or(OUTSIDE.into()).join("pairwise");
    chosen_folder().unwrap_or_else(usual)
}

fn chosen_folder() -> Option<PathBuf> {
    env::var_os("PAIRWISE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

fn nothing_in(folder: &Path) -> crate::problem::Failure {
    Problem::new(format!("{} holds no results", folder.display()))
        .help("run `cargo test` first, or name the folder that was the run's `PAIRWISE_DIR`")
        .fail(Exit::Unmet)
}

impl Gathered {
    /// The warning that goes with results that are not current.
    pub(crate) fn caveat(&self) -> Option<String> {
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
