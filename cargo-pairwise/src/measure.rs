//! `cargo pairwise measure`: what an existing table covers, and the rows that would finish it.

use std::io::Write;

use pairwise_core::{Combination, Coverage, Model, Row};

use crate::cli::{MeasureOptions, Request};
use crate::pict::Pict;
use crate::planning::Planner;
use crate::planning::seeds::{Judge, stray_cell};
use crate::problem::{Exit, Problem, Result, tell, warn};
use crate::source::Source;
use crate::table::read::{self, Sheet};
use crate::text::{counted, nearest, percent, printable};

/// Strengths past the one that is asked for are shown only while they are this cheap to count:
/// sets of parameters, times the rows and the largest set's combinations.
const MAX_EXTRA_WORK: f64 = 2e7;
/// Correlation takes a pass over the rows for each pair of columns.
const MAX_CORRELATION_WORK: usize = 200_000_000;

pub(crate) fn run(
    request: &Request,
    options: &MeasureOptions,
    out: &mut dyn Write,
    warnings: &mut Vec<Problem>,
) -> Result<Exit> {
    let model_source = Source::read(&request.files[0], Exit::Model)?;
    let pict = Pict::parse(&model_source, request.flags.syntax, warnings)?;
    let mut planner = Planner::new(pict, request.strength)?;
    let source = Source::read(&request.files[1], Exit::Table)?;
    let sheet = read::read(&source, &planner.pict.parameters)?;
    check_columns(&planner, &source, &sheet, options.complete, warnings)?;
    let rows = SortedRows::new(&planner, &source, &sheet, warnings)?;
    if !options.complete {
        warn(warnings);
        return Measures { planner: &planner, rows: &rows, out }.write(options.by_row);
    }

    for (line, objection) in &rows.refused {
        let message =
            format!("the row on line {line} of {} {objection}, and is left out", source.path);
        warnings.push(Problem::new(message));
    }
    warn(warnings);
    let plan = planner.plan(rows.usable, &request.options)?;
    tell(&format!("{} read, {} written", counted(sheet.rows.len(), "row"), plan.len()));
    planner.write(plan, request.format, out)?;
    Ok(Exit::Success)
}

/// A parameter with no column is a mistake, unless `--complete` is there to fill it in.
fn check_columns(
    planner: &Planner<'_>,
    source: &Source,
    sheet: &Sheet,
    will_fill: bool,
    warnings: &mut Vec<Problem>,
) -> Result<()> {
    for (index, parameter) in planner.pict.parameters.list.iter().enumerate() {
        if sheet.rows.is_empty()
            || parameter.is_result()
            || sheet.present.binary_search(&index).is_ok()
        {
            continue;
        }
        let problem =
            source.at(sheet.header.clone(), format!("no column is headed `{}`", parameter.name));
        match nearest(parameter.name, sheet.other_columns.iter().map(String::as_str)) {
            Some(heading) if will_fill => {
                warnings.push(problem.help(format!("is it `{heading}`? If so, rename that")))
            }
            None if will_fill => warnings.push(problem.help("its cells are filled in")),
            Some(heading) => {
                return Err(problem
                    .help(format!("is it `{heading}`? If so, rename that"))
                    .fail(Exit::Table));
            }
            None => {
                return Err(problem
                    .help("add it, or let `--complete` fill it in")
                    .fail(Exit::Table));
            }
        }
    }
    Ok(())
}

/// A table's rows, by what they count for.
#[derive(Default)]
struct SortedRows {
    /// Rows that are whole and allowed, and their lines.
    whole: Vec<Row>,
    lines: Vec<usize>,
    /// Those rows and the ones with blank cells, in the table's order.
    usable: Vec<Combination>,
    with_blanks: Vec<usize>,
    /// Lines, and what is wrong with each.
    refused: Vec<(usize, String)>,
}

