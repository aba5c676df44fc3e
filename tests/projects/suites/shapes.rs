//! Faults that are not just values. A test pastes each `accept:` line at its suite's mark.

use std::sync::LazyLock;
use std::time::Duration;

use pairwise::pairwise_test;

#[pairwise_test]
// accept compared
fn compared(#[range(0..5)] start: u8, #[range(0..5)] end: u8, _a: bool, _b: bool) {
    assert!(start <= end, "the range {start}..{end} runs backwards");
}

#[pairwise_test]
// accept threshold
fn threshold(
    #[values(1, 255, 256, 1 << 20, u32::MAX)] count: u32,
    #[values("tcp", "udp", "unix")] socket: &str,
    _a: bool,
) {
    assert!(count < 256 || socket == "tcp", "too many: {count}");
}

#[pairwise_test]
// accept spared
fn spared(
    #[values("png", "gif", "webp")] format: &str,
    #[values(8, 16, 32)] depth: u8,
    #[values('r', 'g', 'b')] channel: char,
    #[range(0..4)] _level: u8,
    _a: bool,
) {
    assert!(format != "gif" || (depth == 8 && channel == 'g'));
}

#[pairwise_test]
// accept divided
fn divided(#[range(1..=8)] width: u8, #[range(0..=4)] step: u8, _a: bool) {
    assert!(step == 0 || width % step == 0, "{width} is no multiple of {step}");
}

#[pairwise_test]
// accept scattered
fn scattered(#[range(0..7)] a: u32, #[range(0..7)] b: u32, _c: bool, _d: bool) {
    assert_ne!((a * 31 + b * b * 17 + a * b) % 11 % 3, 0);
}

#[pairwise_test]
// accept masked
fn masked(#[range(0..3)] a: u8, #[range(0..3)] b: u8, #[range(0..3)] c: u8, d: bool) {
    assert_ne!(a, 2, "first");
    assert!(!(b == 1 && c == 0 && d), "second");
}

#[pairwise_test]
// accept overlapping
fn overlapping(#[range(0..3)] a: u8, #[range(0..3)] b: u8, _c: bool) -> Result<(), &'static str> {
    match (a, b) {
        (1, _) => Err("no disk"),
        (_, 2) => Err("timed out"),
        _ => Ok(()),
    }
}

#[pairwise_test]
fn set_up_once(#[range(0..4)] a: u8, #[range(0..4)] _b: u8, #[range(0..4)] _c: u8, d: bool) {
    static SET_UP: LazyLock<()> = LazyLock::new(|| {
        std::fs::write(format!("{}/{}", std::env::var("NOTES").unwrap(), std::process::id()), "").unwrap();
        std::thread::sleep(Duration::from_millis(300));
    });
    LazyLock::force(&SET_UP);
    assert!(!(a == 1 && d));
}

#[pairwise_test]
fn litters(#[range(0..3)] slot: u8, #[range(0..3)] size: u8, _a: bool, _b: bool) {
    let lock = format!("{}/{slot}.lock", std::env::var("NOTES").unwrap());
    std::fs::File::create_new(&lock).unwrap();
    assert!(!(slot == 1 && size == 2), "the true fault");
    std::fs::remove_file(lock).unwrap();
}

#[pairwise_test]
fn reads_its_input(#[range(0..4)] a: u8, #[range(0..4)] _b: u8, #[range(0..4)] _c: u8) {
    print!("no line break");
    assert_eq!(std::io::stdin().lines().count(), 0);
    assert_ne!(a, 1);
}
