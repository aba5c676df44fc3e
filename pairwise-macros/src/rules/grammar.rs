//! Parses conditions. They are Rust expressions, except that a type may follow `T ==`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{quote_spanned, ToTokens};
use syn::parse::ParseStream;
use syn::{Expr, Pat, Token, Type};

use crate::error::{error, Result};
use crate::suite::expected;
use crate::syntax::parse;
use crate::syntax::tokens::regroup;

/// Far beyond what anyone writes, and short of what the stack and the core can take.
const MAX_NESTING: usize = 64;
/// The name of a macro that is never expanded, and carries a type through syn's parser.
const TYPE_CARRIER: &str = "__pairwise_type";

/// A rule's condition, and the text after its `expected =`. `types` are the type parameters.
pub(super) fn rule(tokens: TokenStream, types: &[&str]) -> Result<(Expr, Option<String>)> {
    check_nesting(tokens.clone(), 0)?;
    let mut rule = |input: ParseStream<'_>| {
        let condition = input.parse()?;
        if input.parse::<Option<Token![,]>>()?.is_none() || input.is_empty() {
            return Ok((condition, None));
        }
        let rest: TokenStream = input.parse()?;
        let usage = |_| error(&rest, "a rule has one condition: join these with `&&` or `||`");
        Ok((condition, Some(parse::with(rest.clone(), &mut expected).map_err(usage)?)))
    };
    parse::with(if types.is_empty() { tokens } else { carry_types(tokens, types)? }, &mut rule)
}

fn check_nesting(tokens: TokenStream, depth: usize) -> Result<()> {
    let mut operators = 0;
    for tree in tokens {
        // Each of several prefixes is a level too.
        operators = if matches!(tree, TokenTree::Punct(_)) { operators + 1 } else { 0 };
        if depth + operators >= MAX_NESTING {
            let message =
                format!("a rule may nest {MAX_NESTING} levels deep: split it into several");
            return Err(error(&tree, &message));
        }
        if let TokenTree::Group(group) = tree {
            check_nesting(group.stream(), depth + 1)?;
        }
    }
    Ok(())
}

fn carry_types(tokens: TokenStream, types: &[&str]) -> Result<TokenStream> {
    let mut carry = |input: ParseStream<'_>| {
        let mut output = TokenStream::new();
        while !input.is_empty() {
            let mut tree: TokenTree = input.parse()?;
            if let TokenTree::Group(group) = &tree {
                tree =
                    regroup(group, group.delimiter(), carry_types(group.stream(), types)?).into();
            }
            tree.to_tokens(&mut output);
            let is_type =
                matches!(&tree, TokenTree::Ident(name) if types.iter().any(|it| name == it));
            if is_type && (input.peek(Token![==]) || input.peek(Token![!=])) {
                input.parse::<syn::BinOp>()?.to_tokens(&mut output);
                carried(input)?.to_tokens(&mut output);
            }
        }
        Ok(output)
    };
    parse::with(tokens, &mut carry)
}

/// Reads a type, as an expression.
pub(super) fn carried(input: ParseStream<'_>) -> Result<Expr> {
    let (span, ty) = (input.span(), input.parse::<Type>()?);
    let carrier = Ident::new(TYPE_CARRIER, span);
    parse::one(quote_spanned!(span=> #carrier!(#ty)))
}

pub(super) fn carries_a_type(expr: &Expr) -> bool {
    crate::syntax::tokens::has_word(expr, TYPE_CARRIER)
}

/// The tokens of `expr`, or of the type that it carries.
pub(super) fn written(expr: &Expr) -> TokenStream {
    match expr {
        Expr::Macro(it) if it.mac.path.is_ident(TYPE_CARRIER) => it.mac.tokens.clone(),
        _ => expr.to_token_stream(),
    }
}

/// One of the things between the `|` of a `matches!`.
pub(super) enum Alternative {
    Pattern(Pat),
    /// A listed value that no pattern can spell, such as `1 << 30`.
    Value(Expr),
}

/// What follows the first comma of a `matches!`: its alternatives and its guard.
pub(super) fn alternatives(
    input: ParseStream<'_>,
    of_types: bool,
) -> Result<(Vec<Alternative>, Option<Expr>)> {
    let mut alternatives = Vec::new();
    input.parse::<Option<Token![|]>>()?;
    loop {
        if of_types && !input.peek(Token![_]) {
            alternatives.push(Alternative::Value(carried(input)?));
        } else {
            alternatives.push(alternative(input)?);
        }
        if input.parse::<Option<Token![|]>>()?.is_none() {
            break;
        }
    }
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((alternatives, guard))
}

fn alternative(input: ParseStream<'_>) -> Result<Alternative> {
    let is_end = |input: ParseStream<'_>| {
        input.is_empty() || input.peek(Token![|]) || input.peek(Token![if]) || input.peek(Token![,])
    };
    let ahead = input.fork();
    if is_end(input) {
        return Err(input.error("a pattern is missing here"));
    } else if Pat::parse_single(&ahead).is_ok() && is_end(&ahead) {
        return Pat::parse_single(input).map(Alternative::Pattern);
    }
    let mut tokens = TokenStream::new();
    while !is_end(input) {
        input.parse::<TokenTree>()?.to_tokens(&mut tokens);
    }
    parse::one(tokens).map(Alternative::Value)
}
