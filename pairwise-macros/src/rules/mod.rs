//! The attributes that shape the plan: `exclude`, `require`, `include`, `strength` and
//! `known_failure`, turned into the core's terms.

mod checks;
mod comparison;
mod condition;
mod grammar;
mod matching;
mod names;
mod patterns;
mod questions;
mod read;
mod subject;
mod wording;

pub(crate) use checks::encode_checks;
pub(crate) use matching::Assumption;
pub(crate) use questions::{settled, Equality, Question};
pub(crate) use read::{Rule, Rules};
pub(crate) use wording::{is_pattern, scales, selecting};
