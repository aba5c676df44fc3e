#[pairwise::conditions]
struct NoCode;

#[pairwise::conditions(deep)]
fn unknown_option() {}

#[pairwise::conditions]
fn not_a_bool(count: u8, ready: bool) {
    if ready && count {}
}

fn main() {
    let _ = (NoCode, unknown_option(), not_a_bool(0, true));
}
