#[serial_test::serial]
#[pairwise::pairwise_test]
fn serial_first(#[values(1, 2)] _unused: u8, used: bool) {
    assert!(used);
}

fn main() {}
