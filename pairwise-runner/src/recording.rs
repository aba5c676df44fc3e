//! Opens this run's records, and keeps the binary's folder of them in step with its suites.

use std::sync::OnceLock;

use pairwise_report::outcome::RunRecord;
use pairwise_report::record::{BinaryFolder, Entry, Header, RecordFile, Start, SuiteRecord};

use crate::compiled::Compiled;
use crate::launch::process::Launch;
use crate::launch::selection::Selection;
use crate::launch::{ancestors, nextest};
use crate::platform::{UNWINDS, lock, parent_id};
use crate::suite::{Suite, suites};

/// The starts of the names of the variables that cargo sets for a test, and that `cargo pairwise
/// diagnose` must set again. No others are recorded, as they may hold secrets.
const CARGO_VARIABLES: &str = "CARGO_MANIFEST_ CARGO_PKG_ CARGO_BIN_EXE_ NEXTEST_BIN_EXE_ OUT_DIR \
                               LD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH";

impl Suite {
    /// This run's record of the suite.
    pub(crate) fn record(&self) -> &RecordFile {
        self.record.get_or_init(|| match folder(&self.compiled) {
            Some(folder) => open(folder, &self.compiled),
            None => RecordFile::default(),
        })
    }

    pub(crate) fn record_case(&self, index: usize, record: &RunRecord) {
        static ROUND: OnceLock<usize> = OnceLock::new();
        let round = || Launch::get().variable("NEXTEST_STRESS_CURRENT")?.parse().ok();
        let round = *ROUND.get_or_init(|| round().unwrap_or(0));
        self.record().add(&Entry::Case { index, record, round });
    }

    /// What has become of each case in this process.
    pub(crate) fn own_results(&self) -> SuiteRecord {
        let (stamp, description) = (self.compiled.head().stamp, self.compiled.description());
        let mut results = SuiteRecord::new(header(&self.compiled), stamp, description.clone());
        for (index, record) in &*lock(&self.ended) {
            (results.cases[*index], results.selected[*index]) = (record.clone(), true);
        }
        results
    }
}

pub(crate) fn header(suite: &Compiled) -> Header {
    let (site, launch) = (&suite.site, Launch::get());
    Header {
        package: site.package.unwrap_or(site.crate_name()).to_owned(),
        target: launch.target(site),
        path: site.path().to_owned(),
        source: format!("{}:{}", site.file, site.line),
        command: launch.command(suite),
        run: run_name().to_owned(),
        time: launch.time,
        executable: launch.binary.executable.to_string_lossy().into_owned(),
        built: launch.built,
    }
}

/// The filters of the run that this process is a part of, where they can be learnt.
pub(crate) fn selection() -> Option<&'static Selection> {
    static SELECTION: OnceLock<Option<Selection>> = OnceLock::new();
    let learn = || match Launch::get().is_under_nextest() {
        true => nextest::selection(),
        // Where panics abort, libtest starts a process for each test, and gives it no arguments.
        false => Selection::of_this_process().filter(|_| UNWINDS),
    };
    SELECTION.get_or_init(learn).as_ref()
}

/// Plain cargo gives its runs no names, but it is above all the binaries of one. The name is empty
/// where nothing tells, so that a report sets no failure aside as an earlier run's.
fn run_name() -> &'static str {
    static NAME: OnceLock<String> = OnceLock::new();
    NAME.get_or_init(|| {
        let variable = |name| Launch::get().variable(name);
        let given = variable("PAIRWISE_RUN_ID").or_else(|| variable("NEXTEST_RUN_ID"));
        given.or_else(|| Some(ancestors::cargo()?.name)).unwrap_or_default()
    })
}

/// The folder of this binary's records. The run's first process to ask for it surveys the suites.
pub(crate) fn folder(any: &Compiled) -> Option<&'static BinaryFolder> {
    static FOLDER: OnceLock<Option<BinaryFolder>> = OnceLock::new();
    let prepare = || {
        let (launch, site) = (Launch::get(), &any.site);
        let run = match run_name() {
            "" if UNWINDS => format!("{} {}", std::process::id(), launch.time),
            "" => format!("{:?}", parent_id()),
            name => name.to_owned(),
        };
        let host =
            launch.variable("COMPUTERNAME").or(std::fs::read_to_string("/etc/hostname").ok());
        let origin = format!("{} {}", host.unwrap_or_default(), launch.binary.executable.display());
        let binary = format!("{}{}", site.package.unwrap_or_default(), launch.target(site));
        let root = launch.records_folder(site)?;
        let folder = BinaryFolder::new(&root, &binary, run, &origin, launch.built);
        if folder.note_start(&|| Entry::Start(&start()).encode()) {
            survey(&folder);
        }
        Some(folder)
    };
    FOLDER.get_or_init(prepare).as_ref()
}

fn start() -> Start {
    let launch = Launch::get();
    let mut variables = Vec::new();
    for (name, value) in &launch.binary.variables {
        let name = name.to_string_lossy();
        let is_cargos = CARGO_VARIABLES.split(' ').any(|start| name.starts_with(start));
        if is_cargos || cfg!(windows) && name.eq_ignore_ascii_case("PATH") {
            variables.push((name.into_owned(), value.to_string_lossy().into_owned()));
        }
    }
    let folder = launch.binary.folder.to_string_lossy().into_owned();
    Start {
        run: run_name().to_owned(),
        time: launch.time,
        folder,
        variables,
        threads: Selection::threads_for_extra_runs(),
    }
}

/// Gives a new record to each suite that the run selects, or that this build has never run, so
/// that a report shows it even if none of its cases begins.
fn survey(folder: &BinaryFolder) {
    let mut paths = Vec::new();
    for Suite { compiled, ask, .. } in suites() {
        paths.push(compiled.site.path());
        // Planning a suite runs its author's code, which is for its own test to do.
        if ask.is_none()
            && (selected(compiled).contains(&true) || !folder.has_record(compiled.site.path()))
        {
            open(folder, compiled);
        }
    }
    folder.keep_only(&paths);
}

fn open(folder: &BinaryFolder, suite: &Compiled) -> RecordFile {
    folder.record(suite.site.path(), suite.head(), &|| {
        Entry::Suite(&header(suite), suite.encoded()).encode()
            + &Entry::Selected(&selected(suite)).encode()
    })
}

/// The cases that the run is known to have selected. There are none where that cannot be learnt.
pub(crate) fn selected(suite: &Compiled) -> Vec<bool> {
    let cases = selection().and_then(|run| run.cases(suite.site.path(), suite.description()));
    cases.unwrap_or(vec![false; suite.head().cases])
}
