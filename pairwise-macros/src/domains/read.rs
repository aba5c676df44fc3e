//! From a type, and what derives have said, to its shape.

use pairwise_core::collect::{IteratorExt, VecExt};
use proc_macro2::{Delimiter, Group, Ident, Literal, TokenStream};
use quote::{quote, ToTokens};
use syn::parse::ParseStream;
use syn::{Expr, Fields, Path, PathArguments, Type, Variant};

use super::definition::{rules, Definition};
use super::shape::{Derived, Field, OwnParameter, Record, Shape};
use crate::error::{error, Errors, Result};
use crate::syntax::{parse, text, tokens, types, AttributeExt, Function, PunctuatedExt};
use crate::values::{Constant, Context, Number, Value, Values};

/// The most parameters in one type. Far fewer already take long to plan.
const MAX_WIDTH: usize = 1000;

/// The derived types that a suite or a derive needs, each once, and their descriptions once it has asked.
#[derive(Default)]
pub(crate) struct Domains {
    pub(crate) paths: Vec<Path>,
    pub(crate) answers: Vec<TokenStream>,
    /// The generic parameters, which are no such types.
    generics: Vec<Ident>,
}

impl Domains {
    pub(crate) fn of(function: &Function) -> Domains {
        let generics = function.types_and_constants().iter().map_to_vec(|it| it.name.clone());
        let mut domains = Domains { generics, ..Domains::default() };
        for argument in &function.arguments {
            if argument.attrs.iter().all(|it| it.is_for_compiler()) {
                domains.need(&argument.ty);
            }
        }
        domains
    }

    /// Refuses the fields that are certain to have no values.
    pub(crate) fn of_fields(definition: &Definition) -> Result<Domains> {
        let generics = definition.generics.type_params().map_to_vec(|it| it.ident.clone());
        let (mut domains, mut errors) =
            (Domains { generics, ..Domains::default() }, Errors::default());
        for field in definition.fields().into_iter().filter(|field| field.attrs.is_empty()) {
            let is_own = tokens::any(&field.ty, &mut |trees, index| {
                let is_named = |name: &str| tokens::is_word(trees.get(index), name);
                (is_named("Self") || is_named(&definition.name.to_string()))
                    && !tokens::is_continuation(trees, index)
                    && !tokens::is_separator(trees, index + 1)
            });
            let reason = match is_own {
                true => "a type that contains itself has no end of values",
                false if domains.need(&field.ty) => continue,
                false => "this field has no values",
            };
            let remedy = if is_own { "" } else { " or `#[range(0..4)]`" };
            let message = format!("{reason}: put `#[values(a, b)]`{remedy} before the field");
            errors.push(error(&field.ty, &message));
        }
        errors.check().map(|()| domains)
    }

    /// Whether a type that was asked has a mistake, which its own derive has reported.
    pub(crate) fn has_failed(answers: &[TokenStream]) -> bool {
        answers
            .iter()
            .any(|answer| parse::one(answer.clone()).is_ok_and(|it: Group| it.stream().is_empty()))
    }

    /// Notes the derived types in `ty`, unless it cannot be a domain.
    fn need(&mut self, ty: &Type) -> bool {
        let Some(paths) = self.paths_in(ty) else { return false };
        for path in paths {
            self.paths.push_all(self.position(&path).is_none().then_some(path));
        }
        true
    }

    pub(crate) fn may_be_domain(&self, ty: &Type) -> bool {
        self.paths_in(ty).is_some()
    }

    fn paths_in(&self, ty: &Type) -> Option<Vec<Path>> {
        match (types::ungrouped(ty), types::inside_option(ty), types::word(ty).as_deref()) {
            (_, Some(inner), _) => self.paths_in(inner),
            (Type::Array(it), ..) => self.paths_in(&it.elem),
            (Type::Tuple(it), ..) => {
                let mut paths = Vec::new();
                for element in &it.elems.elements() {
                    paths.append(&mut self.paths_in(element)?);
                }
                Some(paths)
            }
            (.., Some("bool")) => Some(Vec::new()),
            (.., Some(name)) if name == "char" || Number::named(name, Some(64)).is_some() => None,
            (Type::Path(it), ..) if it.qself.is_none() => {
                let is_generic = self.generics.contains(&it.path.segments[0].ident);
                (!is_generic).then(|| vec![without_arguments(&it.path)])
            }
            _ => None,
        }
    }

    fn position(&self, path: &Path) -> Option<usize> {
        self.paths.iter().position(|known| text(known) == text(path))
    }

