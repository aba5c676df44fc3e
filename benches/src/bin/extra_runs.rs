//! How fast a real test binary, built unoptimised, makes extra runs and gives its answer.
//!
//! `cargo run -p pairwise-benches --bin extra_runs`

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use clap::Parser;
use pairwise_benches::{Folder, build_test, median, write_tests};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const FAULTS: [&str; 6] = [
    "a0 == 1 && a1 == 0",
    "a0 > a1",
    "a0 == 1 && a1 != 0",
    "a0 == 1 && !(a1 == 0 && a2 == 1)",
    "a0 + a1 > a2 + 1",
    "a0 == 0 && a1 == 0 || a1 == 1 && a2 == 1",
];

/// Each run adds a byte to a file, which is all that the body does besides its assertion.
const COUNTER: &str = r#"
fn count() {
    static FILE: std::sync::LazyLock<std::fs::File> =
        std::sync::LazyLock::new(|| std::fs::File::options().append(true).open("runs").unwrap());
    std::io::Write::write_all(&mut &*FILE, b".").unwrap();
}"#;

#[derive(Parser)]
struct Arguments {
    /// How many suites, each of 3 to 12 arguments of 2 to 8 values.
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u8).range(1..))]
    suites: u8,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    folder: Folder,
}

fn main() {
    let arguments = Arguments::parse();
    let package = arguments.folder.path();
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(arguments.seed);
    let suites: String = (0..arguments.suites).map(|number| suite(number, random)).collect();
    write_tests(package, &[("faults", &format!("#![allow(unused)]{suites}{COUNTER}"))]);
    let binary = build_test(package, "faults");

    let (mut times, mut runs, mut suspects) = (Vec::new(), 0.0, 0);
    for number in 0..arguments.suites {
        let [cases, all] = ["off", ""].map(|setting| run(&binary, package, number, setting));
        times.push(all.seconds - cases.seconds);
        runs += all.runs - cases.runs;
        suspects += usize::from(all.text.contains("\nsuspect: "));
    }
    let (total, slowest) = (times.iter().sum::<f64>(), times.iter().copied().fold(0.0, f64::max));
    let quick = times.iter().filter(|&&time| time <= 0.5).count();
    println!("{runs} extra runs in {total:.1} s, search included: {:.0} a second", runs / total);
    println!("answers: median {:.2} s, slowest {slowest:.2} s", median(times));
    println!("{quick} of {} within 0.5 s; {suspects} with a suspect", arguments.suites);
}

fn suite(number: u8, random: &mut Xoshiro256PlusPlus) -> String {
    let count = random.random_range(3..=12);
    let argument = |index| format!("#[range(0..{})] a{index}: u8,", random.random_range(2..=8));
    let arguments: String = (0..count).map(argument).collect();
    let fault = FAULTS[usize::from(number) % FAULTS.len()];
    format!(
        "#[pairwise::pairwise_test] fn s{number}_({arguments}) {{ count(); assert!(!({fault})) }}\n"
    )
}

struct Run {
    seconds: f64,
    runs: f64,
    text: String,
}

fn run(binary: &Path, package: &Path, number: u8, setting: &str) -> Run {
    fs::write(package.join("runs"), "").expect("a file");
    let mut command = Command::new(binary);
    command
        .arg(format!("s{number}_::"))
        .env("PAIRWISE_DIAGNOSE", setting)
        .env("RUST_BACKTRACE", "0");
    let started = Instant::now();
    let output = command.current_dir(package).output().expect("the tests");
    Run {
        seconds: started.elapsed().as_secs_f64(),
        runs: package.join("runs").metadata().expect("the file").len() as f64,
        text: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}
