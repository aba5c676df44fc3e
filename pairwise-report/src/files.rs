//! The files of a `#[files]` argument. The macro finds them, and the run looks again for new ones.
//!
//! Patterns are those of the `glob` crate, which would add more to every user's build than this does.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use pairwise_core::collect::IteratorExt;

use crate::fields::{Reader, Writer};

/// What to look for, and what the macro found.
#[derive(Clone, Default)]
pub struct FileSearch {
    /// The folder in which the patterns start.
    pub base: String,
    /// Each has `/` between its parts.
    pub patterns: Vec<String>,
    /// Regular expressions for the paths to leave out.
    pub excludes: Vec<String>,
    /// Whether folders count too.
    pub folders: bool,
    /// Whether a wildcard matches a name that starts with a dot.
    pub dot_files: bool,
    /// What [`find`](Self::find) gave while compiling.
    pub found: Vec<String>,
}

impl FileSearch {
    /// The matching paths, in order, as the patterns would spell them.
    ///
    /// # Errors
    /// What is wrong with a pattern or an expression, or which folder cannot be read.
    pub fn find(&self) -> Result<Vec<String>, String> {
        let mut found = Vec::new();
        for pattern in &self.patterns {
            let parts = pattern.split('/').filter_to_vec(|part| !matches!(*part, "" | "."));
            if parts.iter().any(|part| part.contains("**") && *part != "**") {
                return Err(format!(
                    "`**` must stand alone between slashes, unlike in {pattern:?}"
                ));
            }
            self.walk(if pattern.starts_with('/') { "/" } else { "" }, &parts, &mut found)?;
        }
        #[cfg(feature = "files")]
        for exclude in &self.excludes {
            let expression = regex_lite::Regex::new(exclude)
                .map_err(|error| format!("{exclude:?} is not a regular expression: {error}"))?;
            found.retain(|path| !expression.is_match(path));
        }
        Ok(found)
    }

    /// Where a path that was found is.
    pub fn locate(&self, path: &str) -> PathBuf {
        Path::new(&self.base).join(path)
    }

    fn walk(&self, path: &str, parts: &[&str], found: &mut Vec<String>) -> Result<(), String> {
        let place = self.locate(path);
        let slash = if path.is_empty() || path == "/" { "" } else { "/" };
        let Some((&part, rest)) = parts.split_first() else {
            if !path.is_empty()
                && place.exists()
                && (self.folders || !place.is_dir())
                && let Err(position) = found.binary_search(&path.to_owned())
            {
                found.insert(position, path.to_owned());
            }
            return Ok(());
        };
        if !part.contains(['*', '?', '[']) {
            return self.walk(&format!("{path}{slash}{part}"), rest, found);
        }
        let unreadable = |error| format!("cannot read {}: {error}", place.display());
        let entries = match place.read_dir() {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(());
            }
            entries => entries.map_err(unreadable)?,
        };
        if part == "**" {
            self.walk(path, rest, found)?;
        }
        let pattern = part.chars().collect_vec();
        for entry in entries {
            let entry = entry.map_err(unreadable)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let inner = format!("{path}{slash}{name}");
            if name.starts_with('.') && !self.dot_files && !part.starts_with('.')
                || !matches(&pattern, &name.chars().collect_vec())
            {
                continue;
            } else if entry.file_name().to_str().is_none() {
                return Err(format!("the name of {inner:?} is not UTF-8: rename it"));
            } else if part != "**" {
                self.walk(&inner, rest, found)?;
            } else if entry.path().is_dir() && !leads_back(&entry.path()) {
                self.walk(&inner, parts, found)?;
            }
        }
        Ok(())
    }

    /// One line of text.
    pub fn encode(&self) -> String {
        let mut out = Writer::default();
        out.text(&self.base).texts(&self.patterns).texts(&self.excludes);
        out.flag(self.folders).flag(self.dot_files).texts(&self.found).line().to_owned()
    }

    /// Reads what [`encode`](Self::encode) wrote.
    pub fn decode(text: &str) -> Option<Self> {
        let mut fields = Reader::new(text);
        Some(FileSearch {
            base: fields.text()?,
            patterns: fields.texts()?,
            excludes: fields.texts()?,
            folders: fields.flag()?,
            dot_files: fields.flag()?,
            found: fields.texts()?,
        })
    }
}

/// Whether `folder` is a link to one on the way to it.
fn leads_back(folder: &Path) -> bool {
    let target = || folder.canonicalize().ok();
    folder.is_symlink()
        && folder.ancestors().skip(1).any(|above| above.canonicalize().ok() == target())
}

fn matches(pattern: &[char], name: &[char]) -> bool {
    match (pattern, name) {
        (['*', rest @ ..], _) => (0..name.len() + 1).any(|skipped| matches(rest, &name[skipped..])),
        ([], _) | (_, []) => pattern.is_empty() && name.is_empty(),
        (['[', rest @ ..], [first, name @ ..]) => {
            let (is_negated, rest) =
                rest.strip_prefix(&['!']).map_or((false, rest), |rest| (true, rest));
            // A `]` that comes first is a member.
            let Some(end) = (1..rest.len()).find(|&at| rest[at] == ']') else { return false };
            is_in_class(&rest[..end], *first) != is_negated && matches(&rest[end + 1..], name)
        }
        ([wanted, rest @ ..], [first, name @ ..]) => {
            (*wanted == '?' || wanted == first) && matches(rest, name)
        }
    }
}

fn is_in_class(class: &[char], character: char) -> bool {
    match class {
        [] => false,
        [low, '-', high, rest @ ..] => {
            (*low..=*high).contains(&character) || is_in_class(rest, character)
        }
        [member, rest @ ..] => *member == character || is_in_class(rest, character),
    }
}
