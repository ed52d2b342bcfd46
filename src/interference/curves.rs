//! The curves in which two surfaces cross.

use serde::Serialize;

use super::segments::{Segment, segments};
use super::volume::{OverlapVolume, are_closed};
use crate::bvh::Bvh;
use crate::geometry::{polygon, triangle};
use crate::mesh::Posed;
use crate::narrow::curves::{End, chain};
use crate::{Aabb, Point, Vector};

/// Where two surfaces cross, and what they enclose together.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Intersection {
    /// The volume that both solids hold, or `None` unless both meshes are closed. Where parts of one
    /// mesh overlap each other, each part counts.
    pub overlap_volume: Option<f64>,
    /// Its gradient by A's twist: the velocity of the pose's origin, then the angular velocity about that origin,
    /// both along the world's axes. Where faces are flush there is none, and this is the one on the side to which
    /// ties are settled.
    pub overlap_gradient_a: Option<[f64; 6]>,
    /// The same by B's.
    pub overlap_gradient_b: Option<[f64; 6]>,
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
/// Ties, such as flush faces and shared edges, are settled by simulation of simplicity: as if A were moved by an
/// infinitely small step along x, a far smaller one along y, and a smaller one still along z. So on watertight
/// meshes every curve closes, and bodies that only touch may or may not have one. A curve goes on across a crack
/// or a T-junction, unless it grazes that so flatly that its ends are over two hairlines apart.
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
        if let Some(reach) = bodies.iter().filter_map(|b| b.mesh.solid().crack_width(b.mesh)).reduce(f64::max)
        {
            let [open, loops] = join_across_gaps(&curves[0], reach);
            curves[0] = open;
            curves[1].extend(loops);
        }
        curves.iter_mut().for_each(|curves| curves.retain(|points| points.len() > 1));
        let [open_curves, loops] = curves;
        let loop_normals: Vec<Vector> = loops.iter().map(|points| vector_area(points)).collect();
        let (overlap_volume, loop_normal) =
            (overlap.map(|overlap| overlap.volume), loop_normals.iter().sum());
        let [overlap_gradient_a, overlap_gradient_b] = match overlap {
            Some(_) => volume_gradients(bodies, &loops, &loop_normal).map(Some),
            None => [None; 2],
        };
        Self {
            overlap_volume,
            overlap_gradient_a,
            overlap_gradient_b,
            loop_normal,
            loop_normals,
            loops,
            open_curves,
        }
    }

    /// For bodies that do not collide.
    pub(super) fn empty(bodies: [&Posed; 2]) -> Self {
        let overlap_volume = are_closed(bodies).then_some(0.0);
        let gradient = overlap_volume.map(|zero| [zero; 6]);
        Self { overlap_volume, overlap_gradient_a: gradient, overlap_gradient_b: gradient, ..Self::default() }
    }
}

/// The volume grows by the flux of A's velocity through the part of its surface that is inside B. The loops bound
/// that part, so by Stokes' theorem a turn about the point o gives ½ ∮ |x - o|² dx along them.
fn volume_gradients([a, b]: [&Posed; 2], loops: &[Vec<Point>], loop_normal: &Vector) -> [[f64; 6]; 2] {
    // About a point of the overlap, the terms are no larger than it.
    let pivot = loops.first().map_or_else(Point::origin, |points| points[0]);
    let of_segment = |&[from, to]: &[Point; 2]| {
        let (p, q) = (from - pivot, to - pivot);
        (to - from) * ((p.norm_squared() + p.dot(&q) + q.norm_squared()) / 6.0)
    };
    let couple: Vector = loops.iter().flat_map(|points| points.array_windows()).map(of_segment).sum();
    [a.pose.wrench(&pivot, &-loop_normal, &couple), b.pose.wrench(&pivot, loop_normal, &-couple)]
}

/// A point of a curve, with a number of its own.
#[derive(Clone, Copy)]
struct Numbered(usize, Point);

impl End for Numbered {
    const IS_DIRECTED: bool = true;
    type Key = usize;

    fn key(&self) -> usize {
        self.0
    }

    fn point(&self) -> Point {
        self.1
    }
}

/// Joins the ends of open curves to starts within `reach`, the nearest pairs first. Returns what [`chain`] does.
fn join_across_gaps(open: &[Vec<Point>], reach: f64) -> [Vec<Vec<Point>>; 2] {
    let mut numbers = 0..;
    let curves: Vec<Vec<Numbered>> = open
        .iter()
        .map(|points| points.iter().zip(&mut numbers).map(|(&p, k)| Numbered(k, p)).collect())
        .collect();
    let gap = |from: usize, to: usize| [curves[from][curves[from].len() - 1], curves[to][0]];
    let (starts, mut gaps) = (Bvh::new(open.len(), |curve| Aabb::around([open[curve][0]])), Vec::new());
    for (from, points) in open.iter().enumerate() {
        starts.for_each_overlapping(&Aabb::around(points.last().copied()).grown(reach), |to| {
            let [end, start] = gap(from, to);
            let width = (start.1 - end.1).norm();
            // Widths are not negative, so their bits sort as they do.
            gaps.extend((width <= reach && start.0 != end.0).then_some((width.to_bits(), from, to)));
        });
    }
    gaps.sort_unstable();
    let mut segments: Vec<_> = curves.iter().flat_map(|curve| curve.array_windows().copied()).collect();
    let mut is_joined = vec![[false; 2]; open.len()];
    for (_, from, to) in gaps {
        if !is_joined[from][1] && !is_joined[to][0] {
            (is_joined[from][1], is_joined[to][0]) = (true, true);
            segments.push(gap(from, to));
        }
    }
    chain(&segments)
}

/// The vector area of a polyline, closed by its chord.
pub(super) fn vector_area(points: &[Point]) -> Vector {
    polygon::fan(points).map(|corners| triangle::vector_area(&corners)).sum()
}
