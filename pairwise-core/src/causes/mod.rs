//! Finds the conditions under which rows fail, and proves them with extra runs.

mod finding;
mod form;
mod formula;
mod relation;

pub use finding::{Case, Doubt, Evidence, Finding, Question, Standing};
pub use form::Form;
pub use formula::{Clause, Formula};
pub use relation::{Arithmetic, Operand, Order, Relation};

use crate::executor::{Executor, Outcome, Sharing};
use crate::{Checker, Error};

/// Explains the failed cases: causes first, then suspects. So far a cause is one whole row.
///
/// # Errors
/// When the model is malformed or has no valid row.
pub fn find(question: &Question<'_>, executor: &mut dyn Executor) -> Result<Vec<Finding>, Error> {
    Checker::new(question.model)?;
    let mut findings = Vec::new();
    for (index, case) in question.cases.iter().enumerate() {
        let (Some(Outcome::Failed(failure)), true) = (case.outcome, case.explain) else { continue };
        let runs = executor.run(std::slice::from_ref(&case.row), Sharing::NewProcess);
        let standing = match runs.first() {
            None => Standing::Suspect(Doubt::OutOfRuns),
            Some(run) if run.outcome != Outcome::Failed(failure) => {
                Standing::Suspect(Doubt::NotReproducible)
            }
            Some(_) => Standing::Cause(Evidence::AllRows { rows: 1 }),
        };
        let is_cause = matches!(standing, Standing::Cause(_));
        let cells: Vec<_> = case.row.iter().copied().enumerate().collect();
        let finding = Finding {
            formula: Some(Formula::of_values(&cells)),
            alternatives: Vec::new(),
            failure,
            cases: vec![index],
            tied: Vec::new(),
            extra_runs: usize::from(is_cause),
            standing,
        };
        findings.insert(if is_cause { 0 } else { findings.len() }, finding);
    }
    Ok(findings)
}
