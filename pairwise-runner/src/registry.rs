//! Every suite of this binary, and the way in which `cargo pairwise list` asks for them.

use std::sync::Once;
use std::{env, fs};

use crate::record::{LIST_VARIABLE, suite_entry};
use crate::suite::Suite;
use crate::{HOSTED, closing};

/// An entry of the registry.
pub struct Registered(pub &'static Suite);

// This is `inventory::collect!` with one more statement. Registration is the only code of ours
// that runs before `main`, and when no test does, so it is where a request for the list has to be noticed.
impl inventory::Collect for Registered {
    fn registry() -> &'static inventory::Registry {
        static REGISTRY: inventory::Registry = inventory::Registry::new();
        static NOTICE: Once = Once::new();
        NOTICE.call_once(|| {
            closing::mark_main_thread();
            if HOSTED && env::var_os(LIST_VARIABLE).is_some() {
                closing::at_exit(write_list);
            }
        });
        &REGISTRY
    }
}

/// Every suite, whether it has run or not, in no particular order.
pub(crate) fn suites() -> Vec<&'static Suite> {
    let mut suites = Vec::new();
    for registered in inventory::iter::<Registered> {
        suites.push(registered.0);
    }
    suites
}

extern "C" fn write_list() {
    let Some(file) = env::var_os(LIST_VARIABLE) else { return };
    let mut list = String::new();
    for suite in suites() {
        list += &suite_entry(suite);
    }
    if let Err(error) = fs::write(&file, list) {
        closing::print(&format!("pairwise: cannot write {}: {error}\n", file.display()));
    }
}
