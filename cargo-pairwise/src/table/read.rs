//! Reads seed files and tables to measure. The model says which row is the header, and so which
//! separator the file uses.

use std::collections::HashMap;

use csv::{ReaderBuilder, StringRecord};
use pairwise_core::Combination;
use unicode_normalization::UnicodeNormalization;

use super::write::{escape, needs_escapes};
use crate::pict::{Number, Parameters};
use crate::problem::{Exit, Problem, Result};
use crate::source::{Source, Span};
use crate::text::markdown;

/// How far down the header is looked for, in rows that are not blank.
const TITLE_ROWS: usize = 100;

/// A separator, and whether quotes are syntax. PICT's own tables have them as part of the values.
const DIALECTS: [(u8, bool); 5] =
    [(b'\t', false), (b'\t', true), (b',', true), (b';', true), (b'|', false)];

#[derive(Default)]
pub(crate) struct Sheet {
    pub(crate) rows: Vec<SheetRow>,
    pub(crate) header: Span,
    /// The parameters that have a column, in ascending order.
    pub(crate) present: Vec<usize>,
    /// Headings that are no parameter's name.
    pub(crate) other_columns: Vec<String>,
    /// A parameter that heads two columns.
    repeated: Option<usize>,
}

pub(crate) struct SheetRow {
    /// The row's first line.
    pub(crate) span: Span,
    /// Blank cells are left out, and so is a result's `?`.
    pub(crate) cells: Combination,
    /// For each of those cells, which of its value's names it has.
    pub(crate) turns: Vec<usize>,
    /// Cells that have none of their parameter's values.
    pub(crate) strays: Vec<(usize, String)>,
}

pub(crate) fn read(source: &Source, parameters: &Parameters<'_>) -> Result<Sheet> {
    source.check_encoding(&source.text, Exit::Table)?;
    let reader = Reader::new(source, parameters);
    let headers = DIALECTS.map(|dialect| reader.header(dialect));
    let most = headers.iter().map(|&(names, _)| names).max().unwrap_or(0);
    if most == 0 {
        if source.text.trim().is_empty() {
            return Ok(Sheet::default());
        }
        let example = parameters.list[0].name;
        return Err(Problem::new(format!("{} has no header row of parameter names", source.path))
            .help(format!("head each column with its parameter, such as `{example}`, and separate columns by tabs, commas or semicolons"))
            .fail(Exit::Table));
    }
    let sheet = (DIALECTS.into_iter().zip(headers).filter(|&(_, (names, _))| names == most))
        .map(|(dialect, (_, position))| reader.sheet(dialect, position))
        .reduce(|best, next| if next.fit() > best.fit() { next } else { best })
        .unwrap_or_default();
    if let Some(parameter) = sheet.repeated {
        let message = format!("two columns are headed `{}`", parameters.list[parameter].name);
        return Err(source
            .at(sheet.header, message)
            .help("rename or remove one")
            .fail(Exit::Table));
    }
    Ok(sheet)
}

impl Sheet {
    /// How well the dialect suits the file: the cells that it made sense of, less those it did not.
    fn fit(&self) -> i64 {
        self.rows.iter().map(|row| row.cells.len() as i64 - row.strays.len() as i64).sum()
    }
}

struct Reader<'a> {
    source: &'a Source,
    parameters: &'a Parameters<'a>,
    escaped_names: HashMap<String, usize>,
    lookups: Vec<Lookup>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source, parameters: &'a Parameters<'a>) -> Self {
        let indices = 0..parameters.list.len();
        let values = parameters.list.iter().flat_map(|parameter| &parameter.values);
        let names = values.flat_map(|value| value.names.iter().copied());
        let escaped =
            needs_escapes(names.chain(parameters.list.iter().map(|parameter| parameter.name)));
        Self {
            source,
            parameters,
            escaped_names: (parameters.list.iter().enumerate())
                .flat_map(|(p, parameter)| {
                    [(markdown(parameter.name), p), (escape(parameter.name), p)]
                })
                .collect(),
            lookups: indices.map(|parameter| Lookup::new(parameters, parameter, escaped)).collect(),
        }
    }

    /// The rows that are not empty. A Markdown table's line of dashes counts as empty.
    fn records(&self, (separator, quoting): (u8, bool)) -> impl Iterator<Item = StringRecord> {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator).quoting(quoting);
        let is_dashes =
            |cell: &str| cell.contains("--") && cell.trim_matches([':', '-', ' ']).is_empty();
        let is_blank =
            move |cell: &str| cell.trim().is_empty() || (separator == b'|' && is_dashes(cell));
        // Text in memory, read with no fixed width, cannot give an error.
        let records = builder.from_reader(self.source.text.as_bytes()).into_records().flatten();
        records.filter(move |record| !record.iter().all(is_blank))
    }

    fn column_of(&self, heading: &str) -> Option<usize> {
        let heading = heading.trim();
        (self.parameters.find(heading).or_else(|| self.parameters.find(unquoted(heading))))
            .or_else(|| self.escaped_names.get(heading).copied())
    }

    /// The most parameters that one row names, and the first row that names so many.
    fn header(&self, dialect: (u8, bool)) -> (usize, usize) {
        let mut best = (0, 0);
        for (position, record) in self.records(dialect).take(TITLE_ROWS).enumerate() {
            let mut named: Vec<usize> =
                record.iter().filter_map(|cell| self.column_of(cell)).collect();
            named.sort_unstable();
            named.dedup();
            if named.len() > best.0 {
                best = (named.len(), position);
            }
        }
        best
    }

    fn sheet(&self, dialect: (u8, bool), header_position: usize) -> Sheet {
        let mut records = self.records(dialect).skip(header_position);
        let header = records.next().unwrap_or_default();
        let mut sheet = Sheet { header: self.span_of(&header), ..Sheet::default() };
        let mut has_column = vec![false; self.parameters.list.len()];
        let mut columns = Vec::new();
        for (position, heading) in header.iter().enumerate() {
            match self.column_of(heading) {
                Some(parameter) if !has_column[parameter] => {
                    has_column[parameter] = true;
                    columns.push((position, parameter));
                }
                _ if heading.trim().is_empty() => {}
                Some(parameter) => sheet.repeated = Some(parameter),
                None => sheet.other_columns.push(heading.trim().to_owned()),
            }
        }
        sheet.present = (0..has_column.len()).filter(|&parameter| has_column[parameter]).collect();
        for record in records {
            let (mut found, mut strays) = (Vec::new(), Vec::new());
            let cells = columns.iter().map_while(|&(at, p)| Some((record.get(at)?.trim(), p)));
            for (cell, parameter) in cells.filter(|(cell, _)| !cell.is_empty()) {
                match self.lookups[parameter].find(cell, self.parameters) {
                    Some((value, turn)) => found.push(((parameter, value), turn)),
                    None if cell == "?" && self.parameters.list[parameter].is_result() => {}
                    None => strays.push((parameter, cell.to_owned())),
                }
            }
            found.sort_unstable();
            let (cells, turns) = found.into_iter().unzip();
            let row = SheetRow { span: self.span_of(&record), cells, turns, strays };
            // Tables that were joined end to end repeat their header.
            if row.strays.is_empty() || record != header {
                sheet.rows.push(row);
            }
        }
        sheet
    }

    fn span_of(&self, record: &StringRecord) -> Span {
        // A record's position is where the one before it ended, ahead of any empty lines.
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        let rest =
            self.source.text.get(offset..).unwrap_or(&self.source.text).trim_start_matches('\n');
        self.source.span_of(rest.split('\n').next().unwrap_or(rest))
    }
}

fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

/// Finds one parameter's value from a cell, by ever looser likeness. A spelling that two values
/// share at one level finds neither there.
#[derive(Default)]
struct Lookup {
    exact: HashMap<String, Name>,
    loose: HashMap<String, Option<Name>>,
    /// A spreadsheet saves `0.50` as `0.5`, or as `0,5`.
    numbers: HashMap<u64, Option<Name>>,
}

/// A value, and one of its names.
type Name = (usize, usize);

impl Lookup {
    /// `escaped` says that our own tables for this model have escapes.
    fn new(parameters: &Parameters<'_>, parameter: usize, escaped: bool) -> Self {
        fn claim<K: Eq + std::hash::Hash>(map: &mut HashMap<K, Option<Name>>, key: K, name: Name) {
            let owner = map.entry(key).or_insert(Some(name));
            *owner = owner.filter(|owner| owner.0 == name.0);
        }
        let written = |spelled: &str| if escaped { escape(spelled) } else { spelled.to_owned() };
        let (mut lookup, values) = (Self::default(), &parameters.list[parameter].values);
        for (index, value) in values.iter().enumerate() {
            // A first name wins over another value's alias.
            lookup.exact.insert(written(&parameters.spell(parameter, index, 0)), (index, 0));
            for (turn, name) in value.names.iter().enumerate() {
                let spelled = parameters.spell(parameter, index, turn);
                for form in [&*spelled, name, unquoted(name)] {
                    claim(
                        &mut lookup.loose,
                        parameters.syntax.key(form).into_owned(),
                        (index, turn),
                    );
                }
                lookup.exact.entry(written(&spelled)).or_insert((index, turn));
                if let Some(key) = number_key(name) {
                    claim(&mut lookup.numbers, key, (index, turn));
                }
            }
        }
        // Our own Markdown has escapes too. They come last, so as to hide no other spelling.
        for (index, value) in values.iter().enumerate() {
            for turn in 0..value.names.len() {
                let spelled = markdown(&parameters.spell(parameter, index, turn));
                lookup.exact.entry(spelled).or_insert((index, turn));
            }
        }
        lookup
    }

    fn find(&self, cell: &str, parameters: &Parameters<'_>) -> Option<Name> {
        let loose = |text: &str| *self.loose.get(&*parameters.syntax.key(text))?;
        let exact = self.exact.get(cell).copied();
        exact.or_else(|| loose(cell)).or_else(|| {
            // This also turns full-width characters and no-break spaces into plain ones.
            let plain: String = unquoted(cell).nfkc().collect();
            loose(&plain).or_else(|| self.find_number(&plain))
        })
    }

    /// Reads `cell` with a decimal point and with a decimal comma. `1,500` finds 1500 or 1.5,
    /// unless the parameter has both.
    fn find_number(&self, cell: &str) -> Option<Name> {
        let read_with = |mark: char| {
            let (whole, fraction) = cell.split_once(mark).unwrap_or((cell, ""));
            let groups: Vec<&str> = whole.split([',', '.', ' ', '\'', '’']).collect();
            let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
            let point = if fraction.is_empty() { "" } else { "." };
            let key = number_key(&format!("{}{point}{fraction}", groups.concat()));
            *self.numbers.get(&key.filter(|_| is_grouped)?)?
        };
        match (read_with('.'), read_with(',')) {
            (Some(one), Some(other)) if one != other => None,
            (one, other) => one.or(other),
        }
    }
}

/// None for a number so large that it has the same float as its neighbours.
fn number_key(text: &str) -> Option<u64> {
    let real = Number::parse(text)?.real();
    (real.abs() < 2f64.powi(53)).then(|| real.to_bits())
}
