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
