//! The part of two faces that lies one over the other, seen along a direction.

use crate::geometry::polygon::clip_with;
use crate::{Point, Vector};
use arrayvec::ArrayVec;

/// A corner of the overlap. The height is linear over the overlap, so faces are apart if it has one sign at all corners.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    /// Its barycentric weights in each face.
    pub weights: [Vector; 2],
    /// How far the first face is above the second.
    pub height: f64,
}

pub(super) struct Overlap {
    pub corners: ArrayVec<Corner, 9>,
    pub area: f64,
}

impl Overlap {
    /// Clips the first triangle by the second. `up` has unit length.
    pub fn new([first, [a, b, c]]: [[Point; 3]; 2], up: &Vector) -> Option<Self> {
        let (u, v) = (b - a, c - a);
        let twice_area = u.cross(&v).dot(up);
        if twice_area == 0.0 {
            return None;
        }
        let (to_u, to_v) = (v.cross(up) / twice_area, up.cross(&u) / twice_area);
        let corner = |index: usize| {
            let offset = first[index] - a;
            let (s, t) = (offset.dot(&to_u), offset.dot(&to_v));
            let weights = [Vector::ith(index, 1.0), Vector::new(1.0 - s - t, s, t)];
            Corner { weights, height: (offset - u * s - v * t).dot(up) }
        };
        let corners =
            (0..3).fold((0..3).map(corner).collect(), |corners: ArrayVec<_, 9>, side| clip(&corners, side));
        let fraction: f64 = (2..corners.len())
            .map(|last| {
                let [p, q, r] = [0, last - 1, last].map(|index| corners[index].weights[1]);
                p.cross(&q).dot(&r)
            })
            .sum();
        (corners.len() > 2).then(|| Self { corners, area: (fraction * twice_area).abs() / 2.0 })
    }

    /// With the roles of the faces exchanged.
    pub fn swapped(mut self) -> Self {
        for corner in &mut self.corners {
            corner.weights.reverse();
            corner.height = -corner.height;
        }
        self
    }

    /// Whether it reaches the edge opposite `corner` in the first face or the second.
    pub fn reaches(&self, face: usize, corner: usize) -> bool {
        self.corners.iter().any(|own| own.weights[face][corner] == 0.0)
    }

    /// Whether the height is zero or has this sign anywhere.
    pub fn has(&self, sign: f64) -> bool {
        self.corners.iter().any(|corner| corner.height * sign >= 0.0)
    }

    /// An estimate of the integral of the squared height, over the part where the height has this sign.
    pub fn squared_height(&self, sign: f64) -> f64 {
        let sum: f64 = self.corners.iter().map(|corner| (corner.height * sign).max(0.0).powi(2)).sum();
        self.area * sum / self.corners.len() as f64
    }
}

/// The part of a polygon in which one weight of the second face is not negative.
fn clip(polygon: &[Corner], side: usize) -> ArrayVec<Corner, 9> {
    let crossing = |from: &Corner, to: &Corner, [start, end]: [f64; 2]| {
        let t = start / (start - end);
        let mut weights = [0, 1].map(|face| from.weights[face].lerp(&to.weights[face], t));
        weights[1][side] = 0.0;
        Some(Corner { weights, height: from.height + t * (to.height - from.height) })
    };
    let mut kept = ArrayVec::new();
    clip_with(polygon, |corner| -corner.weights[1][side], crossing, &mut kept);
    kept
}
