//! Finds the conditions under which rows fail, and proves them with extra runs.
//!
//! Outcomes go into a `table`, of which `describe` makes the shortest claims that fit. The `search`
//! then runs rows that could refute or widen those (`probes`), and the rows that their `evidence`
//! lacks. `trials` stands between it and the executor, and keeps chance and shared state out.

mod conclusion;
mod describe;
mod evidence;
mod finding;
mod form;
mod formula;
mod probes;
mod relation;
mod search;
mod space;
#[cfg(feature = "switches")]
#[doc(hidden)]
pub mod switches;
mod table;
mod trials;

pub use finding::{CaseOutcome, Doubt, Evidence, Finding, Question, Standing};
pub use form::Form;
pub use formula::{Clause, Formula};
pub use relation::{Arithmetic, Operand, Order, Relation};

use crate::Error;
use crate::collect::IteratorExt;
use crate::executor::Executor;
use conclusion::{cases_of, conclude};
use search::Search;

/// Explains the failed cases: causes first, then suspects, the likeliest first.
///
/// Each failed case that needs explaining is in some finding. The executor only gets rows that the
/// model allows, and the same outcomes and allowances lead to the same runs.
///
/// ```
/// use pairwise_core::causes::{CaseOutcome, Question, find};
/// use pairwise_core::executor::Outcome;
/// use pairwise_core::{Model, Scale};
///
/// let mut test = |row: &[usize]| match row {
///     [_, 2, _, 0] => Outcome::Failed(0),
///     _ => Outcome::Passed,
/// };
/// let row = vec![1, 2, 1, 0];
/// let cases = [CaseOutcome { outcome: Some(test(&row)), row, explain: true }];
/// let (model, scales) = (Model::new([3, 3, 3, 3]), vec![Scale::None; 4]);
/// let question = Question { model: &model, scales: &scales, cases: &cases, known: &[] };
/// let formula = find(&question, &mut test)?.remove(0).formula.unwrap();
/// assert_eq!(formula.plain(), Some(vec![(1, 2), (3, 0)]));
/// # Ok::<(), pairwise_core::Error>(())
/// ```
///
/// # Errors
/// When the model is malformed or has no valid row, or the scales or a case do not fit it.
pub fn find(question: &Question<'_>, executor: &mut dyn Executor) -> Result<Vec<Finding>, Error> {
    let Question { model, scales, cases, known } = *question;
    let mut sizes = scales.iter().map(|scale| relation::numbers_of(scale).len());
    if scales.len() != model.parameters.len()
        || !(0..scales.len())
            .all(|p| sizes.next().is_some_and(|size| size == 0 || size == model.present(p)))
        || !cases.iter().all(|case| model.has_row(&case.row))
    {
        return Err(Error::Malformed("the scales or the cases do not fit the model".into()));
    }
    let mut findings = known.to_vec();
    let mut is_open =
        cases.iter().map_to_vec(|case| case.explain && trials::failure_of(case.outcome).is_some());
    for finding in &mut findings {
        finding.cases = cases_of(cases, finding.formula.as_ref(), finding.failure);
        finding.cases.iter().for_each(|&case| is_open[case] = false);
    }
    if !is_open.contains(&true) {
        return Ok(findings);
    }
    let mut search = Search::new(*question, executor)?;
    search.pursue();
    Ok(conclude(question, search, findings))
}
