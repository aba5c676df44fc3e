//! What the macros do that shows only from outside a crate: editions, lints, variables, and errors
//! in test builds.

use std::fs;
use std::path::Path;

use pairwise_core::{Condition, Scale};
use pairwise_report::description::{Description, Parameter};

use crate::package::{CHECKOUT, Shell, add_test, package_file};
use crate::records::only_suite;

/// Makes a package of the files in `crates/`, runs `cargo COMMAND` in it, and returns its verdict
/// and output. Each test has its own `name`.
fn cargo(name: &str, edition: &str, command: &str) -> (bool, String) {
    let package = package_file(&format!("crates/{name}"));
    let mut manifest = format!(
        "[package]\nname = {name:?}\nedition = {edition:?}\n[workspace]\n[profile.dev]\ndebug = false\n\
         [dependencies]\nrenamed = {{ package = \"pairwise\", path = {CHECKOUT:?} }}\n"
    );
    let sources = Path::new(CHECKOUT).join("tests/projects/crates");
    for target in ["library", "dependent", "mistakes", "namesake"] {
        let kind = if target == "library" { "lib" } else { "[test]" };
        manifest += &format!(
            "[{kind}]\nname = {target:?}\npath = {:?}\n",
            sources.join(format!("{target}.rs"))
        );
    }
    fs::create_dir_all(&package).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::copy(Path::new(CHECKOUT).join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
    let shell = Shell::new();
    let output = shell.command(&format!("cargo {command}")).current_dir(package).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.success(), text)
}

#[test]
fn a_strict_no_std_library_and_its_dependent_pass_in_every_edition() {
    for edition in ["2018", "2021", "2024"] {
        let (passed, text) =
            cargo(&format!("edition{edition}"), edition, "test --lib --test dependent");
        assert!(passed, "{text}");
        assert!(
            text.contains("test twelve::case_01") && text.contains("test levels::case_04"),
            "{text}"
        );
        assert!(text.contains("test structs::case_01"), "{text}");
    }
}

#[test]
#[ignore = "needs clippy"]
fn generated_code_is_clean_under_pedantic_clippy() {
    let (passed, text) = cargo("linted", "2024", "clippy --lib --profile test --test dependent");
    assert!(passed, "{text}");
}

#[test]
fn type_errors_are_reported_once_at_their_place() {
    let (_, text) = cargo(
        "mistakes",
        "2024",
        "check --keep-going --message-format short --test mistakes --test namesake",
    );
    // The wording is mostly the compiler's, and changes with it.
    let place =
        |line: &str| Some(line.split_once(": error")?.0.rsplit(['/', '\\']).next()?.to_owned());
    let mut places: Vec<String> = text.lines().filter_map(place).collect();
    places.sort();
    let fixture = "16:22";
    let mistakes = [
        fixture, fixture, "17:29", "20:45", "22:29", "26:55", "29:24", "32:32", "35:33", "41:1",
        "64:58", "68:39", "72:41", "75:5", "82:29", "82:59", "85:44", "89:38",
    ];
    let mut expected = mistakes.map(|place| format!("mistakes.rs:{place}")).to_vec();
    expected.extend(
        ["24:5", "31:5", "40:23", "41:38", "45:34", "55:27", "65:27", "76:23", "83:30"]
            .map(|it| format!("namesake.rs:{it}")),
    );
    assert_eq!(places, expected, "{text}");
    assert!(text.contains("for a fixture `#[values(fixture())]`"), "{text}");
    assert!(text.contains("the macro cannot tell what `Limit::KB` is"), "{text}");
    assert!(text.contains("write `#[values_from(...)]` to take each of its items"), "{text}");
    assert!(text.contains("a suite cannot stand inside a function"), "{text}");
    assert!(text.contains("the values came from another type of this name"), "{text}");
    assert!(text.contains("pairwise takes this for the standard `u8`, but it is `u16`"), "{text}");
}

#[test]
fn a_case_that_shows_a_rule_to_be_misread_fails_before_its_body() {
    add_test("equal", include_str!("crates/equal.rs"));
    let output = Shell::new().with("PAIRWISE_DIAGNOSE", 0).run("cargo test --test equal");
    let mut failed = output.failed();
    failed.sort_unstable();
    let suites: Vec<_> = failed.iter().filter_map(|name| name.split("::").next()).collect();
    let expected = "after_a_panic alias field jointly jointly jointly known missed missed missed missed \
                    missed_cell missed_once missed_once panics variant";
    assert_eq!(suites.join(" "), expected, "{}", output.text);
    assert!(!output.text.contains("the body ran"), "{}", output.text);
    let reason = "#[exclude(n == N / 2 && flag)] rules this row out, because `n` equals `N / 2`:";
    assert!(output.text.contains(reason), "{}", output.text);
    let reason = "no case has `x = true, y = true`, which the rules allow because `n` equals `N - 1`: \
                  remove one of the equal values, name both in the rule, or write \
                  `#[pairwise_test(runtime)]`";
    assert!(output.text.contains(reason), "{}", output.text);
}

