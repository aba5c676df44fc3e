//! No source file of the workspace imports another that imports it, however long the way round, and
//! no two types of one crate share a name.
//!
//! A file imports another when it names an item that the other defines, by whatever re-exports.
//! Declaring a module and re-exporting its items are not imports.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree, Visibility};

/// A path, such as `["super", "part", "Part"]`.
type Names = Vec<String>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    parent: Option<usize>,
    children: BTreeMap<String, usize>,
    items: BTreeSet<String>,
    /// Those of the items that are structs, enums or traits.
    types: Vec<String>,
    /// What each name of a `use` stands for. A glob has the name `*`.
    uses: Vec<(String, Names)>,
    mentions: Vec<Names>,
}

#[derive(Clone, Copy)]
enum Found {
    Module,
    ItemOf(usize),
}

/// A crate's modules, the root first.
#[derive(Default)]
struct Crate(Vec<Module>);

impl Crate {
    fn read(root: &Path) -> Self {
        let mut modules = Crate::default();
        modules.add(None, root, root.parent().unwrap(), &items_of(root));
        modules
    }

    /// `folder` is where the module's children have their files.
    fn add(&mut self, parent: Option<usize>, file: &Path, folder: &Path, items: &[Item]) -> usize {
        let index = self.0.len();
        self.0.push(Module { file: file.to_owned(), parent, ..Module::default() });
        for item in items {
            match item {
                // A module with a `#[path]` is borrowed from the tests.
                Item::Mod(child)
                    if child.ident == "tests"
                        || child
                            .attrs
                            .iter()
                            .any(|attribute| attribute.path().is_ident("path")) => {}
                Item::Mod(child) => {
                    let folder = folder.join(child.ident.to_string());
                    let added = if let Some((_, items)) = &child.content {
                        self.add(Some(index), file, &folder, items)
                    } else {
                        let file = Some(folder.with_extension("rs")).filter(|file| file.exists());
                        let file = file.unwrap_or_else(|| folder.join("mod.rs"));
                        self.add(Some(index), &file, &folder, &items_of(&file))
                    };
                    self.0[index].children.insert(child.ident.to_string(), added);
                }
                Item::Use(import) => {
                    let (module, uses) = (&mut self.0[index], flatten(&import.tree, &[]));
                    if matches!(import.vis, Visibility::Inherited) {
                        module.mentions.extend(uses.iter().map(|(_, path)| path.clone()));
                    }
                    module.uses.extend(uses);
                }
                other => {
                    self.0[index].items.extend(name_of(other));
                    if matches!(other, Item::Struct(_) | Item::Enum(_) | Item::Trait(_)) {
                        self.0[index].types.extend(name_of(other));
                    }
                    find_paths(other.to_token_stream(), &[], &mut self.0[index].mentions);
                }
            }
        }
        index
    }

    /// `None` for a path into another crate. `steps` ends the search where globs or a line such as
    /// `use quote::quote` lead back to themselves.
    fn resolve(&self, from: usize, path: &[String], steps: usize) -> Option<Found> {
        let Some((name, rest)) = path.split_first() else { return Some(Found::Module) };
        let (module, steps) = (&self.0[from], steps.checked_sub(1)?);
        let through = |wanted: &str, tail: &[String]| {
            let mut uses = module.uses.iter().filter(|(name, _)| name == wanted);
            uses.find_map(|(_, used)| self.resolve(from, &[used, tail].concat(), steps))
        };
        let child = || self.resolve(*module.children.get(name)?, rest, steps);
        let item = || module.items.contains(name).then_some(Found::ItemOf(from));
        match name.as_str() {
            "crate" => self.resolve(0, rest, steps),
            "self" => self.resolve(from, rest, steps),
            "super" => self.resolve(module.parent?, rest, steps),
            // A function may have its module's name.
            _ if rest.is_empty() => {
                item().or_else(|| through(name, rest)).or_else(child).or_else(|| through("*", path))
            }
            _ => {
                child().or_else(item).or_else(|| through(name, rest)).or_else(|| through("*", path))
            }
        }
    }

    fn imports(&self) -> BTreeSet<(&Path, &Path)> {
        let mut imports = BTreeSet::new();
        for (index, module) in self.0.iter().enumerate() {
            for path in module.mentions.iter().collect::<BTreeSet<_>>() {
                if let Some(Found::ItemOf(other)) = self.resolve(index, path, 16) {
                    imports.insert((&*module.file, &*self.0[other].file));
                }
            }
        }
        imports.retain(|(from, to)| from != to);
        imports
    }
}

fn items_of(file: &Path) -> Vec<Item> {
    let text = fs::read_to_string(file).unwrap_or_else(|e| panic!("{}: {e}", file.display()));
    syn::parse_file(&text).unwrap().items
}

fn name_of(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}

