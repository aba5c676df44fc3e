//! Changes that let code keep its meaning, and stay free of warnings, once it has probes.

use proc_macro2::Span;
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, token, Attribute, Expr, ExprParen, Meta};

pub(super) struct Preparation;

impl VisitMut for Preparation {
    /// A probe may hide the lint that an `#[expect]` waits for.
    fn visit_attribute_mut(&mut self, attribute: &mut Attribute) {
        match &mut attribute.meta {
            Meta::List(list) if list.path.is_ident("expect") => list.path = parse_quote!(allow),
            _ => {}
        }
    }

    /// The compiler forgets a `$fragment`'s invisible brackets once a macro has handled them, so
    /// `$sum * 2` needs real ones.
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let Expr::Group(group) = expr else { return };
        let needs_brackets = matches!(
            *group.expr,
            Expr::Assign(_)
                | Expr::Binary(_)
                | Expr::Break(_)
                | Expr::Cast(_)
                | Expr::Closure(_)
                | Expr::Field(_)
                | Expr::Range(_)
                | Expr::RawAddr(_)
                | Expr::Reference(_)
                | Expr::Return(_)
                | Expr::Struct(_)
                | Expr::Unary(_)
        );
        if needs_brackets {
            *expr = Expr::Paren(ExprParen {
                attrs: std::mem::take(&mut group.attrs),
                paren_token: token::Paren(Span::call_site()),
                expr: Box::new(std::mem::replace(&mut *group.expr, Expr::PLACEHOLDER)),
            });
        }
    }
}
