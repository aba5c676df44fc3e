//! What the benchmarks in `src/bin` share: a user's package, timing of child processes, and averages.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Output, Stdio};
use std::sync::OnceLock;
use std::time::Instant;
use std::{fs, thread};

use tempfile::TempDir;

/// The option `--folder`.
#[derive(clap::Args)]
pub struct Folder {
    /// Make the crates here and keep them, to profile one.
    #[arg(long = "folder", value_name = "FOLDER")]
    kept: Option<PathBuf>,
    #[arg(skip)]
    temporary: OnceLock<TempDir>,
}

impl Folder {
    /// The folder that was asked for, or else one that lasts as long as this.
    ///
    /// # Panics
    /// When none can be made.
    pub fn path(&self) -> &Path {
        let make = || tempfile::tempdir().expect("a temporary folder");
        self.kept.as_deref().unwrap_or_else(|| self.temporary.get_or_init(make).path())
    }
}

/// Makes `package` one that depends on this checkout, with these integration tests.
///
/// # Panics
/// When it cannot be written.
pub fn write_tests(package: &Path, tests: &[(&str, &str)]) {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the workspace");
    let manifest = format!(
        "[package]\nname = \"user\"\nedition = \"2024\"\n\
         [dev-dependencies]\npairwise = {{ path = {checkout:?} }}\n[workspace]\n"
    );
    fs::create_dir_all(package.join("tests")).expect("a folder");
    fs::write(package.join("Cargo.toml"), manifest).expect("a file");
    for (name, text) in tests {
        fs::write(package.join(format!("tests/{name}.rs")), text).expect("a file");
    }
}

/// Builds an integration test with the default profile, and returns its binary.
///
/// # Panics
/// When it does not build.
pub fn build_test(package: &Path, test: &str) -> PathBuf {
    let mut cargo = Command::new("cargo");
    cargo.args(["test", "--no-run", "--color=never", "--target-dir=target", "--test", test]);
    let log = cargo.current_dir(package).output().expect("cargo").stderr;
    let log = String::from_utf8_lossy(&log);
    let binary = log.trim_end().strip_suffix(')').and_then(|log| log.rsplit_once('('));
    package.join(binary.unwrap_or_else(|| panic!("the build failed:\n{log}")).1)
}

/// What a process and its children used.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// Seconds of CPU time.
    pub cpu: f64,
    /// Seconds from its start to its end.
    pub wall: f64,
    /// The peak memory of the largest of them, in megabytes. It is never below that of this process.
    pub memory: f64,
}

/// Runs `command` to its end, and returns its output and its cost.
///
/// # Panics
/// When the command cannot be started.
pub fn measured(command: &mut Command) -> (Output, Cost) {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let started = Instant::now();
    let child = command.spawn().map(|child| (child.id() as i32, child.stdout, child.stderr));
    let (child, stdout, stderr) =
        child.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let stderr = thread::spawn(|| read_all(stderr));
    let (stdout, stderr) = (read_all(stdout), stderr.join().expect("its output"));
    // SAFETY: `rusage` is plain integers, and `wait4` only writes to what it is given.
    let (status, usage) = unsafe {
        let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
        assert_eq!(libc::wait4(child, &mut status, 0, &mut usage), child);
        (ExitStatus::from_raw(status), usage)
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let cost = Cost {
        cpu: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        wall: started.elapsed().as_secs_f64(),
        memory: usage.ru_maxrss as f64 / if cfg!(target_os = "macos") { 1e6 } else { 1e3 },
    };
    (Output { status, stdout, stderr }, cost)
}

fn read_all(pipe: Option<impl Read>) -> Vec<u8> {
    let mut bytes = Vec::new();
    pipe.expect("a pipe").read_to_end(&mut bytes).expect("its output");
    bytes
}

/// As [`measured`], with only the CPU seconds.
pub fn timed(command: &mut Command) -> (Output, f64) {
    let (output, cost) = measured(command);
    (output, cost.cpu)
}

/// The middle one of `samples`, which must not be empty.
pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The right average for ratios.
pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
