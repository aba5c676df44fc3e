//! How each feature's cost grows: at its usual size and at ten times that, beside a floor.
//!
//! Build the command first: `cargo build --release -p cargo-pairwise`. Without `--release`, the
//! core is timed as a test runs it.

mod bench;
mod commands;
mod searches;
mod suites;

use bench::Bench;
use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Arguments {
    /// What to measure. All of them by default.
    parts: Vec<Part>,
    #[command(flatten)]
    bench: Bench,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Rebuilds with wide, deep and shared types.
    Structs,
    /// Rebuilds and runs with `#[files]`.
    Files,
    /// Runs with `#[values_from]`.
    Lists,
    /// Rebuilds and runs with a long rule.
    Rules,
    /// Many suites: `list`, `lock`, a locked rebuild, recording and `report`.
    Suites,
    /// Causes in a test run, through `diagnose` and through the core.
    Causes,
    /// Many failed cases, and many failed suites.
    Failures,
    /// `explore` in a test run and through the core.
    Explore,
    /// `cargo pairwise features`.
    Features,
    /// `cargo pairwise run`.
    Run,
}

fn main() {
    let Arguments { parts, bench } = &Arguments::parse();
    bench::print_heading();
    for part in if parts.is_empty() { Part::value_variants() } else { parts } {
        match part {
            Part::Structs => suites::structs(bench),
            Part::Files => suites::files(bench),
            Part::Lists => suites::lists(bench),
            Part::Rules => suites::rules(bench),
            Part::Suites => suites::many(bench),
            Part::Causes => searches::causes(bench),
            Part::Failures => searches::failures(bench),
            Part::Explore => searches::exploration(bench),
            Part::Features => commands::features(bench),
            Part::Run => commands::run(bench),
        }
    }
}
