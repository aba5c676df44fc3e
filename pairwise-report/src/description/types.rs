//! The parts of a description.

use pairwise_core::suite::SuitePlan;
use pairwise_core::{Combination, Model, Options, Scale};

/// Everything that is known of a suite before its cases run.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    /// The model and the cases.
    pub plan: SuitePlan,
    /// The names behind the model's parameters.
    pub parameters: Vec<Parameter>,
    /// The text behind each of the model's rules.
    pub rules: Vec<Rule>,
    /// The last segment of each case's name.
    pub case_names: Vec<String>,
    /// The method, effort and seed with which the plan was made.
    pub options: Options,
    /// Whether a failure may be followed by extra runs.
    pub diagnose: bool,
    /// How many runs the `explore` test may take, if the suite has one.
    pub explore: Option<usize>,
    /// Whether an attribute may be what keeps cases from running at once. Its lock would not
    /// reach from one process to another.
    pub serial: bool,
    /// The cargo features that the suite's crate was built with.
    pub features: Features,
    /// The shell command of each case, where the cases are commands and not tests.
    pub commands: Vec<String>,
    /// Set if the suite was planned from its package's lock file, with no variable to change that.
    pub locking: Option<Locking>,
    /// Set if the suite is planned when it runs, and so all its cases are one test.
    pub runtime: Option<Runtime>,
}

/// What is special to a suite that is planned when it runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Runtime {
    /// A hash of its outline and its lists, which a process must have to run its rows.
    pub stamp: u64,
    /// The type of each parameter. Its rules are ordinary Rust, which compares numbers of one type only.
    pub types: Vec<String>,
}

/// What `cargo pairwise lock` needs to find a suite's section, and to plan the suite again.
#[derive(Clone, Debug, PartialEq)]
pub struct Locking {
    /// The key of its sections.
    pub key: String,
    /// A hash of its values, rules and options.
    pub model: u64,
    /// A hash of the lock file that the macro read.
    pub file: u64,
    /// Which of the model's rules are known failures. Any after them are the plan's own.
    pub known_failures: std::ops::Range<usize>,
    /// The includes, with those that fall under a known failure.
    pub includes: Vec<Combination>,
}

/// An argument, a field of one, a generic parameter, or the `#[case]` rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameter {
    /// What rules call it.
    pub name: String,
    /// Its values.
    pub values: Vec<Value>,
    /// What a rule can do with it. Whatever this allows compiles in a rule, with the parameter's
    /// name for the parameter and a value's `source` for the value.
    pub scale: Scale,
    /// Where it stands, if it exists only in some rows. Its last value is then the absent one, and
    /// its `scale` and its values' conditions are in terms of its variable.
    pub within: Option<Within>,
}

/// The place of a field inside a variant or a `Some`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Within {
    /// The earlier parameter, and its value, in whose rows the field exists.
    pub parent: (usize, usize),
    /// The way from that value down to the field.
    pub steps: Vec<Step>,
    /// What a pattern calls the field. No other parameter has this name.
    pub variable: String,
    /// Whether the source of each of its values is a pattern too.
    pub has_patterns: bool,
}

/// One level of a pattern: a field of a variant, a struct, a tuple or an array.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    /// What stands before the fields, up to the bracket: `Codec::Zstd {`, `Some(` or `[`.
    pub opening: String,
    /// The field's name, which is shown between braces only.
    pub field: String,
    /// Its position.
    pub index: usize,
    /// How many fields there are.
    pub count: usize,
}

/// The ways in which one value is written. Each is a single line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    /// As the author typed it.
    pub source: String,
    /// Its doc comment, or the name of its `#[case]` row.
    pub label: Option<String>,
    /// The condition that selects it in a rule, such as `!tls` or `os == "mac"`.
    pub condition: String,
}

/// A rule of the model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    /// The attribute, as it was typed.
    pub text: String,
    /// In a `#[known_failure]`, what the failure's message must contain.
    pub expected: Option<String>,
}

/// A crate's cargo features.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    /// Those that are on.
    pub enabled: Vec<String>,
    /// Whether the package has a feature `default`, and it is off.
    pub default_is_off: bool,
}

impl Description {
    /// Whether `inner` exists only with a value of `outer`, at any depth.
    pub fn is_inside(&self, inner: usize, outer: usize) -> bool {
        let parent = self.parameters[inner].within.as_ref().map(|within| within.parent.0);
        parent.is_some_and(|parent| parent == outer || self.is_inside(parent, outer))
    }

    /// The last segment of the name of the test in which a case runs.
    pub fn test_name(&self, case: usize) -> &str {
        if self.runtime.is_some() {
            "cases"
        } else {
            self.case_names.get(case).map_or("", |name| name)
        }
    }

    /// A description of `model` with no names, no cases and the default options.
    pub fn new(model: Model) -> Self {
        Description {
            plan: SuitePlan { model, cases: vec![], ignored_values: vec![], lower_bound: 0 },
            parameters: Vec::new(),
            rules: Vec::new(),
            case_names: Vec::new(),
            options: Options::default(),
            diagnose: true,
            explore: None,
            serial: false,
            features: Features::default(),
            commands: Vec::new(),
            locking: None,
            runtime: None,
        }
    }

    /// The number by which users know the case at `index`: the one in its name. A locked suite's
    /// numbers may have gaps.
    pub fn case_number(&self, index: usize) -> usize {
        let name = self.case_names.get(index).filter(|_| self.commands.is_empty());
        let digits = name.and_then(|name| name.strip_prefix("case_")?.split('_').next());
        digits.and_then(|digits| digits.parse().ok()).unwrap_or(index + 1)
    }
}
