//! Which sets to build: none, default, all and each feature alone, and then the combinations.

use std::collections::HashSet;

use pairwise_core::causes::switches::{OFF, ON, extreme};
use pairwise_core::suite::Case;
use pairwise_core::{
    Checker, Combination, Condition, Error, Group, Model, Options, Row, generate, has_values,
    measure,
};
use pairwise_report::description::Description;

use super::space::Space;
use crate::problem::{Exit, Failure, Problem, Result};

/// Nobody can wait for more builds than this.
const MAX_ROWS: usize = 10_000;
/// Up to this many features, several plans are made and the smallest is taken. A tie goes to the one
/// that covers most at the next strength with at most one feature off, as many bugs are of that kind.
const MOST_COMPARED: usize = 20;
const COMPARED_PLANS: u64 = 8;

/// The package's model and its cases, which have no names yet.
pub(super) fn plan(space: &Space<'_>) -> Result<Description> {
    let mut suite = space.describe();
    (suite.plan.model.strength, suite.plan.model.groups) = (0, vec![combined(space)]);
    let cases = cases(space, &suite.plan.model, &[], &[]);
    suite.plan.cases = cases.map_err(|error| explain(space, &suite, error))?;
    for (at, parameter) in suite.parameters.iter().enumerate() {
        if space.switches[at].is_combined && suite.plan.cases.iter().all(|case| case.row[at] == OFF)
        {
            let (feature, package) = (&parameter.name, &space.package.name);
            Problem::new(format!("the rules leave no build of `{package}` with `{feature}`"))
                .warn();
        }
    }
    Ok(suite)
}

/// The cases that `model` needs outside the `avoided` conditions. Those of the `built` rows that
/// lie outside them count towards the combinations.
pub(super) fn cases(
    space: &Space<'_>,
    model: &Model,
    avoided: &[Condition],
    built: &[&Row],
) -> std::result::Result<Vec<Case>, Error> {
    let mut model = model.clone();
    let avoid = || avoided.iter().map(|condition| !condition.clone());
    model.rules.extend(avoid());
    let (width, mut checker) = (space.switches.len(), Checker::new(&model)?);
    let none = vec![OFF; width];
    // Where a rule asks for one of several features, that of the default is the likeliest to work.
    let usual = space.default.as_ref().unwrap_or(&none);

    let mut rows = Vec::from_iter(extreme(&mut checker, &[], OFF, usual)?);
    rows.extend(space.default.clone().filter(|row| checker.allows(row)));
    if !space.settings.exclude_all_features {
        rows.extend(extreme(&mut checker, &[], ON, usual)?);
    }
    for &switch in &model.groups[0].parameters {
        rows.extend(extreme(&mut checker, &[(switch, ON)], OFF, usual)?);
    }
    if space.strength() > 0 && !model.groups[0].parameters.is_empty() {
        // Rows with few features on hold many combinations too, but a plan that leaned on them would
        // find far fewer of the bugs that need two features on and two off.
        let dense = rows.iter().filter(|row| 2 * row.iter().sum::<usize>() > width);
        let held = built.iter().copied().filter(|row| checker.allows(row)).chain(dense);
        rows.extend(combinations(space, &model, &held.collect::<Vec<_>>())?);
    }
    let mut seen = HashSet::new();
    rows.retain(|row| seen.insert(row.clone()));
    let mut cases: Vec<Case> =
        rows.into_iter().map(|row| Case { row, ..Case::default() }).collect();

    for (index, (condition, _)) in space.known.iter().enumerate() {
        let rule = space.model.rules.len() + index;
        let mut alone = model.clone();
        alone.rules[rule] = condition.clone();
        let mut shared = space.model.clone();
        shared.rules.extend(avoid().chain([condition.clone()]));
        // Flags may leave a known failure no row, or only rows of another.
        let Ok(mut checker) = Checker::new(&alone).or_else(|_| Checker::new(&shared)) else {
            continue;
        };
        let row = extreme(&mut checker, &[], OFF, usual)?;
        cases.extend(row.map(|row| Case { row, known_failure: Some(rule), ignored: false }));
    }
    Ok(cases)
}

fn combined(space: &Space<'_>) -> Group {
    let switches = (0..space.switches.len()).filter(|&at| space.switches[at].is_combined);
    Group { parameters: switches.collect(), strength: space.strength().max(1) }
}

/// The rows that cover the combinations which the `held` rows lack.
fn combinations(
    space: &Space<'_>,
    model: &Model,
    held: &[&Row],
) -> std::result::Result<Vec<Row>, Error> {
    let unasked = (0..space.switches.len()).filter(|&at| !space.switches[at].is_combined);
    let mut strict = model.clone();
    strict.rules.extend(unasked.map(|at| Condition::is(at, ON).implies(space.is_implied(at))));
    let combined = |row: &Row| model.groups[0].parameters.iter().map(|&at| (at, row[at])).collect();
    let held: Vec<Combination> = held.iter().map(|row| combined(row)).collect();
    // An optional dependency that was not asked for stays off, unless a rule needs it.
    let (mut model, mut checker) = match Checker::new(&strict) {
        Ok(checker) => (strict, checker),
        Err(_) => (model.clone(), Checker::new(model)?),
    };
    for cells in held {
        model.includes.extend(checker.feasible(&cells)?.then_some(cells));
    }
    let Group { parameters, strength } = model.groups[0].clone();
    let is_cheap = strength <= 3 && (strength + 2..=MOST_COMPARED).contains(&parameters.len());
    let wider = Model {
        groups: vec![Group { parameters, strength: strength.saturating_add(1) }],
        ..model.clone()
    };
    let mut plans = Vec::new();
    for seed in 0..if is_cheap { COMPARED_PLANS } else { 1 } {
        let mut rows =
            generate(&model, &Options { max_rows: MAX_ROWS, seed, ..Options::default() })?.rows;
        let mut missing = if is_cheap { measure(&wider, &rows)?.missing } else { Vec::new() };
        missing.retain(|cells| cells.iter().filter(|cell| cell.1 == OFF).count() <= 1);
        rows.retain(|row| !model.includes.iter().any(|cells| has_values(row, cells)));
        plans.push((rows.len(), missing.len(), rows));
    }
    Ok(plans.into_iter().min().map(|(.., rows)| rows).unwrap_or_default())
}

fn explain(space: &Space<'_>, suite: &Description, error: Error) -> Failure {
    const FEWER: &str = "lower `--strength`, or exclude or group features";
    let name = &space.package.name;
    match error {
        Error::Unsatisfiable { rules } => {
            let rules: Vec<&str> = rules.iter().map(|&rule| &*suite.rules[rule].text).collect();
            Problem::new(format!(
                "no set of the features of `{name}` satisfies: {}",
                rules.join("; ")
            ))
            .help("loosen or remove one of these, or exclude fewer features")
            .fail(Exit::Rules)
        }
        Error::TooManyCombinations { rows, limit, .. } if rows <= MAX_ROWS as u128 => Problem::new(
            format!("the features of `{name}` have too many combinations; the limit is {limit}"),
        )
        .help(FEWER)
        .fail(Exit::Generation),
        Error::TooManyRows { .. } | Error::TooManyCombinations { .. } => Problem::new(format!(
            "the features of `{name}` need too many builds; the limit is {MAX_ROWS}"
        ))
        .help(FEWER)
        .fail(Exit::Generation),
        error => Problem::new(format!("cannot plan the features of `{name}`: {error}"))
            .fail(Exit::Generation),
    }
}
