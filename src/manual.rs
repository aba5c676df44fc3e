//! The README and the pages of the manual, so that their examples run as doctests.

macro_rules! pages {
    ($($(#[$only:meta])? $name:ident: $path:literal,)*) => {
        $($(#[$only])? #[doc = include_str!(concat!("../", $path))] mod $name {})*
    };
}

pages! {
    architecture: "docs/architecture.md",
    causes: "docs/causes.md",
    command: "docs/command.md",
    #[cfg(feature = "explore")]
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
    readme: "README.md",
    records: "docs/records.md",
    reports: "docs/reports.md",
    rules: "docs/rules.md",
    structs: "docs/structs.md",
    suites: "docs/suites.md",
}
