use pairwise::pairwise_test;

#[pairwise_test(strenght = 3, colour = 1)]
fn unknown(a: bool) {}

#[pairwise_test(strength = 7, seed = "x", first = 0, diagnose = 0)]
fn out_of_range(a: bool) {}

#[pairwise_test(effort = quik, method = "ipo", crate = "pairwise")]
fn misspelt(a: bool) {}

#[pairwise_test(seed = 1, seed = 2, effort,,)]
fn repeated_or_bare(a: bool) {}

fn main() {}
