use pairwise::pairwise_test;

#[pairwise_test]
struct NotAFunction;

#[pairwise_test]
async fn no_runtime(a: bool) {}

#[pairwise_test]
unsafe fn not_safe(a: bool) {}

#[pairwise_test]
#[pairwise_test]
#[test_case(true)]
fn doubled(a: bool) {}

#[pairwise_test]
#[values(1, 2)]
#[should_panic(expect = "a")]
#[ignore("slow")]
fn malformed(#[exclude(a)] a: bool) {}

#[pairwise_test]
#[wasm_bindgen_test]
fn in_a_browser(a: bool) {}

struct Holder;

impl Holder {
    #[pairwise_test]
    fn method(&self) {}
}

fn main() {}
