//! Mistakes that the compiler finds in generated code, which exists only in a test build.

#![allow(unused)]

use renamed::{Domain, pairwise_test};

struct Database;

#[derive(Domain)]
#[pairwise(crate = renamed)]
enum Side {
    Left,
}

#[pairwise_test(crate = renamed)]
fn fixture(database: Database, flag: bool) {
    let still_checked: u8 = flag;
}

#[pairwise_test(crate = renamed, strength = 9)]
fn after_a_mistake(flag: bool) {
    let still_checked: u8 = flag;
}

#[pairwise_test(crate = renamed)]
fn mistyped<#[types(u8, u16, u32)] T>(#[values(one(), 'x')] number: u8, a: bool, b: bool) {}

#[pairwise_test(crate = renamed)]
fn not_parsed(#[values("x")] database: Database, a: bool, b: bool) {}

#[pairwise_test(crate = renamed)]
fn not_a_case(#[context] case: u8) {}

#[pairwise_test(crate = renamed)]
fn not_a_verdict(flag: bool) -> u8 {
    1
}

#[test]
#[pairwise_test(crate = renamed)]
fn test_above(flag: bool) {}

fn one() -> u8 {
    1
}

enum Limit {
    Off,
    Fixed(u32),
}

impl Limit {
    const KB: Limit = Limit::Fixed(1024);

    fn new(size: u32) -> Limit {
        Limit::Fixed(size)
    }
}

use Limit::Fixed as Renamed;

#[pairwise_test(crate = renamed)]
#[exclude(matches!(limit, Limit::Fixed(_)) && strict)]
fn constant(#[values(Limit::Off, Limit::Fixed(1), Limit::KB)] limit: Limit, strict: bool) {}

#[pairwise_test(crate = renamed)]
#[exclude(matches!(limit, Limit::Fixed(_)) && strict)]
fn function(#[values(Limit::Fixed(1), Limit::new(2))] limit: Limit, strict: bool) {}

#[pairwise_test(crate = renamed)]
#[exclude(matches!(limit, Limit::Fixed(_)) && strict)]
fn other_name(#[values(Limit::Fixed(1), Renamed(2))] limit: Limit, strict: bool) {}

fn outer() {
    #[pairwise_test(crate = renamed)]
    fn inner(flag: bool) {}
}

const SIZES: [usize; 2] = [1, 2];

#[pairwise_test(crate = renamed)]
fn lists_as_values(#[values(SIZES)] size: usize, #[values(0..4)] index: u8) {}

#[pairwise_test(crate = renamed)]
fn other_items(#[values_from(SIZES)] size: u8) {}

#[pairwise_test(crate = renamed)]
#[exclude(matches!(limit, Limit::Fixed(1024)) && strict)]
fn exact(#[values(Limit::Off, Limit::KB, Limit::Fixed(1024))] limit: Limit, strict: bool) {}
