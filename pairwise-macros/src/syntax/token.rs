//! Token trees in a form that is cheap to inspect, with operators whole and `macro_rules!`
//! fragments opened.

use std::ops::Deref;
use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};

/// `<<` and `>>` stay two tokens, since each half may open or close generic arguments.
const OPERATORS: [&str; 11] = ["::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "..", "..="];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Word,
    Lifetime,
    Literal,
    Punct,
    Group,
}

#[derive(Clone)]
pub(crate) struct Token(Rc<TokenData>);

pub(crate) struct TokenData {
    pub(crate) kind: Kind,
    /// For a group, its opening delimiter.
    pub(crate) text: String,
    /// What a group holds.
    pub(crate) inner: Vec<Token>,
    /// Whether punctuation follows with no space between.
    pub(crate) joint: bool,
    trees: Vec<TokenTree>,
}

impl Deref for Token {
    type Target = TokenData;

    fn deref(&self) -> &TokenData {
        &self.0
    }
}

impl Token {
    fn new(kind: Kind, text: String, inner: Vec<Token>, tree: TokenTree) -> Self {
        let joint = matches!(&tree, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
        Token(Rc::new(TokenData { kind, text, inner, joint, trees: vec![tree] }))
    }

    pub(crate) fn word(text: &str, span: Span) -> Self {
        Token::new(Kind::Word, text.to_owned(), Vec::new(), Ident::new(text, span).into())
    }

    pub(crate) fn parenthesized(inner: Vec<Token>) -> Self {
        let group = Group::new(Delimiter::Parenthesis, stream(&inner));
        Token::new(Kind::Group, "(".to_owned(), inner, group.into())
    }

    /// This group, around other contents.
    pub(crate) fn with_inner(&self, inner: Vec<Token>) -> Self {
        let TokenTree::Group(old) = self.tree() else { return self.clone() };
        let mut group = Group::new(old.delimiter(), stream(&inner));
        group.set_span(old.span());
        Token::new(Kind::Group, self.text.clone(), inner, group.into())
    }

    pub(crate) fn is(&self, text: &str) -> bool {
        self.0.text == text
    }

    pub(crate) fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&self.0.text.as_str())
    }

    /// Whether this is spelt like a type or a variant, as opposed to a function or a constant.
    pub(crate) fn is_camel_case(&self) -> bool {
        let text = &self.0.text;
        self.kind == Kind::Word
            && text.starts_with(char::is_uppercase)
            && (text.len() <= 2 || text.contains(char::is_lowercase))
    }

    /// A word without its `r#`.
    pub(crate) fn unraw(&self) -> &str {
        self.text.strip_prefix("r#").unwrap_or(&self.text)
    }

    pub(crate) fn tree(&self) -> &TokenTree {
        &self.trees[0]
    }

    pub(crate) fn span(&self) -> Span {
        self.tree().span()
    }

    pub(crate) fn alone(&self) -> &[Token] {
        std::slice::from_ref(self)
    }

    /// Takes in `next` if the two are one operator or one lifetime.
    fn absorb(&mut self, next: &Token) -> bool {
        let Some(this) = Rc::get_mut(&mut self.0).filter(|this| this.joint) else { return false };
        let text = this.text.clone() + &next.text;
        if this.text == "'" {
            this.kind = Kind::Lifetime;
        } else if !OPERATORS.contains(&text.as_str()) {
            return false;
        }
        (this.text, this.joint) = (text, next.joint);
        this.trees.push(next.tree().clone());
        true
    }
}

impl ToTokens for Token {
    fn to_tokens(&self, output: &mut TokenStream) {
        for tree in &self.0.trees {
            output.append(tree.clone());
        }
    }
}

pub(crate) fn stream(tokens: &[Token]) -> TokenStream {
    let mut output = TokenStream::new();
    for token in tokens {
        token.to_tokens(&mut output);
    }
    output
}

pub(crate) fn lex(input: TokenStream) -> Vec<Token> {
    lex_trees(input.into_iter().collect())
}

