//! A binary whose name, features and modules a rerun command has to get right.

#[cfg(feature = "extra")]
mod outer {
    #[pairwise::pairwise_test]
    fn größe(a: bool, b: bool, c: bool) {
        assert!(a || b, "{c}");
    }
}
