//! What the standard library lacks. All of this crate's `unsafe` is here.

use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

/// Whether there are files, a clock and child processes. Without them a failed case prints the
/// pairs that it touched and no more.
pub(crate) const HOSTED: bool = !cfg!(any(miri, target_family = "wasm"));

/// Whether a panic can be caught.
pub(crate) const UNWINDS: bool = cfg!(panic = "unwind");

/// Elsewhere, a failed run ends in a call that skips the hooks, such as Windows's `ExitProcess`.
pub(crate) const HOOK_SURVIVES_FAILURE: bool = cfg!(unix);

#[cfg(not(target_family = "wasm"))]
unsafe extern "C" {
    safe fn atexit(hook: extern "C" fn()) -> i32;
    safe fn _exit(status: i32) -> !;
}

#[cfg(unix)]
unsafe extern "C" {
    safe fn kill(process: i32, signal: i32) -> i32;
    fn dup2(from: i32, to: i32) -> i32;
}

/// Has the loader run a statement before `main`, by the list of constructors that each object format
/// has. The crates that do this, inventory and ctor, expand to `allow`s, which a user's `forbid` of
/// the same lint turns into errors.
#[doc(hidden)]
#[macro_export]
macro_rules! __before_main {
    ($statement:expr) => {
        #[used]
        #[cfg_attr(all(unix, not(target_vendor = "apple")), unsafe(link_section = ".init_array"))]
        #[cfg_attr(
            target_vendor = "apple",
            unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs")
        )]
        #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
        static BEFORE_MAIN: extern "C" fn() = {
            extern "C" fn before_main() {
                $statement;
            }
            before_main
        };
    };
}

/// Locks a mutex whose data stays sound when a holder panics.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a thread. Its work is boxed so that all the code for that is compiled once.
pub(crate) fn spawn_thread(work: Box<dyn FnOnce() + Send>) -> std::io::Result<JoinHandle<()>> {
    std::thread::Builder::new().spawn(work)
}

/// Has the C runtime call `hook` when `main` returns or `exit` is called.
pub(crate) fn at_exit(hook: extern "C" fn()) {
    #[cfg(not(target_family = "wasm"))]
    atexit(hook);
    let _ = hook;
}

/// Ends the process without its hooks, and so may be called from one.
pub(crate) fn exit_at_once(status: i32) -> ! {
    #[cfg(not(target_family = "wasm"))]
    _exit(status);
    #[cfg(target_family = "wasm")]
    std::process::exit(status)
}

/// Starts a child as the leader of a process group, so that whatever it starts can end with it.
pub(crate) fn spawn_group(command: &mut Command) -> std::io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command.spawn()
}

/// Ends the group that `leader` leads, if there is one.
pub(crate) fn kill_group(leader: u32) {
    #[cfg(unix)]
    kill(-(leader as i32), 9);
    let _ = leader;
}

/// Has this process's group end soon after the process `other` does.
#[cfg(unix)]
pub(crate) fn end_group_after(other: u32) {
    let _ = spawn_thread(Box::new(move || {
        // Signal 0 only asks whether the process exists, and group 0 is the caller's.
        while kill(other as i32, 0) == 0 {
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        kill_group(0);
    }));
}

/// Standard input, for the caller alone: others then find it empty, where that can be arranged.
pub(crate) fn take_input() -> Box<dyn std::io::Read + Send> {
    #[cfg(unix)]
    {
        use std::os::fd::{AsFd, AsRawFd};
        let input = std::io::stdin().as_fd().try_clone_to_owned();
        if let (Ok(input), Ok(empty)) = (input, std::fs::File::open("/dev/null")) {
            // SAFETY: descriptor 0 stays open, and no object owns it.
            unsafe { dup2(empty.as_raw_fd(), 0) };
            return Box::new(std::fs::File::from(input));
        }
    }
    Box::new(std::io::stdin())
}

/// Where a process cannot ask for its parent, the parent says who it is in this variable.
#[cfg(not(unix))]
const PARENT_VARIABLE: &str = "PAIRWISE_PARENT";

/// Lets the processes that this one starts from now on find it with [`parent_id`].
pub(crate) fn become_parent() {
    #[cfg(windows)]
    // SAFETY: on Windows this is sound whatever other threads do.
    unsafe {
        std::env::set_var(PARENT_VARIABLE, std::process::id().to_string());
    }
}

/// The process that started this one, where that can be learnt.
pub(crate) fn parent_id() -> Option<u32> {
    #[cfg(unix)]
    return Some(std::os::unix::process::parent_id());
    #[cfg(not(unix))]
    {
        static PARENT: std::sync::OnceLock<Option<u32>> = std::sync::OnceLock::new();
        *PARENT.get_or_init(|| std::env::var(PARENT_VARIABLE).ok()?.parse().ok())
    }
}
