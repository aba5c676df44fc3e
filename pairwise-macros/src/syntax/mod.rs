//! Helpers for syn's trees, and for the tokens that stay unparsed.

mod attribute;
mod function;
pub(crate) mod parse;
mod piece;
mod punctuated;
mod text;
pub(crate) mod tokens;
pub(crate) mod types;

pub(crate) use attribute::AttributeExt;
pub(crate) use function::{bound_names, name_of, Function, Generic};
pub(crate) use piece::{pair_up, Piece};
pub(crate) use punctuated::PunctuatedExt;
pub(crate) use text::{is_capitalised, path_names, text};
