//! Reports on records that are written by hand.

use std::path::Path;

use pairwise_core::Condition;
use pairwise_report::description::{Description, Rule};
use serde_json::{Value, json};

use crate::support::records::{Record, describe};
use crate::support::{Folder, Ran, pairwise_in};

pub(crate) const MARKUP: &str = r#""</script><img src=x onerror=alert(1)>""#;
pub(crate) const HOUR: u64 = 3_600_000;

/// A run with each kind of outcome, and text that would break out of each format.
pub(crate) fn save_eventful_run(folder: &Path) {
    let os = vec!["\"a|b\"", MARKUP, "\"\u{1b}[2J```\""];
    let parameters = [
        ("os", os),
        ("size", vec!["0", "1", "-1"]),
        ("fixture", vec!["7"]),
        ("tls", vec!["false", "true"]),
    ];
    let rows = [
        [0, 1, 0],
        [1, 0, 1],
        [1, 1, 0],
        [2, 0, 0],
        [2, 1, 1],
        [0, 1, 1],
        [0, 2, 0],
        [1, 2, 1],
        [2, 2, 0],
        [0, 0, 0],
    ];
    let mut suite =
        describe(&parameters, rows.map(|[os, size, tls]| vec![os, size, 0, tls]).to_vec());
    suite.plan.model.parameters[1][2].invalid = true;
    suite.plan.model.rules.push(!Condition::has_values(&[(0, 0), (1, 0)]));
    suite.rules.push(Rule {
        text: "#[known_failure(os == \"a|b\" && size == 0)]".to_owned(),
        expected: None,
    });
    suite.plan.cases[7].ignored = true;
    suite.plan.cases[9].known_failure = Some(0);
    let failure = ["src/lib.rs:9", "no </pre> \u{1b}[31mred\n```\ncause: forged"];
    Record::new("uploads", &suite, "run", HOUR, "")
        .case(0, "passed", &[])
        .case(1, "failed", &failure)
        .case(2, "passed", &[])
        .case(3, "skipped", &["no <b>disk</b>"])
        .case(4, "began", &[])
        .case(5, "passed", &[])
        .case(6, "passed", &[])
        .case(9, "known", &["src/lib.rs:12", "empty"])
        .cause(&[(0, 1), (3, 1)], &[1], failure)
        .save(folder);
}

fn eventful(format: &str) -> String {
    let folder = Folder::new();
    save_eventful_run(folder.path());
    let report = folder.run(&format!("report . --format {format}")).ok().to_owned();
    assert!(!report.contains('\u{1b}'));
    report
}

#[test]
fn text() {
    let text = eventful("text --all-pairs");
    assert_eq!(text.lines().filter(|line| line.starts_with("cause:")).count(), 1);
    insta::assert_snapshot!(text);
}

#[test]
fn markdown() {
    insta::assert_snapshot!(eventful("markdown"));
}

#[test]
fn json() {
    let text = eventful("json");
    let suite = &serde_json::from_str::<Value>(&text).unwrap()["suites"][0];
    assert_eq!(suite["parameters"][0]["values"][1]["source"], MARKUP);
    let touched = suite["cases"][1]["pairs_touched"].as_array().unwrap().iter();
    let touched: Vec<&Value> =
        touched.map(|at| &suite["pairs"][at.as_u64().unwrap() as usize]["values"]).collect();
    assert_eq!(json!(touched), json!([[[0, 1], [1, 0]], [[0, 1], [3, 1]], [[1, 0], [3, 1]]]));
    insta::assert_snapshot!(text.replace("},", "},\n"));
}

#[test]
fn html() {
    let page = eventful("html");
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(!page.contains("<img") && !page.contains("http:") && !page.contains("https:"));
    insta::assert_snapshot!(page[page.find("<main>").unwrap()..page.find("</main>").unwrap()]);
}

