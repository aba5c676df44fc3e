//! A suite over an enum of another crate.

#![deny(warnings, clippy::pedantic)]

use library::Level as Imported;

#[renamed::pairwise_test(crate = renamed)]
#[exclude(first == Imported::High(2))]
#[require(first != second)]
fn levels(first: Imported, second: library::Level) {
    assert_ne!(first, second);
}
