//! Every compile error, with its place and wording. `TRYBUILD=overwrite` accepts new output.

#[test]
fn mistakes_are_reported_once_at_their_place() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*.rs");
    #[cfg(not(feature = "files"))]
    cases.compile_fail("tests/ui/without_files/*.rs");
    #[cfg(not(feature = "explore"))]
    cases.compile_fail("tests/ui/without_explore/*.rs");
    #[cfg(feature = "explore")]
    cases.compile_fail("tests/ui/with_explore/*.rs");
}
