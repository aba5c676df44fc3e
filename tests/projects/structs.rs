//! Struct arguments in a real project: their plans, their causes, and the lines that are pasted back.

use std::collections::BTreeSet;
use std::fmt::Write;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::package::{Output, Shell, add_test};

const NESTED: &str = include_str!("suites/nested.rs");
const EXAMPLE: &str = include_str!("../../examples/textwrap.rs");

/// `source` with the `accept:` lines of each suite in place of its comment.
fn accepted(source: &str, output: &Output) -> String {
    let mut source = source.to_owned();
    for summary in output.text.split("\npairwise: ").skip(1) {
        let suite = summary.split(':').next().unwrap();
        let lines = summary.lines().filter_map(|line| line.strip_prefix("  accept: "));
        let lines: String = lines.map(|line| format!("{line}\n")).collect();
        source = source.replace(&format!("// accept {suite}\n"), &lines);
    }
    source
}

#[test]
fn causes_name_fields_and_their_accept_lines_make_the_suites_pass() {
    let output = Shell::new().run("cargo test --test nested");
    let lines = [output.causes(), output.lines("accept:")].concat();
    insta::assert_snapshot!("causes", lines.join("\n"));
    assert_eq!(output.lines("the rules tie").len() + output.lines("suspect:").len(), 0);

    add_test("nested_accepted", &accepted(NESTED, &output));
    assert_eq!(Shell::new().run("cargo test --test nested_accepted").code, Some(0));
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_names_the_same_cause() {
    let output = Shell::new().run("cargo nextest run --test nested --no-fail-fast plain::");
    assert!(
        output.causes().contains(&"config.tls = true, config.codec = Codec::Zstd { level: 3, .. }")
    );
    let line = output.lines("accept:")[0];
    add_test("nested_nextest", &NESTED.replace("// accept plain", line));
    assert_eq!(Shell::new().run("cargo nextest run --test nested_nextest plain::").code, Some(0));
}

#[test]
fn a_failed_case_lists_no_absent_value() {
    let output = Shell::new().run("cargo test --test nested -- variant::");
    let case = output.block("variant, case ", "\n\n");
    assert!(case.contains("config.codec.Gzip.0") && !case.contains("Zstd"), "{case}");
    assert!(!case.contains("count") && !case.contains("= -"), "{case}");
}

#[test]
fn the_row_that_explore_finds_can_be_included() {
    let types = NESTED.split("fn note").next().unwrap();
    let source = format!(
        "#![allow(dead_code)]\n{types}#[pairwise_test(strength = 1, explore, diagnose = false)]\n// include\n\
         fn rare(config: Config) {{
             let is_deep = matches!(config.codec, Codec::Gzip(Level::Custom(16, [false, true])));
             assert!(!(is_deep && config.tls && config.width == 4 && config.retry.is_some_and(|it| it.count == 3)));
         }}"
    );
    add_test("nested_explored", &source);
    let output = Shell::new().run("cargo test --test nested_explored");
    assert_eq!(output.failed(), ["rare::explore"]);
    let include = format!("#[include({}", output.lines("#[include(")[0]);
    add_test("nested_included", &source.replace("// include", &include));
    let failed = Shell::new().run("cargo test --test nested_included case_");
    assert!(failed.failed()[0].starts_with("rare::case_01_"));
}

