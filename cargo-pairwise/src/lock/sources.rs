//! What a package's source says of other builds: the suites that they may have, and the `cfg`s by
//! which a suite may differ. The compiler removes both before a macro can see them.
//!
//! Names are followed without being resolved, so this errs towards keeping a section.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use cargo_platform::CfgExpr;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::{DirEntry, WalkDir};

/// The words and the `cfg` predicates in some tokens.
#[derive(Clone, Default)]
struct Mentions {
    words: BTreeSet<String>,
    predicates: BTreeMap<String, CfgExpr>,
}

/// A place that may give a suite its name.
struct Site {
    /// A function's attributes and signature, and the names of the macros around it.
    head: Mentions,
    /// What decides whether it exists: its own `cfg`s, and those of its modules.
    gates: Mentions,
    is_in_a_macro: bool,
}

/// Where some tokens stand.
#[derive(Clone, Default)]
struct Scope {
    /// The start of a key.
    prefix: String,
    macros: Vec<String>,
    gates: Mentions,
}

#[derive(Default)]
pub(super) struct Sources {
    /// By key.
    sites: BTreeMap<String, Vec<Site>>,
    /// By name, the types that derive `Domain`, and each macro's definition and calls.
    named: BTreeMap<String, Mentions>,
    /// The words that may name a module.
    modules: BTreeSet<String>,
    /// The names under which the attribute is imported.
    aliases: BTreeSet<String>,
    package: PathBuf,
    /// The files that have been read. Those of a package inside this one are not.
    scanned: BTreeSet<String>,
}

impl Sources {
    pub(super) fn of(package: &Path) -> Self {
        let is_foreign = |entry: &DirEntry| {
            let has = |file| entry.path().join(file).exists();
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() > 0 && (is_hidden || has("Cargo.toml") || has("CACHEDIR.TAG"))
        };
        let aliases = ["pairwise_test".to_owned()].into();
        let mut sources = Sources { package: package.to_owned(), aliases, ..Self::default() };
        for entry in WalkDir::new(package).into_iter().filter_entry(|it| !is_foreign(it)).flatten()
        {
            if entry.path().extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            let file = entry.path().strip_prefix(package).unwrap_or(entry.path());
            let file = file.to_string_lossy().replace('\\', "/");
            if let Some(tokens) =
                fs::read_to_string(entry.path()).ok().and_then(|it| it.parse().ok())
            {
                sources.scan(tokens, &Scope { prefix: format!("{file} "), ..Scope::default() });
                sources.scanned.insert(file);
            }
        }
        sources
    }

    /// Whether the key's name is written on a function, outside any macro.
    pub(super) fn is_plain(&self, key: &str) -> bool {
        self.sites.get(key).is_some_and(|sites| sites.iter().any(|site| !site.is_in_a_macro))
    }

    /// Whether some build may have a suite with this key.
    pub(super) fn may_have(&self, key: &str) -> bool {
        let is_suite =
            |site: &Site| site.is_in_a_macro || !site.head.words.is_disjoint(&self.aliases);
        let file = key.rsplit_once(' ').map_or("", |(file, _)| file);
        self.sites.get(key).is_some_and(|sites| sites.iter().any(is_suite))
            || file.starts_with("*/")
            || !self.scanned.contains(file) && self.package.join(file).is_file()
    }

    /// Whether some build may have this suite, which is a target and a path, under this key.
    pub(super) fn may_make(&self, key: &str, suite: &str) -> bool {
        // With `paste!`, a call's word may be only a part of a name.
        let pastes = self.named.contains_key("paste");
        let is_pasted = |name: &str| {
            pastes && self.modules.iter().any(|word| name.contains(&word.to_lowercase()))
        };
        let path = suite.rsplit(' ').next().unwrap_or(suite);
        let mut names = path.rsplit("::").map(|name| name.trim_start_matches("r#"));
        (names.next().is_some_and(is_pasted) || self.may_have(key))
            && names.all(|module| self.modules.contains(module) || is_pasted(module))
    }