impl SortedRows {
    fn new(
        planner: &Planner<'_>,
        source: &Source,
        sheet: &Sheet,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self> {
        let list = &planner.pict.parameters.list;
        let inputs = list.iter().filter(|parameter| !parameter.is_result()).count();
        let empty_values: Vec<(usize, usize)> = (sheet
            .present
            .iter()
            .filter(|&&p| !list[p].is_result()))
        .filter_map(|&p| {
            Some((p, list[p].values.iter().position(|v| !v.negative && v.names.contains(&""))?))
        })
        .collect();
        let (mut sorted, mut judge) = (Self::default(), Judge::new(planner)?);
        for row in &sheet.rows {
            let line = source.line_of(row.span.start);
            for stray in &row.strays {
                warnings.push(stray_cell(
                    planner,
                    source,
                    row,
                    stray,
                    "the row does not count",
                    warnings.len(),
                ));
            }
            // Here a blank cell is the empty value, where there is one. In a seed it is free.
            let mut cells = row.cells.clone();
            for &(parameter, value) in &empty_values {
                if let Err(at) = cells.binary_search_by_key(&parameter, |cell| cell.0) {
                    cells.insert(at, (parameter, value));
                }
            }
            let objection = match row.strays.first() {
                Some((p, text)) => {
                    Some(format!("has `{text}`, which is no value of `{}`", list[*p].name))
                }
                None => judge.objection(&cells)?,
            };
            if let Some(objection) = objection {
                sorted.refused.push((line, objection));
            } else if !cells.is_empty() {
                if cells.len() < inputs {
                    sorted.with_blanks.push(line);
                } else if let Some(whole) = judge.with_results(&cells)? {
                    sorted.whole.push(whole);
                    sorted.lines.push(line);
                }
                sorted.usable.push(cells);
            }
        }
        Ok(sorted)
    }
}

struct Measures<'a, 's> {
    planner: &'a Planner<'s>,
    rows: &'a SortedRows,
    out: &'a mut dyn Write,
}

impl Measures<'_, '_> {
    fn write(&mut self, by_row: bool) -> Result<Exit> {
        let coverage = self.measure(self.planner.model())?;
        self.summary(&coverage)?;
        self.strengths(&coverage)?;
        self.missing(&coverage)?;
        self.wasted_rows(&coverage)?;
        self.balance()?;
        if by_row {
            self.by_row(&coverage)?;
        }
        Ok(if coverage.covered == coverage.feasible { Exit::Success } else { Exit::Unmet })
    }

    fn measure(&self, model: &Model) -> Result<Coverage> {
        pairwise_core::measure(model, &self.rows.whole).map_err(|error| self.planner.explain(error))
    }

    fn line(&mut self, text: &str) -> Result<()> {
        Ok(writeln!(self.out, "{}", printable(text))?)
    }

    fn heading(&mut self, text: &str) -> Result<()> {
        Ok(writeln!(self.out, "\n{text}:")?)
    }

    fn summary(&mut self, coverage: &Coverage) -> Result<()> {
        let (model, Coverage { covered, feasible, lower_bound, .. }) =
            (self.planner.model(), coverage);
        let total = self.rows.whole.len() + self.rows.with_blanks.len() + self.rows.refused.len();
        let asked = if model.groups.is_empty() {
            format!("at strength {}", self.planner.strength)
        } else {
            "that the model's orders ask for".to_owned()
        };
        let share = percent(*covered, *feasible);
        self.line(&format!(
            "{}: {covered} of the {feasible} combinations {asked} ({share})",
            counted(total, "row")
        ))?;
        self.line(&format!("lower bound: {lower_bound} rows"))
    }

    fn strengths(&mut self, asked: &Coverage) -> Result<()> {
        self.heading("coverage at each strength")?;
        let mut model = Model { groups: Vec::new(), ..self.planner.model().clone() };
        let mut sizes = model.sizes();
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        let (mut sets, mut largest) = (1.0, 1.0);
        for strength in 1..=sizes.len().min(self.planner.strength.max(6)) {
            sets *= (sizes.len() + 1 - strength) as f64 / strength as f64;
            largest *= sizes[strength - 1] as f64;
            // Rules make each combination that no row has a question for the solver.
            let cost = if model.rules.is_empty() { 1.0 } else { 100.0 };
            let is_cheap = sets * (largest * cost + self.rows.whole.len() as f64) <= MAX_EXTRA_WORK;
            model.strength = strength;
            let (covered, feasible) = if model == *self.planner.model() {
                (asked.covered, asked.feasible)
            } else if is_cheap || strength < self.planner.model().strength {
                self.measure(&model).map(|coverage| (coverage.covered, coverage.feasible))?
            } else {
                continue;
            };
            self.line(&format!(
                "  {strength}: {covered} of {feasible} ({})",
                percent(covered, feasible)
            ))?;
        }
        Ok(())
    }

