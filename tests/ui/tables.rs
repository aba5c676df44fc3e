use pairwise::pairwise_test;

#[pairwise_test]
fn no_rows(#[case] a: u8) {}

#[pairwise_test]
#[case(1)]
fn no_columns(a: bool) {}

#[pairwise_test]
#[case(1, 2)]
#[case(1)]
fn uneven(#[case] a: u8, #[case] b: u8) {}

#[pairwise_test]
#[case(#[invalid] 1)]
#[case::a::b(1)]
#[case(1,,)]
#[case(2)]
#[weight(2)]
fn misplaced(#[case] a: u8) {}

#[pairwise_test]
#[case(1)]
fn clashing(#[case] a: u8, case: bool) {}

#[pairwise_test]
#[case::one(1)]
#[include(a = 1)]
#[exclude(case == ome)]
fn in_rules(#[case] a: u8) {}

fn main() {}
