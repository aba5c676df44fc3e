//! What suites cost to build, beside rstest, test-case and hand-written tests.
//!
//! Makes small crates in a temporary folder and times `cargo test --no-run` in each, in CPU seconds
//! and with default profiles. The peers come from the registry.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::{Parser, ValueEnum};
use pairwise_benches::{Folder, median, timed};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

#[derive(Parser)]
struct Arguments {
    /// What to measure. All of them by default.
    parts: Vec<Part>,
    /// Decides the numbers of arguments and values.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Each figure is the median of this many builds.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    #[command(flatten)]
    folder: Folder,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// A crate with one suite, from nothing.
    Cold,
    /// A file of 40 small suites, after an edit.
    Rebuild,
    /// The same, where each suite has an enum, a struct, a rule and `#[tokio::test]`.
    Rich,
    /// One suite of 10, 30 and 100 arguments, after an edit.
    Wide,
    /// One suite of 12 arguments at normal and at quick effort, after an edit.
    Effort,
    /// A file of 40 suites of 12 arguments with and without a lock file, after an edit.
    Locked,
    /// Ten suites that share a struct of 12 fields, and ten that spell those out, after an edit.
    Shared,
}

/// How a crate writes its tests.
#[derive(Clone, Copy)]
enum Style {
    Pairwise {
        options: &'static str,
    },
    /// The suites are alike, and take one struct that has their arguments as its fields.
    Shared,
    Rstest,
    /// Each suite is async, and has an enum, a struct and a rule of its own.
    Rich,
    /// The same for rstest, where the body makes the struct and returns early from an excluded row.
    RichRstest,
    TestCase,
    /// One-line tests that call the body, as many for each suite as pairwise has cases.
    ByHand,
}

const PAIRWISE: Style = Style::Pairwise { options: "" };

/// The number of values of each argument.
type Suite = Vec<usize>;

struct Project {
    folder: PathBuf,
    /// With `EDIT` where an edit changes a number.
    source: String,
    edits: usize,
}

