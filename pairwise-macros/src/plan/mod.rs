//! From a checked suite to its description. The core plans the cases; this asks, and adds the names.

mod axes;
mod locked;
mod modules;
mod names;
mod refusals;

use pairwise_core::suite::{plan_suite, Instance, SuitePlan, SuiteRequest};
use pairwise_core::{measure, Method, Model};
use pairwise_report::description::{Description, Parameter, Rule, Value};
use pairwise_report::lock;

use crate::error::Result;
use crate::invocation;
use crate::rules::{is_pattern, scales, selecting, Assumption, Rules};
use crate::suite::{Options, Suite};
pub(crate) use locked::track_the_lock;
use locked::Locked;
pub(crate) use names::shows_its_worth;

pub(crate) struct Plan {
    /// What the runner is told.
    pub(crate) description: Description,
    /// The parameters that decide types, and the copies of the body that they ask for.
    pub(crate) axes: Vec<usize>,
    pub(crate) instances: Vec<Instance>,
    pub(crate) assumptions: Vec<Assumption>,
}

pub(crate) fn plan(suite: &Suite) -> Result<Plan> {
    let model = model(suite);
    let rules = Rules::read(suite, &model)?;
    let mut request = request(suite, model, &rules);
    let parameters = parameters(suite);
    let Options { raised_strength, other_seed, .. } = *suite.options;
    let mut locked = None;
    match other_seed {
        Some(seed) if raised_strength.is_none() => request.options.seed = seed,
        _ => locked = Locked::start(suite, &rules, &parameters, &mut request)?,
    }
    let refuse = |errors: Vec<_>| refusals::word(suite, &rules, &errors);
    let mut planned = plan_suite(&request).map_err(refuse)?;
    let width = locked.as_ref().and_then(Locked::width);
    let width = width.unwrap_or(lock::usual_width(planned.numbers.len()));
    if let Some(strength) = raised_strength {
        // The usual cases stay, so that this run cannot pass while the usual one fails.
        (request.kept, request.model.strength) = (planned.to_kept(), strength);
        request.options.seed = other_seed.unwrap_or(request.options.seed);
        request.options.method = Method::Auto;
        planned = plan_suite(&request).map_err(refuse)?;
    }
    let mut case_names = names::name_cases(suite, &planned.plan.cases, &planned.numbers, width);
    if let Some(locked) = &locked {
        locked.restore(suite, &planned, &mut case_names);
    }
    let locking = locked.map(|it| it.locking).filter(|_| raised_strength.is_none());
    let description = describe(suite, &rules, planned.plan, request.options);
    Ok(Plan {
        description: Description { parameters, case_names, locking, ..description },
        axes: request.axes.iter().map(|axis| axis.parameter).collect(),
        instances: planned.instances,
        assumptions: rules.assumptions,
    })
}

fn model(suite: &Suite) -> Model {
    let mut model = Model { strength: suite.options.strength, ..Model::new([]) };
    for parameter in &suite.parameters {
        let values = parameter.values.present.iter();
        let values = values.map(|it| pairwise_core::Value {
            weight: it.weight,
            invalid: it.invalid,
            absent: false,
        });
        model.parameters.push(values.collect());
    }
    model
}

fn request(suite: &Suite, mut model: Model, rules: &Rules) -> SuiteRequest {
    for (values, parameter) in model.parameters.iter_mut().zip(&suite.parameters) {
        let absent = pairwise_core::Value { absent: true, ..Default::default() };
        values.extend(parameter.within.as_ref().map(|_| absent));
    }
    model.rules = rules.constraints.iter().map(|rule| rule.condition.clone()).collect();
    model.includes = rules.includes.iter().map(|(_, values)| values.clone()).collect();
    model.groups.clone_from(&rules.groups);
    let mut request = SuiteRequest {
        known_failures: rules.known_failures.iter().map(|rule| !rule.condition.clone()).collect(),
        ignored: suite.attributes.expectation.ignore.is_some(),
        first: suite.options.first,
        axes: axes::axes(suite, !rules.constraints.is_empty()),
        options: suite.options.planning.clone(),
        ..SuiteRequest::new(model)
    };
    for (index, rule) in rules.all().into_iter().enumerate() {
        request.partial_rules.extend(rule.is_partial.then_some(index));
        request.undefined.extend(rule.undefined.iter().map(|it| (index, it.rows.clone())));
    }
    for (index, row) in suite.attributes.rows.iter().enumerate() {
        request
            .ignored_values
            .extend(row.expectation.ignore.as_ref().and(suite.table()).zip(Some(index)));
    }
    request
}

fn parameters(suite: &Suite) -> Vec<Parameter> {
    let mut parameters = Vec::new();
    for (parameter, scale) in suite.parameters.iter().zip(scales(suite)) {
        let values = parameter.values.present.iter().map(|value| Value {
            source: value.text.clone(),
            label: value.label.clone(),
            condition: selecting(parameter, value),
        });
        let (mut values, mut within): (Vec<Value>, _) =
            (values.collect(), parameter.within.clone());
        if let Some(within) = &mut within {
            within.has_patterns =
                parameter.values.present.iter().all(|it| is_pattern(parameter, it));
            values.push(Value { source: "-".to_owned(), ..Value::default() });
        }
        parameters.push(Parameter { name: parameter.name.clone(), values, scale, within });
    }
    parameters
}

fn describe(
    suite: &Suite,
    rules: &Rules,
    plan: SuitePlan,
    options: pairwise_core::Options,
) -> Description {
    let rules = rules.all().into_iter();
    let mut rules: Vec<Rule> =
        rules.map(|it| Rule { text: it.text.clone(), expected: it.expected.clone() }).collect();
    let uncompiled = "only the combinations of types that the plan uses are compiled";
    rules.resize(plan.model.rules.len(), Rule { text: uncompiled.to_owned(), expected: None });
    Description {
        plan,
        rules,
        options,
        diagnose: suite.options.diagnose,
        explore: suite.options.explore,
        serial: suite.attributes.foreign.may_be_serial(),
        features: invocation::features(),
        ..Description::new(Model::new([]))
    }
}

/// Why the ordinary cases after the `first` are ignored.
pub(crate) fn reason_to_ignore(plan: &SuitePlan, first: usize) -> String {
    let mut rows = plan.ordinary_rows();
    rows.truncate(first);
    let Ok(coverage) = measure(&plan.model, &rows) else { return format!("first = {first}") };
    // Rounded down, so that 100% is never claimed for less.
    let percent = coverage.covered * 100 / coverage.feasible.max(1);
    let of_pairs = plan.model.strength == 2 && plan.model.groups.is_empty();
    let what = if of_pairs { "pairs" } else { "combinations" };
    format!("first = {first}: the cases that run cover {percent}% of the {what}")
}
