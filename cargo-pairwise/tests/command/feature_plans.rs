//! `features --list`: which sets are planned, and what is refused.

use std::collections::BTreeSet;

use crate::support::packages::{manifest, shop};
use crate::support::{Folder, Ran};

type Set = BTreeSet<String>;

fn set(names: &str) -> Set {
    names.split([',', ' ']).filter(|name| !name.is_empty()).map(String::from).collect()
}

fn listed(folder: &Folder, options: &str) -> Vec<(String, String)> {
    let json = folder.run(&format!("features --list --format json {options}")).json();
    let text = |entry: &serde_json::Value, key: &str| entry[key].as_str().unwrap().to_owned();
    json.as_array()
        .unwrap()
        .iter()
        .map(|entry| (text(entry, "package"), text(entry, "features")))
        .collect()
}

fn sets(folder: &Folder, options: &str) -> Vec<Set> {
    listed(folder, options).iter().map(|(_, features)| set(features)).collect()
}

/// The features that cargo itself turns on, but for the name `default`.
fn resolved(folder: &Folder, asked: &Set) -> Set {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.args([
        "tree",
        "--offline",
        "--depth=0",
        "--format={f}",
        "--no-default-features",
        "--features",
    ]);
    let ran =
        Ran::of(cargo.arg(Vec::from_iter(asked.clone()).join(",")).current_dir(folder.path()));
    &set(ran.ok().trim()) - &set("default")
}

