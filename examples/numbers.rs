//! Formats an integer and parses it back, in 25 cases of the 400 that nested loops would run:
//!
//! ```text
//! cargo test --example numbers
//! ```

#![cfg_attr(not(test), allow(dead_code, unused_imports))]

use pairwise::{Domain, pairwise_test};

#[derive(Domain, Clone, Copy, Debug)]
enum Base {
    Binary = 2,
    Octal = 8,
    Decimal = 10,
    Hex = 16,
}

fn format(number: u64, base: Base, width: usize) -> String {
    match base {
        Base::Binary => format!("{number:0width$b}"),
        Base::Octal => format!("{number:0width$o}"),
        Base::Decimal => format!("{number:0width$}"),
        Base::Hex => format!("{number:0width$x}"),
    }
}

#[pairwise_test]
fn parses_back(
    #[values(0, 1, 255, 1 << 32, u64::MAX)] number: u64,
    base: Base,
    #[values(0, 1, 8, 20, 80)] width: usize,
    plus: bool,
    upper: bool,
) {
    let digits = format(number, base, width);
    let digits = if upper { digits.to_uppercase() } else { digits };
    let text = if plus { format!("+{digits}") } else { digits };
    assert_eq!(u64::from_str_radix(&text, base as u32), Ok(number));
}

fn main() {
    println!("This example is a test suite. Run it with `cargo test --example numbers`.");
}
