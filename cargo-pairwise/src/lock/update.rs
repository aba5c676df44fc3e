//! From a package's built suites and its old sections to its new ones.
//!
//! A key has one section, unless it stands for several models: a `macro_rules!` made several suites
//! from one place, or a suite differs with the configuration. A build replaces only its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::ptr;

use cargo_platform::Cfg;
use pairwise_report::lock::{self, Values};
use pairwise_report::record::SuiteRecord;

use super::build::LockedPackage;
use super::changes::{Change, Effect};
use super::plan::Built;
use super::sections::{Row, Section};
use super::sources::Sources;
use crate::cargo;
use crate::cli::LockOptions;
use crate::problem::Result;

/// The built suites that have one key and one model, and so share a plan.
struct Group<'a> {
    built: Built<'a>,
    /// Each as its target and its path.
    suites: BTreeSet<String>,
    paths: BTreeSet<&'a str>,
}

/// One key of the file, as this build sees it.
struct Key<'a> {
    name: &'a str,
    old: &'a [lock::Section<'a>],
    groups: &'a [Group<'a>],
    /// The `cfg` predicates that bear on its suites.
    predicates: Vec<String>,
    /// Those that are true in this build.
    cfgs: BTreeSet<String>,
}

struct Update<'a> {
    options: &'a LockOptions,
    package: &'a LockedPackage,
    sources: Sources,
    /// What is true in this build.
    cfgs: Vec<Cfg>,
    sections: Vec<Section>,
    changes: Vec<Change>,
}

pub(super) fn sections(
    package: &LockedPackage,
    options: &LockOptions,
) -> Result<(Vec<Section>, Vec<Change>)> {
    let lock = package.parse()?;
    let mut keys: BTreeMap<&str, Vec<Group<'_>>> =
        lock.sections.iter().map(|section| (section.key, Vec::new())).collect();
    for suite in &package.suites {
        let (description, header) = (&suite.description, &suite.header);
        let Some(locking) = &description.locking else { continue };
        let groups = keys.entry(&locking.key).or_default();
        let place = groups.iter().position(|group| group.built.locking.model == locking.model);
        let place = place.unwrap_or_else(|| {
            let built =
                Built { description, locking, values: Values::new(&description.parameters) };
            groups.push(Group { built, suites: BTreeSet::new(), paths: BTreeSet::new() });
            groups.len() - 1
        });
        groups[place].suites.insert(format!("{} {}", header.target, header.path));
        groups[place].paths.insert(&header.path);
    }
    let cfgs = [cargo::platform_cfgs(&options.cargo)?, package.binaries[0].cfgs.clone()].concat();
    let mut update = Update {
        options,
        package,
        sources: Sources::of(&package.folder),
        cfgs: cfgs.iter().map(String::as_str).chain(["test"]).flat_map(str::parse).collect(),
        sections: Vec::new(),
        changes: Vec::new(),
    };
    for (key, groups) in &keys {
        update.key(key, lock.sections_of(key), groups)?;
    }
    Ok((update.sections, update.changes))
}