/// Each triple of `names`, with the values that some of `sets` gives it.
fn triples<'a>(sets: &[Set], names: &[&'a str]) -> BTreeSet<[(&'a str, bool); 3]> {
    let mut triples = BTreeSet::new();
    for (set, &a) in sets.iter().flat_map(|set| names.iter().map(move |a| (set, a))) {
        for (&b, &c) in names.iter().flat_map(|b| names.iter().map(move |c| (b, c))) {
            triples.insert([a, b, c].map(|name| (name, set.contains(name))));
        }
    }
    triples
}

fn with_dependencies() -> Folder {
    let rest = r#"
default = ["std"]
std = ["alloc", "log?/x"]
strong = ["zip/x"]
tls = ["dep:ssl", "alloc"]
[dependencies]
log = { path = "log", optional = true }
ssl = { path = "ssl", optional = true }
zip = { path = "zlib", package = "zlib", optional = true }"#;
    ["log", "ssl", "zlib"].iter().fold(shop("alloc io-util", rest, ""), |folder, name| {
        folder
            .with(&format!("{name}/Cargo.toml"), manifest(name, "x", ""))
            .with(&format!("{name}/src/lib.rs"), "")
    })
}

#[test]
fn the_plan_has_each_triple_that_cargo_can_resolve_and_no_set_twice() {
    let folder = with_dependencies();
    for (option, names) in
        [("", "alloc io-util std strong tls"), ("--optional-deps", "io-util log std strong zip")]
    {
        let names: Vec<&str> = names.split(' ').collect();
        let plan: Vec<Set> =
            sets(&folder, option).iter().map(|set| resolved(&folder, set)).collect();
        assert_eq!(BTreeSet::from_iter(&plan).len(), plan.len(), "{plan:?}");
        let subset = |bits: usize| {
            (0..5).filter(|at| bits >> at & 1 == 1).map(|at| names[at].to_owned()).collect()
        };
        let every: Vec<Set> = (0..32).map(|bits| resolved(&folder, &subset(bits))).collect();
        assert_eq!(triples(&plan, &names), triples(&every, &names));
        assert_eq!(
            plan[..3],
            [set(""), set("alloc std"), set("alloc io-util log std strong tls zip")]
        );
        assert!((0..5).all(|alone| plan.contains(&every[1 << alone])));
        let with_log = plan.iter().filter(|set| set.contains("log")).count();
        assert_eq!(with_log == 1, option.is_empty());
    }
    assert!(sets(&folder, "--skip io-util").iter().all(|set| !set.contains("log")));
}

#[test]
fn listing_writes_nothing() {
    let folder = shop("a", "", "");
    let commands = "cargo test --lib --no-fail-fast --no-default-features -- one\n\
                    cargo test --lib --no-fail-fast --no-default-features --features a -- one\n";
    assert_eq!(folder.run("features --list -- test --lib -- one").ok(), commands);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn the_strength_sets_the_last_part() {
    let folder = shop("a b c d e f", "", "");
    assert_eq!(
        sets(&folder, "--strength 0"),
        ["", "a b c d e f", "a", "b", "c", "d", "e", "f"].map(set)
    );
    assert_eq!(sets(&folder, "--each-feature"), sets(&folder, "--strength 0"));
    assert!(sets(&folder, "--strength 2").len() < sets(&folder, "").len());
    assert_eq!(sets(&folder, "--strength all").len(), 64);
    assert_eq!(sets(&shop("", "", ""), ""), [set("")]);
}

#[test]
fn flags_and_the_manifest_allow_the_same_sets() {
    type Allows = fn(&dyn Fn(&str) -> bool) -> bool;
    let cases: [(&str, &str, Allows); 10] = [
        ("--exclude-features a,b", r#"exclude-features = ["a", "b"]"#, |on| !on("a") && !on("b")),
        ("--skip x-*", r#"exclude-features = ["x-*"]"#, |on| !on("x-1") && !on("x-2")),
        ("--include-features a,b,c", r#"include-features = ["a", "b", "c"]"#, |on| {
            !on("x-1") && !on("x-2")
        }),
        ("-F a", r#"features = ["a"]"#, |on| on("a")),
        ("--group-features a,c", r#"group-features = [["a", "c"]]"#, |on| on("a") == on("c")),
        ("--at-least-one-of a,b", r#"at-least-one-of = [["a", "b"]]"#, |on| on("a") || on("b")),
        ("--at-least-one-of a,x-1", r#"require."a || x-1" = """#, |on| on("a") || on("x-1")),
        ("--mutually-exclusive-features a,b", r#"exclude."!(!a || !b)" = """#, |on| {
            !(on("a") && on("b"))
        }),
        (
            "--mutually-exclusive-features a,b,c",
            r#"mutually-exclusive-features = [["a", "b", "c"]]"#,
            |on| ["a", "b", "c"].into_iter().filter(|name| on(name)).count() < 2,
        ),
        ("--exclude-all-features", "exclude-all-features = true", |on| {
            !["a", "b", "c", "x-1", "x-2"].into_iter().all(on)
        }),
    ];
    let names = ["a", "b", "c", "x-1", "x-2"];
    let plain = shop(&names.join(" "), "", "");
    let every = sets(&plain, "--strength all");
    for (flag, key, allows) in cases {
        let allows = |set: &&Set| allows(&|name| set.contains(name));
        let allowed: Vec<Set> = every.iter().filter(allows).cloned().collect();
        let keyed = shop(&names.join(" "), &format!("[package.metadata.pairwise]\n{key}"), "");
        for plan in [sets(&plain, flag), sets(&keyed, "")] {
            assert!(plan.iter().all(|set| allowed.contains(set)), "{flag}: {plan:?}");
            assert_eq!(triples(&plan, &names), triples(&allowed, &names), "{flag}");
        }
    }
}

#[test]
fn an_excluded_feature_may_be_implied_and_rules_still_see_it() {
    let folder = shop("_tls plain", "a = [\"_tls\"]", "");
    let plan = sets(&folder, "--skip _tls --mutually-exclusive-features _tls,plain");
    assert_eq!(BTreeSet::from_iter(plan), ["", "a", "plain"].map(set).into());
}

#[test]
fn packages_are_selected_as_in_cargo_and_parts_make_up_the_plan() {
    let mut folder = Folder::new()
        .with("Cargo.toml", "[workspace]\nmembers = [\"one\", \"two\", \"own\"]\nresolver = \"2\"");
    for (name, features) in [("one", "a b"), ("two", "b c"), ("own", "")] {
        let private = if name == "own" { "publish = false\n[features]" } else { "[features]" };
        let manifest = manifest(name, features, "").replace("[features]", private);
        folder = folder
            .with(&format!("{name}/Cargo.toml"), manifest)
            .with(&format!("{name}/src/lib.rs"), "");
    }
    for (options, expected) in [
        ("", "one own two"),
        ("-p two", "two"),
        ("-p o*", "one own"),
        ("--workspace --exclude one", "own two"),
        ("--ignore-private --exclude-features a", "one two"),
        ("--manifest-path two/Cargo.toml", "two"),
    ] {
        assert_eq!(
            Set::from_iter(listed(&folder, options).into_iter().map(|entry| entry.0)),
            set(expected),
            "{options}"
        );
    }
    let parts = [1, 2, 3].map(|part| listed(&folder, &format!("--partition {part}/3")));
    assert_eq!(parts.each_ref().map(Vec::len), [3, 3, 3]);
    assert_eq!(BTreeSet::from_iter(parts.concat()), BTreeSet::from_iter(listed(&folder, "")));
}

#[test]
fn mistakes() {
    let mut said = String::new();
    let deep = format!("exclude.\"{}std\" = \"\"", "!".repeat(70));
    for (options, table) in [
        ("--exclude-features sdt", ""),
        ("--group-features std,nothing", ""),
        ("-F std --skip std", ""),
        ("-p shoq", ""),
        ("--exclude shop", ""),
        ("--partition 3/2", ""),
        ("-- check --features=std", ""),
        ("-- check -Fstd", ""),
        ("-- +nightly check", ""),
        ("-F std,tls --mutually-exclusive-features std,tls", ""),
        ("", "features = [\"sdt\"]"),
        ("", "strenght = 2"),
        ("", "strength = -1"),
        ("", "exclude = [\"std\"]"),
        ("", "exclude.\"std & tls\" = \"\""),
        ("", "require.\"(std || tls\" = \"\""),
        ("", "known-failures.\"std && tsl\" = \"\""),
        ("", &deep),
    ] {
        let folder = shop("std tls", &format!("[package.metadata.pairwise]\n{table}"), "");
        let ran = folder.run(&format!("features {options}"));
        assert!(ran.out.is_empty() && !folder.path().join("target").exists());
        let path = folder.path().canonicalize().unwrap().join("Cargo.toml").display().to_string();
        said += &format!(
            "{options}{table} ({})\n{}\n",
            ran.status,
            ran.err.replace(&path, "Cargo.toml")
        );
    }
    insta::assert_snapshot!(said);
    assert_eq!(sets(&shop("a", "", ""), "--skip b --ignore-unknown-features").len(), 2);
}

#[test]
fn a_refusal_names_the_limit_that_was_passed() {
    let features: String = (0..1500).map(|number| format!("f{number} ")).collect();
    let folder = shop(&features, "", "");
    assert!(folder.run("features --list").err.contains("have too many combinations"));
    assert!(folder.run("features --list --strength 20").err.contains("need too many builds"));
}