    fn missing(&mut self, coverage: &Coverage) -> Result<()> {
        let count = coverage.feasible - coverage.covered;
        if count == 0 {
            return Ok(());
        }
        self.heading(&format!("missing ({count})"))?;
        for combination in &coverage.missing {
            self.line(&format!("  {}", self.planner.pict.parameters.describe(combination)))?;
        }
        match count - coverage.missing.len() as u64 {
            0 => Ok(()),
            more => self.line(&format!("  and {more} more")),
        }
    }

    fn wasted_rows(&mut self, coverage: &Coverage) -> Result<()> {
        let rows = self.rows;
        if !rows.refused.is_empty() {
            self.heading(&format!("rows that do not count ({})", rows.refused.len()))?;
        }
        for (line, objection) in &rows.refused {
            self.line(&format!("  line {line} {objection}"))?;
        }
        self.list_lines(
            "rows with a blank cell, which count once `--complete` fills it",
            &rows.with_blanks,
        )?;
        let idle = rows.lines.iter().zip(&coverage.rows).filter(|(_, row)| row.new == 0);
        self.list_lines(
            "rows that add nothing to those above them",
            &idle.map(|(&line, _)| line).collect::<Vec<_>>(),
        )
    }

    fn list_lines(&mut self, what: &str, lines: &[usize]) -> Result<()> {
        if !lines.is_empty() {
            self.heading(&format!("{what} ({})", lines.len()))?;
        }
        for chunk in lines.chunks(8) {
            let named: Vec<String> = chunk.iter().map(|line| format!("line {line}")).collect();
            self.line(&format!("  {}", named.join(", ")))?;
        }
        Ok(())
    }

    fn balance(&mut self) -> Result<()> {
        let (model, rows) = (self.planner.model(), &self.rows.whole);
        let parameters = &self.planner.pict.parameters;
        let balance = pairwise_core::balance(model, rows);
        self.heading("balance, as rows for each value")?;
        for (p, counts) in balance.value_counts.iter().enumerate() {
            let count =
                |(v, count): (usize, &usize)| format!("{} {count}", parameters.spell(p, v, 0));
            let counts: Vec<String> = counts.iter().enumerate().map(count).collect();
            self.line(&format!("  {}: {}", parameters.list[p].name, counts.join(", ")))?;
        }
        let columns = parameters.list.len();
        let pairs = columns * (columns - 1) / 2;
        self.heading("orthogonality")?;
        self.line(&format!(
            "  {} of {} of columns hold each pair of values equally often",
            pairs - balance.unbalanced_pairs,
            counted(pairs, "pair")
        ))?;
        let bound = pairwise_core::orthogonal_row_bound(model);
        self.line(&format!("  an orthogonal array needs at least {bound} rows"))?;
        if pairs.saturating_mul(rows.len()) > MAX_CORRELATION_WORK {
            return Ok(());
        }
        let strongest = (0..columns)
            .flat_map(|b| (0..b).map(move |a| (pairwise_core::correlation(rows, a, b), a, b)))
            .filter(|(correlation, ..)| correlation.abs() >= 0.005)
            .reduce(|best, next| if next.0.abs() > best.0.abs() { next } else { best });
        match strongest {
            Some((correlation, a, b)) => {
                let (a, b) = (parameters.list[a].name, parameters.list[b].name);
                self.line(&format!(
                    "  strongest correlation: {correlation:.2}, between {a} and {b}"
                ))
            }
            None => self.line("  no two columns are correlated"),
        }
    }

    fn by_row(&mut self, coverage: &Coverage) -> Result<()> {
        self.heading("after each row")?;
        self.line(&format!("  {:>6} {:>8} {:>9} {:>9}", "line", "new", "coverage", "weight"))?;
        let (mut covered, mut weight) = (0, 0.0);
        for (line, row) in self.rows.lines.iter().zip(&coverage.rows) {
            covered += row.new;
            weight += row.new_weight;
            let (share, weight) =
                (percent(covered, coverage.feasible), 100.0 * weight / coverage.weight);
            self.line(&format!("  {line:>6} {:>8} {share:>9} {weight:>8.2}%", row.new))?;
        }
        Ok(())
    }
}
