//! The searches for causes and beyond the plan, through each of their interfaces.

use std::time::Instant;

use pairwise_benches::Cost;
use pairwise_core::causes::{CaseOutcome, Question, Standing, find};
use pairwise_core::executor::{Allowance, Executor, Outcome, Run, Sharing};
use pairwise_core::explore::{ExploreRequest, explore};
use pairwise_core::{Model, Options, Row, Scale, generate};
use rand::seq::SliceRandom;

use crate::bench::{Bench, arguments, checked, print};

/// About what the default time allows a trivial body.
const EXTRA_RUNS: usize = 100_000;

/// Fails the rows in which one parameter is 1 and another is not 0.
struct Fault {
    parameters: [usize; 2],
    left: usize,
}

impl Fault {
    fn outcome(&self, row: &[usize]) -> Outcome {
        let [first, second] = self.parameters;
        if row[first] == 1 && row[second] != 0 { Outcome::Failed(0) } else { Outcome::Passed }
    }
}

impl Executor for Fault {
    fn run(&mut self, rows: &[Row], _: Sharing) -> Vec<Run> {
        let rows = &rows[..rows.len().min(self.left)];
        self.left -= rows.len();
        rows.iter().map(|row| self.outcome(row).into()).collect()
    }

    fn allowance(&self) -> Allowance {
        Allowance { rows: self.left, processes: self.left }
    }
}

pub(crate) fn causes(bench: &Bench) {
    let shapes = [
        ("12 arguments", bench.sizes(12)),
        ("120 arguments", bench.sizes(120)),
        ("4 arguments of 5 values", vec![5; 4]),
        ("4 arguments of 50 values", vec![50; 4]),
    ];
    for (name, sizes) in shapes {
        let mut picked = Vec::from_iter(0..sizes.len());
        picked.shuffle(&mut bench.random());
        let parameters @ [first, second] = [picked[0], picked[1]];
        let binary = bench.build(&format!(
            "#[pairwise_test] fn suite({}) {{ assert!(a{first} != 1 || a{second} == 0) }}",
            arguments("range", &sizes)
        ));
        let cost = bench.time(&mut bench.program(&binary), "cause:");
        let mut cases_only = bench.program(&binary);
        let cases_only = bench.time(cases_only.env("PAIRWISE_DIAGNOSE", "off"), "FAILED");
        print(&format!("causes in a run, {name}"), cost, Some(("the cases alone", cases_only)));
        from_outside(bench, name);

        let scale = |&size: &usize| Scale::Integers((0..size as i128).collect());
        let scales: &Vec<Scale> = &sizes.iter().map(scale).collect();
        let (model, fault) = (&Model::new(sizes), || Fault { parameters, left: EXTRA_RUNS });
        let case =
            |row: Row| CaseOutcome { outcome: Some(fault().outcome(&row)), row, explain: true };
        let cases: &Vec<CaseOutcome> = &plan(model).into_iter().map(case).collect();
        let cost = in_process(bench, || {
            let found = find(&Question { model, scales, cases, known: &[] }, &mut fault());
            assert!(matches!(found.expect("a sound model")[0].standing, Standing::Cause(_)));
        });
        print(&format!("causes::find, {name}"), cost, None);
    }
}

/// Many failures at once: of one suite's cases, and of suites.
pub(crate) fn failures(bench: &Bench) {
    let suite = |index: usize, arguments: &str| {
        format!("#[pairwise_test] fn suite_{index}({arguments}) {{ assert!(a0 <= a1) }}\n")
    };
    let cases = |side| suite(0, &arguments("values_from", &[side, side, 2, 2]));
    let suites = |count| (0..count).map(|at| suite(at, &arguments("range", &bench.sizes(4))));
    for (name, source) in [
        ("half of 2,025 cases fail", cases(45)),
        ("half of 20,164 cases fail", cases(142)),
        ("10 suites fail", suites(10).collect()),
        ("100 suites fail", suites(100).collect()),
    ] {
        let binary = bench.build(&source);
        let cost = bench.time(&mut bench.program(&binary), "cause:");
        print(&format!("causes in a run, {name}"), cost, None);
        from_outside(bench, name);
    }
}

/// What the command makes of the last run's failures.
fn from_outside(bench: &Bench, name: &str) {
    for words in ["diagnose", "report --format html"] {
        print(&format!("{words}, {name}"), bench.time(&mut bench.pairwise(words), "cause:"), None);
    }
}

pub(crate) fn exploration(bench: &Bench) {
    for (width, budget) in [(12, 2000), (12, 20_000), (120, 2000)] {
        let (sizes, name) = (bench.sizes(width), format!("{width} arguments, {budget} runs"));
        let arguments = arguments("range", &sizes);
        let binary = bench
            .build(&format!("#[pairwise_test(explore = {budget})] fn suite({arguments}) {{}}"));
        let cost = bench.repeat(|| checked(bench.program(&binary).arg("explore"), "was complete"));
        print(&format!("explore in a run, {name}"), cost, None);

        let (model, options) = (&Model::new(sizes), &Options::default());
        let plan = &plan(model);
        let cost = in_process(bench, || {
            let search =
                ExploreRequest { model, options, plan, left_out: &[], branches: &[], budget };
            explore(search, &mut |_: &[usize]| Outcome::Passed).expect("a sound model");
        });
        print(&format!("explore::explore, {name}"), cost, None);
    }
}

fn plan(model: &Model) -> Vec<Row> {
    generate(model, &Options::default()).expect("a sound model").rows
}

/// The cost of work on this thread, without its memory.
fn in_process(bench: &Bench, work: impl Fn()) -> Cost {
    let cpu = || {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: it only writes to the value that it is given.
        unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
        time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
    };
    bench.repeat(|| {
        let (before, started) = (cpu(), Instant::now());
        work();
        Cost { cpu: cpu() - before, wall: started.elapsed().as_secs_f64(), memory: 0.0 }
    })
}
