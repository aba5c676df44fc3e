use pairwise::pairwise_test;

#[pairwise_test(explore = 0)]
fn suite(a: bool) {}

fn main() {}
