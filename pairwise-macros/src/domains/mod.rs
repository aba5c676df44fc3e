//! Types that are their own domain: `bool`, what derives `Domain`, and `Option`s, arrays and tuples
//! of these.
//!
//! A macro cannot look at a type. So `#[derive(Domain)]` leaves a `macro_rules!` under the type's own
//! name, which appends a description to its input and calls the next macro. A suite is passed through
//! those of all its types, and the last calls `resume!` to finish the expansion. A derive asks the
//! types of its fields in the same way, and its description holds theirs, so that a suite needs only
//! the outer type in scope.

mod definition;
mod read;
mod shape;

pub(crate) use definition::Definition;
pub(crate) use read::Domains;
pub(crate) use shape::{Derived, Field, OwnParameter, Record, Shape};
