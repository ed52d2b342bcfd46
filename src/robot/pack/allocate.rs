//! Allocates a budget of spheres among links, greedily by the marginal saving in waste.

use std::collections::BinaryHeap;

/// Beyond the counts that were tried, waste falls as the count to this power.
const TAIL_EXPONENT: f64 = -0.6;

/// A link's waste at rising counts, from 1.
#[derive(Clone, Debug)]
pub(super) struct WasteCurve(Vec<(usize, f64)>);

impl WasteCurve {
    /// From estimates of the union's volume, less the `solid`'s. The waste is clamped to at least 1% of
    /// the union and made non-increasing, which removes sampling noise that would mislead the greedy choice.
    pub fn new(mut volumes: Vec<(usize, f64)>, solid: f64) -> Self {
        let mut least = f64::MAX;
        for (_, cost) in &mut volumes {
            least = least.min((*cost - solid).max(0.01 * *cost).max(f64::MIN_POSITIVE));
            *cost = least;
        }
        Self(volumes)
    }

    /// The highest count that was tried.
    pub fn max_count(&self) -> usize {
        self.0[self.0.len() - 1].0
    }

    /// The waste at `count`, interpolated linearly on logarithmic axes between the counts that were tried.
    pub fn at(&self, count: usize) -> f64 {
        let next = self.0.partition_point(|&(tried, _)| tried <= count);
        let (from, cost) = self.0[next - 1];
        let slope = |&(to, end): &(usize, f64)| libm::log(end / cost) / libm::log(to as f64 / from as f64);
        cost * libm::pow(count as f64 / from as f64, self.0.get(next).map_or(TAIL_EXPONENT, slope))
    }

    /// The best saving for each sphere of adding up to `room` to `count`, and how many that takes. A
    /// second sphere may save nothing where a fourth saves much.
    fn best_step(&self, count: usize, room: usize) -> (f64, usize) {
        let ends = self.0.iter().map(|&(tried, _)| tried).filter(|&tried| tried > count);
        let steps = ends.map(|end| (end - count).min(room)).chain([1]);
        let saving = |step: usize| ((self.at(count) - self.at(count + step)).max(0.0) / step as f64, step);
        steps.map(saving).fold((0.0, 1), |best, step| if step.0 > best.0 { step } else { best })
    }
}

/// A count of at least 1 for each curve, `budget` in all.
pub(super) fn allocate(curves: &[&WasteCurve], budget: usize) -> Vec<usize> {
    let (mut counts, mut room) = (vec![1; curves.len()], budget - curves.len());
    // Floats that are not negative order as their bits do.
    let candidate = |link: usize, count, room| {
        let (saving, step) = curves[link].best_step(count, room);
        (saving.to_bits(), link, step)
    };
    let mut candidates: BinaryHeap<_> =
        (0..curves.len()).map(|link| candidate(link, 1, room.max(1))).collect();
    while room > 0
        && let Some((_, link, step)) = candidates.pop()
    {
        if step <= room {
            counts[link] += step;
            room -= step;
        }
        candidates.push(candidate(link, counts[link], room.max(1)));
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counts_equal_the_best_of_all_splits() {
        let law = |scale: f64, power| {
            WasteCurve::new([1, 2, 3, 5, 8, 12].map(|n| (n, scale * (n as f64).powf(power))).into(), 0.0)
        };
        let (a, b) = (law(9.0, -1.5), law(4.0, -0.5));
        for budget in 2..40 {
            let cost = |first: usize| a.at(first) + b.at(budget - first);
            let counts = allocate(&[&a, &b], budget);
            assert_eq!(counts[0] + counts[1], budget);
            assert!((1..budget).all(|first| cost(counts[0]) <= cost(first) + 1e-12), "{budget}");
        }
    }

    #[test]
    fn a_saving_behind_a_plateau_is_found() {
        let disk = WasteCurve::new(vec![(1, 9.0), (2, 9.0), (3, 9.0), (5, 2.0)], 0.0);
        let rod = WasteCurve::new(vec![(1, 2.0), (2, 1.0), (5, 0.5)], 0.0);
        assert_eq!(allocate(&[&disk, &rod], 7), [5, 2]);
    }
}
