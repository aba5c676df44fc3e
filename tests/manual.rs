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

#[test]
fn the_table_of_strengths_is_true() {
    use pairwise_core::{Model, Options, generate};

    let lines = include_str!("../docs/choosing.md").lines();
    let shapes: Vec<_> = lines.filter(|line| line.contains(" values each |")).collect();
    assert!(!shapes.is_empty());
    for line in shapes {
        let words = line.split(' ').filter_map(|word| word.replace(',', "").parse().ok());
        let numbers: Vec<usize> = words.collect();
        let (count, size) = (numbers[0], numbers[1]);
        let rows = |strength: usize| {
            let model = Model { strength: strength.min(count), ..Model::new(vec![size; count]) };
            generate(&model, &Options::default()).unwrap().rows.len()
        };
        assert_eq!(numbers[2..], [rows(2), rows(3), rows(4), size.pow(count as u32)], "{line}");
    }
}

/// rustdoc checks that a page exists, but not that it has the heading.
#[test]
fn every_link_to_a_heading_finds_it() {
    let anchor = |heading: &str| {
        let is_kept = |sign: &char| sign.is_alphanumeric() || " -_".contains(*sign);
        let kept: String = heading.chars().filter(is_kept).collect();
        kept.trim().to_lowercase().replace(' ', "-")
    };
    let pages = glob::glob("docs/*.md").unwrap().map(Result::unwrap);
    for page in pages.chain(["README.md".into()]) {
        let text = std::fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for target in targets.filter(|target| !target.contains("://")) {
            let Some((file, wanted)) = target.split_once('#') else { continue };
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let linked = std::fs::read_to_string(file).unwrap();
            let mut headings = linked.lines().filter(|line| line.starts_with('#'));
            assert!(headings.any(|line| anchor(line) == wanted), "{}: {target}", page.display());
        }
    }
}
