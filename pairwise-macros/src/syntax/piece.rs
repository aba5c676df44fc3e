//! A pattern or an expression, taken apart into its fields.

use pairwise_core::collect::IteratorExt;
use quote::ToTokens;
use syn::{Expr, Pat, Path};

use super::punctuated::PunctuatedExt;
use super::text::text;
use super::tokens::ungrouped;

#[derive(Clone, Copy)]
pub(crate) enum Piece<'a> {
    Pattern(&'a Pat),
    Value(&'a Expr),
}

/// A struct, a variant with fields, a tuple or an array.
pub(crate) struct Compound<'a> {
    pub(crate) path: Option<&'a Path>,
    /// Each piece, and between braces its name.
    parts: Vec<(Option<String>, Piece<'a>)>,
    /// Whether it has braces with a `..` in them.
    has_rest: bool,
}

impl<'a> Piece<'a> {
    pub(crate) fn tokens(self) -> &'a dyn ToTokens {
        match self {
            Piece::Pattern(it) => it,
            Piece::Value(it) => it,
        }
    }

    pub(crate) fn pattern(self) -> Option<&'a Pat> {
        let Piece::Pattern(pattern) = self else { return None };
        Some(pattern)
    }

    pub(crate) fn compound(self) -> Option<Compound<'a>> {
        let pattern = |it| (None, Piece::Pattern(it));
        let value = |it| (None, Piece::Value(it));
        let (path, parts, has_rest) = match self {
            Piece::Pattern(Pat::Tuple(it)) => (None, it.elems.mapped(pattern), false),
            Piece::Pattern(Pat::Slice(it)) => (None, it.elems.mapped(pattern), false),
            Piece::Pattern(Pat::TupleStruct(it)) => {
                (Some(&it.path), it.elems.mapped(pattern), false)
            }
            Piece::Pattern(Pat::Struct(it)) => {
                let parts =
                    it.fields.mapped(|it| (Some(text(&it.member)), Piece::Pattern(&it.pat)));
                (Some(&it.path), parts, it.rest.is_some())
            }
            Piece::Pattern(_) => return None,
            Piece::Value(expr) => match ungrouped(expr) {
                Expr::Tuple(it) => (None, it.elems.mapped(value), false),
                Expr::Array(it) => (None, it.elems.mapped(value), false),
                Expr::Call(it) => {
                    let Expr::Path(function) = &*it.func else { return None };
                    (Some(&function.path), it.args.mapped(value), false)
                }
                Expr::Struct(it) if it.rest.is_none() => {
                    let parts =
                        it.fields.mapped(|it| (Some(text(&it.member)), Piece::Value(&it.expr)));
                    (Some(&it.path), parts, it.dot2_token.is_some())
                }
                _ => return None,
            },
        };
        Some(Compound { path, parts, has_rest })
    }
}

impl<'a> Compound<'a> {
    /// Its pieces, each with the name or the position of its field. `None` unless it speaks of
    /// `count` fields.
    pub(crate) fn fields(&self, count: usize) -> Option<Vec<(String, Piece<'a>)>> {
        let is_rest = |(name, piece): &(Option<String>, Piece)| {
            name.is_none() && text(piece.tokens()) == ".."
        };
        let rest =
            self.parts.iter().position(is_rest).or(self.has_rest.then_some(self.parts.len()));
        let mut fields = Vec::new();
        for (part, index) in pair_up(self.parts.len() + usize::from(self.has_rest), rest, count)? {
            let (name, piece) = &self.parts[part];
            fields.push((name.clone().unwrap_or(index.to_string()), *piece));
        }
        Some(fields)
    }
}

/// The index of each pattern with that of its element. The pattern at `rest` stands for any number.
pub(crate) fn pair_up(
    patterns: usize,
    rest: Option<usize>,
    elements: usize,
) -> Option<Vec<(usize, usize)>> {
    let fits = if rest.is_some() { patterns <= elements + 1 } else { patterns == elements };
    let element = |pattern: usize| match rest {
        Some(rest) if pattern > rest => elements - (patterns - pattern),
        _ => pattern,
    };
    let named = (0..patterns).filter(|&pattern| Some(pattern) != rest);
    fits.then(|| named.map_to_vec(|pattern| (pattern, element(pattern))))
}
