//! How this process was started, and what the user asked of the run that it is a part of.

pub(crate) mod ancestors;
mod cargo;
mod filterset;
pub(crate) mod nextest;
pub(crate) mod process;
pub(crate) mod selection;
