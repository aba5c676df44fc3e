//! What went wrong in a build, read from cargo's output.

use std::path::Path;

use pairwise_report::outcome::Failure;
use serde::Deserialize;

use crate::cargo::Target;

/// How much of cargo's last words is kept when nothing else explains a failure, in lines.
const LAST_LINES: usize = 20;

/// What cargo was building. A failure in one part keeps the later ones from being tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Dependency,
    BuildScript,
    Library,
    OtherTarget,
    /// A test binary that crashes takes its other tests' results with it.
    TestBinary,
    Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum ErrorKind {
    /// A `compile_error!`. The set is not meant to build, so its other errors mean nothing.
    Refusal,
    Error,
    /// Most lints are not checked in a crate that has errors.
    Lint,
}

/// When an error shows. A build that fails at one stage says nothing of the later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stage(Part, ErrorKind);

impl Stage {
    pub(super) fn is_refusal(self) -> bool {
        self.1 == ErrorKind::Refusal
    }

    pub(super) fn is_test(self) -> bool {
        self.0 >= Part::TestBinary
    }
}

/// A compiler error, a failed test, or a failure of cargo's own.
#[derive(Clone, Debug)]
pub(super) struct BuildError {
    pub(super) stage: Stage,
    /// The same in each build that has this error, though its message may vary.
    pub(super) key: String,
    pub(super) failure: Failure,
    /// What a known failure can expect of it.
    pub(super) gist: String,
}

#[derive(Deserialize)]
struct CompilerMessage {
    package_id: String,
    target: Target,
    message: Diagnostic,
}

