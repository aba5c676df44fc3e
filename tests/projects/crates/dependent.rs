//! Suites over an enum and a struct of another crate.

#![forbid(tail_expr_drop_order, clippy::pub_use, clippy::too_many_arguments)]
#![forbid(unnameable_test_items)]
#![deny(warnings, clippy::pedantic)]

use library::Level as Imported;

#[renamed::pairwise_test(crate = renamed)]
#[exclude(first == Imported::High(2))]
#[require(first != second)]
fn levels(first: Imported, second: library::Level) {
    assert_ne!(first, second);
}

#[renamed::pairwise_test(crate = renamed)]
#[exclude(settings.flags[0] && settings.size == SECRET)]
fn structs(settings: library::Settings) {
    assert!(settings.is_allowed());
}

/// No other crate can see it, so its macro needs no `pub use`.
#[derive(renamed::Domain, Clone, Copy)]
#[pairwise(crate = renamed)]
pub enum Side {
    /// One.
    Left,
    /// The other.
    Right,
}

#[renamed::pairwise_test(crate = renamed)]
fn eight(_a: Side, _b: Side, _c: Side, _d: Side, _e: Side, _f: Side, _g: Side, _h: Side) {}

#[renamed::pairwise_test(crate = renamed)]
fn locked(#[values(std::sync::Mutex::new("held").lock().unwrap().trim())] text: &str) {
    assert_eq!(text, "held");
}

#[renamed::pairwise_test(crate = renamed)]
#[test]
fn past_the_threshold<#[types(u8)] T>(
    #[values(1)] _a: T,
    #[values("b")] b: &str,
    #[values("c")] c: String,
    #[values((1, 2))] (_e, _): (u8, u8),
    _f: bool,
    _g: Option<bool>,
    _h: Side,
    #[values(|x| x.len())] d: impl Fn(&str) -> usize,
    #[values(&[1], &[1, 2])] bytes: &[u8],
) -> Result<(), String> {
    if d(b) <= bytes.len() { Ok(()) } else { Err(c) }
}
