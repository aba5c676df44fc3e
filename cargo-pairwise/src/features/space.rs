//! A package's features as a model of switches. A row is a resolved set: whatever a switch that is
//! on implies is on too, so two rows are never the same build.

use std::collections::{BTreeSet, HashMap};

use pairwise_core::causes::switches::{OFF, ON};
use pairwise_core::{Condition, Model, Row};
use pairwise_report::description::{Description, Parameter, Rule, Value};

use super::options::Settings;
use super::package::Package;
use super::rule::{self, Mistake};
use crate::problem::{Exit, Problem, Result};

const DEFAULT: &str = "default";
const DEFAULT_STRENGTH: usize = 3;

/// A feature, or a group of them.
pub(super) struct Switch {
    names: Vec<String>,
    /// All that is on with it.
    resolved: BTreeSet<String>,
    /// Whether the plan combines it. An optional dependency that was not asked for is on only with
    /// `default` or with all features, but can still be a cause.
    pub(super) is_combined: bool,
}

pub(super) struct Space<'a> {
    pub(super) package: &'a Package,
    pub(super) settings: Settings,
    pub(super) switches: Vec<Switch>,
    /// What is on in every build.
    always: BTreeSet<String>,
    /// Its rules are the implications and the user's own, without the known failures.
    pub(super) model: Model,
    rules: Vec<Rule>,
    /// Each known failure's condition, and its line.
    pub(super) known: Vec<(Condition, Rule)>,
    /// The row of the default features, unless those are left out.
    pub(super) default: Option<Row>,
}

impl<'a> Space<'a> {
    /// `settings` has only names that the package takes.
    pub(super) fn new(package: &'a Package, settings: Settings) -> Result<Self> {
        let always = resolve(package, &settings.features);
        if let Some(name) =
            settings.features.iter().find(|name| settings.exclude_features.contains(name))
        {
            let problem =
                Problem::new(format!("the feature `{name}` is both always on and excluded"));
            return Err(problem.help("take it out of one list").fail(Exit::Usage));
        }
        let (switches, has_default) = switches(package, &settings, &always);
        let model = Model::new(switches.iter().map(|_| 2));
        let mut space = Self {
            package,
            settings,
            switches,
            always,
            model,
            rules: vec![],
            known: vec![],
            default: None,
        };
        space.default = has_default.then(|| space.row_of(&[DEFAULT.to_owned()]));
        space.add_rules()?;
        Ok(space)
    }

    pub(super) fn strength(&self) -> usize {
        self.settings.strength.map_or(DEFAULT_STRENGTH, |strength| strength.0)
    }

    fn add_rules(&mut self) -> Result<()> {
        let mut rules = Vec::new();
        for (index, switch) in self.switches.iter().enumerate() {
            let text = format!("other features imply {}", switch.names.join(","));
            rules.push((self.is_implied(index).implies(Condition::is(index, ON)), text));
        }
        rules.retain(|(rule, _)| *rule != Condition::constant(true));
        for list in &self.settings.mutually_exclusive_features {
            let members: Vec<_> =
                BTreeSet::from_iter(&list.0).iter().map(|name| self.is_on(name)).collect();
            let alone =
                |at: usize| members[at].clone().implies(!Condition::any(members[..at].to_vec()));
            let text = format!("mutually-exclusive-features {}", list.0.join(","));
            rules.push((Condition::all((0..members.len()).map(alone)), text));
        }
        for list in self.settings.at_least_one_of.iter().filter(|list| !list.0.is_empty()) {
            let text = format!("at-least-one-of {}", list.0.join(","));
            rules.push((Condition::any(list.0.iter().map(|name| self.is_on(name))), text));
        }
        for (is_asked, value, text) in [
            (self.settings.exclude_no_default_features, ON, "exclude-no-default-features"),
            (self.settings.exclude_all_features, OFF, "exclude-all-features"),
        ] {
            let combined = (0..self.switches.len()).filter(|&at| self.switches[at].is_combined);
            let some: Vec<_> = combined.map(|at| Condition::is(at, value)).collect();
            // A lone feature is also all of them, and must still be built alone.
            if is_asked && some.len() > usize::from(value == OFF) {
                rules.push((Condition::any(some), text.to_owned()));
            }
        }
        for text in self.settings.exclude.keys() {
            rules.push((!self.parse(text)?, format!("exclude.{text:?}")));
        }
        for text in self.settings.require.keys() {
            rules.push((self.parse(text)?, format!("require.{text:?}")));
        }
        for (text, expected) in &self.settings.known_failures {
            let rule =
                Rule { text: format!("known-failures.{text:?}"), expected: Some(expected.clone()) };
            self.known.push((self.parse(text)?, rule));
        }
        (self.model.rules, self.rules) =
            rules.into_iter().map(|(rule, text)| (rule, Rule { text, expected: None })).unzip();
        Ok(())
    }

