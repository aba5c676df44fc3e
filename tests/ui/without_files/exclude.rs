#[pairwise::pairwise_test]
fn suite(
    #[files("*")]
    #[exclude("lock$")]
    _path: std::path::PathBuf,
) {
}

fn main() {}
