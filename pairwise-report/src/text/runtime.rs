//! What a suite says of values and rules that only its run knows.

use pairwise_core::Error;
use pairwise_core::collect::IteratorExt;
use pairwise_core::suite::SuiteError;

use super::words::{combination, counted, list, plain, shell_word};
use crate::description::{Description, MAX_RUNTIME_CASES};
use crate::outcome::cut;

/// The variable that selects one case.
pub const CASE_VARIABLE: &str = "PAIRWISE_CASE";

/// The start of the condition for an item that a rule can know only by its `Debug` text.
pub const BY_DEBUG_TEXT: &str = "format!(\"{:?}\", ";

/// A child process has other values than its parent.
pub const LISTS_DIFFER: &str = "a #[values_from] gives other items in another process, as the order \
    of a HashSet, a clock or an address in a `Debug` text would: sort the items, or list their indices";

/// A list has no items.
pub fn no_items(name: &str) -> String {
    format!("the #[values_from] of `{name}` has no items, so nothing would be tested")
}

/// A list goes on past `limit`.
pub fn too_many_items(name: &str, limit: usize) -> String {
    format!(
        "the #[values_from] of `{name}` has more items than the limit of {limit}: end it with `.take(N)`"
    )
}

/// Two items have one `Debug` text.
pub fn same_name(name: &str, text: &str) -> String {
    format!(
        "the #[values_from] of `{name}` has two items called `{}`: an item is named by its `Debug` \
         text, so remove one, or add `.enumerate()`",
        cut(text, 200)
    )
}

/// A list changes from one evaluation to the next.
pub fn unsteady_list(name: &str) -> String {
    format!(
        "the #[values_from] of `{name}` gives other items each time, as the order of a HashSet or a \
         clock would: sort the items, or fix them"
    )
}

/// An `#[include]` names a value that the list lacks.
pub fn not_an_item(name: &str, text: &str) -> String {
    format!("an #[include] has `{name} = {text}`, but no item of `{name}` has that `Debug` text")
}

/// A part of a rule depends on too many values.
pub fn too_wide(question: &str) -> String {
    format!("`{question}` spans too many combinations of values: split it with `&&` and `||`")
}

/// The core's refusal. `panic` tells of the rule's part that panicked, and where it first did.
pub fn refusal(
    suite: &Description,
    refusal: &SuiteError,
    panic: &dyn Fn(usize) -> String,
) -> String {
    let quote =
        |rules: &[usize]| list(&rules.iter().map_to_vec(|&at| suite.rules[at].text.clone()));
    match refusal {
        SuiteError::Undefined(index) => {
            format!(
                "a rule panics for some values, {}: guard it, as in `b != 0 && a / b > 1`",
                panic(*index)
            )
        }
        SuiteError::DeadValue { cell, rules } => format!(
            "{} leave no case for `{}`: loosen a rule, or exclude that value if it is meant",
            quote(rules),
            combination(suite, &[*cell])
        ),
        SuiteError::UnreachableFailure(rule) => {
            format!(
                "no case that the rules allow satisfies {}: correct it, or remove it",
                quote(&[*rule])
            )
        }
        SuiteError::NoOrdinaryCase => {
            "every case is known to fail, so the suite tests nothing: narrow a #[known_failure]"
                .to_owned()
        }
        SuiteError::Model(Error::ForbiddenInclude { include, rules }) if !rules.is_empty() => {
            let values = combination(suite, &suite.plan.model.includes[*include]);
            format!("#[include({values})] breaks {}: change one of them", quote(rules))
        }
        SuiteError::Model(Error::Unsatisfiable { rules }) => {
            format!("no case can obey {}: loosen a rule", quote(rules))
        }
        SuiteError::Model(Error::TooManyRows { at_least, .. }) => format!(
            "this suite needs at least {at_least} cases, and the limit is {MAX_RUNTIME_CASES}: lower the \
             strength, or list fewer values"
        ),
        SuiteError::Model(error) => error.to_string(),
    }
}

/// `PAIRWISE_CASE` is not the number of a case.
pub fn no_such_case(setting: &str, cases: usize) -> String {
    format!(
        "{CASE_VARIABLE} is {setting:?}, but this suite has {}, numbered from 1",
        counted(cases, "case")
    )
}

/// `PAIRWISE_CASE` selects an ignored case.
pub fn ignored_case(number: usize) -> String {
    format!("case {number} is ignored: add `--include-ignored` to run it")
}

/// The files of a `#[files]` are no longer those that the suite in `source` was compiled with.
pub fn files_changed(added: &[String], removed: &[String], source: &str) -> String {
    let mut text = "the files have changed since this suite was compiled".to_owned();
    for (paths, what) in [(added, "new, with no case"), (removed, "gone")] {
        if !paths.is_empty() {
            text += &format!("; {what}: {}", list(paths));
        }
    }
    plain(&format!(
        "{text}. To rebuild it, save {source} again or run `touch {}`",
        shell_word(source)
    ))
}
