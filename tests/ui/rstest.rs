use pairwise::pairwise_test;

#[pairwise_test]
#[timeout(Duration::from_secs(1))]
#[trace]
#[awt]
fn on_the_function(a: bool) {}

#[pairwise_test]
fn on_arguments(
    #[from(other)] a: u8,
    #[with(1)] b: u8,
    #[future] c: u8,
    #[notrace] e: u8,
    #[ignore] f: u8,
) {
}

#[pairwise_test(a => [1, 2])]
fn compact(#[values(1)] a: u8) {}

fn main() {}
