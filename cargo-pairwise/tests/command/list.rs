//! `list` on targets that cargo starts in a way of their own.

use std::fs;

use crate::project::Project;
use crate::support::Ran;

const SUITE: &str = "#[pairwise::pairwise_test] fn flags(a: bool, b: bool) { assert_eq!(a, b); }\n";
const LEAVES_A_MARK: &str = "fn main() { std::fs::write(\"ran\", \"\").unwrap(); }\n";

/// Builds a shared library, for the tests to link.
const BUILD_SCRIPT: &str = r#"fn main() {
    let out = std::env::var("OUT_DIR").unwrap();
    let status = std::process::Command::new(std::env::var("RUSTC").unwrap())
        .args(["--crate-type=cdylib", "--edition=2021", "answer.rs", "--out-dir", &out])
        .status();
    assert!(status.unwrap().success());
    println!("cargo::rustc-link-search=native={out}");
    println!("cargo::rustc-env=FROM_SCRIPT=yes");
    println!("cargo::rerun-if-changed=answer.rs");
}"#;

/// Runs as the library is loaded, and so before `--list` is read.
const ANSWER: &str = r#"
#[no_mangle] pub extern "C" fn answer() -> u8 { 42 }
#[used] #[link_section = ".init_array"] static NOTE: extern "C" fn() = note;
extern "C" fn note() {
    let values = ["FROM_SCRIPT", "ADDED", "KEPT", "FORCED", "OUT_DIR"].map(|name| std::env::var(name).unwrap_or_default());
    std::fs::write("variables", values.join(" ")).unwrap();
}"#;

const LINKED: &str = r#"
#[link(name = "answer")] unsafe extern "C" { safe fn answer() -> u8; }
#[pairwise::pairwise_test] fn linked(a: bool) { assert!(answer() > u8::from(a)); }"#;

fn write(project: &Project, file: &str, text: &str) {
    let file = project.0.join(file);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

#[test]
fn a_target_with_a_harness_of_its_own_is_neither_counted_nor_started() {
    let project = Project::new("harnesses");
    let mut manifest = fs::read_to_string(project.0.join("Cargo.toml")).unwrap();
    manifest += "[lib]\nharness = false\n";
    // The test `csv` keeps its harness, though targets of other kinds have its name.
    for (kind, folder) in [("bin", "src/bin"), ("example", "examples"), ("bench", "benches")] {
        manifest += &format!("[[{kind}]]\nname = 'csv'\nharness = false\ntest = true\n");
        write(
            &project,
            &format!("{folder}/csv.rs"),
            &format!("#[cfg(test)] {SUITE}{LEAVES_A_MARK}"),
        );
    }
    for file in ["src/lib.rs", "tests/own.rs"] {
        write(&project, file, &format!("#[cfg(test)] {SUITE}{LEAVES_A_MARK}"));
    }
    write(&project, "Cargo.toml", &manifest);
    let listing = project.shell("cargo pairwise list --all-targets");
    assert!(listing.ok().ends_with("\n1 suite, 24 cases\n"), "{}", listing.out);
    assert!(!project.0.join("ran").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_test_gets_its_shared_libraries_and_variables_in_both_layouts() {
    let project = Project::new("linked");
    let variables =
        "[env]\nADDED = 'added'\nKEPT = 'lost'\nFORCED = { value = 'forced', force = true }";
    write(&project, ".cargo/config.toml", variables);
    write(&project, "build.rs", BUILD_SCRIPT);
    write(&project, "answer.rs", ANSWER);
    write(&project, "tests/linked.rs", LINKED);
    for layout in ["", "RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT=true"] {
        let listing = project
            .shell(&format!("{layout} KEPT=kept FORCED=lost cargo pairwise list --test linked"));
        assert!(listing.ok().ends_with("\n1 suite, 2 cases\n"), "{}", listing.out);
        let file = project.0.join("variables");
        let noted = fs::read_to_string(&file).unwrap();
        assert!(noted.starts_with("yes added kept forced "), "{noted}");
        assert_eq!(noted.contains("/build/linked/"), !layout.is_empty(), "{noted}");
        fs::remove_file(file).unwrap();
    }
}

#[test]
fn a_list_sees_the_package_as_it_does_under_cargo_test() {
    const NOTES_VARIABLES: &str = r#"
        fn noted() -> [u8; 1] {
            let starts = ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_BIN_EXE_"];
            let all = std::env::vars().filter(|it| starts.iter().any(|start| it.0.starts_with(start)));
            std::fs::write("variables", format!("{:#?}", std::collections::BTreeMap::from_iter(all))).unwrap();
            [0]
        }
        #[pairwise::pairwise_test] fn notes(#[values_from(noted())] _n: u8) {}"#;
    let project = Project::new("described");
    let about = "[package]\nversion = '1.2.3-rc.1+b5'\nauthors = ['A', 'B']\ndescription = 'a b'\n\
                 license-file = 'README.md'\nrust-version = '1.88'\nhomepage = 'page'\n";
    let manifest = fs::read_to_string(project.0.join("Cargo.toml")).unwrap();
    write(&project, "Cargo.toml", &manifest.replace("[package]\n", about));
    write(&project, "README.md", "");
    write(&project, "src/bin/a-tool.rs", "fn main() {}");
    write(&project, "tests/notes.rs", NOTES_VARIABLES);
    let [tested, listed] = ["test", "pairwise list"].map(|words| {
        let mut command = project.command(&format!("cargo {words} --test notes"));
        // This test has variables of those names itself.
        for (name, _) in std::env::vars().filter(|it| it.0.starts_with("CARGO_BIN_EXE_")) {
            command.env_remove(name);
        }
        Ran::of(&mut command).ok();
        let noted = fs::read_to_string(project.0.join("variables")).unwrap();
        fs::remove_file(project.0.join("variables")).unwrap();
        noted
    });
    assert!(tested.contains(r#""CARGO_PKG_VERSION_PRE": "rc.1""#), "{tested}");
    // An older cargo sets fewer of them.
    assert!(tested.lines().all(|line| listed.contains(line)), "{tested}\n{listed}");
}
