//! Types, constants, and arguments whose values decide their types.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{Debug, Display};
use std::path::Path;

use pairwise::pairwise_test;

use crate::observe::{assert_all_pairs, combinations, distinct, rows};

#[pairwise_test]
#[exclude(T == u8 && number == 300)]
fn numbers<#[types(u8, u64)] T: Display, #[values(1, 2 + 6)] const N: usize>(
    #[values(1, 300, T::MAX, "7")] number: T,
    #[values([0; N])] array: [u8; N],
) {
    saw!(size_of::<T>(), number.to_string(), array.len());
}

#[test]
fn values_see_the_chosen_types() {
    let rows = rows("generics::numbers");
    let expected = [
        r#"1 "1""#,
        r#"1 "255""#,
        r#"1 "7""#,
        r#"8 "1""#,
        r#"8 "18446744073709551615""#,
        r#"8 "300""#,
        r#"8 "7""#,
    ];
    assert_eq!(combinations(&rows, &[0, 1]), expected);
    assert_eq!(combinations(&rows, &[0, 2]), ["1 1", "1 8", "8 1", "8 8"]);
}

#[pairwise_test]
#[exclude(A == u64 && B == u8)]
fn widening<#[types(u8, u64)] A: Default, #[types(u8, u64)] B>()
where
    B: From<A>,
{
    saw!(size_of::<A>(), size_of_val(&B::from(A::default())));
}

#[test]
fn excluded_types_need_not_compile() {
    assert_eq!(distinct("generics::widening"), ["1 1", "1 8", "8 8"]);
}

#[pairwise_test]
#[exclude(M == HashMap<u8, u8> && N > 0)]
#[include(M = BTreeMap<u8, u8>, S = &str)]
fn collections<
    #[types(HashMap<u8, u8>, BTreeMap<u8, u8>)] M: FromIterator<(u8, u8)> + IntoIterator,
    #[types(&str, Vec<&[u8]>)] S: Default + Debug,
    #[range(0..2)] const N: u8,
>(
    #[values((1, 2))] item: M::Item,
) where
    M::Item: Debug,
{
    saw!(std::any::type_name::<M>().contains("Hash"), N, S::default(), item);
}

#[test]
fn types_may_have_arguments_and_lifetimes() {
    let rows = rows("generics::collections");
    assert_eq!(combinations(&rows, &[0, 1]), ["false 0", "false 1", "true 0"]);
    assert_eq!(combinations(&rows, &[2]), [r#""""#, "[]"]);
}

#[pairwise_test]
#[exclude(matches!(T, Vec<u8> | [u8; 2]))]
fn lifetimes<'a, #[types(u8, &'a str, Vec<u8>, [u8; 2])] T: Default + Debug>(
    #[values("x")] _text: &'a str,
) {
    saw!(T::default());
}

#[test]
fn types_may_use_the_functions_lifetimes() {
    assert_eq!(distinct("generics::lifetimes"), [r#""""#, "0"]);
}

#[pairwise_test]
fn inferred<F>(
    #[values(10, 20)] offset: usize,
    #[values(1, 1u8, 2.5, "a", "b".repeat(2).as_str())] shown: impl Display,
    #[values(|text| text.len(), str::len, move |text| text.len() + offset)] measure: F,
    #[values(Path::new("a"), Path::new("b"), "c")] path: impl AsRef<Path>,
    flag: bool,
) where
    F: Fn(&str) -> usize,
{
    saw!(offset, (shown.to_string(), size_of_val(&shown)), path.as_ref(), flag, measure("abc"));
}

#[test]
fn each_value_may_have_its_own_type() {
    let rows = rows("generics::inferred");
    assert_all_pairs(&rows, &[2, 5, 3, 2]);
    assert_eq!(combinations(&rows, &[4]), ["13", "23", "3"]);
}

#[pairwise_test]
#[require(if a == "x" { b == "y" } else { b != "y" })]
fn shared<T: Debug>(#[values(1, 2, "x")] a: T, #[values(3, "y")] b: T) {
    saw!(a, b);
}

#[test]
fn arguments_may_share_a_type() {
    assert_eq!(distinct("generics::shared"), [r#""x" "y""#, "1 3", "2 3"]);
}

#[pairwise_test]
fn many(
    #[values(1, 2.0, 'c', "d")] a: impl Debug,
    #[values(1, 2.0, 'c', "d")] b: impl Debug,
    #[values(1, 2.0, 'c', "d")] c: impl Debug,
    #[values(1, 2.0, 'c', "d")] d: impl Debug,
    #[values(1, 2.0, 'c', "d")] e: impl Debug,
    #[values(1, 2.0, 'c', "d")] f: impl Debug,
    #[values(1, 2.0, 'c', "d")] g: impl Debug,
    #[values(1, 2.0, 'c', "d")] h: impl Debug,
) {
    saw!(a, b, c, d, e, f, g, h);
}

#[test]
fn a_huge_product_of_types_is_not_compiled() {
    assert_all_pairs(&rows("generics::many"), &[4; 8]);
}
