//! What an interrupted command leaves behind: no process, no scratch file and no false result.

use std::io::Read;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::project::Project;
use crate::support::Folder;
use crate::support::packages::shop;

const PATIENCE: Duration = Duration::from_secs(600);
/// Holds the pipe open, for longer than a test waits.
const HANG: &str = r#"{
    let _held = std::fs::File::create("pipe").unwrap();
    std::thread::sleep(std::time::Duration::from_secs(900));
}"#;

/// A command, one of whose descendants has opened the named pipe `pipe`.
struct Running {
    command: Child,
    temporary: Folder,
    /// Tells when the pipe has been opened, and then when all who held it have gone.
    pipe: Receiver<()>,
}

impl Running {
    fn start(command: &mut Command, folder: &Path) -> Self {
        let (path, (sender, pipe), temporary) = (folder.join("pipe"), channel(), Folder::new());
        assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
        thread::spawn(move || {
            let mut pipe = fs::File::open(path).unwrap();
            sender.send(()).unwrap();
            pipe.read_to_end(&mut Vec::new()).unwrap();
            sender.send(()).unwrap();
        });
        command.env("TMPDIR", temporary.path()).stdout(Stdio::null()).stderr(Stdio::null());
        // Tests that a shell has put in the background would pass on that Ctrl-C is ignored.
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            })
        };
        let command = command.process_group(0).spawn().unwrap();
        pipe.recv_timeout(PATIENCE).expect("nothing opened the pipe");
        Self { command, temporary, pipe }
    }

    /// Signals the whole group, as a terminal does.
    fn press_ctrl_c(self) {
        kill_process_group(Pid::from_child(&self.command), Signal::INT).unwrap();
        self.leaves_nothing();
    }

    fn leaves_nothing(mut self) {
        let status = self.command.wait().unwrap();
        self.pipe.recv_timeout(PATIENCE).expect("a descendant lives on");
        assert_eq!(fs::read_dir(self.temporary.path()).unwrap().count(), 0);
        assert_eq!(status.signal(), Some(Signal::INT.as_raw()));
    }
}

#[test]
fn run_stops_its_rows_and_records_no_failure() {
    let folder = Folder::new().with("model.txt", "wait: 900");
    let mut run = folder.command("run model.txt -- sh -c");
    Running::start(run.arg("sleep {wait} > pipe & wait"), folder.path()).press_ctrl_c();
    assert!(folder.run("report").ok().contains("1 case: 1 not run"));
}

#[test]
fn features_leaves_its_build_unfinished() {
    let folder = shop("a", "", "").with("build.rs", format!("fn main() {HANG}"));
    let mut features = folder.command("features -- check");
    features.env("CARGO_TARGET_DIR", "target").env("PAIRWISE_DIR", "records");
    Running::start(&mut features, folder.path()).press_ctrl_c();
    let report = folder.run("report records");
    assert!(report.ok().contains("2 cases: 1 crashed or cancelled, 1 not run"), "{report:?}");
}

#[test]
fn a_signal_to_the_command_alone_ends_cargo_too() {
    let folder = Folder::new().with("test", "exec sleep 900 > pipe");
    // In cargo's place, `sh test …` runs that script.
    let running = Running::start(folder.command("list").env("CARGO", "sh"), folder.path());
    kill_process(Pid::from_child(&running.command), Signal::TERM).unwrap();
    running.leaves_nothing();
}

#[test]
fn nohup_still_keeps_a_hangup_away() {
    let folder = Folder::new().with("model.txt", "n: 1");
    let mut run = Command::new("nohup");
    run.args([env!("CARGO_BIN_EXE_cargo-pairwise"), "run", "model.txt", "--", "sh", "-c"]);
    run.arg("kill -HUP $PPID; sleep {n}").current_dir(folder.path()).env("PAIRWISE_DIR", "records");
    assert_eq!(run.output().unwrap().status.code(), Some(0));
}

#[test]
fn lock_leaves_no_empty_file() {
    let project = Project::new("interrupted_lock");
    // Only the second build, for which the file is made, finds it.
    let script = format!(r#"fn main() {{ if std::fs::exists("pairwise.lock").unwrap() {HANG} }}"#);
    fs::write(project.0.join("build.rs"), script).unwrap();
    Running::start(&mut project.command("cargo pairwise lock --lib"), &project.0).press_ctrl_c();
    assert!(!project.0.join("pairwise.lock").exists());
}

/// Interrupts `diagnose` in an extra run, after `test` has run a failing suite.
fn interrupt_diagnose(project: &Project, test: &str) {
    let suite = format!(
        r#"#[pairwise::pairwise_test] fn hangs(a: bool, _b: bool) {{
            if std::env::var_os("HANG").is_some() {HANG}
            assert!(a);
        }}"#
    );
    fs::write(project.0.join("tests/csv.rs"), suite).unwrap();
    assert_eq!(project.shell(&format!("PAIRWISE_DIR=records {test} --test csv")).status, 101);
    let line = "PAIRWISE_DIR=records HANG=1 cargo pairwise diagnose --jobs 1";
    Running::start(&mut project.command(line), &project.0).press_ctrl_c();
}

#[test]
fn the_extra_runs_of_diagnose_end_with_it() {
    interrupt_diagnose(&Project::new("interrupted_diagnose"), "cargo test");
}

#[test]
#[ignore = "builds everything once more"]
fn so_do_those_whose_panics_abort() {
    let test = "RUSTC_BOOTSTRAP=1 CARGO_PROFILE_DEV_PANIC=abort cargo test -Zpanic-abort-tests";
    interrupt_diagnose(&Project::new("interrupted_abort"), test);
}