#[test]
fn html_gives_namesakes_their_own_links_and_keeps_old_failures_apart() {
    let folder = Folder::new();
    for (shard, name, time) in
        [("old", "a::b", HOUR), ("new", "a::b", 50 * HOUR), ("new", "a b", 50 * HOUR)]
    {
        Record::new(name, &square(), shard, time, "")
            .case(0, if time == HOUR { "began" } else { "passed" }, &[])
            .save(&folder.path().join(shard));
    }
    let page = folder.run("report old new --format html");
    let header = &page.ok()[page.out.find("<h1>").unwrap()..page.out.find("</nav>").unwrap()];
    assert!(header.contains("All 2 suites did not run in full"), "{header}");
    let (current, earlier) = header.split_once("Failed earlier").unwrap();
    assert!(
        current.contains(r##""#a::b""##) && current.contains(r##""#a-b/untested""##),
        "{current}"
    );
    assert!(earlier.contains(r##""#a::b~2/case-1""##) && page.out.contains(r#"id="a::b~2""#));
}

#[test]
fn html_marks_a_failure_whose_pairs_have_all_passed() {
    let rows = (0..8).map(|n| vec![n >> 2, n >> 1 & 1, n & 1]).collect();
    let cube = describe(&["a", "b", "c"].map(|name| (name, vec![0, 1])), rows);
    let (folder, mut record) = (Folder::new(), Record::new("s", &cube, "", HOUR, ""));
    for case in 0..7 {
        record.case(case, "passed", &[]);
    }
    record.case(7, "failed", &["src/lib.rs:9", "wrong"]).save(folder.path());
    assert!(folder.run("report . --format html").ok().contains(r#""marks":"333336363336""#));
}

fn square() -> Description {
    describe(
        &[("a", vec![0, 1]), ("b", vec![0, 1])],
        vec![vec![0, 0], vec![0, 1], vec![1, 0], vec![1, 1]],
    )
}

#[test]
fn explorations_are_in_every_format() {
    let folder = Folder::new();
    let gaps =
        format!("2\tsrc/a.rs\t4\tname == {MARKUP}\ttrue\t1\tsrc/b.rs\t9\tNone =>\tmatched\t0");
    for (name, fields) in [
        ("gains", format!("budget\t4\t3\t8\t5\t7\t1\t2\t1\t0\t{gaps}\t0\t")),
        ("fails", "failed\t2\t1\t8\t5\t5\t0\t0\t1\t2\t1\t1\tsrc/a.rs:6\tno\t".to_owned()),
        ("spoilt", "covered\t4\t3\t8\t5\t8\t1\t2\t1\t7\t0\t0\t".to_owned()),
    ] {
        let mut record = Record::new(name, &square(), "run", HOUR, "");
        for case in 0..4 {
            record.case(case, "passed", &[]);
        }
        record.entry("explore", "unfinished\t0\t0\t0\t0\t0\t0\t0\t0\t");
        record.entry("explore", &fields).save(folder.path());
    }
    let report = |format| folder.run(&format!("report . --format {format}")).ok().to_owned();
    let json: Value = serde_json::from_str(&report("json")).unwrap();
    let found = json["suites"].as_array().unwrap().iter().map(|suite| &suite["exploration"]);
    let found: Vec<String> = found.map(Value::to_string).collect();
    insta::assert_snapshot!(format!("{}\n{}", report("text"), found.join("\n")));
    for format in ["markdown", "html"] {
        assert!(report(format).contains("  #[include(a = 1, b = 0)]\nnever seen (1):\n"));
    }
    assert!(!report("html").contains("<img"));
}

/// Each suite's name, age and number of passed pairs.
fn suites(folder: &Folder, folders: &str) -> Value {
    let report = folder.run(&format!("report {folders} --format json")).json();
    let brief =
        |suite: &Value| json!([suite["name"], suite["age"], suite["coverage"]["pairs"]["covered"]]);
    report["suites"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn shards_merge_but_old_runs_and_other_plans_do_not() {
    let folder = Folder::new();
    let mut reordered = square();
    reordered.plan.cases.reverse();
    for (shard, suite, time, case) in [
        ("one", square(), 50 * HOUR, 0),
        ("two", square(), 50 * HOUR + 9000, 1),
        ("old", square(), HOUR, 2),
        ("other", reordered, 50 * HOUR, 0),
    ] {
        Record::new("s", &suite, shard, time, "")
            .case(case, "passed", &[])
            .save(&folder.path().join(shard));
    }
    assert_eq!(suites(&folder, "one two"), json!([["s", "current", 2]]));
    assert_eq!(
        suites(&folder, "old one two"),
        json!([["s", "current", 2], ["s", "earlier_run", 1]])
    );
    assert_eq!(suites(&folder, "two other"), json!([["s", "current", 1], ["s", "other_plan", 1]]));
    assert!(
        folder
            .run("report old one")
            .ok()
            .contains("not current: from an earlier run, 2 days older")
    );
    assert!(folder.run("report one absent").err.contains("absent holds no results"));
}

#[test]
fn a_suite_that_only_an_old_folder_has_is_not_current() {
    let folder = Folder::new();
    for (shard, name, time) in [
        ("old", "a", HOUR),
        ("short", "b", 50 * HOUR),
        ("long", "c", 51 * HOUR),
        ("long", "d", 56 * HOUR),
    ] {
        Record::new(name, &square(), shard, time, "")
            .case(0, "passed", &[])
            .save(&folder.path().join(shard));
    }
    assert_eq!(
        suites(&folder, "old short long"),
        json!([
            ["b", "current", 1],
            ["c", "current", 1],
            ["d", "current", 1],
            ["a", "earlier_run", 1]
        ])
    );
}

#[test]
fn what_the_last_run_left_out_or_rebuilt_is_not_current() {
    let folder = Folder::new().with("binary", "");
    let binary = folder.path().join("binary").display().to_string();
    for (name, run, time, executable) in
        [("a", "first", HOUR, ""), ("b", "last", 2 * HOUR, ""), ("c", "first", HOUR, &binary)]
    {
        Record::new(name, &square(), run, time, executable)
            .case(0, "passed", &[])
            .save(folder.path());
    }
    assert_eq!(
        suites(&folder, "."),
        json!([["b", "current", 1], ["a", "earlier_run", 1], ["c", "rebuilt", 1]])
    );
    assert!(
        folder.run("report .").ok().starts_with(
            "pairwise: 1 suite, 4 cases: 1 passed, 3 not run; and 2 suites from earlier"
        )
    );
}

#[test]
fn below_strength_two_a_pair_outside_the_plan_is_not_called_forbidden() {
    let mut suite = square();
    suite.plan.cases.drain(1..3);
    suite.plan.model.strength = 1;
    suite.plan.model.rules.push(!Condition::has_values(&[(0, 0), (1, 1)]));
    let folder = Folder::new();
    Record::new("s", &suite, "", HOUR, "")
        .case(0, "passed", &[])
        .case(1, "passed", &[])
        .save(folder.path());
    let report = folder.run("report .");
    assert!(
        report
            .ok()
            .contains("2 of 3 pairs passed (66.66%); 1 not run, 1 forbidden\n4 of 4 combinations"),
        "{}",
        report.out
    );
}

#[test]
fn no_results_is_an_error_that_says_what_to_do() {
    let ran = Folder::new().run("report .");
    assert!(ran.status == 1 && ran.out.is_empty() && ran.err.contains("run `cargo test` first"));
}

/// 100 parameters, where the cases with `p17 = 1` and `p80 = 2` fail.
pub(crate) fn save_wide_run(folder: &Path) {
    let parameters: Vec<_> = (0..100).map(|p| (format!("p{p}"), vec![0, 1, 2])).collect();
    let options =
        pairwise_core::Options { effort: pairwise_core::Effort::Quick, ..Default::default() };
    let rows =
        pairwise_core::generate(&pairwise_core::Model::new([3; 100]), &options).unwrap().rows;
    let mut record = Record::new("wide", &describe(&parameters, rows.clone()), "run", HOUR, "");
    let failure = ["src/lib.rs:9", "wrong"];
    for (index, row) in rows.iter().enumerate() {
        match (row[17], row[80]) {
            (1, 2) => {
                record.case(index, "failed", &failure).cause(&[(17, 1), (80, 2)], &[index], failure)
            }
            _ => record.case(index, "passed", &[]),
        };
    }
    record.save(folder);
}

#[test]
fn markdown_fits_a_ci_summary_and_text_leaves_nothing_out() {
    let folder = Folder::new();
    save_wide_run(folder.path());
    let markdown = folder.run("report . --format markdown --all-pairs");
    assert!(
        markdown.ok().len() < 1 << 20 && markdown.out.ends_with("The other formats have it all.\n")
    );
    let text = folder.run("report .");
    let touched = text.ok().split("pairs touched (4950):\n").nth(1).unwrap();
    assert_eq!(touched.lines().take_while(|line| line.starts_with("  p")).count(), 4950);
}

/// The files in `stored/` were written by real runs. Never change them: a new format adds its own.
#[test]
fn records_of_every_released_format_open_whole() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/command/stored");
    for run in ["version-1/failed", "version-1/explored"] {
        let report = Ran::of(&mut pairwise_in(&stored, &format!("report {run}")));
        assert_eq!(report.err, "");
        insta::assert_snapshot!(run.replace('/', "-"), report.ok());
    }
    // A locked suite of structs, one of files, one planned at run time, an exploration and features.
    let report = Ran::of(&mut pairwise_in(&stored, "report version-2"));
    assert_eq!(report.err, "");
    let overview = report.ok().split_once(": cases and pairs").unwrap().0;
    insta::assert_snapshot!("version-2", overview.rsplit_once("\n==").unwrap().0);
}

#[test]
fn a_failed_check_goes_to_standard_error_and_outlasts_its_reader() {
    let folder = Folder::new();
    save_eventful_run(folder.path());
    let checked = folder.run("report . --format json --check");
    assert_eq!((checked.status, &*checked.out), (1, folder.run("report . --format json").ok()));
    assert!(checked.err.starts_with("check failed: "), "{}", checked.err);

    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Ran::of(folder.command("report . --check").stderr(closed)).status, 1);
}
