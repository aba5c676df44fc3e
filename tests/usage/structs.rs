//! Structs, arrays and tuples as arguments, and the fields of variants.

#![allow(dead_code, reason = "the fields are read through Debug")]

use pairwise::{Case, Domain, pairwise_test};

use crate::observe::{assert_all_pairs, combinations, distinct, names, rows};
use model::Config;

/// The suites below import only `Config`.
mod model {
    use pairwise::Domain;

    const WIDE: usize = 80;

    #[derive(Domain, Debug)]
    #[exclude(!tls && alpn)]
    pub(super) struct Config {
        #[values(0, 1, WIDE)]
        pub(super) width: usize,
        pub(super) tls: bool,
        pub(super) alpn: bool,
        pub(super) codec: Codec,
        pub(super) retry: Option<Retry>,
        pub(super) flags: [bool; 2],
    }

    #[derive(Domain, Debug)]
    pub(super) enum Codec {
        None,
        Gzip(Level),
        #[exclude(level == 1 && checksum)]
        Zstd {
            #[range(1..=3)]
            level: u8,
            checksum: bool,
        },
    }

    #[derive(Domain, Debug)]
    pub(super) enum Level {
        Fast,
        Best,
    }

    #[derive(Domain, Debug)]
    #[require(count > 1 || !jitter)]
    pub(super) struct Retry {
        #[values(1, 5)]
        count: u8,
        jitter: bool,
    }
}

