//! A formula as a person would say it, and as a rule.

use pairwise_core::causes::{Arithmetic, Clause, Form, Formula, Operand, Relation};
use pairwise_core::collect::{IteratorExt, VecExt};

use super::patterns::{pattern, root};
use crate::description::{Description, Parameter, Runtime};

/// The most branches that are spelled out. More are only counted.
const MAX_SPELLED_BRANCHES: usize = 2;

/// The formula as a person would say it. The values' sources are not escaped.
pub fn text(suite: &Description, formula: &Formula) -> String {
    let say = |clauses: &[Clause], joint: &str| {
        let mut parts = Parts::of(suite, clauses, false, &|clause| match clause {
            Clause::In(parameter, values) => values_text(suite, *parameter, values),
            Clause::Related(relation, _) => relation_text(suite, relation, "=", ""),
        });
        for (position, name, pattern) in parts.roots {
            parts.all[position] = format!("{name} = {pattern}");
        }
        parts.all.append(&mut parts.guards);
        parts.all.join(joint)
    };
    let Formula { all, unless, either, share } = formula;
    let mut parts = Vec::new();
    if !all.is_empty() {
        parts.push(say(all, ", "));
    }
    // The branches of a cause among features are few and short, and have not been counted.
    if either.len() > MAX_SPELLED_BRANCHES && (share.is_some() || suite.commands.is_empty()) {
        let named = formula.branch_parameters();
        let name = |index: usize| suite.parameters[named[index]].name.clone();
        let last = named.len().saturating_sub(1);
        let names = match named.len() {
            0 | 1 => join(named.len(), "", &name),
            _ => format!("{} and {}", join(last, ", ", &name), name(last)),
        };
        parts.push(match share {
            Some((failing, all)) => format!("{failing} of the {all} combinations of {names}"),
            None => format!("some combinations of {names}"),
        });
    } else if !either.is_empty() {
        parts
            .push(format!("either {}", join(either.len(), ", or ", &|i| say(&either[i], " and "))));
    }
    if parts.is_empty() {
        parts.push("any values".into());
    }
    if !unless.is_empty() {
        parts
            .push(format!("unless {}", join(unless.len(), ", or ", &|i| say(&unless[i], " and "))));
    }
    parts.join(", ")
}

/// The formula as the condition of a rule, on one line.
pub fn rust(suite: &Description, formula: &Formula) -> String {
    let Formula { all, unless, either, .. } = formula;
    let is_alone = unless.is_empty() && all.len() + usize::from(!either.is_empty()) == 1;
    let enclose = |code: String, needed: bool| if needed { format!("({code})") } else { code };
    let conjunction = |clauses: &[Clause], is_alone: bool| {
        let mut parts = Parts::of(suite, clauses, true, &|clause| match clause {
            Clause::In(parameter, values) => {
                let code = values_rust(suite, *parameter, values);
                let needed = !is_alone && code.contains("||");
                enclose(code, needed)
            }
            Clause::Related(relation, _) => relation_rust(suite, relation),
        });
        // A guard may use the variables of several patterns, so those go inside each other.
        let mut guard = parts.guards.join(" && ");
        while let Some((position, name, pattern)) = parts.roots.pop() {
            if guard.is_empty() {
                parts.all[position] = format!("matches!({name}, {pattern})");
                continue;
            }
            guard = format!("matches!({name}, {pattern} if {guard})");
            match parts.roots.is_empty() {
                true => parts.all[position] = guard.clone(),
                false => _ = parts.all.remove(position),
            }
        }
        if clauses.is_empty() { "true".to_owned() } else { parts.all.join(" && ") }
    };
    let mut parts = Vec::new();
    if !all.is_empty() || (unless.is_empty() && either.is_empty()) {
        parts.push(conjunction(all, is_alone));
    }
    if !either.is_empty() {
        let branch = |i: usize| enclose(conjunction(&either[i], false), either[i].len() > 1);
        parts.push(enclose(join(either.len(), " || ", &branch), !is_alone));
    }
    for clauses in unless {
        parts.push(format!("!({})", conjunction(clauses, clauses.len() == 1)));
    }
    parts.join(" && ")
}

/// Clauses that are all true, with those about fields inside variants gathered into patterns.
#[derive(Default)]
struct Parts<'a> {
    /// The other clauses in order, with an empty place for each pattern.
    all: Vec<String>,
    /// Each pattern, after its place and the name of what it matches.
    roots: Vec<(usize, &'a str, String)>,
    /// The clauses that use the patterns' variables.
    guards: Vec<String>,
}

impl<'a> Parts<'a> {
    fn of(
        suite: &'a Description,
        clauses: &[Clause],
        is_code: bool,
        say: &dyn Fn(&Clause) -> String,
    ) -> Self {
        let (mut parts, mut fields, mut roots) = (Parts::default(), Vec::new(), Vec::new());
        let mut named = Vec::new();
        clauses.iter().for_each(|clause| named.append(&mut clause.parameters()));
        for clause in clauses {
            let mut inner = clause.parameters();
            // A field's pattern says which variant it is in.
            if named.iter().any(|&other| suite.is_inside(other, inner[0])) {
                continue;
            }
            inner.keep_where(|&parameter| suite.parameters[parameter].within.is_some());
            for &parameter in &inner {
                let root = root(suite, parameter);
                if !roots.iter().any(|&(_, known)| known == root) {
                    roots.push((parts.all.len(), root));
                    parts.all.push(String::new());
                }
            }
            if inner.is_empty() {
                parts.all.push(say(clause));
            } else if let Clause::In(parameter, values) = clause
                && named.iter().count_where(|&other| other == parameter) == 1
                && let Some(text) = values_pattern(suite, *parameter, values, is_code)
            {
                fields.push((*parameter, text));
            } else {
                fields.push_all(inner.iter().map(|&p| (p, variable(suite, p).to_owned())));
                parts.guards.push(say(clause));
            }
        }
        for (position, root) in roots {
            let pattern = pattern(suite, root, &fields).unwrap_or_default();
            parts.roots.push((position, &suite.parameters[root].name, pattern));
        }
        parts
    }
}

