//! The translations of one triangle that make it intersect another: their Minkowski difference.
//!
//! It is a convex polytope, which is taken here as the intersection of one slab for each separating axis.
//! Every slab contains the polytope however its axis is rounded, so what is outside one is safely free.

use crate::geometry::triangle::heights;
use crate::{Point, Vector};

/// The translations v with `low <= axis · v <= high`.
struct Slab {
    axis: Vector,
    low: f64,
    high: f64,
    /// The axis's 1-norm, which is from 1 to √3 times its length and needs no square root.
    length: f64,
}

/// The translations v with `normal · v >= offset`. The normal has length 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfSpace {
    pub normal: Vector,
    pub offset: f64,
}

/// Whether `holds` for each slab.
#[inline(always)]
fn all_slabs([a, b]: &[[Point; 3]; 2], mut holds: impl FnMut(Slab) -> bool) -> bool {
    let edges = [[a[1] - a[0], a[2] - a[1], a[0] - a[2]], [b[1] - b[0], b[2] - b[1], b[0] - b[2]]];
    let normals = [edges[0][0].cross(&edges[0][1]), edges[1][0].cross(&edges[1][1])];
    let mut all = |axes: &[Vector]| {
        axes.iter().all(|&axis| {
            let (moved, fixed) = (heights(a, &a[0], &axis), heights(b, &a[0], &axis));
            let length = axis.x.abs() + axis.y.abs() + axis.z.abs();
            length < 1e-150
                || holds(Slab { axis, low: fixed[0] - moved[1], high: fixed[1] - moved[0], length })
        })
    };
    let crosses =
        |vector: &Vector, [u, v, w]: &[Vector; 3]| [vector.cross(u), vector.cross(v), vector.cross(w)];
    all(&normals)
        && edges[0].iter().all(|edge| all(&crosses(edge, &edges[1])))
        // These bound the polytope when it is flat, or when a triangle has no area.
        && (0..2).all(|k| all(&crosses(&normals[k], &edges[k])))
        && all(&[Vector::x(), Vector::y(), Vector::z()])
}

/// Whether the translation `at` is within half of `margin` of the polytope.
pub(crate) fn contains(triangles: &[[Point; 3]; 2], at: &Vector, margin: f64) -> bool {
    all_slabs(triangles, |Slab { axis, low, high, length }| {
        (low - axis.dot(at)).max(axis.dot(at) - high) <= margin / 2.0 * length
    })
}

/// From within the polytope, how far it is along the unit `direction` to be clear of it by `margin`.
pub(crate) fn exit(triangles: &[[Point; 3]; 2], at: &Vector, direction: &Vector, margin: f64) -> f64 {
    let mut exit = f64::INFINITY;
    all_slabs(triangles, |Slab { axis, low, high, length }| {
        let rate = axis.dot(direction);
        let depth = margin * length + if rate < 0.0 { axis.dot(at) - low } else { high - axis.dot(at) };
        exit = exit.min(depth / rate.abs());
        true
    });
    exit
}

/// Casts a ray from `at` along the unit `direction`, no farther than `limit`. Gives the length at which
/// [`contains`] first holds, and the half-space before the contact plane there. The half-space keeps the whole
/// margin, so that a later move can slide along its boundary without a new contact.
pub(crate) fn cast_ray(
    triangles: &[[Point; 3]; 2],
    at: &Vector,
    direction: &Vector,
    mut limit: f64,
    margin: f64,
) -> Option<(f64, HalfSpace)> {
    let (mut first, mut plane) = (f64::NEG_INFINITY, (Vector::x(), 0.0));
    let enters = all_slabs(triangles, |Slab { axis, low, high, length }| {
        let (rate, gap) = (axis.dot(direction), margin / 2.0 * length);
        let (axis, low, high) = if rate < 0.0 { (-axis, -high, -low) } else { (axis, low, high) };
        let (height, inverse_rate) = (axis.dot(at), 1.0 / rate.abs().max(1e-100 * length));
        let entry = (low - gap - height) * inverse_rate;
        if entry > first {
            (first, plane) = (entry, (-axis, 2.0 * gap - low));
        }
        limit = limit.min((high + gap - height) * inverse_rate);
        first.max(0.0) <= limit
    });
    enters.then(|| (first, HalfSpace { normal: plane.0.normalize(), offset: plane.1 / plane.0.norm() }))
}

/// The length of the shortest translation that separates two triangles. It is not positive if they are apart.
pub(crate) fn penetration_depth(triangles: &[[Point; 3]; 2]) -> f64 {
    let mut least = f64::INFINITY;
    all_slabs(triangles, |slab| {
        least = least.min(slab.high.min(-slab.low) / slab.axis.norm());
        true
    });
    least
}
