//! The core's refusals, in the suite's own words and at their places.

use pairwise_core::collect::IteratorExt;
use pairwise_core::suite::SuiteError;
use pairwise_core::Error;

use crate::error::{error, Errors};
use crate::rules::{selecting, Rule, Rules};
use crate::suite::{Suite, STRENGTH_VARIABLE};
use crate::values::MAX_CASES;

pub(super) fn word(suite: &Suite, rules: &Rules, refusals: &[SuiteError]) -> syn::Error {
    let mut errors = Errors::default();
    refusals.iter().for_each(|refusal| errors.push(word_one(suite, rules, refusal)));
    errors.check().expect_err("a refusal has a reason")
}

fn word_one(suite: &Suite, rules: &Rules, refusal: &SuiteError) -> syn::Error {
    let (all, name) = (rules.all(), &suite.function.signature.ident);
    let quote = |rules: &[usize]| {
        let written = rules.iter().filter(|&&it| !all[it].at.is_empty());
        written.map_to_vec(|&it| format!("`{}`", all[it].text)).join(" and ")
    };
    // The last of several rules is blamed, and the others are quoted.
    let blame = |rules: &[usize], message: &dyn Fn(String) -> String| match rules.split_last() {
        Some((&last, others)) => error(&all[last].at, &message(quote(others))),
        None => error(name, &message(String::new())),
    };
    match refusal {
        SuiteError::Undefined(index) => {
            let undefined = all.iter().flat_map_to_vec(|rule: &&Rule| &rule.undefined);
            let message = "this divides by zero or overflows for some values: \
                           guard it, as in `b != 0 && a / b > 1`";
            error(&undefined[*index].at, message)
        }
        SuiteError::DeadValue { cell, rules } => blame(rules, &|others| {
            let parameter = &suite.parameters[cell.0];
            let value = selecting(parameter, &parameter.values.present[cell.1]);
            format!(
                "with {others}, this leaves no case for `{value}`: loosen a rule, \
                 or add `#[exclude({value})]` if that is meant"
            )
        }),
        SuiteError::UnreachableFailure(rule) => {
            let message = "no case that the rules allow satisfies this: correct it, or remove it";
            error(&all[*rule].at, message)
        }
        SuiteError::NoOrdinaryCase => {
            let message = "every case is known to fail, so the suite tests nothing: narrow a \
                `#[known_failure]`, or replace them all with `#[should_panic]` or `#[ignore]`";
            error(&all[all.len() - 1].at, message)
        }
        SuiteError::Model(Error::ForbiddenInclude { include, rules: broken }) => {
            let message = match &*quote(broken) {
                "" if broken.is_empty() => {
                    "a case holds at most one `#[invalid]` value: split this in two".to_owned()
                }
                "" => "a field exists only in its own variant: split this in two".to_owned(),
                quoted => format!("this breaks {quoted}: change one of them"),
            };
            error(&rules.includes[*include].0, &message)
        }
        SuiteError::Model(Error::Unsatisfiable { rules }) => {
            blame(rules, &|others| match &*others {
                "" => "no case can obey this rule: loosen it".to_owned(),
                _ => format!("this contradicts {others}: loosen one of them"),
            })
        }
        SuiteError::Model(refusal @ Error::Unsupported { .. }) => {
            error(&suite.options.method_tokens, &refusal.to_string())
        }
        SuiteError::Model(
            Error::TooManyRows { at_least: rows, .. } | Error::TooManyCombinations { rows, .. },
        ) if *rows > MAX_CASES as u128 => {
            let is_raised = suite.options.raised_strength.is_some();
            let strength = if is_raised { STRENGTH_VARIABLE } else { "the strength" };
            let remedy = format!("lower {strength}, or list fewer values");
            error(
                name,
                &format!(
                    "this suite needs at least {rows} cases, and the limit is 10,000: {remedy}"
                ),
            )
        }
        SuiteError::Model(refusal) => error(name, &refusal.to_string()),
    }
}
