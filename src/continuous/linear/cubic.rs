//! The volume of the four corners' tetrahedron: a cubic in time that vanishes at any contact.

use super::polygon::{larger, lerp};
use crate::geometry::tolerance::{UNDERFLOW, UNIT_ROUNDING};
use crate::{Point, Vector};

/// Newton's method needs about four; the rest is for bisection where it strays.
const ROOT_STEPS: usize = 48;

pub(super) struct Cubic {
    /// In the Bernstein basis over times 0 to 1.
    coefficients: [f64; 4],
    /// Bounds the error of any value or coefficient that the methods compute.
    error: f64,
    /// Along each axis, bounds the normal whose product with a difference is this volume.
    normal_size: Vector,
}

/// What the coefficients prove about a span of time.
pub(super) enum Roots {
    None,
    One,
    Unknown,
}

impl Cubic {
    /// `N` is 3 for a vertex and a face, and 4 for two edges.
    #[inline(always)]
    pub fn new<const N: usize>(start: &[Point; 4], end: &[Point; 4]) -> Self {
        let vectors =
            |c: &[Point; 4]| [c[0] - c[2], if N == 3 { c[1] - c[2] } else { c[1] - c[0] }, c[3] - c[2]];
        let ([p0, e0, f0], [p1, e1, f1]) = (vectors(start), vectors(end));
        let normals = [e0.cross(&f0), e0.cross(&f1) + e1.cross(&f0), e1.cross(&f1)];
        let coefficients = [
            p0.dot(&normals[0]),
            (p0.dot(&normals[1]) + p1.dot(&normals[0])) * (1.0 / 3.0),
            (p0.dot(&normals[2]) + p1.dot(&normals[1])) * (1.0 / 3.0),
            p1.dot(&normals[2]),
        ];
        let size = |a: Vector, b: Vector| larger(&a.abs(), &b.abs());
        let (p, e, f) = (size(p0, p1), size(e0, e1), size(f0, f1));
        let minors = Vector::new(e.y * f.z + e.z * f.y, e.z * f.x + e.x * f.z, e.x * f.y + e.y * f.x);
        let normal_size = larger(&size(normals[0], normals[2]), &(normals[1].abs() * 0.5));
        Self {
            coefficients,
            error: 24.0 * UNIT_ROUNDING * p.dot(&minors) + UNDERFLOW,
            normal_size: normal_size + minors * (8.0 * UNIT_ROUNDING),
        }
    }

    /// The polar form: the value at `t` for three equal arguments.
    #[inline(always)]
    fn blossom(&self, r: f64, s: f64, t: f64) -> f64 {
        let [a, b, c, d] = self.coefficients;
        let [a, b, c] = [lerp(a, b, r), lerp(b, c, r), lerp(c, d, r)];
        lerp(lerp(a, b, s), lerp(b, c, s), t)
    }

    /// The Bernstein coefficients over a span of time.
    #[inline(always)]
    fn over(&self, from: f64, to: f64) -> [f64; 4] {
        if from == 0.0 && to == 1.0 {
            return self.coefficients;
        }
        [
            self.blossom(from, from, from),
            self.blossom(from, from, to),
            self.blossom(to, to, from),
            self.blossom(to, to, to),
        ]
    }

    /// Descartes' rule of signs, for every cubic that the error allows.
    #[inline(always)]
    pub fn roots(&self, from: f64, to: f64) -> Roots {
        let coefficients = self.over(from, to);
        let side = 1.0_f64.copysign(coefficients[0]);
        let [a, b, c, d] = coefficients.map(|value| value * side);
        let error = self.error;
        if (a > error) & (b > error) & (c > error) & (d > error) {
            Roots::None
        } else if (a > error) & (d < -error) & ((b > error) | (c < -error)) {
            Roots::One
        } else {
            Roots::Unknown
        }
    }

    /// Whether the features' planes stay more than `clearance` apart.
    #[inline(always)]
    pub fn keeps_clear(&self, clearance: f64, until: f64) -> bool {
        // The last term stands for squares lost to underflow.
        let floor = self.error + clearance * (self.normal_size.norm() * (1.0 + 1e-14) + 1e-150);
        let coefficients = self.over(0.0, until);
        coefficients.iter().all(|&value| value > floor) || coefficients.iter().all(|&value| value < -floor)
    }

    /// A short span proven to hold the one root between `from` and `to`.
    #[inline]
    pub fn bracket(&self, from: f64, to: f64) -> Option<(f64, f64)> {
        let [a, b, c, d] = self.coefficients;
        let (linear, square, cube) = (3.0 * (b - a), 3.0 * (a - 2.0 * b + c), d - a + 3.0 * (b - c));
        let value_at = |t: f64| (a + linear * t) + (square + cube * t) * (t * t);
        let (first, last) = (value_at(from), value_at(to));
        let side = 1.0_f64.copysign(first);
        let (mut low, mut high) = (from, to);
        let mut time = from + (to - from) * (first / (first - last));
        for _ in 0..ROOT_STEPS {
            let (value, slope) = (value_at(time), linear + (2.0 * square + 3.0 * cube * time) * time);
            if value.abs() <= self.error {
                let half_width = 4.0 * self.error / slope.abs();
                let (low, high) = ((time - half_width).clamp(from, to), (time + half_width).clamp(from, to));
                let [before, after] = [low, high].map(|t| self.blossom(t, t, t) * side);
                return (before > self.error && after < -self.error).then_some((low, high));
            }
            (low, high) = if value * side > 0.0 { (time, high) } else { (low, time) };
            let next = time - value / slope;
            time = if low < next && next < high { next } else { 0.5 * (low + high) };
        }
        None
    }
}
