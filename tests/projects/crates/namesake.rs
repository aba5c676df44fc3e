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

#[allow(non_upper_case_globals, non_snake_case)]
mod prelude {
    mod constant {
        const None: Option<u8> = Some(0);

        #[renamed::pairwise_test(crate = renamed)]
        #[exclude(matches!(size, Some(_)))]
        fn suite(#[values(None, Option::None, Some(1))] size: Option<u8>) {}
    }

    mod function {
        fn Ok(size: u8) -> Result<u8, ()> {
            Err(())
        }

        #[renamed::pairwise_test(crate = renamed)]
        #[require(matches!(size, Err(_)))]
        fn suite(#[values(Ok(1), Err(()))] size: Result<u8, ()>) {}
    }
}

mod limit {
    mod u8 {
        pub const MAX: u8 = 3;
    }

    #[renamed::pairwise_test(crate = renamed)]
    #[exclude(size < 10)]
    fn suite(#[values(u8::MAX, 20)] size: u8) {}
}

mod variable {
    const LIMIT: u8 = 1;

    #[renamed::pairwise_test(crate = renamed)]
    #[require(matches!(size, LIMIT if count > LIMIT))]
    fn suite(#[values(1, 2)] size: u8, #[values(2, 3)] count: u8) {}
}
