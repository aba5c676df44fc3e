//! Writes the code of a suite. For `fn uploads`, that is:
//!
//! ```text
//! fn uploads(os: &str, tls: bool) { ... }    // the user's function, without our attributes
//! fn __pairwise_uploads(call: &Call) { ... } // the dispatcher: runs it on any row
//! mod uploads {                              // the description, and a one-line test for each case
//!     suite!(SUITE, "...", super::__pairwise_uploads);
//!     #[test] fn case_01_linux_tls() { SUITE.run(0) }
//! }
//! ```
//!
//! Under other crates' attributes, the first two move into each test (see `wrapped`).
//!
//! An `allow` is an error under a `forbid`. So generated tokens have the macro's span instead, which
//! lints pass over.

mod ask;
mod binding;
mod body;
mod checks;
mod dispatch;
mod equality;
mod fields;
mod module;
mod runtime;
mod scope;
mod statements;
mod value;
mod wrapped;

pub(crate) use ask::{ask_arguments, ask_fields, no_domain};
pub(crate) use body::body;
pub(crate) use checks::{check, standard_types};
pub(crate) use fields::Maker;
pub(crate) use module::suite;
pub(crate) use scope::local;
pub(crate) use value::convert_text;
pub(crate) use wrapped::take_marks;
