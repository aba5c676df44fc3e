//! What the benchmarks in `src/bin` share: a user's package, timing of child processes, and averages.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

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

/// Runs `command` to its end. Returns its output and the CPU seconds that it and its children used.
///
/// # Panics
/// When the command cannot be started.
pub fn timed(command: &mut Command) -> (Output, f64) {
    let before = children_cpu_seconds();
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    (output, children_cpu_seconds() - before)
}

fn children_cpu_seconds() -> f64 {
    // SAFETY: `rusage` is plain integers, and `getrusage` only writes to the one that it is given.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    seconds(usage.ru_utime) + seconds(usage.ru_stime)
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
