//! What `features` is asked for, on the command line and in `[package.metadata.pairwise]`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use serde::Deserialize;

#[derive(Args)]
pub(crate) struct FeaturesOptions {
    /// Print the plan, and build nothing
    #[arg(long)]
    pub(super) list: bool,
    /// How to print the plan: as cargo commands, or for a CI matrix
    #[arg(long, default_value = "text", requires = "list")]
    pub(super) format: ListFormat,
    /// Take only part M of N of the plan
    #[arg(long, value_name = "M/N", value_parser = partition)]
    pub(super) partition: Option<Partition>,
    /// The most builds that are spent on finding one cause
    #[arg(long, value_name = "N", default_value = "200")]
    pub(super) extra_builds: usize,
    #[command(flatten, next_help_heading = "Features")]
    pub(super) settings: Settings,
    #[command(flatten, next_help_heading = "Packages")]
    pub(super) selection: Selection,
    /// Accepted for cargo-hack's users: what these flags ask for is always done
    #[arg(long, hide = true, alias = "feature-powerset", action = clap::ArgAction::Count)]
    keep_going: u8,
    /// Cargo's subcommand and its arguments [default: check]
    #[arg(last = true, value_name = "CARGO ARGUMENTS", help_heading = "Arguments")]
    pub(super) cargo: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum ListFormat {
    Text,
    Json,
}

#[derive(Args)]
pub(super) struct Selection {
    /// A package of the workspace; `*` stands for any text
    #[arg(long, short, value_name = "NAME")]
    pub(super) package: Vec<String>,
    /// Every package of the workspace
    #[arg(long, alias = "all")]
    pub(super) workspace: bool,
    /// A package to leave out
    #[arg(long = "exclude", value_name = "NAME")]
    pub(super) excluded: Vec<String>,
    /// Leave out the packages with `publish = false`
    #[arg(long)]
    pub(super) ignore_private: bool,
    /// The Cargo.toml to start from
    #[arg(long, value_name = "PATH")]
    pub(super) manifest_path: Option<PathBuf>,
}

/// Each field is a flag and a key of the manifest's table, except for the rules.
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Settings {
    /// How many features are combined, on and off: a number, 0 for none, or `all` [default: 3]
    #[arg(long, value_name = "N", value_parser = strength)]
    pub(super) strength: Option<FeatureStrength>,
    /// The same as `--strength 0`
    #[arg(long, conflicts_with = "strength")]
    #[serde(skip)]
    each_feature: bool,
    /// Features that are on in every build
    #[arg(long, short = 'F', value_name = "LIST")]
    pub(super) features: Vec<String>,
    /// Features that are never asked for, though others may imply them
    #[arg(long, alias = "skip", value_name = "LIST")]
    pub(super) exclude_features: Vec<String>,
    /// The only features that are combined
    #[arg(long, value_name = "LIST")]
    pub(super) include_features: Vec<String>,
    /// Whether `include_features` had names before those of other packages were dropped.
    #[arg(skip)]
    #[serde(skip)]
    pub(super) is_limited: bool,
    /// Combine the optional dependencies too, or only those listed
    #[arg(long, value_name = "LIST", num_args = 0..=1, default_missing_value = "*")]
    #[serde(deserialize_with = "all_or_listed")]
    pub(super) optional_deps: Vec<String>,
    /// Features that are asked for together, as one
    #[arg(long, value_name = "LIST", value_parser = list)]
    pub(super) group_features: Vec<List>,
    /// Features of which at most one may be on
    #[arg(long, value_name = "LIST", value_parser = list)]
    pub(super) mutually_exclusive_features: Vec<List>,
    /// Features of which at least one must be on
    #[arg(long, value_name = "LIST", value_parser = list)]
    pub(super) at_least_one_of: Vec<List>,
    /// Never build with no feature
    #[arg(long)]
    pub(super) exclude_no_default_features: bool,
    /// Never build with all features
    #[arg(long)]
    pub(super) exclude_all_features: bool,
    /// Pass over the names in flags that are no features
    #[arg(long)]
    #[serde(skip)]
    pub(super) ignore_unknown_features: bool,
    /// Conditions that no build meets, each with a reason.
    #[arg(skip)]
    pub(super) exclude: BTreeMap<String, String>,
    /// Conditions that every build meets, each with a reason.
    #[arg(skip)]
    pub(super) require: BTreeMap<String, String>,
    /// Conditions under which builds fail, each with a part of the error.
    #[arg(skip)]
    pub(super) known_failures: BTreeMap<String, String>,
}

#[derive(Clone, Deserialize)]
pub(super) struct List(pub(super) Vec<String>);

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub(super) struct FeatureStrength(pub(super) usize);

impl TryFrom<serde_json::Value> for FeatureStrength {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        strength(value.as_str().unwrap_or(&value.to_string()))
    }
}

