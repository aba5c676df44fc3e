//! Just enough of Rust's syntax to take a signature apart.
//!
//! Types, values and the body are handed back to the compiler as they came, so none of them needs a
//! syntax tree. That keeps syn's largest features out of every user's build, and accepts any
//! expression that the compiler does.

mod attribute;
mod item;
mod literal;
mod nesting;
mod text;
mod token;

pub(crate) use attribute::{take_attributes, Attribute};
pub(crate) use item::{take_generics, Argument, Function, Generic, GenericKind};
pub(crate) use literal::{is_plain, Literal};
pub(crate) use nesting::{find_outside, split, Grammar};
pub(crate) use text::{text, type_text};
pub(crate) use token::{
    any_token, holds, is_path, lex, mentions, peel, position_of, stream, Kind, Token,
};
