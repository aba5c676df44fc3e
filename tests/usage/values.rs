//! `#[values]` and `#[range]`.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use pairwise::{Case, pairwise_test};
// Generated code must not trip over names that shadow the prelude's.
use pretty_assertions::assert_eq;

use crate::observe::{assert_all_pairs, combinations, distinct, names, rows};

#[pairwise_test]
fn mixed(
    #[values("a", "b", "c", "d")] text: &str,
    flag: bool,
    #[range(-2..3)] number: i8,
    #[range('a'..='e')] letter: char,
) {
    saw!(text, flag, number, letter);
}

#[test]
fn every_pair_runs_in_the_fewest_cases() {
    let rows = rows("values::mixed");
    assert_eq!(rows.len(), 25);
    assert_all_pairs(&rows, &[4, 2, 5, 5]);
    assert_eq!(combinations(&rows, &[2]), ["-1", "-2", "0", "1", "2"]);
}

#[pairwise_test]
fn byte_ranges(#[range(b'x'..=b'y')] byte: u8, #[range(1u64..3)] wide: impl Into<u128>) {
    saw!(byte, wide.into());
}

#[test]
fn ranges_keep_their_literals_type() {
    assert_eq!(distinct("values::byte_ranges"), ["120 1", "120 2", "121 1", "121 2"]);
}

thread_local!(static EVALUATED: Cell<u32> = const { Cell::new(0) });

fn counted(value: u32) -> u32 {
    EVALUATED.set(EVALUATED.get() + 1);
    value
}

#[pairwise_test]
fn only_the_chosen_value_is_evaluated(
    #[values(counted(1), counted(2))] _plain: u32,
    #[values(&counted(1).to_string(), counted(2).to_string().as_str())] _borrowed: &str,
) {
    assert_eq!(EVALUATED.take(), 2);
}

const LIMITS: [u8; 2] = [7, 9];
const SHIFT: u32 = 4;

fn double(number: u32) -> u32 {
    number * 2
}

#[pairwise_test]
fn commas_inside_values(
    #[values(
        |a, b| a + b,
        |a: u32, _: u32| -> u32 { double(a) },
        u32::pow,
        <u32 as std::ops::Mul<u32>>::mul,
    )]
    operation: fn(u32, u32) -> u32,
    #[values(
        HashMap::<u8, u8>::new().len() as u32,
        1 << SHIFT,
        SHIFT >> 1,
        u32::from(SHIFT < 5),
        if SHIFT > 1 { 2 } else { 3 } + 1,
        u32::from(LIMITS[1]) | 2,
    )]
    operand: u32,
    #[values(SHIFT < 5, SHIFT > 5)] compared: bool,
) {
    saw!(operation(2, 5), operand, compared);
}

#[test]
fn values_end_at_the_right_commas() {
    let rows = rows("values::commas_inside_values");
    assert_eq!(combinations(&rows, &[0]), ["10", "32", "4", "7"]);
    assert_eq!(combinations(&rows, &[1]), ["0", "1", "11", "16", "2", "3"]);
    assert_all_pairs(&rows, &[4, 6, 2]);
}

struct Opaque(u8);

#[pairwise_test]
fn patterns(
    #[values(vec![1], Vec::new())] mut list: Vec<u8>,
    #[values((1, 'a'), (2, 'b'))] (number, letter): (u8, char),
    #[values(Opaque(3), Opaque(LIMITS[0]))] Opaque(inner): Opaque,
    _: bool,
    #[values(1)] r#type: u8,
) {
    list.push(r#type);
    saw!(list, (number, letter), inner);
}

#[test]
fn arguments_may_be_patterns_and_need_no_traits() {
    assert_all_pairs(&rows("values::patterns"), &[2, 2, 2]);
}

#[pairwise_test]
fn borrowed<'a>(
    #[values("x".repeat(3).as_str(), &String::from("y"), "z")] text: &'a str,
    #[values(&mut Vec::from([1]), &mut [2, 3])] bytes: &'a mut [u8],
    #[values(Cow::Borrowed(&"q".repeat(2)), "r".into())] cow: Cow<'_, str>,
    #[values(&1, &format!("{}", 2))] shown: &dyn std::fmt::Display,
    #[by_ref]
    #[values(PathBuf::from("p"))]
    path: &Path,
) {
    bytes[0] = 0;
    saw!(text, bytes, cow, shown.to_string(), path);
}

