//! Suites over an enum and a struct of another crate.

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