fn main() {
    let arguments = Arguments::parse();
    let root = arguments.folder.path();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(arguments.seed);
    let small: Vec<Suite> = (0..40)
        .map(|_| (0..random.random_range(3..=4)).map(|_| random.random_range(2..=5)).collect())
        .collect();
    let large: Suite = (0..100).map(|_| random.random_range(2..=6)).collect();
    let wanted = |part| arguments.parts.is_empty() || arguments.parts.contains(&part);
    let runs = arguments.runs;

    if wanted(Part::Cold) {
        let styles =
            [("pairwise", PAIRWISE), ("rstest", Style::Rstest), ("test-case", Style::TestCase)];
        let mut projects = styles
            .map(|(name, style)| Project::new(root, &format!("cold-{name}"), style, &small[..1]));
        let times = in_turns(&mut projects, runs, Project::build_cold);
        println!("cold build of one suite");
        compare(&styles.map(|(name, _)| name), &times);
    }
    if wanted(Part::Rebuild) {
        let styles = [
            ("pairwise", PAIRWISE),
            ("rstest", Style::Rstest),
            ("test-case", Style::TestCase),
            ("by-hand", Style::ByHand),
        ];
        let mut projects = styles
            .map(|(name, style)| Project::new(root, &format!("rebuild-{name}"), style, &small));
        let (tests, times) = rebuilds(&mut projects, runs);
        println!("rebuild of 40 suites ({} cases; {} in the full product)", tests[0], tests[1]);
        compare(&styles.map(|(name, _)| name), &times);
    }
    if wanted(Part::Rich) {
        let styles = [("pairwise", Style::Rich), ("rstest", Style::RichRstest)];
        let mut projects =
            styles.map(|(name, style)| Project::new(root, &format!("rich-{name}"), style, &small));
        let (tests, times) = rebuilds(&mut projects, runs);
        println!(
            "rebuild of 40 async suites with enums, structs and rules ({} cases; {} in the full product)",
            tests[0], tests[1]
        );
        compare(&styles.map(|(name, _)| name), &times);
    }
    if wanted(Part::Wide) {
        let widths = [10, 30, 100];
        let mut projects = widths.map(|width| {
            Project::new(root, &format!("wide-{width}"), PAIRWISE, &[large[..width].to_vec()])
        });
        let (cases, times) = rebuilds(&mut projects, runs);
        println!("rebuild of one wide suite");
        for ((width, cases), time) in widths.iter().zip(cases).zip(times) {
            let each = time * 1000.0 / (width * cases) as f64;
            println!(
                "  {width:>3} arguments, {cases} cases: {time:.2} s, {each:.2} ms for each argument of each case"
            );
        }
    }
    if wanted(Part::Shared) {
        let (styles, suites) =
            ([("shared", Style::Shared), ("spelled", PAIRWISE)], vec![large[..12].to_vec(); 10]);
        let mut projects = styles
            .map(|(name, style)| Project::new(root, &format!("struct-{name}"), style, &suites));
        let (cases, times) = rebuilds(&mut projects, runs);
        println!(
            "rebuild of ten suites of 12 fields ({} cases, and {} spelled out)",
            cases[0], cases[1]
        );
        compare(&styles.map(|(name, _)| name), &times);
    }
    // The search ends early on many suites. On twelve sixes it takes all the work that it may.
    let twelve = [large[..12].to_vec(), vec![6; 12]];
    for (index, suite) in twelve.iter().enumerate().filter(|_| wanted(Part::Effort)) {
        let efforts = [("normal", "effort = normal"), ("quick", "effort = quick")];
        let mut projects = efforts.map(|(name, options)| {
            Project::new(
                root,
                &format!("effort-{index}-{name}"),
                Style::Pairwise { options },
                std::slice::from_ref(suite),
            )
        });
        let (cases, times) = rebuilds(&mut projects, runs);
        println!(
            "rebuild of one suite of 12 arguments ({} cases, and {} when quick)",
            cases[0], cases[1]
        );
        compare(&efforts.map(|(name, _)| name), &times);
    }
    if wanted(Part::Locked) {
        for most in [3, 6] {
            let mut suite = || (0..12).map(|_| random.random_range(2..=most)).collect();
            let suites: Vec<Suite> = (0..40).map(|_| suite()).collect();
            let names = ["locked", "unlocked"];
            let mut projects =
                names.map(|name| Project::new(root, &format!("{name}-{most}"), PAIRWISE, &suites));
            projects[0].lock();
            let (cases, times) = rebuilds(&mut projects, runs);
            println!(
                "rebuild of 40 suites of 12 arguments of 2 to {most} values ({} cases)",
                cases[0]
            );
            compare(&names, &times);
        }
    }
}

/// The number of tests in each project, and the median time of its rebuilds.
fn rebuilds(projects: &mut [Project], runs: u8) -> (Vec<usize>, Vec<f64>) {
    (
        projects.iter_mut().map(Project::count_tests).collect(),
        in_turns(projects, runs, Project::rebuild),
    )
}

/// The median time of each project. They take turns, so that other work on the machine slows all alike.
fn in_turns(projects: &mut [Project], runs: u8, measure: fn(&mut Project) -> f64) -> Vec<f64> {
    let mut samples = vec![Vec::new(); projects.len()];
    for _ in 0..runs {
        for (project, samples) in projects.iter_mut().zip(&mut samples) {
            samples.push(measure(project));
        }
    }
    samples.into_iter().map(median).collect()
}

fn compare(names: &[&str], times: &[f64]) {
    println!("  {:<10} {:>6.2} s", names[0], times[0]);
    for (name, time) in names.iter().zip(times).skip(1) {
        println!("  {name:<10} {time:>6.2} s   {} takes {:.2} of that", names[0], times[0] / time);
    }
}

