//! What the command says of bad models, and its limits.

use crate::support::generate;

fn transcript(models: &[impl AsRef<[u8]>]) -> String {
    let tell = |model| {
        let ran = generate(model, "");
        assert!(ran.status == 0 || ran.out.is_empty());
        format!("exit {}\n{}\n", ran.status, ran.err)
    };
    models.iter().map(tell).collect()
}

#[test]
fn mistakes_among_the_parameters() {
    let models: [&[u8]; 12] = [
        b"# nothing\n",
        b"A: 1\nPrinter options\n",
        b"Os: 1\nOS: 2",
        b"A: ~1, ~2",
        b"A: <B>\nB: 1",
        b"A: 1\nDrink: caf\xe9",
        b"A\0:\x001\0",
        b"Colour: 1\nB: 1\n{ Color, B }",
        b"A: 1\nB: 1\n{ A, B } @ 3",
        b"A: 1\n{ A } 1",
        b"A: 1\n{ A }\nB: 1",
        b"A: 1\n{ }",
    ];
    insta::assert_snapshot!(transcript(&models));
}

#[test]
fn mistakes_in_rules() {
    let rules = [
        r#"IF [Printr] = "laser" THEN [Size] = 1;"#,
        r#"IF [Printer] = "lasser" THEN [Size] = 1;"#,
        r#"[Printer] <> "~jammed";"#,
        r#"IsNegative([Printer]);"#,
        "[Size] = 1\n[Size] = 2;",
        "[Size] = 1 ELSE [Size] = 2;",
        "IF [Size] = 1 [Size] = 2;",
        "IF Size = 1 THEN [Size] IN {1, 2};",
        "[Size] != 1;",
        "[Printer] = “laser”;",
        r#"[Printer] = "laser;"#,
        r#"[Printer] = "C:\dir";"#,
        r#"[Size] = "1";"#,
        "[Printer] > 1;",
        "[Printer] = [Size];",
        "[Size] = [size];",
        r#"[Size] LIKE "1*";"#,
        "[Size] = 1;\nPaper: plain",
        "[Size] = 1;\n[Printer] = \"laser\";\n[Size] > 1;",
    ];
    let models =
        rules.map(|rule| format!("Printer: laser, inkjet, ~jammed\nSize: 1, 2\n\n{rule}\n"));
    insta::assert_snapshot!(transcript(&models));
}

#[test]
fn warnings() {
    insta::assert_snapshot!(transcript(&[
        "OS: Win8, Win10\nB: 1, 2\nIF [OS] = \"Win7\" THEN [B] = 1;",
        "A: 1, 2\nB: 1, 2\nIF [A] > 0 THEN [B] = 1;",
        "Size: 1, 2\nB: <Sise>, x (0), y,",
        "A: a; b; c",
        "A: 1\nB: 1\n{ A, B, a }",
    ]));
}

#[test]
fn a_message_passes_no_control_character_to_the_terminal() {
    let ran = generate("A\u{1b}]0;x: 1\n[A\u{1b}\u{9b}\u{202e}0;x] = 1;", "");
    assert!(ran.status == 5 && ran.err.contains(r"\u{1b}"), "{ran:?}");
    assert!(!ran.err.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{:?}", ran.err);
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let numbers = |count: usize| (0..count).map(|n| n.to_string()).collect::<Vec<_>>().join(",");
    let reusing = |count: usize| (0..count).map(|n| format!("P{n}: <A>\n")).collect::<String>();
    let nested = |depth: usize| {
        format!(
            "A: 1, 2\n{}[A] = 1{};",
            "NOT ([A] = 2 OR [A] = 1 AND ".repeat(depth),
            ")".repeat(depth)
        )
    };
    assert_eq!(generate(nested(64), "").status, 0);
    for (model, flags, status, words) in [
        (" ".repeat((16 << 20) + 1), "", 4, "16 MiB"),
        (format!("A: 1\n[A] = 1{}", ";".repeat(4_000_000)), "", 5, "4000000 words"),
        (format!("A: 1\n{}", "{ A }\n".repeat(201)), "", 4, "200 sub-models"),
        (format!("A: {}\n{}", "a".repeat(1 << 20), reusing(16)), "", 4, "16 MiB in all"),
        ("A @ 33: 1".to_owned(), "", 4, "at most 32"),
        (
            format!("A: 1\n{}{}", reusing(40), "{ P1, P2, P3, P4 } @ 1\n".repeat(40)),
            "/o:3",
            2,
            "50000 sets",
        ),
        (nested(65), "", 5, "64 deep"),
        (format!("A: 1\n{}", reusing(40_000)), "", 4, "40000 parameters"),
        (format!("A: {}", numbers(65_536)), "", 4, "65535 values"),
        (format!("A: {}\n{}", vec!["a"; 50_000].join("|"), reusing(30)), "", 4, "1000000 values"),
        (
            format!("A: {}\n[A] LIKE \"{}\";", "a".repeat(1 << 20), "a".repeat(200)),
            "",
            5,
            "comparisons",
        ),
        (format!("A: {}\n{}", numbers(90), reusing(7)), "/o:5", 2, "5904900000"),
    ] {
        let ran = generate(model, flags);
        assert!(ran.status == status && ran.err.contains(words), "{words}: {ran:?}");
    }
}
