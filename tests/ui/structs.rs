use pairwise::{Domain, pairwise_test};

#[derive(Domain)]
#[values(1)]
struct Fields {
    unlisted: u8,
    text: Option<char>,
    name: &'static str,
    next: Option<Box<Fields>>,
    #[weight(2)]
    marked: bool,
    #[exclude(marked)]
    ruled: bool,
}

const LENGTH: usize = 2;

#[derive(Domain)]
struct Lists {
    #[values(1)]
    #[range(0..2)]
    twice: u8,
    #[values(#[invalid] 1)]
    unusable: u8,
    unknown: [bool; LENGTH],
    vast: [[bool; 1000]; 1_000_000],
    wide: [bool; 600],
    wider: [bool; 600],
    last: bool,
}

#[derive(Domain)]
#[exclude(tsl)]
#[include(size = 3)]
struct Rules {
    tls: bool,
    #[values(1, 2)]
    size: u8,
}

#[derive(Domain)]
#[require(tls)]
#[exclude(tls)]
struct Contradiction {
    tls: bool,
}

#[pairwise_test]
fn unlisted(_pair: (bool, u8)) {}

fn main() {}
