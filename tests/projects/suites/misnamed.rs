//! Mistakes in suites that take structs, which show only in a test build.

#![allow(unexpected_cfgs, dead_code)]
#![cfg(mistakes)]

use pairwise::{Domain, pairwise_test};

#[derive(Domain)]
struct Unlisted {
    name: char,
}

/// The mistake above is not reported again, here or in the suite.
#[derive(Domain)]
struct Outer(Option<Unlisted>);

#[pairwise_test]
fn silent(_outer: Outer) {}

#[derive(Domain)]
struct Config {
    #[values((1, 2), (3, 4))]
    size: (u8, u8),
    flags: [bool; 2],
    codec: Codec,
    retry: Option<Retry>,
}

#[derive(Domain)]
enum Codec {
    None,
    Gzip(bool),
    Zstd {
        #[range(1..=3)]
        level: u8,
        checksum: bool,
    },
}

#[derive(Domain)]
struct Retry {
    jitter: bool,
}

#[pairwise_test]
#[exclude(config.flag[0])]
#[exclude(config.flags[2])]
#[exclude(config.size.0 == 1)]
#[exclude(config.flags)]
#[exclude(config.retry.jitter)]
#[exclude(config.codec == config.retry)]
#[exclude(config == Config::default())]
#[exclude(matches!(config.codec, Codec::Zstd { level: 4, .. }))]
#[exclude(matches!(config.codec, Codec::Zstd { level: MAX, .. }))]
#[exclude(matches!(config.codec, Codec::Zstd { levl: 1, .. }))]
#[exclude(matches!(config.codec, Codec::Zstd { level: 1 }))]
#[exclude(matches!(config.codec, Codec::Zsdt { .. }))]
#[exclude(config.codec.Zstd.level == 1)]
#[exclude(config.retry.jiter == true)]
#[strength(3, config.flags, config.flags[0])]
#[strength(3, config.flags.len())]
fn paths(config: Config) {
    let _ = config;
}

#[pairwise_test]
#[include(config.codec.Zstd.level = 1, config.codec.Gzip.0 = true)]
fn two_variants(config: Config) {
    let _ = config;
}
