use pairwise::pairwise_test;

#[pairwise_test]
#[require(a)]
#[exclude(c)]
#[exclude(a && (b || !b))]
fn contradiction(a: bool, b: bool, c: bool) {}

#[pairwise_test]
#[require(a && !a)]
fn impossible(a: bool) {}

#[pairwise_test]
#[exclude(a && b)]
#[include(a = true, b = true)]
#[include(c = 0, d = 0)]
fn includes(a: bool, b: bool, #[values(1, #[invalid] 0)] c: u8, #[values(1, #[invalid] 0)] d: u8) {}

#[pairwise_test]
#[exclude(size == 2 && flag)]
#[exclude(size == 2 && !flag)]
fn dead_value(#[values(1, 2)] size: u8, flag: bool) {}

#[pairwise_test]
#[exclude(a && b)]
#[known_failure(a && b)]
fn unreachable_failure(a: bool, b: bool) {}

#[pairwise_test]
#[known_failure(a)]
#[known_failure(!a)]
fn nothing_left(a: bool, b: bool) {}

#[pairwise_test(method = orthogonal_array)]
#[exclude(a && b)]
fn method(a: bool, b: bool) {}

fn main() {}