impl Project {
    fn new(root: &Path, name: &str, style: Style, suites: &[Suite]) -> Project {
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the workspace");
        let (mut dependency, import) = match style {
            Style::Pairwise { .. } | Style::Shared | Style::Rich => {
                (format!("pairwise = {{ path = {workspace:?} }}"), "use pairwise::pairwise_test;")
            }
            Style::Rstest | Style::RichRstest => {
                ("rstest = \"0.29\"".to_owned(), "use rstest::rstest;")
            }
            Style::TestCase => ("test-case = \"3\"".to_owned(), "use test_case::test_matrix;"),
            Style::ByHand => (String::new(), ""),
        };
        if matches!(style, Style::Rich | Style::RichRstest) {
            dependency += "\ntokio = { version = \"1\", features = [\"macros\", \"rt\"] }";
        }
        let folder = root.join(name);
        fs::create_dir_all(folder.join("src")).expect("a writable folder");
        let manifest = format!(
            "[package]\nname = \"subject\"\nedition = \"2024\"\n[workspace]\n[dev-dependencies]\n{dependency}\n"
        );
        fs::write(folder.join("Cargo.toml"), manifest).expect("a writable folder");
        let mut source = format!("#![cfg(test)]\n{import}\n");
        for (index, suite) in suites.iter().enumerate() {
            source += &write_suite(index, suite, style);
        }
        let mut project = Project { folder, source, edits: 0 };
        project.edit();
        project.run(project.cargo().arg("fetch"));
        project
    }

    fn edit(&mut self) {
        self.edits += 1;
        let source = self.source.replacen("EDIT", &self.edits.to_string(), 1).replace("EDIT", "0");
        fs::write(self.folder.join("src/lib.rs"), source).expect("a writable folder");
    }

    fn build_cold(&mut self) -> f64 {
        self.run(self.cargo().arg("clean"));
        // Cargo compiles a published dependency without incremental state, but ours is a path here.
        self.run(
            self.cargo()
                .args(["test", "--lib", "--no-run", "--offline"])
                .env("CARGO_INCREMENTAL", "0"),
        )
        .1
    }

    fn rebuild(&mut self) -> f64 {
        self.edit();
        self.run(self.cargo().args(["test", "--lib", "--no-run", "--offline"])).1
    }

    fn lock(&self) {
        let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("Cargo.toml");
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--package=cargo-pairwise", "--manifest-path"]).arg(manifest);
        self.run(cargo.args(["--", "lock"]).current_dir(&self.folder));
    }

    fn count_tests(&mut self) -> usize {
        self.run(self.cargo().args(["test", "--lib", "--", "--list"])).0.matches(": test").count()
    }

    fn cargo(&self) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(&self.folder).env("CARGO_TARGET_DIR", self.folder.join("target"));
        cargo
    }

    fn run(&self, command: &mut Command) -> (String, f64) {
        let (output, seconds) = timed(command);
        assert!(
            output.status.success(),
            "in {:?}: {}",
            self.folder,
            String::from_utf8_lossy(&output.stderr)
        );
        (String::from_utf8_lossy(&output.stdout).into_owned(), seconds)
    }
}

/// The type and the values of an argument: numbers, strings and chars in turn.
fn domain(argument: usize, size: usize) -> (&'static str, Vec<String>) {
    let values = |write: fn(usize) -> String| (0..size).map(write).collect();
    match argument % 3 {
        0 => ("u32", values(|value| (value * 7).to_string())),
        1 => ("&str", values(|value| format!("\"text {value}\""))),
        _ => ("char", values(|value| format!("{:?}", char::from(b'a' + value as u8)))),
    }
}

/// A suite that takes the struct, which stands before the first.
fn write_shared(index: usize, domains: &[(&str, Vec<String>)]) -> String {
    let (mut fields, mut names, mut uses) = (String::new(), String::new(), String::new());
    for (field, (ty, values)) in domains.iter().enumerate() {
        _ = writeln!(
            fields,
            "    #[values({})] a{field}: {},",
            values.join(", "),
            ty.replace('&', "&'static ")
        );
        _ = write!(names, "a{field}, ");
        _ = write!(uses, "{{a{field}}}");
    }
    let definition = match index {
        0 => format!("#[derive(pairwise::Domain)]\nstruct Config {{\n{fields}}}\n"),
        _ => String::new(),
    };
    format!(
        "{definition}#[pairwise_test]\nfn suite_{index}(config: Config) {{\n    let Config {{ {names}}} = config;\n    \
         assert_ne!(format!({uses:?}).len(), 1000 + EDIT);\n}}\n"
    )
}

