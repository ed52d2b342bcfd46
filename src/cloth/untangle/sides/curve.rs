//! The pairs of faces along one intersection curve, and the directions in which its two sides might part.

use foldhash::HashSet;

use super::stack::sorted;
use crate::cloth::untangle::surface::Surface;
use crate::narrow::intersection::common_segment;
use crate::{Aabb, Point, Vector};

/// Directions within 10 degrees of each other count as one.
const SAME_DIRECTION: f64 = 0.985;

pub(super) struct TracedCurve {
    /// The first faces of all are on one side of the curve, and the second faces on the other.
    pub pairs: Vec<[u32; 2]>,
    /// The diagonal of the box around the first faces or around the second, whichever is smaller.
    pub size: f64,
    /// The vector area of the curve, which is the loop normal if it is closed.
    area: Vector,
    /// For each side, the integral of its normal along the curve.
    normals: [Vector; 2],
    /// The integral of the tangent.
    chord: Vector,
}

impl TracedCurve {
    /// Follows the curve of `seed` through the pairs that are `left`, and takes its own out of those. It is `None` if
    /// the seed is not left.
    pub fn trace(
        surface: &Surface,
        at: &[Point],
        seed: [u32; 2],
        left: &mut HashSet<[u32; 2]>,
    ) -> Option<Self> {
        left.take(&seed)?;
        let (mut area, mut normals, mut chord) = (Vector::zeros(), [Vector::zeros(); 2], Vector::zeros());
        let (origin, mut pairs, mut pending) =
            (surface.triangle(at, seed[0])[0], Vec::new(), vec![(seed, [1.0; 2])]);
        while let Some((faces, orientations)) = pending.pop() {
            pairs.push(faces);
            let [first, second] = faces.map(|face| surface.triangle(at, face));
            let [start, end] = common_segment([&first, &second], &mut |_| ());
            let own = [0, 1].map(|side| surface.normal(at, faces[side]) * orientations[side]);
            let tangent = (end - start) * (end - start).dot(&own[0].cross(&own[1])).signum();
            area += (start - origin).cross(&tangent) / 2.0;
            (0..2).for_each(|side| normals[side] += own[side] * tangent.norm());
            chord += tangent;
            for side in 0..2 {
                for across in surface.across[faces[side] as usize].iter().flatten() {
                    let (mut faces, mut orientations) = (faces, orientations);
                    faces[side] = across.face;
                    orientations[side] *= across.orientation;
                    pending.extend(left.remove(&sorted(faces)).then_some((faces, orientations)));
                }
            }
        }
        let size = |side: usize| {
            Aabb::around(pairs.iter().flat_map(|pair| surface.triangle(at, pair[side]))).diagonal()
        };
        Some(Self { size: size(0).min(size(1)), pairs, area, normals, chord })
    }

    /// Unit vectors, each of which also stands for its opposite: the loop normal, the sides' mean normals and their
    /// bisectors, and then, for a border that pokes through, the directions within each side and along the curve.
    pub fn directions(&self) -> Vec<Vector> {
        let [first, second] = self.normals.map(|normal| normal.try_normalize(0.0).unwrap_or_default());
        let within = [first, second].map(|normal| normal.cross(&self.chord));
        let all =
            [self.area, first, second, first + second, first - second, within[0], within[1], self.chord];
        let mut distinct = Vec::<Vector>::new();
        for direction in all.into_iter().filter_map(|direction| direction.try_normalize(0.0)) {
            if distinct.iter().all(|known| known.dot(&direction).abs() < SAME_DIRECTION) {
                distinct.push(direction);
            }
        }
        distinct
    }
}
