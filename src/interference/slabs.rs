//! The translations of one triangle that make it meet another: a convex polytope, taken as slabs.

use crate::geometry::nearest::span;
use crate::{Point, Vector};

/// The translations v with `low <= axis . v <= high`.
struct Slab {
    axis: Vector,
    low: f64,
    high: f64,
}

/// The translations v with `normal . v >= offset`. The normal has length 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct HalfSpace {
    pub normal: Vector,
    pub offset: f64,
}

/// Whether `holds` for each slab, and a length from 1 to √3 times its axis's that needs no root. Every
/// slab contains the polytope, however its axis is rounded.
#[inline(always)]
fn all_slabs([a, b]: &[[Point; 3]; 2], mut holds: impl FnMut(Slab, f64) -> bool) -> bool {
    let edges = [[a[1] - a[0], a[2] - a[1], a[0] - a[2]], [b[1] - b[0], b[2] - b[1], b[0] - b[2]]];
    let normals = [edges[0][0].cross(&edges[0][1]), edges[1][0].cross(&edges[1][1])];
    let mut all = |axes: &[Vector]| {
        axes.iter().all(|&axis| {
            let (moved, fixed) = (span(a, &a[0], &axis), span(b, &a[0], &axis));
            let length = axis.x.abs() + axis.y.abs() + axis.z.abs();
            length < 1e-150
                || holds(Slab { axis, low: fixed[0] - moved[1], high: fixed[1] - moved[0] }, length)
        })
    };
    let across =
        |vector: &Vector, [u, v, w]: &[Vector; 3]| [vector.cross(u), vector.cross(v), vector.cross(w)];
    all(&normals)
        && edges[0].iter().all(|edge| all(&across(edge, &edges[1])))
        // These bound the polytope when it is flat, or when a triangle has no area.
        && (0..2).all(|k| all(&across(&normals[k], &edges[k])))
        && all(&[Vector::x(), Vector::y(), Vector::z()])
}

/// Whether the translation `at` is within half of `margin` of the polytope.
pub(super) fn blocks(triangles: &[[Point; 3]; 2], at: &Vector, margin: f64) -> bool {
    all_slabs(triangles, |Slab { axis, low, high }, length| {
        (low - axis.dot(at)).max(axis.dot(at) - high) <= margin / 2.0 * length
    })
}

/// From within the polytope, how far it is along the unit `direction` to be clear by `margin`.
pub(super) fn exit(triangles: &[[Point; 3]; 2], at: &Vector, direction: &Vector, margin: f64) -> f64 {
    let mut exit = f64::INFINITY;
    all_slabs(triangles, |Slab { axis, low, high }, length| {
        let rate = axis.dot(direction);
        let room = margin * length + if rate < 0.0 { axis.dot(at) - low } else { high - axis.dot(at) };
        exit = exit.min(room / rate.abs());
        true
    });
    exit
}

/// How far along the unit `direction` from `at` the polytope first [`blocks`], if within `limit`; and what
/// lies before it with the whole margin to spare. The other half lets a move slide along that wall.
pub(super) fn entry(
    triangles: &[[Point; 3]; 2],
    at: &Vector,
    direction: &Vector,
    mut limit: f64,
    margin: f64,
) -> Option<(f64, HalfSpace)> {
    let (mut first, mut wall) = (f64::NEG_INFINITY, (Vector::x(), 0.0));
    let enters = all_slabs(triangles, |Slab { axis, low, high }, length| {
        let (rate, gap) = (axis.dot(direction), margin / 2.0 * length);
        let (axis, low, high) = if rate < 0.0 { (-axis, -high, -low) } else { (axis, low, high) };
        let (height, slowness) = (axis.dot(at), 1.0 / rate.abs().max(1e-100 * length));
        let entry = (low - gap - height) * slowness;
        if entry > first {
            (first, wall) = (entry, (-axis, 2.0 * gap - low));
        }
        limit = limit.min((high + gap - height) * slowness);
        first.max(0.0) <= limit
    });
    enters.then(|| (first, HalfSpace { normal: wall.0.normalize(), offset: wall.1 / wall.0.norm() }))
}

/// The shortest translation that parts two triangles. It is not positive if they are apart.
pub(super) fn depth(triangles: &[[Point; 3]; 2]) -> f64 {
    let mut least = f64::INFINITY;
    all_slabs(triangles, |slab, _| {
        least = least.min(slab.high.min(-slab.low) / slab.axis.norm());
        true
    });
    least
}
