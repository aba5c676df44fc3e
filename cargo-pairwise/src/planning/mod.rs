//! From a parsed model and the flags to a table of rows, with the core's errors put in the
//! model's own words.

mod orders;
pub(crate) mod seeds;
mod sub_models;

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::Write;

use pairwise_core::{Checker, Combination, Error, Model, Options, Row};

use self::orders::Unit;
use crate::pict::Pict;
use crate::problem::{Exit, Failure, Problem, Result, warn};
use crate::progress::ProgressLine;
use crate::table::{Format, Table};
use crate::text::counted;

/// How many parameters' values are combined.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Strength {
    /// Lowered to fit the model.
    AtMost(usize),
    /// PICT's `/o:N`, which is an error when it does not fit.
    Exactly(usize),
}

pub(crate) struct Planner<'s> {
    pub(crate) pict: Pict<'s>,
    /// The strength between units, once lowered.
    pub(crate) strength: usize,
    units: Vec<Unit>,
}

impl<'s> Planner<'s> {
    /// Sets what `pict.model` asks to be covered.
    pub(crate) fn new(mut pict: Pict<'s>, strength: Strength) -> Result<Self> {
        let (Strength::AtMost(asked) | Strength::Exactly(asked)) = strength;
        let units = orders::units(&pict, asked);
        let is_input = |&parameter: &usize| !pict.parameters.list[parameter].is_result();
        let inputs =
            units.iter().filter(|unit| unit.parameters.iter().any(is_input)).count().max(1);
        if matches!(strength, Strength::Exactly(_)) && asked > inputs {
            let noun = if pict.sub_models.is_empty() { "parameter" } else { "group" };
            let message = format!("the order {asked} is too high for {}", counted(inputs, noun));
            let groups = "; each sub-model is one group, and so is each parameter outside them";
            let groups = if pict.sub_models.is_empty() { "" } else { groups };
            return Err(Problem::new(message)
                .help(format!("use /o:{inputs}{groups}"))
                .fail(Exit::Model));
        }
        (pict.model.strength, pict.model.groups) = orders::requirement(&units)?;
        Ok(Self { pict, strength: asked.min(inputs), units })
    }

    pub(crate) fn model(&self) -> &Model {
        &self.pict.model
    }

    /// A plan that starts with `seeds`, each of which the rules must allow.
    pub(crate) fn plan(&mut self, seeds: Vec<Combination>, options: &Options) -> Result<Vec<Row>> {
        self.pict.model.includes = seeds;
        let mut line = ProgressLine::new();
        let progress = &mut |progress| line.show(progress);
        let rows = if self.pict.sub_models.is_empty() {
            pairwise_core::generate_with_progress(self.model(), options, progress)
                .map(|plan| plan.rows)
        } else {
            sub_models::generate(self.model(), &self.units, options, progress)
        };
        self.pict.model.includes.clear();
        rows.map_err(|error| self.explain(error))
    }

    /// Every value is in a plan unless the rules keep it out, which is worth a word.
    pub(crate) fn unused_values(&self, rows: &[Row]) -> Option<Problem> {
        const SHOWN: usize = 20;
        if self.model().rules.is_empty() {
            return None;
        }
        let mut unused = Vec::new();
        for (parameter, size) in self.model().sizes().into_iter().enumerate() {
            let mut used = vec![false; size];
            for row in rows {
                used[row[parameter]] = true;
            }
            unused.extend((0..size).filter(|&value| !used[value]).map(|value| (parameter, value)));
        }
        let listed = self.pict.parameters.describe(&unused[..unused.len().min(SHOWN)]);
        let more = if unused.len() > SHOWN { ", …" } else { "" };
        let message = format!(
            "the rules leave no row for {}: {listed}{more}",
            counted(unused.len(), "value")
        );
        (!unused.is_empty()).then(|| Problem::new(message))
    }

    pub(crate) fn write(&self, rows: Vec<Row>, format: Format, out: &mut dyn Write) -> Result<()> {
        let table = self.table(rows).map_err(|error| self.explain(error))?;
        if format == Format::Tsv && table.needs_escapes() {
            let message = r"a name or value holds a tab or another control character, so this table has escapes: `\t` for a tab, `\\` for a backslash";
            warn(&mut vec![Problem::new(message).help("`--format json` needs no such care")]);
        }
        Ok(table.write(format, out)?)
    }

    /// Spells `rows` out: aliases take turns, and a result that the rules leave open is `?`.
    fn table(&self, mut rows: Vec<Row>) -> std::result::Result<Table<'s>, Error> {
        let parameters = &self.pict.parameters;
        self.mark_open_results(&mut rows)?;
        let mut spellings = Vec::with_capacity(parameters.list.len());
        for (column, parameter) in parameters.list.iter().enumerate() {
            let (mut spelled, mut firsts) = (Vec::<Cow<'s, str>>::new(), Vec::new());
            for (index, value) in parameter.values.iter().enumerate() {
                firsts.push(spelled.len());
                spelled.extend(
                    (0..value.names.len()).map(|turn| parameters.spell(column, index, turn)),
                );
            }
            if spelled.len() > firsts.len() {
                let mut turns = vec![0; firsts.len()];
                for cell in rows.iter_mut().map(|row| &mut row[column]) {
                    let Some(value) = parameter.values.get(*cell) else {
                        *cell = spelled.len();
                        continue;
                    };
                    let turn = turns[*cell];
                    turns[*cell] = (turn + 1) % value.names.len();
                    *cell = firsts[*cell] + turn;
                }
            }
            spelled.push("?".into());
            spellings.push(spelled);
        }
        Ok(Table { header: parameters.list.iter().map(|p| p.name).collect(), spellings, rows })
    }

    /// Sets each result that could be another value to one past its parameter's last value.
    fn mark_open_results(&self, rows: &mut Vec<Row>) -> std::result::Result<(), Error> {
        let list = &self.pict.parameters.list;
        let (results, inputs): (Vec<usize>, Vec<usize>) =
            (0..list.len()).partition(|&p| list[p].is_result());
        if results.is_empty() {
            return Ok(());
        }
        let mut checker = Checker::new(self.model())?;
        for row in rows.iter_mut() {
            let given: Combination = inputs.iter().map(|&input| (input, row[input])).collect();
            for &result in &results {
                let (size, chosen) = (list[result].values.len(), row[result]);
                for other in (0..size).filter(|&other| other != chosen) {
                    let mut cells = given.clone();
                    cells.insert(cells.partition_point(|cell| cell.0 < result), (result, other));
                    if checker.feasible(&cells)? {
                        row[result] = size;
                        break;
                    }
                }
            }
        }
        // Rows that differed only in an open result now read the same.
        let mut seen = HashSet::new();
        rows.retain(|row| seen.insert(row.clone()));
        Ok(())
    }

    pub(crate) fn explain(&self, error: Error) -> Failure {
        const SHOWN: usize = 8;
        let Error::Unsatisfiable { rules } = error else {
            let exit = if error == Error::TooHard { Exit::Rules } else { Exit::Generation };
            return Problem::new(error.to_string()).fail(exit);
        };
        let spans = rules.iter().filter_map(|&rule| self.pict.rule_spans.get(rule)).take(SHOWN);
        let what = if rules.len() == 1 { "this rule" } else { "these rules together" };
        let mut problem = Problem::new(format!("no row of ordinary values satisfies {what}"));
        problem.places = spans.map(|span| self.pict.source.place(span.clone())).collect();
        problem.help(format!("loosen or remove {}", self.pict.name_rules(&rules))).fail(Exit::Rules)
    }
}
