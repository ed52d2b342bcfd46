//! A walking dinosaur, blended from tapered limbs.

use super::isosurface::isosurface;
use crate::{Aabb, Mesh, Point, Result, Sphere};

/// Each limb is a chain of joints, `[x, y, z, radius]`. The animal stands on y = 0 and faces +X.
#[rustfmt::skip]
const LIMBS: &[&[[f64; 4]]] = &[
    // The spine, from the tail's tip to the nape.
    &[
        [-1.46, 1.1, 0.22, 0.07], [-1.43, 0.98, 0.19, 0.074], [-1.35, 0.86, 0.14, 0.082],
        [-1.22, 0.77, 0.08, 0.095], [-1.03, 0.72, 0.03, 0.12], [-0.8, 0.73, 0.0, 0.175],
        [-0.55, 0.77, 0.0, 0.27], [-0.33, 0.79, 0.0, 0.35], [-0.1, 0.8, 0.0, 0.385],
        [0.13, 0.81, 0.0, 0.35], [0.36, 0.87, 0.0, 0.26], [0.55, 0.99, 0.0, 0.18],
        [0.68, 1.16, 0.0, 0.135], [0.74, 1.35, 0.01, 0.11], [0.78, 1.53, 0.02, 0.095],
        [0.85, 1.67, 0.04, 0.09],
    ],
    // The head.
    &[[0.92, 1.73, 0.06, 0.135], [1.12, 1.68, 0.12, 0.095]],
    // The legs, in mid-stride.
    &[[0.22, 0.68, 0.19, 0.16], [0.4, 0.38, 0.23, 0.105], [0.46, 0.1, 0.23, 0.095], [0.5, 0.05, 0.23, 0.115]],
    &[[0.22, 0.68, -0.19, 0.16], [0.18, 0.36, -0.23, 0.105], [0.07, 0.1, -0.23, 0.095], [0.1, 0.05, -0.23, 0.115]],
    &[[-0.42, 0.7, 0.18, 0.21], [-0.48, 0.37, 0.24, 0.125], [-0.65, 0.11, 0.24, 0.1], [-0.62, 0.05, 0.24, 0.12]],
    &[[-0.42, 0.7, -0.18, 0.21], [-0.28, 0.38, -0.24, 0.125], [-0.32, 0.11, -0.24, 0.1], [-0.28, 0.05, -0.24, 0.12]],
];

pub(super) fn dinosaur() -> Result<Mesh> {
    let field = |point: &Point| {
        let body = LIMBS.iter().map(|limb| limb_distance(limb, point)).reduce(|a, b| smooth_min(a, b, 0.08));
        // The ground flattens the soles.
        -smooth_min(-body.unwrap_or(f64::INFINITY), point.y, 0.05)
    };
    let joints = LIMBS.iter().copied().flatten().map(|&joint| Sphere::from(joint).bounds());
    let step = 0.05;
    isosurface(field, joints.fold(Aabb::EMPTY, |all, joint| all.merged(&joint)).grown(2.3 * step), step)
}

/// The signed distance to the spheres that slide and swell from each joint to the next.
fn limb_distance(joints: &[[f64; 4]], point: &Point) -> f64 {
    let bone = |pair: &[[f64; 4]]| {
        let (from, to) = (Sphere::from(pair[0]), Sphere::from(pair[1]));
        let (axis, offset) = (to.center - from.center, point - from.center);
        let length = axis.norm();
        let along = offset.dot(&axis) / length;
        let across = offset.cross(&axis).norm() / length;
        let slope = (to.radius - from.radius) / length;
        let nearest = (along + across * slope / (1.0 - slope * slope).sqrt()).clamp(0.0, length);
        (offset - axis * (nearest / length)).norm() - from.radius - slope * nearest
    };
    joints.windows(2).map(bone).fold(f64::INFINITY, f64::min)
}

/// The lesser value, with the corner rounded where the two differ by less than `blend`.
fn smooth_min(a: f64, b: f64, blend: f64) -> f64 {
    let overlap = (blend - (a - b).abs()).max(0.0);
    a.min(b) - overlap * overlap / (4.0 * blend)
}
