use pairwise::pairwise_test;

#[pairwise_test]
fn no_domain(count: u32, name: &str, (a, b): (bool, bool)) {}

#[pairwise_test]
fn lists(#[values()] a: u8, #[values(1, 2, 0x1)] b: u8, #[values(1,, 2)] c: u8, #[values] d: u8) {}

#[pairwise_test]
fn two_domains(#[values(1)] #[range(0..2)] a: u8, #[valeus(1)] b: u8, #[weight(2)] c: bool) {}

#[pairwise_test]
fn on_values(#[values(#[wieght(2)] 1, #[ignore] 2, #[invalid] #[invalid] 3, #[invalid(x)] 4)] a: u8) {}

#[pairwise_test]
fn weights(#[values(#[weight(0)] 1, #[weight(-1.5)] 2, #[weight(HEAVY)] 3)] a: u8) {}

#[pairwise_test]
fn labels(#[values(#[doc = concat!("a")] 1, #[cfg(unix, windows)] 2)] a: u8) {}

#[pairwise_test]
fn unusable(#[values(#[invalid] 1)] a: u8, #[values(#[cfg(any())] 1)] b: u8) {}

#[pairwise_test]
fn ranges(#[range(0..N)] a: u8, #[range(3..3)] b: u8, #[range(0..u64::MAX)] c: u64, #[range(0..1_000_000)] d: u32) {}

#[pairwise_test]
fn generics<T, const N: usize, #[values(u8)] U>() {}

fn main() {}
