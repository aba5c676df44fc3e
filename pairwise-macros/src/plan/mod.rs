//! From a checked suite to its cases. The core does the work; this words its refusals.

mod known_failures;
mod names;

use pairwise_core::suite::Case;
use pairwise_core::{
    forbidding_rules, generate, measure, Checker, Condition, Error, Method, Model, Row,
};
use pairwise_report::description::{self, Description, Parameter};

use crate::error::{error, Errors, Result};
use crate::rules::{picking, Include, Rule, Rules};
use crate::suite::{Suite, STRENGTH_VARIABLE};
use known_failures::OrdinaryRows;
pub(crate) use names::short_hash;

/// Past this, a suite takes minutes to compile.
pub(crate) const MAX_CASES: usize = 10_000;

pub(crate) struct Plan {
    /// What the runner is told.
    pub(crate) description: Description,
    /// How many of the model's rules come from `exclude` and `require`. The rest avoid known failures.
    pub(crate) constraints: usize,
    /// Why the cases past `first = N` are ignored.
    pub(crate) past_first: Option<(usize, String)>,
}

/// A model, with the source of each of its rules.
struct Planner<'a> {
    suite: &'a Suite<'a>,
    model: Model,
    sources: Vec<&'a Rule<'a>>,
}

pub(crate) fn plan(suite: &Suite) -> Result<Plan> {
    let model = parameters(suite);
    let rules = Rules::read(suite, &model)?;
    let mut planner = Planner { suite, model, sources: Vec::new() };
    planner.model.groups.clone_from(&rules.groups);
    planner.add(&rules.constraints);
    planner.check_arithmetic(&rules)?;
    planner.check_constraints(&rules.includes)?;
    let known = known_failures::sort_out(&planner, &rules)?;
    planner.add(&rules.known_failures);
    planner.model.includes = known.ordinary_includes;

    let (rows, lower_bound) = match known.ordinary_rows {
        OrdinaryRows::Some => planner.generate(&planner.model)?,
        OrdinaryRows::OnlyInvalid => (planner.invalid_rows(rules.constraints.len())?, 0),
        OrdinaryRows::None => (Vec::new(), 0),
    };
    let ordinary = rows.len();
    let mut cases: Vec<Case> =
        rows.into_iter().map(|row| Case { row, ..Case::default() }).collect();
    for (failure, row) in known.rows {
        let known_failure = Some(rules.constraints.len() + failure);
        cases.push(Case { row, known_failure, ..Case::default() });
    }
    let past_first = match suite.options.first {
        Some(first) if first < cases.len() => {
            Some((first, planner.reason_to_ignore(first, &cases[..first.min(ordinary)])))
        }
        _ => None,
    };
    for (index, case) in cases.iter_mut().enumerate() {
        case.ignored = suite.ignore(&case.row).is_some()
            || suite.options.first.is_some_and(|first| index >= first);
    }

    let mut description = Description::new(planner.model);
    description.parameters = suite.parameters.iter().map(describe).collect();
    description.rules = planner
        .sources
        .iter()
        .map(|rule| description::Rule { text: rule.attribute.text(), expected: None })
        .collect();
    description.case_names = names::name_cases(suite, &cases);
    description.plan.cases = cases;
    description.plan.lower_bound = lower_bound;
    description.diagnose = suite.options.diagnose;
    (description.options.method, description.options.effort) =
        (suite.options.method, suite.options.effort);
    description.options.seed = suite.options.seed;
    description.serial =
        suite.attributes.wrappers.iter().any(|wrapper| wrapper.last_segment() != "test");
    for (index, row) in suite.attributes.rows.iter().enumerate() {
        let cell = row.expectation.ignore.as_ref().and(suite.table()).zip(Some(index));
        description.plan.ignored_values.extend(cell);
    }
    description.explore = suite.options.explore;
    Ok(Plan { description, constraints: rules.constraints.len(), past_first })
}

fn parameters(suite: &Suite) -> Model {
    let mut model = Model::new(Vec::new());
    for parameter in &suite.parameters {
        let values = parameter.values.present.iter();
        let values = values
            .map(|value| pairwise_core::Value { weight: value.weight, invalid: value.invalid });
        model.parameters.push(values.collect());
    }
    model.strength = suite.options.raised_strength.unwrap_or(suite.options.strength);
    model
}

