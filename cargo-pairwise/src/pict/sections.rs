//! Finds a file's three sections, which no marker separates.

use super::syntax::strip_keyword;
use crate::problem::{Exit, Result};
use crate::source::Source;

const MAX_SUB_MODELS: usize = 200;

pub(super) struct Sections<'s> {
    /// Trimmed lines, without blank ones and comments.
    pub(super) parameters: Vec<&'s str>,
    pub(super) sub_models: Vec<&'s str>,
    /// All text from the first rule on.
    pub(super) rules: &'s str,
}

pub(super) fn split(source: &Source) -> Result<Sections<'_>> {
    let (mut parameters, mut sub_models) = (Vec::new(), Vec::new());
    let mut rules_start = source.text.len();
    for line in source.text.split('\n').map(str::trim) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if starts_a_rule(line) {
            rules_start = source.span_of(line).start;
            break;
        }
        source.check_encoding(line, Exit::Model)?;
        if sub_models.len() == MAX_SUB_MODELS {
            let message = format!("a model may have at most {MAX_SUB_MODELS} sub-models");
            return Err(source.about(line, message).fail(Exit::Model));
        } else if !sub_models.is_empty() || starts_a_sub_model(line) {
            sub_models.push(line);
        } else {
            parameters.push(line);
        }
    }
    Ok(Sections { parameters, sub_models, rules: &source.text[rules_start..] })
}

fn starts_a_sub_model(line: &str) -> bool {
    line.starts_with('{') && (line.contains('}') || !line.contains(':'))
}

/// Tells `IF [A] …` and `NOT IsNegative(A) …` from the parameters `Iface: eth[0]` and `if: 1, 2`.
fn starts_a_rule(line: &str) -> bool {
    fn after_opener(text: &str) -> Option<&str> {
        let keyword = || strip_keyword(text, "IF").or_else(|| strip_keyword(text, "NOT"));
        text.strip_prefix('(').or_else(keyword)
    }
    let mut rest = line;
    while let Some(after) = after_opener(rest) {
        rest = after.trim_start();
    }
    let calls = |function| {
        strip_keyword(rest, function)
            .is_some_and(|after| after.is_empty() || after.trim_start().starts_with('('))
    };
    if rest.is_empty() || rest.starts_with('[') || calls("IsNegative") || calls("IsPositive") {
        return true;
    }
    // A rule with a mistake in its first term must not pass for a parameter.
    let opens = line.starts_with('(')
        || after_opener(line).is_some_and(|after| after.starts_with(char::is_whitespace));
    let name = line.split(':').next().unwrap_or(line);
    (opens && name.contains('[')) || (name.ends_with(';') && name.contains(['"', '[', '=']))
}
