//! Options, seed files and output formats.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Stdio;

use pairwise_core::{Effort, Method, Model, Options, Row};
use serde_json::json;

use crate::support::{Folder, Ran, generate};

const MODEL: &str = "A: 1, 2, 3\nB: x, y, z\nC: p, q\nD: u, v\nIF [A] = 1 THEN [B] <> \"z\";";

#[test]
fn both_spellings_of_an_option_agree() {
    for (pict, ours) in [
        ("/o:3", "--strength 3"),
        ("-O:max", "--strength all"),
        ("-o:4", "--strength 9"),
        ("/r:7", "--seed 7"),
        ("/f:text /p /x:5 -v", "--format tsv"),
    ] {
        assert_eq!(generate(MODEL, pict).ok(), generate(MODEL, ours).ok(), "{pict}");
    }
    assert_ne!(generate(MODEL, "/r:7").ok(), generate(MODEL, "").ok());
    assert_eq!(generate(MODEL, "/o:max").rows().len(), 32);
    assert_eq!(generate(MODEL, "/o:2.5").ok(), generate(MODEL, "/o:3").ok());
    let folder = Folder::new().with("model.txt", MODEL);
    assert_eq!(
        folder.run("generate -o:3 --effort quick model.txt").ok(),
        generate(MODEL, "--effort quick /o:3").ok()
    );
}

#[test]
fn every_method_and_effort_gives_the_plan_that_the_core_gives_the_macro() {
    let mut plans = BTreeSet::new();
    let methods = Method::ALL.map(|method| (method, Effort::Normal));
    for (method, effort) in
        methods.into_iter().chain(Effort::ALL.map(|effort| (Method::Auto, effort)))
    {
        let model: String = (0..5).map(|p| format!("P{p}: 0, 1, 2\n")).collect();
        let plan = generate(model, &format!("--method {method} --effort {effort}"));
        let values = |row: &Vec<&str>| row.iter().map(|cell| cell.parse().unwrap()).collect();
        let rows: Vec<Row> = plan.rows().iter().map(values).collect();
        let options = Options { method, effort, ..Options::default() };
        assert_eq!(rows, pairwise_core::generate(&Model::new([3; 5]), &options).unwrap().rows);
        plans.insert(rows);
    }
    assert!(plans.len() > Method::ALL.len(), "the model does not tell the options apart");
}

#[test]
fn separators_can_be_changed() {
    let plan = generate("A; 1,5/1,50; !x\nB: p; q", "/d:; /a:/ /n:!");
    assert_eq!(plan.distinct(&[0]), ["!x", "1,5", "1,50"]);
}

#[test]
fn a_random_plan_names_its_seed() {
    let random = generate(MODEL, "/r");
    let seed = random.err.trim().strip_prefix("Used seed: ").unwrap();
    assert_eq!(generate(MODEL, &format!("/r:{seed}")), random);
    assert_ne!(generate(MODEL, "/r:abc").err, generate(MODEL, "/r:abd").err);
}

#[test]
fn statistics_replace_the_rows() {
    let printed = generate("A: 1, 2\nB: 1, 2, 3", "/s");
    assert!(
        printed.ok().starts_with("Combinations:   \t6\nGenerated tests:\t6\nGeneration time:\t0:")
    );
}

#[test]
fn bad_options_have_picts_statuses() {
    for flags in [
        "/o:0",
        "/o:a",
        "/o1",
        "o:1",
        "--o:1",
        "/d:",
        "/n:~~",
        "/c:",
        "/r:",
        "/e:",
        "/f",
        "/q",
        "/c -C",
        "/o:2 --strength 2",
        "--strenght 2",
        "--method best",
    ] {
        assert_eq!(generate(MODEL, flags).status, 3, "{flags}");
    }
    assert_eq!(generate(MODEL, "/o:5").status, 4);
    assert_eq!(generate(MODEL, "/e:absent.txt").status, 6);
    assert_eq!(Folder::new().run("generate absent.txt").status, 4);
    let help = Folder::new().run("generate /?");
    assert!(help.status == 3 && help.out.contains("/o:max"));
}

