use pairwise::pairwise_test;

#[pairwise_test]
fn pairs(#[range(0..101)] a: u8, #[range(0..100)] b: u8) {}

#[pairwise_test(strength = all)]
fn product(#[range(0..200)] a: u8, #[range(0..200)] b: u8, #[range(0..200)] c: u8, #[range(0..200)] d: u8) {}

fn main() {}
