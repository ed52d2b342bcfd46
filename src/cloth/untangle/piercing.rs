//! Where the edges of two faces pass through each other's face, in plain floating point.
//!
//! It only guides the search. The verdict is that of the exact check.

use crate::{Point, Vector};
use arrayvec::ArrayVec;

use super::surface::Surface;

/// An edge that passes through a face.
pub(super) struct Piercing {
    pub edge: [u32; 2],
    pub face: u32,
    pub point: Point,
    /// How far along the edge the point is, from 0 to 1.
    pub parameter: f64,
    /// Its barycentric weights in the face.
    pub weights: Vector,
}

/// The segment in which two faces cross.
pub(super) struct Segment {
    /// One for each end, but for an end at a vertex that the faces share.
    pub piercings: ArrayVec<Piercing, 6>,
    /// From the first piercing to the other end.
    pub span: Vector,
}

impl Segment {
    pub fn new(surface: &Surface, at: &[Point], [f, g]: [u32; 2]) -> Option<Self> {
        let mut piercings = ArrayVec::new();
        for (own, face) in [(surface.corners(f), g), (surface.corners(g), f)] {
            let (corners, [a, b, c]) = (surface.corners(face), surface.triangle(at, face));
            let normal = (b - a).cross(&(c - a));
            let height = |vertex: u32| {
                if corners.contains(&vertex) { 0.0 } else { normal.dot(&(at[vertex as usize] - a)) }
            };
            let heights = own.map(height);
            if heights.iter().all(|&height| height >= 0.0) || heights.iter().all(|&height| height <= 0.0) {
                return None;
            }
            for (i, j) in [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(i, j)| heights[i] * heights[j] < 0.0)
            {
                let parameter = heights[i] / (heights[i] - heights[j]);
                let point = at[own[i] as usize].lerp(&at[own[j] as usize], parameter);
                let areas =
                    [(b, c), (c, a), (a, b)].map(|(p, q)| (p - point).cross(&(q - point)).dot(&normal));
                if areas.iter().all(|&area| area >= 0.0) {
                    let weights = Vector::from(areas) / normal.norm_squared();
                    piercings.push(Piercing { edge: [own[i], own[j]], face, point, parameter, weights });
                }
            }
        }
        let start = piercings.first()?.point;
        let shared = surface.corners(f).into_iter().find(|corner| surface.corners(g).contains(corner));
        let end = shared.map_or(piercings.last()?.point, |vertex| at[vertex as usize]);
        Some(Self { piercings, span: end - start })
    }
}
