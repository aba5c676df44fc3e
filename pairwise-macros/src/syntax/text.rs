//! Tokens as one line of source text, spaced much as rustfmt would. The compiler's own printer
//! changes between versions, and breaks lines. Nothing here decides more than where spaces go.

use pairwise_core::collect::IteratorExt;
use proc_macro2::{Delimiter, Literal, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Lit;

/// The keywords after which an operand starts.
const KEYWORDS: [&str; 13] = [
    "as", "async", "const", "dyn", "else", "if", "impl", "in", "match", "move", "mut", "return",
    "while",
];
const OPERATORS: [&str; 20] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "..", "..=", "<<", "+=", "-=", "*=",
    "/=", "%=", "^=", "&=", "|=",
];

pub(crate) fn text(tokens: &dyn ToTokens) -> String {
    let mut chunks = Vec::new();
    push_chunks(tokens.to_token_stream(), &mut chunks);
    join(&chunks)
}

/// A word, a literal, an operator or a whole group.
struct Chunk {
    text: String,
    is_punct: bool,
}

fn push_chunks(tokens: TokenStream, chunks: &mut Vec<Chunk>) {
    let mut is_joint = false;
    for tree in tokens {
        let text = match &tree {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                push_chunks(group.stream(), chunks);
                continue;
            }
            TokenTree::Group(group) => group_text(group.delimiter(), group.stream()),
            TokenTree::Literal(literal) => literal_text(literal),
            TokenTree::Punct(punct) => punct.as_char().to_string(),
            TokenTree::Ident(ident) => ident.to_string(),
        };
        let is_punct = matches!(tree, TokenTree::Punct(_));
        match chunks.last_mut().filter(|_| is_joint) {
            Some(last)
                if last.text == "'" || OPERATORS.contains(&&*(last.text.clone() + &text)) =>
            {
                (last.text, last.is_punct) = (last.text.clone() + &text, is_punct);
            }
            _ => chunks.push(Chunk { text, is_punct }),
        }
        is_joint = matches!(tree, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
    }
}

fn group_text(delimiter: Delimiter, tokens: TokenStream) -> String {
    let mut chunks = Vec::new();
    push_chunks(tokens, &mut chunks);
    // The comma of `(1,)` is what makes it a tuple.
    if chunks.last().is_some_and(|last| last.text == ",")
        && (delimiter != Delimiter::Parenthesis
            || chunks.iter().count_where(|chunk| chunk.text == ",") > 1)
    {
        chunks.pop();
    }
    match delimiter {
        Delimiter::Brace if chunks.is_empty() => "{}".to_owned(),
        Delimiter::Brace => format!("{{ {} }}", join(&chunks)),
        Delimiter::Bracket => format!("[{}]", join(&chunks)),
        _ => format!("({})", join(&chunks)),
    }
}

fn literal_text(literal: &Literal) -> String {
    let text = literal.to_string();
    if !text.contains(char::is_control) {
        return text;
    }
    match Lit::new(literal.clone()) {
        Lit::Str(it) => format!("{:?}", it.value()),
        Lit::Char(it) => format!("{:?}", it.value()),
        Lit::ByteStr(it) => format!("b\"{}\"", it.value().escape_ascii()),
        _ => text.replace('\n', "\\n"),
    }
}

fn join(chunks: &[Chunk]) -> String {
    let mut output = String::new();
    let (mut angles, mut in_bars, mut after_operand, mut glued) = (0, false, false, true);
    for (index, Chunk { text, is_punct }) in chunks.iter().enumerate() {
        let previous = chunks.get(index.wrapping_sub(1)).map_or("", |chunk| &chunk.text);
        // Whether it touches what is before it and what is after it, and whether it ends an operand.
        let (before, after, ends) = match text.as_str() {
            _ if !is_punct => {
                let is_call = after_operand && !previous.starts_with('\'');
                let ends = previous != "#" && !KEYWORDS.contains(&text.as_str());
                (is_call && text.starts_with(['(', '[']), false, ends)
            }
            "<" if is_closed(&chunks[index..]) => {
                angles += 1;
                (after_operand, true, false)
            }
            ">" if angles > 0 => {
                angles -= 1;
                (true, false, true)
            }
            ">" | ">=" => (previous == ">" && !after_operand, false, false),
            "=" => (previous == "<<", false, false),
            "|" if in_bars || !after_operand => {
                in_bars = !in_bars;
                (!in_bars, in_bars, false)
            }
            "," | ";" | ":" => (true, false, false),
            "?" => (after_operand, !after_operand, after_operand),
            "." | "::" | "!" | ".." | "..=" => (after_operand, true, false),
            "#" | "$" => (false, true, false),
            "&" | "&&" | "*" | "-" => (false, !after_operand, false),
            _ => (false, false, false),
        };
        if !before && !glued {
            output.push(' ');
        }
        output.push_str(text);
        (glued, after_operand) = (after, ends);
    }
    output
}

/// Whether the `<` that starts `chunks` has a `>`, with nothing between that no type could hold.
fn is_closed(chunks: &[Chunk]) -> bool {
    let mut depth = 0;
    for chunk in chunks {
        match chunk.text.as_str() {
            "<" => depth += 1,
            ">" if depth == 1 => return true,
            ">" => depth -= 1,
            "&&" | "||" | "==" | "!=" | ";" | "|" | "." | "-" => break,
            _ => {}
        }
    }
    false
}

/// The segments of `path`, without their arguments.
pub(crate) fn path_names(path: &syn::Path) -> Vec<String> {
    path.segments.iter().map_to_vec(|segment| segment.ident.to_string())
}

/// `Safari` and `V2` are, and `MAX` and `new` are not. This has a say in how a value is worded, and
/// in nothing that runs.
pub(crate) fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && (word.len() <= 2 || word.contains(char::is_lowercase))
}

#[cfg(test)]
mod tests {
    fn text(source: &str) -> String {
        super::text(&source.parse::<proc_macro2::TokenStream>().unwrap())
    }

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
            "&'static [u8; 2]",
            "Box<dyn Fn(&str) -> Option<u8> + Send>",
            "*const T",
        ] {
            assert_eq!(text(source), source);
        }
    }

    #[test]
    fn text_is_one_line() {
        assert_eq!(text("f(\n    r\"a\nb\",\n    b\"c\nd\",\n)"), r#"f("a\nb", b"c\nd")"#);
    }
}
