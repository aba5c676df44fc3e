//! Tests for code that has too many options to try every combination. When one fails, pairwise
//! tells you which options are the cause.
//!
//! Put [`#[pairwise_test]`](pairwise_test) on a function, list each argument's values, and run
//! `cargo test`:
//!
//! ```rust,test_harness
//! #[pairwise::pairwise_test]
//! fn pads(
//!     #[values("", "a", "größe")] text: &str,
//!     #[values(0, 6, 80)] width: usize,
//!     left: bool,
//!     dashes: bool,
//! ) {
//!     let fill = if dashes { "-" } else { " " }.repeat(width);
//!     let padded = if left { fill + text } else { text.to_owned() + &fill };
//!     assert_eq!(padded.trim_matches(['-', ' ']), text);
//! }
//! ```
//!
//! These values can be combined in 36 ways, but only 9 tests run. Together they try every pair of
//! values from any two arguments. Each is an ordinary test, with a name such as
//! `pads::case_02_a_width_6_left_no_dashes`.
//!
#![cfg_attr(
    all(doc, feature = "manual"),
    doc = "The [manual] starts with [writing suites](manual::suites)."
)]
//! The feature `explore` enables [`#[conditions]`](conditions), and `files` lets `#[files]` leave
//! out paths by a regular expression. A suite with hundreds of parameters and rules may need
//! `large`, and says so. The feature `manual` only adds the manual to these pages.

#![no_std]
#![forbid(unsafe_code)]

mod domain;
#[cfg(any(doctest, all(doc, feature = "manual")))]
pub mod manual;
mod support;

pub use domain::Domain;
pub use pairwise_runner::{Case, skip};

/// Turns a function into a few tests that together try every pair of its arguments' values.
///
/// The function is called a *suite*, and becomes a module of tests. A *row* is a choice of one value
/// for every argument. The *plan* is the list of chosen rows, and each of its tests is a *case*.
///
/// ```rust,test_harness
/// #[pairwise::pairwise_test]
/// #[exclude(radix == 2 && width > 8)]
/// #[include(number = 255, radix = 16, upper = true)]
/// fn parses(
///     #[values(0, 9, 255)] number: u32,
///     #[values(2, 16)] radix: u32,
///     #[range(8..=10)] width: usize,
///     upper: bool,
/// ) {
///     let text = match (radix, upper) {
///         (2, _) => format!("{number:0width$b}"),
///         (_, true) => format!("{number:0width$X}"),
///         (_, false) => format!("{number:0width$x}"),
///     };
///     assert_eq!(u32::from_str_radix(&text, radix), Ok(number));
/// }
/// ```
///
/// # Values
///
/// | Written | Values |
/// |---|---|
/// | `#[values(a, b)] x: T` | Any expressions, which may use earlier arguments. A string literal becomes any `T: FromStr`. |
/// | `#[range(0..4)]`, `#[range('a'..='c')]` | Each integer or char. |
/// | `#[values_from(SIZES)]` | Each item of an array, a range or any other iterator. The suite is then planned when it runs. |
/// | `#[files("tests/data/*.txt")]` | Each matching file, as in rstest. |
/// | `x: bool`, `x: E`, `x: Option<E>` | All of them, for an enum that derives [`Domain`](derive@Domain). |
/// | `x: S`, `x: [bool; 4]`, `x: (E, bool)` | Those of each field or element, for a struct that derives `Domain`. |
/// | `#[case(1, "a")]` on the function, `#[case]` on arguments | Each `#[case(…)]` line, for values that belong together. |
/// | `<#[types(u8, u64)] T, #[values(1, 8)] const N: usize>` | Types and constants. |
/// | `#[context] case: Case` | The running [`Case`]. |
/// | `#[ignore] pool: Pool` | Whatever another crate's attribute, such as `#[sqlx::test]`, supplies. |
///
/// Mark a value with `#[weight(3)]` to run it early, with `#[invalid]` if your code should reject it,
/// or with `#[cfg(...)]`. A doc comment on a value stands for it in the names of cases.
///
/// # Attributes below this one
///
/// | Attribute | Meaning |
/// |---|---|
/// | `#[exclude(COND)]`, `#[require(COND)]` | No case, or every case, meets the condition. |
/// | `#[include(a = 1, b = true)]` | Some case has these values. |
/// | `#[strength(3, a, b, c, d)]` | Any three of these arguments are combined in every way. |
/// | `#[known_failure(COND, expected = "text")]` | Ordinary cases avoid the condition. One more case meets it, and must fail with the text, if one is given. |
/// | `#[ignore]`, `#[should_panic]`, `#[tokio::test]`, any other | As on a plain test, for every case. |
///
/// A condition is evaluated while compiling. It may use `==`, `!=`, `<`, `<=`, `>`, `>=`, `&&`, `||`,
/// `!`, `matches!`, `if a { b } else { c }`, a bare `bool` argument, arithmetic and `as`.
///
/// # Options
///
/// | Option | Meaning |
/// |---|---|
/// | `strength` | How many arguments are combined in every way: 1 to 6, or `all`. The default is 2. |
/// | `effort` | `quick`, `normal` (the default) or `thorough`: how long to search for a smaller plan. |
/// | `method` | The algorithm: `auto` (the default), `latin_squares`, `orthogonal_array`, `ipo` or `greedy`. |
/// | `seed` | An integer that gives a different plan with the same coverage. |
/// | `first` | The number of ordinary cases to run, most useful first. The rest are ignored. |
/// | `diagnose` | `false` turns off the search for a failure's cause. |
/// | `runtime` | Plans the suite when it runs, as one test whose rules are ordinary Rust. `#[values_from]` implies it. |
/// | `explore`, `explore = N` | Adds a test that runs the plan and rows beyond it, at most N in all (2,000). |
/// | `crate` | The path to this crate, if it is renamed or re-exported. |
///
/// At build time, `PAIRWISE_STRENGTH` adds the cases of a higher strength to every suite, and `PAIRWISE_SEED` asks
/// for another plan. `cargo pairwise lock` writes a file that keeps the cases when values change.
pub use pairwise_macros::pairwise_test;

