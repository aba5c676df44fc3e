//! Plans of large models through the command, each checked by `measure`, beside SamplingCA.
//!
//! Build the command first: `cargo build --release -p cargo-pairwise`.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;
use pairwise_benches::{geometric_mean, timed};

#[derive(Parser)]
struct Options {
    /// A folder of `.pict` models. Its `reference.tsv` has the columns `model` (a file's stem),
    /// `strength` and `best_published`.
    corpus: PathBuf,
    /// The command to time
    #[arg(long, default_value = "target/release/cargo-pairwise")]
    command: PathBuf,
    /// The efforts to run
    #[arg(long, value_delimiter = ',', default_value = "quick,normal,thorough")]
    efforts: Vec<String>,
    /// A SamplingCA binary, for the models at strength 2. Their parameters must be `V1`, `V2` and so
    /// on, with the values 0 and 1, and each rule a line such as `[V1]=0 OR [V7]=1;`.
    #[arg(long)]
    sampling_ca: Option<PathBuf>,
    /// The seconds after which SamplingCA is stopped
    #[arg(long, default_value = "60")]
    patience: String,
}

fn main() {
    let options = Options::parse();
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let table =
        csv::ReaderBuilder::new().delimiter(b'\t').from_path(options.corpus.join("reference.tsv"));
    let mut ratios = vec![Vec::new(); options.efforts.len()];
    println!("Rows and CPU seconds at {:?}", options.efforts);
    for line in table.expect("reference.tsv").deserialize() {
        let line: HashMap<String, String> = line.expect("a line of reference.tsv");
        let (name, strength) = (&line["model"], &line["strength"]);
        let model = options.corpus.join(format!("{name}.pict"));
        let best: f64 = line["best_published"].parse().expect("a number of rows");
        print!("{name:20} best {best:5}");
        for (effort, ratios) in options.efforts.iter().zip(&mut ratios) {
            let (rows, seconds) =
                checked_plan(&options.command, &model, strength, effort, scratch.path());
            ratios.push(rows as f64 / best);
            print!(" | {rows:5} in {seconds:6.2}");
        }
        if let Some(peer) = options.sampling_ca.as_ref().filter(|_| strength == "2") {
            match sample(peer, &options.patience, &model, scratch.path()) {
                (Some(rows), seconds) => print!(" | SamplingCA {rows} in {seconds:.2}"),
                (None, seconds) => print!(" | SamplingCA had no plan after {seconds:.2}"),
            }
        }
        println!();
    }
    for (effort, ratios) in options.efforts.iter().zip(&ratios) {
        let (mean, worst) = (geometric_mean(ratios), ratios.iter().copied().fold(0.0, f64::max));
        println!("{effort}: {mean:.3} of the best published rows, and {worst:.3} at worst");
    }
}

/// The number of rows in the command's plan, and its CPU seconds.
fn checked_plan(
    command: &Path,
    model: &Path,
    strength: &str,
    effort: &str,
    scratch: &Path,
) -> (usize, f64) {
    let (order, plan) = (format!("/o:{strength}"), scratch.join("plan.tsv"));
    let (output, seconds) =
        timed(Command::new(command).arg("generate").arg(model).args([&order, "--effort", effort]));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    fs::write(&plan, &output.stdout).expect("a scratch file");
    let measured = timed(Command::new(command).arg("measure").args([model, &plan]).arg(order)).0;
    assert!(measured.status.success(), "{}", String::from_utf8_lossy(&measured.stdout));
    (output.stdout.iter().filter(|&&byte| byte == b'\n').count() - 1, seconds)
}

/// SamplingCA's rows, if it finished, and its CPU seconds.
fn sample(peer: &Path, patience: &str, model: &Path, scratch: &Path) -> (Option<usize>, f64) {
    let text = fs::read_to_string(model).expect("the model");
    let literal = |term: &str| match term.trim_start_matches("[V").split_once("]=") {
        Some((variable, "1")) => format!("{variable} "),
        Some((variable, "0")) => format!("-{variable} "),
        _ => panic!("`{term}` is no literal"),
    };
    let clause =
        |line: &str| -> String { line.trim_end_matches(';').split(" OR ").map(literal).collect() };
    let clauses: Vec<String> =
        text.lines().filter(|line| line.starts_with('[')).map(clause).collect();
    let variables = text.lines().filter(|line| line.starts_with('V')).count();
    let (formula, plan) = (scratch.join("model.cnf"), scratch.join("sample.txt"));
    let dimacs = format!("p cnf {variables} {}\n{}0\n", clauses.len(), clauses.join("0\n"));
    fs::write(&formula, dimacs).expect("a scratch file");

    let mut command = Command::new("timeout");
    // Its simplifier is a separate program, which its sources do not build.
    command.arg(patience).arg(peer).args(["-use_formula_simplification", "0"]);
    command.arg("-input_cnf_path").arg(formula).arg("-output_testcase_path").arg(&plan);
    let (output, seconds) = timed(&mut command);
    let rows = || fs::read_to_string(&plan).expect("its plan").lines().count();
    (output.status.success().then(rows), seconds)
}
