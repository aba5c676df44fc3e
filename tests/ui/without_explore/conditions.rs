#[pairwise::conditions]
fn both(a: bool, b: bool) -> bool {
    a && b
}

fn main() {
    both(true, false);
}
