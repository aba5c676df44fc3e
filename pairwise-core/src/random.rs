//! Seeded random numbers that are the same on every platform, for good: they decide users' test names.
//!
//! This is Blackman and Vigna's xoshiro256++, seeded by SplitMix64. Each crate that offers it takes
//! longer to compile than a suite does.

pub(crate) struct Random([u64; 4]);

impl Random {
    pub(crate) fn new(mut seed: u64) -> Self {
        let mut word = || {
            seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let mixed = (seed ^ (seed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            mixed ^ (mixed >> 31)
        };
        Self([word(), word(), word(), word()])
    }

    pub(crate) fn next(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17), (b ^ d).rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    /// A number in `0..bound`.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        (((self.next() >> 32) * bound as u64) >> 32) as usize
    }

    pub(crate) fn shuffle(&mut self, items: &mut [usize]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
#[test]
fn the_stream_is_that_of_rand() {
    use rand::{Rng, SeedableRng};
    for seed in [0, 1, 11, 1 << 63, u64::MAX] {
        let mut theirs = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut ours = Random::new(seed);
        assert!((0..1000).all(|_| ours.next() == theirs.next_u64()), "seed {seed}");
    }
}