fn flatten(tree: &UseTree, prefix: &[String]) -> Vec<(String, Names)> {
    let longer = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
    match tree {
        UseTree::Path(path) => flatten(&path.tree, &longer(&path.ident)),
        UseTree::Group(group) => {
            group.items.iter().flat_map(|tree| flatten(tree, prefix)).collect()
        }
        UseTree::Glob(_) => vec![("*".to_owned(), prefix.to_vec())],
        UseTree::Name(name) if name.ident == "self" => {
            vec![(prefix[prefix.len() - 1].clone(), prefix.to_vec())]
        }
        UseTree::Name(name) => vec![(name.ident.to_string(), longer(&name.ident))],
        UseTree::Rename(name) => vec![(name.rename.to_string(), longer(&name.ident))],
    }
}

/// Reads tokens and not a tree, so as to see into the arguments of macros.
fn find_paths(tokens: TokenStream, prefix: &[String], found: &mut Vec<Names>) {
    let (mut path, mut before) = (Names::new(), String::new());
    for token in tokens {
        let goes_on = before == "::";
        if !goes_on && !matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
            found.push(std::mem::take(&mut path));
        }
        match &token {
            TokenTree::Ident(name) if goes_on => path.push(name.to_string()),
            // A field, a method or a macro's variable starts no path.
            TokenTree::Ident(_) if before == "." || before == "$" => path.push(String::new()),
            TokenTree::Ident(name) => path = [prefix, &[name.to_string()]].concat(),
            TokenTree::Group(group) => {
                let is_list = goes_on && group.delimiter() == Delimiter::Brace;
                find_paths(group.stream(), if is_list { &path } else { &[] }, found);
            }
            _ => {}
        }
        match token {
            TokenTree::Punct(mark) if before == mark.to_string() => before.push(mark.as_char()),
            TokenTree::Punct(mark) => before = mark.to_string(),
            _ => before.clear(),
        }
    }
    found.push(path);
}

/// The imports that are part of a circle, as `a.rs -> b.rs` below `base`.
fn circles(root: &Path, base: &Path) -> Vec<String> {
    let modules = Crate::read(root);
    let imports = modules.imports();
    let leads = |start: &Path, goal: &Path| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(file) = open.pop() {
            let next = imports.iter().filter(|&&(from, to)| from == file && seen.insert(to));
            open.extend(next.map(|&(_, to)| to));
        }
        seen.contains(goal)
    };
    let name = |file: &Path| file.strip_prefix(base).unwrap().display().to_string();
    let circular = imports.iter().filter(|(from, to)| leads(to, from));
    circular.map(|(from, to)| format!("{} -> {}", name(from), name(to))).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// The first file of each crate.
fn roots(workspace: &Path) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    for package in entries(workspace).into_iter().chain([workspace.to_owned()]) {
        roots.extend(["src/lib.rs", "src/main.rs"].map(|root| package.join(root)));
        for binary in entries(&package.join("src/bin")) {
            roots.extend([binary.join("main.rs"), binary]);
        }
    }
    roots.retain(|root| root.is_file());
    assert!(roots.iter().any(|root| root.ends_with("pairwise-core/src/lib.rs")), "{roots:?}");
    roots
}

#[test]
fn no_two_files_import_each_other() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"));
    let found: Vec<_> = roots(workspace).iter().flat_map(|root| circles(root, workspace)).collect();
    assert!(found.is_empty(), "these imports go in circles:\n{}", found.join("\n"));
}

#[test]
fn no_two_types_of_a_crate_share_a_name() {
    for root in roots(Path::new(env!("CARGO_MANIFEST_DIR"))) {
        let mut files = BTreeMap::new();
        for Module { file, types, .. } in Crate::read(&root).0 {
            for name in types {
                let other = files.insert(name.clone(), file.clone());
                assert_eq!(other, None, "`{name}` is also in {}", file.display());
            }
        }
    }
}

#[test]
fn each_way_of_importing_is_seen() {
    let circles_with = |root: &str, a: &str| {
        let folder = tempfile::tempdir().unwrap();
        let root =
            format!("mod a; mod b; mod c; pub use b::B; pub use a::A; pub struct Top; {root}");
        let (b, c) = ("use crate::c::C; pub struct B(C);", "pub struct C(super::a::A);");
        for (file, text) in
            [("lib.rs", &*root), ("a.rs", &format!("pub struct A; {a}")), ("b.rs", b), ("c.rs", c)]
        {
            fs::write(folder.path().join(file), text).unwrap();
        }
        circles(&folder.path().join("lib.rs"), folder.path())
    };
    for import in [
        "use crate::B;",
        "use super::b::{self as other}; fn f(_: other::B) {}",
        "use crate::*; fn f(x: B) {}",
        "fn f() { use crate::{Top, b::B}; }",
        "fn f() { vec![0..crate::B::new()]; }",
    ] {
        assert_eq!(
            circles_with("", import),
            ["a.rs -> b.rs", "b.rs -> c.rs", "c.rs -> a.rs"],
            "{import}"
        );
    }
    assert!(circles_with("", "use crate::Top;").is_empty());
    for call in ["fn f() { a::A::new() }", "fn f(_: A) {}"] {
        assert_eq!(circles_with(call, "use crate::Top;"), ["a.rs -> lib.rs", "lib.rs -> a.rs"]);
    }
}
