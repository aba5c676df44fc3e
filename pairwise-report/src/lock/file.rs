//! The file's lines and sections.

use pairwise_core::collect::VecExt;

/// The file stands beside a package's `Cargo.toml`.
pub const FILE_NAME: &str = "pairwise.lock";
/// The version of the format.
pub const VERSION: &str = "1";

/// How many digits the numbers of so many cases have, unless a lock file says otherwise.
pub fn usual_width(cases: usize) -> usize {
    cases.to_string().len().max(2)
}

/// A lock file.
#[derive(Default)]
pub struct Lock<'a> {
    /// In the order of their keys.
    pub sections: Vec<Section<'a>>,
}

/// One plan.
#[derive(Clone, Default)]
pub struct Section<'a> {
    /// The suite's source file, a space, and its name within the file's inline modules.
    pub key: &'a str,
    /// The suites that have this plan, where the key alone does not tell.
    pub suites: Vec<&'a str>,
    /// The `cfg` predicates that bear on the suite, and were true when it was locked.
    pub cfgs: Vec<&'a str>,
    /// The fingerprint of the model, where the key may have several.
    pub model: Option<u64>,
    /// Its cases.
    pub lines: Vec<Line<'a>>,
}

/// One case.
#[derive(Clone)]
pub struct Line<'a> {
    /// Its name, or only `case_` and its number if the rest is for the macro to say.
    pub name: &'a str,
    /// The number in its name.
    pub number: usize,
    /// How many digits that is written with.
    pub width: usize,
    /// Each parameter's name and [escaped](super::escaped) value.
    pub cells: Vec<(&'a str, &'a str)>,
}

/// Why a text is no lock file.
#[derive(Debug, PartialEq)]
pub struct Corrupt {
    /// Counted from one.
    pub line: usize,
    /// What is wrong there, and the remedy.
    pub problem: &'static str,
}

const CONFLICT: &str = "this is a merge conflict's marker: delete the markers and keep the rows \
    of both sides, then run `cargo pairwise lock`";
const NO_VERSION: &str = "`version = 1` must come first: restore the file, or delete it and run \
    `cargo pairwise lock`";
const NEWER: &str = "this version of the file is unknown: update pairwise and cargo-pairwise";
const UNKNOWN: &str = "this is neither a `[suite]` nor one of its rows, such as \
    `case_07_a_1_b: a = 1 | b = true`: correct or delete the line";

impl<'a> Lock<'a> {
    /// Reads a whole file.
    ///
    /// # Errors
    /// At the first line that cannot be read.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Corrupt> {
        let text = std::str::from_utf8(bytes).map_err(|error| Corrupt {
            line: bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count(),
            problem: "this is not UTF-8: save the file in that encoding",
        })?;
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        let (mut lock, mut has_version, mut open) = (Lock::default(), false, usize::MAX);
        for (index, line) in text.trim_start_matches('\u{feff}').split(line_end).enumerate() {
            let line = line.trim_ascii();
            let problem = match line.as_bytes() {
                [] | [b'#', ..] => continue,
                [b'<', b'<', ..] | [b'=', b'=', ..] | [b'>', b'>', ..] | [b'|', b'|', ..] => {
                    CONFLICT
                }
                [b'v', ..] if matches!(assignment(line), Some(("version", _))) => {
                    has_version = assignment(line) == Some(("version", VERSION));
                    if has_version {
                        continue;
                    }
                    NEWER
                }
                _ if !has_version => NO_VERSION,
                [b'[', .., b']'] => {
                    let key = &line[1..line.len() - 1];
                    open = lock.sections.partition_point(|section| section.key <= key);
                    lock.sections.insert(open, Section { key, ..Section::default() });
                    continue;
                }
                _ => match lock.sections.get_mut(open).and_then(|section| section.add(line)) {
                    Some(()) => continue,
                    None => UNKNOWN,
                },
            };
            return Err(Corrupt { line: index + 1, problem });
        }
        lock.sections.keep_where(|section| !section.lines.is_empty());
        Ok(lock)
    }

    /// The sections with this key.
    pub fn sections_of(&self, key: &str) -> &[Section<'a>] {
        let rest = &self.sections[self.sections.partition_point(|section| section.key < key)..];
        &rest[..rest.partition_point(|section| section.key == key)]
    }
}

impl<'a> Section<'a> {
    /// How many digits the suite's numbers have at least.
    pub fn width(&self) -> usize {
        self.lines.iter().map(|line| line.width).min().unwrap_or(0)
    }

    fn add(&mut self, line: &'a str) -> Option<()> {
        if line.starts_with("case_") {
            let (name, cells) = line.split_once(':')?;
            let name = name.trim_ascii_end();
            let digits = name.split('_').nth(1).filter(|digits| digits.len() < 10)?;
            let (number, cells) = (digits.parse().ok()?, split(cells)?);
            self.lines.push(Line { name, number, width: digits.len(), cells });
            return Some(());
        }
        match assignment(line)? {
            ("suite", path) => self.suites.push(path),
            ("cfg", predicate) => self.cfgs.push(predicate),
            ("model", digits) => self.model = Some(u64::from_str_radix(digits, 16).ok()?),
            _ => return None,
        }
        Some(())
    }
}

/// The cells between lone bars. A bar in a value is doubled.
fn split(text: &str) -> Option<Vec<(&str, &str)>> {
    let (bytes, mut cells, mut start, mut at) = (text.as_bytes(), Vec::new(), 0, 0);
    while at < bytes.len() {
        if bytes[at] == b'|' && bytes.get(at + 1) == Some(&b'|') {
            at += 1;
        } else if bytes[at] == b'|' {
            cells.push(assignment(&text[start..at])?);
            start = at + 1;
        }
        at += 1;
    }
    if !text.is_empty() {
        cells.push(assignment(&text[start..])?);
    }
    Some(cells)
}

fn assignment(text: &str) -> Option<(&str, &str)> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() && bytes[at] != b'=' {
        at += 1;
    }
    let (name, value) = (text[..at].trim_ascii(), text.get(at + 1..)?.trim_ascii());
    (!name.is_empty() && !value.is_empty()).then_some((name, value))
}