#[derive(Domain, Debug)]
struct Ending(#[values("\n", "\r\n")] String);

#[pairwise_test(strength = all)]
#[exclude(config.width == 0 && matches!(config.codec, Codec::Zstd { level: 3, .. }))]
#[require(config.flags == [false, true] && ending == "\n")]
#[include(config.tls = true, config.codec = Codec::Zstd { level: 2, checksum: true }, config.retry.count = 5)]
fn sends(config: Config, Ending(ending): Ending) {
    saw!(config.width, config.tls, config.alpn, config.codec, config.retry, config.flags, ending);
}

#[test]
fn the_rules_of_the_types_and_of_the_suite_hold_together() {
    let rows = rows("structs::sends");
    // Eight codecs but for two at one width, three settings of TLS, and four of retries.
    assert_eq!(rows.len(), (3 * 8 - 2) * 3 * 4);
    assert_eq!(combinations(&rows, &[1, 2]), ["false false", "true false", "true true"]);
    assert_eq!(combinations(&rows, &[0, 5, 6])[2], r#"80 [false, true] "\n""#);
    assert_eq!([&*rows[0][1], &rows[0][3]], ["true", "Zstd { level: 2, checksum: true }"]);
    assert!(rows[0][4].starts_with("Some(Retry { count: 5"));
}

#[derive(Domain, Debug)]
enum Op {
    Push,
    Pop,
    Clear,
}

#[pairwise_test]
fn sequences(ops: [Op; 4], (first, [second]): (bool, [Option<bool>; 1])) {
    saw!(ops[0], ops[1], ops[2], ops[3], first, second);
}

#[test]
fn each_element_is_a_parameter() {
    assert_all_pairs(&rows("structs::sequences"), &[3, 3, 3, 3, 2, 3]);
}

#[derive(Domain, Debug)]
#[exclude(matches!(self, Self::Box(w, h) if w > h))]
enum Figure {
    Dot,
    #[values(1, 2)]
    Ring(u8),
    Line(#[range(1..=2)] u8),
    Box(#[range(1..=2)] u8, #[range(1..=2)] u8),
}

#[pairwise_test]
fn alone(figure: Option<Figure>) {
    saw!(figure);
}

#[test]
fn a_value_that_is_in_no_pair_still_has_a_case() {
    let inner =
        ["Box(1, 1)", "Box(1, 2)", "Box(2, 2)", "Dot", "Line(1)", "Line(2)", "Ring(1)", "Ring(2)"];
    let mut expected = inner.map(|figure| format!("Some({figure})")).to_vec();
    expected.insert(0, "None".to_owned());
    assert_eq!(distinct("structs::alone"), expected);
    assert_eq!(rows("structs::alone").len(), expected.len());
}

#[pairwise_test(strength = all)]
#[require(from != to && from != Figure::Dot)]
#[require(matches!((from, to), (Figure::Line(n) | Figure::Box(_, n), Figure::Line(m @ 1..)) if n + m == 3))]
fn bound(from: Figure, to: Figure) {
    saw!(from, to);
}

#[test]
fn a_guard_uses_the_variables_of_whichever_alternative_matches() {
    let expected = [
        "Box(1, 1) Line(2)",
        "Box(1, 2) Line(1)",
        "Box(2, 2) Line(1)",
        "Line(1) Line(2)",
        "Line(2) Line(1)",
    ];
    assert_eq!(distinct("structs::bound"), expected);
}

#[derive(Domain, Debug)]
#[strength(3, a, b, c)]
#[include(a = true, b = true, c = true, size = 2)]
struct Marked<'a> {
    a: bool,
    b: bool,
    c: bool,
    #[values(#[invalid] 0, 1, /** Two */ 2, #[cfg(any())] 3, #[cfg(test)] 1 << 20)]
    size: usize,
    #[values(size * 2)]
    double: usize,
    #[values("x")]
    r#type: &'a str,
    #[cfg(any())]
    missing: u8,
}

#[pairwise_test]
#[exclude(marked.size == 3 || marked.size > 1000 && marked.r#type == "x" && extra)]
fn marks(marked: Marked<'_>, extra: bool, #[context] case: Case) {
    assert_eq!(case.invalid(), (marked.size == 0).then_some("marked.size"));
    assert_eq!(case.label("marked.size") == Some("Two"), marked.size == 2);
    saw!(marked.a, marked.b, marked.c, marked.double, extra);
}

#[test]
fn a_field_takes_the_marks_of_an_argument() {
    let rows = rows("structs::marks");
    assert_eq!(rows[0][..4], ["true", "true", "true", "4"]);
    assert_eq!(combinations(&rows, &[0, 1, 2]).len(), 8);
    let expected = ["0 false", "0 true", "2 false", "2 true", "2097152 false", "4 false", "4 true"];
    assert_eq!(combinations(&rows, &[3, 4]), expected);
}

/// Named like a trait of the prelude.
#[derive(Domain)]
enum Sync {
    Never,
    Data,
    All,
}

#[derive(Domain)]
struct Flat {
    #[range(0..4)]
    a: u8,
    b: Sync,
    c: [bool; 3],
    d: (Op, Option<bool>),
}

#[pairwise_test]
fn together(_flat: Flat) {}

#[pairwise_test]
fn apart(#[range(0..4)] _a: u8, _b: Op, _c: bool, _d: bool, _e: bool, _f: Op, _g: Option<bool>) {}

#[test]
fn a_struct_costs_no_more_cases_than_its_fields() {
    assert_eq!(names("structs::together").len(), names("structs::apart").len());
}

#[pairwise_test]
#[include(config.width = 1, config.tls = true, config.alpn = false, config.flags = [true, false])]
#[include(config = Config { width: 0, tls: false, alpn: false, codec: Codec::Gzip(Level::Best), retry: None, flags: [true, false] })]
fn named(config: Config) {
    let _ = config;
}

#[test]
fn a_name_has_the_last_words_of_each_path_and_no_absent_value() {
    let names = names("structs::named");
    assert_eq!(names[1], "case_02_width_0_no_tls_no_alpn_gzip_best_retry_none_flags_0_no_flags_1");
    assert!(names.iter().all(|name| name.len() <= 80 && !name.contains("config")), "{names:?}");
}

mod namesakes {
    use pairwise::{Domain, pairwise_test};

    #[derive(Domain)]
    enum String {
        Gut,
        Steel,
    }

    #[derive(Domain)]
    #[exclude(string == Gut)]
    struct Guitar {
        string: String,
    }

    #[pairwise_test]
    fn they_need_no_path(guitar: Guitar) {
        assert!(matches!(guitar.string, String::Steel));
    }
}

/// Types and variants that hide those of the prelude.
mod hidden_prelude {
    use pairwise::{Domain, pairwise_test};

    use Hash::*;

    #[derive(Domain, Debug)]
    enum Hash {
        None,
        Ok,
    }

    #[derive(Domain, Debug)]
    struct String(bool);

    #[derive(Domain, Debug)]
    struct Box {
        text: String,
    }

    #[pairwise_test]
    #[exclude(hash == None || matches!(listed, Ok) || matches!(size, Some(2..)) || it.text.0)]
    fn suite(
        it: Box,
        hash: Hash,
        #[values(None, Ok)] listed: Hash,
        #[values(Option::None, Some(2))] size: Option<u8>,
    ) {
        saw!(it.text.0, hash, listed, size);
    }

    #[test]
    fn they_are_the_users_own() {
        assert_eq!(
            crate::observe::distinct("structs::hidden_prelude::suite"),
            ["false Ok None None"]
        );
    }
}
