//! The largest models that are accepted.

/// The most parameters in a model.
pub const MAX_PARAMETERS: usize = 40_000;
/// The most values of one parameter.
pub const MAX_VALUES: usize = 65_535;
/// The most levels in a condition.
pub const MAX_NESTING: usize = 256;
/// The most combinations that a plan may have to cover, or a measure to count.
pub(crate) const MAX_COMBINATIONS: u64 = 250_000_000;
