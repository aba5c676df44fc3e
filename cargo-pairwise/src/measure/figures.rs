//! Prints a table's coverage, its gaps, its wasted rows and its balance.

use std::io::Write;

use pairwise_core::{Coverage, Model, Row, is_cheap_to_measure};
use pairwise_report::text::plain;

use super::rows::SortedRows;
use crate::planning::Planner;
use crate::problem::{Exit, Result};
use crate::text::{counted, percent};

/// Correlation takes a pass over the rows for each pair of columns.
const MAX_CORRELATION_WORK: usize = 200_000_000;

pub(super) struct Figures<'a, 's> {
    pub(super) planner: &'a Planner<'s>,
    pub(super) rows: &'a SortedRows,
    pub(super) out: &'a mut dyn Write,
}

impl Figures<'_, '_> {
    pub(super) fn write(&mut self, by_row: bool) -> Result<Exit> {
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
        let rows = [&self.rows.whole[..], &self.rows.other_results].concat();
        pairwise_core::measure(model, &rows).map_err(|error| self.planner.explain(error))
    }

    fn line(&mut self, text: &str) -> Result<()> {
        Ok(writeln!(self.out, "{}", plain(text))?)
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
        for strength in 1..=model.parameters.len().min(self.planner.strength.max(6)) {
            model.strength = strength;
            let is_cheap = is_cheap_to_measure(&model, self.rows.whole.len());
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
        let parameters = &self.planner.pict.parameters;
        // Nobody chooses a result, and one that a row leaves open has no value to count.
        let inputs: Vec<usize> =
            (0..parameters.list.len()).filter(|&p| !parameters.list[p].is_result()).collect();
        let model = &Model::new(inputs.iter().map(|&p| parameters.list[p].values.len()));
        let narrow = |row: &Row| inputs.iter().map(|&p| row[p]).collect();
        let rows: &Vec<Row> = &self.rows.whole.iter().map(narrow).collect();
        let balance = pairwise_core::balance(model, rows);
        self.heading("balance, as rows for each value")?;
        for (&p, counts) in inputs.iter().zip(&balance.value_counts) {
            let count =
                |(v, count): (usize, &usize)| format!("{} ({count})", parameters.spell(p, v, 0));
            let counts: Vec<String> = counts.iter().enumerate().map(count).collect();
            self.line(&format!("  {}: {}", parameters.list[p].name, counts.join(", ")))?;
        }
        let columns = inputs.len();
        let pairs = columns * columns.saturating_sub(1) / 2;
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
                let (a, b) = (parameters.list[inputs[a]].name, parameters.list[inputs[b]].name);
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
            let (share, weight) = (
                percent(covered, coverage.feasible),
                percent((weight / coverage.weight * 1e9).round() as u64, 1_000_000_000),
            );
            self.line(&format!("  {line:>6} {:>8} {share:>9} {weight:>9}", row.new))?;
        }
        Ok(())
    }
}
