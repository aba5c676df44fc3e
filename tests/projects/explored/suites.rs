//! Suites that explore, as a user would write them.

#![cfg(test)]

use pairwise::{Case, Domain, pairwise_test};

#[cfg_attr(test, pairwise::conditions)]
fn depth(keys: [u8; 5]) -> usize {
    if keys[0] == 3 && keys[1] == 1 && keys[2] == 4 {
        if keys[3] == 2 && keys[4] == 5 {
            return 2;
        }
        return 1;
    }
    0
}

#[pairwise_test(explore)]
fn failing(
    #[range(0..6)] a: u8,
    #[range(0..6)] b: u8,
    #[range(0..6)] c: u8,
    #[range(0..6)] d: u8,
    #[range(0..6)] e: u8,
    _spare: bool,
    #[context] case: Case,
) {
    println!("printed by {a}{b}{c}{d}{e}");
    let mischief = std::env::var("MISCHIEF").unwrap_or_default();
    let depth = match &*mischief {
        "thread" => std::thread::spawn(move || depth([a, b, c, d, e])).join().unwrap(),
        _ => depth([a, b, c, d, e]),
    };
    match &*mischief {
        "abort" if depth == 2 => std::process::abort(),
        "exit" if depth == 2 => std::process::exit(0),
        "hang" if depth == 2 => loop {
            std::thread::park();
        },
        "skip" if depth == 2 => pairwise::skip!("too deep"),
        "plan" => assert!(a != 1 || e != 2, "in the plan"),
        "snapshot" if case.name().starts_with("extra") => insta::assert_snapshot!("new", depth),
        _ => assert!(depth < 2, "too deep"),
    }
}

#[derive(Domain, Clone, Copy, Debug, PartialEq)]
enum Tier {
    Free,
    #[values(1, 12)]
    Paid(u8),
}

struct Order {
    tier: Option<Tier>,
    items: u32,
}

#[cfg_attr(test, pairwise::conditions)]
impl Order {
    fn discount(&self, coupon: &str, is_wide: bool, region: u8) -> u32 {
        let Some(tier) = self.tier else { return 0 };
        match tier {
            Tier::Paid(12) if coupon == "a, \"b\"" && self.items >= 100 && is_wide && region == 2 => 30,
            Tier::Paid(0) => self.refund(),
            Tier::Paid(_) if self.items > 1000 => 20,
            _ => 0,
        }
    }

    fn refund(&self) -> u32 {
        if self.items > 1 { 100 } else { 50 }
    }
}

#[pairwise_test(explore, seed = 3)]
#[exclude(items == 0 && coupon != "")]
#[known_failure(items == 10 && tier == None)]
// paste
#[case::north(1)]
#[case(2)]
#[ignore]
#[case::broken(3)]
fn gaining<#[types(u8, Result<u64, Vec<u8>>)] T>(
    #[case] region: u8,
    tier: Option<Tier>,
    #[values(0, 1, 10, 10 * 10, #[invalid] 999)] items: u32,
    #[values("", "x", "a, \"b\"")] coupon: &str,
    #[values(vec![0])] fixture: Vec<u8>,
) {
    assert!(region != 3 && (items != 10 || tier.is_some()) && fixture.len() == 1);
    assert!(Order { tier, items }.discount(coupon, size_of::<T>() > 1, region) <= 30);
}

#[pairwise_test(explore = 20)]
fn unprobed(#[range(0..3)] _a: u8, #[range(0..3)] _b: u8, #[range(0..3)] _c: u8) {}

/// Reaches what `gaining` cannot, for as long as that explores.
#[test]
fn neighbour() {
    let started = std::time::Instant::now();
    while started.elapsed().as_millis() < 300 {
        assert_eq!(Order { tier: Some(Tier::Paid(0)), items: 2 }.discount("", true, 1), 100);
    }
}

#[pairwise_test(explore)]
#[pairwise::conditions]
fn own_body(a: bool, b: bool) {
    let both = a && b;
    assert_eq!(both, a & b);
}

mod sharing {
    use serial_test::serial;

    /// Fails if another process or thread is in here too.
    fn use_the_file() {
        let file = format!("{}/busy", std::env::var("NOTES").unwrap());
        std::fs::File::create_new(&file).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(20));
        std::fs::remove_file(file).unwrap();
    }

    #[pairwise::pairwise_test(explore)]
    #[serial]
    fn one(#[range(2..5)] key: u8) {
        super::depth([key; 5]);
        use_the_file();
    }

    #[pairwise::pairwise_test]
    #[serial]
    fn planned_later(#[values_from(0..8)] _key: u8) {
        use_the_file();
    }

    #[pairwise::pairwise_test]
    #[serial_test::serial]
    fn planned_later_too(#[values_from(0..8)] _key: u8) {
        use_the_file();
    }

    #[pairwise::pairwise_test(explore)]
    #[serial]
    fn other(#[range(2..5)] key: u8) {
        super::depth([key; 5]);
        use_the_file();
    }
}
