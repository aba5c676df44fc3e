//! Puts a probe on each atomic condition and each pattern that can fail to match.
//!
//! Every `&&`, `||`, `let` and scrutinee stays where it is, so that order, short circuits and the
//! lives of temporaries do too. Each probe has its own static, so a `#[cfg]` removes both.

use std::mem;

use pairwise_core::collect::VecExt;
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use syn::visit_mut::{self, VisitMut};
use syn::{token, Attribute, BinOp, Block, Expr, ExprBlock, Item, Meta, Pat, Stmt, UnOp};

use super::text::text;
use crate::syntax::tokens::ungrouped;

/// The runner's macro, which holds a probe's code.
pub(super) const MACRO: &str = "__pairwise_probe";

const TEST_ATTRIBUTES: [&str; 4] = ["test", "pairwise_test", "rstest", "test_case"];
/// Macros whose value is the same in every run, or that have none.
const FIXED_MACROS: [&str; 5] = ["cfg", "panic", "todo", "unimplemented", "unreachable"];

pub(super) struct Prober {
    crate_path: TokenStream,
    /// The place of the first probe, which tells this item from others.
    first: Option<TokenStream>,
    branches: usize,
}

/// What a probe says of the code that it watches.
struct ProbeSite {
    text: String,
    /// File, line and column.
    at: TokenStream,
    /// The same for the arms of one `match`, and for the two sides of one pattern.
    branch: usize,
}

impl Prober {
    pub(super) fn new(crate_path: TokenStream) -> Self {
        Prober { crate_path, first: None, branches: 0 }
    }

    pub(super) fn probe(&mut self, item: &mut Item) {
        visit_mut::visit_item_mut(self, item);
    }

