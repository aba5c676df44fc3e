//! Suites that pass: what they cost to build, run, list, lock and report.

use std::fs;
use std::path::Path;

use pairwise_benches::Cost;
use rand::RngExt;

use crate::bench::{Bench, CARGO, arguments, checked, print};

const PASSED: &str = "test result: ok";
const BODY: &str = "{ std::hint::black_box(EDIT); }";

fn suite(index: usize, arguments: &str) -> String {
    format!("#[pairwise_test] fn suite_{index}({arguments}) {BODY}\n")
}

fn plain_tests(count: usize) -> String {
    let tests = (0..count).map(|index| format!("#[test] fn plain_{index}() {{ body() }}\n"));
    format!("fn body() {BODY}\n{}", tests.collect::<String>())
}

pub(crate) fn structs(bench: &Bench) {
    for (suites, width) in [(1, 12), (1, 120), (4, 12), (40, 12)] {
        let fields = arguments("range", &bench.sizes(width));
        let taking = |arguments| (0..suites).map(|at| suite(at, arguments)).collect::<String>();
        let shared = format!("#[derive(Domain)] struct Config {{ {fields} }}\n");
        print(
            &format!("rebuild, a struct of {width} fields taken by {suites}"),
            bench.rebuild(&(shared + &taking("config: Config"))),
            Some(("as arguments", bench.rebuild(&taking(&fields)))),
        );
    }
    for depth in [3, 30] {
        let level = |at| {
            let inner = if at + 1 < depth { format!("Level{}", at + 1) } else { "bool".into() };
            format!(
                "#[derive(Domain)] enum Level{at} {{ End, More {{ on: bool, inner: {inner} }} }}\n"
            )
        };
        let source = (0..depth).map(level).collect::<String>() + &suite(0, "top: Level0");
        print(&format!("rebuild, enums {depth} deep"), bench.rebuild(&source), None);
    }
}

