//! Helpers for syn's trees, and for the tokens that stay unparsed.

mod attribute;
mod function;
mod piece;
mod text;
pub(crate) mod tokens;
pub(crate) mod types;

pub(crate) use attribute::{list, AttributeExt};
pub(crate) use function::{bound_names, name_of, Function, Generic};
pub(crate) use piece::{pair_up, Piece};
pub(crate) use text::{is_capitalised, text};