    /// The shape of `ty`, which [may be a domain](Self::may_be_domain). `context` learns the width
    /// of `usize` from any derive that knew it.
    pub(crate) fn shape(&self, ty: &Type, context: &mut Context) -> Result<Shape> {
        let record = |delimiter, shapes: Vec<Shape>| {
            let field = |(index, shape): (usize, _)| Field { name: index.to_string(), shape };
            let fields = shapes.into_iter().enumerate().map_to_vec(field);
            Record { value: None, path: String::new(), delimiter, fields, rules: Vec::new() }
        };
        let own = |sources: [TokenStream; 2]| -> Result<Option<OwnParameter>> {
            let mut values = Values::default();
            for source in sources {
                values.present.push(variant(source)?);
            }
            Ok(Some(OwnParameter { values, ty: ty.clone(), is_listed: false }))
        };
        let mut shape = Shape::default();
        match (types::ungrouped(ty), types::inside_option(ty)) {
            (_, Some(inner)) => {
                let inner = self.shape(inner, context)?;
                if inner.is_flat() {
                    return optional(inner, ty, *context);
                }
                let some = record(Delimiter::Parenthesis, vec![inner]);
                shape.own = own([quote!(None), quote!(Some(..))])?;
                shape.records.push(Record { value: Some(1), path: "Some".to_owned(), ..some });
            }
            (Type::Array(it), _) => {
                let Some(Constant::Integer(length, _)) = Context::default().evaluate(&it.len)
                else {
                    let message =
                        "a plan is made before constants are known: write this length as a number";
                    return Err(error(&it.len, message));
                };
                let element = self.shape(&it.elem, context)?;
                let length = usize::try_from(length).unwrap_or(usize::MAX);
                check_width(length.saturating_mul(element.width.max(1)), ty)?;
                shape.records.push(record(Delimiter::Bracket, vec![element; length]));
            }
            (Type::Tuple(it), _) => {
                let mut elements = Vec::new();
                for element in &it.elems.elements() {
                    elements.push(self.shape(element, context)?);
                }
                shape.records.push(record(Delimiter::Parenthesis, elements));
            }
            (Type::Path(it), _) if !it.path.is_ident("bool") => {
                let path = without_arguments(&it.path);
                let answer = self.position(&path).and_then(|index| self.answers.get(index));
                let answer = answer.expect("each type was asked").clone();
                return parse::with(answer, &mut |input| described(input, ty, &path, context));
            }
            _ => shape.own = own([quote!(false), quote!(true)])?,
        }
        shape.width = usize::from(shape.own.is_some());
        for Field { shape: field, .. } in shape.records.iter().flat_map_to_vec(|it| &it.fields) {
            shape.width += field.width;
            shape.kind += &format!("({})", field.kind);
        }
        shape.kind += &shape.width.to_string();
        check_width(shape.width, ty).map(|()| shape)
    }

