//! Suites under other crates' attributes. Those in `failing` must fail.

#![deny(warnings)]
#![forbid(unnameable_test_items)]

use std::sync::Mutex;

use pairwise::pairwise_test;
use sealed_test::prelude::*;

#[pairwise_test]
#[sealed_test(env = [("SEALED", "yes")])]
fn sealed(#[range(0..3)] _level: u8, _sync: bool) {
    assert_eq!(std::env::var("SEALED").unwrap(), "yes");
    std::fs::File::create_new("only-mine").unwrap();
}

#[pairwise_test]
#[tracing_test::traced_test]
fn traced(#[range(0..3)] level: u8, sync: bool) {
    if level == 0 && !sync {
        tracing::error!("oops");
    }
    assert_eq!(logs_contain("oops"), level == 0 && !sync);
}

#[pairwise_test]
#[marks::retry]
fn retried(#[range(0..3)] level: u8) -> Result<(), String> {
    static TRIED: Mutex<Vec<u8>> = Mutex::new(Vec::new());
    let mut tried = TRIED.lock().unwrap();
    let is_first = !tried.contains(&level);
    tried.push(level);
    if is_first { Err("not yet".to_owned()) } else { Ok(()) }
}

#[pairwise_test]
#[marks::put(ignore)]
fn ignored_by_an_attribute(flag: bool) {
    panic!("asked for, with {flag}");
}

#[pairwise_test]
#[marks::put(should_panic(expected = "with"))]
fn must_panic_by_an_attribute(flag: bool) {
    panic!("with {flag}");
}

#[pairwise_test]
#[should_panic(expected = "with")]
#[ntest::timeout(600_000)]
fn must_panic_on_another_thread(flag: bool) {
    panic!("with {flag}");
}

#[pairwise_test]
#[test_with::env(PAIRWISE_NEVER_SET)]
fn needs_a_variable(flag: bool) {
    panic!("with {flag}");
}

mod failing {
    use super::*;

    #[pairwise_test]
    #[sealed_test]
    fn sealed(#[range(0..3)] level: u8, sync: bool, _cache: bool, _verbose: bool) {
        assert!(!(level == 2 && sync), "the body ran");
    }

    #[pairwise_test]
    #[marks::hollow]
    fn never_entered(_flag: bool) {}

    #[pairwise_test]
    #[marks::remove]
    fn removed(_flag: bool) {}

    #[pairwise_test]
    #[marks::retry]
    fn retried(flag: bool) -> Result<(), String> {
        if flag { Err("never".to_owned()) } else { Ok(()) }
    }
}

mod stacked {
    use super::*;

    #[pairwise_test]
    #[ntest::timeout(600_000)]
    #[tracing_test::traced_test]
    fn timed_and_traced() {
        assert!(!logs_contain("anything"));
    }

    #[pairwise_test]
    #[sealed_test(env = [("SEALED", "yes")])]
    #[marks::put(::core::prelude::v1::test)]
    fn others() {
        assert_eq!(std::env::var("SEALED").as_deref(), Ok("yes"));
    }
}
