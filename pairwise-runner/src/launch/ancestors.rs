//! The processes above this one. Cargo and nextest tell a test neither which run it is a part of
//! nor what else that run selects, and a `runner` may stand between them and us.

use std::fs;
use std::path::Path;
use std::process::Command;

use pairwise_core::collect::IteratorExt;

use crate::platform::parent_id;

const HAS_PROC: bool = cfg!(any(target_os = "linux", target_os = "android"));

pub(crate) struct Process {
    /// Its id and, where that is known, its start: ids are reused, above all in containers.
    pub(crate) name: String,
    pub(crate) arguments: Vec<String>,
    /// False if an argument with a space in it may have been taken for several.
    pub(crate) is_exact: bool,
    parent: u32,
}

impl Process {
    /// The file name of its program.
    pub(crate) fn program(&self) -> &str {
        let program = self.arguments.first().and_then(|first| Path::new(first).file_name());
        program.and_then(|name| name.to_str()).unwrap_or_default()
    }

    fn from_proc(id: u32) -> Option<Process> {
        let status = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let fields = status.rsplit_once(") ")?.1.split(' ').collect_vec();
        let line = fs::read(format!("/proc/{id}/cmdline")).ok()?;
        Some(Process {
            name: format!("process-{id}-{}", fields.get(19)?),
            arguments: String::from_utf8_lossy(&line).split_terminator('\0').map_to_vec(From::from),
            is_exact: true,
            parent: fields.get(1)?.parse().ok()?,
        })
    }

    fn from_ps(id: u32) -> Option<Process> {
        let options = ["-ww", "-o", "ppid=", "-o", "args=", "-p", &id.to_string()];
        let line =
            String::from_utf8(Command::new("ps").args(options).output().ok()?.stdout).ok()?;
        let mut words = line.split_whitespace();
        Some(Process {
            name: format!("process-{id}-0"),
            parent: words.next()?.parse().ok()?,
            arguments: words.map_to_vec(From::from),
            is_exact: false,
        })
    }
}

/// The nearest cargo or nextest above this process.
pub(crate) fn cargo() -> Option<Process> {
    let look_up = if HAS_PROC { Process::from_proc } else { Process::from_ps };
    let parent = parent_id().filter(|_| cfg!(unix)).and_then(look_up);
    let mut line = std::iter::successors(parent, |process| look_up(process.parent)).take(8);
    line.find(|process| matches!(process.program(), "cargo" | "cargo-nextest"))
}

/// The ids of the parent and, where they are cheap to learn, of a few processes above it.
pub(crate) fn nearest() -> Vec<u32> {
    let above = |&id: &u32| Some(Process::from_proc(id)?.parent);
    std::iter::successors(parent_id(), above).take(4).collect_vec()
}

#[cfg(all(test, target_os = "linux"))]
#[test]
#[ignore = "needs ps"]
fn ps_tells_what_proc_does() {
    let id = std::process::id();
    let (ps, proc) = (Process::from_ps(id).unwrap(), Process::from_proc(id).unwrap());
    assert_eq!((ps.parent, Some(proc.parent)), (proc.parent, parent_id()));
    assert_eq!(ps.arguments.join(" "), proc.arguments.join(" "));
}
