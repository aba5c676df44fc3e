//! A formula as a person would say it, and as a rule.

use pairwise_core::causes::{Arithmetic, Clause, Form, Formula, Operand, Relation};

use crate::description::{Description, Parameter};

/// The most branches that are spelled out. More are only counted.
const MAX_SPELLED_BRANCHES: usize = 2;

/// The formula as a person would say it. The values' sources are not escaped.
pub fn text(suite: &Description, formula: &Formula) -> String {
    let say = |clauses: &[Clause], joint: &str| {
        join(clauses.len(), joint, &|index| match &clauses[index] {
            Clause::In(parameter, values) => values_text(&suite.parameters[*parameter], values),
            Clause::Related(relation, _) => relation_text(suite, relation, "="),
        })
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
    let conjunction = |clauses: &[Clause], is_alone: bool| match clauses.len() {
        0 => "true".to_owned(),
        count => join(count, " && ", &|index| match &clauses[index] {
            Clause::In(parameter, values) => {
                let code = values_rust(&suite.parameters[*parameter], values);
                let needed = !is_alone && code.contains("||");
                enclose(code, needed)
            }
            Clause::Related(relation, _) => relation_rust(suite, relation),
        }),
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

fn join(count: usize, joint: &str, part: &dyn Fn(usize) -> String) -> String {
    (0..count).map(part).collect::<Vec<_>>().join(joint)
}

fn values_text(parameter: &Parameter, values: &[usize]) -> String {
    let (name, source) = (&parameter.name, |value: usize| &parameter.values[value].source);
    let list = |values: &[usize]| join(values.len(), " | ", &|i| source(values[i]).clone());
    match Form::of(&parameter.scale, parameter.values.len(), values) {
        Form::OneOf => format!("{name} = {}", list(values)),
        Form::NoneOf(others) => format!("{name} != {}", list(&others)),
        Form::Range(Some(low), Some(high)) => {
            format!("{} <= {name} <= {}", source(low), source(high))
        }
        Form::Multiples(divisor, true) => format!("{name} % {divisor} = 0"),
        Form::Range(..) | Form::Multiples(..) => values_rust(parameter, values),
    }
}

fn values_rust(parameter: &Parameter, values: &[usize]) -> String {
    let (name, all) = (&parameter.name, &parameter.values);
    match Form::of(&parameter.scale, all.len(), values) {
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
            bounds.extend(low.map(|low| format!("{name} >= {}", all[low].source)));
            bounds.extend(high.map(|high| format!("{name} <= {}", all[high].source)));
            bounds.join(" && ")
        }
        Form::Multiples(divisor, true) => format!("{name} % {divisor} == 0"),
        Form::Multiples(divisor, false) => format!("{name} % {divisor} != 0"),
    }
}

fn relation_text(suite: &Description, relation: &Relation, equals: &str) -> String {
    let name = |parameter: usize| &suite.parameters[parameter].name;
    let step = relation.step.map_or(String::new(), |(arithmetic, second)| {
        format!(" {} {}", ["+", "-", "*", "%"][arithmetic as usize], name(second))
    });
    let order = [equals, "!=", ">", ">=", "<", "<="][relation.order as usize];
    let right = match relation.right {
        Operand::Parameter(right) => name(right).clone(),
        Operand::Number(number) => number.to_string(),
    };
    format!("{}{step} {order} {right}", name(relation.left))
}

fn relation_rust(suite: &Description, relation: &Relation) -> String {
    let code = relation_text(suite, relation, "==");
    if let Some((Arithmetic::Remainder, divisor)) = relation.step {
        let Parameter { name, scale, values } = &suite.parameters[divisor];
        if let pairwise_core::Scale::Integers(numbers) = scale
            && let Some(zero) = numbers.iter().position(|&number| number == 0)
        {
            return format!("{name} != {} && {code}", values[zero].source);
        }
    }
    code
}
