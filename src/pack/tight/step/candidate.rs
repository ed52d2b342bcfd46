//! Turns a corner of the power cells into a constraint.
//!
//! A corner has equal power to its one to four spheres, and slides along its edge, its face or through space
//! as they move. Take the weights w, with sum 1, for which Σ wᵢ ∇powerᵢ has no component in the directions of
//! sliding. They are the barycentric coordinates of the corner among the centres, projected on that edge or
//! face. To first order, sliding then leaves Σ wᵢ powerᵢ unchanged, so the corner can be treated as fixed.

use crate::pack::fit::CellCorner;
use crate::random::mix;
use crate::{Point, Sphere, Vector};

/// The least power has a local maximum at a corner if no weight is negative. A corner with a slightly
/// negative weight may become one during the step, so it is kept too.
const LEAST_WEIGHT: f64 = -0.1;

/// A corner whose constraint may be active in the next step.
#[derive(Clone, Copy)]
pub(in crate::pack::tight) struct CornerConstraint {
    /// A hash of the spheres and the grid cell. It merges near corners, and identifies them between steps.
    pub(super) key: u64,
    pub(super) point: Point,
    pub(super) power: f64,
    corner: CellCorner,
    weights: [f32; 4],
}

impl CornerConstraint {
    /// `None` if the corner is far from a local maximum, so that another has more power, or if the cell of a
    /// sphere with a lower index reports it too.
    #[inline]
    pub fn new(
        spheres: &[Sphere],
        grid_densities: &[f64],
        corner: CellCorner,
        point: &Point,
        power: f64,
    ) -> Option<Self> {
        let (members, own) = (corner.spheres(), corner.spheres()[0]);
        if members.iter().any(|&other| other < own) {
            return None;
        }
        let weights = weights(spheres, &corner, point);
        weights.iter().all(|&weight| weight >= LEAST_WEIGHT).then(|| {
            let cell = point
                .iter()
                .fold(0, |cell, c| cell << 21 ^ u64::from(((c + 1.0) * grid_densities[own as usize]) as u32));
            Self {
                key: mix(cell) ^ members.iter().fold(1, |key: u64, &k| key.rotate_left(16) ^ u64::from(k)),
                point: *point,
                power,
                corner,
                weights: weights.map(|weight| weight as f32),
            }
        })
    }

    /// Slides the corner to where the spheres, which have moved, have equal power again. If that is farther than
    /// `reach`, or is no longer near a local maximum, it stays, with the weighted mean of the powers.
    #[inline]
    pub(super) fn follow(&mut self, spheres: &[Sphere], reach: impl Fn(u32) -> f64) {
        let (own, point) = (self.corner.spheres()[0], self.point);
        let (first, power) = (&spheres[own as usize], spheres[own as usize].power(&point));
        // The normal of a radical plane with the first sphere, and how far along it the plane is.
        let plane = |k: u32| {
            let other = &spheres[k as usize];
            (other.center - first.center, (other.power(&point) - power) / 2.0)
        };
        let meet = |(a, p): (Vector, f64), (b, q): (Vector, f64), (c, r): (Vector, f64)| {
            let minor = b.cross(&c);
            (minor * p + a.cross(&(b * r - c * q))) * (1.0 / a.dot(&minor))
        };
        let shift = match self.corner {
            CellCorner::Vertex(_) => return self.power = power,
            CellCorner::Edge([_, b], along) => along * (plane(b).1 / plane(b).0.dot(&along)),
            CellCorner::Face([_, b, c], normal) => meet(plane(b), plane(c), (normal, 0.0)),
            CellCorner::Inside([_, b, c, d]) => meet(plane(b), plane(c), plane(d)),
        };
        let weights = weights(spheres, &self.corner, &(point + shift));
        if shift.norm_squared() <= reach(own).powi(2) && weights.iter().all(|&weight| weight >= LEAST_WEIGHT)
        {
            (self.point, self.weights) = (point + shift, weights.map(|weight| weight as f32));
            self.power = first.power(&self.point);
        } else {
            self.power =
                self.weighted_spheres().map(|(k, weight)| weight * spheres[k as usize].power(&point)).sum();
        }
    }

    /// The spheres and their barycentric weights.
    #[inline]
    pub(super) fn weighted_spheres(&self) -> impl Iterator<Item = (u32, f64)> {
        self.corner.spheres().iter().copied().zip(self.weights.iter().map(|&weight| f64::from(weight)))
    }
}

/// The weights of the corner's spheres, as ratios of signed lengths, areas or volumes.
#[inline]
fn weights(spheres: &[Sphere], corner: &CellCorner, point: &Point) -> [f64; 4] {
    let arm = |sphere: u32| spheres[sphere as usize].center - point;
    let weights = match *corner {
        CellCorner::Vertex(_) => return [1.0, 0.0, 0.0, 0.0],
        CellCorner::Edge([a, b], along) => [arm(b).dot(&along), -arm(a).dot(&along), 0.0, 0.0],
        CellCorner::Face([a, b, c], normal) => {
            let (a, b, c) = (arm(a), arm(b), arm(c));
            [b.cross(&c).dot(&normal), c.cross(&a).dot(&normal), a.cross(&b).dot(&normal), 0.0]
        }
        CellCorner::Inside([a, b, c, d]) => {
            let (a, b, c, d) = (arm(a), arm(b), arm(c), arm(d));
            let (ab, cd) = (a.cross(&b), c.cross(&d));
            [b.dot(&cd), -a.dot(&cd), d.dot(&ab), -c.dot(&ab)]
        }
    };
    let inverse = 1.0 / weights.iter().sum::<f64>();
    weights.map(|weight| weight * inverse)
}
