//! A condition as one line of text, spaced as its author spaced it.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

pub(super) fn text(tokens: TokenStream) -> String {
    let (mut line, mut previous) = (String::new(), None);
    for token in tokens {
        if previous.is_some_and(|previous| is_spaced(&previous, &token)) {
            line.push(' ');
        }
        line += &match &token {
            TokenTree::Group(group) => match (group.delimiter(), text(group.stream())) {
                (Delimiter::Parenthesis, inner) => format!("({inner})"),
                (Delimiter::Bracket, inner) => format!("[{inner}]"),
                (Delimiter::Brace, inner) => format!("{{ {inner} }}"),
                (Delimiter::None, inner) => inner,
            },
            other => other.to_string().replace('\n', "\\n"),
        };
        previous = Some(token);
    }
    line
}

/// Tokens may be far apart because a line was broken, or because a macro put them together.
fn is_spaced(left: &TokenTree, right: &TokenTree) -> bool {
    let (end, start) = (left.span().unwrap().end(), right.span().unwrap().start());
    match (left, right) {
        (TokenTree::Punct(left), _) if left.spacing() == Spacing::Joint => false,
        _ if (end.line(), end.column()) == (start.line(), start.column()) => false,
        (_, TokenTree::Punct(right)) if right.as_char() == '.' => right.spacing() == Spacing::Joint,
        (_, TokenTree::Punct(right)) => !",;?".contains(right.as_char()),
        _ => true,
    }
}
