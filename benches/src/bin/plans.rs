//! The size of plans and the time that they take: through the command beside PICT, and through the
//! core's API from small models to ones ten times as wide.
//!
//! Build the command first: `cargo build --release -p cargo-pairwise`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use clap::Parser;
use pairwise_benches::{geometric_mean, timed};
use pairwise_core::{Checker, Condition, Effort, Method, Model, Row, generate, measure};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

#[derive(Parser)]
struct Options {
    /// The command to time
    #[arg(long, default_value = "target/release/cargo-pairwise")]
    command: PathBuf,
    /// A folder of `.pict` models, used at strength 2 in place of seeded ones. If it has a
    /// `reference.tsv`, that file's columns `model`, `strength` and `best_known` decide instead.
    #[arg(long)]
    corpus: Option<PathBuf>,
    /// A PICT binary to run on the same models
    #[arg(long)]
    pict: Option<PathBuf>,
    /// Makes other models
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Also run `--effort thorough`, which takes minutes
    #[arg(long)]
    thorough: bool,
    /// Time the core's API only. Without `--release`, that is the generator as the macro runs it.
    #[arg(long)]
    core_only: bool,
}

struct Subject {
    path: PathBuf,
    strength: usize,
    best_known: Option<f64>,
}

fn main() {
    let options = Options::parse();
    let random = || Random::seed_from_u64(options.seed);
    if !options.core_only {
        let scratch = tempfile::tempdir().expect("a scratch folder");
        let subjects =
            options.corpus.as_deref().map_or_else(|| seeded(scratch.path(), &mut random()), corpus);
        compare_commands(&options, &subjects);
    }
    if options.corpus.is_none() {
        time_features(options.seed);
        weigh_first_quarters(&mut random());
    }
}

/// `count` parameters of 2 to 6 values, and up to `rules` forbidden pairs and triples.
fn model(random: &mut Random, count: usize, rules: usize) -> (Model, Vec<Vec<(usize, usize)>>) {
    let mut model = Model::new((0..count).map(|_| random.random_range(2..=6)));
    let (sizes, mut forbidden) = (model.sizes(), Vec::new());
    for _ in 0..rules {
        let first = random.random_range(0..count - 2);
        let second = random.random_range(first + 1..count - 1);
        let parameters = [first, second, random.random_range(second + 1..count)];
        let length = random.random_range(2..=3);
        let cells: Vec<_> =
            parameters[..length].iter().map(|&p| (p, random.random_range(0..sizes[p]))).collect();
        model.rules.push(!Condition::has_values(&cells));
        match Checker::new(&model) {
            Ok(_) => forbidden.push(cells),
            Err(_) => drop(model.rules.pop()),
        }
    }
    (model, forbidden)
}

fn seeded(folder: &Path, random: &mut Random) -> Vec<Subject> {
    let mut subjects = Vec::new();
    for (index, count) in [4, 5, 6, 8, 10, 12, 16, 20, 30, 60].repeat(4).into_iter().enumerate() {
        let (model, forbidden) = model(random, count, if index < 20 { 0 } else { count / 2 });
        let mut text = String::new();
        for (parameter, size) in model.sizes().into_iter().enumerate() {
            let values: Vec<String> = (0..size).map(|value| value.to_string()).collect();
            writeln!(text, "P{parameter}: {}", values.join(", ")).unwrap();
        }
        for cells in forbidden {
            let terms: Vec<String> =
                cells.iter().map(|(p, value)| format!("[P{p}] <> {value}")).collect();
            writeln!(text, "{};", terms.join(" OR ")).unwrap();
        }
        let path = folder.join(format!("{index}.pict"));
        std::fs::write(&path, text).expect("a scratch file");
        for strength in 2..=if count <= 20 { 3 } else { 2 } {
            subjects.push(Subject { path: path.clone(), strength, best_known: None });
        }
    }
    subjects
}

fn corpus(folder: &Path) -> Vec<Subject> {
    let Ok(mut table) =
        csv::ReaderBuilder::new().delimiter(b'\t').from_path(folder.join("reference.tsv"))
    else {
        let paths =
            folder.read_dir().expect("the corpus folder").map(|entry| entry.unwrap().path());
        let models = paths.filter(|path| path.extension().is_some_and(|ending| ending == "pict"));
        return models.map(|path| Subject { path, strength: 2, best_known: None }).collect();
    };
    let subject = |row: std::collections::HashMap<String, String>| Subject {
        path: folder.join(&row["model"]),
        strength: row["strength"].parse().expect("a strength"),
        best_known: row.get("best_known").and_then(|rows| rows.parse().ok()),
    };
    table.deserialize().map(|row| subject(row.expect("a row of reference.tsv"))).collect()
}

/// The rows and CPU seconds for each subject, or `None` where there was no plan within 30 seconds.
fn run_all(program: &Path, arguments: &[&str], subjects: &[Subject]) -> Vec<Option<(f64, f64)>> {
    let run = |subject: &Subject| {
        let mut command = Command::new("timeout");
        command
            .arg("30")
            .arg(program)
            .args(arguments)
            .arg(&subject.path)
            .arg(format!("/o:{}", subject.strength));
        let (output, seconds) = timed(&mut command);
        let lines = output.stdout.iter().filter(|&&byte| byte == b'\n').count();
        output.status.success().then_some((lines as f64 - 1.0, seconds))
    };
    subjects.iter().map(run).collect()
}

