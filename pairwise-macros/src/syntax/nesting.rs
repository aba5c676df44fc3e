//! The brackets that token trees do not show: `<generic, arguments>` and `|closure, parameters|`.

use super::{position_of, Kind, Token};

/// What the tokens are, which decides whether `<` opens generic arguments or compares.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Grammar {
    Expression,
    Type,
}

/// How a token stands among its neighbours.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// The brackets around it, counting the one that it is itself.
    pub(super) depth: usize,
    pub(super) opens: bool,
    pub(super) closes: bool,
    /// No operand comes before it, as with the first `-` of `-a - b`.
    pub(super) unary: bool,
}

/// Words after which an operand starts.
pub(super) const KEYWORDS: [&str; 13] = [
    "as", "async", "const", "dyn", "else", "if", "impl", "in", "match", "move", "mut", "return",
    "while",
];

pub(super) fn places(tokens: &[Token], grammar: Grammar) -> Vec<Place> {
    let mut places = Vec::with_capacity(tokens.len());
    let (mut angles, mut in_bars, mut after_operand) = (0, false, false);
    for (index, token) in tokens.iter().enumerate() {
        let mut place = Place { unary: !after_operand, ..Place::default() };
        let depth = angles + usize::from(in_bars);
        after_operand = match token.kind {
            Kind::Word => !token.is_any(&KEYWORDS),
            Kind::Group => index == 0 || !tokens[index - 1].is("#"),
            Kind::Literal | Kind::Lifetime => true,
            Kind::Punct if token.is("<") => {
                place.opens = grammar == Grammar::Type
                    || depth > 0
                    || opens_generics(tokens, index, place.unary);
                angles += usize::from(place.opens);
                false
            }
            Kind::Punct if token.is(">") && angles > 0 => {
                place.closes = true;
                angles -= 1;
                true
            }
            Kind::Punct if token.is("|") && (in_bars || place.unary) => {
                (place.opens, place.closes) = (!in_bars, in_bars);
                in_bars = !in_bars;
                false
            }
            Kind::Punct => token.is("?"),
        };
        place.depth = depth + usize::from(place.opens);
        places.push(place);
    }
    places
}

/// In an expression, generic arguments follow `::`, start a path, or belong to a type after `as`
/// or `->`.
fn opens_generics(tokens: &[Token], index: usize, unary: bool) -> bool {
    let Some(previous) = tokens[..index].last() else { return true };
    if unary {
        return !(previous.is("<") && previous.joint);
    }
    let shifts = tokens[index].joint && tokens.get(index + 1).is_some_and(|next| next.is("<"));
    let is_type = previous.is_camel_case() && (previous.text.len() > 2 || previous.is("Rc"))
        || index >= 2 && tokens[index - 2].is_any(&["->", "as", "dyn"]);
    is_type && !shifts && position_of(&tokens[index..], &[">"]).is_some()
}

/// The first of `wanted` that is outside all brackets.
pub(crate) fn find_outside(tokens: &[Token], wanted: &[&str], grammar: Grammar) -> Option<usize> {
    let places = places(tokens, grammar);
    (0..tokens.len()).find(|&index| places[index].depth == 0 && tokens[index].is_any(wanted))
}

/// The parts between each `separator` that is outside all brackets. The last may be followed by one.
pub(crate) fn split<'a>(
    tokens: &'a [Token],
    separator: &str,
    grammar: Grammar,
) -> Vec<&'a [Token]> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (index, place) in places(tokens, grammar).iter().enumerate() {
        // `&&x` and `|| x` start an operand.
        if place.depth == 0 && tokens[index].is(separator) && (separator == "," || !place.unary) {
            parts.push(&tokens[start..index]);
            start = index + 1;
        }
    }
    if start < tokens.len() || start > 0 && separator != "," {
        parts.push(&tokens[start..]);
    }
    parts
}
