//! Plants faults in seeded models, and judges the causes that are found for them.
//!
//! `cargo run --release -p pairwise-benches --bin causes`

mod judge;
mod shapes;
mod subject;

use std::time::{Duration, Instant};

use clap::Parser;
use judge::{Verdict, judge};
use pairwise_core::causes::{Finding, Question, find};
use pairwise_report::description::{Description, Parameter, Value};
use shapes::{HELD_OUT, Shape, TUNED};
use subject::Subject;

#[derive(Parser)]
struct Arguments {
    /// Suites for each shape. Half of them have rules.
    #[arg(long, default_value_t = 100)]
    trials: u64,
    /// The first suite's seed.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The extra runs allowed.
    #[arg(long, default_value_t = 20_000)]
    runs: usize,
    /// Use the shapes that the search was not tuned on.
    #[arg(long)]
    held_out: bool,
    /// Print each suite's findings.
    #[arg(long)]
    show: bool,
    /// Only the shapes whose name contains this.
    #[arg(default_value = "")]
    filter: String,
}

struct Trial {
    verdict: Verdict,
    runs: usize,
    time: Duration,
}

fn main() {
    let arguments = Arguments::parse();
    println!(
        "{:32} false explained short green first causes  runs    ms us/run",
        "% of suites; means"
    );
    let (mut steady, mut flaky) = (Vec::new(), Vec::new());
    for &shape in if arguments.held_out { HELD_OUT } else { TUNED } {
        if shape.name.contains(&arguments.filter) {
            let seeds = arguments.seed..arguments.seed + arguments.trials;
            let mut trials: Vec<Trial> = seeds.map(|seed| trial(shape, seed, &arguments)).collect();
            print_line(shape.name, &trials);
            if shape.rates == (1.0, 0.0) { &mut steady } else { &mut flaky }.append(&mut trials);
        }
    }
    print_line("all steady faults", &steady);
    print_line("all flaky bodies", &flaky);
}

fn trial(shape: Shape, seed: u64, arguments: &Arguments) -> Trial {
    let mut subject = Subject::new(shape, seed, arguments.runs);
    let (model, scales, cases) =
        (subject.model.clone(), subject.scales.clone(), subject.cases.clone());
    let start = Instant::now();
    let question = Question { model: &model, scales: &scales, cases: &cases, known: &[] };
    let findings = find(&question, &mut subject).expect("the model is sound");
    let time = start.elapsed();
    let verdict = judge(&subject, &findings);
    if arguments.show {
        let Verdict { is_false, is_short, is_green, is_first_right, .. } = verdict;
        println!(
            "seed {seed}: sizes {:?}, planted {:?}, {} runs, false {is_false}, short {is_short}, green {is_green}, first {is_first_right}",
            model.sizes(),
            subject.cells,
            subject.runs,
        );
        show(&subject, &findings);
    }
    Trial { verdict, runs: subject.runs, time }
}

fn show(subject: &Subject, findings: &[Finding]) {
    let mut suite = Description::new(subject.model.clone());
    for (p, size) in subject.model.sizes().into_iter().enumerate() {
        let values = (0..size)
            .map(|value| Value { source: value.to_string(), ..Value::default() })
            .collect();
        suite.parameters.push(Parameter {
            name: format!("p{p}"),
            values,
            scale: subject.scales[p].clone(),
            within: None,
        });
    }
    for Finding { formula, standing, .. } in findings {
        let text = formula.as_ref().map(|formula| pairwise_report::formula::text(&suite, formula));
        println!("  {standing:?}: {}", text.unwrap_or_default());
    }
}

fn print_line(name: &str, trials: &[Trial]) {
    if trials.is_empty() {
        return;
    }
    let mean =
        |of: &dyn Fn(&Trial) -> f64| trials.iter().map(of).sum::<f64>() / trials.len() as f64;
    let percent = |is: fn(&Verdict) -> bool| mean(&|trial| 100.0 * f64::from(is(&trial.verdict)));
    let (runs, seconds) =
        (mean(&|trial| trial.runs as f64), mean(&|trial| trial.time.as_secs_f64()));
    println!(
        "{name:32} {:5.2} {:9.2} {:5.1} {:5.1} {:5.1} {:6.2} {runs:5.0} {:5.1} {:6.1}",
        percent(|verdict| verdict.is_false),
        mean(&|trial| 100.0 * trial.verdict.explained),
        percent(|verdict| verdict.is_short),
        percent(|verdict| verdict.is_green),
        percent(|verdict| verdict.is_first_right),
        mean(&|trial| trial.verdict.causes as f64),
        seconds * 1e3,
        seconds * 1e6 / runs.max(1.0),
    );
}
