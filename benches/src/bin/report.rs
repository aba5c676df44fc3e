//! How the time of `cargo pairwise report` grows with the number of cases.
//!
//! Build the command first: `cargo build --release -p cargo-pairwise`.

#[path = "../../../cargo-pairwise/tests/command/support/records.rs"]
mod records;

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;
use pairwise_benches::{median, timed};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::records::{Record, describe};

const PARAMETERS: usize = 10;
const VALUES: usize = 6;
const TOTALS: [usize; 2] = [10_000, 100_000];

#[derive(Parser)]
struct Options {
    /// The command to time
    #[arg(long, default_value = "target/release/cargo-pairwise")]
    command: PathBuf,
    /// Runs of each measurement, of which the median counts
    #[arg(long, default_value_t = 5)]
    runs: usize,
}

fn main() {
    let options = Options::parse();
    println!(
        "CPU ms for {} and {} cases in two shards, one case in 36 failing",
        TOTALS[0], TOTALS[1]
    );
    for (shape, cases_in_suite) in [("more suites", [100, 100]), ("larger suites", [1000, 10_000])]
    {
        let folders = [0, 1].map(|size| {
            let folder = tempfile::tempdir().expect("a scratch folder");
            save_run(folder.path(), TOTALS[size] / cases_in_suite[size], cases_in_suite[size]);
            folder
        });
        for format in ["text", "markdown", "json", "html"] {
            let [small, large] =
                [0, 1].map(|size| time_report(&options, folders[size].path(), format));
            println!("{shape:14} {format:9} {small:8.1} {large:8.1}   ratio {:.1}", large / small);
        }
    }
}

/// Seeded rows, with one pair as the cause. As under nextest, each failed case names it.
fn save_run(folder: &Path, suites: usize, cases: usize) {
    let parameters: Vec<_> =
        (0..PARAMETERS).map(|p| (format!("p{p}"), (0..VALUES).collect())).collect();
    let (random, failure) = (&mut Xoshiro256PlusPlus::seed_from_u64(0), ["src/lib.rs:9", "wrong"]);
    for number in 0..suites {
        let row = |_| (0..PARAMETERS).map(|_| random.random_range(0..VALUES)).collect();
        let suite = describe(&parameters, (0..cases).map(row).collect());
        for shard in 0..2 {
            let mut record = Record::new(&format!("suite_{number}"), &suite, "run", 1, "");
            for (index, case) in suite.plan.cases.iter().enumerate().skip(shard).step_by(2) {
                record.case(index, "began", &[]);
                if case.row[..2] == [0, 0] {
                    record.case(index, "failed", &failure).cause(
                        &[(0, 0), (1, 0)],
                        &[index],
                        failure,
                    );
                } else {
                    record.case(index, "passed", &[]);
                }
            }
            record.save(&folder.join(shard.to_string()));
        }
    }
}

fn time_report(options: &Options, folder: &Path, format: &str) -> f64 {
    let mut command = Command::new(&options.command);
    command.args(["report", "--format", format]).args(["0", "1"].map(|shard| folder.join(shard)));
    let run = |_| {
        let (output, seconds) = timed(&mut command);
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        seconds * 1000.0
    };
    median((0..options.runs).map(run).collect())
}
