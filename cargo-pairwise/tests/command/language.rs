//! What models mean.

use crate::support::{generate, manual_page};

/// The values of `A` that `rule` leaves.
#[track_caller]
fn left_by(values: &str, rule: &str) -> String {
    generate(format!("A: {values}\n{rule}"), "").distinct(&[0]).join(" ")
}

#[test]
fn each_operator_selects_its_values() {
    for (rule, left) in [
        ("[A] = 9", "9"),
        ("[A] <> 9", "10 1e2 2"),
        ("[A] < 10", "2 9"),
        ("[A] <= 10", "10 2 9"),
        ("[A] > 9.0", "10 1e2"),
        ("[A] >= 0x0A", "10 1e2"),
        ("[A] IN {2, 100}", "1e2 2"),
        ("[A] NOT IN {2, 100}", "10 9"),
        ("NOT [A] = 2 AND [A] < 10", "9"),
        ("not not([A] = 2)", "2"),
        ("[A] = 2 OR [A] = 9 AND [A] = 10", "2"),
        ("([A] = 2 OR [A] = 9) AND [A] > 2", "9"),
        ("IF[A]>9THEN[A]=10ELSE[A]=2", "10 2"),
        ("if [a] > 2\n# why\nthen [a] = 9", "2 9"),
    ] {
        assert_eq!(left_by("2, 9, 10, 1e2", &format!("{rule}; # note")), left, "{rule}");
    }
}

