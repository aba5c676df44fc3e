//! A function's signature in parts. The compiler has parsed the item before any macro sees it.

use proc_macro2::{Span, TokenStream, TokenTree};

use super::nesting::places;
use super::token::lex_trees;
use super::{find_outside, position_of, split, take_attributes, Attribute, Grammar, Kind, Token};
use crate::error::{error, Result};

pub(crate) struct Function {
    pub(crate) attributes: Vec<Attribute>,
    /// The visibility, `async` and the like.
    pub(crate) qualifiers: Vec<Token>,
    pub(crate) keyword: Token,
    pub(crate) name: Token,
    pub(crate) generics: Vec<Generic>,
    pub(crate) parentheses: Token,
    pub(crate) arguments: Vec<Argument>,
    /// The return type and the `where` clause.
    pub(crate) ending: Vec<Token>,
    /// Never opened: a long body costs the macro nothing.
    pub(crate) body: TokenTree,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum GenericKind {
    Lifetime,
    Type,
    Const,
}

pub(crate) struct Generic {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) kind: GenericKind,
    pub(crate) name: Token,
    /// From the name, or `const`, to the end of the bounds.
    pub(crate) declaration: Vec<Token>,
}

pub(crate) struct Argument {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) pattern: Vec<Token>,
    pub(crate) colon: Token,
    pub(crate) ty: Vec<Token>,
}

impl Function {
    pub(crate) fn parse(item: TokenStream) -> Result<Function> {
        let misplaced = || {
            let message = "`#[pairwise_test]` belongs on a function with a body";
            syn::Error::new(Span::call_site(), message)
        };
        let mut trees: Vec<TokenTree> = item.into_iter().collect();
        let Some(body @ TokenTree::Group(_)) = trees.pop() else { return Err(misplaced()) };
        let tokens = lex_trees(trees);
        let (attributes, rest) = take_attributes(&tokens);
        let start = position_of(rest, &["fn"]).ok_or_else(misplaced)?;
        let (qualifiers, [keyword, name, rest @ ..]) = rest.split_at(start) else {
            return Err(misplaced());
        };
        let (generics, [parentheses, ending @ ..]) = take_generics(rest) else {
            return Err(misplaced());
        };
        let mut arguments = Vec::new();
        for tokens in split(&parentheses.inner, ",", Grammar::Type) {
            arguments.push(Argument::parse(tokens)?);
        }
        Ok(Function {
            attributes,
            qualifiers: qualifiers.to_vec(),
            keyword: keyword.clone(),
            name: name.clone(),
            generics,
            parentheses: parentheses.clone(),
            arguments,
            ending: ending.to_vec(),
            body,
        })
    }

    pub(crate) fn qualifier(&self, word: &str) -> Option<&Token> {
        self.qualifiers.iter().find(|token| token.is(word))
    }

    pub(crate) fn has_return_type(&self) -> bool {
        self.ending.first().is_some_and(|token| token.is("->"))
    }
}

/// Splits `<...>` off the front of `tokens`, if it is there.
pub(crate) fn take_generics(tokens: &[Token]) -> (Vec<Generic>, &[Token]) {
    let places = places(tokens, Grammar::Type);
    let end = places.iter().position(|place| place.depth == 0).unwrap_or(tokens.len());
    let [_, list @ .., _] = &tokens[..end] else { return (Vec::new(), tokens) };
    let mut generics = Vec::new();
    for tokens in split(list, ",", Grammar::Type) {
        let (attributes, declaration) = take_attributes(tokens);
        let default = find_outside(declaration, &["="], Grammar::Type);
        let declaration = declaration[..default.unwrap_or(declaration.len())].to_vec();
        let (kind, name) = match declaration.as_slice() {
            [keyword, name, ..] if keyword.is("const") => (GenericKind::Const, name),
            [name, ..] if name.kind == Kind::Lifetime => (GenericKind::Lifetime, name),
            [name, ..] => (GenericKind::Type, name),
            [] => continue,
        };
        generics.push(Generic { attributes, kind, name: name.clone(), declaration });
    }
    (generics, &tokens[end..])
}

impl Generic {
    /// The bounds of a type, or the type of a constant.
    pub(crate) fn after_colon(&self) -> &[Token] {
        let colon = position_of(&self.declaration, &[":"]);
        colon.map_or(&[], |colon| &self.declaration[colon + 1..])
    }
}

impl Argument {
    fn parse(tokens: &[Token]) -> Result<Argument> {
        let (attributes, rest) = take_attributes(tokens);
        let Some(colon) = position_of(rest, &[":"]) else {
            return Err(error(rest, "a test takes no `self`: make this a free function"));
        };
        let (pattern, ty) = (rest[..colon].to_vec(), rest[colon + 1..].to_vec());
        Ok(Argument { attributes, pattern, colon: rest[colon].clone(), ty })
    }

    /// The name, unless the pattern is `_` or takes the value apart.
    pub(crate) fn name(&self) -> Option<&Token> {
        let (name, modifiers) = self.pattern.split_last()?;
        let is_binding = name.kind == Kind::Word && !name.is("_");
        (is_binding && modifiers.iter().all(|token| token.is_any(&["mut", "ref"]))).then_some(name)
    }
}
