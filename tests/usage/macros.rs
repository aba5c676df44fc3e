//! Suites that `macro_rules!` writes, and a crate that goes by another path.

use crate::observe::{combinations, distinct, rows};

macro_rules! suite {
    ($(#[$attribute:meta])* $visibility:vis $name:ident, $t:ty, $e:ty, $sum:expr, [$($v:expr),*], $body:expr) => {
        #[pairwise::pairwise_test]
        $(#[$attribute])*
        #[exclude(number == $sum && flag)]
        $visibility fn $name<#[types($t, &str)] T>(#[values($($v,)* $sum, $sum * 2)] number: $t, flag: bool, side: $e, #[values("s")] text: &str) {
            saw!(number, flag, side, $sum * 3, text, size_of::<T>());
            $body
        }
    };
}

macro_rules! sides {
    ($($name:ident),*) => {$(
        #[derive(pairwise::Domain, Debug)]
        pub(crate) enum $name { Left, Right }
    )*};
}

sides!(Side, Other);
suite!(#[allow(unused)] pub(crate) fragments, i32, Option<Side>, 1 + 1, [-5, "7"], ());
suite!(second, u8, Other, 3, [], ());

#[test]
fn fragments_keep_their_meaning() {
    let rows = rows("macros::fragments");
    assert_eq!(
        combinations(&rows, &[0, 1]),
        ["-5 false", "-5 true", "2 false", "4 false", "4 true", "7 false", "7 true"]
    );
    assert_eq!(combinations(&rows, &[2, 3]), ["None 6", "Some(Left) 6", "Some(Right) 6"]);
}

mod tools {
    pub(crate) use pairwise as combinations;
}

#[derive(tools::combinations::Domain, Debug)]
#[pairwise(crate = tools::combinations)]
enum Moved {
    Here,
}

#[tools::combinations::pairwise_test(crate = tools::combinations)]
fn moved(place: Moved, #[values(#[cfg(test)] "1")] number: u8) {
    saw!(place, number);
}

#[test]
fn the_crate_may_have_a_relative_path() {
    assert_eq!(distinct("macros::moved"), ["Here 1"]);
}

macro_rules! whole_parts {
    ($name:ident, $low:literal..=$high:literal, $strength:expr, $pattern:pat, $result:ty, $body:block) => {
        #[pairwise::pairwise_test(strength = $strength)]
        #[exclude(matches!(_number, $pattern))]
        fn $name(#[range($low..=$high)] _number: i8, #[values($low)] _low: i8) -> $result $body
    };
}

whole_parts!(parts, -1..=3, 1, 0 | 2..=3, Result<(), &'static str>, { Ok(()) });

#[test]
fn blocks_literals_and_patterns_may_be_fragments() {
    assert_eq!(crate::observe::names("macros::parts").len(), 2);
}