#[test]
fn text_ignores_case_and_takes_patterns_and_escapes() {
    let values = r#"Größe, ab, abc, b]"\, _"#;
    assert_eq!(left_by(values, r#"[A] = "GRÖßE";"#), "Größe");
    assert_eq!(left_by(values, r#"[A] LIKE "A*";"#), "ab abc");
    assert_eq!(left_by(values, r#"[A] LIKE "gr??e" OR [A] LIKE "a?";"#), "Größe ab");
    assert_eq!(left_by(values, r#"[A] NOT LIKE "*b*";"#), "Größe _");
    assert_eq!(left_by(values, r#"[A] = "b\]\"\\";"#), r#"b]"\"#);
    assert_eq!(left_by(values, r#"[A] > "z";"#), "_");
    assert_eq!(generate("A: a, A\n[A] = \"a\";", "/c").distinct(&[0]), ["a"]);
}

#[test]
fn parameters_compare_with_each_other() {
    assert_eq!(generate("A: 9, 10\nB: 9, 10\n[A] < [B];", "").distinct(&[0, 1]), ["9 10"]);
    let like = generate("A: cat, dog\nB: c*, ?o?\n[A] LIKE [B];", "");
    assert_eq!(like.distinct(&[0, 1]), ["cat c*", "dog ?o?"]);
}

#[test]
fn numbers_that_differ_stay_apart() {
    assert_eq!(left_by("3.1, 3.9, 3.10", "[A] = 3.10;"), "3.10");
    assert_eq!(left_by("3.1, 3.9, 3.10", "[A] >= 3.9;"), "3.10 3.9");
    assert_eq!(left_by("0.50, 1", "[A] = 0.5;"), "0.50");
    let large = "9007199254740992, 9007199254740993";
    assert_eq!(left_by(large, "[A] = 9007199254740993;"), "9007199254740993");
    assert_eq!(left_by("1, inf, nan", "[A] IN {inf, nan};"), "inf nan");
    assert_eq!(left_by("9, 10, auto", r#"[A] < "10";"#), "9");
    assert_eq!(left_by("1, 2, ~many", "[A] <> 1;"), "2 ~many");
    assert_eq!(left_by("1, 2, ~many", r#"[A] <> "many";"#), "1 2");
    assert!(generate("A: 3.9, 3.10, 3.11\n[A] >= 3.9;", "").err.contains("3.10 is less than 3.9"));
}

#[test]
fn a_first_rule_is_told_from_a_parameter() {
    assert_eq!(left_by("1, 2, 3", "NOT [A] IN {1, 2};"), "3");
    assert_eq!(left_by("1, ~2", "IsPositive(A);"), "1");
    let names = "Iface: eth[0]\nif: 1\nNot (yet): 2\n(x) y: 3\nNotes, a\nIsPositive: b";
    assert_eq!(
        generate(names, "").ok(),
        "Iface\tif\tNot (yet)\t(x) y\tNotes\tIsPositive\neth[0]\t1\t2\t3\ta\tb\n"
    );
}

#[test]
fn aliases_are_one_value_and_take_turns() {
    let plan = generate("A: a | b | c (2)\nB: 1, 2, 3, 4", "");
    assert_eq!(plan.rows().iter().map(|row| row[0]).collect::<String>(), "abca");
    assert_eq!(left_by("a | b, c", r#"[A] <> "b";"#), "c");
    assert_eq!(left_by("a | b, b", r#"[A] <> "b";"#), "a");
}

#[test]
fn only_a_weight_is_taken_for_one() {
    assert_eq!(left_by("a (3), b(2.5), c (x), d (0), e(-1)", ""), "a b c (x) d (0) e(-1)");
    assert_eq!(left_by("f(1), f(2), g(2)", ""), "f(1) f(2) g");
    let plan = generate("A: light, heavy (50)\nB: 1, 2, 3, 4, 5, 6, 7, 8", "/o:1");
    assert!(plan.rows().iter().filter(|row| row[0] == "heavy").count() > 4, "{}", plan.out);
}

#[test]
fn slips_in_a_list_add_no_values() {
    for listing in ["a, b,", "a, b, ,", "a, b, a", "a, b # the usual, and more"] {
        let plan = generate(format!("A: {listing}"), "");
        assert_eq!(plan.rows().len(), 2, "{listing}");
        assert_eq!(plan.distinct(&[0]), ["a", "b"]);
        assert!(plan.err.starts_with("warning"), "{listing}");
    }
    assert_eq!(generate("A: , a", "").distinct(&[0]), ["", "a"]);
    assert_eq!(generate("A: a,\n[A] = \"\";", "").distinct(&[0]), [""]);
    assert_eq!(generate("A:  a  b ", "/d:space").distinct(&[0]), ["a", "b"]);
    assert_eq!(left_by("C#, #, Seat # 1", ""), "# C# Seat # 1");
}

#[test]
fn reuse_brings_aliases_and_negatives() {
    let plan = generate("A: x | y, ~z\nB: <a>, w, <A>\nC: 1, 2", "");
    assert_eq!(plan.distinct(&[1]), ["w", "x", "y", "~z"]);
}

#[test]
fn negative_values_come_one_to_a_row() {
    let model = "A: 1, ~0\nB: x, ~y\nC: p, q\n";
    let all = ["1 x p", "1 x q", "1 ~y p", "1 ~y q", "~0 x p", "~0 x q"];
    assert_eq!(generate(model, "").distinct(&[0, 1, 2]), all);
    let plan = generate(format!("{model}IF IsNegative() THEN [C] = \"p\";"), "");
    assert_eq!(plan.distinct(&[0, 1, 2]), ["1 x p", "1 x q", "1 ~y p", "~0 x p"]);
}

#[test]
fn a_parameter_may_have_its_own_order() {
    let plan = generate(
        "A @ 3: 1, 2\nB @ 3: 1, 2\nC @ 3: 1, 2\nD: 1, 2\nE @ 1: 1, 2, 3, 4, 5, 6, 7, 8",
        "",
    );
    assert!(plan.out.starts_with("A\tB\tC\tD\tE\n"));
    assert_eq!(plan.distinct(&[0, 1, 2]).len(), 8);
    assert_eq!((plan.distinct(&[2, 3]).len(), plan.distinct(&[4]).len()), (4, 8));
    assert!(plan.rows().len() < 16);
    assert_eq!(generate("A @ 3: 1, 2\nB @ 3: 1, 2", "").rows().len(), 4);
    assert_eq!(generate("A @ 1: 1, 2\nB: 1, 2", "").rows().len(), 2);
}

#[test]
fn a_result_is_shown_where_the_rules_settle_it() {
    let model = "$R: ok, bad\nA: 1, 2, 3\nB: x, y\n";
    let rules = "IF [A] = 1 THEN [$R] = \"ok\"; IF [A] = 2 AND IsPositive() THEN [$R] = \"bad\";";
    for sub_model in ["", "{ A, B }\n"] {
        let plan = generate(format!("{model}{sub_model}{rules}"), "");
        assert_eq!(plan.distinct(&[1, 0]), ["1 ok", "2 bad", "3 ?"]);
        assert_eq!(plan.rows().len(), 6);
    }
}

#[test]
fn a_sub_model_limits_its_rows_and_meets_every_other_value() {
    let plan = generate("A: 1, 2\nB: 1, 2\nC: 1, 2\nX: 1, 2, 3, 4, 5\n{ A, B, C } @ 2 # rigs", "");
    assert_eq!(plan.distinct(&[0, 1, 2]).len(), 4);
    assert_eq!(plan.distinct(&[0, 1, 2, 3]).len(), 20);
    assert_eq!(plan.rows().len(), 20);
    // One group of everything keeps the model's order.
    assert_eq!(generate("A: 1, 2\nB: 1, 2\nC: 1, 2\n{ A, B, C }", "").rows().len(), 4);
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let model = "# é\nÄ: ä, b\nB: 1, 2\n{ Ä } @ 1 \nIF [Ä] = \"ä\" THEN [B] = 1;\n";
    let expected = generate(model, "");
    assert_eq!(expected.distinct(&[0, 1]), ["b 1", "b 2", "ä 1"]);
    let marked = format!("\u{feff}{}", model.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let latin1_comments = [b"# caf\xe9\n", model.as_bytes(), b"# caf\xe9"].concat();
    let old_mac = model.replace('\n', "\r").into_bytes();
    for bytes in [
        marked.clone().into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        latin1_comments,
        old_mac,
    ] {
        assert_eq!(generate(bytes, ""), expected);
    }
}

#[test]
fn the_manuals_model_gives_a_ci_matrix() {
    let manual = manual_page("command");
    let matrix = generate(model_in(&manual), "--format json").json();
    let jobs = matrix.as_array().unwrap();
    let all = generate(model_in(&manual), "--strength all").rows().len();
    assert!(manual.contains(&format!("{} jobs in place of {all}", jobs.len())));
    assert!(jobs.iter().all(|job| job["os"].is_string() && job["toolchain"].is_string()));
}

#[test]
fn the_manuals_tour_of_the_language_runs_without_a_warning() {
    let plan = generate(model_in(&manual_page("pict")), "");
    assert_eq!(
        (plan.distinct(&[1, 4]).join(", "), &*plan.err),
        ("16 yes, 4 yes, 64 yes, ~0 no".to_owned(), "")
    );
}

fn model_in(page: &str) -> &str {
    page.split("```").find_map(|block| block.strip_prefix("pict\n")).unwrap()
}
