#[derive(pairwise::Domain)]
struct Request {
    path: String,
}

fn main() {}
