//! Runs a row in a child process, where it can abort, hang or poison a lock and harm nothing.
//!
//! The child is this binary, told to run one of the suite's tests. That test finds the row in its
//! environment and runs it in place of its own. Only the verdict file is trusted: libtest exits
//! with 0 when a name matches nothing, and so does a body that calls `exit(0)`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use pairwise_core::Row;
use pairwise_report::fields::{Reader, Writer};

use crate::attempt::attempt;
use crate::call::Call;
use crate::launch::Launch;
use crate::record::{CaseRecord, Entries, Failure, Outcome, append, case_entry};
use crate::suite::Suite;

/// Holds the suite, its stamp, the parent's id, the verdict file and the row.
pub(crate) const REQUEST_VARIABLE: &str = "PAIRWISE_EXTRA_RUN";

/// Variables under which snapshot libraries overwrite their files, or note what they have seen.
const UPDATE_SWITCHES: [&str; 15] = [
    "BLESS",
    "EXPECTORATE",
    "GOLDIE_UPDATE",
    "INSTA_FORCE_UPDATE",
    "INSTA_FORCE_UPDATE_SNAPSHOTS",
    "INSTA_SNAPSHOT_REFERENCES_FILE",
    "INSTA_WARNINGS_FILE",
    "K9_UPDATE_SNAPSHOTS",
    "REGENERATE_GOLDENFILES",
    "SNAPSHOTS",
    "TRYBUILD",
    "TRYCMD",
    "UPDATE_EXPECT",
    "UPDATE_GOLDENFILES",
    "UPDATE_SNAPSHOTS",
];

/// In a child, runs the row that the parent asked for. False in any other process.
pub(crate) fn serve(suite: &'static Suite) -> bool {
    let mut run = |verdict: &Path, row: Row| {
        let report = |outcome| {
            let record = CaseRecord { outcome, time: Duration::ZERO, shown: Vec::new() };
            append(verdict, &case_entry(0, &record));
        };
        report(Outcome::Unfinished);
        report(attempt(&Call::new(suite, None, row)));
    };
    Launch::get().is_extra_run && serve_with(suite, &mut run).is_some()
}

/// Gives `work` the verdict file and the row of the parent's request. `None` if there is none.
pub(crate) fn serve_with(suite: &Suite, work: &mut dyn FnMut(&Path, Row)) -> Option<()> {
    let request = Launch::get().variable(REQUEST_VARIABLE)?;
    let mut fields = Reader::new(&request);
    // A body may start other test binaries, which inherit the request.
    fields.text().filter(|module| module == suite.site.module)?;
    if fields.large()? != suite.head().stamp {
        // The binary was built again, with another plan, since the parent started.
        return Some(());
    }
    let (parent, verdict, row) =
        (fields.large()?, PathBuf::from(fields.text()?), fields.numbers()?);
    group::end_with_parent(parent);
    work(&verdict, row);
    Some(())
}

/// Starts extra runs of one suite.
pub(crate) struct ExtraRuns {
    suite: &'static Suite,
    test: String,
    scratch: PathBuf,
}

impl ExtraRuns {
    /// Rows will run as the test of the case at `host`, under that test's attributes.
    pub(crate) fn new(suite: &'static Suite, host: usize) -> Option<Self> {
        Self::for_test(suite, &suite.description().case_names[host])
    }

    /// The child will run the suite's test of this name.
    pub(crate) fn for_test(suite: &'static Suite, test: &str) -> Option<Self> {
        let launch = Launch::get();
        let name = format!("pairwise-{}-{}-{suite:p}", launch.process, launch.time);
        let scratch = std::path::absolute(launch.temporary.join(name)).ok()?;
        fs::create_dir(&scratch).ok()?;
        let test = format!("{}::{test}", suite.site.path());
        Some(ExtraRuns { suite, test, scratch })
    }

