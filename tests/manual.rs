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

#[test]
fn the_table_of_methods_is_true() {
    use pairwise_core::{Method, Model, Options, generate};

    let lines =
        include_str!("../docs/methods.md").lines().filter_map(|line| line.strip_prefix("| `"));
    let shapes: Vec<_> = lines.filter(|line| line.starts_with(char::is_numeric)).collect();
    assert!(!shapes.is_empty());
    for line in shapes {
        let (shape, _) = line.split_once('`').unwrap();
        let model = Model::new(shape.split('x').flat_map(|factor| {
            let (size, count) = factor.split_once('^').unwrap_or((factor, "1"));
            vec![size.parse().unwrap(); count.parse().unwrap()]
        }));
        let rows = |method| {
            generate(&model, &Options { method, ..Options::default() })
                .unwrap()
                .rows
                .len()
                .to_string()
        };
        assert_eq!(line, format!("{shape}` | {} |", Method::ALL.map(rows).join(" | ")));
    }
}