/// Lets an enum or a struct be an argument with no list of values. A new variant or field then
/// extends every suite.
///
/// ```rust,test_harness
/// use std::io::{BufReader, BufWriter};
///
/// #[derive(pairwise::Domain, Debug)]
/// enum Buffer {
///     #[weight(2)]
///     Line,
///     #[values(1, 4096)]
///     Fixed(usize),
///     #[values(Self::Ring { slots: 2 })]
///     Ring { slots: usize },
/// }
///
/// impl Buffer {
///     fn capacity(&self) -> usize {
///         match *self { Buffer::Line => 80, Buffer::Fixed(size) | Buffer::Ring { slots: size } => size }
///     }
/// }
///
/// #[pairwise::pairwise_test]
/// #[exclude(matches!(input, Buffer::Ring { .. }) && output == None)]
/// fn copies(input: Buffer, output: Option<Buffer>) -> std::io::Result<()> {
///     let mut reader = BufReader::with_capacity(input.capacity(), "some text".as_bytes());
///     let mut writer = BufWriter::with_capacity(output.map_or(0, |it| it.capacity()), Vec::new());
///     std::io::copy(&mut reader, &mut writer)?;
///     assert_eq!(writer.into_inner()?, b"some text");
///     Ok(())
/// }
/// ```
///
/// A variant can have `#[weight(3)]` and `#[invalid]`. A variant with fields can list its values with
/// `#[values(...)]`, either whole or as just the fields.
///
/// Each field of a struct, or of a variant with no such list, takes its values as an argument does.
/// The fields of a variant, or of a struct in an `Option`, count only in the cases that have them.
/// `#[exclude]`, `#[require]`, `#[include]` and `#[strength]` on the type apply in every suite.
///
/// ```rust,test_harness
/// #[derive(pairwise::Domain)]
/// #[require(start <= end)]
/// struct Window {
///     #[range(0..3)]
///     start: usize,
///     #[values(1, 4)]
///     end: usize,
/// }
///
/// #[pairwise::pairwise_test]
/// #[exclude(matches!(window, Some(Window { start: 0, .. })) && upper)]
/// fn slices(window: Option<Window>, upper: bool) {
///     let Window { start, end } = window.unwrap_or(Window { start: 0, end: 4 });
///     assert_eq!(if upper { "TEXT" } else { "text" }[start..end].len(), end - start);
/// }
/// ```
///
/// If this crate is renamed or re-exported, put `#[pairwise(crate = path)]` on the type. A suite or a
/// field must name the type itself, by any path or import, and not through a `type` alias.
pub use pairwise_macros::Domain;

/// Lets a suite with the option `explore` see which conditions of this code its rows reach.
///
/// It goes on a function, an impl, a trait or an inline module, and needs the `explore` feature.
///
/// ```rust,test_harness
/// # #[cfg(feature = "explore")] mod example {
/// #[cfg_attr(test, pairwise::conditions)]
/// fn is_leap(year: u32) -> bool {
///     year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
/// }
///
/// #[pairwise::pairwise_test(explore)]
/// fn leap_years(#[range(16..=20)] century: u32, #[range(0..5)] year: u32) {
///     assert!(year % 4 == 0 || !is_leap(100 * century + year));
/// }
/// # }
/// ```
///
/// It watches each condition of an `if`, a `while` or a guard, each side of `&&` and `||`, each
/// `match` arm, and the patterns of `if let`, `while let` and `let … else`. It leaves alone a
/// `const fn`, other constant code, and the arguments of macros.
///
/// The code keeps its order, short circuits, drops and borrows. What the macro adds is safe Rust and
/// allows no lint, so it builds under `#![forbid(…)]`, and Clippy sees the code without it. If this
/// crate is renamed or re-exported, write `#[conditions(crate = path)]`.
pub use pairwise_macros::conditions;

/// What generated code uses. It changes without notice, in step with the macros.
#[doc(hidden)]
pub mod __private {
    pub use crate::domain::*;
    pub use crate::support::*;
    pub use pairwise_macros::{configured_domain, no_domain, resume, resume_domain, take_marks};
    pub use pairwise_runner::__private::*;
}
