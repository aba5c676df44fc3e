//! A suite that needs the planner for large models.

use std::fmt::Write;
use std::path::Path;

use pairwise_core::{Condition, Effort, Model, Options, generate};

use crate::package::{CHECKOUT, Shell, write};

const FLAGS: usize = 140;

#[test]
fn a_large_suite_names_its_feature_and_then_has_the_plan_of_the_core() {
    let (mut model, mut source) = (Model::new([2; FLAGS]), String::new());
    source.push_str("#[pairwise::pairwise_test(effort = quick)]\n");
    for flag in 10..FLAGS {
        for needed in [flag % 5, 5 + flag / 30] {
            writeln!(source, "#[exclude(f{flag} && !f{needed})]").unwrap();
            model.rules.push(!Condition::has_values(&[(flag, 1), (needed, 0)]));
        }
    }
    let list =
        |suffix: &str| (0..FLAGS).fold(String::new(), |all, n| format!("{all}f{n}{suffix}, "));
    let (arguments, cells) = (list(": bool"), list(" as u8"));
    writeln!(source, "fn flags({arguments}) {{ println!(\"\\nrow {{:?}}\", [{cells}]); }}")
        .unwrap();

    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("large");
    let manifest = format!(
        "[package]\nname = \"large\"\nedition = \"2024\"\n\
         [dependencies]\npairwise = {{ path = {CHECKOUT:?} }}\n\
         [profile.dev]\ndebug = false\n[workspace]\n"
    );
    write(&package.join("Cargo.toml"), &manifest);
    write(&package.join("src/lib.rs"), &source);
    if !package.join("Cargo.lock").exists() {
        std::fs::copy(Path::new(CHECKOUT).join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
    }
    let shell = Shell::new();
    let refused = shell.command("cargo test --lib").current_dir(&package).output().unwrap();
    let message = String::from_utf8_lossy(&refused.stderr);
    assert!(message.contains("turn on the feature `large` of `pairwise`"), "{message}");

    let line = "cargo test --lib --features pairwise/large -- --nocapture --test-threads=1";
    let output = shell.run_in(&package, line);
    let plan = generate(&model, &Options { effort: Effort::Quick, ..Options::default() }).unwrap();
    let rows: Vec<String> = plan.rows.iter().map(|row| format!("{row:?}")).collect();
    assert_eq!(output.lines("row "), rows);
}
