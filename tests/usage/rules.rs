//! Conditions are checked against what Rust itself makes of them.

use pairwise::pairwise_test;

use crate::observe::{combinations, distinct, rows};

/// A suite of the whole product that `require`s each condition, and a test that it ran just the
/// rows for which the same tokens are true as Rust.
macro_rules! agree_with_rust {
    ($($name:ident: |$a:ident, $b:ident, $s:ident, $o:ident, $f:ident| ($($condition:tt)*),)*) => {$(
        mod $name {
            #[pairwise::pairwise_test(strength = all)]
            #[require($($condition)*)]
            fn suite(
                #[values(-2, 0, 0x3)] $a: i32,
                #[range(0..3)] $b: i32,
                #[values("", r"x\y")] $s: &str,
                #[values(None, Some((1, 'a')), Some((2, 'b')))] $o: Option<(u8, char)>,
                $f: bool,
            ) {
                saw!($a, $b, $s, $o, $f);
            }

            #[test]
            #[allow(clippy::all)]
            fn agrees() {
                let mut expected = Vec::new();
                for $a in [-2, 0, 3] { for $b in 0..3 { for $s in ["", "x\\y"] {
                    for $o in [None, Some((1, 'a')), Some((2, 'b'))] { for $f in [false, true] {
                        if $($condition)* {
                            expected.push(format!("{:?} {:?} {:?} {:?} {:?}", $a, $b, $s, $o, $f));
                        }
                    }}
                }}}
                expected.sort();
                let suite = concat!("rules::", stringify!($name), "::suite");
                assert_eq!(crate::observe::distinct(suite), expected);
            }
        }
    )*};
}

agree_with_rust! {
    precedence: |a, b, s, o, f| (f || a == 3 && !(b != 1) || !f && s == "x\\y"),
    ordering: |a, b, s, o, f| (a < b && b <= 1 || -1 > a || s >= "a"),
    arithmetic: |a, b, s, o, f| (a - b - 1 < -2 * b + 1 && (a + b) % 2 != 1 || -a == 1 << b),
    bits: |a, b, s, o, f| (a & 1 | b >> 1 ^ 1 == 1),
    guarded: |a, b, s, o, f| (b != 0 && a / b > 1 || b == 0 || 4 % b == 1),
    constants: |a, b, s, o, f| (a == 1 + 2 || 2 == b || f == false),
    branches: |a, b, s, o, f| (if a == 0 { f } else if b > 1 { !f } else { s == "" }),
    equivalence: |a, b, s, o, f| ((a > b) == f && !f != matches!(b, 1) || f != (s == "" || b == 0)),
    alternatives: |a, b, s, o, f| (matches!(a, -2 | 3) && !matches!(b, 1..=2)),
    nested: |a, b, s, o, f| (matches!(o, Some((1, _)) | None if f) || matches!(o, Some((.., 'b'..='z')))),
    tuples: |a, b, s, o, f| (matches!((a, f), (0, true) | (3.., _)) || o == Some((0x2, 'b'))),
}

#[derive(Debug)]
enum Mode {
    Read,
    Write,
}

#[pairwise_test]
#[require(first != second)]
#[exclude(_3 == (1, 2) && size == 1 << 4)]
#[exclude(pick == (|a, _| a) && range == (1..))]
fn by_tokens(
    #[values(Mode::Read, Mode::Write)] first: Mode,
    #[values(Mode::Write, Mode::Read)] second: Mode,
    #[values((1, 2), (3, 4))] (x, _): (u8, u8),
    #[values(1 << 4, u8::MAX)] size: u8,
    #[values(|a, _| a, |_, b| b)] pick: fn(u8, u8) -> u8,
    #[values(1.., 2..)] range: std::ops::RangeFrom<u8>,
) {
    saw!(first, second, x, size, pick(0, 1), range);
}

#[test]
fn other_expressions_match_by_their_tokens() {
    let rows = rows("rules::by_tokens");
    assert_eq!(combinations(&rows, &[0, 1]), ["Read Write", "Write Read"]);
    assert_eq!(combinations(&rows, &[2, 3]), ["1 255", "3 16", "3 255"]);
    assert_eq!(combinations(&rows, &[4, 5]), ["0 2..", "1 1..", "1 2.."]);
}

#[pairwise_test]
#[exclude(b == 0)]
#[exclude(a % b == 0)]
fn divided(#[values(3, 4)] a: u8, #[values(0, 2, 3)] b: u8) {
    saw!(a, b);
}