#[test]
fn variables_change_the_plan_without_an_edit() {
    let suite = "#[pairwise::pairwise_test(method = latin_squares)]
        fn suite(#[range(0..3)] _a: u8, #[range(0..3)] _b: u8, #[range(0..3)] _c: u8) {}
        #[pairwise::pairwise_test]
        fn other(#[range(0..4)] _a: u8, #[range(0..3)] _b: u8, _c: bool) {}";
    add_test("variables", suite);
    let list = |shell: Shell| {
        let output = shell.run("cargo test --test variables -- --list");
        output
            .text
            .lines()
            .filter(|line| line.ends_with(": test"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let usual = list(Shell::new());
    assert_eq!(usual.len(), 9 + 12);
    let raised = list(Shell::new().with("PAIRWISE_STRENGTH", 3));
    assert_eq!(raised.len(), 27 + 24);
    assert!(usual.iter().all(|name| raised.contains(name)));
    assert_eq!(list(Shell::new().with("PAIRWISE_STRENGTH", 1).with("PAIRWISE_SEED", "")), usual);
    assert_ne!(list(Shell::new().with("PAIRWISE_SEED", 5)), usual);
    for name in ["PAIRWISE_STRENGTH", "PAIRWISE_SEED"] {
        let shell = Shell::new().with(name, "high");
        let output = shell.command("cargo test --test variables").output().unwrap();
        assert!(
            String::from_utf8_lossy(&output.stderr)
                .contains(&format!("{name} is `high`: set it to"))
        );
    }
}

#[test]
fn accept_lines_compile_for_every_kind_of_value() {
    let suite = r##"
        #[derive(pairwise::Domain)] enum Shape { Point, #[values(1)] Circle(u8) }
        #[pairwise::pairwise_test]
        // accept
        #[case::named(1)] #[case(2)]
        fn suite<#[types(u8, Result<u8, Vec<u8>>)] T>(
            #[case] row: u8,
            #[values(|a, b| a && b, |a, b| a || b)] r#fn: fn(bool, bool) -> bool,
            #[values((-1, 1..), (2, 2..))] (number, _): (i8, std::ops::RangeFrom<u8>),
            #[values("a", r#"line
                "two""#)] text: String,
            shape: Option<Shape>,
            #[values(1 << 2, Vec::<u8>::new().len())] size: usize,
        ) {
            let bugs = [size_of::<T>() > 1 && row == 2, r#fn(true, false) && number < 0,
                text.len() > 1 && matches!(shape, Some(Shape::Circle(1))), row == 1 && size == 0];
            if bugs[0] { panic!("0") } else if bugs[1] { panic!("1") }
            if bugs[2] { panic!("2") } else if bugs[3] { panic!("3") }
        }"##;
    let mut accepted = String::new();
    // One bug may hide another until it is accepted.
    for round in 0..4 {
        let name = format!("accepted_{round}");
        add_test(&name, &suite.replace("// accept", &accepted));
        let output = Shell::new().run(&format!("cargo test --test {name}"));
        if output.code == Some(0) {
            return assert_eq!(accepted.matches("known_failure").count(), 4, "{accepted}");
        }
        accepted += &output.lines("accept:").concat();
    }
    panic!("the suite still fails with {accepted}");
}

/// What the command is told about the one suite in the test `name`, which must pass.
fn described(name: &str, source: &str) -> Description {
    add_test(name, source);
    let shell = Shell::new();
    assert_eq!(shell.run(&format!("cargo test --test {name}")).code, Some(0));
    only_suite(&shell.path("records")).description
}

#[test]
fn each_condition_selects_its_value_and_each_scale_can_be_used() {
    let suite = r##"
        #[derive(pairwise::Domain)] enum Shape { Point, #[values(1, LIMIT)] Circle(u8) }
        const LIMIT: u8 = 9;
        #[pairwise::pairwise_test(strength = 1)]
        #[allow(unused)]
        // rules
        #[case::named(1)] #[case(1)] #[case::named(2)]
        fn suite<#[types(u8, &str, [u8; 2], fn(u8) -> u8, Box<dyn Fn() + Send>)] T, #[values(1, 2 + 2)] const N: u8>(
            #[case] row: u8,
            #[values(0, 1 << 31, i32::MAX, -1, b'a' as i32)] number: i32,
            #[values(0.0, -0.0, 1e3, f64::MAX)] ratio: f64,
            #[values(f32::NAN, 0.1)] odd: f32,
            #[values('\n', 'é')] letter: char,
            #[values("a", r#"b
                "c""#)] from: &str,
            #[values("a", "d")] to: &str,
            #[values("1", "01", 1, LIMIT, row, row + 1, { 5 }, if row > 0 { 6 } else { 7 })] parsed: u8,
            #[values(1u8, 1u16, 1.0, true, b"a", (), [0; 2], ..1, &|| 0, 1 < 2, vec![1], <u8>::MIN)] any: impl Sized,
            #[values(|a, b| a && b, |a, b| a || b)] r#fn: fn(bool, bool) -> bool,
            shape: Option<Shape>,
            other: Option<Shape>,
            flag: bool,
        ) {}"##;
    let plain = described("conditions", suite);
    let (mut rules, mut expected) = (Vec::new(), Vec::new());
    for (index, parameter) in plain.parameters.iter().enumerate() {
        for (value, written) in parameter.values.iter().enumerate() {
            rules.push(written.condition.clone());
            expected.push(Condition::is(index, value));
        }
    }
    let mut scales = Vec::new();
    for Parameter { name, values, scale, .. } in &plain.parameters {
        let compared = values.iter().map(|value| format!("{name} >= ({})", value.source));
        match scale {
            Scale::None => continue,
            Scale::Symbols { .. } => {}
            _ => rules.extend(compared),
        }
        scales.push(name.as_str());
    }
    assert_eq!(scales, ["N", "number", "ratio", "letter", "from", "to", "shape", "other", "flag"]);
    rules.extend(
        ["from == to", "shape != other", "number % N == 0", "N * number > 9"].map(String::from),
    );

    // Under a rule that is never reached, a condition is stored and changes no case.
    let lines = rules.iter().map(|rule| format!("#[exclude({rule} && flag && !flag)]\n"));
    let ruled =
        described("conditions_used", &suite.replace("// rules", &lines.collect::<String>()));
    let flag = plain.parameters.len() - 1;
    let is_set = Condition::is(flag, 1);
    for (index, selected) in expected.into_iter().enumerate() {
        let selected = if rules[index] == "!flag" { !is_set.clone() } else { selected };
        let rule = !Condition::all([selected, is_set.clone(), !is_set.clone()]);
        assert_eq!(ruled.plan.model.rules[index], rule, "{}", rules[index]);
    }
}

#[test]
fn a_rule_may_have_thousands_of_terms() {
    let terms =
        (0..4000).map(|n| format!("a == {} && b == {} && c == {}", n % 20, n / 20 % 20, n / 400));
    let rule = terms.collect::<Vec<_>>().join(" || ");
    let suite = format!(
        "#[pairwise::pairwise_test(strength = 1)] #[exclude({rule})]
         fn suite(#[range(0..20)] a: u8, #[range(0..20)] b: u8, #[range(0..12)] c: u8) {{
             assert!(c >= 10, \"{{a}} {{b}}\");
         }}"
    );
    assert_eq!(described("long_rule", &suite).plan.cases.len(), 20);
}

#[test]
fn the_manuals_snapshot_recipe_keeps_one_snapshot_for_each_case() {
    let page = include_str!("../../docs/migrating.md");
    let recipe = page.split_once("no_run").unwrap().1.split_once("```").unwrap().0;
    add_test("recipe", recipe);
    let stored = || {
        let files = fs::read_dir(package_file("tests/snapshots")).into_iter().flatten();
        let paths = files.map(|file| file.unwrap().path());
        paths.filter(|path| path.to_string_lossy().contains("recipe__")).collect::<Vec<_>>()
    };
    stored().iter().for_each(|path| fs::remove_file(path).unwrap());
    Shell::new().with("INSTA_UPDATE", "always").run("cargo test --test recipe");
    assert_eq!(stored().len(), 4);
    assert!(stored().iter().any(|path| path.ends_with("recipe__renders@width_4_no_upper.snap")));
    assert_eq!(
        Shell::new().with("INSTA_UPDATE", "no").run("cargo test --test recipe").code,
        Some(0)
    );
}
