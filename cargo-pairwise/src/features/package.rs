//! Packages and their features, as cargo's metadata tells of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Deserialize;
use wildmatch::WildMatch;

use super::options::{Selection, Settings};
use crate::cargo;
use crate::problem::{Exit, Problem, Result};
use crate::text::nearest;

#[derive(Deserialize)]
pub(super) struct Workspace {
    packages: Vec<Package>,
    /// They depend on where cargo is started, as its commands do.
    workspace_default_members: Vec<String>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
pub(super) struct Package {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) version: String,
    pub(super) manifest_path: PathBuf,
    /// The features that stand for optional dependencies are among them.
    pub(super) features: BTreeMap<String, Vec<String>>,
    /// Those that the author wrote. The metadata does not tell, so they come from the manifest.
    #[serde(skip)]
    declared: BTreeSet<String>,
    dependencies: Vec<Dependency>,
    publish: Option<Vec<String>>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    rename: Option<String>,
    optional: bool,
}

impl Workspace {
    pub(super) fn read(selection: &Selection) -> Result<Self> {
        let mut workspace: Self = cargo::metadata(selection.manifest_path.as_deref())?;
        for package in &mut workspace.packages {
            let manifest = cargo::manifest(&package.manifest_path)?;
            let table = manifest.get("features").and_then(toml::Value::as_table);
            package.declared = table.into_iter().flat_map(|table| table.keys().cloned()).collect();
        }
        Ok(workspace)
    }

    /// Whether cargo, given just this package's manifest, could select other packages too.
    pub(super) fn is_ambiguous(&self, package: &Package) -> bool {
        self.packages.len() > 1 && package.manifest_path.parent() == Some(&self.workspace_root)
    }

    pub(super) fn select(&self, selection: &Selection) -> Result<Vec<&Package>> {
        for name in selection.package.iter().chain(&selection.excluded) {
            if !self.packages.iter().any(|package| package.is_called(name)) {
                let names = self.packages.iter().map(|package| &*package.name);
                return Err(Problem::new(format!("the workspace has no package `{name}`"))
                    .suggest(nearest(name, names), "`cargo tree --workspace --depth 0` lists them")
                    .fail(Exit::Usage));
            }
        }
        let is_selected = |package: &&Package| {
            let is_among = |names: &[String]| names.iter().any(|name| package.is_called(name));
            let is_default = selection.package.is_empty()
                && self.workspace_default_members.contains(&package.id);
            let is_private = package.publish.as_ref().is_some_and(Vec::is_empty);
            (selection.workspace || is_default || is_among(&selection.package))
                && !(is_among(&selection.excluded) || (selection.ignore_private && is_private))
        };
        let selected: Vec<&Package> = self.packages.iter().filter(is_selected).collect();
        if selected.is_empty() {
            let problem = Problem::new("no package is selected");
            return Err(problem
                .help("name one with `--package`, or leave fewer out")
                .fail(Exit::Usage));
        }
        Ok(selected)
    }
}

impl Package {
    fn is_called(&self, name: &str) -> bool {
        WildMatch::new(name).matches(&self.name)
            || name == format!("{}@{}", self.name, self.version)
    }

    /// Whether cargo's `--features` takes this name: that of a feature, or `dependency/feature`.
    pub(super) fn takes(&self, name: &str) -> bool {
        match name.split_once('/') {
            Some((dependency, _)) => self.dependency(dependency.trim_end_matches('?')).is_some(),
            None => self.features.contains_key(name),
        }
    }

    fn dependency(&self, name: &str) -> Option<&Dependency> {
        let named = self
            .dependencies
            .iter()
            .filter(|each| each.rename.as_ref().unwrap_or(&each.name) == name);
        named.max_by_key(|dependency| dependency.optional)
    }

    /// Whether cargo added the feature for an optional dependency.
    pub(super) fn is_implicit(&self, name: &str) -> bool {
        self.features.contains_key(name) && !self.declared.contains(name)
    }

    /// All that is on with `names`: features, `dep:` entries and the features of dependencies.
    pub(super) fn resolve<'a>(
        &'a self,
        names: impl IntoIterator<Item = &'a String>,
    ) -> BTreeSet<&'a str> {
        let (mut on, mut open) =
            (BTreeSet::new(), Vec::from_iter(names.into_iter().map(|name| &**name)));
        while let Some(name) = open.pop() {
            if !on.insert(name) {
                continue;
            }
            open.extend(self.features.get(name).into_iter().flatten().map(|name| &**name));
            // `x/y` turns on the feature `x` of an optional dependency. The weak `x?/y` does not.
            let dependency = name.split_once('/').map(|(dependency, _)| dependency);
            open.extend(dependency.filter(|name| {
                self.features.contains_key(*name)
                    && self.dependency(name).is_some_and(|each| each.optional)
            }));
        }
        on
    }

    /// What `[package.metadata.pairwise]` says.
    pub(super) fn settings(&self) -> Result<Settings> {
        let Some(table) = self.metadata.get("pairwise") else { return Ok(Settings::default()) };
        let mut settings: Settings = serde_path_to_error::deserialize(table).map_err(|error| {
            self.mistake(&error.to_string())
                .help(r#"write a list as `features = ["a"]`, groups as `at-least-one-of = [["a", "b"]]`, and a rule as `exclude."a && !b" = "why"`"#)
                .fail(Exit::Model)
        })?;
        for name in settings.name_lists().into_iter().flatten() {
            if self.meaning(name).is_empty() && name != "*" {
                return Err(self.unknown(name).fail(Exit::Model));
            }
        }
        self.narrow(&mut settings);
        Ok(settings)
    }

    /// The features that a name in a list stands for. It may have `*` in it.
    pub(super) fn meaning(&self, name: &str) -> Vec<String> {
        if !name.contains('*') {
            return self.takes(name).then(|| name.to_owned()).into_iter().collect();
        }
        let pattern = WildMatch::new(name);
        self.features.keys().filter(|feature| pattern.matches(feature)).cloned().collect()
    }

    /// Leaves only this package's features in the lists.
    pub(super) fn narrow(&self, settings: &mut Settings) {
        settings.is_limited |= !settings.include_features.is_empty();
        for names in settings.name_lists() {
            *names = names.iter().flat_map(|name| self.meaning(name)).collect();
        }
    }

    /// The error for a name in the manifest's table that is no feature.
    pub(super) fn unknown(&self, name: &str) -> Problem {
        let names = self.features.keys().map(|name| &**name);
        self.mistake(&format!("there is no feature `{name}`"))
            .suggest(nearest(name, names), "remove the name")
    }

    pub(super) fn mistake(&self, what: &str) -> Problem {
        Problem::new(format!(
            "in [package.metadata.pairwise] of {}: {what}",
            self.manifest_path.display()
        ))
    }
}