#[test]
fn one_rule_may_guard_another() {
    assert_eq!(distinct("rules::divided"), ["3 2", "4 3"]);
}

#[pairwise_test(strength = 1)]
#[include(a = true, b = false, c = true, d = false, e = true)]
#[strength(3, b, c, d)]
fn grouped(a: bool, b: bool, c: bool, d: bool, e: bool) {
    saw!(a, b, c, d, e);
}

#[test]
fn includes_come_first_and_groups_are_covered() {
    let rows = rows("rules::grouped");
    assert_eq!(rows[0].join(" "), "true false true false true");
    assert_eq!(combinations(&rows, &[1, 2, 3]).len(), 8);
}

#[pairwise_test]
#[known_failure(a == 2 && b)]
#[known_failure(a == 0)]
#[include(a = 2, b = true, c = true)]
#[include(a = 2, b = true, c = false)]
#[include(a = 2)]
fn buggy(#[values(1, 2, #[invalid] 0)] a: u8, b: bool, c: bool) {
    let fails = a == 2 && b || a == 0;
    saw!(fails, a, b, c);
    assert!(!fails);
}

#[test]
fn known_failures_have_their_own_cases_and_hide_no_pair() {
    let (failing, ordinary): (Vec<_>, Vec<_>) =
        rows("rules::buggy").into_iter().partition(|row| row[0] == "true");
    assert_eq!(combinations(&failing, &[1]), ["0", "2"]);
    assert_eq!(failing.len(), 3, "one for each include, and one for the invalid value");
    assert_eq!(combinations(&ordinary, &[1, 2]), ["1 false", "1 true", "2 false"]);
    assert_eq!(combinations(&ordinary, &[1, 3]).len(), 4);
    assert_eq!(combinations(&ordinary, &[2, 3]).len(), 4);
}

#[pairwise_test]
#[known_failure(size == 1)]
#[known_failure(size == 9 && b)]
#[include(size = 0, a = true, b = true)]
fn only_refusals_work(#[values(1, #[invalid] 0, #[invalid] 9)] size: u8, a: bool, b: bool) {
    saw!(size, a, b);
    assert!(size == 0 || size == 9 && !b);
}

#[test]
fn invalid_values_keep_their_cases_when_every_valid_row_is_known_to_fail() {
    let rows = rows("rules::only_refusals_work");
    let (ordinary, failing) = rows.split_at(rows.len() - 2);
    assert_eq!(ordinary[0].join(" "), "0 true true");
    assert_eq!(combinations(ordinary, &[0, 1]), ["0 false", "0 true", "9 false", "9 true"]);
    assert_eq!(combinations(ordinary, &[0, 2]), ["0 false", "0 true", "9 false"]);
    assert_eq!(combinations(failing, &[0]), ["1", "9"]);
}

/// Only `size = 0` takes the include out of the first line, or the second line out of the first.
#[pairwise_test]
#[known_failure(a && size == 1)]
#[known_failure(a && b)]
#[include(a = true)]
fn overlapping(a: bool, b: bool, #[values(1, #[invalid] 0)] size: u8) {
    saw!(a, b, size);
    assert!(size == 0 || !a);
}

#[test]
fn an_invalid_value_is_no_way_around_a_known_failure() {
    let rows = rows("rules::overlapping");
    assert_eq!(combinations(&rows[rows.len() - 2..], &[0, 1, 2]), ["true false 1", "true true 1"]);
}

#[pairwise_test]
#[known_failure(a)]
#[include(a = true)]
#[include(a = true, b = 1)]
fn included_twice(a: bool, #[values(1)] b: u8) {
    saw!(a, b);
    assert!(!a);
}

#[test]
fn includes_that_come_to_one_failing_row_run_it_once() {
    assert_eq!(rows("rules::included_twice"), [["false", "1"], ["true", "1"]]);
}