fn compare_commands(options: &Options, subjects: &[Subject]) {
    let efforts =
        Effort::ALL.into_iter().filter(|&effort| effort != Effort::Thorough || options.thorough);
    let choices = efforts
        .map(|effort| ["--effort", effort.name()])
        .chain(Method::ALL[1..].iter().map(|method| ["--method", method.name()]));
    let run = |[option, name]: [&'static str; 2]| {
        (name, run_all(&options.command, &["generate", option, name], subjects))
    };
    let mut results: Vec<_> = choices.map(run).collect();
    results.extend(options.pict.iter().map(|pict| ("PICT", run_all(pict, &[], subjects))));

    println!("Rows over the best known (else over the fewest here), and against the last line");
    println!(
        "{:18} {:>6} {:>7} {:>7} {:>8} {:>7} {:>7}",
        "", "plans", "t = 2", "t > 2", "CPU s", "rows", "CPU"
    );
    let fewest = |index: usize| {
        results.iter().filter_map(|(_, runs)| Some(runs[index]?.0)).fold(f64::MAX, f64::min)
    };
    let reference = &results[results.len() - 1].1;
    for (name, runs) in &results {
        let (mut sizes, mut relative, mut seconds) = ([vec![], vec![]], vec![], [0.0; 3]);
        for (index, subject) in subjects.iter().enumerate() {
            let Some((rows, cpu)) = runs[index] else { continue };
            sizes[usize::from(subject.strength > 2)]
                .push(rows / subject.best_known.unwrap_or(fewest(index)));
            seconds[0] += cpu;
            if let Some((their_rows, their_cpu)) = reference[index] {
                relative.push(rows / their_rows);
                seconds[1] += cpu;
                seconds[2] += their_cpu;
            }
        }
        let (plans, [pairs, higher]) =
            (runs.iter().flatten().count(), sizes.map(|sizes| geometric_mean(&sizes)));
        let (rows, cpu) = (geometric_mean(&relative), seconds[1] / seconds[2]);
        println!(
            "{name:18} {plans:6} {pairs:7.3} {higher:7.3} {:8.2} {rows:7.3} {cpu:7.3}",
            seconds[0]
        );
    }
}

fn plan(model: &Model, method: Method, effort: Effort) -> Vec<Row> {
    let options = pairwise_core::Options { method, effort, ..Default::default() };
    generate(model, &options).expect("a seeded model has a plan").rows
}

fn weigh(model: &mut Model, random: &mut Random) {
    model
        .parameters
        .iter_mut()
        .flatten()
        .for_each(|value| value.weight = random.random_range(1..=10).into());
}

fn time_features(seed: u64) {
    let widths = if cfg!(debug_assertions) { &[12, 120][..] } else { &[12, 120, 200, 2000] };
    println!("\nThe core: rows in milliseconds, for {widths:?} parameters");
    let (auto, normal) = (Method::Auto, Effort::Normal);
    let mut lines = vec![("quick", auto, Effort::Quick)];
    lines.extend(["normal", "rules", "weights", "invalid"].map(|name| (name, auto, normal)));
    lines.extend(Method::ALL[1..].iter().map(|&method| (method.name(), method, normal)));

    for (name, method, effort) in lines {
        print!("{name:18}");
        for &count in
            widths.iter().filter(|&&count| count <= 120 || matches!(name, "quick" | "normal"))
        {
            let random = &mut Random::seed_from_u64(seed);
            let mut model = model(random, count, if name == "rules" { count / 2 } else { 0 }).0;
            match name {
                "weights" => weigh(&mut model, random),
                "invalid" => {
                    model.parameters.iter_mut().for_each(|values| values[0].invalid = true)
                }
                _ => {}
            }
            let start = Instant::now();
            let rows = plan(&model, method, effort);
            print!(" {:6} in {:7.1}", rows.len(), start.elapsed().as_secs_f64() * 1e3);
            assert!(measure(&model, &rows).unwrap().missing.is_empty(), "{name} misses a pair");
        }
        println!();
    }
}

/// The first quarter of `auto`'s rows, against as many of `ipo`'s with the largest sums of weights.
fn weigh_first_quarters(random: &mut Random) {
    let mut ratios = Vec::new();
    for count in (4..14).cycle().take(200) {
        let mut model = model(random, count, 0).0;
        weigh(&mut model, random);
        let [ours, mut theirs] =
            [Method::Auto, Method::Ipo].map(|method| plan(&model, method, Effort::Normal));
        let sum = |row: &Row| {
            row.iter().zip(&model.parameters).map(|(&v, values)| values[v].weight).sum::<f64>()
        };
        theirs.sort_by(|a, b| sum(b).total_cmp(&sum(a)));
        let covered = |rows: &[Row]| -> f64 {
            let coverage = measure(&model, &rows[..ours.len().div_ceil(4)]).unwrap();
            coverage.rows.iter().map(|row| row.new_weight).sum()
        };
        ratios.push(covered(&ours) / covered(&theirs));
    }
    let (behind, least) = (
        ratios.iter().filter(|&&ratio| ratio < 1.0).count(),
        ratios.iter().copied().fold(f64::MAX, f64::min),
    );
    println!(
        "\nWeight in the first quarter, auto over ipo: {:.3} in the mean; behind on {behind} of {}, at worst {least:.3}",
        geometric_mean(&ratios),
        ratios.len()
    );
}