impl Settings {
    /// The flags, with each of their lists split into names.
    pub(super) fn of_flags(&self) -> Self {
        let mut flags = self.clone();
        for names in flags.name_lists() {
            *names = split(&names.join(","));
        }
        flags.strength = flags.strength.or(self.each_feature.then_some(FeatureStrength(0)));
        flags
    }

    pub(super) fn name_lists(&mut self) -> Vec<&mut Vec<String>> {
        let groups = [
            &mut self.group_features,
            &mut self.mutually_exclusive_features,
            &mut self.at_least_one_of,
        ];
        let lists = [
            &mut self.features,
            &mut self.exclude_features,
            &mut self.include_features,
            &mut self.optional_deps,
        ];
        lists.into_iter().chain(groups.into_iter().flatten().map(|list| &mut list.0)).collect()
    }

    /// Flags add to the manifest's lists, and replace its strength.
    pub(super) fn add(&mut self, flags: Self) {
        self.strength = flags.strength.or(self.strength);
        self.features.extend(flags.features);
        self.exclude_features.extend(flags.exclude_features);
        self.include_features.extend(flags.include_features);
        self.is_limited |= flags.is_limited;
        self.optional_deps.extend(flags.optional_deps);
        self.group_features.extend(flags.group_features);
        self.mutually_exclusive_features.extend(flags.mutually_exclusive_features);
        self.at_least_one_of.extend(flags.at_least_one_of);
        self.exclude_no_default_features |= flags.exclude_no_default_features;
        self.exclude_all_features |= flags.exclude_all_features;
    }
}

/// Part `index`, from 1, of `count`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Partition {
    pub(super) index: usize,
    pub(super) count: usize,
}

fn partition(text: &str) -> Result<Partition, &'static str> {
    let numbers = text.split_once('/').and_then(|(m, n)| m.parse().ok().zip(n.parse().ok()));
    let numbers = numbers.filter(|&(index, count)| (1..=count).contains(&index));
    numbers.map(|(index, count)| Partition { index, count }).ok_or("write it as `1/4`, up to `4/4`")
}

fn strength(text: &str) -> Result<FeatureStrength, &'static str> {
    let number = if text == "all" { Some(usize::MAX) } else { text.parse().ok() };
    number.map(FeatureStrength).ok_or("the strength is a number from 0 up, or `all`")
}

fn list(text: &str) -> Result<List, &'static str> {
    Some(List(split(text))).filter(|list| !list.0.is_empty()).ok_or("list features, as in `a,b`")
}

/// As in cargo, commas or spaces stand between names.
fn split(text: &str) -> Vec<String> {
    text.split([',', ' ']).filter(|name| !name.is_empty()).map(String::from).collect()
}

fn all_or_listed<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    match serde_json::Value::deserialize(input)? {
        serde_json::Value::Bool(all) => Ok(all.then(|| "*".to_owned()).into_iter().collect()),
        list => serde_json::from_value(list).map_err(serde::de::Error::custom),
    }
}
