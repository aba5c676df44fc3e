//! What the runner says of a case that fails or is passed over for a reason other than its body.

use super::words::{combination, failure_line, plain};
use crate::description::{Description, Rule};
use crate::outcome::Failure;

/// A known failure on a target where a panic ends the process.
pub const CANNOT_CATCH: &str = "this case must fail, and this target cannot catch a panic";

/// The test `explore` under Miri or wasm.
pub const CANNOT_EXPLORE: &str = "exploring takes a child process, which this target lacks";

/// The test `explore` has no row to run.
pub const NOTHING_TO_EXPLORE: &str = "every row is ignored, filtered out or a known failure, so \
    none can run: select more cases, or remove the option `explore`";

/// The feature `explore` is on, and no row reached marked code.
pub const UNPROBED: &str = "\
\x20 No marked code guided the search. For that, put #[cfg_attr(test, pairwise::conditions)] on the
  functions, impls or inline modules under test. A test in tests/ sees its library without cfg(test),
  so there it takes a feature of your own: #[cfg_attr(feature = \"conditions\", pairwise::conditions)].
";

/// Another crate's attribute marked the case as ignored.
pub const IGNORED_BY_ATTRIBUTE: &str = "an attribute of the suite ignores it";

/// A failed case where a panic ends the process.
pub const ASK_THE_COMMAND: &str =
    "this panic ends the process: run `cargo pairwise diagnose` for the cause";

/// An attribute returned without calling the body.
pub fn never_entered() -> Failure {
    let message = "an attribute of this suite returned without running the body: \
                   remove the attribute, or use `skip!` for a case that cannot run";
    Failure::new("did not run", message)
}

/// An attribute returned while the body was running, or the body's process ended.
pub fn never_left() -> Failure {
    let message = "the test ended before its body did, as when the body calls `exit`";
    Failure::new("did not run to its end", message)
}

const ABOUT_EQUALS: &str = "remove one of the equal values, name both in the rule, \
                            or write `#[pairwise_test(runtime)]`";

/// A row breaks `rule`, which the plan read as if the `equalities` were false.
pub fn ruled_out(rule: &str, equalities: &[&str]) -> String {
    format!("{rule} rules this row out, because {}: {ABOUT_EQUALS}", equalities.join(" and "))
}

/// No case has the `cells`, which the plan took for forbidden as if the `equalities` were false.
pub fn missed(suite: &Description, cells: &[(usize, usize)], equalities: &[&str]) -> String {
    format!(
        "no case has `{}`, which the rules allow because {}: {ABOUT_EQUALS}",
        combination(suite, cells),
        equalities.join(" and ")
    )
}

/// A body under `#[should_panic]` returned.
pub fn did_not_panic() -> Failure {
    Failure::new("did not panic", "the test did not panic as expected")
}

/// A body under `#[should_panic]` panicked with another message.
pub fn other_panic(expected: &str, seen: &Failure) -> Failure {
    let message = format!("panic did not contain expected string {expected:?}: {:?}", seen.message);
    Failure::new(&seen.place, &message)
}

/// The case that stands for a known failure passed.
pub fn known_failure_passes(rule: &Rule) -> Failure {
    let message = format!("this known failure now passes: remove the line {}", plain(&rule.text));
    Failure::new("known failure", &message)
}

/// The case that stands for a known failure failed with another message.
pub fn known_failure_differs(rule: &Rule, seen: &Failure) -> Failure {
    let (rule, line) = (plain(&rule.text), failure_line(seen));
    Failure::new(&seen.place, &format!("this is another failure than {rule} expects: {line}"))
}

/// The process is ending while these cases run.
pub fn exit_during(cases: &[String]) -> String {
    format!(
        "\npairwise: the process was told to exit while {} ran, so the run fails; \
         `cargo pairwise diagnose` finds the cause\n",
        plain(&cases.join(" and "))
    )
}
