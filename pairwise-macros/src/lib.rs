//! The macros of the `pairwise` crate.
