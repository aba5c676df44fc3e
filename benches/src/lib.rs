//! What the benchmarks in `src/bin` share: timing of child processes, and averages.

use std::process::{Command, Output};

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
