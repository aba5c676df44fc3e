//! The values of one parameter, and what the macro can know of each.

mod constant;
mod files;
mod form;
mod list;
mod term;

pub(crate) use constant::{Constant, Number};
pub(crate) use files::{Files, COMPANIONS};
pub(crate) use form::{Contents, Form, Named};
pub(crate) use list::{may_repeat, Value, Values, MAX_CASES};
pub(crate) use term::{Context, Term};
