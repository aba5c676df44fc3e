use pairwise::pairwise_test;

const LEN: usize = 4;

#[pairwise_test]
fn bounded_by_a_constant(#[range(0..LEN)] _index: usize) {}

#[pairwise_test]
#[exclude(_n > 2)]
#[exclude(_text.contains('a'))]
fn ruled(#[values(0, LEN)] _n: usize, #[values("a", "b")] _text: &str) {}

#[pairwise_test]
fn lists(_n: bool, #[values_from([_n])] _a: bool, #[values_from(1, 2)] _b: u8) {}

#[pairwise_test(runtime = true)]
fn option(_a: bool) {}

#[pairwise_test]
fn files(
    #[files("no/such/*.txt")] _a: u8,
    #[files("a**/b")] _b: u8,
    #[files("$NO_SUCH_VARIABLE/*")] _c: u8,
    #[files("*")]
    #[mode = text]
    _d: u8,
    #[dirs] _e: bool,
    #[files("*")]
    #[values(1)]
    _f: u8,
) {
}

fn main() {}
