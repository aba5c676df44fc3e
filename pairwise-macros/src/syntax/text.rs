//! Tokens as one line of source text, spaced as rustfmt would.
//!
//! Case names are made from this text, so it must not vary with the compiler's own printer.

use super::nesting::{places, Place, KEYWORDS};
use super::{position_of, Grammar, Kind, Literal, Token};

pub(crate) fn text(tokens: &[Token]) -> String {
    let mut output = String::new();
    write(tokens, Grammar::Expression, &mut output);
    output
}

pub(crate) fn type_text(tokens: &[Token]) -> String {
    let mut output = String::new();
    write(tokens, Grammar::Type, &mut output);
    output
}

fn write(tokens: &[Token], grammar: Grammar, output: &mut String) {
    let places = places(tokens, grammar);
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && spaced(&tokens[index - 1], places[index - 1], token, places[index]) {
            output.push(' ');
        }
        match token.kind {
            Kind::Group => write_group(token, grammar, output),
            Kind::Literal if token.text.contains(char::is_control) => {
                output.push_str(&escaped(token));
            }
            _ => output.push_str(&token.text),
        }
    }
}

fn write_group(group: &Token, grammar: Grammar, output: &mut String) {
    let (open, close) = match group.text.as_str() {
        "(" => ("(", ")"),
        "[" => ("[", "]"),
        _ if group.inner.is_empty() => ("{", "}"),
        _ => ("{ ", " }"),
    };
    let inner = match group.inner.split_last() {
        // The comma of `(1,)` is what makes it a tuple.
        Some((last, rest))
            if last.is(",") && (open != "(" || position_of(rest, &[","]).is_some()) =>
        {
            rest
        }
        _ => &group.inner,
    };
    output.push_str(open);
    write(inner, grammar, output);
    output.push_str(close);
}

/// A literal that was written over several lines, on one.
fn escaped(token: &Token) -> String {
    match Literal::parse(token.alone()) {
        Some(Literal::Text(text)) => format!("{text:?}"),
        Some(Literal::Char(character)) => format!("{character:?}"),
        Some(Literal::Bytes(bytes)) => format!("b\"{}\"", bytes.escape_ascii()),
        _ => token.text.replace('\n', "\\n"),
    }
}

fn spaced(left: &Token, left_place: Place, right: &Token, right_place: Place) -> bool {
    if left.kind != Kind::Punct && right.kind != Kind::Punct {
        let is_call = right.is_any(&["(", "["]) && left.kind != Kind::Lifetime;
        return !is_call || left.is_any(&KEYWORDS);
    }
    let is_prefix = left_place.unary && left.is_any(&["&", "&&", "*", "-", "!"]);
    let is_shift = left.joint && left.is_any(&["<", ">"]) && right.is(&left.text);
    let is_assignment = left.joint && right.is("=");
    let tight_after = left_place.opens || left.is_any(&[".", "::", "#", "$", "..", "..="]);
    let tight_before = right_place.closes
        || right.is_any(&[",", ";", ".", "?", ":"])
        || !right_place.unary && (right_place.opens || right.is_any(&["::", "!", "..", "..="]));
    let is_call = right.is_any(&["(", "["]) && (left.is("!") || left.is(">") && left_place.closes);
    !(is_prefix || is_shift || is_assignment || tight_after || tight_before || is_call)
}

#[cfg(test)]
mod tests {
    use crate::syntax::{lex, text, type_text};

    #[test]
    fn formatted_source_is_printed_as_it_was_written() {
        for source in [
            "-1 - -x * !y",
            "1 << 30 >> a",
            "a < b && c > d",
            "&mut [1, 2][..n]",
            "(1,)",
            "vec![0; 4].as_slice()?.len() as u8",
            "HashMap::<u8, Vec<u8>>::new()",
            "<u8 as ::std::ops::Add>::add",
            "move |a: &'a u8, (b, _)| -> u8 { a | b }",
            "|| 0..=9",
            "Size { width: 1, ..Size::ZERO }",
            "if a { *b } else { &c }",
        ] {
            assert_eq!(text(&lex(source.parse().unwrap())), source);
        }
        for source in ["&'static [u8; 2]", "Box<dyn Fn(&str) -> Option<u8> + Send>", "*const T"] {
            assert_eq!(type_text(&lex(source.parse().unwrap())), source);
        }
    }

    #[test]
    fn text_is_one_line() {
        let source = "f(\n    r\"a\nb\",\n    b\"c\nd\",\n)";
        assert_eq!(text(&lex(source.parse().unwrap())), r#"f("a\nb", b"c\nd")"#);
    }
}
