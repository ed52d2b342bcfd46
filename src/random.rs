//! Seeded randomness that depends on neither the thread count nor the machine.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// A named generator, so that a seed keeps its results.
pub(crate) type Generator = Xoshiro256PlusPlus;

/// One of the independent streams of `seed`. Parallel jobs each take their own.
pub(crate) fn generator(seed: u64, stream: u64) -> Generator {
    Generator::seed_from_u64(mix(mix(seed) ^ stream))
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
#[inline]
pub(crate) fn mix(value: u64) -> u64 {
    let z = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// Point `index` of a Kronecker sequence in the unit cube, moved by `shift` modulo 1. It is uniform
/// if `shift` is. The steps are the inverse powers of the root of x⁴ = x + 1.
#[inline]
pub(crate) fn quasi_random(index: u64, shift: [u64; 3]) -> [f64; 3] {
    const STEPS: [u64; 3] = [0xd1b5_4a32_d192_ed03, 0xabc9_8388_fb8f_ac03, 0x8cb9_2ba7_2f3d_8dd7];
    std::array::from_fn(|k| {
        let fraction = STEPS[k].wrapping_mul(index).wrapping_add(shift[k]);
        (fraction >> 11) as i64 as f64 / (1u64 << 53) as f64
    })
}

/// Picks items in proportion to their weights, such as triangles by area, by inverting the cumulative sum.
/// Evenly spaced fractions give a stratified sample.
pub(crate) struct WeightedChoice {
    cumulative: Vec<f64>,
}

impl WeightedChoice {
    /// There must be at least one weight, and none may be negative.
    pub fn new(weights: impl IntoIterator<Item = f64>) -> Self {
        let sums = weights.into_iter().scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        Self { cumulative: sums.collect() }
    }

    pub fn total(&self) -> f64 {
        self.cumulative[self.cumulative.len() - 1]
    }

    /// The index of the item in which the running sum passes `fraction` of the total.
    pub fn pick(&self, fraction: f64) -> usize {
        let target = fraction * self.total();
        self.cumulative.partition_point(|&sum| sum <= target).min(self.cumulative.len() - 1)
    }
}
