//! `run`, with small shell scripts for commands.

use std::fs;

use crate::support::{Folder, Ran};

fn run(folder: &Folder, options: &str, command: &[&str]) -> Ran {
    Ran::of(folder.command(&format!("run model.txt {options} --")).args(command))
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_value_stays_one_argument_and_an_empty_one_is_dropped() {
    let folder = Folder::new().with("model.txt", "Flag: , --fast\nText: a b; $(touch x) {Flag}\n");
    let script = r#"printf '[%s]' "$LEVEL" "$@" >> log; echo >> log"#;
    let words = ["sh", "-c", script, "sh", "{Flag}", "<{text}>", "", "{{Flag}}", r#"{"a":{}}"#];
    let ran = run(&folder, "--env LEVEL=x{Flag}", &words);
    assert_eq!(ran.ok(), "\npairwise: model.txt: 2 cases passed\n");
    let rest = r#"[<a b; $(touch x) {Flag}>][][{Flag}][{"a":{}}]"#;
    assert_eq!(read(&folder, "log"), format!("[x]{rest}\n[x--fast][--fast]{rest}\n"));
}

#[test]
fn a_failure_gets_a_cause_a_record_and_a_rule() {
    let model = "os: linux, mac, win\nsize: 1, 10, 100, 1000\ntls: on, off\n";
    let script = "echo starting; [ $1 != mac -o $2 -lt 100 ] || { echo too big >&2; exit 3; }";
    let folder = Folder::new().with("model.txt", model).with("try.sh", script);
    let words = ["sh", "try.sh", "{os}", "{size}", "{tls}"];
    let ran = run(&folder, "--jobs 2", &words);
    assert_eq!(ran.status, 1);
    insta::assert_snapshot!(ran.out);
    let report = folder.run("report --check");
    assert_eq!((report.status, report.labelled("accept:")), (1, ran.labelled("accept:")));

    let folder = folder.with("model.txt", model.to_owned() + ran.labelled("accept:")[0]);
    run(&folder, "", &words).ok();
    folder.run("report --check").ok();
}

#[test]
fn rows_run_side_by_side() {
    // Each row waits for the other.
    let script = "touch {n}; until [ -e 1 -a -e 2 ]; do sleep 0.01; done";
    run(
        &Folder::new().with("model.txt", "n: 1, 2"),
        "-j 2 --timeout 60 --time 0",
        &["sh", "-c", script],
    )
    .ok();
}

#[test]
fn a_row_past_its_time_is_stopped_with_all_that_it_started() {
    let folder = Folder::new().with("model.txt", "wait: 600");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(folder.path().join("pipe"))
            .status()
            .unwrap()
            .success()
    );
    // Reading ends only once the script's own child has gone.
    let ran = std::thread::scope(|scope| {
        scope.spawn(|| read(&folder, "pipe"));
        run(&folder, "--timeout 2 --time 0", &["sh", "-c", "sleep {wait} > pipe & wait"])
    });
    assert_eq!((ran.status, ran.labelled("did not end:")), (1, vec!["stopped after 2.0 s"]));
}

#[test]
fn mistakes_come_before_any_row() {
    let folder = Folder::new().with("model.txt", "Tool: touch, no-such-program\nFlag: , x");
    let mut said = String::new();
    for command in [
        &["{Tool}", "ran"][..],
        &["touch", "ran", "{Tol}"],
        &["touch", "ran", "${HOME}"],
        &["touch ran"],
        &["{Flag}"],
        &[],
    ] {
        let ran = run(&folder, "", command);
        assert_eq!(ran.status, 3);
        said += &format!("{command:?}\n{}\n", ran.err);
    }
    assert!(!folder.path().join("ran").exists());
    insta::assert_snapshot!(said);
    assert!(run(&folder, "", &["true", "{Flag}"]).err.contains("never sees the parameter `Tool`"));
}
