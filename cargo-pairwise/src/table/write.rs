//! Writes a plan in each format, so that every value can be read back as itself.

use std::borrow::Cow;
use std::io::{self, Write};

use pairwise_report::outcome::cut;
use pairwise_report::text::plain;

use crate::problem::Problem;
use crate::text::{counted, markdown};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    /// A header, then one tab-separated row a line
    #[default]
    Tsv,
    /// An array of objects, as a CI matrix takes
    Json,
    /// A table
    Markdown,
    /// PICT's `/f:json`: each row is an array of keys and values.
    #[value(skip)]
    PictJson,
}

/// Rows of indices into each column's spellings, so that each spelling is escaped only once.
pub(crate) struct Table<'a> {
    pub(crate) header: Vec<&'a str>,
    pub(crate) spellings: Vec<Vec<Cow<'a, str>>>,
    pub(crate) rows: Vec<Vec<usize>>,
}

/// What stands around and between the cells of a row, and between rows.
struct Layout {
    open: &'static str,
    between_cells: &'static str,
    close: &'static str,
    between_rows: &'static str,
}

const TSV: Layout = Layout { open: "", between_cells: "\t", close: "\n", between_rows: "" };
const MARKDOWN: Layout = Layout { open: "| ", between_cells: " | ", close: " |\n", ..TSV };
const OBJECTS: Layout =
    Layout { open: "\n  {", between_cells: ", ", close: "}", between_rows: "," };
const ARRAYS: Layout = Layout { open: "\n  [", close: "]", ..OBJECTS };

/// A cell of a TSV table that has a tab or another control character somewhere.
pub(super) fn escape(text: &str) -> String {
    plain(&text.replace('\\', r"\\"))
}

pub(super) fn needs_escapes<'a>(mut cells: impl Iterator<Item = &'a str>) -> bool {
    cells.any(|cell| plain(cell) != cell)
}

/// Whether a spreadsheet would compute something from the cell. A sign before a number or a word,
/// as in `-5` or `-O2`, can call nothing, and such values are too common to warn about.
fn is_formula(cell: &str) -> bool {
    // An import drops quotes and spaces, and may split at commas and semicolons as well as at tabs.
    let mut parts = cell.split([',', ';']).map(|part| part.trim_start_matches(['"', ' ']));
    parts.any(|part| {
        let Some(rest) = part.strip_prefix(['=', '+', '-', '@']) else { return false };
        let is_arithmetic =
            rest.contains(['+', '-', '*', '/', '^']) && !rest.contains(char::is_alphabetic);
        rest.contains(char::is_alphanumeric)
            && (part.starts_with('=') || rest.contains(['(', '|', '!']) || is_arithmetic)
    })
}

impl Table<'_> {
    /// The names, and each spelling once.
    fn texts(&self) -> impl Iterator<Item = &str> {
        let spellings = self.spellings.iter().flatten().map(|spelling| &**spelling);
        self.header.iter().copied().chain(spellings)
    }

    /// Whether TSV cannot carry the cells as they are.
    fn needs_escapes(&self) -> bool {
        needs_escapes(self.texts())
    }

    /// What a reader of the table might take for something else. A formula is only pointed out,
    /// because any mark that kept it text in a spreadsheet would change the value for a script.
    pub(crate) fn warnings(&self, format: Format) -> Vec<Problem> {
        let mut warnings = Vec::new();
        if format != Format::Tsv {
            return warnings;
        }
        if self.needs_escapes() {
            let message = "a name or value holds a tab or another control character";
            let help = r"so this table has escapes: `\t` for a tab, `\\` for a backslash; see also `--format json`";
            warnings.push(Problem::new(message).help(help));
        }
        let mut formulas = self.texts().filter(|text| is_formula(text));
        if let Some(first) = formulas.next() {
            let (first, others) = (cut(first, 60), formulas.count());
            let message = match others {
                0 => format!("a spreadsheet would run `{first}` as a formula"),
                _ => format!(
                    "a spreadsheet would run `{first}` and {} as formulas",
                    counted(others, "other value")
                ),
            };
            let help = "the table has each value as it is written; in a spreadsheet, import its columns as text";
            warnings.push(Problem::new(message).help(help));
        }
        warnings
    }

    pub(crate) fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let json = |text: &str| serde_json::Value::from(text).to_string();
        match format {
            Format::Tsv if self.needs_escapes() => self.write_with_header(&TSV, "", &escape, out),
            Format::Tsv => self.write_with_header(&TSV, "", &str::to_owned, out),
            Format::Markdown => {
                let rule = format!("|{}\n", "---|".repeat(self.header.len()));
                self.write_with_header(&MARKDOWN, &rule, &markdown, out)
            }
            Format::Json => self.write_array(
                &OBJECTS,
                &|name, value| format!("{}: {}", json(name), json(value)),
                out,
            ),
            Format::PictJson => self.write_array(
                &ARRAYS,
                &|name, value| format!(r#"{{"key": {}, "value": {}}}"#, json(name), json(value)),
                out,
            ),
        }
    }

    fn write_with_header(
        &self,
        layout: &Layout,
        under_header: &str,
        escape: &dyn Fn(&str) -> String,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let names: Vec<String> = self.header.iter().map(|name| escape(name)).collect();
        let Layout { open, between_cells, close, .. } = layout;
        write!(out, "{open}{}{close}{under_header}", names.join(between_cells))?;
        self.write_rows(layout, &|_, value| escape(value), out)
    }

    fn write_array(
        &self,
        layout: &Layout,
        cell: &dyn Fn(&str, &str) -> String,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        out.write_all(b"[")?;
        self.write_rows(layout, cell, out)?;
        out.write_all(b"\n]\n")
    }

    fn write_rows(
        &self,
        layout: &Layout,
        cell: &dyn Fn(&str, &str) -> String,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let cells: Vec<Vec<String>> = (self.header.iter().zip(&self.spellings))
            .map(|(name, spellings)| spellings.iter().map(|value| cell(name, value)).collect())
            .collect();
        let mut line = String::new();
        for (index, row) in self.rows.iter().enumerate() {
            line.clear();
            line.push_str(if index == 0 { "" } else { layout.between_rows });
            for (column, &spelling) in row.iter().enumerate() {
                line.push_str(if column == 0 { layout.open } else { layout.between_cells });
                line.push_str(&cells[column][spelling]);
            }
            line.push_str(layout.close);
            out.write_all(line.as_bytes())?;
        }
        Ok(())
    }
}
