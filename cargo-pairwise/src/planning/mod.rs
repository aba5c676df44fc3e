//! From a parsed model and the flags to rows, with the core's errors put in the
//! model's own words.

pub(crate) mod judge;
pub(crate) mod seeds;
mod spelling;

use pairwise_core::sub_models::{self, MAX_CHOICES, Unit};
use pairwise_core::{Combination, Error, Model, Options, Row};

pub(crate) use self::spelling::Spelling;
use crate::pict::Pict;
use crate::problem::{Exit, Failure, Problem, Result};
use crate::progress::ProgressLine;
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
        let units = units(&pict, asked);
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
        (pict.model.strength, pict.model.groups) =
            sub_models::requirement(&units).ok_or_else(|| {
                let message = format!(
                    "the order joins over {MAX_CHOICES} sets of these sub-models' parameters"
                );
                Problem::new(message)
                    .help("lower the order, or raise theirs to match it")
                    .fail(Exit::Generation)
            })?;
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

/// The units that `/o` counts, with the orders of `Name @ N`, `$Result` and `{ … } @ N`.
fn units(pict: &Pict<'_>, order: usize) -> Vec<Unit> {
    let list = &pict.parameters.list;
    let order_of = |parameter: usize, default: usize| match &list[parameter] {
        result if result.is_result() => 1,
        input => input.order.unwrap_or(default),
    };
    let (mut units, mut is_alone) = (Vec::new(), vec![true; list.len()]);
    for sub_model in &pict.sub_models {
        let default = sub_model.order.unwrap_or(order);
        let members = sub_model.parameters.iter().map(|&p| (p, order_of(p, default)));
        units.push(Unit::sub_model(members.collect(), order));
        sub_model.parameters.iter().for_each(|&parameter| is_alone[parameter] = false);
    }
    let alone = (0..list.len()).filter(|&parameter| is_alone[parameter]);
    units.extend(alone.map(|parameter| Unit::parameter(parameter, order_of(parameter, order))));
    units
}