    /// The predicates by which the key's suites may differ, by their text.
    pub(super) fn predicates(&self, key: &str) -> BTreeMap<String, CfgExpr> {
        let sites = self.sites.get(key).map_or(&[][..], |sites| sites);
        let mut open: Vec<&Mentions> = sites.iter().map(|site| &site.head).collect();
        open.extend(sites.iter().filter(|_| sites.len() > 1).map(|site| &site.gates));
        let (mut predicates, mut seen) = (BTreeMap::new(), BTreeSet::new());
        while let Some(mentions) = open.pop() {
            predicates.extend(mentions.predicates.clone());
            let new = mentions.words.iter().filter(|word| seen.insert(*word));
            open.extend(new.filter_map(|word| self.named.get(word)));
        }
        predicates.remove("test");
        predicates
    }

    fn scan(&mut self, tokens: TokenStream, scope: &Scope) {
        let trees: Vec<TokenTree> = tokens.into_iter().collect();
        let mut start = 0;
        for at in 0..trees.len() {
            let ends_an_item = match &trees[start..=at] {
                [.., TokenTree::Ident(_), bang, TokenTree::Group(_)] if is_punct(bang, '!') => true,
                [.., bang, TokenTree::Ident(_), TokenTree::Group(_)] if is_punct(bang, '!') => true,
                [.., TokenTree::Group(it)] => it.delimiter() == Delimiter::Brace,
                _ => is_punct(&trees[at], ';'),
            };
            if ends_an_item || at + 1 == trees.len() {
                self.item(&trees[start..=at], scope);
                start = at + 1;
            }
        }
    }

    fn item(&mut self, item: &[TokenTree], scope: &Scope) {
        let after = |keyword: &str| {
            item.windows(2)
                .find(|pair| word(&pair[0]).is_some_and(|it| it == keyword))
                .and_then(|pair| word(&pair[1]))
        };
        let (head, body) = match item {
            [head @ .., TokenTree::Group(body)] => (head, body.stream()),
            _ => (item, TokenStream::new()),
        };
        let mut inner = scope.clone();
        inner
            .gates
            .predicates
            .extend(Mentions::of(head.iter().filter(|tree| is_gate(tree))).predicates);
        let mut head_mentions = Mentions::of(head.iter().filter(|tree| !is_gate(tree)));
        head_mentions.words.extend(scope.macros.iter().cloned());

        if let Some(name) = after("fn") {
            let site = Site {
                head: head_mentions,
                gates: inner.gates,
                is_in_a_macro: !scope.macros.is_empty(),
            };
            self.sites.entry(format!("{}{name}", scope.prefix)).or_default().push(site);
        } else if let Some(name) = after("mod") {
            inner.prefix += &format!("{name}::");
            self.modules.insert(name);
            self.scan(body, &inner);
        } else if let Some(name) = after("enum").or_else(|| after("struct")) {
            if head_mentions.words.contains("Domain") {
                self.named.entry(name).or_default().add(item.iter().filter(|it| !is_gate(it)));
            }
        } else if head.iter().filter_map(word).any(|it| it == "use") {
            self.note_aliases(item);
        } else if let [.., keyword, bang, name] = head
            && is_punct(bang, '!')
            && word(keyword).is_some_and(|it| it == "macro_rules")
            && let Some(name) = word(name)
        {
            self.named.entry(name.clone()).or_default().add(&item[head.len()..]);
            inner.macros.push(name);
            self.scan(body, &inner);
        } else if let [.., name, bang] = head
            && is_punct(bang, '!')
            && let Some(name) = word(name)
        {
            self.named.entry(name.clone()).or_default().add(&item[head.len()..]);
            // Any word of a call may become the name of a suite or of a module.
            for argument in Mentions::of(&item[head.len()..]).words {
                let head = Mentions { words: [name.clone()].into(), ..Mentions::default() };
                let site = Site { head, gates: inner.gates.clone(), is_in_a_macro: true };
                self.sites.entry(format!("{}{argument}", scope.prefix)).or_default().push(site);
                self.modules.insert(argument);
            }
            inner.macros.push(name);
            self.scan(body, &inner);
        } else if !scope.macros.is_empty() {
            // An arm, a repetition or a `mod $name` may hold items.
            for tree in item {
                if let TokenTree::Group(group) = tree {
                    self.scan(group.stream(), &inner);
                }
            }
        }
    }

