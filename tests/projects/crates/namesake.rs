//! Types that have another's name. The first hides an imported enum, but not that enum's macro.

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

mod option {
    type Option<T> = std::option::Option<std::option::Option<T>>;

    #[renamed::pairwise_test(crate = renamed)]
    fn suite(nested: Option<bool>) {}
}

#[allow(non_camel_case_types)]
mod number {
    type u8 = u16;

    #[renamed::pairwise_test(crate = renamed)]
    #[exclude(size == u8::MAX)]
    fn suite(#[values(0, 255)] size: u8) {}

    #[derive(renamed::Domain)]
    #[pairwise(crate = renamed)]
    struct Mask(#[values(0, !0)] u8);
}
