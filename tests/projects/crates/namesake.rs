//! An alias that hides an imported enum, but not that enum's macro.

#![allow(unused)]

#[derive(renamed::Domain)]
#[pairwise(crate = renamed)]
enum Side {
    Left,
    Right,
}

mod inner {
    use super::*;

    #[derive(renamed::Domain)]
    #[pairwise(crate = renamed)]
    enum Answer {
        Yes,
        No,
    }

    type Side = Answer;

    #[renamed::pairwise_test(crate = renamed)]
    fn suite(side: Side) {}
}
