//! Lists in which two entries are equal, though they are not spelled alike.

use std::sync::LazyLock;

use pairwise::{Domain, pairwise_test};

use crate::observe::distinct;

const N: usize = 1;
const HALF: usize = N / 2;
const LAST: usize = N - 1;

type Size = usize;
type Real = f32;

#[derive(Debug, PartialEq)]
struct Wrapper<T>(T);

/// A run-time suite for each type and rule, and a test of the values that it ran with `flag`.
macro_rules! keep {
    ($($name:ident: $ty:ty = [$($value:expr),*], |$n:ident| ($($rule:tt)*) => $kept:expr;)*) => {$(
        mod $name {
            use super::*;

            #[pairwise_test(runtime)]
            #[exclude(flag && $($rule)*)]
            fn suite(#[values($($value),*)] $n: $ty, flag: bool) {
                saw!(flag, $n);
            }

            #[test]
            fn keeps_the_others() {
                let rows = distinct(concat!("equal::", stringify!($name), "::suite"));
                let kept: Vec<_> = rows.iter().filter_map(|row| row.strip_prefix("true ")).collect();
                assert_eq!(kept, $kept);
            }
        }
    )*};
}

keep! {
    plain: usize = [N / 2, N - 1, N], |n| (n == N / 2) => ["1"];
    alias: Size = [N / 2, N - 1, N], |n| (n == N / 2) => ["1"];
    path: core::primitive::usize = [N / 2, N - 1, N], |n| (N / 2 == n) => ["1"];
    negated: Size = [N / 2, N - 1, N], |n| (n != N / 2) => ["0"];
    newtype: Wrapper<Size> = [Wrapper(HALF), Wrapper(0), Wrapper(N)], |n| (n == Wrapper(0)) => ["Wrapper(1)"];
    pattern: Size = [HALF, LAST, N], |n| (matches!(n, HALF)) => ["1"];
    inner_pattern: Option<Size> = [Some(HALF), Some(LAST), None], |n| (matches!(n, Some(HALF))) => ["None"];
    counted: Size = [HALF, LAST, N], |n| ((n == HALF) as u8 + 1 > 1) => ["1"];
    rounded: Real = [16777216.0, 16777217.0, 1.0], |n| (n == 16777216.0) => ["1.0"];
    added: Real = [16777216.0, 1.0], |n| (n + 1.0 == n) => ["1.0"];
    computed: Real = [16777216.0 + 1.0 + 1.0, 16777218.0], |n| (n < 16777217.5) => ["16777218.0"];
    parsed: Size = ["0", "00", "1"], |n| (n == "0") => ["1"];
    borrowed: &str = ["a", " a".to_owned().trim(), "b"], |n| (n == "a") => ["\"b\""];
    instance: Buffer = [Buffer::Fixed(HALF), Buffer::Fixed(LAST), Buffer::Line], |n| (n == Buffer::Fixed(HALF)) => ["Line"];
}

#[derive(Domain, Debug, PartialEq)]
enum Buffer {
    Line,
    #[values(HALF, LAST)]
    Fixed(Size),
}

#[derive(Domain, Debug, PartialEq)]
enum Queue {
    #[values(HALF, LAST)]
    Fixed(Size),
    Ring {
        #[values(HALF, LAST, N)]
        slots: Size,
    },
}

#[derive(Domain, Debug)]
#[exclude(width == HALF)]
struct Page {
    #[values(HALF, LAST, N)]
    width: Size,
    buffer: Buffer,
}

#[pairwise_test(runtime)]
#[exclude(buffer == Fixed(HALF) || page.buffer == Fixed(LAST))]
#[exclude(queue == Fixed(HALF) || matches!(queue, Queue::Ring { slots: LAST }))]
fn derived(buffer: Buffer, queue: Queue, page: Page) {
    saw!(buffer, queue, page.width, page.buffer);
}

