//! The names of cases.

use pairwise::pairwise_test;

use crate::observe::names;

/// The names without their numbers, sorted.
fn endings(suite: &str) -> Vec<String> {
    let mut endings: Vec<String> =
        names(suite).iter().map(|name| name["case_01_".len()..].to_owned()).collect();
    endings.sort();
    endings
}

fn has_hash(name: &str) -> bool {
    let last = name.rsplit('_').next().unwrap();
    last.len() == 8 && last.chars().all(|digit| digit.is_ascii_hexdigit())
}

#[pairwise_test]
fn kinds(
    #[values(
        -1, 2.5, true, false, b';', "", "C:\\dir", "é", "Größe", "\u{f900}", "😀", /** Very big */ 1 << 30, Some(3), u8::MAX,
        std::cmp::Ordering::Less,
    )]
    _size: impl Sized,
    #[values(String::new())] _fixture: String,
) {
}

#[test]
fn names_are_readable() {
    let expected = [
        "c_dir",
        "empty",
        "größe",
        "less",
        "no_size",
        "semicolon",
        "size",
        "size_2_5",
        "size_minus_1",
        "size_some_3",
        "u1f600",
        "u8_max",
        "very_big",
        "é",
        "\u{8c48}",
    ];
    assert_eq!(endings("names::kinds"), expected);
}

#[pairwise_test]
fn alike(#[values("a b", "a_b", "c")] _text: &str) {}

#[pairwise_test]
fn run_together(#[values("a", "a b")] _left: &str, #[values("b c", "c")] _right: &str) {}

#[pairwise_test]
fn long(
    #[values(
        "a text that is so very long that no name of a case has the room to hold all of it",
        "a text that is so very long that no name of a case has the room to hold all of that"
    )]
    _text: &str,
) {
}

#[pairwise_test]
#[include(text = "the quick brown fox jumps over the lazy dog", break_long_words = true, trim_each_line = false, initial_indent = None)]
#[include(text = "the slow green turtle walks under the busy bridge", break_long_words = true, trim_each_line = true, initial_indent = Some(true), subsequent_indent = Some(false))]
fn wide(
    #[values(
        "the quick brown fox jumps over the lazy dog",
        "the slow green turtle walks under the busy bridge"
    )]
    text: &str,
    break_long_words: bool,
    trim_each_line: bool,
    initial_indent: Option<bool>,
    subsequent_indent: Option<bool>,
) {
    let _ = (text, break_long_words, trim_each_line, initial_indent, subsequent_indent);
}

#[pairwise_test]
#[include(switches = [false, true, true, true, true, true, true, true, true, true, true, false])]
fn array(switches: [bool; 12]) {
    let _ = switches;
}

#[test]
fn the_elements_of_a_long_array_go_by_their_numbers() {
    assert_eq!(endings("names::array")[0], "s1_s2_s3_s4_s5_s6_s7_s8_s9_s10");
}

#[test]
fn a_name_that_would_not_fit_leaves_out_what_says_least() {
    let names = names("names::wide");
    assert!(names[0].starts_with("case_01_the_quick_break_long_words"), "{names:?}");
    assert!(names.iter().all(|name| name.len() <= 80), "{names:?}");
    assert!(!names.iter().any(|name| has_hash(name)), "{names:?}");
}

#[test]
fn only_a_name_that_could_mean_another_row_has_a_hash() {
    for (suite, hashed) in [("alike", 2), ("run_together", 2), ("long", 2)] {
        let suite = format!("names::{suite}");
        let mut endings = endings(&suite);
        assert_eq!(endings.iter().filter(|name| has_hash(name)).count(), hashed, "{endings:?}");
        endings.dedup();
        assert_eq!(endings.len(), names(&suite).len());
    }
    assert!(names("names::long").iter().all(|name| name.len() <= 80));
}
