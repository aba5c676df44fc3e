//! Ctrl-C, and other signals to end: the command's children are stopped, and its scratch files go.
//!
//! The handler's own thread does this, so the command ends at once whatever it was working out.

use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use std::{fs, io, thread};

#[cfg(unix)]
use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};

/// What a shell reports for a command that Ctrl-C ended.
const STATUS: i32 = 130;

#[derive(Clone, PartialEq)]
enum Item {
    Process(u32),
    Path(PathBuf),
}

/// The handler holds this lock until the process has ended.
fn items() -> MutexGuard<'static, Vec<Item>> {
    static ITEMS: Mutex<Vec<Item>> = Mutex::new(Vec::new());
    static HANDLER: Once = Once::new();
    HANDLER.call_once(set_handler);
    ITEMS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While it lives, an interruption does away with its process, file or folder.
pub(crate) struct Guard(Item);

impl Drop for Guard {
    fn drop(&mut self) {
        items().retain(|item| *item != self.0);
    }
}

pub(crate) fn guard_path(path: &Path) -> Guard {
    let item = Item::Path(path.to_owned());
    items().push(item.clone());
    Guard(item)
}

pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Guard)> {
    let mut items = items();
    let child = command.spawn()?;
    let item = Item::Process(child.id());
    items.push(item.clone());
    Ok((child, Guard(item)))
}

/// Runs a command with no input to its end, and keeps its standard output.
pub(crate) fn output(command: &mut Command) -> io::Result<Output> {
    let (child, _guard) = spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()))?;
    let output = child.wait_with_output()?;
    if output.status.code().is_none() {
        // The signal that ended it may be ours too, and the handler not yet awake.
        thread::sleep(Duration::from_secs(1));
    }
    Ok(output)
}

/// Never returns once an interruption has begun, so a child that it stops is not taken to have failed.
pub(crate) fn halt_if_interrupted() {
    drop(items());
}

fn set_handler() {
    #[cfg(unix)]
    let is_under_nohup = dispose(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN;
    let _ = ctrlc::set_handler(clean_up_and_exit);
    #[cfg(unix)]
    if is_under_nohup {
        dispose(libc::SIGHUP, libc::SIG_IGN);
    }
}

/// Ignores a signal or gives it its default effect, and tells what it did before.
#[cfg(unix)]
fn dispose(signal: libc::c_int, effect: libc::sighandler_t) -> libc::sighandler_t {
    assert!([libc::SIG_IGN, libc::SIG_DFL].contains(&effect));
    // SAFETY: neither effect runs any code.
    unsafe { libc::signal(signal, effect) }
}

fn clean_up_and_exit() {
    let items = items();
    // The latest go first, so a child is stopped before the folder that it writes to is removed.
    for item in items.iter().rev() {
        match item {
            Item::Process(id) => stop(*id),
            Item::Path(path) => drop(fs::remove_file(path).or_else(|_| fs::remove_dir_all(path))),
        }
    }
    #[cfg(unix)]
    {
        // A shell goes on with its script unless the signal is what ends us.
        dispose(libc::SIGINT, libc::SIG_DFL);
        let _ = kill_process(getpid(), Signal::INT);
    }
    process::exit(STATUS);
}

/// No signal of the terminal's reaches a child that leads a process group. Any other child is asked
/// to end, since it may have groups of its own to stop, as nextest does.
#[cfg(unix)]
fn stop(id: u32) {
    if let Some(id) = Pid::from_raw(id as i32) {
        let _ = kill_process_group(id, Signal::KILL).or_else(|_| kill_process(id, Signal::TERM));
    }
}

#[cfg(not(unix))]
fn stop(id: u32) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id.to_string()]).output();
}
