use pairwise::pairwise_test;

#[pairwise_test]
#[exclude(sytem == "mac")]
#[exclude(system == "linx")]
#[exclude(matches!(size, 1 | 7))]
#[include(size = 3)]
#[include(flags = true)]
fn not_listed(#[values("linux", "mac")] system: &str, #[values(1, 2)] size: u8, flag: bool) {}

#[pairwise_test]
#[exclude(constant > 1)]
#[exclude(constant + 1 == 2)]
#[exclude(parsed < "2")]
#[exclude(constant == size)]
#[exclude(size == text)]
#[exclude(size * 0.5 > 1)]
#[exclude(size as Wide > 1)]
#[exclude(matches!(constant, 0..=1))]
#[exclude(matches!(optional, Some(_)))]
#[exclude(mode == side)]
#[exclude(optional == twice)]
#[exclude(flags == twice)]
fn never_guessed(
    #[values(1, LIMIT)] constant: u8,
    #[values("1", "10")] parsed: u8,
    #[values(1, 2)] size: u8,
    #[values("a")] text: &str,
    #[values(None, first())] optional: Option<u8>,
    #[values(Mode::Read)] mode: Mode,
    #[values(side())] side: Side,
    flags: Option<bool>,
    twice: Option<Option<bool>>,
) {
}

#[pairwise_test]
#[exclude()]
#[exclude(flag, size == 1)]
#[exclude(flag &&)]
#[exclude(size = 1)]
#[exclude(size ==)]
#[exclude(size)]
#[exclude(size.is_power_of_two())]
#[exclude(size.pow(2) > 1)]
#[require(if flag)]
#[require(if flag { size == 1; })]
#[exclude(size + 1)]
#[exclude(flag, expected = "text")]
#[exclude(matches!(size))]
#[exclude(matches!(size, 1 |))]
#[exclude(matches!(size + 1, 2))]
#[exclude(matches!((size, flag), (1, true, 3)))]
#[include(size == 1)]
#[include(size = 1, size = 2)]
#[strength(3)]
#[strength(size, flag)]
#[strength(2, size, size)]
fn malformed(#[values(1, 2)] size: u8, flag: bool) {}

#[pairwise_test]
#[exclude(4 / size == 2)]
fn undefined(#[values(0, 2)] size: u8) {}

#[pairwise_test]
#[exclude(a + b + c + d == 9)]
fn too_wide(#[range(0..60)] a: u8, #[range(0..60)] b: u8, #[range(0..60)] c: u8, #[range(0..60)] d: u8) {}

#[pairwise_test]
#[exclude(!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!a)]
fn too_deep(a: bool) {}

type Real = f32;

#[pairwise_test]
#[exclude(ratio + 1.0 == ratio)]
fn unknown_width(#[values(1.0, 16777216.0)] ratio: Real) {}

type Wide = f64;

#[pairwise_test]
#[exclude(narrow as f64 == wide)]
#[case(0.1, 0.1)]
#[case(0.5, 1.0)]
fn two_unknown_widths(#[case] narrow: Real, #[case] wide: Wide) {}

#[pairwise_test]
#[exclude(matches!(limit, Some(most) if size > most))]
fn part_of_a_listed_value(#[values(None, Some(1))] limit: Option<u8>, #[range(0..3)] size: u8) {}

#[pairwise_test]
#[exclude(n > 8 || n > 7 || n > 6 || n > 5 || 8 / n == 8 || 8 / n == 4 || 8 / n == 2 || 8 / n == 0)]
fn many_divisions(#[range(0..10)] n: u8) {}

fn main() {}