/// As `agree_with_rust`, for the values at the edges of their types.
macro_rules! agree_at_the_edges {
    ($($name:ident: |$n:ident, $i:ident, $r:ident, $a:ident, $b:ident| ($($condition:tt)*),)*) => {$(
        mod $name {
            #[pairwise::pairwise_test(strength = all)]
            #[require($($condition)*)]
            fn suite(
                #[values(0, 1 << 30, usize::MAX - 1, !0)] $n: usize,
                #[values(1 << 7, 200u8 as i8, i8::MAX)] $i: i8,
                #[values(0.1, 0.8, f32::INFINITY, f32::NAN)] $r: f32,
                $a: bool,
                $b: bool,
            ) {
                saw!($n, $i, $r, $a, $b);
            }

            #[test]
            #[allow(clippy::all)]
            fn agrees() {
                let mut expected = Vec::new();
                for $n in [0, 1 << 30, usize::MAX - 1, !0] { for $i in [1 << 7, 200u8 as i8, i8::MAX] {
                    for $r in [0.1, 0.8, f32::INFINITY, f32::NAN] { for $a in [false, true] {
                        for $b in [false, true] { if $($condition)* {
                            expected.push(format!("{:?} {:?} {:?} {:?} {:?}", $n, $i, $r, $a, $b));
                        }}
                    }}
                }}
                expected.sort();
                let suite = concat!("rules::", stringify!($name), "::suite");
                assert_eq!(crate::observe::distinct(suite), expected);
            }
        }
    )*};
}

agree_at_the_edges! {
    limits: |n, i, r, a, b| (n < usize::MAX && n >= 1 << 30 || a && n == usize::MAX || b && n < !0),
    wrapped: |n, i, r, a, b| (i < -100 || a && i > 1 << 7 || b && i as u8 == 200),
    floats: |n, i, r, a, b| (r > 0.1 && a || r * 3.0 <= 0.3 || !(r < 1.0) && b || r as u8 == 255),
    counted: |n, i, r, a, b| (a as u8 + u8::from(b) + (n > 0) as u8 + !a as u8 * 2 <= 2),
    operators: |n, i, r, a, b| (a ^ b | (n == 0) & (i < 0)),
    bounded: |n, i, r, a, b| (matches!(n, 1..=usize::MAX) && matches!(i, i8::MIN..0) || a != !b),
}

#[derive(Debug)]
enum Limit {
    Off,
    Fixed(u32),
    Scaled { by: u32 },
}

impl Limit {
    const NONE: Limit = Limit::Off;
}

#[pairwise_test]
#[exclude(matches!(limit, Some(Limit::Fixed(2..) | Limit::Scaled { .. })) && strict)]
#[exclude(matches!(bound, std::ops::Bound::Included(_)))]
fn constants_among_variants(
    #[values(None, Some(Limit::NONE), Some(Limit::Fixed(1)), Some(Limit::Fixed(2)), Some(Limit::Scaled { by: 3 }))]
    limit: Option<Limit>,
    #[values(std::ops::Bound::Unbounded, std::ops::Bound::Included(1))] bound: std::ops::Bound<u8>,
    strict: bool,
) {
    let number = limit.map(|limit| match limit {
        Limit::Off => 0,
        Limit::Fixed(number) | Limit::Scaled { by: number } => number,
    });
    saw!(strict, number, bound);
}

#[test]
fn a_constant_may_stand_among_variants_if_the_compiler_agrees() {
    let rows = rows("rules::constants_among_variants");
    assert_eq!(combinations(&rows, &[0, 1])[5..], ["true None", "true Some(0)", "true Some(1)"]);
    assert_eq!(combinations(&rows, &[2]), ["Unbounded"]);
}

#[pairwise_test]
#[exclude(byte >= 1 << 8 || byte + 100 > 300)]
fn past_the_type(#[values(0, 200, 201)] byte: u8) {
    saw!(byte);
}

#[test]
fn integers_in_a_rule_are_exact() {
    assert_eq!(distinct("rules::past_the_type"), ["0", "200"]);
}

#[pairwise_test(first = 1)]
#[known_failure(a && b, expected = "both")]
fn first_keeps_known_failures(a: bool, b: bool) {
    saw!(a && b);
    assert!(!(a && b), "both");
}

#[test]
fn a_known_failure_says_so_in_its_name_and_always_runs() {
    assert_eq!(rows("rules::first_keeps_known_failures"), [["false"], ["true"]]);
    let names = crate::observe::names("rules::first_keeps_known_failures");
    assert_eq!(names[3], "case_04_known_failure_a_b");
}

/// Each second value is just past the middle between two `f32`s, and exactly on it as an `f64`.
#[pairwise::pairwise_test]
#[exclude(literal > 1.0)]
#[exclude(cast > 1152921504606846976.0)]
#[allow(clippy::excessive_precision)]
fn an_f32_is_rounded_once(
    #[values(1.0, 1.00000005960464478)] literal: f32,
    #[values(0.0, ((1u64 << 60) + (1 << 36) + 1) as f32)] cast: f32,
) {
    assert_eq!((literal, cast), (1.0, 0.0));
}
