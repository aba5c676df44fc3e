//! The manual.
//!
//! Start with [writing suites](suites) and [choosing values and strength](choosing). When a test
//! fails, see [reading a failure](failures).

// Doctests read each file as it is, so that a failure names a line of that file.
macro_rules! pages {
    ($($(#[$only:meta])? $name:ident: $path:literal,)*) => {$(
        $(#[$only])?
        #[cfg_attr(doctest, doc = include_str!(concat!("../", $path)))]
        #[cfg_attr(not(doctest), doc = pairwise_macros::manual_page!($path))]
        pub mod $name {}
    )*};
}

pages! {
    architecture: "docs/architecture.md",
    causes: "docs/causes.md",
    choosing: "docs/choosing.md",
    command: "docs/command.md",
    #[cfg(any(feature = "explore", not(doctest)))]
    explore: "docs/explore.md",
    failures: "docs/failures.md",
    features: "docs/features.md",
    figures: "docs/figures.md",
    lists: "docs/lists.md",
    lock: "docs/lock.md",
    methods: "docs/methods.md",
    migrating: "docs/migrating.md",
    pict: "docs/pict.md",
    plans: "docs/plans.md",
    #[cfg(doctest)]
    readme: "README.md",
    records: "docs/records.md",
    reports: "docs/reports.md",
    rules: "docs/rules.md",
    structs: "docs/structs.md",
    suites: "docs/suites.md",
}