fn describe(parameter: &crate::suite::Parameter) -> Parameter {
    let values = parameter.values.present.iter().map(|value| description::Value {
        source: value.text.clone(),
        label: value.label.clone(),
        condition: picking(parameter, value),
    });
    Parameter { name: parameter.name.clone(), values: values.collect(), ..Parameter::default() }
}

impl<'a> Planner<'a> {
    fn add(&mut self, rules: &'a [Rule<'a>]) {
        for rule in rules {
            self.model.rules.push(rule.condition.clone());
            self.sources.push(rule);
        }
    }

    /// Refuses a division by zero or an overflow that no other rule keeps out of reach.
    fn check_arithmetic(&self, rules: &Rules) -> Result<()> {
        for rule in rules.constraints.iter().chain(&rules.known_failures) {
            for hazard in &rule.hazards {
                let mut model = self.model.clone();
                for (condition, source) in model.rules.iter_mut().zip(&self.sources) {
                    let mut undecided: Vec<Condition> =
                        source.hazards.iter().map(|h| h.rows.clone()).collect();
                    undecided.push(condition.clone());
                    *condition = Condition::any(undecided);
                }
                if self.find_row(&model, &hazard.rows, &[])?.is_some() {
                    let message = "this divides by zero or overflows for some values: \
                                   guard it, as in `b != 0 && a / b > 1`";
                    return Err(error(&hazard.at, message));
                }
            }
        }
        Ok(())
    }

    fn check_constraints(&self, includes: &[Include]) -> Result<()> {
        let mut errors = Errors::default();
        if !self.sources.is_empty() {
            let dead = Checker::new(&self.model).and_then(|mut checker| checker.dead_values());
            let mut blamed = Vec::new();
            for cell in dead.map_err(|error| self.refusal(&error))? {
                let rules = self.forbidding(&[cell])?.unwrap_or_default();
                // One rule may remove a value on purpose, and so may a configuration.
                if rules.len() > 1
                    && !blamed.contains(&rules)
                    && !rules.iter().any(|&rule| self.sources[rule].names_removed)
                {
                    errors.push(self.dead_value(cell, &rules));
                    blamed.push(rules);
                }
            }
        }
        for include in includes {
            let message = match self.forbidding(&include.values)? {
                None => continue,
                Some(rules) if rules.is_empty() => {
                    "a case holds at most one `#[invalid]` value: split this in two".to_owned()
                }
                Some(rules) => format!("this breaks {}: change one of them", self.quote(&rules)),
            };
            errors.push(include.attribute.error(&message));
        }
        errors.check()
    }

    fn dead_value(&self, (parameter, value): (usize, usize), rules: &[usize]) -> syn::Error {
        let parameter = &self.suite.parameters[parameter];
        let picked = picking(parameter, &parameter.values.present[value]);
        let (last, others) = (rules[rules.len() - 1], &rules[..rules.len() - 1]);
        self.sources[last].attribute.error(&format!(
            "with {}, this leaves no case for `{picked}`: loosen a rule, \
             or add `#[exclude({picked})]` if that is meant",
            self.quote(others)
        ))
    }

    fn generate(&self, model: &Model) -> Result<(Vec<Row>, u64)> {
        let options = self.suite.options;
        let mut asked = pairwise_core::Options {
            method: options.method,
            effort: options.effort,
            seed: options.seed,
            max_rows: MAX_CASES,
        };
        let mut plan = generate(model, &asked);
        if options.raised_strength.is_some() && matches!(plan, Err(Error::Unsupported { .. })) {
            // The variable is for every suite, whatever method each has chosen.
            asked.method = Method::Auto;
            plan = generate(model, &asked);
        }
        let plan = plan.map_err(|error| self.refusal(&error))?;
        Ok((plan.rows, plan.lower_bound))
    }

    /// The rows with an invalid value, when every other is known to fail. The core plans no model
    /// that lacks a valid row, so the known failures let those through, and they are dropped here.
    fn invalid_rows(&self, constraints: usize) -> Result<Vec<Row>> {
        let mut model = self.model.clone();
        let mut cells = Vec::new();
        for (parameter, values) in model.parameters.iter().enumerate() {
            let invalid = (0..values.len()).filter(|&value| values[value].invalid);
            cells.push(Condition::one_of(parameter, invalid));
        }
        let has_invalid = Condition::any(cells);
        for rule in &mut model.rules[constraints..] {
            *rule = has_invalid.clone().implies(rule.clone());
        }
        let (mut rows, _) = self.generate(&model)?;
        rows.retain(|row| has_invalid.eval(row));
        Ok(rows)
    }

    fn reason_to_ignore(&self, first: usize, running: &[Case]) -> String {
        let rows: Vec<Row> = running.iter().map(|case| case.row.clone()).collect();
        let Ok(coverage) = measure(&self.model, &rows) else { return format!("first = {first}") };
        // Rounded down, so that 100% is never claimed for less.
        let percent = coverage.covered * 100 / coverage.feasible.max(1);
        let what = if self.model.strength == 2 && self.model.groups.is_empty() {
            "pairs"
        } else {
            "combinations"
        };
        format!("first = {first}: the cases that run cover {percent}% of the {what}")
    }

    /// A row of `model` that has the `fixed` values and satisfies `condition`, of valid values if
    /// there is one.
    fn find_row(
        &self,
        model: &Model,
        condition: &Condition,
        fixed: &[(usize, usize)],
    ) -> Result<Option<Row>> {
        // Each try admits one invalid value at most.
        let mut admissions = vec![None];
        for (parameter, values) in model.parameters.iter().enumerate() {
            for (index, value) in values.iter().enumerate() {
                if value.invalid {
                    admissions.push(Some((parameter, index)));
                }
            }
        }
        for &cell in fixed {
            if model.parameters[cell.0][cell.1].invalid {
                admissions = vec![Some(cell)];
            }
        }
        for admitted in admissions {
            let mut model = model.clone();
            if let Some((parameter, value)) = admitted {
                model.parameters[parameter][value].invalid = false;
            }
            model.rules.push(condition.clone());
            let near = vec![0; model.parameters.len()];
            match Checker::new(&model).and_then(|mut checker| checker.complete(fixed, &near)) {
                Ok(None) | Err(Error::Unsatisfiable { .. }) => {}
                row => return row.map_err(|error| self.refusal(&error)),
            }
        }
        Ok(None)
    }

    fn forbidding(&self, values: &[(usize, usize)]) -> Result<Option<Vec<usize>>> {
        forbidding_rules(&self.model, values).map_err(|error| self.refusal(&error))
    }

    fn quote(&self, rules: &[usize]) -> String {
        let quoted: Vec<String> = rules
            .iter()
            .map(|&rule| format!("`{}`", self.sources[rule].attribute.text()))
            .collect();
        quoted.join(" and ")
    }

    fn refusal(&self, refusal: &Error) -> syn::Error {
        let options = self.suite.options;
        let remedy = match options.raised_strength {
            Some(_) => format!("lower {STRENGTH_VARIABLE}, or list fewer values"),
            None => "lower the strength, or list fewer values".to_owned(),
        };
        let message = match refusal {
            Error::Unsatisfiable { rules } if !rules.is_empty() => {
                let (last, others) = (rules[rules.len() - 1], &rules[..rules.len() - 1]);
                return self.sources[last].attribute.error(&match others {
                    [] => "no case can obey this rule: loosen it".to_owned(),
                    _ => format!("this contradicts {}: loosen one of them", self.quote(others)),
                });
            }
            Error::Unsupported { .. } => {
                return error(&options.method_tokens, &refusal.to_string())
            }
            Error::TooManyRows { at_least: rows, .. } | Error::TooManyCombinations { rows, .. }
                if *rows > MAX_CASES as u128 =>
            {
                format!("this suite needs at least {rows} cases, and the limit is 10,000: {remedy}")
            }
            _ => refusal.to_string(),
        };
        error(self.suite.function.name.alone(), &message)
    }
}
