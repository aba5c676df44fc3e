//! Small test plans that cover every pair of values, or every larger combination, under rules.
//!
//! This crate is the computation behind `pairwise` and `cargo pairwise`. It works on indices: a
//! [`Model`] numbers its parameters and their values, and a [`Row`] has one value for each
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
#[doc(hidden)]
pub mod collect;
mod coverage;
mod error;
pub mod executor;
#[doc(hidden)]
pub mod explore;
mod generate;
mod limits;
mod model;
mod random;
mod rules;
#[doc(hidden)]
pub mod sorting;
#[cfg(feature = "sub_models")]
#[doc(hidden)]
pub mod sub_models;
mod subsets;
pub mod suite;

pub use coverage::balance::{Balance, balance, correlation, orthogonal_row_bound};
pub use coverage::measure::{Coverage, RowCoverage, measure};
pub use error::Error;
pub use generate::classical::latin::{Reading, latin_squares};
pub use generate::options::{Effort, Method, Options};
pub use generate::{Plan, generate, generate_from_latin_squares};
pub use model::condition::Condition;
pub use model::{Combination, Group, Model, Row, Value};
pub use rules::{Checker, forbidding_rules};

// What only the project's other crates need. It changes without notice.
#[doc(hidden)]
pub use {
    coverage::measure::is_cheap_to_measure,
    generate::{generate_with_progress, options::Progress},
    limits::{MAX_NESTING, MAX_PARAMETERS, MAX_VALUES},
    model::{condition::Shape, has_any_value, has_values, scale::Scale},
};
