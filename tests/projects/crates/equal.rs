//! Suites whose plans hold a row that a rule excludes, or lack one that it allows, since two
//! listed values are equal.

use pairwise::{Domain, pairwise_test};

const N: usize = 1;

type Size = usize;

#[pairwise_test]
#[exclude(n == N / 2 && flag)]
fn alias(#[values(N / 2, N - 1, N)] n: Size, flag: bool) {
    assert!(n != N / 2 || !flag, "the body ran");
}

#[pairwise_test]
#[exclude(a == 0 && b == 0)]
fn jointly(#[values(0, N - 1)] a: Size, #[values(0, N / 2)] b: Size) {
    assert!(a + b > 0, "the body ran");
}

#[pairwise_test]
#[exclude(n == len - 1)]
#[exclude(n == N / 2)]
fn after_a_panic(#[values(0)] len: Size, #[values(len - 1, N / 2, N - 1, N)] n: Size) {
    assert!(n != 0, "the body ran with {len}");
}

#[derive(Domain)]
#[exclude(width == 0)]
struct Page {
    #[values(0, N - 1, N)]
    width: Size,
}

#[pairwise_test]
fn field(page: Page) {
    assert!(page.width > 0, "the body ran");
}

#[pairwise_test]
#[exclude(n == Some(N / 2))]
fn variant(#[values(Some(N / 2), Some(N - 1), None)] n: Option<Size>) {
    assert!(n.is_none(), "the body ran");
}

#[pairwise_test]
#[exclude(n == 0)]
#[should_panic]
fn panics(#[values(0, N - 1, N)] n: Size) {
    panic!("with {n}");
}

#[pairwise_test]
#[exclude(n == 0)]
#[known_failure(n == N - 1)]
fn known(#[values(0, N - 1, N)] n: Size) {
    assert!(n > 0, "the body ran");
}

#[pairwise_test]
#[exclude(n == 0)]
#[known_failure(n == N - 1, expected = "rules this row out")]
fn accepted(#[values(0, N - 1, N)] n: Size) {
    assert!(n > 0, "the body ran");
}

#[pairwise_test]
#[exclude(x && n != N / 2)]
#[exclude(y && n != N - 1)]
fn missed(#[values(N / 2, N - 1, N)] n: Size, x: bool, y: bool) {
    assert!(n == 0 || !x && !y, "the body ran");
}

#[pairwise_test]
#[case(N / 2)]
#[case(N - 1)]
#[exclude(flag && cell != N / 2)]
fn missed_cell(#[case] cell: Size, flag: bool) {
    assert!(cell == 0 || !flag, "the body ran");
}

#[pairwise_test]
#[exclude(first && at != 0 || last && at != len - 1)]
fn missed_once(#[range(1..3)] len: Size, #[values(0, len - 1)] at: Size, first: bool, last: bool) {
    assert!(at < len && !(first && last), "the body ran");
}
