//! Reads a nextest run's selection from its command line, since each test is told only of itself.

use std::fs;
use std::path::PathBuf;

use pairwise_core::collect::IteratorExt;

use super::ancestors;
use super::process::Launch;
use super::selection::{Selection, split_option};

/// The options of `cargo nextest run` that leave the tests of a binary as they are. A shard counts
/// as the whole run. Any other option may be a filter that we know nothing of.
const SWITCHES: &str = "--all --all-features --all-targets --benches --bins --cargo-quiet \
    --cargo-verbose --examples --extract-overwrite --fail-fast --ff --frozen --future-incompat-report \
    --hide-progress-bar --ignore-default-filter --ignore-rust-version --lib --locked --nff \
    --no-capture --no-default-features --no-fail-fast --no-input-handler --no-output-indent --no-pager \
    --nocapture --offline --override-version-check --persist-extract-tempdir --release --tests \
    --timings --verbose --workspace -r -v";
const SETTINGS: &str = "--archive-file --archive-format --bench --bin --binaries-metadata \
    --build-dir-remap --build-jobs --cargo-message-format --cargo-metadata --cargo-profile --color \
    --config --debugger --example --exclude --extract-to --failure-output --features \
    --final-status-level --flaky-result --jobs --manifest-path --max-fail --max-progress-running \
    --message-format --message-format-version --no-tests --package --partition --platform-filter \
    --profile --retries --show-progress --status-level --stress-count --stress-duration \
    --success-output --target --target-dir --target-dir-remap --test --test-threads --tracer \
    --user-config-file --workspace-remap -F -P -Z -j -p";

/// The selection of the nextest run above this process. `None` if it cannot be learnt, or if
/// nextest is only listing.
pub(crate) fn selection() -> Option<Selection> {
    let nextest = ancestors::cargo().filter(|process| process.program() == "cargo-nextest")?;
    let folders = Launch::get().binary.folder.ancestors();
    let mut files = folders.map_to_vec(|folder| folder.join(".config/nextest.toml"));
    let mut selection = read_arguments(&nextest.arguments, &mut files)?;
    if !nextest.arguments.iter().any(|word| word == "--ignore-default-filter") {
        for text in files.iter().filter_map(|file| fs::read_to_string(file).ok()) {
            selection.default_filters.append(&mut default_filters(&text)?);
        }
    }
    selection.running = Selection::of_this_process().and_then(|mut own| own.names.pop());
    (nextest.is_exact || selection.filtersets.is_empty()).then_some(selection)
}

/// Adds the configuration files that the arguments name to `files`.
fn read_arguments(arguments: &[String], files: &mut Vec<PathBuf>) -> Option<Selection> {
    let (mut selection, mut is_run) = (Selection::default(), false);
    let mut words = arguments.iter().skip(2).cloned();
    let is_among = |list: &str, option: &str| list.split(' ').any(|listed| listed == option);
    while let Some(word) = words.next() {
        let (option, attached) = split_option(&word);
        let mut value = || attached.map(String::from).or_else(|| words.next());
        match option {
            "--" => break,
            "run" | "r" if !is_run => is_run = true,
            "-E" | "--filterset" | "--filter-expr" => selection.filtersets.push(value()?),
            "--run-ignored" => {
                let which = value()?;
                selection.runs_ignored = which != "default";
                selection.runs_only_ignored = which.ends_with("only");
            }
            // A relative path starts in a folder that we do not know.
            "--config-file" => {
                files.push(Some(PathBuf::from(value()?)).filter(|at| at.is_absolute())?)
            }
            "--tool-config-file" => files.push(value()?.split_once(':')?.1.into()),
            _ if is_among(SETTINGS, option) => drop(value()),
            _ if is_among(SWITCHES, option) && (attached.is_none() || option == "--timings") => {}
            _ if option.starts_with('-') || !is_run => return None,
            _ => selection.names.push(word),
        }
    }
    selection.with_libtest_arguments(&mut words).filter(|_| is_run)
}

/// The string after each `default-filter =`. A TOML parser would cost every user's build more than
/// this whole crate, so any other spelling makes the selection unknown.
fn default_filters(configuration: &str) -> Option<Vec<String>> {
    let lines = configuration.lines().filter(|line| !line.trim_start().starts_with('#'));
    let text = lines.collect_vec().join("\n");
    let mut filters = Vec::new();
    for after in text.split("default-filter").skip(1) {
        let value = after.trim_start().strip_prefix('=')?.trim_start();
        let quote =
            ["'''", "\"\"\"", "'", "\""].into_iter().find(|quote| value.starts_with(quote))?;
        filters.push(value[quote.len()..].split_once(quote)?.0.replace('\n', " "));
    }
    Some(filters)
}

#[cfg(test)]
#[test]
fn filters_are_told_from_settings_and_what_is_unknown_is_refused() {
    let read = |line: &str| {
        let words = format!("cargo-nextest nextest {line}").split(' ').map_to_vec(From::from);
        read_arguments(&words, &mut Vec::new())
            .map(|run| [run.names, run.skips, run.filtersets].map(|all| all.join(",")))
    };
    let line = "-P ci run -j1 --test live a --partition=count:1/2 -Etest(b) -- c --skip d";
    assert_eq!(read(line), Some(["a,c", "d", "test(b)"].map(String::from)));
    for unknown in ["list", "run --rerun latest", "run -rE test(a)", "run --config-file here.toml"]
    {
        assert_eq!(read(unknown), None, "{unknown}");
    }
    let filters =
        default_filters("# default-filter\n[profile.ci]\ndefault-filter = '''\nnot test(a)'''");
    assert_eq!(filters, Some(vec![" not test(a)".to_owned()]));
    assert_eq!(default_filters("'default-filter' = 'all()'"), None);
}
