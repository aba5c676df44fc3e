//! Measuring and completing tables.

use crate::support::{Folder, Ran};

const MODEL: &str = "OS: linux | gnu, mac (3)\nSize: 0.5, 1500\nTLS: on, off\nIF [OS] = \"mac\" THEN [TLS] = \"on\";";
const ROWS: &str = "OS\tSize\tTLS\nlinux\t0.5\toff\nmac\t1500\ton\n";

fn measure(model: &str, rows: impl AsRef<[u8]>, options: &str) -> Ran {
    let folder = Folder::new().with("model.txt", model).with("rows.txt", rows);
    folder.run(&format!("measure model.txt rows.txt {options}"))
}

#[test]
fn gaps_wasted_rows_and_balance() {
    let ran = measure(
        MODEL,
        format!("{ROWS}\nmac\t0.5\toff\ngnu\t0.5\toff\nlinus\t0.5\ton\nmac\t\ton\n"),
        "--by-row",
    );
    assert_eq!(ran.status, 1);
    insta::assert_snapshot!(ran.err + &ran.out);
}

#[test]
fn an_orthogonal_array_has_its_published_measures() {
    let ran = measure("A: 1, 2\nB: <A>\nC: <A>", "A,B,C\n1,1,1\n1,2,2\n2,1,2\n2,2,1", "");
    for line in [
        "2: 12 of 12 (100%)",
        "3: 4 of 8 (50.00%)",
        "3 of 3 pairs of columns",
        "no two columns are correlated",
    ] {
        assert!(ran.ok().contains(line), "{line}: {}", ran.out);
    }
}

#[test]
fn completing_keeps_the_rows_as_they_were_and_adds_the_fewest() {
    let given = format!("{ROWS}gnu\t0.5\toff\ngnu\t1500\toff\n");
    let completed = measure(MODEL, format!("{given}mac\t0.5\t\nmac\t0.5\toff\n"), "--complete");
    assert!(completed.ok().starts_with(&format!("{given}mac\t0.5\ton\n")), "{}", completed.out);
    assert_eq!(completed.rows().len(), 6);
    assert!(completed.err.contains("line 7 of rows.txt breaks the rule on line 4"));
    assert_eq!(measure(MODEL, &completed.out, "").status, 0);
    assert_eq!(measure(MODEL, &completed.out, "--strength 3").status, 1);
    assert_eq!(measure(MODEL, &completed.out, "--complete").out, completed.out);
}

#[test]
fn tables_are_read_as_spreadsheets_save_them() {
    let clean = measure(MODEL, ROWS, "--complete");
    assert!(clean.ok().starts_with(ROWS));
    for table in [
        "OS,Size,TLS\r\nlinux,0.50,off\r\nmac,\"1,500\",on\r\n",
        "\u{feff}OS;Size;TLS\nlinux;0,5;off\nmac;1.500;on",
        "\"OS\"\t\"Size\"\t\"TLS\"\n\"linux\"\t\"0.5\"\t\"off\"\n\"mac\"\t\"1\u{a0}500\"\t\"on\"\n",
        "Tests by OS, 2nd round\nOS\n,,,\nid, tls ,Note,os,SIZE\n1,OFF,\"a, \"\"b\"\"\nc\",Linux,.5\n,,,,\n\n2, on ,,MAC,1500,,\n",
        "| OS | Size | TLS |\n|---|--:|---|\n| linux | 0.5 | off |\n| mac | 1500 | on |\n",
        "OS,Size,TLS\nlinux,0.5,off\nOS,Size,TLS\nｍａｃ,1500,on\n",
    ] {
        let completed = measure(MODEL, table, "--complete");
        assert_eq!(completed.ok(), clean.out, "{table}");
        let warning = completed.err.strip_suffix(&clean.err).unwrap();
        match table.contains("Note") {
            true => assert!(warning.contains("not the table's 2 other columns, from `id` on")),
            false => assert_eq!(warning, "", "{table}"),
        }
    }
}

