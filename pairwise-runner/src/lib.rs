//! The run-time half of the `pairwise` crate.
