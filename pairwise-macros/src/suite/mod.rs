//! A checked suite: its options, its parameters with their values, and its other attributes.

mod attributes;
mod fields;
mod foreign;
mod options;
mod read;
mod types;

pub(crate) use attributes::{expected, Attributes, Expectation};
pub(crate) use fields::short_names;
pub(crate) use options::{crate_option, strength, Options, SEED_VARIABLE, STRENGTH_VARIABLE};
pub(crate) use read::read;
pub(crate) use types::{Input, Origin, Parameter, Source, Suite};
