//! One value in the words of a name.

use pairwise_core::collect::IteratorExt;
use pairwise_report::names::{push_flag, push_identifier, push_text};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::Lit;

use crate::syntax::{is_capitalised, tokens};
use crate::values::{Constant, Value};

/// `name` is the parameter's, for the values that say too little alone.
pub(super) fn slug(name: &str, value: &Value) -> String {
    let mut slug = String::new();
    match (&value.label, value.literal()) {
        (Some(label), _) => push_text(label, &mut slug),
        (_, Some(Constant::Bool(truth))) => push_flag(name, *truth, &mut slug),
        _ => {
            // A derived enum is named as in the text, whatever path leads to it.
            let tokens: TokenStream = value.text.parse().unwrap_or_default();
            let is_telling = tokens::any(&tokens, &mut |trees, index| match &trees[index] {
                TokenTree::Ident(it) => {
                    !matches!(&*it.to_string(), "true" | "false" | "None" | "Some")
                }
                TokenTree::Literal(it) => it.to_string().ends_with(['"', '\'', '#']),
                _ => false,
            });
            if !is_telling {
                push_identifier(name, &mut slug);
            }
            push_tokens(tokens, &mut slug);
        }
    }
    slug
}

fn push_tokens(tokens: TokenStream, slug: &mut String) {
    let trees = tokens.into_iter().collect_vec();
    for (index, tree) in trees.iter().enumerate() {
        match tree {
            TokenTree::Ident(_) if index > 0 && tokens::is_punct(trees.get(index - 1), '\'') => {}
            TokenTree::Ident(word) => {
                let word = word.to_string();
                let is_root = matches!(&*word, "crate" | "super" | "self" | "std" | "core");
                // `Browser::Safari` is told by its end, and `String::new` or `u8::MAX` is not.
                let qualifies = tokens::is_separator(&trees, index + 1)
                    && (is_root
                        || trees.get(index + 3).is_some_and(|it| is_capitalised(&it.to_string())));
                if !qualifies {
                    push_identifier(word.trim_start_matches("r#"), slug);
                }
            }
            TokenTree::Literal(literal) => {
                let text = match Lit::new(literal.clone()) {
                    Lit::Str(it) => it.value(),
                    Lit::Char(it) => it.value().to_string(),
                    Lit::Byte(it) => char::from(it.value()).to_string(),
                    Lit::ByteStr(it) => String::from_utf8_lossy(&it.value()).into_owned(),
                    _ => literal.to_string(),
                };
                push_text(&text, slug);
            }
            TokenTree::Group(it)
                if it.delimiter() == Delimiter::Bracket && it.stream().is_empty() =>
            {
                slug.push_str("_empty");
            }
            TokenTree::Group(it) => push_tokens(it.stream(), slug),
            TokenTree::Punct(it)
                if it.as_char() == '-' && !tokens::is_punct(trees.get(index + 1), '>') =>
            {
                slug.push_str("_minus");
            }
            TokenTree::Punct(_) => {}
        }
    }
}
