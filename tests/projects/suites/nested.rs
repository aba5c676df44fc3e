//! Faults in the fields of structs and variants. A test pastes each `accept:` line at its comment.

use pairwise::{Domain, pairwise_test};

#[derive(Domain, Debug)]
struct Config {
    #[values(0, 4, 80)]
    width: u32,
    tls: bool,
    codec: Codec,
    retry: Option<Retry>,
}

#[derive(Domain, Debug)]
enum Codec {
    None,
    Gzip(Level),
    Zstd {
        #[range(1..=6)]
        level: u32,
        checksum: bool,
    },
}

#[derive(Domain, Debug)]
enum Level {
    Fast,
    Best,
    Custom(#[values(1 << 4, u8::MAX)] u8, [bool; 2]),
}

#[derive(Domain, Debug)]
struct Retry {
    #[values(1, 3, 5)]
    count: u32,
    #[values("soon", "late")]
    when: String,
}

fn note(case: &pairwise::Case, fails: bool) {
    assert!(!fails, "the fault");
    assert!(case.labels().iter().all(|(_, label)| *label != "-"));
}

#[pairwise_test]
// accept plain
fn plain(config: Config, #[context] case: pairwise::Case) {
    note(&case, config.tls && matches!(config.codec, Codec::Zstd { level: 3, .. }));
}

#[pairwise_test]
// accept variant
fn variant(config: Config, #[context] case: pairwise::Case) {
    note(&case, config.retry.is_none() && matches!(config.codec, Codec::Gzip(_)));
}

#[pairwise_test]
// accept ranged
fn ranged(config: Config, #[context] case: pairwise::Case) {
    note(&case, matches!(config.codec, Codec::Zstd { level: 3.., checksum: true }));
}

#[pairwise_test]
// accept compared
fn compared(config: Config, #[context] case: pairwise::Case) {
    let fails = matches!((config.codec, config.retry), (Codec::Zstd { level, .. }, Some(retry)) if level > retry.count);
    note(&case, fails);
}

#[pairwise_test]
// accept deep
fn deep(config: Config, #[context] case: pairwise::Case) {
    note(&case, matches!(config.codec, Codec::Gzip(Level::Custom(16, [_, true]))));
}

#[pairwise_test]
// accept parsed
fn parsed(Config { retry, width, .. }: Config, #[context] case: pairwise::Case) {
    note(&case, width == 0 && retry.is_some_and(|retry| retry.when == "late"));
}

#[pairwise_test]
// accept spared
fn spared(config: Config, #[context] case: pairwise::Case) {
    note(&case, config.tls && !matches!(config.retry, Some(Retry { count: 3, .. })));
}
