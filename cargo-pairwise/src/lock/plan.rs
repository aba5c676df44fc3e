//! A built suite's rows: as the macro planned them, or planned again from another start.

use std::collections::{BTreeMap, BTreeSet};

use pairwise_core::suite::{Case, SuiteRequest, plan_suite};
use pairwise_core::{Effort, Model, Options};
use pairwise_report::description::{Description, Locking};
use pairwise_report::lock::{Section, Values, escaped, usual_width};

use super::sections::Row;
use crate::problem::{Exit, Problem, Result};

pub(super) struct Built<'a> {
    pub(super) description: &'a Description,
    pub(super) locking: &'a Locking,
    pub(super) values: Values<'a>,
}

impl Built<'_> {
    /// The cases that the tests have now.
    pub(super) fn compiled(&self) -> BTreeSet<Row> {
        let suite = self.description;
        let row = |(index, case)| {
            self.row(case, suite.case_number(index), suite.case_names[index].clone())
        };
        suite.plan.cases.iter().enumerate().map(row).collect()
    }

    /// A plan from `start`. A row has the name that it had there, if any.
    pub(super) fn planned(
        &self,
        start: Option<&Section<'_>>,
        effort: Option<Effort>,
    ) -> Result<BTreeSet<Row>> {
        let Description { plan, options, .. } = self.description;
        let Locking { key, known_failures: failures, includes, .. } = self.locking;
        let rules = plan.model.rules[..failures.start].to_vec();
        let request = SuiteRequest {
            known_failures: plan.model.rules[failures.clone()]
                .iter()
                .map(|it| !it.clone())
                .collect(),
            // The macro has judged the rules, and knows which of them may do nothing here.
            partial_rules: (0..failures.end).collect(),
            options: Options { effort: effort.unwrap_or(options.effort), ..options.clone() },
            kept: start.map_or(Vec::new(), |section| self.values.kept(section)),
            ..SuiteRequest::new(Model { rules, includes: includes.clone(), ..plan.model.clone() })
        };
        let planned = plan_suite(&request).map_err(|errors| {
            Problem::new(format!("cannot plan {key}: {errors:?}")).fail(Exit::Generation)
        })?;
        let width = start.map_or(usual_width(planned.numbers.len()), Section::width);
        let lines = start.iter().flat_map(|section| &section.lines);
        let lines: BTreeMap<usize, _> = lines.map(|line| (line.number, line)).collect();
        let row = |(case, &number): (&Case, &usize)| {
            let line = lines.get(&number).filter(|line| self.values.spells(line, &case.row));
            self.row(
                case,
                number,
                line.map_or(format!("case_{number:0width$}"), |line| line.name.to_owned()),
            )
        };
        Ok(planned.plan.cases.iter().zip(&planned.numbers).map(row).collect())
    }

    fn row(&self, case: &Case, number: usize, name: String) -> Row {
        let Description { parameters, plan, .. } = self.description;
        let cells = case.row.iter().copied().enumerate().filter(|&cell| plan.model.exists(&[cell]));
        let cells =
            cells.map(|(p, v)| (&*parameters[p].name, escaped(&parameters[p].values[v].source)));
        Row::new(number, name, cells)
    }
}
