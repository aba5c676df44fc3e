//! The checker, the generators and the measures, against brute force and published values.

mod brute_force;
mod classical;
mod equal;
mod kept;
#[cfg(feature = "large")]
mod large;
mod limits;
mod nested;
mod properties;
mod questions;
mod sizes;
mod strengths;
mod suites;

use pairwise_core::{Model, Options, Row, generate, measure};

/// A model with `count` parameters of `size` values, for each `(size, count)`.
fn shaped(strength: usize, shape: &[(usize, usize)]) -> Model {
    Model { strength, ..Model::new(shape.iter().flat_map(|&(size, count)| vec![size; count])) }
}

/// The rows of a plan, after checking that they obey the rules and miss nothing.
#[track_caller]
fn checked_rows(model: &Model, options: &Options) -> Vec<Row> {
    let rows = generate(model, options).unwrap().rows;
    let coverage = measure(model, &rows).unwrap();
    assert!(coverage.missing.is_empty() && coverage.rows.iter().all(|row| row.allowed));
    rows
}
