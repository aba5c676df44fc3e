//! Plants faults in seeded models, and has our diagnosis, OFOT and FIC find them.
//!
//! `cargo run --release -p pairwise-benches --bin diagnosis`

mod peers;
mod subject;

use clap::Parser;
use pairwise_core::Combination;
use pairwise_core::diagnosis::{Purpose, diagnose};
use subject::{Scenario, Subject};

#[derive(Parser)]
struct Arguments {
    /// Trials for each line of the table.
    #[arg(long, default_value_t = 300)]
    trials: u64,
    /// The first trial's seed.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Only the lines whose name contains this.
    #[arg(default_value = "")]
    filter: String,
}

/// One method's results over a scenario's trials.
#[derive(Default)]
struct Score {
    exact: u64,
    wrong: u64,
    runs: [u64; 4],
}

impl Score {
    fn add(&mut self, subject: &Subject, causes: &[Combination]) {
        let wrong = causes.iter().any(|cause| !subject.is_cause(cause));
        self.wrong += u64::from(wrong);
        self.exact += u64::from(!wrong && subject.all_named(causes));
    }

    /// Runs our diagnosis. With `hurried`, time is up when the first claim is to be challenged.
    fn add_ours(&mut self, mut subject: Subject, hurried: bool) {
        let (model, cases) = (subject.model.clone(), subject.cases.clone());
        let found = diagnose(&model, &cases, &[], &mut |row, purpose| {
            if hurried && matches!(purpose, Purpose::Challenge | Purpose::Sweep) {
                return None;
            }
            self.runs[purpose as usize] += 1;
            Some(subject.run(row))
        });
        let causes = found.expect("the model is sound").causes;
        self.add(&subject, &causes.into_iter().map(|cause| cause.combination).collect::<Vec<_>>());
    }

    fn add_peer(&mut self, mut subject: Subject, method: peers::Method) {
        let (causes, runs) = peers::diagnose(&mut subject, method);
        self.runs[Purpose::Search as usize] += runs;
        self.add(&subject, &causes);
    }
}

fn main() {
    let Arguments { trials, seed, filter } = Arguments::parse();
    println!("exact and wrong: % of {trials} trials; the other columns: mean extra runs");
    println!("hurried: ours, with time up before the challenge and the sweep\n");
    println!(
        "{:44} | {:>5} {:>5} {:>6} {:>7} {:>9} {:>5} | {:^11} | {:^17} | {:^17}",
        "", "exact", "wrong", "search", "control", "challenge", "sweep", "hurried", "OFOT", "FIC"
    );
    for scenario in scenarios().into_iter().filter(|line| line.to_string().contains(&filter)) {
        let [mut ours, mut hurried, mut ofot, mut fic] = <[Score; 4]>::default();
        for trial in seed..seed + trials {
            let subject = Subject::new(&scenario, trial);
            ours.add_ours(subject.clone(), false);
            hurried.add_ours(subject.clone(), true);
            ofot.add_peer(subject.clone(), peers::one_factor_at_a_time);
            fic.add_peer(subject, peers::fic);
        }
        let percent = |count: u64| 100.0 * count as f64 / trials as f64;
        let shares =
            |score: &Score| format!("{:5.1} {:5.1}", percent(score.exact), percent(score.wrong));
        let runs = |score: &Score, purpose| score.runs[purpose as usize] as f64 / trials as f64;
        println!(
            "{:44} | {} {:6.2} {:7.2} {:9.2} {:5.1} | {} | {} {:5.1} | {} {:5.1}",
            scenario.to_string(),
            shares(&ours),
            runs(&ours, Purpose::Search),
            runs(&ours, Purpose::Control),
            runs(&ours, Purpose::Challenge),
            runs(&ours, Purpose::Sweep),
            shares(&hurried),
            shares(&ofot),
            runs(&ofot, Purpose::Search),
            shares(&fic),
            runs(&fic, Purpose::Search),
        );
    }
}

fn scenarios() -> Vec<Scenario> {
    let mut scenarios = Vec::new();
    for rules in [false, true] {
        let mut add = |faults, lone, noise| scenarios.push(Scenario { faults, rules, lone, noise });
        for lone in [false, true] {
            for faults in [&[1], &[2], &[3], &[4]] {
                add(&faults[..], lone, 0.0);
            }
        }
        add(&[2, 2, 2], false, 0.0);
        for lone in [false, true] {
            add(&[2], lone, 0.1);
            add(&[], lone, 0.1);
            add(&[], lone, 0.5);
        }
        add(&[2, 2, 2], false, 0.1);
    }
    scenarios
}
