//! Small test plans that cover every pair of values, or every larger combination, under rules.
//!
//! This crate is the computation behind `pairwise` and `cargo pairwise`. It works on indices: a
//! [`Model`] numbers its parameters and their values, and a [`Row`] holds one value for each
//! parameter. It reads no clock, file or variable, so one model and one set of [`Options`] give one
//! plan everywhere.
//!
//! ```
//! use pairwise_core::{Condition, Model, Options, generate, measure};
//!
//! // Three systems, three browsers and two flags. Browser 2 runs on system 1 only.
//! let mut model = Model::new([3, 3, 2, 2]);
//! model.rules.push(Condition::is(1, 2).implies(Condition::is(0, 1)));
//!
//! let plan = generate(&model, &Options::default())?;
//! assert_eq!(plan.rows.len(), 8);
//! assert!(measure(&model, &plan.rows)?.missing.is_empty());
//! # Ok::<(), pairwise_core::Error>(())
//! ```

#![forbid(unsafe_code)]

pub mod causes;
mod coverage;
pub mod diagnosis;
mod error;
pub mod executor;
#[cfg(feature = "explore")]
pub mod explore;
mod generate;
mod model;
mod random;
mod rules;
mod sorting;
mod subsets;
pub mod suite;

pub use coverage::balance::{Balance, balance, correlation, orthogonal_row_bound};
pub use coverage::measure::{Coverage, RowCoverage, measure};
pub use error::Error;
pub use generate::classical::latin::{Reading, latin_squares};
pub use generate::options::{Effort, Method, Options, Progress};
pub use generate::{Plan, generate, generate_from_latin_squares, generate_with_progress};
pub use model::condition::{Condition, Shape};
pub use model::scale::Scale;
pub use model::{Combination, Group, Model, Row, Value, has_values};
pub use model::{MAX_COMBINATIONS, MAX_NESTING, MAX_PARAMETERS, MAX_VALUES};
pub use rules::{Checker, forbidding_rules};
