//! Suites over an enum and a struct of another crate.

#![forbid(tail_expr_drop_order, clippy::pub_use, clippy::too_many_arguments)]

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

/// The package's `clippy.toml` allows eight arguments.
#[renamed::pairwise_test(crate = renamed)]
#[forbid(clippy::too_many_arguments)]
fn eight(_a: Side, _b: Side, _c: Side, _d: Side, _e: Side, _f: Side, _g: Side, _h: Side) {}

#[renamed::pairwise_test(crate = renamed)]
fn locked(#[values(std::sync::Mutex::new("held").lock().unwrap().trim())] text: &str) {
    assert_eq!(text, "held");
}
