//! The vertex of a power diagram, and the power test: the in-sphere test for weighted points.

use std::array::from_fn;

use crate::Sphere;
use crate::geometry::exact::{Exact, Number, cross, difference, dot};

/// The point of equal power to four spheres: the first one's centre plus `offset / denominator`.
pub(crate) struct PowerVertex<N> {
    pub offset: [N; 3],
    pub denominator: N,
}

impl<N: Number> PowerVertex<N> {
    #[inline]
    pub fn of([first, rest @ ..]: &[Sphere; 4]) -> Self {
        let arms: [[N; 3]; 3] = from_fn(|k| difference(&rest[k].center, &first.center));
        let heights: [N; 3] = from_fn(|k| lift(&arms[k], &rest[k], first));
        let minors = [cross(&arms[1], &arms[2]), cross(&arms[2], &arms[0]), cross(&arms[0], &arms[1])];
        Self {
            offset: from_fn(|axis| dot(&heights, &from_fn(|k| minors[k][axis].clone()))),
            denominator: dot(&arms[0], &minors[0]) * N::from(2.0),
        }
    }

    /// The power, times the squared denominator.
    pub fn scaled_power(&self, first: &Sphere) -> N {
        dot(&self.offset, &self.offset) - (self.denominator.clone() * N::from(first.radius)).squared()
    }
}

/// The height of `sphere` in the lifting map whose origin is `base`; `arm` joins their centres.
#[inline(always)]
fn lift<N: Number>(arm: &[N; 3], sphere: &Sphere, base: &Sphere) -> N {
    dot(arm, arm) + N::from(base.radius).squared() - N::from(sphere.radius).squared()
}

/// The power test: whether `inserted` has strictly less power than four positively oriented spheres at their
/// vertex, so that inserting it destroys their tetrahedron.
#[inline]
pub(super) fn is_in_conflict(spheres: [&Sphere; 4], inserted: &Sphere) -> bool {
    let weight = inserted.radius * inserted.radius;
    let [a, b, c, d] = spheres.map(|sphere| sphere.center - inserted.center);
    let squares = [a, b, c, d].map(|arm| arm.norm_squared());
    let heights: [f64; 4] = from_fn(|k| squares[k] + weight - spheres[k].radius * spheres[k].radius);
    let (ab, cd) = (a.cross(&b), c.cross(&d));
    let determinant =
        heights[0] * b.dot(&cd) - heights[1] * a.dot(&cd) + heights[2] * d.dot(&ab) - heights[3] * c.dot(&ab);
    // Each of the 24 terms carries under 20 roundings, and three arms' 1-norms bound their minor's terms.
    let [la, lb, lc, ld] = [a, b, c, d].map(|arm| arm.x.abs() + arm.y.abs() + arm.z.abs());
    let sizes: [f64; 4] = from_fn(|k| squares[k] + weight + spheres[k].radius * spheres[k].radius);
    let permanent = (sizes[0] * lb + sizes[1] * la) * lc * ld + (sizes[2] * ld + sizes[3] * lc) * la * lb;
    if determinant.abs() > 10.0 * f64::EPSILON * permanent + 1e-190 {
        determinant > 0.0
    } else {
        is_in_conflict_exactly(spheres, inserted)
    }
}

#[cold]
pub(super) fn is_in_conflict_exactly(spheres: [&Sphere; 4], inserted: &Sphere) -> bool {
    let vertex = PowerVertex::<Exact>::of(&spheres.map(|sphere| *sphere));
    let arm = difference(&inserted.center, &spheres[0].center);
    let height: Exact = lift(&arm, inserted, spheres[0]);
    (dot(&arm, &vertex.offset) * Exact::from(2.0) - height * vertex.denominator).sign() > 0
}