pub(crate) fn files(bench: &Bench) {
    for count in [30, 300, 3000] {
        _ = fs::remove_dir_all(bench.path("data"));
        (0..count).for_each(|at| bench.write(&format!("data/{}/input_{at}.txt", at % 10), "text"));
        let sources =
            [plain_tests(count), suite(0, r#"#[files("data/**/*.txt")] path: std::path::PathBuf"#)];
        let [floor, ours] = sources.map(|source| {
            let binary = bench.build(&source);
            [bench.rebuild(&source), run(bench, &binary), run_apart(bench, &binary)]
        });
        for (at, what) in ["rebuild", "run", "a process for one case"].into_iter().enumerate() {
            print(&format!("{what}, {count} files"), ours[at], Some(("plain tests", floor[at])));
        }
    }
}

pub(crate) fn lists(bench: &Bench) {
    for count in [200, 2000, 20_000] {
        let floor = Some(("plain tests", run(bench, &bench.build(&plain_tests(count)))));
        let side = count.isqrt();
        let computed = |ty: &str| {
            format!("#[values_from((0..{count}).map(|n| <{ty}>::from(n.to_string())))] a: {ty}")
        };
        for (name, arguments) in [
            ("one range", arguments("values_from", &[count])),
            ("12 ranges", arguments("values_from", &[vec![side; 2], bench.sizes(10)].concat())),
            ("computed Strings", computed("String")),
            // These are not plain data, so each case makes the list again.
            ("computed Rc<str>s", computed("std::rc::Rc<str>")),
        ] {
            let cost = run(bench, &bench.build(&suite(0, &arguments)));
            print(&format!("run, {count} cases of {name}"), cost, floor);
        }
    }
}

/// An `exclude` whose terms each name one row of three arguments.
pub(crate) fn rules(bench: &Bench) {
    const SIZES: [usize; 3] = [40, 40, 5];
    let constants: String = (0..SIZES[0]).map(|n| format!("const N{n}: u32 = {n};\n")).collect();
    let list = |size| (0..size).map(|n| format!("N{n},")).collect::<String>();
    let argument = |(at, size)| format!("#[values({})] a{at}: u32,", list(size));
    let arguments: String = SIZES.into_iter().enumerate().map(argument).collect();
    let named = "a0 == N{0} && a1 == N{1} && a2 == N{2}";
    for (name, option, term) in [
        ("constants", "", named),
        ("constants, at run time", "runtime", named),
        // No part of this can be answered for one argument alone.
        ("calls on all three", "runtime", "[a0, a1, a2].eq(&[{0}, {1}, {2}])"),
    ] {
        let costs = |rule: &str| {
            let source = format!(
                "{constants}#[pairwise_test({option})] {rule} fn suite({arguments}) {BODY}"
            );
            [bench.rebuild(&source), run(bench, &bench.build(&source))]
        };
        let floor = costs("");
        for count in [100, 1000] {
            let mut random = bench.random();
            let mut fill = |term: String, (at, size)| {
                term.replace(&format!("{{{at}}}"), &random.random_range(0..size).to_string())
            };
            let terms: Vec<String> = (0..count)
                .map(|_| SIZES.into_iter().enumerate().fold(term.to_owned(), &mut fill))
                .collect();
            let ours = costs(&format!("#[exclude({})]", terms.join(" || ")));
            for (at, what) in ["rebuild", "run"].into_iter().enumerate() {
                let title = format!("{what}, {count} terms of {name}");
                print(&title, ours[at], Some(("no rule", floor[at])));
            }
        }
    }
}

pub(crate) fn many(bench: &Bench) {
    for count in [40, 400] {
        let tell = |what, cost, floor| print(&format!("{what}, {count} suites"), cost, floor);
        let sizes = bench.sizes(12 * count);
        let suites = sizes.chunks(12).enumerate();
        let source: String =
            suites.map(|(at, sizes)| suite(at, &arguments("range", sizes))).collect();

        let unlocked = bench.rebuild(&source);
        let first = checked(&mut bench.pairwise("lock"), "wrote");
        tell("the first lock", first, Some(("an unlocked rebuild", unlocked)));
        tell("locked rebuild", bench.rebuild(&source), Some(("unlocked", unlocked)));

        let binary = bench.build(&source);
        let listed = bench.time(bench.program(CARGO).args(["test", "--", "--list"]), ": test");
        for (words, expected) in
            [("lock", "up to date"), ("lock --check", "up to date"), ("list", "suites")]
        {
            let cost = bench.time(&mut bench.pairwise(words), expected);
            tell(words, cost, Some(("cargo test -- --list", listed)));
        }
        let (apart, together) = (run_apart(bench, &binary), run(bench, &binary));
        for (words, expected) in [("report --check", "passed"), ("report --format html", "<html")] {
            let cost = bench.time(&mut bench.pairwise(words), expected);
            tell(words, cost, Some(("the run", together)));
        }
        fs::remove_file(bench.path("pairwise.lock")).expect("the lock file");

        let plain = bench.build(&plain_tests(test_names(bench, &binary).len()));
        tell("recorded run", together, Some(("plain tests", run(bench, &plain))));
        tell("a process for one case", apart, Some(("plain tests", run_apart(bench, &plain))));
    }
}

fn run(bench: &Bench, binary: &Path) -> Cost {
    bench.time(&mut bench.program(binary), PASSED)
}

/// The median cost of a test in a process of its own, as under nextest.
fn run_apart(bench: &Bench, binary: &Path) -> Cost {
    let names = test_names(bench, binary);
    let alone = |name: &String| {
        let mut command = bench.program(binary);
        bench.time(command.args(["--exact", name]).env("NEXTEST_RUN_ID", "1"), "ok. 1 passed")
    };
    let mut costs: Vec<Cost> = names.iter().step_by(names.len() / 30).map(alone).collect();
    costs.sort_by(|a, b| a.cpu.total_cmp(&b.cpu));
    costs[costs.len() / 2]
}

fn test_names(bench: &Bench, binary: &Path) -> Vec<String> {
    let list = bench.program(binary).args(["--list", "--format=terse"]).output().expect("a list");
    let list = String::from_utf8_lossy(&list.stdout);
    list.lines().map(|line| line.trim_end_matches(": test").to_owned()).collect()
}
