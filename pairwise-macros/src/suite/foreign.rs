//! Other crates' attributes.
//!
//! Such an attribute assumes that it stands on a test, and may take that test's name for a process,
//! a database or a log. So each case gets a copy of it, around a copy of the body. A few are known by
//! their full paths, and get something that compiles faster.

use syn::{Attribute, LitInt, Meta};

use crate::error::{error, Result};
use crate::syntax::{parse, text, AttributeExt};

/// These take nothing from the function's name, and run it on the calling thread.
const ASYNC_RUNTIMES: [&str; 4] =
    ["tokio::test", "pollster::test", "async_std::test", "test_log::test"];
const LOCKS: [&str; 4] = ["serial", "parallel", "file_serial", "file_parallel"];

#[derive(Default)]
pub(crate) struct Foreign {
    /// Those that stand on a function inside the test.
    pub(crate) wrappers: Vec<Attribute>,
    /// Those that only ignore or remove a test, and so stand on the test itself.
    pub(crate) on_tests: Vec<Attribute>,
}

impl Foreign {
    pub(super) fn add(&mut self, attribute: &Attribute) -> Result<()> {
        let name = attribute.name();
        let has_no_number =
            || parse::one::<LitInt>(attribute.arguments("").unwrap_or_default()).is_err();
        let refusal = match (name.as_str(), attribute.last_segment().as_str()) {
            // A runtime's attribute above ours leaves this.
            ("core::prelude::v1::test" | "std::prelude::v1::test", _) => return Ok(()),
            (_, "pairwise_test" | "rstest" | "test_case" | "test_matrix") => {
                "this would make a second set of tests: remove it, and list values with \
                 `#[values(...)]` or rows with `#[case(...)]`"
            }
            (_, "wasm_bindgen_test") => {
                "wasm-bindgen's runner cannot run a suite: remove this, and test on the host or on \
                 a WASI target"
            }
            ("trace" | "notrace", _) if matches!(attribute.meta, Meta::Path(_)) => {
                "a failed case always prints its values: remove this, \
                 or write its full path if it is not rstest's"
            }
            ("timeout", _) if has_no_number() => {
                "rstest's `#[timeout]` is not built in: use `#[ntest::timeout(milliseconds)]`, \
                 your runtime's `timeout` in the body, or nextest's `slow-timeout`"
            }
            _ => {
                let on_test = name.starts_with("test_with::") || name.starts_with("rustversion::");
                let list = if on_test { &mut self.on_tests } else { &mut self.wrappers };
                list.push(attribute.clone());
                return Ok(());
            }
        };
        Err(error(attribute, refusal))
    }

    /// Whether all the cases can call one function under the wrappers.
    pub(crate) fn can_be_shared(&self) -> bool {
        self.wrappers.iter().all(|wrapper| is_async_runtime(wrapper) || is_lock(wrapper))
    }

    /// Whether one of them may be what keeps cases from running at once.
    pub(crate) fn may_be_serial(&self) -> bool {
        !self.on_tests.is_empty() || !self.wrappers.iter().all(is_async_runtime)
    }

    /// serial_test's, whose lock the tests `explore` and `cases` hold for their child processes.
    pub(crate) fn locks(&self) -> impl Iterator<Item = &Attribute> {
        self.wrappers.iter().filter(|it| matches!(&*it.last_segment(), "serial" | "parallel"))
    }
}

fn is_async_runtime(attribute: &Attribute) -> bool {
    ASYNC_RUNTIMES.contains(&applied(attribute).as_str())
}

/// The attribute's name or, since test-log applies whatever attribute it is given, that one's.
fn applied(attribute: &Attribute) -> String {
    let name = attribute.name();
    match attribute.arguments("") {
        Ok(inner) if name == "test_log::test" => {
            text(&inner).split('(').next().unwrap_or_default().to_owned()
        }
        _ => name,
    }
}

fn is_lock(attribute: &Attribute) -> bool {
    attribute.name().strip_prefix("serial_test::").is_some_and(|name| LOCKS.contains(&name))
}