/// The first argument is an enum, and the next two are the fields of a struct.
fn write_rich(index: usize, domains: &[(&str, Vec<String>)], style: Style) -> String {
    let (kind, config) = (format!("Kind{index}"), format!("Config{index}"));
    let variants: Vec<String> = (0..domains[0].1.len()).map(|value| format!("V{value}")).collect();
    let list = |argument: usize| format!("#[values({})]", domains[argument].1.join(", "));
    let (texts, chars) = (list(1), list(2));
    let (last, last_use) = match domains.get(3) {
        Some((ty, _)) => (format!("{} a3: {ty}", list(3)), "{a3}"),
        None => (String::new(), ""),
    };
    let excluded = format!("kind == {kind}::V0 && config.text == \"text 0\"");
    let kinds = format!("#[derive(Debug, PartialEq)]\nenum {kind} {{ {} }}", variants.join(", "));
    let start = match style {
        Style::Rich => format!(
            "#[derive(pairwise::Domain)]\n{kinds}\n#[derive(pairwise::Domain)]\n\
             struct {config} {{ {texts} text: &'static str, {chars} letter: char }}\n\
             #[pairwise_test]\n#[exclude({excluded})]\n#[tokio::test]\n\
             async fn suite_{index}(kind: {kind}, config: {config}, {last}) {{"
        ),
        _ => format!(
            "{kinds}\nstruct {config} {{ text: &'static str, letter: char }}\n#[rstest]\n#[tokio::test]\n\
             async fn suite_{index}(#[values({kind}::{})] kind: {kind}, \
             {texts} text: &'static str, {chars} letter: char, {last}) {{\n    \
             let config = {config} {{ text, letter }};\n    if {excluded} {{ return; }}",
            variants.join(&format!(", {kind}::"))
        ),
    };
    let uses = format!("{{kind:?}}{{}}{{}}{last_use}");
    format!(
        "{start}\n    assert_ne!(format!({uses:?}, config.text, config.letter).len(), 1000 + EDIT);\n}}\n"
    )
}

fn write_suite(index: usize, suite: &Suite, style: Style) -> String {
    let domains: Vec<_> =
        suite.iter().enumerate().map(|(argument, &size)| domain(argument, size)).collect();
    let mut source = match style {
        Style::Pairwise { options } => format!("#[pairwise_test({options})]\n"),
        Style::Shared => return write_shared(index, &domains),
        Style::Rich | Style::RichRstest => return write_rich(index, &domains, style),
        Style::Rstest => "#[rstest]\n".to_owned(),
        Style::TestCase => {
            let lists: Vec<String> =
                domains.iter().map(|(_, values)| format!("[{}]", values.join(", "))).collect();
            format!("#[test_matrix({})]\n", lists.join(", "))
        }
        Style::ByHand => String::new(),
    };
    let mut uses = String::new();
    _ = writeln!(source, "fn suite_{index}(");
    for (argument, (ty, values)) in domains.iter().enumerate() {
        if matches!(style, Style::Pairwise { .. } | Style::Rstest) {
            _ = write!(source, "    #[values({})]", values.join(", "));
        }
        _ = writeln!(source, " a{argument}: {ty},");
        _ = write!(uses, "{{a{argument}}}");
    }
    _ = writeln!(source, ") {{\n    assert_ne!(format!({uses:?}).len(), 1000 + EDIT);\n}}");
    if let Style::ByHand = style {
        let plan =
            pairwise_core::generate(&pairwise_core::Model::new(suite.clone()), &Default::default());
        for (case, row) in plan.expect("a small plan").rows.iter().enumerate() {
            let values: Vec<&str> = row
                .iter()
                .zip(&domains)
                .map(|(&value, (_, values))| values[value].as_str())
                .collect();
            _ = writeln!(
                source,
                "#[test] fn suite_{index}_{case}() {{ suite_{index}({}) }}",
                values.join(", ")
            );
        }
    }
    source
}
