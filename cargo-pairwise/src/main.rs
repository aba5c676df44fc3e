//! The `cargo pairwise` command.

fn main() {}