    fn note_aliases(&mut self, trees: &[TokenTree]) {
        for (at, tree) in trees.iter().enumerate() {
            match tree {
                TokenTree::Group(it) => self.note_aliases(&Vec::from_iter(it.stream())),
                _ if word(tree).is_some_and(|it| it == "pairwise_test") => {
                    let is_renamed = trees.get(at + 1).and_then(word).is_some_and(|it| it == "as");
                    self.aliases.extend(trees.get(at + 2).filter(|_| is_renamed).and_then(word));
                }
                _ => {}
            }
        }
    }
}

impl Mentions {
    fn of<'a>(trees: impl IntoIterator<Item = &'a TokenTree>) -> Self {
        let mut mentions = Self::default();
        mentions.add(trees);
        mentions
    }

    fn add<'a>(&mut self, trees: impl IntoIterator<Item = &'a TokenTree>) {
        let mut previous = None;
        for tree in trees {
            if let TokenTree::Group(group) = tree {
                let inner = Vec::from_iter(group.stream());
                if matches!(previous.as_deref(), Some("cfg" | "cfg_attr")) {
                    let first = inner.iter().take_while(|it| !is_punct(it, ',')).cloned();
                    let predicate = TokenStream::from_iter(first).to_string().parse::<CfgExpr>();
                    self.predicates.extend(predicate.map(|it| (it.to_string(), it)));
                }
                self.add(&inner);
            }
            previous = word(tree);
            self.words.extend(previous.clone());
        }
    }
}

/// Whether it is a `[cfg(…)]`, which says whether an item exists and not what it is.
fn is_gate(tree: &TokenTree) -> bool {
    let TokenTree::Group(group) = tree else { return false };
    group.stream().into_iter().next().and_then(|first| word(&first)).is_some_and(|it| it == "cfg")
}

fn word(tree: &TokenTree) -> Option<String> {
    let TokenTree::Ident(ident) = tree else { return None };
    Some(ident.to_string().trim_start_matches("r#").to_owned())
}

fn is_punct(tree: &TokenTree, character: char) -> bool {
    matches!(tree, TokenTree::Punct(punct) if punct.as_char() == character)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sources(text: &str) -> (tempfile::TempDir, Sources) {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("inner")).unwrap();
        for (file, text) in [("a.rs", text), ("inner/Cargo.toml", ""), ("inner/b.rs", "")] {
            fs::write(folder.path().join(file), text).unwrap();
        }
        let sources = Sources::of(folder.path());
        (folder, sources)
    }

    #[test]
    fn a_suite_is_gone_only_if_no_build_can_have_it() {
        let (_folder, sources) = sources(
            "use pairwise::{pairwise_test as pairs};
            fn plain() {}
            #[cfg(windows)] mod m { #[pairs] fn aliased() {} }
            macro_rules! make { ($n:ident) => { paste::paste! { #[pairs] fn [<on_ $n>]() {} } } }
            #[cfg(windows)] make![disk];",
        );
        let keys = ["a.rs plain", "a.rs m::aliased", "a.rs aliased", "inner/b.rs f", "c.rs f"];
        assert_eq!(keys.map(|key| sources.may_have(key)), [false, true, false, true, false]);
        assert!(sources.may_make("a.rs on_disk", "--lib on_disk"));
        assert!(!sources.may_make("a.rs fast", "--lib fast"));
    }

    #[test]
    fn predicates_come_from_the_head_and_the_types_that_it_names() {
        let (_folder, sources) = sources(
            "#[derive(Domain)] struct Outer(Inner);
            #[cfg_attr(test, derive(Domain))] enum Inner { #[cfg(unix)] A }
            #[derive(Domain)] enum Other { #[cfg(other)] A }
            #[cfg(gate)] #[pairwise_test] #[cfg_attr(any(a, b), exclude(x))]
            fn suite(x: Outer) { #[cfg(body)] x; }",
        );
        assert_eq!(Vec::from_iter(sources.predicates("a.rs suite").keys()), ["any(a, b)", "unix"]);
    }
}
