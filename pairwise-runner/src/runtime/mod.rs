//! Suites that are planned when they run, and so are one test, `cases`.
//!
//! The macro leaves an outline, and a function that gives the lists and answers the rules. From
//! those `plan` makes the description that any suite has, with `names` for the values and the cases.
//! Then the `cases` run in child processes, which is the only way to keep their outputs apart.

mod cases;
mod names;
mod plan;