#[pairwise_test(runtime)]
#[case(HALF)]
#[case(LAST)]
#[case(N)]
#[exclude(cell == HALF || M == LAST || value == T::MIN)]
fn generic<#[types(u8, u16)] T: std::fmt::Debug, #[values(HALF, LAST, N)] const M: usize>(
    #[case] cell: Size,
    #[values(T::MIN, 0, 1)] value: T,
) {
    saw!(cell, M, value);
}

/// Has no `PartialEq`.
#[derive(Debug)]
enum Mode {
    Read,
    Write,
}

#[pairwise_test(runtime)]
#[require(a != b && first != second)]
#[exclude(first == Mode::Write)]
fn two_arguments(
    #[values(HALF, N)] a: Size,
    #[values(LAST)] b: Size,
    #[values(Mode::Read, Mode::Write)] first: Mode,
    #[values(Mode::Read, Mode::Write)] second: Mode,
) {
    saw!(a, b, first, second);
}

#[test]
fn fields_cells_and_constants_are_compared_by_value_too() {
    assert_eq!(distinct("equal::derived"), ["Line Ring { slots: 1 } 1 Line"]);
    assert_eq!(distinct("equal::generic"), ["1 1 1"]);
    assert_eq!(distinct("equal::two_arguments"), ["1 0 Read Write"]);
}

#[pairwise_test(strength = all)]
#[exclude(index == len - 1 && len == 0)]
#[require(index == 0 || len > 1)]
#[exclude(matches!(size, HALF | LAST) && len == 2)]
fn harmless(
    #[range(0..3)] len: usize,
    #[values(0, len - 1)] index: usize,
    #[values(HALF, LAST, N)] size: Size,
) {
    saw!(len, index, size);
}

#[test]
fn equal_values_that_break_no_rule_pass() {
    let rows = ["0 0 0", "0 0 1", "1 0 0", "1 0 1", "2 0 1", "2 1 1"];
    assert_eq!(distinct("equal::harmless"), rows);
}

fn made<T>(value: T, name: &str) -> T {
    saw!(name);
    value
}

static LAZY: LazyLock<u8> = LazyLock::new(|| made(1, "lazy"));

#[pairwise_test]
#[exclude(size == *LAZY || size == 1 + made(1, "sum") || n == made(1, "one") && flag)]
fn evaluated(
    #[values(*LAZY, 1 + made(1, "sum"), 3)] size: u8,
    #[values(made(1, "one"), 2)] n: u8,
    flag: bool,
) {
    let _ = (size, n, flag);
}

#[pairwise_test(runtime)]
#[exclude(mode == made(Mode::Read, "read"))]
#[exclude(n == async { 1 }.await)]
#[tokio::test]
async fn never_made(
    #[values(made(Mode::Read, "read"), Mode::Write)] mode: Mode,
    #[values(async { 1 }.await, 2)] n: u8,
) {
    saw!(mode, n);
}

#[test]
fn an_entry_that_calls_code_is_evaluated_for_its_own_cases_alone() {
    assert_eq!(crate::observe::rows("equal::evaluated"), [["\"one\""]]);
    assert_eq!(distinct("equal::never_made"), ["Write 2"]);
}

#[pairwise_test(runtime)]
#[exclude(n == 0)]
fn made_from_the_case(#[context] case: pairwise::Case, #[values(0, case.name().len())] n: usize) {
    assert!(n > 0);
}

#[pairwise_test]
#[exclude(mode == 1 && n != HALF)]
#[exclude(mode == 2 && n != LAST)]
#[exclude(flag && mode == 0 && n != HALF && n != LAST)]
fn nothing_is_missed(#[values(HALF, LAST, N)] n: Size, #[range(0..3)] mode: u8, flag: bool) {
    assert!(n == 0 || mode == 0 && !flag);
}

/// `len - 1` equals 0 in some rows alone, and those cannot have `last`.
#[pairwise_test(strength = all)]
#[exclude(first && index != 0)]
#[exclude(last && (index != len - 1 || len == 1))]
fn equal_in_some_rows(
    #[range(1..3)] len: usize,
    #[values(0, len - 1)] index: usize,
    first: bool,
    last: bool,
) {
    assert!(!(first && index > 0 || last && index + 1 < len));
}