#[test]
fn seeds_come_first_and_each_unusable_one_is_reported() {
    let seeds = "b\ta\tNote\tD\r\nz\t3\tfirst\tv\r\n\r\nz\t1\r\n\t2\t\tu\r\ny\t9\r\n";
    let plan = Folder::new()
        .with("model.txt", MODEL)
        .with("seeds.txt", seeds)
        .run("generate model.txt /e:seeds.txt");
    let rows = plan.rows();
    assert_eq!(
        [rows[0][0], rows[0][1], rows[0][3], rows[1][0], rows[1][3], rows[2][1]],
        ["3", "z", "v", "2", "u", "y"]
    );
    insta::assert_snapshot!(plan.err);
}

#[test]
fn seeds_come_first_with_sub_models() {
    let model = "A: 1, 2, 3\nB: <A>\nC: <A>\nX: p, q\n{ A, B, C } @ 1";
    let folder =
        Folder::new().with("model.txt", model).with("seeds.csv", "A,B,C,X\n1,3,2,q\n2,2,,\n");
    let plan = folder.run("generate model.txt /e:seeds.csv");
    assert_eq!(plan.rows()[0], ["1", "3", "2", "q"]);
    assert_eq!(plan.rows()[1][..2], ["2", "2"]);
    assert_eq!(plan.distinct(&[0, 1, 2]).len(), 3);
}

#[test]
fn each_format_gives_values_back_as_they_are() {
    let (model, value) = ("N\"|: a\t\"b\" \\t <i>|\u{1b}[0m", "a\t\"b\" \\t <i>|\u{1b}[0m");
    assert_eq!(generate(model, "/a:@ --format json").json(), json!([{ "N\"|": value }]));
    assert_eq!(
        generate(model, "/a:@ /f:json").json(),
        json!([[{ "key": "N\"|", "value": value }]])
    );
    assert_eq!(generate(model, "/a:@").ok(), "N\"|\na\\t\"b\" \\\\t <i>|\\u{1b}[0m\n");
    let markdown =
        concat!(r#"| N"\| |"#, "\n|---|\n", r#"| a\\t"b" \\t &lt;i&gt;\|\\u{1b}\[0m |"#, "\n");
    assert_eq!(generate(model, "/a:@ --format markdown").ok(), markdown);
    assert_eq!(generate(r#"A: "C:\new""#, "").ok(), "A\n\"C:\\new\"\n");
    assert_eq!(generate("A: 1, ~0", "--format json").json(), json!([{ "A": "1" }, { "A": "~0" }]));
}

#[test]
fn the_model_may_come_from_standard_input() {
    let folder = Folder::new().with("model.txt", MODEL);
    let input = std::fs::File::open(folder.path().join("model.txt")).unwrap();
    assert_eq!(Ran::of(folder.command("generate - /o:3").stdin(input)), generate(MODEL, "/o:3"));
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_usual_status() {
    let folder = Folder::new().with("rows.txt", "A,B,C,D");
    for (arguments, status) in [("generate -", 0), ("measure - rows.txt", 1)] {
        let mut command = folder.command(arguments);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(MODEL.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(status), Vec::new()));
    }
}

#[test]
fn a_formula_is_pointed_out_and_no_value_is_changed() {
    let formulas =
        ["=cmd()", "=A1", "+cmd()", "@SUM(A1)", "-2+cmd|x!A0", "-1+2", "\"=A1\"", "a;=A1"];
    let plain =
        ["-5", "+1.5", "-1e-3", "-O2", "--release", "-std=c++17", "@file", "==", "-", "a=b"];
    for value in formulas.iter().chain(&plain) {
        let ran = generate(format!("A: {value}, b"), "/a:%");
        assert_eq!(ran.distinct(&[0]), [value, "b"]);
        let warning = format!("warning: a spreadsheet would run `{value}` as a formula\n");
        assert_eq!(ran.err.starts_with(&warning), formulas.contains(value), "{ran:?}");
        assert_eq!(ran.err.is_empty(), plain.contains(value), "{ran:?}");
    }
    let model = "=name: =a, =b, c";
    assert!(generate(model, "").err.contains("`=name` and 2 other values as formulas"));
    assert_eq!(generate(model, "--format json").err, "");
}