impl Update<'_> {
    fn key(&mut self, name: &str, old: &[lock::Section<'_>], groups: &[Group<'_>]) -> Result<()> {
        let predicates = self.sources.predicates(name);
        let holding = predicates.iter().filter(|(_, it)| it.matches(&self.cfgs));
        let cfgs = holding.map(|(text, _)| text.clone()).collect();
        let key = Key { name, old, groups, predicates: predicates.into_keys().collect(), cfgs };

        let mut left: Vec<Section> = old.iter().filter_map(|it| self.remainder(&key, it)).collect();
        let has_namesakes = groups.len() > 1
            || !self.sources.is_plain(name)
            || left.iter().any(|section| !section.suites.is_empty());
        for group in groups {
            self.add_section(&key, group, has_namesakes, &mut left)?;
        }
        self.sections.append(&mut left);
        Ok(())
    }

    /// What this build cannot speak for in an old section: all but the suites that are gone or built.
    fn remainder(&mut self, key: &Key<'_>, section: &lock::Section<'_>) -> Option<Section> {
        let (Key { name, groups, .. }, is_replaced) = (key, key.is_of_this_build(section));
        let is_built = |suite: &str| groups.iter().any(|it| it.suites.contains(suite));
        let mut rest = Section::from(section);
        rest.suites.retain(|suite| match is_built(suite) {
            true => !is_replaced,
            false => self.sources.may_make(name, suite),
        });
        let stays = match (section.suites.is_empty(), groups.is_empty()) {
            (true, true) => self.sources.may_have(name) && !self.is_planned_when_run(name),
            (true, false) => !is_replaced,
            (false, _) => !rest.suites.is_empty(),
        };
        if groups.is_empty() || !section.suites.iter().all(|it| is_built(it)) {
            let effect = if stays { Effect::NotBuilt } else { Effect::Gone };
            let paths = section.suites.iter().filter(|it| !is_built(it));
            let paths = paths.filter_map(|suite| suite.rsplit(' ').next()).collect();
            self.changes.push(Change { title: title(name, &paths), effect, saving: 0 });
        }
        stays.then_some(rest)
    }

    /// Gives a group its section. That may be one of the old ones that are `left`, or take some in.
    fn add_section(
        &mut self,
        key: &Key<'_>,
        group: &Group<'_>,
        has_namesakes: bool,
        left: &mut Vec<Section>,
    ) -> Result<()> {
        let (start, is_chosen) = key.start(group);
        let mut section = Section {
            key: key.name.to_owned(),
            suites: if has_namesakes { group.suites.clone() } else { BTreeSet::new() },
            cfgs: key.cfgs.clone(),
            model: (has_namesakes || !key.predicates.is_empty())
                .then_some(group.built.locking.model),
            rows: self.rows(group, start, is_chosen)?,
        };
        if is_chosen
            && !has_namesakes
            && !key.predicates.is_empty()
            && let Some(start) = start.map(Section::from)
            && start.rows == section.rows
        {
            // It serves this build as it stands, whichever build made it.
            if !left.contains(&start) {
                left.push(start);
            }
            return Ok(());
        }
        // One model has one section, since the macro could not tell two apart.
        for same in left.extract_if(.., |it| it.model.is_some() && it.model == section.model) {
            section.suites.extend(same.suites);
            section.cfgs = same.cfgs;
        }
        self.sections.push(section);
        Ok(())
    }

    /// Such a suite has no key, so it is known by its file and its name.
    fn is_planned_when_run(&self, key: &str) -> bool {
        let (file, name) = key.rsplit_once(' ').unwrap_or_default();
        self.package.runtime_suites.iter().any(|SuiteRecord { header, .. }| {
            let source = header.source.rsplit_once(':').unwrap_or_default().0;
            Path::new(source).ends_with(file)
                && format!("::{}", header.path).ends_with(&format!("::{name}"))
        })
    }

    /// The group's rows, from `start`. `is_chosen` tells whether the macro started there too.
    fn rows(
        &mut self,
        Group { built, paths, .. }: &Group<'_>,
        start: Option<&lock::Section<'_>>,
        is_chosen: bool,
    ) -> Result<BTreeSet<Row>> {
        let LockOptions { check, fresh, suite, effort, .. } = self.options;
        let is_in_a_path = |part: &String| paths.iter().any(|path| path.contains(part));
        let is_fresh = *fresh && suite.as_ref().is_none_or(is_in_a_path);
        let mut rows = match is_fresh {
            true => built.planned(None, *effort)?,
            false if is_chosen && effort.is_none() => built.compiled(),
            false => built.planned(start, *effort)?,
        };
        // A check has no second build that could name the rows.
        let compiled = built.compiled();
        if *check
            && rows
                .iter()
                .map(|it| (it.number, &it.cells))
                .eq(compiled.iter().map(|it| (it.number, &it.cells)))
        {
            rows = compiled;
        }
        let saving = match start {
            Some(_) if !is_fresh && !check => {
                rows.len().saturating_sub(built.planned(None, *effort)?.len())
            }
            _ => 0,
        };
        let effect = match start {
            Some(start) => Effect::between(&Section::from(start).rows, &rows),
            None => Effect::New { cases: rows.len() },
        };
        self.changes.push(Change { title: title(&built.locking.key, paths), effect, saving });
        Ok(rows)
    }
}

impl<'a> Key<'a> {
    fn is_of_this_build(&self, section: &lock::Section<'_>) -> bool {
        self.predicates.iter().all(|it| section.cfgs.contains(&&**it) == self.cfgs.contains(it))
    }

    /// The old section that a group's rows start from, and whether the macro started there too.
    fn start(&self, group: &Group<'_>) -> (Option<&'a lock::Section<'a>>, bool) {
        let Built { locking, values, .. } = &group.built;
        let chosen = values.choose(self.old, locking.model);
        let own = self.old.iter().filter(|section| group.may_own(section, self.groups));
        let start = (chosen.filter(|section| section.model == Some(locking.model)))
            .or_else(|| own.min_by_key(|it| (!self.is_of_this_build(it), values.distance(it))));
        (start, start.map(ptr::from_ref) == chosen.map(ptr::from_ref))
    }
}

impl Group<'_> {
    /// Whether `section` is this group's, in some configuration. One that names no suite was
    /// written when the key had only one, and goes to the nearest of the `groups`.
    fn may_own(&self, section: &lock::Section<'_>, groups: &[Group<'_>]) -> bool {
        if !section.suites.is_empty() {
            return section.suites.iter().any(|&suite| self.suites.contains(suite));
        }
        let distance = |group: &Group<'_>| group.built.values.distance(section);
        groups.iter().map(distance).min() == Some(distance(self))
    }
}

/// The suites' paths, or else the key's name, and the key's file.
fn title(key: &str, paths: &BTreeSet<&str>) -> String {
    let (file, name) = key.rsplit_once(' ').unwrap_or(("", key));
    let paths: Vec<&str> = paths.iter().copied().collect();
    format!("{} ({file})", if paths.is_empty() { name.to_owned() } else { paths.join(", ") })
}