    fn parse(&self, text: &str) -> Result<Condition> {
        let feature = |name: &str| self.package.takes(name).then(|| self.is_on(name));
        rule::parse(text, &feature).map_err(|mistake| {
            let problem = match mistake {
                Mistake::Unknown(name) => self.package.unknown(name),
                Mistake::Expected(what, rest) => {
                    let place = if rest.is_empty() {
                        "at its end".to_owned()
                    } else {
                        format!("at `{rest}`")
                    };
                    (self.package.mistake(&format!("the rule `{text}` needs {what} {place}")))
                        .help("a rule joins features with `!`, `&&`, `||` and parentheses")
                }
            };
            problem.fail(Exit::Rules)
        })
    }

    /// The rows in which a feature is on, whether it has a switch or is only implied.
    fn is_on(&self, name: &str) -> Condition {
        if let Some(own) = self.switches.iter().position(|switch| switch.names == [name]) {
            return Condition::is(own, ON);
        }
        match &self.default {
            Some(row) if name == DEFAULT => Condition::all(
                (0..row.len()).filter(|&at| row[at] == ON).map(|at| Condition::is(at, ON)),
            ),
            _ => self.is_on_by(name, |_| true),
        }
    }

    /// The rows in which other switches turn this one on.
    pub(super) fn is_implied(&self, switch: usize) -> Condition {
        let names = self.switches[switch].names.iter();
        Condition::all(names.map(|name| self.is_on_by(name, |other| other != switch)))
    }

    fn is_on_by(&self, name: &str, counts: impl Fn(usize) -> bool) -> Condition {
        let sources = (0..self.switches.len())
            .filter(|&at| counts(at) && self.switches[at].resolved.contains(name));
        let always = Condition::constant(self.always.contains(name));
        Condition::any(sources.map(|at| Condition::is(at, ON)).chain([always]))
    }

    /// The row that these features resolve to.
    fn row_of(&self, names: &[String]) -> Row {
        let on = self.package.resolve(names.iter().chain(&self.settings.features));
        let is_on = |switch: &Switch| switch.names.iter().all(|name| on.contains(&**name));
        self.switches.iter().map(|switch| usize::from(is_on(switch))).collect()
    }

    /// What to ask cargo for: the features of `row` that no other implies, with commas between them.
    pub(super) fn spell(&self, row: &[usize]) -> String {
        let on = self.switches.iter().zip(row).filter(|(_, value)| **value == ON);
        let mut names: Vec<String> = on.flat_map(|(switch, _)| switch.names.clone()).collect();
        if !names.is_empty()
            && (self.default.as_deref() == Some(row)
                || (self.default.is_some() && !row.contains(&OFF)))
        {
            names.insert(0, DEFAULT.to_owned());
        }
        // How many of the names that are left turn each feature on. A name counts for itself.
        let mut sources = HashMap::<&str, usize>::new();
        for feature in names.iter().flat_map(|name| self.package.resolve([name])) {
            *sources.entry(feature).or_default() += 1;
        }
        let mut asked = Vec::new();
        for name in names.iter().rev() {
            if sources[&**name] == 1 && !self.always.contains(name) {
                asked.push(&**name);
                continue;
            }
            for feature in self.package.resolve([name]) {
                sources.entry(feature).and_modify(|count| *count -= 1);
            }
        }
        let always = self.settings.features.iter().map(|name| &**name);
        always.chain(asked.into_iter().rev()).collect::<Vec<_>>().join(",")
    }

