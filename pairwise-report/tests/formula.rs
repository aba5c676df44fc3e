//! A formula in words, as a rule, and back from a record.

use pairwise_core::causes::{Arithmetic, Clause, Formula, Operand, Order, Relation};
use pairwise_core::{Model, Scale};
use pairwise_report::description::{Description, Parameter, Value};
use pairwise_report::fields::{Reader, Writer};
use pairwise_report::formula::{read, rust, text, write};

const OS: usize = 0;
const TLS: usize = 1;
const SIZE: usize = 2;
const BLOCK: usize = 3;
const PROXY: usize = 4;

fn suite() -> Description {
    let parameter = |name: &str, sources: &[&str], scale| {
        let value = |&source: &&str| {
            let condition = match source {
                "true" => name.to_owned(),
                "false" => format!("!{name}"),
                "Some(_)" => format!("matches!({name}, Some(_))"),
                _ => format!("{name} == {source}"),
            };
            Value { source: source.into(), condition, ..Value::default() }
        };
        Parameter {
            name: name.into(),
            values: sources.iter().map(value).collect(),
            scale,
            within: None,
        }
    };
    let mut suite = Description::new(Model::new([4, 2, 6, 3, 3]));
    suite.parameters = vec![
        parameter("os", &["\"linux\"", "\"mac\"", "\"win\"", "\"bsd\""], Scale::None),
        parameter("tls", &["false", "true"], Scale::None),
        parameter(
            "size",
            &["0", "1", "2", "3", "1 << 4", "5"],
            Scale::Integers(vec![0, 1, 2, 3, 16, 5]),
        ),
        parameter("block", &["0", "2", "3"], Scale::Integers(vec![0, 2, 3])),
        parameter("proxy", &["None", "Some(_)", "DEFAULT"], Scale::None),
    ];
    suite
}

fn set(parameter: usize, values: &[usize]) -> Clause {
    Clause::In(parameter, values.to_vec())
}

fn size_against(step: Option<Arithmetic>, order: Order, right: Operand) -> Clause {
    let scales: Vec<Scale> = suite().parameters.into_iter().map(|p| p.scale).collect();
    let step = step.map(|arithmetic| (arithmetic, BLOCK));
    Clause::related(Relation { left: SIZE, step, order, right }, &scales).unwrap()
}

/// Formulas, each with its text and its rule.
fn examples() -> Vec<(Formula, &'static str, &'static str)> {
    let all = |all: &[Clause]| Formula { all: all.to_vec(), ..Formula::default() };
    let branches =
        [[0, 1], [1, 3], [2, 4]].map(|[os, size]| vec![set(OS, &[os]), set(SIZE, &[size])]);
    vec![
        (all(&[]), "any values", "true"),
        (
            Formula::of_values(&[(TLS, 0), (OS, 1)]),
            r#"os = "mac", tls = false"#,
            r#"os == "mac" && !tls"#,
        ),
        (
            all(&[set(OS, &[1, 2]), set(TLS, &[1])]),
            r#"os = "mac" | "win", tls = true"#,
            r#"(os == "mac" || os == "win") && tls"#,
        ),
        (
            all(&[set(OS, &[1, 2, 3]), set(PROXY, &[0, 2])]),
            r#"os != "linux", proxy != Some(_)"#,
            r#"os != "linux" && !(matches!(proxy, Some(_)))"#,
        ),
        (all(&[set(SIZE, &[3, 4, 5])]), "size >= 3", "size >= 3"),
        (all(&[set(SIZE, &[2, 3, 5])]), "2 <= size <= 5", "size >= 2 && size <= 5"),
        (all(&[set(SIZE, &[0, 2, 4])]), "size % 2 = 0", "size % 2 == 0"),
        (
            all(&[size_against(None, Order::Above, Operand::Parameter(BLOCK))]),
            "size > block",
            "size > block",
        ),
        (
            all(&[size_against(Some(Arithmetic::Difference), Order::AtMost, Operand::Number(-2))]),
            "size - block <= -2",
            "size - block <= -2",
        ),
        (
            all(&[size_against(Some(Arithmetic::Remainder), Order::Unequal, Operand::Number(0))]),
            "size % block != 0",
            "block != 0 && size % block != 0",
        ),
        (
            Formula {
                unless: vec![vec![set(OS, &[0, 3]), set(SIZE, &[0])]],
                ..all(&[set(TLS, &[1])])
            },
            r#"tls = true, unless os = "linux" | "bsd" and size = 0"#,
            r#"tls && !((os == "linux" || os == "bsd") && size == 0)"#,
        ),
        (
            Formula { either: branches[..2].to_vec(), ..all(&[]) },
            r#"either os = "linux" and size = 1, or os = "mac" and size = 3"#,
            r#"(os == "linux" && size == 1) || (os == "mac" && size == 3)"#,
        ),
        (
            Formula { either: branches.to_vec(), share: Some((3, 24)), ..all(&[set(TLS, &[1])]) },
            "tls = true, 3 of the 24 combinations of os and size",
            r#"tls && ((os == "linux" && size == 1) || (os == "mac" && size == 3) || (os == "win" && size == 1 << 4))"#,
        ),
    ]
}

#[test]
fn each_form_has_its_text_and_its_rule() {
    for (formula, words, rule) in examples() {
        assert_eq!((&*text(&suite(), &formula), &*rust(&suite(), &formula)), (words, rule));
    }
}

#[test]
fn a_formula_is_read_back_whole_or_not_at_all() {
    for (formula, ..) in examples() {
        let mut out = Writer::default();
        write(&mut out, &formula);
        let line = out.line();
        assert_eq!(read(&mut Reader::new(line), &suite()), Some(formula));
        for cut in 0..line.len() {
            assert_eq!(read(&mut Reader::new(&line[..cut]), &suite()), None);
        }
    }
}

#[test]
fn the_stored_format_is_read_only_where_it_fits_the_suite() {
    let stored = |fields: &str| {
        read(&mut Reader::new(&format!("1 {fields} 0 0 0 ").replace(' ', "\t")), &suite())
    };
    assert_eq!(stored("0 1 1 0"), Some(Formula::of_values(&[(TLS, 0)])));
    assert_eq!(text(&suite(), &stored("1 2 2 0 3 3 1 7").unwrap()), "size + block >= 7");
    for fields in [
        "0 5 1 0",
        "0 1 1 2",
        "0 0 2 1 0",
        "1 2 0 2 0 9",
        "1 0 0 2 0 2",
        "1 2 2 4 3 3 1 7",
        "1 2 0 6 0 3",
        "2 0 0",
    ] {
        assert_eq!(stored(fields), None, "{fields}");
    }
}
