//! `#[files]` and its companions.

use std::fs;
use std::path::{Path, PathBuf};

use pairwise::{Case, pairwise_test};

use crate::observe::{distinct, names};

#[pairwise_test]
#[exclude(path == "tests/usage/data/b.txt" && upper)]
fn paths(#[files("tests/usage/data/*.txt")] path: PathBuf, upper: bool) {
    assert!(path.is_absolute());
    saw!(fs::read_to_string(path).unwrap(), upper);
}

#[pairwise_test]
fn contents(
    #[base_dir = "${NO_SUCH_VARIABLE:-tests}/usage"]
    #[files("data/**/*.txt")]
    #[files("data/a.*")]
    #[include_dot_files]
    #[mode = str]
    text: &str,
    #[context] case: Case,
) {
    saw!(case.label("text").unwrap(), text);
}

#[pairwise_test]
fn other_types(
    #[files("tests/usage/data/[!b].txt")] borrowed: &Path,
    #[files("tests/usage/data/?.txt")]
    #[mode = bytes]
    bytes: &[u8],
    #[by_ref]
    #[dirs]
    #[files("tests/usage/data/n*")]
    folder: &Path,
    #[files("tests/usage/data/a.txt")] open: impl AsRef<Path>,
) {
    assert!(borrowed.ends_with("a.txt") && folder.is_dir() && open.as_ref().is_file());
    saw!(bytes.len());
}

#[pairwise_test(runtime)]
#[exclude(fs::read(&path).unwrap().len() < skip)]
fn at_run_time(#[files("tests/usage/data/*.txt")] path: PathBuf, #[values(0, 4)] skip: usize) {
    saw!(fs::read_to_string(path).unwrap()[skip..].to_owned());
}

#[test]
fn each_file_is_a_value_with_a_name() {
    assert_eq!(distinct("files::paths"), ["\"one\" false", "\"one\" true", "\"three\" false"]);
    assert_eq!(
        names("files::contents"),
        ["case_01_d_txt", "case_02_a_txt", "case_03_b_txt", "case_04_nested_c_txt"]
    );
    assert_eq!(distinct("files::contents")[3], r#""nested/c.txt" "deep""#);
    assert_eq!(distinct("files::other_types"), ["3", "5"]);
    assert_eq!(distinct("files::at_run_time"), [r#""e""#, r#""one""#, r#""three""#]);
}

#[cfg(feature = "files")]
#[pairwise_test]
fn excluding(
    #[files("tests/usage/data/**/*.txt")]
    #[exclude("nested/")]
    #[exclude(r"^tests/.*/a\.")]
    #[mode = str]
    text: &str,
) {
    assert_eq!(text, "three");
}
