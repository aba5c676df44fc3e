//! The command line. Long options are clap's; PICT's flags, which no parser knows, pass through it.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser};
use pairwise_core::{Effort, Method};

use crate::features::FeaturesOptions;
use crate::flags;
use crate::problem::Exit;
use crate::table::Format;

#[derive(Parser)]
#[command(name = "cargo-pairwise", bin_name = "cargo pairwise", version, about)]
pub(crate) enum Command {
    /// Print the fewest rows that cover a PICT model
    #[command(override_usage = "cargo pairwise generate MODEL [OPTIONS]", after_help = flags::HELP)]
    Generate(PlanOptions),
    /// Show what a table's rows cover and miss; exit with 1 if they miss anything
    #[command(override_usage = "cargo pairwise measure MODEL ROWS [OPTIONS]", after_help = flags::HELP)]
    Measure(MeasureOptions),
    /// Show each suite's size and plan; build the tests, and run none
    #[command(override_usage = "cargo pairwise list [OPTIONS] [CARGO_OPTIONS]...")]
    List(ListOptions),
    /// Write the suites' plans to pairwise.lock, so that their cases outlast changes
    #[command(override_usage = "cargo pairwise lock [OPTIONS] [CARGO_OPTIONS]...")]
    Lock(LockOptions),
    /// Show the last run's causes, failed cases and pairs, across binaries and shards
    Report(ReportOptions),
    /// Find the causes of the last run's failed and crashed cases, by running more rows
    Diagnose(DiagnoseOptions),
    /// Build a plan of a package's Cargo features, and name those that break it
    #[command(override_usage = "cargo pairwise features [OPTIONS] [-- CARGO ARGUMENTS]")]
    Features(Box<FeaturesOptions>),
    /// Run a command for each row of a PICT model, and name the values that fail it
    #[command(override_usage = "cargo pairwise run MODEL [OPTIONS] -- COMMAND...", after_help = flags::HELP)]
    #[command(mut_arg("format", |format| format.hide(true)))]
    Run(RunOptions),
}

#[derive(Args)]
pub(crate) struct RunOptions {
    #[command(flatten)]
    pub(crate) plan: PlanOptions,
    /// How many rows may run at once
    #[arg(long, short, value_name = "N", default_value = "1")]
    pub(crate) jobs: NonZeroUsize,
    /// How long one row may take before it is stopped and fails
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) timeout: Option<Duration>,
    /// How long the extra runs for causes may take; 0 for none [default: 10, or 3 times the plan's]
    #[arg(long, value_name = "SECONDS", value_parser = seconds_or_none)]
    pub(crate) time: Option<Duration>,
    /// A variable for the command; `{Name}` is replaced in its value
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    pub(crate) env: Vec<(String, String)>,
    /// The program and its arguments, in which `{Name}` stands for a parameter's value
    #[arg(last = true, required = true)]
    pub(crate) command: Vec<String>,
}

#[derive(Args)]
pub(crate) struct DiagnoseOptions {
    /// Diagnose only the suites with this text in their name
    pub(crate) filter: Option<String>,
    /// How long all the extra runs may take
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub(crate) time: Duration,
    /// How many rows may run at once [default: as many as tests did, and 1 after nextest]
    #[arg(long, short, value_name = "N")]
    pub(crate) jobs: Option<usize>,
}

#[derive(Args)]
pub(crate) struct ListOptions {
    /// Show each suite's cases too
    #[arg(long, alias = "plans")]
    pub(crate) plan: bool,
    /// Show only the suites with TEXT in their name
    #[arg(long, value_name = "TEXT")]
    pub(crate) suite: Option<String>,
    /// Options of `cargo test` that choose what to build, such as `--workspace` or `--test csv`
    #[arg(value_name = "CARGO_OPTIONS")]
    pub(crate) cargo: Vec<OsString>,
}

#[derive(Args)]
pub(crate) struct LockOptions {
    /// Write nothing, and exit with 1 if the file would change
    #[arg(long)]
    pub(crate) check: bool,
    /// Plan the suites anew, and give up their locked rows
    #[arg(long)]
    pub(crate) fresh: bool,
    /// Let --fresh take only the suites with TEXT in their name
    #[arg(long, value_name = "TEXT", requires = "fresh")]
    pub(crate) suite: Option<String>,
    /// How long to search for what is planned now [default: each suite's own]
    #[arg(long, value_parser = effort())]
    pub(crate) effort: Option<Effort>,
    /// Options of `cargo test` that choose what to build, such as `--workspace` or `--all-features`
    #[arg(value_name = "CARGO_OPTIONS")]
    pub(crate) cargo: Vec<OsString>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum ReportFormat {
    Text,
    Json,
    Markdown,
    Html,
}

#[derive(Args)]
pub(crate) struct ReportOptions {
    /// Folders that were a run's or a shard's `PAIRWISE_DIR` [default: that variable, or target/pairwise]
    #[arg(value_name = "DIR")]
    pub(crate) folders: Vec<PathBuf>,
    /// How to write the report
    #[arg(long, default_value = "text")]
    pub(crate) format: ReportFormat,
    /// In text and Markdown, list the pairs that passed too
    #[arg(long)]
    pub(crate) all_pairs: bool,
    /// Exit with 1 if a case failed or crashed, or a pair that a plan holds went untested
    #[arg(long)]
    pub(crate) check: bool,
    /// Let --check pass over what only ignored cases would have tested
    #[arg(long, requires = "check")]
    pub(crate) allow_ignored: bool,
}

#[derive(Args)]
pub(crate) struct PlanOptions {
    /// Files (`-` is standard input), and PICT's flags
    #[arg(required = true, value_name = "FILE")]
    pub(crate) words: Vec<OsString>,
    /// How many parameters' values are combined: a number, or `all` [default: 2]
    #[arg(long, value_name = "N", value_parser = strength)]
    pub(crate) strength: Option<usize>,
    /// How long to search for a smaller plan [default: normal]
    #[arg(long, value_parser = effort())]
    pub(crate) effort: Option<Effort>,
    /// How to build the plan [default: auto]
    #[arg(long, value_parser = PossibleValuesParser::new(Method::ALL.map(Method::name))
        .try_map(|name| Method::from_name(&name).ok_or("unknown method")))]
    pub(crate) method: Option<Method>,
    /// Another plan with the same guarantee
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// How to print the rows [default: tsv]
    #[arg(long)]
    pub(crate) format: Option<Format>,
}

