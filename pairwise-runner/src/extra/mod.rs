//! Extra runs: rows that run in child processes, where they can abort, hang or poison a lock and
//! harm nothing. The cases of a suite that is planned when it runs take the same way.
//!
//! A `child` is the test binary, told by an `invocation` to run one of the suite's tests. That test
//! finds a request in its environment and will `serve` rows in place of its own, by the `protocol`.
//! The `pool` deals a `batch` of rows to several children. It is driven by the `executor`, which
//! keeps a budget, or by `cases`, which has none.

mod batch;
mod cases;
mod child;
pub(crate) mod executor;
mod invocation;
pub(crate) mod pool;
pub(crate) mod protocol;
mod queue;
pub(crate) mod serve;
mod snapshots;
mod timing;
