//! Runs rows beyond a plan. They complete one of the `strengths` after another, until a row reaches
//! marked code. From then on the search is `guided` by that code's conditions.

#[cfg(feature = "explore")]
mod guided;
mod request;
mod strengths;

use crate::Error;
use crate::executor::Executor;
pub use request::{Branch, Conclusion, ExploreRequest, Stop};

/// Runs the plan's rows, and then others, none of them twice. The same runs lead to the same rows.
///
/// ```
/// use pairwise_core::executor::Outcome;
/// use pairwise_core::explore::{ExploreRequest, Stop, explore};
/// use pairwise_core::{Model, Options, generate};
///
/// let mut run = |row: &[usize]| match row {
///     [1, 2, 0, 1, _] => Outcome::Failed(0),
///     _ => Outcome::Passed,
/// };
/// let (model, options) = (&Model::new([3; 5]), &Options::default());
/// let plan = &generate(model, options)?.rows;
/// let request = ExploreRequest { model, options, plan, left_out: &[], branches: &[], budget: 150 };
/// assert_eq!(explore(request, &mut run)?.stop, Stop::Failed);
/// # Ok::<(), pairwise_core::Error>(())
/// ```
///
/// # Errors
/// When the model is malformed or has no valid row, its rules are too hard, or a run names an
/// unknown side.
pub fn explore(
    request: ExploreRequest<'_>,
    executor: &mut dyn Executor,
) -> Result<Conclusion, Error> {
    let mut climb = strengths::Climb::new(request)?;
    let stop = climb.run(executor)?;
    #[cfg(feature = "explore")]
    if stop.is_none() {
        return guided::explore(climb.request, climb.runs, executor);
    }
    let stop = stop.unwrap_or(Stop::Covered);
    Ok(Conclusion { stop, keep: Vec::new(), strengths: climb.completed })
}
