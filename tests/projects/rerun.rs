//! The `rerun:` command runs the failed case, however the tests were built.

use std::path::PathBuf;

use crate::package::{CHECKOUT, Shell, package_file, write};
use crate::records::all_suites;

const SUITE: &str = "#[cfg(not(feature = \"std\"))] #[pairwise::pairwise_test] \
                     fn bare(a: bool, _b: bool) { assert!(a) }\nfn main() {}";

/// A package whose suites exist only without its default feature.
fn package() -> PathBuf {
    let package = package_file("rerun");
    let manifest = format!(
        "[package]\nname = 'rerun'\nedition = '2024'\n[workspace]\n\
         [features]\ndefault = ['std']\nstd = []\nother = []\n\
         [dependencies]\npairwise.path = {CHECKOUT:?}\n\
         [profile.dev]\ndebug = false\n[profile.release]\nopt-level = 0\n\
         [[example]]\nname = 'an-example'\npath = 'src/shown.rs'\n"
    );
    write(&package.join("Cargo.toml"), &manifest);
    for file in ["src/main.rs", "src/shown.rs", "tests/a-test.rs"] {
        write(&package.join(file), SUITE);
    }
    package
}

/// Runs each kind of target with these options, and then its `rerun:` line.
fn check(shell: &Shell, cargo: &str, options: &str) {
    for target in ["--bin rerun", "--example an-example", "--test a-test"] {
        let build = format!("{target} --no-default-features --features other{options}");
        let first = shell.run_in(&package(), &format!("{cargo} test {build}"));
        let rerun = first.lines("rerun:")[0];
        assert!(rerun.starts_with(&format!("cargo test {build} -- --exact bare::")), "{rerun}");
        assert_eq!(shell.run_in(&package(), &rerun.replacen("cargo", cargo, 1)).failed().len(), 1);
    }
}

#[test]
fn default_features_stay_off() {
    check(&Shell::new(), "cargo", "");
}

#[test]
#[ignore = "builds everything twice more"]
fn both_build_layouts_keep_the_profile_the_platform_and_the_records() {
    let version = Shell::new().run("cargo -vV");
    let options = format!(" --release --target {}", version.lines("host:")[0]);
    for (layout, cargo) in [("old", "cargo"), ("new", "cargo -Zbuild-dir-new-layout")] {
        let target = package_file(&format!("target-{layout}"));
        let _ = std::fs::remove_dir_all(target.join("pairwise"));
        let shell = Shell::new().with("RUSTC_BOOTSTRAP", 1).with("PAIRWISE_DIR", "");
        check(&shell.with("CARGO_TARGET_DIR", target.display()), cargo, &options);
        assert_eq!(all_suites(&target.join("pairwise")).len(), 3);
    }
}