/// What a condition calls `parameter`.
fn variable(suite: &Description, parameter: usize) -> &str {
    let Parameter { name, within, .. } = &suite.parameters[parameter];
    within.as_ref().map_or(name, |within| &within.variable)
}

/// A field's `values` as a pattern, if they can be one and no other form is shorter.
fn values_pattern(
    suite: &Description,
    parameter: usize,
    values: &[usize],
    is_code: bool,
) -> Option<String> {
    let Parameter { values: all, scale, within, .. } = &suite.parameters[parameter];
    if values.len() + 1 == all.len() {
        return Some("_".to_owned());
    }
    let is_short =
        matches!(values.len(), 1 | 2) || Form::of(scale, all.len() - 1, values) == Form::OneOf;
    (is_short && (!is_code || within.as_ref()?.has_patterns))
        .then(|| join(values.len(), " | ", &|index| all[values[index]].source.clone()))
}

fn join(count: usize, joint: &str, part: &dyn Fn(usize) -> String) -> String {
    (0..count).map_to_vec(part).join(joint)
}

fn values_text(suite: &Description, index: usize, values: &[usize]) -> String {
    let (name, parameter) = (variable(suite, index), &suite.parameters[index]);
    let source = |value: usize| &parameter.values[value].source;
    let list = |values: &[usize]| join(values.len(), " | ", &|i| source(values[i]).clone());
    match Form::of(&parameter.scale, suite.plan.model.present(index), values) {
        Form::OneOf => format!("{name} = {}", list(values)),
        Form::NoneOf(others) => format!("{name} != {}", list(&others)),
        Form::Range(Some(low), Some(high)) => {
            format!("{} <= {name} <= {}", source(low), source(high))
        }
        Form::Multiples(divisor, true) => format!("{name} % {divisor} = 0"),
        Form::Range(..) | Form::Multiples(..) => values_rust(suite, index, values),
    }
}

fn values_rust(suite: &Description, index: usize, values: &[usize]) -> String {
    let (name, Parameter { values: all, scale, .. }) =
        (variable(suite, index), &suite.parameters[index]);
    match Form::of(scale, suite.plan.model.present(index), values) {
        Form::OneOf if values.is_empty() => "false".into(),
        Form::OneOf => join(values.len(), " || ", &|i| all[values[i]].condition.clone()),
        Form::NoneOf(others) => join(others.len(), " && ", &|index| {
            let value = &all[others[index]];
            match value.condition == format!("{name} == {}", value.source) {
                true => format!("{name} != {}", value.source),
                false => format!("!({})", value.condition),
            }
        }),
        Form::Range(low, high) => {
            let mut bounds = Vec::new();
            bounds.push_all(low.map(|low| format!("{name} >= {}", all[low].source)));
            bounds.push_all(high.map(|high| format!("{name} <= {}", all[high].source)));
            bounds.join(" && ")
        }
        Form::Multiples(divisor, true) => format!("{name} % {divisor} == 0"),
        Form::Multiples(divisor, false) => format!("{name} % {divisor} != 0"),
    }
}

fn relation_text(suite: &Description, relation: &Relation, equals: &str, cast: &str) -> String {
    let name = |parameter: usize| match cast {
        "" => variable(suite, parameter).to_owned(),
        _ => format!("({} as {cast})", variable(suite, parameter)),
    };
    let step = relation.step.map_or(String::new(), |(arithmetic, second)| {
        format!(" {} {}", ["+", "-", "*", "%"][arithmetic as usize], name(second))
    });
    let order = [equals, "!=", ">", ">=", "<", "<="][relation.order as usize];
    let right = match relation.right {
        Operand::Parameter(right) => name(right),
        Operand::Number(number) => number.to_string(),
    };
    format!("{}{step} {order} {right}", name(relation.left))
}

/// The type in which ordinary Rust works a relation out as the search did: exactly, and whatever the
/// parameters' own types. It is empty if none is needed.
fn common_type(suite: &Description, relation: &Relation) -> &'static str {
    let Some(Runtime { types, .. }) = &suite.runtime else { return "" };
    let differs = matches!(relation.right, Operand::Parameter(right) if types.get(right) != types.get(relation.left));
    match suite.parameters[relation.left].scale {
        pairwise_core::Scale::Integers(_) if differs || relation.step.is_some() => "i128",
        pairwise_core::Scale::Floats(_) if differs => "f64",
        _ => "",
    }
}

fn relation_rust(suite: &Description, relation: &Relation) -> String {
    let code = relation_text(suite, relation, "==", common_type(suite, relation));
    if let Some((Arithmetic::Remainder, divisor)) = relation.step {
        let (name, Parameter { scale, values, .. }) =
            (variable(suite, divisor), &suite.parameters[divisor]);
        if let pairwise_core::Scale::Integers(numbers) = scale
            && let Some(zero) = numbers.iter().position(|&number| number == 0)
        {
            return format!("{name} != {} && {code}", values[zero].source);
        }
    }
    code
}