#[derive(Deserialize)]
struct Diagnostic {
    message: String,
    level: String,
    code: Option<Code>,
    spans: Vec<Span>,
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
    column_start: usize,
    is_primary: bool,
    text: Vec<SourceLine>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct SourceLine {
    text: String,
    highlight_start: usize,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

/// The errors of a failed build of `package`, in their order. There is at least one.
pub(super) fn read(package: &str, stdout: &str, stderr: &str) -> Vec<BuildError> {
    let messages =
        stdout.lines().filter_map(|line| serde_json::from_str::<CompilerMessage>(line).ok());
    let mut errors: Vec<_> =
        messages.filter_map(|message| compiler_error(package, message)).collect();
    if errors.is_empty() {
        errors = [crashed_binaries(stderr), failed_tests(stdout, stderr)].concat();
    }
    if errors.is_empty() {
        errors.push(last_words(stdout, stderr));
    }
    let mut seen = std::collections::HashSet::new();
    errors.retain(|error| seen.insert(error.key.clone()));
    errors
}

fn compiler_error(
    package: &str,
    CompilerMessage { package_id, target, message }: CompilerMessage,
) -> Option<BuildError> {
    let span = message.spans.iter().find(|span| span.is_primary);
    if !message.level.starts_with("error") || message.message.starts_with("aborting due to") {
        return None;
    }
    let part = match target.kind.first().map_or("", String::as_str) {
        _ if package_id != package => Part::Dependency,
        "custom-build" => Part::BuildScript,
        "bin" | "test" | "example" | "bench" => Part::OtherTarget,
        _ => Part::Library,
    };
    let code = message.code.as_ref().map(|code| &*code.code);
    let (kind, label) = match code {
        Some(code) if code.starts_with('E') => (ErrorKind::Error, format!("error[{code}]")),
        Some(_) => (ErrorKind::Lint, "error".to_owned()),
        None if span.is_some_and(is_compile_error) => (ErrorKind::Refusal, "error".to_owned()),
        None => (ErrorKind::Error, "error".to_owned()),
    };
    let gist = message.message.lines().next().unwrap_or_default().to_owned();
    let place = span.map_or("rustc".to_owned(), place);
    // Generated code has a folder for each set of features.
    let file =
        place.rsplit_once("/out/").or(place.rsplit_once(r"\out\")).map_or(&*place, |path| path.1);
    let key = format!("{part:?} {file} {}", code.filter(|_| span.is_some()).unwrap_or(&gist));
    let rendered = message.rendered.unwrap_or_default();
    let details = rendered.split_once('\n').map_or("", |(_, details)| details);
    let failure = Failure::new(&place, &format!("{label}: {gist}\n{details}"));
    Some(BuildError { stage: Stage(part, kind), key, failure, gist })
}

/// A procedural macro's errors are `compile_error!` too, but point at other text.
fn is_compile_error(span: &Span) -> bool {
    span.text.first().is_some_and(|line| {
        let marked: String =
            line.text.chars().skip(line.highlight_start.saturating_sub(1)).collect();
        let name = marked.split_once('!').map_or("", |(path, _)| path.trim_end());
        name.rsplit("::").next() == Some("compile_error") && !name.contains(['(', '{', '['])
    })
}

/// Within another crate's macro, the place is where the macro is called.
fn place(span: &Span) -> String {
    match &span.expansion {
        Some(call) if Path::new(&span.file_name).is_absolute() => place(&call.span),
        _ => format!("{}:{}:{}", span.file_name, span.line_start, span.column_start),
    }
}

/// Cargo gives a reason only for a binary that did not end as libtest does.
fn crashed_binaries(stderr: &str) -> Vec<BuildError> {
    let crashed = |text: &str| {
        let (target, rest) = text.split_once('\n')?;
        let reason = rest.trim_start().strip_prefix("Caused by:")?.trim_start().lines().next()?;
        let status =
            reason.rsplit_once("` (").map_or(reason, |(_, status)| status.trim_end_matches(')'));
        Some(test_error(Part::TestBinary, format!("the tests of {target}"), status))
    };
    stderr.split("error: test failed, to rerun pass ").skip(1).filter_map(crashed).collect()
}

fn test_error(part: Part, place: String, message: &str) -> BuildError {
    let failure = Failure::new(&place, message);
    BuildError { stage: Stage(part, ErrorKind::Error), key: place.clone(), failure, gist: place }
}

/// libtest ends with a list of names below `failures:`, and nextest with a line for each.
fn failed_tests(stdout: &str, stderr: &str) -> Vec<BuildError> {
    let lists = stdout.split("\nfailures:\n").skip(1);
    let listed = lists.flat_map(|list| list.lines().map_while(|line| line.strip_prefix("    ")));
    let summary = stderr.rsplit_once(" Summary [").map_or("", |(_, summary)| summary);
    let by_nextest = summary.lines().filter_map(|line| {
        let (status, test) = line.split_once(" [")?;
        let is_failure =
            ["FAIL", "SIG", "ABORT", "TIMEOUT"].iter().any(|word| status.contains(word));
        test.split_whitespace().last().filter(|_| is_failure)
    });
    let names = listed.chain(by_nextest);
    let failed = |name: &str| {
        let output =
            stdout.split_once(&format!("---- {name} stdout ----\n")).map_or("", |parts| parts.1);
        let output = ["\n---- ", "\nfailures:\n"]
            .iter()
            .fold(output, |text, end| text.split(end).next().unwrap_or(text));
        let panic =
            output.split_once(" panicked at ").and_then(|(_, panic)| panic.split_once(":\n"));
        let message =
            panic.map_or(output.trim().to_owned(), |(place, text)| format!("{place}: {text}"));
        test_error(Part::Test, format!("test {name}"), &message)
    };
    names.map(failed).collect()
}

/// A build script's panic, or an error of a subcommand that gives only text.
fn last_words(stdout: &str, stderr: &str) -> BuildError {
    let lines: Vec<&str> = stderr.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let first = lines
        .iter()
        .position(|line| line.starts_with("error"))
        .unwrap_or(lines.len().saturating_sub(1));
    let panicked = (first..lines.len()).find(|&at| lines[at].contains(" panicked at "));
    // Cargo's own line names only the package whose script failed.
    let panic = panicked.and_then(|at| lines.get(at + 1));
    let gist = panic
        .or(lines.get(first))
        .map_or("it failed without a word", |line| line.trim_start_matches("error: "));
    let place = lines.get(first + 1).and_then(|line| line.strip_prefix("--> ")).unwrap_or("cargo");
    let is_built = stdout.contains(r#"{"reason":"build-finished","success":true}"#);
    let part = if is_built { Part::TestBinary } else { Part::Dependency };
    let message = format!(
        "{gist}\n{}",
        lines[first.max(lines.len().saturating_sub(LAST_LINES))..].join("\n")
    );
    // A panic's text may list the features, so its place tells it from another.
    let site = panicked.and_then(|at| lines[at].split(" panicked at ").last());
    let key = format!("{part:?} {place} {}", site.unwrap_or(gist));
    BuildError {
        stage: Stage(part, ErrorKind::Error),
        key,
        failure: Failure::new(place, &message),
        gist: gist.to_owned(),
    }
}
