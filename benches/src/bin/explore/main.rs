//! Compares the plan alone, random rows, the plain black hole search and ours by the sides of
//! conditions that they reach, and times the probes.
//!
//! `cargo run -p pairwise-benches --features explore --bin explore`
//!
//! Leave out `--release`: the probes' cost is that of a debug build.

mod baselines;
mod held_out;
mod subject;
mod tuned;

use std::hint::black_box;
use std::time::Instant;

use clap::Parser;
use pairwise::__private::Probes;
use pairwise_core::executor::{Outcome, Run};
use pairwise_core::explore::{ExploreRequest, explore};
use pairwise_core::{Options, generate};

use baselines::Trial;
use subject::Subject;

#[derive(Parser)]
struct Arguments {
    /// Seeds for each subject.
    #[arg(long, default_value_t = 30)]
    seeds: u64,
    /// The first seed.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The runs that each method may make, the plan's included.
    #[arg(long, default_value_t = 2000)]
    runs: usize,
}

fn main() {
    let arguments = Arguments::parse();
    let probes = Probes::all();
    probes.watch();
    for (title, subjects) in [("tuned on", tuned::subjects()), ("held out", held_out::subjects())] {
        println!(
            "{title:12} outcomes  rows   plan  random   plain    ours  over plain  runs to match  probes"
        );
        for subject in &subjects {
            compare(subject, &probes, &arguments);
        }
        println!();
    }
    println!(
        "Means over {} seeds. `runs to match` is the runs in which ours reaches the coverage that\n\
         random rows end on, over the runs in which they reach it. `probes` is probed over plain time.",
        arguments.seeds
    );
}

fn compare(subject: &Subject, probes: &Probes, arguments: &Arguments) {
    let (mut rows, mut reached, mut to_match, mut entered) = (0, [0; 4], [0; 2], Vec::new());
    for seed in arguments.seed..arguments.seed + arguments.seeds {
        let options = &Options { seed, ..Options::default() };
        let plan = &generate(&subject.model, options).expect("the subject has a plan").rows;
        let trial = || Trial::new(subject, probes, arguments.runs, seed);
        let (mut random, mut plain, mut ours) = (trial(), trial(), trial());
        baselines::random_rows(&mut random, plan);
        baselines::black_hole(&mut plain, plan);
        let (model, branches, budget) = (&subject.model, &probes.branches[..], arguments.runs);
        let search = ExploreRequest { model, options, plan, left_out: &[], branches, budget };
        let mut run = |row: &[usize]| Run { outcome: Outcome::Passed, reached: ours.run(row) };
        explore(search, &mut run).expect("the model is sound");

        rows += plan.len();
        let ends =
            [random.curve[plan.len().min(budget) - 1], random.end(), plain.end(), ours.end()];
        reached = std::array::from_fn(|method| reached[method] + ends[method]);
        to_match[0] += ours.runs_to(random.end());
        to_match[1] += random.runs_to(random.end());
        entered = ours.seen;
    }
    let mean = |sum: usize| sum as f64 / arguments.seeds as f64;
    let [plan, random, plain, ours] = reached.map(mean);
    println!(
        "{:12} {:8} {:5.0} {plan:6.1} {random:7.1} {plain:7.1} {ours:7.1} {:+10.1}% {:>14} {:6.2}x",
        subject.name,
        sides_of(&entered, probes),
        mean(rows),
        100.0 * (ours / plain - 1.0),
        format!(
            "{:.0}/{:.0} {:.2}",
            mean(to_match[0]),
            mean(to_match[1]),
            mean(to_match[0]) / mean(to_match[1])
        ),
        slowdown(subject, probes)
    );
}

/// The number of sides in the marked item that `seen` are of.
fn sides_of(seen: &[bool], probes: &Probes) -> usize {
    let units: Vec<usize> =
        probes.branches.iter().flat_map(|branch| vec![branch.unit; branch.sides]).collect();
    let unit = seen.iter().position(|&seen| seen).map(|side| units[side]);
    units.iter().filter(|&&other| Some(other) == unit).count()
}

/// On the plan's rows, which are few enough for the processor to predict every branch: that makes
/// the plain code as fast as it can be.
fn slowdown(subject: &Subject, probes: &Probes) -> f64 {
    let plan = generate(&subject.model, &Options::default()).expect("the subject has a plan");
    let inputs: Vec<Vec<i64>> = plan.rows.iter().map(|row| subject.inputs(row)).collect();
    let time = |program: subject::Program| {
        let started = Instant::now();
        inputs.iter().for_each(|inputs| {
            // The plainest loop, so that it adds as little as it can to both sides.
            let (inputs, mut left) = (black_box(&inputs[..]), 200);
            while left > 0 {
                program(inputs);
                left -= 1;
            }
        });
        started.elapsed().as_secs_f64()
    };
    let (mut probed, mut plain) = (f64::MAX, f64::MAX);
    for _ in 0..50 {
        (probed, plain) = (probed.min(time(subject.probed)), plain.min(time(subject.plain)));
    }
    probes.take();
    probed / plain
}
