//! Searching and changing tokens at any depth, which reaches into the arguments of macros too.

use pairwise_core::collect::{IteratorExt, VecExt};
use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::Expr;

use super::parse;

/// Whether `test` is true at some token. It is given those of that token's group, and its index.
pub(crate) fn any(
    tokens: &dyn ToTokens,
    test: &mut dyn FnMut(&[TokenTree], usize) -> bool,
) -> bool {
    let trees = tokens.to_token_stream().into_iter().collect_vec();
    (0..trees.len()).any(|index| {
        test(&trees, index)
            || matches!(&trees[index], TokenTree::Group(group) if any(&group.stream(), test))
    })
}

/// Lets `edit` change the tokens of each group, innermost first, and say whether it did. It is also
/// told how many inline modules are around them. Groups in which nothing changes are not rebuilt.
pub(crate) fn rewrite(
    tokens: &TokenStream,
    edit: &dyn Fn(&mut Vec<TokenTree>, usize) -> bool,
) -> TokenStream {
    rewritten(tokens.clone(), 0, edit).unwrap_or_else(|| tokens.clone())
}

fn rewritten(
    tokens: TokenStream,
    modules: usize,
    edit: &dyn Fn(&mut Vec<TokenTree>, usize) -> bool,
) -> Option<TokenStream> {
    let mut trees = tokens.into_iter().collect_vec();
    let mut changed = false;
    for index in 0..trees.len() {
        let TokenTree::Group(group) = &trees[index] else { continue };
        let is_module = index >= 2 && is_word(trees.get(index - 2), "mod");
        if let Some(inner) = rewritten(group.stream(), modules + usize::from(is_module), edit) {
            (trees[index], changed) = (regroup(group, group.delimiter(), inner).into(), true);
        }
    }
    (edit(&mut trees, modules) || changed).then(|| TokenStream::from_iter(trees))
}

/// One after the other.
pub(crate) fn joined(parts: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let mut all = TokenStream::new();
    for part in parts {
        all.extend(part);
    }
    all
}

/// A group in the place of `old`.
pub(crate) fn regroup(old: &Group, delimiter: Delimiter, inner: TokenStream) -> Group {
    let mut group = Group::new(delimiter, inner);
    group.set_span(old.span());
    group
}

pub(crate) fn is_word(tree: Option<&TokenTree>, word: &str) -> bool {
    matches!(tree, Some(TokenTree::Ident(ident)) if ident == word)
}

pub(crate) fn is_punct(tree: Option<&TokenTree>, character: char) -> bool {
    matches!(tree, Some(TokenTree::Punct(punct)) if punct.as_char() == character)
}

/// Whether `::` starts at `index`.
pub(crate) fn is_separator(trees: &[TokenTree], index: usize) -> bool {
    matches!(trees.get(index), Some(TokenTree::Punct(it)) if it.as_char() == ':' && it.spacing() == Spacing::Joint)
        && is_punct(trees.get(index + 1), ':')
}

/// Whether the word at `index` goes on from a path or an expression, or is a lifetime.
pub(crate) fn is_continuation(trees: &[TokenTree], index: usize) -> bool {
    let before = |distance| trees.get(index.wrapping_sub(distance));
    is_punct(before(1), '.') && !is_punct(before(2), '.')
        || is_punct(before(1), '\'')
        || index >= 2 && is_separator(trees, index - 2)
}

pub(crate) fn has_word(tokens: &dyn ToTokens, word: &str) -> bool {
    any(tokens, &mut |trees, index| is_word(trees.get(index), word))
}

pub(crate) fn has_punct(tokens: &dyn ToTokens, character: char) -> bool {
    any(tokens, &mut |trees, index| is_punct(trees.get(index), character))
}

/// The variables and generic parameters that `tokens` may use, in code or in a format string.
pub(crate) fn used_names(tokens: &dyn ToTokens) -> Vec<String> {
    let mut names = Vec::new();
    any(tokens, &mut |trees, index| {
        let is_field = || is_punct(trees.get(index + 1), ':') && !is_separator(trees, index + 1);
        match &trees[index] {
            TokenTree::Ident(word) if !is_continuation(trees, index) && !is_field() => {
                names.push(word.unraw().to_string());
            }
            TokenTree::Literal(literal) => {
                for braced in literal.to_string().split('{').skip(1) {
                    let inside = braced.split('}').next().unwrap_or_default();
                    names.push_all(inside.split([':', '.', '$', '<', '^', '>']).map(str::to_owned));
                }
            }
            _ => {}
        }
        false
    });
    names
}

pub(crate) fn is_among(name: &Ident, names: &[String]) -> bool {
    !names.is_empty() && names.contains(&name.unraw().to_string())
}

/// The compiler forgets a `$fragment`'s invisible brackets once a macro has handled them, so
/// `$sum * 2` needs real ones. Any other fragment is opened.
pub(crate) fn close_fragments(tokens: &TokenStream) -> TokenStream {
    rewrite(tokens, &|trees, _| {
        let mut changed = false;
        for index in (0..trees.len()).rev() {
            let TokenTree::Group(group) = &trees[index] else { continue };
            if group.delimiter() != Delimiter::None {
                continue;
            }
            let is_end = |tree| is_punct(tree, ',') || tree.is_none();
            let is_alone = is_end(trees.get(index.wrapping_sub(1))) && is_end(trees.get(index + 1));
            let mut inner = group.stream();
            if !is_alone && parse::one(inner.clone()).is_ok_and(|expr| has_operator(&expr)) {
                inner = regroup(group, Delimiter::Parenthesis, inner).into_token_stream();
            }
            let rest = trees.split_off(index + 1);
            trees.pop();
            trees.push_all(inner);
            trees.push_all(rest);
            changed = true;
        }
        changed
    })
}

fn has_operator(expr: &Expr) -> bool {
    use Expr::{Binary, Cast, Closure, Lit, Range, Reference, Unary};
    matches!(expr, Binary(_) | Cast(_) | Closure(_) | Range(_) | Reference(_) | Unary(_))
        || matches!(expr, Lit(it) if it.to_token_stream().to_string().starts_with('-'))
}

/// `expr` without the brackets that only group it.
pub(crate) fn ungrouped(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => ungrouped(&inner.expr),
        Expr::Group(inner) => ungrouped(&inner.expr),
        _ => expr,
    }
}
