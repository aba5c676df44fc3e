//! Running one row in this process.

pub(crate) mod attempt;
pub(crate) mod call;
pub(crate) mod case;
pub(crate) mod checks;
pub(crate) mod compared;
pub(crate) mod equality;
pub(crate) mod items;
pub(crate) mod progress;
pub(crate) mod restart;
pub(crate) mod values;
