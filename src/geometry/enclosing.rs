//! The smallest sphere around points, by pivoting on the farthest one (Gärtner 1999).

use super::{Point, Sphere, Vector};

/// Each pivot enlarges the sphere, so only rounding could make this many.
const MAX_PIVOTS: usize = 64;

/// Squared distances that differ by less than this fraction count as equal while pivoting.
const TIE: f64 = 1e-12;

impl Sphere {
    /// The smallest sphere around `points`, with its radius rounded up so that it holds them all.
    /// `None` if there are no points.
    #[doc(alias = "minimum bounding sphere", alias = "miniball")]
    pub fn enclosing(points: &[Point]) -> Option<Self> {
        let origin = *points.first()?;
        let mut ball = SupportedBall {
            center: Vector::zeros(),
            radius_squared: 0.0,
            support: [Vector::zeros(); 4],
            size: 1,
        };
        let mut pivots = 0;
        loop {
            let center = origin + ball.center;
            let (mut farthest, mut reach) = (&origin, 0.0);
            for point in points {
                let distance = (point - center).norm_squared();
                if distance > reach {
                    (farthest, reach) = (point, distance);
                }
            }
            let pivot = farthest - origin;
            if ball.holds(&pivot) || pivots == MAX_PIVOTS {
                return Some(Self::new(center, reach.sqrt() * (1.0 + 4.0 * f64::EPSILON)));
            }
            ball = ball.through(pivot);
            pivots += 1;
        }
    }
}

/// The smallest ball around up to four points on its surface.
struct SupportedBall {
    center: Vector,
    radius_squared: f64,
    support: [Vector; 4],
    size: usize,
}

impl SupportedBall {
    fn holds(&self, point: &Vector) -> bool {
        (point - self.center).norm_squared() <= self.radius_squared * (1.0 + TIE)
    }

    /// The smallest ball around the support and `pivot`, which must lie on it. Every subset of the
    /// support proposes a centre; judging them by their farthest point makes degenerate ones harmless.
    fn through(&self, pivot: Vector) -> Self {
        let arms = self.support.map(|point| point - pivot);
        let arms = &arms[..self.size];
        let (mut best, mut best_subset, mut least) = (Vector::zeros(), 0, f64::INFINITY);
        let mut propose = |center: Vector, subset: u8| {
            let own = center.norm_squared();
            if own < least {
                let reach = arms.iter().fold(own, |reach, arm| reach.max((arm - center).norm_squared()));
                if reach < least {
                    (best, best_subset, least) = (center, subset, reach);
                }
            }
        };
        for (i, a) in arms.iter().enumerate() {
            propose(a / 2.0, 1 << i);
            for (j, b) in arms[..i].iter().enumerate() {
                let normal = a.cross(b);
                let (aa, bb) = (a.norm_squared(), b.norm_squared());
                propose((b * aa - a * bb).cross(&normal) / (2.0 * normal.norm_squared()), 1 << i | 1 << j);
                for (k, c) in arms[..j].iter().enumerate() {
                    let sum = b.cross(c) * aa + c.cross(a) * bb + normal * c.norm_squared();
                    propose(sum / (2.0 * normal.dot(c)), 1 << i | 1 << j | 1 << k);
                }
            }
        }
        let mut ball = Self { center: pivot + best, radius_squared: least, support: [pivot; 4], size: 1 };
        for k in (0..self.size).filter(|k| best_subset >> k & 1 == 1) {
            ball.support[ball.size] = self.support[k];
            ball.size += 1;
        }
        ball
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::generator;

    #[test]
    fn the_sphere_holds_every_point_and_no_shift_shrinks_it() {
        let mut rng = generator(4, 0);
        for case in 0..600 {
            let steps = [3, 1000][case % 2];
            let points: Vec<Point> = (0..1 + case % 23)
                .map(|_| [steps, steps, 1 + case % 3].map(|n| rng.random_range(0..n) as f64).into())
                .collect();
            let sphere = Sphere::enclosing(&points).unwrap();
            assert!(points.iter().all(|p| sphere.contains(p)));
            for _ in 0..200 {
                let shift =
                    (Vector::from(rng.random::<[f64; 3]>()) - Vector::repeat(0.5)) * 1e-3 * sphere.radius;
                let reach = points.iter().map(|p| (p - sphere.center - shift).norm()).fold(0.0, f64::max);
                assert!(reach >= sphere.radius * (1.0 - 1e-9), "{points:?}");
            }
        }
    }
}