    /// The row's outcome, which is `Unfinished` past `limit`. `None` if the row never began.
    pub(crate) fn run(&self, row: &[usize], limit: Duration) -> Option<Outcome> {
        let mut child = self.request(row)?.spawn().ok()?;
        let status = wait(&mut child, limit);
        group::kill(&mut child);

        let outcome = Entries::read(&self.verdict()).ok()?.last_case().map(|case| case.outcome);
        match (outcome, status) {
            (None | Some(Outcome::Unfinished), None) => Some(Outcome::Unfinished),
            (Some(Outcome::Unfinished), Some(status)) => {
                Some(Outcome::Failed(ended_the_process(status)))
            }
            (outcome, _) => outcome,
        }
    }

    pub(crate) fn verdict(&self) -> PathBuf {
        self.scratch.join("verdict")
    }

    /// Empties the verdict file, and gives the command that asks a child for `row`.
    pub(crate) fn request(&self, row: &[usize]) -> Option<Command> {
        fs::write(self.verdict(), "").ok()?;
        let mut request = Writer::default();
        request.text(self.suite.site.module).large(self.suite.head().stamp);
        request.large(Launch::get().process.into()).text(self.verdict().to_str()?).numbers(row);
        let mut command = self.command();
        command.env(REQUEST_VARIABLE, request.line());
        Some(command)
    }

    fn command(&self) -> Command {
        let launch = Launch::get();
        let mut command = Command::new(&launch.executable);
        command.args(["--exact", &self.test, "--include-ignored"]).current_dir(&launch.folder);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command.env_clear();
        for (name, value) in &launch.variables {
            if !UPDATE_SWITCHES.iter().any(|switch| name == switch) {
                command.env(name, value);
            }
        }
        for (name, value) in [
            ("RUST_BACKTRACE", "0"),
            ("RUST_LIB_BACKTRACE", "0"),
            ("INSTA_UPDATE", "no"),
            ("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1"),
        ] {
            command.env(name, value);
        }
        // Even with updates off, a passing insta assertion deletes its pending snapshot.
        command.env("INSTA_PENDING_DIR", &self.scratch);
        command.env("LLVM_PROFILE_FILE", self.scratch.join("coverage.profraw"));
        group::start_own(&mut command);
        command
    }
}

impl Drop for ExtraRuns {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.scratch);
    }
}

pub(crate) fn ended_the_process(status: ExitStatus) -> Failure {
    Failure::new(&format!("ended the process ({status})"), "")
}

/// The standard library cannot wait with a limit. Polling ever more slowly adds about a tenth.
pub(crate) fn wait(child: &mut Child, limit: Duration) -> Option<ExitStatus> {
    let started = Instant::now();
    loop {
        let waited = started.elapsed();
        match child.try_wait() {
            Ok(None) if waited < limit => {}
            result => return result.ok().flatten(),
        }
        thread::sleep((waited / 10).clamp(Duration::from_micros(200), Duration::from_millis(20)));
    }
}

/// A child leads its own process group, so that whatever its body starts ends with it.
#[cfg(unix)]
pub(crate) mod group {
    use std::os::unix::process::{CommandExt, parent_id};
    use std::process::{Child, Command};
    use std::{thread, time::Duration};

    const SIGKILL: i32 = 9;

    unsafe extern "C" {
        #[link_name = "kill"]
        safe fn send_signal(process: i32, signal: i32) -> i32;
    }

    pub(super) fn start_own(command: &mut Command) {
        command.process_group(0);
    }

    pub(crate) fn kill(child: &mut Child) {
        send_signal(-(child.id() as i32), SIGKILL);
        let _ = child.kill();
        let _ = child.wait();
    }

    /// Ctrl-C and nextest's time limit reach the parent's group only, so the child keeps watch.
    pub(super) fn end_with_parent(parent: u64) {
        let _ = thread::Builder::new().spawn(move || {
            while u64::from(parent_id()) == parent {
                thread::sleep(Duration::from_millis(50));
            }
            // This names no group, and so does nothing, in a process that a child started.
            send_signal(-(std::process::id() as i32), SIGKILL);
        });
    }
}

/// Without process groups, only the child itself is ended.
#[cfg(not(unix))]
pub(crate) mod group {
    use std::process::{Child, Command};

    pub(super) fn start_own(_: &mut Command) {}

    pub(crate) fn kill(child: &mut Child) {
        let _ = child.kill();
        let _ = child.wait();
    }

    pub(super) fn end_with_parent(_parent: u64) {}
}
