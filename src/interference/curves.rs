//! The curves in which two surfaces cross.

use serde::Serialize;

use super::segments::{Segment, segments};
use super::volume::OverlapVolume;
use crate::geometry::{polygon, triangle};
use crate::mesh::Posed;
use crate::narrow::curves::chain;
use crate::{Point, Vector};

/// Where two surfaces cross, and what they enclose together.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Intersection {
    /// The volume that both solids hold, or `None` unless both meshes are closed. Where parts of one
    /// mesh overlap each other, each part counts.
    pub overlap_volume: Option<f64>,
    /// The sum of `loop_normals`. It points the way that A must move to lose overlap: for closed meshes
    /// it is minus the gradient of `overlap_volume`.
    pub loop_normal: Vector,
    /// Each loop's vector area.
    pub loop_normals: Vec<Vector>,
    /// Closed polylines: the last point is the first. They run along nB x nA, for outward normals.
    pub loops: Vec<Vec<Point>>,
    /// Polylines that end at the rim of an open mesh.
    pub open_curves: Vec<Vec<Point>>,
}

/// The curves in which the surfaces cross, and the overlap's volume.
///
/// Ties, such as flush faces and shared edges, are settled by simulation of simplicity: as if A were moved by an infinitely small
/// step along x, a far smaller one along y, and a smaller one still along z. So on closed meshes every
/// curve closes, and bodies that only touch may or may not have one.
pub fn intersect(a: Posed<'_>, b: Posed<'_>) -> Intersection {
    let segments = segments([&a, &b]);
    Intersection::new([&a, &b], &segments, OverlapVolume::new([&a, &b], &segments).as_ref())
}

impl Intersection {
    pub(super) fn new(bodies: [&Posed; 2], segments: &[Segment], overlap: Option<&OverlapVolume>) -> Self {
        let outward = |segment: &Segment| {
            let facing = |body: usize| bodies[body].mesh.solid().facings[segment.faces[body]];
            let [start, end] = segment.ends;
            (facing(0) * facing(1) != 0)
                .then(|| if facing(0) == facing(1) { [start, end] } else { [end, start] })
        };
        let mut curves = chain(&Vec::from_iter(segments.iter().filter_map(outward)));
        curves.iter_mut().for_each(|curves| curves.retain(|points| points.len() > 1));
        let [open_curves, loops] = curves;
        let loop_normals: Vec<Vector> = loops.iter().map(|points| vector_area(points)).collect();
        let overlap_volume = overlap.map(|overlap| overlap.volume);
        Self { overlap_volume, loop_normal: loop_normals.iter().sum(), loop_normals, loops, open_curves }
    }
}

/// The vector area of a polyline, closed by its chord.
pub(super) fn vector_area(points: &[Point]) -> Vector {
    polygon::fan(points).map(|corners| triangle::vector_area(&corners)).sum()
}