    /// How a derive describes its type, when these are the domains of its fields.
    pub(crate) fn description(&self, definition: &Definition) -> (TokenStream, Literal) {
        let answers = &self.answers;
        let content = quote!({ #definition } #(#answers)*);
        let fingerprint = pairwise_report::fields::fingerprint(&content.to_string());
        let fingerprint = Literal::u64_suffixed(fingerprint);
        (quote!((#fingerprint #content)), fingerprint)
    }

    /// The shape of the type that has these domains in its fields, where it is written as `ty`.
    pub(crate) fn defined(
        &self,
        definition: &Definition,
        (ty, path): (&Type, &Path),
        fingerprint: Literal,
        context: &mut Context,
    ) -> Result<Shape> {
        context.pointer_width = context.pointer_width.or(definition.configuration.pointer_width());
        let used_name = path.segments[path.segments.len() - 1].ident.to_string();
        let mut shape = Shape { kind: fingerprint.to_string(), ..Shape::default() };
        let (mut values, mut variants, mut errors) =
            (Values::default(), Vec::new(), Errors::default());
        shape.width = usize::from(definition.is_enum);
        for variant in &definition.variants {
            let (mut value, mut written, mut attributes) =
                (None, used_name.clone(), &definition.attributes);
            if definition.is_enum {
                variants.push(variant.ident.to_string());
                (value, attributes) = (Some(values.present.len()), &variant.attrs);
                written = format!("{used_name}::{}", variant.ident);
                let own = errors.keep(definition.instances(variant)).unwrap_or_default();
                for (all, own) in
                    [(&mut values.present, own.present), (&mut values.removed, own.removed)]
                {
                    for value in own {
                        let (expr, text) = (&value.expr, format!("{used_name}::{}", value.text));
                        let whole = parse::one(quote!(#path::#expr))?;
                        all.push(Value { text, ..value.replaced_by(whole, context.of_type(None)) });
                    }
                }
            }
            if definition.is_open(variant) {
                let fields = self.fields(definition, variant, &mut shape.width, context);
                let (fields, rules) = (errors.keep(fields).unwrap_or_default(), rules(attributes));
                let is_tuple = matches!(variant.fields, Fields::Unnamed(_));
                let delimiter = if is_tuple { Delimiter::Parenthesis } else { Delimiter::Brace };
                shape.records.push(Record { value, path: written, delimiter, fields, rules });
            }
        }
        errors.check()?;
        if definition.is_enum {
            shape.own = Some(OwnParameter { values, ty: ty.clone(), is_listed: false });
            shape.rules = rules(&definition.attributes);
        }
        let names = [definition.name.to_string(), used_name];
        Ok(Shape { derived: Some(Derived { names, variants, fingerprint }), ..shape })
    }

    /// The fields of `variant`, whose parameters are added to `width`.
    fn fields(
        &self,
        definition: &Definition,
        variant: &Variant,
        width: &mut usize,
        context: &mut Context,
    ) -> Result<Vec<Field>> {
        let (mut fields, mut errors) = (Vec::new(), Errors::default());
        for (index, field) in variant.fields.iter().enumerate() {
            let shape = match &field.attrs[..] {
                [] => self.shape(&field.ty, context),
                [list] => listed(list, &field.ty, definition, *context),
                [_, second, ..] => Err(error(second, "a field has one list: keep one of the two")),
            };
            let Some(shape) = errors.keep(shape) else { continue };
            if *width <= MAX_WIDTH {
                errors.keep(check_width(*width + shape.width, &field.ty));
            }
            *width += shape.width;
            let name = field.ident.as_ref().map_or(index.to_string(), Ident::to_string);
            fields.push(Field { name, shape });
        }
        errors.check().map(|()| fields)
    }
}

fn listed(
    list: &syn::Attribute,
    ty: &Type,
    definition: &Definition,
    context: Context,
) -> Result<Shape> {
    let values = Values::of(list, context.of_type(Some(ty)), &definition.configuration)?;
    values.check_usable(list)?;
    let own = OwnParameter { values, ty: ty.clone(), is_listed: true };
    Ok(Shape { own: Some(own), width: 1, ..Shape::default() })
}

/// Reads a [description](Domains::description) of the type at `path`.
fn described(
    input: ParseStream<'_>,
    ty: &Type,
    path: &Path,
    context: &mut Context,
) -> Result<Shape> {
    let inside;
    syn::parenthesized!(inside in input);
    let (fingerprint, item): (Literal, Group) = (inside.parse()?, inside.parse()?);
    let definition = Definition::parse(item.stream())?;
    let answers = inside.parse::<TokenStream>()?.into_iter().map_to_vec(TokenStream::from);
    let domains = Domains { answers, ..Domains::of_fields(&definition)? };
    domains.defined(&definition, (ty, path), fingerprint, context)
}

/// An `Option` of one parameter is one parameter, in the order of `Domain::value`.
fn optional(mut inner: Shape, ty: &Type, context: Context) -> Result<Shape> {
    let (context, own) = (context.of_type(None), inner.own.as_mut().expect("it is flat"));
    for value in own.values.present.iter_mut().chain(&mut own.values.removed) {
        let (expr, text) = (&value.expr, format!("Some({})", value.text));
        let some: Expr = parse::one(quote!(Some(#expr)))?;
        *value = Value { text, ..value.replaced_by(some, context) };
    }
    own.values.present.insert(0, variant(quote!(None))?);
    own.ty = ty.clone();
    Ok(Shape { kind: format!("{}?", inner.kind), ..inner })
}

/// A value of `bool`, or a variant of `Option`.
fn variant(source: TokenStream) -> Result<Value> {
    Ok(Value { is_distinct: true, ..Value::new(parse::one(source)?, Context::default()) })
}

fn check_width(width: usize, at: &dyn ToTokens) -> Result<()> {
    let message = "with this, one type has more than 1,000 parameters: \
                   list the values that matter with `#[values(...)]`";
    if width > MAX_WIDTH {
        Err(error(at, message))
    } else {
        Ok(())
    }
}

fn without_arguments(path: &Path) -> Path {
    let mut path = path.clone();
    path.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
    path
}
