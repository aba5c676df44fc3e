//! Reading lock files.

use pairwise_report::description::{Parameter, Value};
use pairwise_report::lock::{Lock, Values};

const FILE: &str = r#"# A comment
version = 1

[src/lib.rs tests::fits]
case_02_a_b_c_n_1: text = "a || b = c" | n = 1
case_100: text = "" | n = 2

[src/lib.rs other]
case_01_n_1: n = 1
"#;

fn parameters(lists: &[(&str, &[&str])]) -> Vec<Parameter> {
    let value = |source: &&str| Value { source: (*source).into(), ..Value::default() };
    let parameter = |(name, values): &(&str, &[&str])| Parameter {
        name: (*name).into(),
        values: values.iter().map(value).collect(),
        ..Parameter::default()
    };
    lists.iter().map(parameter).collect()
}

/// Each row as its number, its cells, and `!` if it has lost a value.
fn rows(file: &str, lists: &[(&str, &[&str])]) -> String {
    let lock = Lock::parse(file.as_bytes()).unwrap();
    let [section] = lock.sections_of("src/lib.rs tests::fits") else { panic!() };
    assert_eq!(section.width(), 2);
    let kept = Values::new(&parameters(lists)).kept(section).into_iter();
    kept.map(|it| {
        format!("{}{:?}{}", it.number, it.cells, if it.has_lost_a_value { "!" } else { "" })
    })
    .collect()
}

const TEXTS: (&str, &[&str]) = ("text", &[r#""""#, r#""a | b = c""#]);

#[test]
fn rows_are_found_by_their_text_however_the_file_was_saved() {
    for file in [
        FILE.to_owned(),
        FILE.replace('\n', "\r"),
        format!("\u{feff}{}", FILE.replace('\n', "\r\n")),
        FILE.replace('\n', " \t\n\n  "),
        FILE.trim_end().replace(" | n = ", "|n="),
    ] {
        assert_eq!(
            rows(&file, &[("n", &["2", "1"]), TEXTS]),
            "2[(0, 1), (1, 1)]100[(0, 0), (1, 0)]"
        );
    }
}

#[test]
fn a_lost_value_differs_from_a_lost_or_renamed_argument() {
    assert_eq!(rows(FILE, &[TEXTS, ("n", &["1"])]), "2[(0, 1), (1, 0)]100[(0, 0)]!");
    assert_eq!(rows(FILE, &[TEXTS]), "2[(0, 1)]100[(0, 0)]");
    assert_eq!(rows(FILE, &[TEXTS, ("m", &["1", "2"])]), "2[(0, 1), (1, 0)]100[(0, 0), (1, 1)]");
}

#[test]
fn a_corrupt_line_is_named() {
    for (old, new, line, problem) in [
        ("version = 1", "", 4, "must come first"),
        ("version = 1", "version = 2", 2, "update pairwise"),
        ("case_100:", "=======\ncase_100:", 6, "merge conflict"),
        ("# A comment", "<<<<<<< HEAD", 1, "merge conflict"),
        ("100:", "100", 6, "neither"),
        ("100:", "12345678901234567890:", 6, "neither"),
        ("n = 2", "n", 6, "neither"),
        ("n = 2", "n = 2 |", 6, "neither"),
        ("tests::fits]", "tests::fits", 4, "neither"),
        ("[src/lib.rs tests::fits]", "", 5, "neither"),
    ] {
        let corrupt = Lock::parse(FILE.replace(old, new).as_bytes()).err().expect(new);
        assert!(corrupt.line == line && corrupt.problem.contains(problem), "{new}: {corrupt:?}");
    }
    assert_eq!(Lock::parse(b"version = 1\n[\xe9]").err().unwrap().line, 2);
}

#[test]
fn among_namesakes_only_the_same_model_is_taken() {
    let file = "version = 1\n[k]\nsuite = a\nmodel = a\ncase_1: n = 1\n[k]\nsuite = b\nmodel = b\ncase_2: n = 2";
    let parameters = parameters(&[("n", &["2", "3"])]);
    let chosen = |file: &str, model| {
        let lock = Lock::parse(file.as_bytes()).unwrap();
        let section = Values::new(&parameters).choose(lock.sections_of("k"), model);
        section.map(|section| section.lines[0].number)
    };
    assert_eq!([0xa, 0xb, 0xc].map(|model| chosen(file, model)), [Some(1), Some(2), None]);
    assert_eq!(chosen(&file.replace("suite = b", "suite = a"), 0xc), Some(2));
}