    /// The place of a new branch.
    fn place(&mut self, code: &dyn ToTokens) -> ProbeSite {
        self.branches += 1;
        let tokens = code.to_token_stream();
        let span = start(tokens.clone()).unwrap();
        let (file, line, column) = (span.file(), span.line(), span.column());
        let at = quote!((#file, #line, #column));
        self.first.get_or_insert_with(|| at.clone());
        ProbeSite { text: text(tokens), at, branch: self.branches }
    }

    /// A block that notes that `side`, a variant of the runner's `Side`, was reached.
    fn mark(&self, side: &str, place: &ProbeSite) -> TokenStream {
        let [name, side] = [MACRO, side].map(|name| Ident::new(name, Span::call_site()));
        let (crate_path, item) = (&self.crate_path, &self.first);
        let ProbeSite { text, at, branch } = place;
        quote!(#crate_path::__private::#name!(#side, #text, #at, #item, #branch))
    }

    fn statement(&self, side: &str, place: &ProbeSite) -> Stmt {
        Stmt::Expr(Expr::Verbatim(self.mark(side, place)), Some(token::Semi::default()))
    }

    /// Probes the atoms of `expr`, which is a `bool`.
    fn condition(&mut self, expr: &mut Expr) {
        if !is_compound(expr) {
            return self.atom(expr, &quote!());
        }
        match expr {
            Expr::Binary(binary) => {
                self.operand(&mut binary.left);
                let is_call = matches!(
                    ungrouped(&binary.right),
                    Expr::Call(_) | Expr::MethodCall(_) | Expr::Macro(_) | Expr::Await(_)
                );
                // In `ok || fail()`, a probe that plainly follows the call is unreachable code.
                if is_call {
                    self.atom(&mut binary.right, &quote!(true &&));
                } else {
                    self.operand(&mut binary.right);
                }
            }
            Expr::Paren(inner) => {
                // They may be there for a struct literal, and would now be called unnecessary.
                inner.paren_token = token::Paren(Span::call_site());
                self.condition(&mut inner.expr);
            }
            Expr::Group(inner) => self.condition(&mut inner.expr),
            Expr::Unary(not) => self.condition(&mut not.expr),
            _ => {}
        }
    }

    fn operand(&mut self, expr: &mut Expr) {
        if !matches!(expr, Expr::Let(_)) {
            return self.condition(expr);
        }
        // No code runs just when a `let` in a chain fails, so only its match is seen.
        let place = self.place(expr);
        self.visit_expr_mut(expr);
        let matched = self.mark("Matched", &place);
        *expr = Expr::Verbatim(quote!(#expr && { #matched; true }));
    }

    /// The probes are joined by operators alone. These become jumps even unoptimised, and let the
    /// compiler still see that a constant condition guards a division.
    fn atom(&mut self, expr: &mut Expr, lead: &TokenStream) {
        let place = can_vary(expr).then(|| self.place(ungrouped(expr)));
        self.visit_expr_mut(expr);
        if let Some(place) = place {
            let (yes, no) = (self.mark("True", &place), self.mark("False", &place));
            let atom = ungrouped(expr);
            *expr = Expr::Verbatim(quote!((#lead (#atom) && { #yes; true } || { #no; false })));
        }
    }

    /// Makes `expr` a block that starts with `probe`. The block's edition decides when temporaries
    /// are dropped, so `at` must be one of the user's tokens.
    fn prefix(expr: &mut Expr, probe: Stmt, at: Span) {
        let mut body = mem::replace(expr, Expr::PLACEHOLDER);
        if let Expr::Paren(inner) = &mut body {
            inner.paren_token = token::Paren(Span::call_site());
        }
        match &mut body {
            Expr::Block(inner) => inner.block.stmts.insert(0, probe),
            _ => body = block(vec![probe, Stmt::Expr(body, None)], at),
        }
        *expr = body;
    }
}

impl VisitMut for Prober {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Binary(binary) if is_lazy(&binary.op) => self.condition(expr),
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_expr_if_mut(&mut self, choice: &mut syn::ExprIf) {
        let pattern = matches!(*choice.cond, Expr::Let(_)).then(|| self.place(&choice.cond));
        self.condition(&mut choice.cond);
        self.visit_block_mut(&mut choice.then_branch);
        if let Some((_, otherwise)) = &mut choice.else_branch {
            self.visit_expr_mut(otherwise);
        }
        if let Some(place) = pattern {
            choice.then_branch.stmts.insert(0, self.statement("True", &place));
            let at = choice.if_token.span;
            let empty = || (token::Else(at), Box::new(block(Vec::new(), at)));
            let (_, otherwise) = choice.else_branch.get_or_insert_with(empty);
            Self::prefix(otherwise, self.statement("False", &place), at);
        }
    }

    fn visit_expr_while_mut(&mut self, repeat: &mut syn::ExprWhile) {
        let pattern = matches!(*repeat.cond, Expr::Let(_)).then(|| self.place(&repeat.cond));
        self.condition(&mut repeat.cond);
        self.visit_block_mut(&mut repeat.body);
        if let Some(place) = pattern {
            repeat.body.stmts.insert(0, self.statement("Matched", &place));
        }
    }

    fn visit_expr_match_mut(&mut self, choice: &mut syn::ExprMatch) {
        self.visit_expr_mut(&mut choice.expr);
        let branch = self.branches + 1;
        for arm in &mut choice.arms {
            let place = ProbeSite { branch, ..self.place(&arm.pat) };
            if let Pat::Guard(guarded) = &mut arm.pat {
                self.condition(&mut guarded.guard);
            }
            self.visit_expr_mut(&mut arm.body);
            let place = ProbeSite { text: format!("{} =>", place.text), ..place };
            let at = arm.fat_arrow_token.spans[0];
            Self::prefix(&mut arm.body, self.statement("Matched", &place), at);
        }
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        for mut statement in mem::take(&mut block.stmts) {
            // A statement under `#[cfg]` would leave the probe that follows it behind.
            let pattern = match &statement {
                Stmt::Local(syn::Local { attrs, let_token, pat, init: Some(init), .. })
                    if init.diverge.is_some() && attrs.is_empty() =>
                {
                    let value = &init.expr;
                    Some(self.place(&quote!(#let_token #pat = #value)))
                }
                _ => None,
            };
            self.visit_stmt_mut(&mut statement);
            if let (Some(place), Stmt::Local(local)) = (&pattern, &mut statement) {
                if let Some((word, otherwise)) =
                    local.init.as_mut().and_then(|i| i.diverge.as_mut())
                {
                    Self::prefix(otherwise, self.statement("False", place), word.span);
                }
            }
            block.stmts.push(statement);
            block.stmts.push_all(pattern.map(|place| self.statement("True", &place)));
        }
    }

    /// Tests inside a marked module are not code under test.
    fn visit_item_mut(&mut self, item: &mut Item) {
        match item {
            Item::Fn(syn::ItemFn { attrs, .. }) | Item::Mod(syn::ItemMod { attrs, .. })
                if attrs.iter().any(marks_a_test) => {}
            _ => visit_mut::visit_item_mut(self, item),
        }
    }

    // The rest keeps probes out of whatever may be evaluated while compiling.

    fn visit_item_fn_mut(&mut self, function: &mut syn::ItemFn) {
        if function.sig.constness.is_none() {
            self.visit_block_mut(&mut function.block);
        }
    }

    fn visit_impl_item_fn_mut(&mut self, function: &mut syn::ImplItemFn) {
        if function.sig.constness.is_none() {
            self.visit_block_mut(&mut function.block);
        }
    }

    fn visit_expr_repeat_mut(&mut self, array: &mut syn::ExprRepeat) {
        self.visit_expr_mut(&mut array.expr);
    }

    fn visit_attribute_mut(&mut self, _: &mut Attribute) {}
    fn visit_expr_const_mut(&mut self, _: &mut syn::ExprConst) {}
    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}
    fn visit_generics_mut(&mut self, _: &mut syn::Generics) {}
    fn visit_impl_item_const_mut(&mut self, _: &mut syn::ImplItemConst) {}
    fn visit_item_const_mut(&mut self, _: &mut syn::ItemConst) {}
    fn visit_item_enum_mut(&mut self, _: &mut syn::ItemEnum) {}
    fn visit_item_static_mut(&mut self, _: &mut syn::ItemStatic) {}
    fn visit_trait_item_const_mut(&mut self, _: &mut syn::TraitItemConst) {}
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}

fn block(stmts: Vec<Stmt>, at: Span) -> Expr {
    let block = Block { brace_token: token::Brace(at), stmts };
    Expr::Block(ExprBlock { attrs: Vec::new(), label: None, block })
}

/// Where `tokens` begin. For a `$fragment`, that is in the macro's call.
fn start(tokens: TokenStream) -> Span {
    match tokens.into_iter().next() {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::None => {
            start(group.stream())
        }
        token => token.map_or(Span::call_site(), |token| token.span()),
    }
}

fn is_lazy(operator: &BinOp) -> bool {
    matches!(operator, BinOp::And(_) | BinOp::Or(_))
}

/// Whether `expr` is `&&` or `||`, brackets and `!` aside. Any other `!x` is one atom, since `x`
/// need not be a `bool`.
fn is_compound(expr: &Expr) -> bool {
    match ungrouped(expr) {
        Expr::Binary(binary) => is_lazy(&binary.op),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Not(_)) && is_compound(&unary.expr),
        _ => false,
    }
}

/// Whether `atom` is a value that one run can see true and another false.
fn can_vary(atom: &Expr) -> bool {
    match ungrouped(atom) {
        Expr::Unary(inner) => can_vary(&inner.expr),
        Expr::Macro(call) => !ends_in(&call.mac.path, &FIXED_MACROS),
        Expr::Let(_) | Expr::Lit(_) | Expr::Const(_) => false,
        Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => false,
        _ => true,
    }
}

fn marks_a_test(attribute: &Attribute) -> bool {
    match &attribute.meta {
        Meta::List(list) if list.path.is_ident("cfg") => list.tokens.to_string() == "test",
        meta => ends_in(meta.path(), &TEST_ATTRIBUTES),
    }
}

fn ends_in(path: &syn::Path, names: &[&str]) -> bool {
    path.segments.last().is_some_and(|last| names.iter().any(|name| last.ident == name))
}