#[test]
fn the_example_finds_its_bug_through_one_struct() {
    add_test("wrapping", EXAMPLE);
    let output = Shell::new().run("cargo test --test wrapping");
    assert!(output.failed().iter().all(|case| case.starts_with("fits::")));
    let [cause] = output.causes()[..] else { panic!("one bug has one cause") };
    assert!(cause.starts_with("layout.width = 8, layout.indent = Some(Indent { "), "{cause}");
    assert!(cause.ends_with(r#"text = "a\nfoo bar""#), "{cause}");
}

#[test]
fn each_mistake_has_one_error() {
    let line = "cargo rustc --test misnamed --message-format short -- --cfg mistakes";
    let output = Shell::new().command(line).output().unwrap();
    let text = String::from_utf8_lossy(&output.stderr);
    let errors: Vec<&str> =
        text.lines().filter_map(|line| Some(line.split_once("misnamed.rs:")?.1)).collect();
    insta::assert_snapshot!("mistakes", errors.join("\n"));
}

/// A parameter's path and one of its values.
type Cell = (String, usize);

/// A type, and each of its values by brute force.
struct Type {
    /// As a field has it, list and all, around the field's name.
    list: String,
    name: String,
    /// The `Debug` text of each, and the values of the parameters that exist in it.
    values: Vec<(String, Vec<Cell>)>,
}

/// Makes random types, and the source that defines them.
struct Maker {
    random: Xoshiro256PlusPlus,
    source: String,
    count: usize,
}

impl Maker {
    fn new(seed: u64) -> Self {
        let source = "#![allow(dead_code)]\nuse pairwise::{Domain, pairwise_test};\n".to_owned();
        Maker { random: Xoshiro256PlusPlus::seed_from_u64(seed), source, count: 0 }
    }

    /// A struct with a few dozen values, or a few hundred.
    fn root(&mut self) -> Type {
        loop {
            let known = self.source.len();
            let made = self.structure(2);
            if (12..300).contains(&made.values.len()) {
                return made;
            }
            self.source.truncate(known);
        }
    }

    fn field(&mut self, depth: usize) -> Type {
        if depth > 0 && self.random.random_bool(0.6) {
            return self.domain(depth);
        }
        let size = self.random.random_range(1..=4);
        let values = (0..size).map(|value| (value.to_string(), vec![(String::new(), value)]));
        Type {
            list: format!("#[range(0..{size})]"),
            name: "u8".to_owned(),
            values: values.collect(),
        }
    }

    fn domain(&mut self, depth: usize) -> Type {
        let plain = |name: String, values| Type { list: String::new(), name, values };
        let choice = |text: &str, value| (text.to_owned(), vec![(String::new(), value)]);
        match self.random.random_range(0..if depth == 0 { 1 } else { 7 }) {
            0 => plain("bool".to_owned(), vec![choice("false", 0), choice("true", 1)]),
            1 => self.structure(depth - 1),
            2 => {
                let inner = self.domain(depth - 1);
                let values = product(&[&inner, &inner], &|parts| format!("[{}]", parts.join(", ")));
                plain(format!("[{}; 2]", inner.name), values)
            }
            3 => {
                let (a, b) = (self.domain(depth - 1), self.domain(0));
                let values = product(&[&a, &b], &|parts| format!("({})", parts.join(", ")));
                plain(format!("({}, {})", a.name, b.name), values)
            }
            4 => {
                let inner = self.structure(depth - 1);
                let mut values = vec![choice("None", 0)];
                values
                    .extend(variant(1, product(&[&inner], &|parts| format!("Some({})", parts[0]))));
                plain(format!("Option<{}>", inner.name), values)
            }
            _ => {
                let (mut variants, mut values) = (String::new(), Vec::new());
                for index in 0..self.random.random_range(1..=3) {
                    let count = self.random.random_range(0..=2);
                    let (fields, inner) = self.record(&format!("V{index}"), count, depth - 1);
                    _ = write!(variants, "V{index} {fields},");
                    values.extend(variant(index, inner));
                }
                self.count += 1;
                _ = writeln!(
                    self.source,
                    "#[derive(Domain, Debug)] enum T{} {{ {variants} }}",
                    self.count
                );
                plain(format!("T{}", self.count), values)
            }
        }
    }

    fn structure(&mut self, depth: usize) -> Type {
        self.count += 1;
        let (name, count) = (format!("T{}", self.count), self.random.random_range(1..=depth + 2));
        let (fields, values) = self.record(&name, count, depth);
        let end = if fields.ends_with(')') { ";" } else { "" };
        _ = writeln!(self.source, "#[derive(Domain, Debug)] struct {name} {fields}{end}");
        Type { list: String::new(), name, values }
    }

    fn record(
        &mut self,
        name: &str,
        count: usize,
        depth: usize,
    ) -> (String, Vec<(String, Vec<Cell>)>) {
        let (types, is_named): (Vec<Type>, _) =
            ((0..count).map(|_| self.field(depth)).collect(), self.random.random_bool(0.6));
        let around = |parts: Vec<String>| match is_named {
            _ if count == 0 => String::new(),
            true => format!(" {{ {} }}", parts.join(", ")),
            false => format!("({})", parts.join(", ")),
        };
        let label = |index: usize| if is_named { format!("f{index}: ") } else { String::new() };
        let declared =
            types.iter().enumerate().map(|(i, ty)| format!("{} {}{}", ty.list, label(i), ty.name));
        let values = product(&types.iter().collect::<Vec<_>>(), &|parts| {
            let parts = parts.iter().enumerate().map(|(index, part)| label(index) + part);
            format!("{name}{}", around(parts.collect()))
        });
        (around(declared.collect()), values)
    }
}

/// The values that hold one of each of `types`, or the first thousand of them.
fn product(types: &[&Type], text: &dyn Fn(&[String]) -> String) -> Vec<(String, Vec<Cell>)> {
    let mut rows = vec![(Vec::new(), Vec::new())];
    for (index, ty) in types.iter().enumerate() {
        let longer = rows.iter().flat_map(|(texts, cells): &(Vec<String>, Vec<Cell>)| {
            ty.values.iter().map(move |(text, own)| {
                let own = own.iter().map(|(path, value)| (format!(".{index}{path}"), *value));
                (
                    [&texts[..], std::slice::from_ref(text)].concat(),
                    cells.iter().cloned().chain(own).collect(),
                )
            })
        });
        rows = longer.take(1000).collect();
    }
    rows.into_iter().map(|(texts, cells)| (text(&texts), cells)).collect()
}

/// `values` as those of the variant at `index`.
fn variant(index: usize, mut values: Vec<(String, Vec<Cell>)>) -> Vec<(String, Vec<Cell>)> {
    for (_, cells) in &mut values {
        cells.iter_mut().for_each(|(path, _)| path.insert_str(0, &format!("@{index}")));
        cells.insert(0, (String::new(), index));
    }
    values
}

/// What the cases of `suite` printed.
fn seen<'a>(output: &'a Output, suite: &str) -> Vec<&'a str> {
    output.lines(&format!("{suite} saw "))
}

