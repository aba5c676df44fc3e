//! The package's lock file, and a suite's rows in it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::{env, fs, io};

use pairwise_core::suite::{PlannedSuite, SuiteRequest};
use pairwise_report::description::{Locking, Parameter};
use pairwise_report::fields::{fingerprint, Writer};
use pairwise_report::lock::{Corrupt, Line, Lock, Section, Values, FILE_NAME};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::modules::Modules;
use super::names::can_stay;
use crate::error::Result;
use crate::invocation;
use crate::rules::Rules;
use crate::suite::Suite;

/// A suite of a package that has a lock file.
pub(super) struct Locked<'a> {
    /// What the command must know.
    pub(super) locking: Locking,
    values: Values<'a>,
    section: Option<&'static Section<'static>>,
}

impl<'a> Locked<'a> {
    /// Gives `request` the suite's locked rows.
    pub(super) fn start(
        suite: &Suite,
        rules: &Rules,
        parameters: &'a [Parameter],
        request: &mut SuiteRequest,
    ) -> Result<Option<Self>> {
        let Some(file) = file()? else { return Ok(None) };
        let (key, values) = (file.key(&suite.function.signature.ident), Values::new(parameters));
        let model = fingerprint(&format!("{} {}", values.fingerprint(), demands(rules, request)));
        let section = values.choose(file.lock.sections_of(&key), model);
        request.kept = section.map_or(Vec::new(), |section| values.kept(section));
        let constraints = request.model.rules.len();
        let known_failures = constraints..constraints + request.known_failures.len();
        let includes = request.model.includes.clone();
        let locking = Locking { key, model, file: file.fingerprint, known_failures, includes };
        Ok(Some(Locked { locking, values, section }))
    }

    /// How many digits the numbers have.
    pub(super) fn width(&self) -> Option<usize> {
        self.section.map(Section::width)
    }

    /// Gives each case that is as it was locked the name that it had.
    pub(super) fn restore(&self, suite: &Suite, planned: &PlannedSuite, names: &mut [String]) {
        let mut lines: Vec<&Line<'_>> = Vec::new();
        for line in self.section.map_or(&[][..], |section| &section.lines) {
            lines.insert(lines.partition_point(|it| it.number <= line.number), line);
        }
        for ((case, &number), name) in planned.plan.cases.iter().zip(&planned.numbers).zip(names) {
            let rest = &lines[lines.partition_point(|line| line.number < number)..];
            for line in rest.iter().take_while(|line| line.number == number) {
                if line.name != name
                    && line.name.len() > "case_".len() + line.width
                    && self.values.spells(line, &case.row)
                    && can_stay(suite, &case.row, line.name, name)
                {
                    line.name.clone_into(name);
                }
            }
        }
    }
}

/// All that shapes a plan besides the values' text, in words that stay the same between versions.
fn demands(rules: &Rules, SuiteRequest { model, options, .. }: &SuiteRequest) -> String {
    let mut out = Writer::default();
    out.number(model.strength).large(options.seed);
    out.raw(options.method.name()).raw(options.effort.name());
    for rule in rules.all() {
        out.raw(&rule.text);
    }
    for include in &model.includes {
        out.cells(include);
    }
    for group in &model.groups {
        out.number(group.strength).numbers(&group.parameters);
    }
    for value in model.parameters.iter().flatten() {
        out.flag(value.invalid).large(value.weight.to_bits());
    }
    out.line().to_owned()
}

struct LockFile {
    lock: Lock<'static>,
    fingerprint: u64,
    package: PathBuf,
    /// The source files seen so far: each one's path, its part of a key, and its modules.
    sources: Mutex<Vec<(PathBuf, String, Modules)>>,
}

/// A compiler's process builds one crate, so the file is read once for all of its suites.
static FILE: OnceLock<Option<LockFile>> = OnceLock::new();

/// The package's lock file, if it has one. Only the first suite to ask gets an error.
fn file() -> Result<Option<&'static LockFile>> {
    let mut problem = None;
    let file = FILE.get_or_init(|| {
        // An editor's process serves many crates for hours, and is shown no cases.
        let package = env::var_os("CARGO_MANIFEST_DIR").filter(|_| !invocation::is_editor())?;
        read(Path::new(&package)).map_err(|message| problem = Some(message)).ok()?
    });
    match problem {
        Some(message) => Err(syn::Error::new(Span::call_site(), message)),
        None => Ok(file.as_ref()),
    }
}

fn read(package: &Path) -> std::result::Result<Option<LockFile>, String> {
    let path = package.join(FILE_NAME);
    let bytes = match fs::read(&path) {
        Ok(bytes) => &*bytes.leak(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(format!("cannot read {}: {error}", path.display())),
    };
    let lock = Lock::parse(bytes)
        .map_err(|Corrupt { line, problem }| format!("{}:{line}: {problem}", path.display()))?;
    let fingerprint = fingerprint(&String::from_utf8_lossy(bytes));
    let package = package.canonicalize().unwrap_or_default();
    Ok(Some(LockFile { lock, fingerprint, package, sources: Mutex::default() }))
}

/// What makes cargo rebuild when the file changes or goes. One suite of a crate says it for all.
pub(crate) fn track_the_lock() -> TokenStream {
    static IS_TRACKED: AtomicBool = AtomicBool::new(false);
    if !matches!(FILE.get(), Some(Some(_))) || IS_TRACKED.swap(true, Ordering::Relaxed) {
        return TokenStream::new();
    }
    quote! {
        const _: &[::core::primitive::u8] = ::core::include_bytes!(
            ::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/", #FILE_NAME)
        );
    }
}

impl LockFile {
    /// Where the suite's `name` is written: its file, and the inline modules around it.
    fn key(&self, name: &Ident) -> String {
        let span = name.span().unwrap();
        let path = span.local_file().unwrap_or_default();
        let mut sources = self.sources.lock().expect("nothing panics with it");
        let known = sources.iter().rposition(|source| source.0.as_os_str() == path.as_os_str());
        if known.is_none() {
            let modules = Modules::of(fs::read_to_string(&path).unwrap_or_default());
            sources.push((path.clone(), self.portable(&path), modules));
        }
        let (_, file, modules) = &sources[known.unwrap_or(sources.len() - 1)];
        let modules = modules.around(span.line(), span.column());
        format!("{file} {modules}{}", name.to_string().trim_start_matches("r#"))
    }

    /// The same on every machine. Of a file that is generated or lies elsewhere, only the name is.
    fn portable(&self, path: &Path) -> String {
        let path = path.canonicalize().unwrap_or_default();
        let generated = env::var_os("OUT_DIR").and_then(|folder| fs::canonicalize(folder).ok());
        match path.strip_prefix(&self.package) {
            Ok(inner) if !generated.is_some_and(|folder| path.starts_with(folder)) => {
                inner.to_string_lossy().replace('\\', "/")
            }
            _ => format!("*/{}", path.file_name().unwrap_or_default().to_string_lossy()),
        }
    }
}
