//! What running and recording a case costs: 2,000 trivial passing cases beside 2,000 plain tests.
//!
//! `cargo run --release -p pairwise-benches --bin recording`

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use clap::Parser;
use pairwise_benches::{Folder, build_test, median, timed, write_tests};

const CASES: usize = 2000;

const SUITE: &str = "
#[pairwise::pairwise_test(strength = all)]
fn suite(#[range(0..20)] a: u8, #[range(0..10)] b: u8, #[range(0..10)] c: u8) {
    assert!(a + b + c < 99);
}";

#[derive(Parser)]
struct Arguments {
    /// Each figure is the median of this many runs.
    #[arg(long, default_value_t = 21, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    #[command(flatten)]
    folder: Folder,
}

fn main() {
    let arguments = Arguments::parse();
    let package = arguments.folder.path();
    write_package(package);
    let binaries = ["cases", "plain"].map(|test| build_test(package, test));

    compare("in one process", arguments.runs, &binaries, &|binary| vec![Command::new(binary)]);
    compare(
        "a process each, as under nextest (200 of them)",
        arguments.runs,
        &binaries,
        &|binary| {
            let list =
                Command::new(binary).args(["--list", "--format=terse"]).output().expect("a list");
            let list = String::from_utf8(list.stdout).expect("test names");
            let alone = |line: &str| {
                let mut command = Command::new(binary);
                command
                    .args(["--exact", line.trim_end_matches(": test")])
                    .env("NEXTEST_RUN_ID", "1");
                command
            };
            list.lines().step_by(CASES / 200).map(alone).collect()
        },
    );
    assert!(package.join("target/pairwise").is_dir(), "the cases were not recorded");
}

fn write_package(package: &Path) {
    let mut plain = String::from("fn body(a: u8, b: u8, c: u8) { assert!(a + b + c < 99); }\n");
    for case in 0..CASES {
        let (a, b, c) = (case / 100, case / 10 % 10, case % 10);
        plain +=
            &format!("#[test] fn case_{case:04}_a_{a}_b_{b}_c_{c}() {{ body({a}, {b}, {c}) }}\n");
    }
    write_tests(package, &[("cases", SUITE), ("plain", &plain)]);
}

/// Runs the two binaries in turns, so that a busy machine slows both alike.
fn compare(
    title: &str,
    runs: u8,
    binaries: &[PathBuf; 2],
    commands: &dyn Fn(&Path) -> Vec<Command>,
) {
    let mut samples = [[vec![], vec![]], [vec![], vec![]]];
    for _ in 0..runs {
        for (binary, [wall, cpu]) in binaries.iter().zip(&mut samples) {
            let (mut commands, mut seconds) = (commands(binary), 0.0);
            let started = Instant::now();
            for command in &mut commands {
                let (output, used) = timed(command);
                assert!(output.status.success(), "{output:?}");
                seconds += used;
            }
            wall.push(started.elapsed().as_secs_f64());
            cpu.push(seconds);
        }
    }
    let [cases, plain] = samples.map(|times| times.map(median));
    println!("{title}");
    for (index, clock) in ["wall", "CPU"].into_iter().enumerate() {
        let (cases, plain) = (cases[index] * 1000.0, plain[index] * 1000.0);
        println!("  {clock:4} {cases:6.1} ms against {plain:6.1} ms: {:.2} times", cases / plain);
    }
}
