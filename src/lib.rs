//! Tests that cover every pair of values in few cases, and name the combination that fails.
//!
//! Put [`#[pairwise_test]`](pairwise_test) on a function, list each argument's values, and run
//! `cargo test`. This suite has 9 cases, where every combination would take 54:
//!
//! ```rust,test_harness
//! use pairwise::{Domain, pairwise_test};
//!
//! #[derive(Domain, Clone, Copy, Debug, PartialEq)]
//! enum Align { Left, Center, Right }
//!
//! fn pad(text: &str, width: usize, align: Align, fill: &str) -> String {
//!     let spare = width.saturating_sub(text.chars().count());
//!     let left = match align { Align::Left => 0, Align::Center => spare / 2, Align::Right => spare };
//!     fill.repeat(left) + text + &fill.repeat(spare - left)
//! }
//!
//! #[pairwise_test]
//! fn pads(
//!     #[values("", "a", "größe")] text: &str,
//!     align: Align,
//!     #[values(0, 6, /** wide */ 1 << 10)] width: usize,
//!     dashes: bool,
//! ) {
//!     let fill = if dashes { "-" } else { " " };
//!     let padded = pad(text, width, align, fill);
//!     assert_eq!(padded.chars().count(), width.max(text.chars().count()));
//!     assert_eq!(padded.replace(fill, ""), text);
//! }
//! ```
//!
//! Each case is an ordinary test, with a name such as `pads::case_03_a_right_wide_no_dashes`.
//! When one fails, the end of the run names the values to blame.

#![no_std]
#![forbid(unsafe_code)]

mod domain;
#[cfg(doctest)]
mod manual;
mod support;

pub use domain::Domain;
pub use pairwise_runner::{Case, skip};

/// Turns a function into a suite: one test for each row of a plan that covers every pair of values.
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
/// | `#[case(1, "a")]` on the function, `#[case]` on arguments | The rows, as one parameter called `case`. |
/// | `<#[types(u8, u64)] T, #[values(1, 8)] const N: usize>` | Types and constants. |
/// | `#[context] case: Case` | None: the running [`Case`]. |
/// | `#[ignore] pool: Pool` | None: another crate's attribute, such as `#[sqlx::test]`, supplies it. |
///
/// One value may have `#[weight(3)]`, `#[invalid]`, `#[cfg(...)]`, and a doc comment as its label.
///
/// # Attributes below this one
///
/// | Attribute | Meaning |
/// |---|---|
/// | `#[exclude(COND)]`, `#[require(COND)]` | No case, or every case, satisfies the condition. |
/// | `#[include(a = 1, b = true)]` | Some case has these values. |
/// | `#[strength(3, a, b, c, d)]` | These arguments are covered at a higher strength. |
/// | `#[known_failure(COND, expected = "text")]` | Ordinary cases avoid the condition. One more case satisfies it, and must fail with the text, if one is given. |
/// | `#[ignore]`, `#[should_panic]`, `#[tokio::test]`, any other | As on a plain test, for every case. |
///
/// A condition is evaluated while compiling. It may use `==`, `!=`, `<`, `<=`, `>`, `>=`, `&&`, `||`,
/// `!`, `matches!`, `if a { b } else { c }`, a bare `bool` argument, arithmetic and `as`.
///
/// # Options
///
/// | Option | Values |
/// |---|---|
/// | `strength` | 1 to 6, or `all` for every combination. The default is 2. |
/// | `effort` | `quick`, `normal` (the default) or `thorough`: how long to search for a smaller plan. |
/// | `method` | `auto` (the default), `latin_squares`, `orthogonal_array`, `ipo` or `greedy`. |
/// | `seed` | An integer: another plan, with the same guarantee. |
/// | `first` | The number of ordinary cases to run, most valuable first. The rest are ignored. |
/// | `diagnose` | `false`: no extra runs after a failure. |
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
/// A variant may have `#[weight(3)]` and `#[invalid]`. One with fields may list its instances with
/// `#[values(...)]`: either whole, or just their fields.
///
/// Each field of a struct, or of a variant with no such list, is a parameter. It takes its values as
/// an argument does. Those of a variant, or of a struct in an `Option`, exist only in its rows.
/// `#[exclude]`, `#[require]`, `#[include]` and `#[strength]` on the type hold in every suite.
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
/// It probes each atomic condition of `if`, `while`, guards, `&&` and `||`, each `match` arm, and
/// the patterns of `if let`, `while let` and `let … else`. The code behaves as before. A `const fn`,
/// other constant code, and the arguments of macros are left alone. If this crate is renamed or
/// re-exported, write `#[conditions(crate = path)]`.
pub use pairwise_macros::conditions;

/// What generated code uses. It changes without notice, in step with the macros.
#[doc(hidden)]
pub mod __private {
    pub use crate::domain::*;
    pub use crate::support::*;
    pub use pairwise_macros::{configured_domain, no_domain, resume, resume_domain, take_marks};
    pub use pairwise_runner::__private::*;
}
