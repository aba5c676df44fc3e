//! `#[values_from]`, and suites that are planned when they run.

use std::sync::LazyLock;

use pairwise::{Case, Domain, pairwise_test};

use crate::observe::{assert_all_pairs, combinations, distinct, names, rows};

const LEN: usize = 4;
const SIZES: [u32; 3] = [1, 16, 256];
const WORDS: &[&str] = &["", "a\nb", "é"];
static OWNED: LazyLock<Vec<String>> = LazyLock::new(|| vec!["x".to_owned(), "y".to_owned()]);

/// Neither `Clone`, `PartialEq` nor `Send`.
#[derive(Debug)]
struct Token(std::rc::Rc<u8>);

fn cases() -> Vec<Token> {
    vec![Token(1.into()), Token(2.into())]
}

#[pairwise_test]
fn sources(
    #[values_from(SIZES)] size: u32,
    #[values_from(0..LEN)] index: usize,
    #[values_from((0..100).step_by(25))] step: u8,
    #[values_from(WORDS)] word: &str,
    #[values_from(cases())] token: Token,
    #[values_from(OWNED.iter())] owned: String,
    #[values_from("p q".to_uppercase().split(' '))] borrowed: &str,
    #[by_ref]
    #[values_from([vec![1], vec![]])]
    slice: &[u8],
    #[values_from((1..3).map(|size| size * 2))] open: impl std::fmt::Debug,
    flag: bool,
) {
    saw!(size, index, step, word, token.0, owned, borrowed, slice, open, flag);
}

#[test]
fn any_iterator_gives_values_and_the_suite_is_one_test() {
    assert_eq!(names("runtime::sources"), ["cases"]);
    let rows = rows("runtime::sources");
    assert_all_pairs(&rows, &[3, 4, 4, 3, 2, 2, 2, 2, 2, 2]);
    assert!(rows.len() <= 20, "{}", rows.len());
}

#[pairwise_test(runtime, strength = all)]
#[exclude(until > n || text.contains('\n'))]
#[exclude(n != 0 && LEN / n == 2 && until == 0)]
#[require(if let Some(first) = text.chars().next() { first == 'a' } else { n == 0 })]
fn ruled(
    #[values(0, LEN / 2, LEN)] n: usize,
    #[values(0, LEN - 1)] until: usize,
    #[values("", "a", "a\n", "b")] text: &str,
) {
    saw!(n, until, text);
}

#[pairwise_test(runtime)]
#[exclude(n == 0)]
fn by_worth(#[values(0, LEN / 8, LEN)] n: usize) {
    saw!(n);
}

#[pairwise_test(strength = all)]
#[exclude(divisor == 0)]
#[exclude(n / divisor > 1 || twice > 4)]
fn guarded_elsewhere(
    #[values_from(1..4)] n: u8,
    #[values(n * 2)] twice: u8,
    #[values_from(0..2)] divisor: u8,
) {
    saw!(n, twice, divisor);
}

