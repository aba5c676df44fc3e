//! `#[derive(Domain)]`, `bool` and `Option`.

use pairwise::{Domain, pairwise_test};

use crate::observe::{assert_all_pairs, combinations, distinct, rows};
use platform::Os as System;

mod platform {
    #[derive(pairwise::Domain, Debug)]
    #[allow(clippy::upper_case_acronyms)]
    pub(crate) enum Os {
        Linux = 1 << 2,
        /// Documentation, and not a label.
        IOS,
        #[cfg(any())]
        Absent,
    }
}

#[derive(Domain, Debug)]
enum Os {
    Plan9,
    Haiku,
    Redox,
}

/// Named like a derive.
#[derive(Domain, Debug, Default)]
enum Default {
    #[default]
    Only,
}

#[pairwise_test]
fn paths(
    local: Os,
    renamed: System,
    optional: Option<platform::Os>,
    twice: Option<Option<bool>>,
    only: self::Default,
) {
    saw!(local, renamed, optional, twice, only);
}

#[test]
fn enums_are_found_by_any_path() {
    let rows = rows("domains::paths");
    assert_all_pairs(&rows, &[3, 2, 3, 4, 1]);
    assert_eq!(combinations(&rows, &[2]), ["None", "Some(IOS)", "Some(Linux)"]);
}

#[derive(Domain, Debug)]
#[allow(dead_code, reason = "the fields are read through Debug")]
enum Shape<'a> {
    Point,
    #[values(1, Self::Circle(2), Shape::Circle(3), Circle(4), #[cfg(any())] 5)]
    Circle(u8),
    #[values((1, 2))]
    Line(u8, u8),
    #[values(Self::Label { text: "a" }, { text: "b" })]
    Label {
        text: &'a str,
    },
    #[values("10.0.0.1")]
    #[invalid]
    Host(std::net::Ipv4Addr),
}

#[pairwise_test]
#[exclude(shape == Shape::Circle(4) || shape == Shape::Circle(5))]
fn with_fields(shape: Shape<'_>, #[context] case: pairwise::Case) {
    assert_eq!(case.invalid().is_some(), matches!(shape, Shape::Host(_)));
    saw!(shape);
}

#[test]
fn variants_with_fields_list_their_instances() {
    let labels = [r#"Label { text: "a" }"#, r#"Label { text: "b" }"#];
    let expected = [
        "Circle(1)",
        "Circle(2)",
        "Circle(3)",
        "Host(10.0.0.1)",
        labels[0],
        labels[1],
        "Line(1, 2)",
        "Point",
    ];
    assert_eq!(distinct("domains::with_fields"), expected);
}

#[pairwise_test]
#[require(from != to)]
#[exclude(from == crate::domains::platform::Os::Linux && matches!(spare, Some(_)))]
#[exclude(matches!(spare, Some(System::IOS | Linux)) && to == IOS)]
fn ruled(from: System, to: platform::Os, spare: Option<System>) {
    saw!(from, to, spare);
}

#[test]
fn rules_name_variants_by_any_path() {
    let expected =
        ["IOS Linux None", "IOS Linux Some(IOS)", "IOS Linux Some(Linux)", "Linux IOS None"];
    assert_eq!(distinct("domains::ruled"), expected);
}
