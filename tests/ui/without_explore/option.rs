use pairwise::pairwise_test;

#[pairwise_test(explore)]
fn suite(a: bool) {}

fn main() {}
