//! The example that finds real bugs in the `csv` crate, and the README that quotes it.

use std::fs;
use std::path::Path;

use crate::package::{CHECKOUT, Shell, add_test};

const EXAMPLE: &str = include_str!("../../examples/csv.rs");
pub(crate) const CAUSE: &str = r#"double_quote = false, field = "C:\\dir""#;

#[test]
fn it_names_the_bug_and_its_accept_line_makes_the_suite_pass() {
    let output = Shell::new().run("cargo test --example csv");
    assert!(output.text.contains("running 24 tests") && output.text.contains("C:dir"));
    assert_eq!(output.causes(), [CAUSE]);
    assert_eq!(Shell::new().run(output.lines("rerun:")[0]).failed(), output.failed());

    let accepted = format!("#[pairwise_test]\n{}", output.lines("accept:")[0]);
    add_test("accepted", &EXAMPLE.replace("#[pairwise_test]", &accepted));
    assert_eq!(Shell::new().run("cargo test --test accepted").code, Some(0));
}

#[test]
fn at_strength_three_it_names_a_second_bug() {
    let source = EXAMPLE
        .replace("#[pairwise_test]", "#[pairwise_test(strength = 3)]")
        .replace("b';',", "b';', b'-',")
        .replace("\"42\",", "\"42\", \"-1.5\",");
    add_test("stronger", &source);
    let second = r#"delimiter = b'-', style = QuoteStyle::NonNumeric, field = "-1.5""#;
    assert_eq!(Shell::new().run("cargo test --test stronger").causes(), [second, CAUSE]);
}

/// Each block of the README that quotes the example stands in its output. A line that holds only
/// an ellipsis stands for lines left out.
#[test]
fn the_readme_is_true() {
    let output = Shell::new().run("cargo test --example csv");
    let path = Path::new(CHECKOUT).join("README.md");
    let mut readme = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let start = readme.find("\npairwise: roundtrip: ").expect("the README shows the summary") + 1;
    if std::env::var_os("UPDATE_README").is_some() {
        let end = start + readme[start..].find("\n```").unwrap();
        readme.replace_range(start..end, output.summary());
        fs::write(&path, &readme).unwrap();
    }
    for block in readme.split("```text\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
        if block.contains("pairwise: roundtrip: ") || block.contains("roundtrip, case ") {
            let lines: Vec<&str> = block.lines().collect();
            for part in lines.split(|line| line.trim() == "…") {
                let part = part.join("\n");
                assert!(output.text.contains(part.trim()), "the example no longer prints:\n{part}");
            }
        }
    }
}
