//! What the macros do that shows only from outside a crate: editions, lints, variables, and errors
//! in test builds.

use std::fs;
use std::path::Path;

use crate::package::{CHECKOUT, Shell, add_test, package_file};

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
        assert!(text.contains("test twelve::case_01") && text.contains("ok. 4 passed"), "{text}");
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
    let mistakes =
        [fixture, fixture, "17:29", "20:45", "22:29", "26:55", "29:24", "32:32", "35:33", "41:1"];
    let mut expected = mistakes.map(|place| format!("mistakes.rs:{place}")).to_vec();
    expected.push("namesake.rs:24:5".to_owned());
    assert_eq!(places, expected, "{text}");
    assert!(text.contains("for a fixture `#[values(fixture())]`"), "{text}");
    assert!(text.contains("the variants came from another enum of this name"), "{text}");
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
    assert_eq!(list(Shell::new().with("PAIRWISE_STRENGTH", 3)).len(), 27 + 24);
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
