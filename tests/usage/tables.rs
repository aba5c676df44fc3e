//! `#[case]` rows.

use pairwise::pairwise_test;

use crate::observe::{combinations, distinct, names, output, rows};

#[pairwise_test]
#[case::zero("0", 0)]
#[case("12", 12)]
#[case::wide("300", 100 * 3)]
#[exclude(case == wide && narrow)]
#[exclude(case == case_2 && !narrow || text == "0" && narrow)]
fn parsed(#[case] text: &str, narrow: bool, #[case] expected: u16) {
    assert_eq!(text.parse(), Ok(expected));
    saw!(expected, narrow);
}

#[test]
fn rows_are_one_parameter() {
    assert_eq!(distinct("tables::parsed"), ["0 false", "12 true", "300 false"]);
    assert!(names("tables::parsed").iter().any(|name| name.ends_with("_wide_no_narrow")));
}

#[pairwise_test]
#[case(1u8, 1u8)]
#[case("a", "a")]
fn rows_may_differ_in_type<T: PartialEq + std::fmt::Debug>(#[case] a: T, #[case] b: T) {
    assert_eq!(a, b);
}

#[pairwise_test]
#[case(1)]
#[should_panic(expected = "divide by zero")]
#[case(0)]
#[ignore = "slow"]
#[case(2)]
fn marked(#[case] divisor: u8, a: bool, b: bool) {
    saw!(8 / divisor, a, b);
}

#[test]
fn an_attribute_before_a_row_is_for_that_row() {
    let rows = rows("tables::marked");
    assert_eq!(combinations(&rows, &[0]), ["8"]);
    assert_eq!(combinations(&rows, &[1, 2]).len(), 4, "rows that run cover the other pairs");
    assert!(output("tables::marked", &[]).contains("6 passed; 0 failed; 2 ignored"));
}
