//! Attributes of plain tests, and other crates' macros, in any order.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ntest::timeout;
use pairwise::{Domain, pairwise_test};
use serial_test::serial;
use tokio::runtime::{Handle, RuntimeFlavor};

use crate::observe::{distinct, names, output};

#[derive(Domain, Debug)]
enum Side {
    Left,
    Right,
}

async fn later(number: u8) -> u8 {
    tokio::task::yield_now().await;
    number
}

#[pairwise_test]
#[tokio::test(start_paused = true)]
async fn on_one_thread(
    #[values(later(1).await, 2)] number: u8,
    #[values("x".repeat(2).as_str())] text: &str,
    side: Side,
) -> Result<(), std::fmt::Error> {
    tokio::time::sleep(Duration::from_secs(3600)).await;
    saw!(number, text.len(), side);
    Ok(())
}

#[test]
fn async_suites_run_each_case_once() {
    assert_eq!(names("attributes::on_one_thread").len(), 4);
    assert_eq!(
        distinct("attributes::on_one_thread"),
        ["1 2 Left", "1 2 Right", "2 2 Left", "2 2 Right"]
    );
}

#[pairwise_test]
#[test_log::test(tokio::test(flavor = "multi_thread", worker_threads = 2))]
async fn on_many_threads(#[values(later(1), async { 1 })] future: impl Future<Output = u8>) {
    assert_eq!(Handle::current().runtime_flavor(), RuntimeFlavor::MultiThread);
    assert_eq!(future.await, 1);
}

#[pairwise_test]
#[should_panic = "in a future"]
#[pollster::test]
async fn on_another_runtime(_flag: bool) {
    async { panic!("in a future") }.await
}

#[pairwise_test]
#[should_panic = "never"]
fn never_returns(flag: bool) -> ! {
    panic!("never, with {flag}")
}

#[tokio::test]
#[pairwise_test]
async fn runtime_above(flag: bool) {
    saw!(later(flag.into()).await);
}

#[pairwise_test]
#[test]
fn with_test(flag: bool) {
    saw!(flag);
}

#[test]
fn another_test_attribute_doubles_nothing() {
    assert_eq!(distinct("attributes::runtime_above"), ["0", "1"]);
    assert_eq!(names("attributes::runtime_above").len(), 2);
    assert_eq!(names("attributes::with_test").len(), 2);
}

static BUSY: AtomicBool = AtomicBool::new(false);

fn alone() {
    assert!(!BUSY.swap(true, Ordering::SeqCst));
    std::thread::sleep(Duration::from_millis(5));
    BUSY.store(false, Ordering::SeqCst);
}

#[pairwise_test]
#[serial]
fn serial_below(_a: bool, _b: bool) {
    alone();
}

#[pairwise_test]
#[tokio::test]
#[serial]
async fn serial_and_async(_a: bool, _b: bool) {
    alone();
}

#[pairwise_test]
#[timeout(600_000)]
fn on_a_thread_of_another_macro(flag: bool) {
    saw!(flag);
}

#[test]
fn a_timeout_may_move_the_case() {
    assert_eq!(distinct("attributes::on_a_thread_of_another_macro"), ["false", "true"]);
}

#[ignore = "above"]
#[pairwise_test]
fn ignored_above(_flag: bool) {}

#[pairwise_test]
#[cfg_attr(test, ignore = "below")]
fn ignored_below(_flag: bool) {}

#[pairwise_test]
#[cfg(any())]
fn configured_out(flag: NotDefined) {}

#[test]
fn ignore_and_cfg_apply_to_every_case() {
    assert_eq!(output("attributes::ignored_above", &[]).matches("ignored, above").count(), 2);
    assert_eq!(output("attributes::ignored_below", &[]).matches("ignored, below").count(), 2);
    assert_eq!(names("attributes::configured_out").len(), 0);
}

const DEPTH: u8 = 0;

/// An imported attribute is not known, so the body moves into each test.
mod moved {
    use pretty_assertions::assert_eq;

    use super::{Side, serial};

    const DEPTH: u8 = 1;
    const SUITE: u8 = 7;

    #[pairwise::pairwise_test]
    #[serial]
    fn keeps_its_paths<#[types(u8, self::Side)] T>(
        #[values(super::DEPTH, self::DEPTH - 1)] outer: u8,
        _side: super::Side,
    ) -> Result<(), std::num::ParseIntError> {
        mod inner {
            pub(super) const DEPTHS: [u8; 2] = [super::super::DEPTH, super::DEPTH];
        }
        use super::DEPTH as TOP;
        assert_eq!([outer, TOP, self::DEPTH, DEPTH, SUITE], [0, 0, 1, 1, "7".parse()?]);
        assert_eq!((inner::DEPTHS, size_of::<T>()), ([0, 1], 1));
        Ok(())
    }
}

mod replaced_test {
    use test_log::test;

    #[pairwise::pairwise_test]
    #[test]
    fn logs(flag: bool) {
        saw!(flag);
    }
}

#[test]
fn an_import_may_replace_the_test_attribute() {
    assert_eq!(distinct("attributes::replaced_test::logs"), ["false", "true"]);
}

#[pairwise_test]
#[tokio::test]
async fn wide_enough_for_clippy(
    _a: bool,
    _b: bool,
    _c: bool,
    _d: bool,
    _e: bool,
    _f: bool,
    _g: bool,
    #[values("h")] h: &str,
) {
    assert_eq!(async { h }.await, "h");
}