#[test]
fn plans_of_random_types_cover_what_brute_force_finds() {
    let (mut maker, mut suites) = (Maker::new(1), Vec::new());
    for index in 0..30 {
        let (ty, strength) = (maker.root(), 1 + index % 3);
        _ = writeln!(
            maker.source,
            "#[pairwise_test(strength = {strength})] fn s{index}(it: {}) {{ println!(\"\\ns{index} saw {{it:?}}\") }}",
            ty.name
        );
        suites.push((ty, strength));
    }
    add_test("random_types", &maker.source);
    let output = Shell::new().run("cargo test --test random_types -- --nocapture --test-threads=1");
    for (index, (ty, strength)) in suites.iter().enumerate() {
        let combinations = |is_counted: &dyn Fn(&str) -> bool| {
            let mut all = BTreeSet::new();
            for (_, cells) in ty.values.iter().filter(|(text, _)| is_counted(text)) {
                let masks =
                    (1..1u32 << cells.len()).filter(|mask| mask.count_ones() as usize <= *strength);
                all.extend(masks.map(|mask| {
                    Vec::from_iter(
                        (0..cells.len()).filter(|i| mask >> i & 1 == 1).map(|i| &cells[i]),
                    )
                }));
            }
            all
        };
        let seen = seen(&output, &format!("s{index}"));
        assert_eq!(combinations(&|text| seen.contains(&text)), combinations(&|_| true), "s{index}");
        assert_eq!(BTreeSet::from_iter(&seen).len(), seen.len(), "s{index} repeats a value");
    }
}

#[test]
fn accept_lines_for_random_faults_select_exactly_the_rows_that_fail() {
    let (mut maker, mut passing) = (Maker::new(2), Vec::new());
    while passing.len() < 20 {
        let (ty, index) = (maker.root(), passing.len());
        // Two or three tests of the values of one row, each of which may be turned round.
        let mut tests = Vec::new();
        let (_, cells) = &ty.values[maker.random.random_range(0..ty.values.len())];
        for _ in 0..maker.random.random_range(2..=3) {
            let (path, value) = &cells[maker.random.random_range(0..cells.len())];
            tests.push((path, *value, maker.random.random_range(0..4)));
        }
        let fails = |cells: &[Cell]| {
            tests.iter().all(|&(path, bound, kind)| {
                let value = cells.iter().find(|cell| cell.0 == *path).map(|cell| cell.1);
                [
                    value == Some(bound),
                    value == Some(bound),
                    value >= Some(bound),
                    value != Some(bound),
                ][kind]
            })
        };
        let (bad, good): (Vec<_>, Vec<_>) = ty.values.iter().partition(|(_, cells)| fails(cells));
        if bad.is_empty() || good.len() < 4 {
            continue;
        }
        let bad: Vec<&String> = bad.iter().map(|(text, _)| text).collect();
        _ = writeln!(
            maker.source,
            "#[pairwise_test(strength = all)]\n// accept s{index}\nfn s{index}(it: {}) {{
                assert!(!{bad:?}.contains(&&*format!(\"{{it:?}}\")), \"the fault\");
                println!(\"\\ns{index} saw {{it:?}}\");
            }}",
            ty.name
        );
        passing.push(BTreeSet::from_iter(good.into_iter().map(|(text, _)| text.clone())));
    }
    add_test("random_faults", &maker.source);
    let output = Shell::new().run("cargo test --test random_faults");
    assert!(output.causes().iter().all(|cause| !cause.contains('-')));

    add_test("random_accepted", &accepted(&maker.source, &output));
    let output =
        Shell::new().run("cargo test --test random_accepted -- --nocapture --test-threads=1");
    assert_eq!(output.code, Some(0));
    for (index, passing) in passing.iter().enumerate() {
        let seen = seen(&output, &format!("s{index}")).into_iter().map(String::from);
        assert_eq!(BTreeSet::from_iter(seen), *passing, "s{index}");
    }
}
