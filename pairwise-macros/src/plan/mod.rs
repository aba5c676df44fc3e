//! From a checked suite to its description. The core plans the cases; this asks, and adds the names.

mod axes;
mod locked;
mod modules;
mod names;
mod refusals;

use pairwise_core::collect::{IteratorExt, VecExt};
use pairwise_core::sorting::distinct;
use pairwise_core::suite::{plan_suite, Instance, SuitePlan, SuiteRequest, ANSWERS};
use pairwise_core::{measure, Effort, Model};
use pairwise_report::description::{self, Description, Outline, Parameter, Value};
use pairwise_report::lock;

use crate::error::Result;
use crate::invocation;
use crate::rules::{
    encode_checks, is_pattern, scales, selecting, settled, Assumption, Question, Rule, Rules,
};
use crate::suite::{Options, Source, Suite};
use crate::syntax::text;
pub(crate) use locked::track_the_lock;
use locked::Locked;

const UNCOMPILED: &str = "only the combinations of types that the plan uses are compiled";

pub(crate) struct Plan {
    /// What the runner is told.
    pub(crate) description: Description,
    /// The parameters that decide types, and the copies of the body that they ask for.
    pub(crate) axes: Vec<usize>,
    pub(crate) instances: Vec<Instance>,
    pub(crate) assumptions: Vec<Assumption>,
    pub(crate) questions: Vec<Question>,
    /// The rules that each case checks against its values, encoded.
    pub(crate) checks: Option<String>,
    /// The encoded [`Outline`], if the cases are left to the run. The description then has none.
    pub(crate) outline: Option<String>,
    /// What the includes ask of each `#[values_from]`.
    pub(crate) included: Vec<(usize, syn::Expr)>,
}

pub(crate) fn plan(suite: &Suite) -> Result<Plan> {
    let model = model(suite);
    let mut rules = Rules::read(suite, &model)?;
    let checks = encode_checks(suite, &rules);
    if suite.is_runtime() {
        return outline(suite, model, rules, checks);
    } else if !rules.questions.is_empty() {
        rules.settle(suite.parameters.len());
    }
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
        planned.raise(&mut request, strength, other_seed);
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
        axes: request.axes.iter().map_to_vec(|axis| axis.parameter),
        instances: planned.instances,
        assumptions: rules.assumptions,
        questions: rules.questions,
        checks,
        outline: None,
        included: rules.included,
    })
}

/// All that the run needs to make the plan itself.
fn outline(suite: &Suite, model: Model, mut rules: Rules, checks: Option<String>) -> Result<Plan> {
    let (mut certain, mut instances) = (request(suite, model.clone(), &rules), Vec::new());
    let axes = certain.axes.iter().map_to_vec(|axis| axis.parameter);
    if !axes.is_empty() {
        // Each copy of the body is compiled that some answers would allow.
        for rule in &mut certain.model.rules {
            *rule = settled(rule, suite.parameters.len(), |_| true);
        }
        (certain.known_failures, certain.undefined, certain.model.includes) = Default::default();
        certain.options.effort = Effort::Quick;
        let mut planned =
            plan_suite(&certain).map_err(|errors| refusals::word(suite, &rules, &errors))?;
        let compiled = planned.plan.model.rules.split_off(rules.constraints.len());
        rules.constraints.push_all(
            compiled.into_iter().map(|condition| Rule::implied(UNCOMPILED.to_owned(), condition)),
        );
        instances = planned.instances;
    }
    let mut request = request(suite, model, &rules);
    let mut plan = Description::new(request.model.clone()).plan;
    plan.model.rules.push_all(request.known_failures.clone());
    let Options { raised_strength, other_seed, .. } = *suite.options;
    let raised = raised_strength.map(|strength| (strength, other_seed));
    request.options.seed = other_seed.filter(|_| raised.is_none()).unwrap_or(request.options.seed);
    let mut description = describe(suite, &rules, plan, request.options.clone());
    description.parameters = parameters(suite);
    let types = suite.parameters.iter().map_to_vec(|parameter| text(&parameter.ty));
    description.runtime = Some(description::Runtime { stamp: 0, types });
    let mut questions = Vec::new();
    for question in &rules.questions {
        let axes = if question.is_generic { &axes[..] } else { &[] };
        questions.push(distinct([&question.parameters[..], axes].concat()));
        request.model.parameters.push(vec![Default::default(); ANSWERS]);
        let name = question.equality.as_ref().map_or(text(&question.code), |it| it.text.clone());
        let values = vec![Value::default(); ANSWERS];
        description.parameters.push(Parameter { name, values, ..Parameter::default() });
    }
    let has_context = suite.inputs.iter().any(|input| matches!(input.source, Source::Context));
    let outline =
        Outline { suite: description.clone(), request, questions, raised, has_context }.encode();
    let Rules { assumptions, questions, included, .. } = rules;
    Ok(Plan {
        description,
        axes,
        instances,
        assumptions,
        questions,
        checks,
        outline: Some(outline),
        included,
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
        model.parameters.push(values.collect_vec());
    }
    model
}

fn request(suite: &Suite, mut model: Model, rules: &Rules) -> SuiteRequest {
    for (values, parameter) in model.parameters.iter_mut().zip(&suite.parameters) {
        let absent = pairwise_core::Value { absent: true, ..Default::default() };
        values.push_all(parameter.within.as_ref().map(|_| absent));
    }
    model.rules = rules.constraints.iter().map_to_vec(|rule| rule.condition.clone());
    model.includes = rules.includes.iter().map_to_vec(|(_, values)| values.clone());
    model.groups.clone_from(&rules.groups);
    let mut request = SuiteRequest {
        known_failures: rules.known_failures.iter().map_to_vec(|rule| !rule.condition.clone()),
        ignored: suite.attributes.expectation.ignore.is_some(),
        first: suite.options.first,
        axes: axes::axes(suite, !rules.constraints.is_empty()),
        options: suite.options.planning.clone(),
        ..SuiteRequest::new(model)
    };
    for (index, rule) in rules.all().into_iter().enumerate() {
        request.partial_rules.push_all(rule.is_partial.then_some(index));
        request.undefined.push_all(rule.undefined.iter().map(|it| (index, it.rows.clone())));
    }
    for (index, row) in suite.attributes.rows.iter().enumerate() {
        request
            .ignored_values
            .push_all(row.expectation.ignore.as_ref().and(suite.table()).zip(Some(index)));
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
            (values.collect_vec(), parameter.within.clone());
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
    let mut rules = rules.map_to_vec(|it| description::Rule {
        text: it.text.clone(),
        expected: it.expected.clone(),
    });
    rules.resize(
        plan.model.rules.len(),
        description::Rule { text: UNCOMPILED.to_owned(), expected: None },
    );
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
