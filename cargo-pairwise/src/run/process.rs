//! One run of the command: a process, with its output and its time limit.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use pairwise_report::outcome::{Failure, Outcome, RunRecord};

use crate::interrupt::{self, Guard};

/// How much of the end of a failed command's output is kept, in bytes.
const KEPT: u64 = 1500;

/// If it is dropped before it ends, it is killed with all that it started.
pub(super) struct Process {
    child: Child,
    /// A file and not a pipe, which would need a reader and could be held open by a daemon.
    output: File,
    started: Instant,
    _guard: Guard,
}

impl Process {
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        let output = tempfile::tempfile()?;
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let (child, _guard) = interrupt::spawn(command)?;
        Ok(Self { child, output, started: Instant::now(), _guard })
    }

    /// How it ended, if it has, or if it has passed the `limit`.
    pub(super) fn poll(&mut self, limit: Option<Duration>) -> Option<RunRecord> {
        let time = self.started.elapsed();
        let outcome = match self.child.try_wait() {
            Ok(Some(status)) if status.success() => Outcome::Passed,
            Ok(Some(status)) => Outcome::Failed(self.failure(status)),
            Ok(None) => Outcome::Failed(Failure::hang(limit.filter(|&limit| time > limit)?)),
            Err(error) => Outcome::Failed(Failure::new("was lost", &error.to_string())),
        };
        interrupt::halt_if_interrupted();
        Some(RunRecord { outcome, time, shown: Vec::new() })
    }

    /// The message is the line that most likely says why, and then the end of the output.
    fn failure(&mut self, status: ExitStatus) -> Failure {
        let length = self.output.metadata().map_or(0, |file| file.len());
        let mut bytes = Vec::new();
        let _ = self.output.seek(SeekFrom::Start(length.saturating_sub(KEPT)));
        let _ = (&self.output).take(KEPT).read_to_end(&mut bytes);
        let output = String::from_utf8_lossy(&bytes);
        let output = output.trim();
        let error = output.lines().find(|line| line.to_lowercase().starts_with("error"));
        let message = match error.or(output.lines().last()) {
            Some(line) if !output.starts_with(line) => format!("{line}\n\n{output}"),
            _ => output.to_owned(),
        };
        let place = status.code().map_or(status.to_string(), |code| format!("exit status {code}"));
        Failure::new(&place, &message)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            #[cfg(unix)]
            {
                use rustix::process::{Pid, Signal, kill_process_group};
                let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            }
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
