//! Sections that the command can change, and the text of a file of them.

use std::collections::BTreeSet;
use std::fmt::Write;

use pairwise_report::lock::{self, VERSION};

const HEAD: &str = "# The cases of this package's pairwise suites. `cargo pairwise lock` writes this file.\n\
    # In a merge conflict, keep the rows of both sides and run that command.\n";

/// See [`lock::Section`].
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Section {
    pub(super) key: String,
    pub(super) suites: BTreeSet<String>,
    pub(super) cfgs: BTreeSet<String>,
    pub(super) model: Option<u64>,
    /// In the order of their values. Two branches' new rows then tend to fall in different places,
    /// where the order of their numbers would put both at the end.
    pub(super) rows: BTreeSet<Row>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Row {
    /// Each is `name = value`.
    pub(super) cells: Vec<String>,
    pub(super) number: usize,
    /// Only the macro can name a row. Until it has, this ends with the number.
    pub(super) name: String,
}

impl Row {
    pub(super) fn new<'a, T: AsRef<str>>(
        number: usize,
        name: String,
        cells: impl Iterator<Item = (&'a str, T)>,
    ) -> Self {
        let cells = cells.map(|(name, value)| format!("{name} = {}", value.as_ref())).collect();
        Row { cells, number, name }
    }

    pub(super) fn is_named(&self) -> bool {
        self.name.matches('_').count() > 1
    }
}

impl From<&lock::Section<'_>> for Section {
    fn from(section: &lock::Section<'_>) -> Self {
        let row =
            |it: &lock::Line<'_>| Row::new(it.number, it.name.to_owned(), it.cells.iter().copied());
        Section {
            key: section.key.to_owned(),
            suites: section.suites.iter().map(|&it| it.to_owned()).collect(),
            cfgs: section.cfgs.iter().map(|&it| it.to_owned()).collect(),
            model: section.model,
            rows: section.lines.iter().map(row).collect(),
        }
    }
}

pub(super) fn file(mut sections: Vec<Section>) -> String {
    sections.sort();
    let mut text = format!("{HEAD}version = {VERSION}\n");
    for Section { key, suites, cfgs, model, rows } in sections {
        let mut lines = vec![format!("\n[{key}]")];
        lines.extend(suites.iter().map(|suite| format!("suite = {suite}")));
        lines.extend(cfgs.iter().map(|predicate| format!("cfg = {predicate}")));
        lines.extend(model.map(|model| format!("model = {model:016x}")));
        lines.extend(rows.iter().map(|row| format!("{}: {}", row.name, row.cells.join(" | "))));
        lines.iter().for_each(|line| _ = writeln!(text, "{}", line.trim_end()));
    }
    text
}