#[test]
fn values_may_borrow_temporaries() {
    let rows = rows("values::borrowed");
    assert_all_pairs(&rows, &[3, 2, 2, 2, 1]);
    assert_eq!(combinations(&rows, &[0]), [r#""xxx""#, r#""y""#, r#""z""#]);
}

#[derive(Clone)]
struct Settings(u8);
static SETTINGS: Mutex<Settings> = Mutex::new(Settings(1));

#[pairwise_test]
fn a_lock_that_made_a_value_is_released(#[values(SETTINGS.lock().unwrap().clone())] own: Settings) {
    assert_eq!(SETTINGS.try_lock().unwrap().0, own.0);
}

static HELPED: Mutex<Settings> = Mutex::new(Settings(2));

fn settings() -> std::sync::MutexGuard<'static, Settings> {
    HELPED.lock().unwrap()
}

#[pairwise_test]
fn whatever_the_lock_is_called(
    #[values(settings().clone())] own: Settings,
    #[values(Some(Box::new(settings().clone())))] _nested: Option<Box<Settings>>,
    #[values(["a", "b", "c"][usize::from(settings().0)])] _lasting: &'static str,
    #[values(Box::new({ let n = settings().0; move |_| n }))] _function: Box<dyn Fn(&str) -> u8>,
    #[by_ref]
    #[values(settings().clone())]
    _referred: &Settings,
) {
    assert_eq!(HELPED.try_lock().unwrap().0, own.0);
}

#[pairwise_test]
fn parts_of_earlier(
    #[values((2, "a".to_owned()))] (count, mut text): (usize, String),
    #[values(text.repeat(count))] repeated: String,
) {
    text.push('a');
    assert_eq!(text, repeated);
}

#[pairwise_test]
fn open_types(#[values(Vec::new(), None)] items: impl IntoIterator<Item = Opaque>) {
    assert_eq!(items.into_iter().count(), 0);
}

#[derive(PartialEq, PartialOrd)]
enum Level {
    Low,
    High,
}

#[pairwise_test]
fn comparisons(#[values(Level::Low < Level::High, Level::Low > Level::High)] lower: bool) {
    saw!(lower);
}

#[test]
fn comparisons_are_not_generic_arguments() {
    assert_eq!(distinct("values::comparisons"), ["false", "true"]);
}

#[pairwise_test]
fn earlier(
    #[values(String::from("ab"), String::from("cde"))] name: String,
    #[values(RefCell::new(vec![1]))] cell: RefCell<Vec<u8>>,
    #[values(name.len(), cell.borrow().len())] length: usize,
    #[values(format!("{name}!"))] loud: String,
    #[values(loud.repeat(2).as_str())] twice: &str,
) {
    saw!(length, twice);
}

#[test]
fn values_may_use_earlier_arguments() {
    let expected = [r#"1 "ab!ab!""#, r#"1 "cde!cde!""#, r#"2 "ab!ab!""#, r#"3 "cde!cde!""#];
    assert_eq!(distinct("values::earlier"), expected);
}

type Name = &'static str;
struct Quiet(usize);
struct NotDebug;

impl std::str::FromStr for Quiet {
    type Err = NotDebug;

    fn from_str(text: &str) -> Result<Self, NotDebug> {
        Ok(Quiet(text.len()))
    }
}

#[pairwise_test]
fn strings_are_parsed(
    #[values("1.2.3.4:80", SocketAddr::from(([1, 2, 3, 4], 80)))] address: SocketAddr,
    #[values("7", 7)] number: u8,
    #[values("a")] owned: String,
    #[values("a")] alias: Name,
    #[values("abc")] quiet: Quiet,
) {
    assert_eq!((address.port(), number, owned.as_str(), quiet.0), (80, 7, alias, 3));
}

#[pairwise_test]
#[should_panic(expected = r#"the value "x" is not a `u8`: ParseIntError"#)]
fn a_string_that_does_not_parse_fails_its_case(#[values("x")] _number: u8) {}

#[pairwise_test]
fn values_may_try(#[values("1".parse()?, 1)] number: u8) -> Result<(), Box<dyn std::error::Error>> {
    assert_eq!(number, 1);
    Ok(())
}

#[pairwise_test]
#[tokio::test]
#[known_failure(number == "x".parse()?)]
async fn a_value_that_returns_an_error_fails_its_case(
    #[values("x".parse()?, 1)] number: u8,
) -> Result<(), std::num::ParseIntError> {
    assert_eq!(number, 1);
    Ok(())
}

mod nested {
    const SHIFT: u32 = 5;

    #[pairwise::pairwise_test]
    fn super_is_the_parent_of_the_function(#[values(super::SHIFT + 1, self::SHIFT)] number: u32) {
        assert_eq!(number, 5);
    }
}

#[pairwise_test]
#[exclude(level == 99 && flag)]
#[include(level = 99, flag = false)]
fn configured(
    #[values(1, #[cfg(any())] not_defined(), #[cfg(test)] 2, #[cfg(not(test))] 99, #[cfg(any())] 2)]
    level: u8,
    flag: bool,
    #[cfg(any())] absent: NotDefined,
    #[cfg_attr(test, values(5, 6))]
    #[cfg_attr(not(test), values(7))]
    size: u8,
) {
    saw!(level, flag, size);
}

#[test]
fn the_plan_is_made_from_the_values_that_exist() {
    let rows = rows("values::configured");
    assert_eq!(rows.len(), 4);
    assert_all_pairs(&rows, &[2, 2, 2]);
}

#[pairwise_test]
fn with_invalid(
    #[values(1, 2, #[invalid] /** nothing */ 0)] width: u8,
    #[values(1, 2, #[invalid] 0)] height: u8,
    #[context] case: Case,
) {
    let expected = [("width", width), ("height", height)].into_iter().find(|(_, size)| *size == 0);
    assert_eq!(case.invalid(), expected.map(|(name, _)| name));
    assert_eq!(case.label("width") == Some("nothing"), width == 0);
    saw!(width, height);
}

#[test]
fn invalid_values_never_meet() {
    let expected = ["0 1", "0 2", "1 0", "1 1", "1 2", "2 0", "2 1", "2 2"];
    assert_eq!(distinct("values::with_invalid"), expected);
}

#[pairwise_test]
fn no_arguments() {
    saw!(1);
}

#[test]
fn a_suite_without_arguments_has_one_case() {
    assert_eq!(names("values::no_arguments"), ["case_01"]);
    assert_eq!(distinct("values::no_arguments"), ["1"]);
}