    /// The model that cases obey, with its names. The known failures are its last rules.
    pub(super) fn describe(&self) -> Description {
        let mut suite = Description::new(self.model.clone());
        suite.rules = self.rules.clone();
        for (condition, rule) in &self.known {
            suite.plan.model.rules.push(!condition.clone());
            suite.rules.push(rule.clone());
        }
        for Switch { names, .. } in &self.switches {
            let on = names.join(" && ");
            let off = if names.len() == 1 { format!("!{on}") } else { format!("!({on})") };
            let value = |source: &str, condition| Value {
                source: source.to_owned(),
                label: None,
                condition,
            };
            let values = vec![value("false", off), value("true", on)];
            suite.parameters.push(Parameter {
                name: names.join("+"),
                values,
                ..Parameter::default()
            });
        }
        suite
    }
}

fn resolve(package: &Package, names: &[String]) -> BTreeSet<String> {
    package.resolve(names).into_iter().map(String::from).collect()
}

/// The switches, in the order of their names, and whether the default features may be asked for.
fn switches(
    package: &Package,
    settings: &Settings,
    always: &BTreeSet<String>,
) -> (Vec<Switch>, bool) {
    let Settings { include_features, exclude_features, is_limited, .. } = settings;
    let mut open: BTreeSet<&String> = if *is_limited {
        include_features.iter().collect()
    } else {
        package.features.keys().collect()
    };
    open.retain(|name| !exclude_features.contains(name) && !always.contains(*name));
    let has_default = open.iter().any(|name| *name == DEFAULT);

    let mut switches = Vec::new();
    let switch = |names: Vec<String>, is_combined| Switch {
        resolved: resolve(package, &names),
        names,
        is_combined,
    };
    for group in &settings.group_features {
        let names: Vec<String> =
            group.0.iter().filter(|name| open.contains(name)).cloned().collect();
        switches.extend((!names.is_empty()).then(|| switch(names, true)));
    }
    open.retain(|name| !switches.iter().any(|group| group.names.contains(name)));

    let ruled = settings.at_least_one_of.iter().chain(&settings.mutually_exclusive_features);
    let ruled: Vec<&String> = ruled.flat_map(|list| &list.0).collect();
    let is_asked = |name: &&String| {
        !package.is_implicit(name)
            || *is_limited
            || settings.optional_deps.contains(name)
            || ruled.contains(name)
    };
    let (combined, optional): (Vec<&String>, Vec<&String>) = open.into_iter().partition(is_asked);
    for name in combined.iter().filter(|name| **name != DEFAULT) {
        switches.push(switch(vec![(*name).clone()], true));
    }
    // As in cargo-hack, whoever excludes anything gets no build with every optional dependency.
    let wants_all = exclude_features.is_empty() && !settings.exclude_all_features;
    let by_default = resolve(package, &[DEFAULT.to_owned()]);
    for name in optional {
        let is_wanted = wants_all || (has_default && by_default.contains(name));
        // A dependency that a feature turns on comes and goes with that feature.
        if is_wanted && !switches.iter().any(|switch| switch.resolved.contains(name)) {
            switches.push(switch(vec![name.clone()], false));
        }
    }
    // `default` is just a name for a row, unless it turns on something that no other switch does.
    let parts = switches.iter().filter(|switch| switch.resolved.is_subset(&by_default));
    let told: BTreeSet<&String> = parts.flat_map(|switch| &switch.resolved).chain(always).collect();
    if combined.iter().any(|name| *name == DEFAULT)
        && by_default.iter().any(|name| name != DEFAULT && !told.contains(name))
    {
        switches.push(switch(vec![DEFAULT.to_owned()], true));
    }
    switches.sort_by(|a, b| a.names.cmp(&b.names));
    switches.dedup_by(|a, b| a.names == b.names);
    (switches, has_default)
}