#[test]
fn an_ambiguous_table_is_not_guessed_at() {
    assert!(
        measure("A: 1.5, 1500\nB: x", "A;B\n1,500;x", "").err.contains("`A` has no value `1,500`")
    );
    for (table, words) in [
        (&b"OS,Size,TLS,os\n"[..], "two columns are headed `OS`"),
        (b"OS,Sise,TLS\nmac,0.5,on", "the column `Sise`"),
        (b"linux,0.5,off\n", "no header row"),
        (b"OS,Size,TLS\nm\xe4c,0.5,on", "line 2 is not valid UTF-8"),
    ] {
        let ran = measure(MODEL, table, "");
        assert!(ran.status == 6 && ran.err.contains(words), "{ran:?}");
    }
}

#[test]
fn every_plan_reads_back_as_complete() {
    for model in [
        "A: \"a\", a, \"b, C:\\t\nB: , x, ~y\nC: <A>",
        "A\tB: a\tb, a\\tb\nC: 1, 2",
        "A: 1, 2, 3\nB: x, y\n$R: p, q\nIF [A] = 1 THEN [$R] = \"p\"; IF [A] = 2 THEN [$R] = \"q\";",
        "A: 1, 2, 3\nB: x, y\n$R: p, q, r\nIF [A] = 1 THEN [$R] = \"p\";",
        "A: 1, 2, 3\nB: <A>\nC: <A>\n{ A, B } @ 1",
    ] {
        let plan = crate::support::generate(model, "");
        let ran = measure(model, plan.ok(), "");
        assert!(ran.status == 0 && !ran.out.contains("do not count"), "{}{}", plan.out, ran.out);
    }
}

#[test]
fn a_markdown_plan_reads_back_as_complete() {
    let model = "max_size: x86_64 | C#, a<b, C:\\t, ~0\nB: a*, b&c\n$R: p, q";
    let plan = crate::support::generate(model, "--format markdown");
    let ran = measure(model, plan.ok(), "");
    assert!(ran.status == 0 && ran.err.is_empty(), "{}{ran:?}", plan.out);
}

#[test]
fn a_blank_cell_takes_a_negative_value_if_the_rules_allow_no_other() {
    let model = "N: 1, 2, ~0\nB: x | z, y\nExpect: ok, error
        IF IsNegative() THEN [Expect] = \"error\" ELSE [Expect] = \"ok\";";
    let table = "N,B,Expect\n,z,error\n,y,ok\n1,,error\n";
    let folder = Folder::new().with("model.txt", model).with("rows.txt", table);
    let seeded = folder.run("generate model.txt /e:rows.txt");
    let completed = measure(model, table, "--complete");
    assert_eq!(seeded.rows()[0], ["~0", "x", "error"]);
    assert_eq!(completed.rows()[0], ["~0", "z", "error"]);
    for ran in [seeded, completed] {
        assert_eq!(ran.rows()[1][1..], ["y", "ok"]);
        assert!(ran.err.contains("line 4") && ran.err.matches("left out").count() == 1);
    }
    assert!(measure(model, table, "").out.contains("0 of the 11"));
}

#[test]
fn results_are_no_part_of_the_balance() {
    let ran = measure("$R: p, q\nA: 1, 2\nB: x, y", "A,B,$R\n1,x,?\n2,y,?\n", "");
    let balance = ran.out.split_once("balance").unwrap().1;
    assert!(!balance.contains("$R") && balance.contains("1.00, between A and B"), "{balance}");
}

#[test]
fn a_wrong_result_breaks_its_rule() {
    let ran = measure("A: 1, 2\n$R: p, q\nIF [A] = 1 THEN [$R] = \"p\";", "A,$R\n1,q\n", "");
    assert!(ran.out.contains("line 2 breaks the rule on line 3"), "{}", ran.out);
}
