//! What a suite that is planned when it runs costs, in a debug build: its plan, and its cases
//! against as many plain tests.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use pairwise_benches::{build_test, median, timed, write_tests};

const ROUNDS: usize = 15;

/// A suite with an empty body, whose arguments have lists of these sizes.
fn suite(name: &str, sizes: &[usize], rules: &str) -> String {
    let argument =
        |(index, size)| format!("#[values_from(0..{size})] _{}: u32", (b'a' + index as u8) as char);
    let arguments: Vec<String> = sizes.iter().enumerate().map(argument).collect();
    format!("#[pairwise::pairwise_test]\n{rules}\nfn {name}({}) {{}}\n", arguments.join(", "))
}

/// The median wall and CPU milliseconds of a run.
fn measure(binary: &Path, filter: &str, case: &str) -> (f64, f64) {
    let (mut wall, mut cpu) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let started = Instant::now();
        let (output, seconds) =
            timed(Command::new(binary).args(["-q", filter]).env("PAIRWISE_CASE", case));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        wall.push(started.elapsed().as_secs_f64() * 1e3);
        cpu.push(seconds * 1e3);
    }
    (median(wall), median(cpu))
}

fn main() {
    const MIXED: [usize; 12] = [5, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 2];
    const RULES: &str =
        "#[exclude(_a > _b + _c)] #[exclude(_d == 0 && _e == 1)] #[require(_f != _g || _h == 0)]";
    let plans = [
        ("twos", &[2; 12][..], ""),
        ("threes", &[3; 12], ""),
        ("fours", &[4; 12], ""),
        ("tens", &[10; 12], ""),
        ("mixed", &MIXED, ""),
        ("ruled", &MIXED, RULES),
    ];
    let runs = [
        ("one_list", &[2000][..], ""),
        ("two_lists", &[50, 40], ""),
        ("twelve_lists", &[50, 40, 4, 3, 3, 3, 3, 2, 2, 2, 2, 2], ""),
    ];
    let suites: String =
        plans.iter().chain(&runs).map(|(name, sizes, rules)| suite(name, sizes, rules)).collect();
    let suites = suites
        + "#[pairwise::pairwise_test] \
           fn computed(#[values_from((0..2000).map(|n| n.to_string()))] _a: String) {}";
    let plain: String = (0..2000).map(|test| format!("#[test] fn plain_{test}() {{}}\n")).collect();
    let package = tempfile::tempdir().expect("a folder");
    write_tests(package.path(), &[("suites", &suites), ("plain", &plain)]);
    let (suites, plain) =
        (build_test(package.path(), "suites"), build_test(package.path(), "plain"));

    println!("A process that plans 12 arguments and runs one case:");
    for (name, ..) in plans {
        println!("  {name:12} {:5.0} ms of CPU", measure(&suites, &format!("{name}::"), "1").1);
    }
    let (plain_wall, plain_cpu) = measure(&plain, "plain", "");
    println!(
        "2,000 plain tests: {plain_wall:.0} ms, and {plain_cpu:.0} ms of CPU. 2,000 cases, with their plan:"
    );
    for name in runs.map(|run| run.0).into_iter().chain(["computed"]) {
        let (wall, cpu) = measure(&suites, &format!("{name}::"), "");
        let planning = measure(&suites, &format!("{name}::"), "1").1;
        let (wall_ratio, cpu_ratio) = (wall / plain_wall, cpu / plain_cpu);
        println!(
            "  {name:12} {wall:4.0} ms ({wall_ratio:.2}), {cpu:4.0} ms of CPU ({cpu_ratio:.2}), of which {planning:.0} to plan"
        );
    }
}