#[test]
fn rules_are_ordinary_rust() {
    assert_eq!(distinct("runtime::ruled"), [r#"0 0 """#, r#"0 0 "a""#, r#"4 0 "a""#, r#"4 3 "a""#]);
    assert_eq!(distinct("runtime::by_worth"), ["4"]);
    assert_eq!(distinct("runtime::guarded_elsewhere"), ["1 2 1"]);
}

#[derive(Domain, Debug)]
enum Codec {
    Plain,
    Zstd {
        #[range(1..=3)]
        level: usize,
    },
}

#[derive(Domain, Debug)]
#[exclude(!tls && alpn)]
struct Config {
    #[values(0, 8)]
    width: usize,
    #[values(width + 1)]
    padded: usize,
    tls: bool,
    alpn: bool,
    codec: Codec,
    /// Too many for a rule that would run over all the fields.
    flags: [bool; 24],
}

#[pairwise_test]
#[case::short("a")]
#[case::long("abcd")]
#[exclude(size_of::<T>() > n || text.len() > n && config.padded < n)]
#[exclude(matches!(config.codec, Codec::Zstd { level } if level > n))]
#[exclude(T == u16 && case == long)]
#[include(n = LEN - 1, config.tls = true, T = u16)]
fn mixed<#[types(u8, u16)] T: Default>(
    #[case] text: &str,
    config: Config,
    #[values_from(1..=LEN)] n: usize,
) {
    let level = if let Codec::Zstd { level } = config.codec { level } else { 0 };
    let _ = (T::default(), config.flags);
    assert!(size_of::<T>() <= n && level <= n && (config.tls || !config.alpn));
    assert!(text.len() <= n || config.width + 1 >= n);
    assert!(size_of::<T>() == 1 || text == "a");
    saw!(n, config.tls, size_of::<T>(), level, text, config.padded);
}

#[test]
fn it_mixes_with_types_tables_and_structs() {
    let rows = rows("runtime::mixed");
    assert_eq!(rows[0][..3], ["3", "true", "2"]);
    assert_eq!(combinations(&rows, &[0, 2]).len(), 7);
    assert_eq!(combinations(&rows, &[0, 3]).len(), 13);
    assert_eq!(combinations(&rows, &[0, 4]).len(), 8);
    assert_eq!(combinations(&rows, &[0, 5]).len(), 8);
}

const TABLE: [(&str, usize); 3] = [("", 0), ("ab", 2), ("é", 1)];

#[pairwise_test]
#[known_failure(input.len() > input.chars().count(), expected = "left == right")]
#[include(_1 = ("ab", 2))]
fn table(#[values_from(TABLE)] (input, length): (&str, usize), #[context] case: Case) {
    saw!(case.name());
    assert_eq!(input.len(), length);
}

#[test]
fn a_const_table_gives_named_cases() {
    let names = distinct("runtime::table");
    assert_eq!(names, ["\"case_01_ab_2\"", "\"case_02_0\"", "\"case_03_known_failure_é_1\""]);
}

#[pairwise_test]
#[tokio::test]
#[serial_test::serial]
async fn shared_attributes(#[values_from(0..3)] n: u8) -> Result<(), String> {
    saw!(async { n }.await);
    Ok(())
}

#[pairwise_test]
#[ntest::timeout(60_000)]
#[exclude(*token.0 == 2 && flag)]
fn other_attributes(#[values_from(cases())] token: Token, flag: bool) {
    saw!(token.0, flag);
}

#[pairwise_test(first = 2)]
#[should_panic(expected = "always")]
fn expected(#[values_from(0..5)] n: u8) {
    saw!(n);
    panic!("always");
}

#[test]
fn attributes_and_options_apply_to_each_case() {
    assert_eq!(distinct("runtime::shared_attributes"), ["0", "1", "2"]);
    assert_eq!(distinct("runtime::other_attributes"), ["1 false", "1 true", "2 false"]);
    assert_eq!(rows("runtime::expected").len(), 2);
}

static EVALUATIONS: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);

fn counted_texts() -> Vec<(String, u8)> {
    EVALUATIONS.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    (0..50).map(|n| (n.to_string(), n)).collect()
}

#[pairwise_test]
#[exclude(item.1 == 7 && flag)]
fn plain_data_is_listed_once(#[values_from(counted_texts())] mut item: (String, u8), flag: bool) {
    assert!(EVALUATIONS.load(std::sync::atomic::Ordering::Relaxed) <= 2);
    assert_eq!(std::mem::take(&mut item.0), item.1.to_string());
    assert!(item.1 != 7 || !flag);
}

#[pairwise_test]
fn cases_share_no_item(
    #[values_from([std::sync::Arc::default()])] uses: std::sync::Arc<std::sync::Mutex<u8>>,
    #[range(0..50)] _case: u8,
) {
    assert_eq!(std::mem::replace(&mut *uses.lock().unwrap(), 1), 0);
}

#[pairwise_test]
fn generic_items<T: std::fmt::Debug>(#[values_from([vec![Some(&1)]])] items: Vec<T>) {
    assert_eq!(format!("{items:?}"), "[Some(1)]");
}

/// Each division is safe only because of a term far before it.
#[pairwise_test(runtime, strength = all)]
#[exclude(is(n, 0) || is(n, 1) || is(n, 2) || is(n, 9) || is(n, 10)
    || is(12 / n, 2) || is(12 / (n - 1), 6) || is(12 / (n - 2), 0) || is(12 / n, 0) || is(n, 11))]
#[exclude(_2.0 == _2.1 || is(low + high, 9))]
fn long_rule(#[range(0..8)] n: u8, #[values((1, 1), (1, 2), (4, 5))] (low, high): (u8, u8)) {
    saw!(n, low, high);
}

fn is(a: u8, b: u8) -> bool {
    a == b
}

#[test]
fn a_long_rule_stops_where_rust_would() {
    assert_eq!(distinct("runtime::long_rule"), ["4 1 2", "7 1 2"]);
}

#[pairwise_test(runtime)]
#[exclude(match n { 0 => 1, _ => n } == 1 || if is(n, 2) { 0 } else { n } < 1)]
fn starts_with_a_block(#[range(0..4)] n: u8) {
    assert_eq!(n, 3);
}
