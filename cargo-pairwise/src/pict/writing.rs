//! A condition, written back in the language.

use pairwise_core::{Condition, Shape};

use super::compare::{Column, Reading};
use super::parameters::Parameters;

/// The rule that keeps out the rows of which `condition` is true.
pub(crate) fn rule_against(parameters: &Parameters<'_>, condition: &Condition) -> String {
    format!("NOT ({});", write(parameters, condition))
}

fn write(parameters: &Parameters<'_>, condition: &Condition) -> String {
    let join = |parts: &[Condition], joint: &str| {
        let part = |part: &Condition| match part.shape() {
            Shape::OneOf { .. } => write(parameters, part),
            _ => format!("({})", write(parameters, part)),
        };
        parts.iter().map(part).collect::<Vec<_>>().join(joint)
    };
    let parameter = match condition.shape() {
        Shape::All(parts) => return join(parts, " AND "),
        Shape::Any(parts) => return join(parts, " OR "),
        Shape::OneOf { parameter, .. } => parameter,
    };
    let (of, mut row) = (&parameters.list[parameter], vec![0; parameter + 1]);
    let column = Column::new(of, parameters.syntax);
    let mut literals = Vec::new();
    for (index, value) in of.values.iter().enumerate() {
        row[parameter] = index;
        let is_number = column.reading != Reading::Text && column.operands[index].number.is_some();
        literals.extend(condition.eval(&row).then(|| match is_number {
            true => value.names[0].to_owned(),
            false => format!("\"{}\"", escape(value.names[0], '"')),
        }));
    }
    match &literals[..] {
        [only] => format!("[{}] = {only}", escape(of.name, ']')),
        _ => format!("[{}] IN {{{}}}", escape(of.name, ']'), literals.join(", ")),
    }
}

fn escape(text: &str, close: char) -> String {
    text.replace('\\', r"\\").replace(close, &format!(r"\{close}"))
}