pub(super) fn lex_trees(trees: Vec<TokenTree>) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity(trees.len());
    let mut trees = trees.into_iter();
    while let Some(tree) = trees.next() {
        let (kind, text, inner) = match &tree {
            TokenTree::Ident(ident) => (Kind::Word, ident.to_string(), Vec::new()),
            TokenTree::Literal(literal) => (Kind::Literal, literal.to_string(), Vec::new()),
            TokenTree::Punct(punct) => (Kind::Punct, punct.as_char().to_string(), Vec::new()),
            TokenTree::Group(group) => {
                let inner = lex(group.stream());
                let opening = match group.delimiter() {
                    Delimiter::Parenthesis => "(",
                    Delimiter::Bracket => "[",
                    Delimiter::Brace => "{",
                    Delimiter::None => {
                        open_fragment(inner, &mut tokens, trees.as_slice().first());
                        continue;
                    }
                };
                (Kind::Group, opening.to_owned(), inner)
            }
        };
        let token = Token::new(kind, text, inner, tree);
        if !tokens.last_mut().is_some_and(|last| last.absorb(&token)) {
            tokens.push(token);
        }
    }
    tokens
}

/// Appends what a `$fragment` stands for. The compiler forgets a fragment's invisible brackets once
/// a macro has handled them, so `$sum * 2` needs real ones.
fn open_fragment(fragment: Vec<Token>, tokens: &mut Vec<Token>, next: Option<&TokenTree>) {
    let starts_element = tokens.last().is_none_or(|last| last.is_any(&[",", ":", "=", "[", "->"]));
    let ends_element = match next {
        Some(TokenTree::Punct(punct)) => matches!(punct.as_char(), ',' | ';'),
        other => other.is_none(),
    };
    let depths = super::nesting::places(&fragment, super::Grammar::Expression);
    let has_operator = fragment.iter().zip(&depths).any(|(token, place)| {
        let joins_a_path = token.is_any(&["::", "."]) || token.is("!") && !place.unary;
        place.depth == 0 && (token.is("as") || token.kind == Kind::Punct && !joins_a_path)
    });
    if (has_operator || fragment.first().is_some_and(|first| first.is_any(&["|", "move"])))
        && !(starts_element && ends_element)
    {
        tokens.push(Token::parenthesized(fragment));
    } else {
        tokens.extend(fragment);
    }
}

/// `tokens` without the parentheses that only group them.
pub(crate) fn peel(mut tokens: &[Token]) -> &[Token] {
    while let [group] = tokens {
        let is_tuple =
            || super::find_outside(&group.inner, &[","], super::Grammar::Expression).is_some();
        if !group.is("(") || group.inner.is_empty() || is_tuple() {
            break;
        }
        tokens = &group.inner;
    }
    tokens
}

/// Where one of `wanted` first stands in `tokens`, leaving groups closed.
pub(crate) fn position_of(tokens: &[Token], wanted: &[&str]) -> Option<usize> {
    tokens.iter().position(|token| token.is_any(wanted))
}

/// Whether one of `wanted` stands in `tokens`, at any depth.
pub(crate) fn holds(tokens: &[Token], wanted: &[&str]) -> bool {
    any_token(tokens, &|token| token.is_any(wanted))
}

/// Whether `test` holds for a token at any depth.
pub(crate) fn any_token(tokens: &[Token], test: &dyn Fn(&Token) -> bool) -> bool {
    tokens.iter().any(|token| test(token) || any_token(&token.inner, test))
}

/// Whether `tokens` are like `a::b::C`.
pub(crate) fn is_path(tokens: &[Token]) -> bool {
    !tokens.is_empty()
        && tokens.iter().rev().enumerate().all(|(index, token)| match index % 2 {
            0 => token.kind == Kind::Word,
            _ => token.is("::"),
        })
}

/// Whether `tokens` may use the variable or generic `name`, in code or in a format string.
pub(crate) fn mentions(tokens: &[Token], name: &Token) -> bool {
    tokens.iter().enumerate().any(|(index, token)| match token.kind {
        Kind::Word => {
            token.is(&name.text) && (index == 0 || !tokens[index - 1].is_any(&[".", "::"]))
        }
        Kind::Literal => {
            let name = name.unraw();
            token.text.contains('{')
                && [format!("{{{name}"), format!("{name}$")]
                    .iter()
                    .any(|use_| token.text.contains(use_))
        }
        _ => mentions(&token.inner, name),
    })
}