#[derive(Args)]
pub(crate) struct MeasureOptions {
    /// Print the rows, followed by the fewest that finish the job
    #[arg(long)]
    pub(crate) complete: bool,
    /// Also show the coverage and weight reached after each row
    #[arg(long, conflicts_with = "complete")]
    pub(crate) by_row: bool,
    #[command(flatten)]
    pub(crate) plan: PlanOptions,
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let setting = text.split_once('=').filter(|(name, _)| is_name(name));
    setting.map(|(name, value)| (name.into(), value.into())).ok_or("write it as `LEVEL={Level}`")
}

fn seconds_or_none(text: &str) -> Result<Duration, &'static str> {
    if text == "0" { Ok(Duration::ZERO) } else { seconds(text) }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a number of seconds above 0")
}

fn effort() -> impl TypedValueParser<Value = Effort> {
    PossibleValuesParser::new(Effort::ALL.map(Effort::name))
        .try_map(|name| Effort::from_name(&name).ok_or("unknown effort"))
}

fn strength(text: &str) -> Result<usize, &'static str> {
    match text {
        "all" | "max" => Ok(usize::MAX),
        _ => text.parse().ok().filter(|&n| n > 0).ok_or("give a number from 1 up, or `all`"),
    }
}

impl Command {
    /// `arguments` leaves out the program's name. An error is the status to exit with, once help
    /// or a complaint has been printed.
    pub(crate) fn read(mut arguments: Vec<OsString>) -> Result<Self, Exit> {
        // Cargo passes the subcommand's name on.
        if arguments.first().is_some_and(|first| first == "pairwise") {
            arguments.remove(0);
        }
        let mut after_help = Exit::Success;
        match arguments.first().and_then(|name| name.to_str()) {
            // PICT's way of asking for help, and its status.
            Some("generate" | "measure")
                if arguments.get(1).is_none_or(|a| a == "/?" || a == "-?") =>
            {
                arguments.splice(1.., ["--help".into()]);
                after_help = Exit::Usage;
            }
            Some("generate" | "measure") => shield_dashed_flags(&mut arguments),
            Some("list") => {
                shield_cargo_options(&mut arguments, &["--plan", "--plans"], &["--suite"])
            }
            Some("lock") => shield_cargo_options(
                &mut arguments,
                &["--check", "--fresh"],
                &["--suite", "--effort"],
            ),
            _ => {}
        }
        Self::try_parse_from([OsString::new()].into_iter().chain(arguments)).map_err(|error| {
            let _ = error.print();
            if error.use_stderr() { Exit::Usage } else { after_help }
        })
    }
}

/// Moves `-o:3` and its like behind `--`, where clap takes them for words.
fn shield_dashed_flags(arguments: &mut Vec<OsString>) {
    let is_pict = |argument: &OsString| match argument.as_encoded_bytes() {
        b"-" | b"-h" | b"--" => false,
        [b'-', b'-', next, ..] => !next.is_ascii_alphabetic(),
        other => other.starts_with(b"-"),
    };
    if arguments.iter().any(|argument| argument == "--") {
        return;
    }
    let dashed: Vec<OsString> = arguments.extract_if(.., |argument| is_pict(argument)).collect();
    arguments.push("--".into());
    arguments.extend(dashed);
}

/// Moves all but the command's own options behind `--`, so that the two kinds may come in any order.
fn shield_cargo_options(arguments: &mut Vec<OsString>, flags: &[&str], with_value: &[&str]) {
    let mut is_value = false;
    let is_for_cargo = |argument: &mut OsString| {
        let name = argument.to_str().and_then(|text| text.split('=').next());
        let own = [flags, with_value, &["--help", "-h"]].concat();
        let is_ours = is_value || name.is_some_and(|name| own.contains(&name));
        is_value = with_value.iter().any(|option| argument == option);
        !is_ours
    };
    let for_cargo: Vec<OsString> = arguments.extract_if(1.., is_for_cargo).collect();
    arguments.push("--".into());
    arguments.extend(for_cargo.into_iter().filter(|argument| argument != "--"));
}
