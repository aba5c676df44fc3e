//! A user's package, the commands that are timed in it, and the table's lines.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pairwise_benches::{Cost, Folder, build_test, measured, median, write_tests};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The command and its floors all start this one, and so none pays for rustup's proxy.
pub(crate) const CARGO: &str = env!("CARGO");

#[derive(clap::Args)]
pub(crate) struct Bench {
    /// Decides the numbers of values, the faults, and which features imply which.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Each figure is the median of this many runs.
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// The command to time.
    #[arg(long, default_value = "target/release/cargo-pairwise")]
    command: PathBuf,
    #[command(flatten)]
    folder: Folder,
}

impl Bench {
    /// It starts anew with each call, so a part's inputs do not depend on the parts before it.
    pub(crate) fn random(&self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.seed)
    }

    /// The sizes of `count` arguments, of 2 to 5 values.
    pub(crate) fn sizes(&self, count: usize) -> Vec<usize> {
        let mut random = self.random();
        (0..count).map(|_| random.random_range(2..=5)).collect()
    }

    /// A file of the package.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("the package")).expect("a folder");
        fs::write(path, text).expect("a file");
    }

    /// Makes `source` the package's only test, with `edit` for its first `EDIT`.
    fn write_test(&self, source: &str, edit: usize) {
        let source = source.replacen("EDIT", &edit.to_string(), 1).replace("EDIT", "0");
        let source = format!("#![allow(unused)]\nuse pairwise::*;\n{source}");
        write_tests(self.folder.path(), &[("subject", &source)]);
    }

    /// Builds `source`, and returns its binary. The records of the last one are removed.
    pub(crate) fn build(&self, source: &str) -> PathBuf {
        _ = fs::remove_dir_all(self.path("target/pairwise"));
        self.write_test(source, 0);
        build_test(self.folder.path(), "subject")
    }

    /// The cost of building `source` again after an edit.
    pub(crate) fn rebuild(&self, source: &str) -> Cost {
        self.build(source);
        let mut edit = 0;
        self.repeat(|| {
            edit += 1;
            self.write_test(source, edit);
            checked(self.program(CARGO).args(["test", "--no-run"]), "Executable")
        })
    }

    pub(crate) fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.folder.path()).env("CARGO_TARGET_DIR", self.path("target"));
        command.envs([("RUST_BACKTRACE", "0"), ("CARGO_TERM_COLOR", "never"), ("CARGO", CARGO)]);
        command
    }

    /// `cargo pairwise` with these words.
    pub(crate) fn pairwise(&self, words: &str) -> Command {
        let mut command = self.program(self.command.canonicalize().expect("the built command"));
        command.args(words.split(' '));
        command
    }

    /// The cost of a command whose output must have the `expected` text.
    pub(crate) fn time(&self, command: &mut Command, expected: &str) -> Cost {
        self.repeat(|| checked(command, expected))
    }

    pub(crate) fn repeat(&self, mut measure: impl FnMut() -> Cost) -> Cost {
        let costs: Vec<Cost> = (0..self.runs).map(|_| measure()).collect();
        let middle = |part: fn(&Cost) -> f64| median(costs.iter().map(part).collect());
        Cost {
            cpu: middle(|cost| cost.cpu),
            wall: middle(|cost| cost.wall),
            memory: middle(|cost| cost.memory),
        }
    }
}

/// Runs a command once. It must not be quick for having done something else.
pub(crate) fn checked(command: &mut Command, expected: &str) -> Cost {
    let (output, cost) = measured(command);
    let text = [output.stdout, output.stderr].concat();
    let text = String::from_utf8_lossy(&text);
    assert!(text.contains(expected), "{command:?} gave:\n{text}");
    cost
}

/// Arguments or fields named `a0`, `a1`…, whose values come from the attribute `list`.
pub(crate) fn arguments(list: &str, sizes: &[usize]) -> String {
    let argument = |(index, size)| format!("#[{list}(0..{size})] a{index}: u32, ");
    sizes.iter().enumerate().map(argument).collect()
}

pub(crate) fn print_heading() {
    println!(
        "{:52} {:>8} {:>8} {:>5}  CPU and wall over the floor's",
        "", "CPU ms", "wall ms", "MB"
    );
}

pub(crate) fn print(title: &str, cost: Cost, floor: Option<(&str, Cost)>) {
    let Cost { cpu, wall, memory } = cost;
    let memory = if memory > 0.0 { format!("{memory:.0}") } else { String::new() };
    print!("{title:52} {:8.1} {:8.1} {memory:>5}", cpu * 1e3, wall * 1e3);
    if let Some((name, floor)) = floor {
        print!("  {:5.2} {:5.2}  {name}", cpu / floor.cpu, wall / floor.wall);
    }
    println!();
}
