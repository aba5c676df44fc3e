//! The options of `#[pairwise_test(...)]`, and weights.

use pairwise::pairwise_test;

use crate::observe::{assert_all_pairs, combinations, output, rows};

macro_rules! four_by_three {
    ($($name:ident($($options:tt)*);)*) => {$(
        #[pairwise_test($($options)*)]
        fn $name(#[range(0..3)] a: u8, #[range(0..3)] b: u8, #[range(0..3)] c: u8, #[range(0..3)] d: u8) {
            saw!(a, b, c, d);
        }
    )*};
}

four_by_three! {
    by_default();
    each_value(strength = 1);
    triples(strength = 3, effort = thorough);
    product(strength = all, diagnose = false);
    lowered(strength = 6);
    seeded(seed = 7, effort = quick,);
    squares(method = latin_squares);
    array(method = orthogonal_array);
    ipo(method = ipo);
    greedy(method = greedy);
    best(first = 3);
}

#[test]
fn strength_sets_what_is_covered() {
    assert_eq!(rows("options::each_value").len(), 3);
    assert_eq!(rows("options::by_default").len(), 9);
    assert_eq!(combinations(&rows("options::triples"), &[0, 2, 3]).len(), 27);
    assert_eq!(rows("options::product").len(), 81);
    assert_eq!(rows("options::lowered").len(), 81);
}

#[test]
fn every_method_and_seed_covers_every_pair() {
    for suite in ["seeded", "squares", "array", "ipo", "greedy"] {
        assert_all_pairs(&rows(&format!("options::{suite}")), &[3; 4]);
    }
    assert_ne!(rows("options::seeded"), rows("options::by_default"));
}

#[test]
fn first_ignores_the_rest_and_says_what_is_reached() {
    assert_eq!(rows("options::best"), rows("options::by_default")[..3]);
    let reason = "ignored, first = 3: the cases that run cover 33% of the pairs";
    assert_eq!(output("options::best", &[]).matches(reason).count(), 6);
}

#[pairwise_test]
fn weighted(#[values(1, 2, #[weight(9)] 3)] a: u8, #[values(#[weight(0.4)] 1, 2)] b: u8) {
    saw!(a, b);
}

#[test]
fn the_heaviest_case_comes_first() {
    assert_eq!(rows("options::weighted")[0], ["3", "2"]);
}
