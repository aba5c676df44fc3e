//! Plans the pairs of [large](super::class::Class) models, such as kernels and product
//! lines. Users of the macro seldom have one, so this is compiled only with the feature `large`.
//!
//! The other generators keep a slot for each pair. Here a pair is a bit, and most questions are
//! answered for 64 pairs at once. The solver still has the last word on every row.

mod bits;
mod cover;
mod first_plan;
mod moves;
mod needs;
mod search;
mod values;

pub(super) use first_plan::first_plan;
pub(super) use search::shorten;
