//! No page of the manual may escape the doctests.

#[test]
fn every_page_is_a_doctest() {
    let listed = include_str!("../src/manual.rs");
    let pages = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
    for name in pages.map(|page| page.unwrap().file_name().into_string().unwrap()) {
        let is_listed = listed.contains(&format!("\"docs/{name}\""));
        assert!(is_listed || !name.ends_with(".md"), "add {name} to src/manual.rs");
    }
}
