//! The cases of a suite, and which other rows may run beside them.

mod cases;
mod checks;
mod equal;
mod instances;
mod kept;
mod known_failures;
mod one_row;
mod planner;
mod questions;
mod request;

pub use cases::{Case, SuitePlan};
pub use equal::EqualValues;
pub use instances::Instance;
pub use planner::{PlannedSuite, plan_suite};
pub use questions::{ANSWERS, Answer, answer_questions};
pub use request::{Axis, KeptRow, SuiteError, SuiteRequest};
