//! The segments in which faces of two meshes cross, once A is nudged out of every tie.

use crate::Point;
use crate::geometry::exact::{Bounded, Exact, Number, cross, difference, dot};
use crate::geometry::nudged;
use crate::geometry::predicates::orient3d;
use crate::mesh::Posed;
use crate::proximity::find_faces;
use crate::proximity::walk::Pair;

/// A point of an intersection curve is right to within this share of the edge that it lies on.
const CROSSING_PRECISION: f64 = 1e-13;

/// Which way each body moves against the other.
pub(super) const NUDGES: [i8; 2] = [1, -1];

/// An edge of one body through a face of the other. The faces on both sides of the edge name it alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Piercing {
    /// 0 if the edge is A's, 1 if B's.
    pub body: usize,
    /// Its welded vertices, the lower first.
    pub edge: [u32; 2],
    pub face: usize,
}

/// One end of a [`Segment`].
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    pub piercing: Piercing,
    pub point: Point,
    /// The corner of its own face that the edge starts at.
    pub corner: usize,
    /// Whether the edge runs from its lower vertex in that face.
    pub ascends: bool,
    /// The share of the edge that comes after the point, in that face's order.
    pub rest: f64,
    /// 1 if the edge, in that order, ends in front of the pierced face, and -1 if behind.
    pub side: i8,
}

/// It runs along nB x nA, for the normals of the two faces as they are given.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub faces: [usize; 2],
    pub ends: [End; 2],
}

/// Every segment, sorted by its faces.
pub(super) fn segments(bodies: [&Posed; 2]) -> Vec<Segment> {
    let (pair, mut found) = (Pair::new(bodies[0], bodies[1], 0.0), Vec::new());
    find_faces(&pair, |faces| {
        found.extend(Segment::new(&pair, faces));
        false
    });
    found.sort_by_cached_key(|segment| segment.faces);
    found
}

impl Segment {
    fn new(pair: &Pair, faces: [usize; 2]) -> Option<Self> {
        let triangles = pair.triangles(faces);
        let sides_of = |body: usize| {
            let sides =
                triangles[body].each_ref().map(|p| nudged::side(p, &triangles[1 - body], NUDGES[body]));
            (sides != [sides[0]; 3]).then_some(sides)
        };
        let (sides, mut ends) = ([sides_of(0)?, sides_of(1)?], [None, None]);
        for (body, corner) in (0..6).map(|k| (k / 3, k % 3)) {
            let (own, other, next) = (&triangles[body], &triangles[1 - body], (corner + 1) % 3);
            let side = sides[body][next];
            if side == sides[body][corner]
                || !nudged::pierces([&own[corner], &own[next]], side, other, NUDGES[body])
            {
                continue;
            }
            let mesh = pair.bodies[body].mesh;
            let [from, to] =
                [corner, next].map(|k| mesh.parts().welded[mesh.faces()[faces[body]][k] as usize]);
            let (low, high) = if from < to { (own[corner], own[next]) } else { (own[next], own[corner]) };
            let share = crossing_share([&low, &high], other);
            ends[usize::from(side == NUDGES[body])] = Some(End {
                piercing: Piercing { body, edge: [from.min(to), from.max(to)], face: faces[1 - body] },
                point: if share == 1.0 { high } else { low + (high - low) * share },
                corner,
                ascends: from < to,
                rest: if from < to { 1.0 - share } else { share },
                side,
            });
        }
        Some(Self { faces, ends: [ends[0]?, ends[1]?] })
    }

    /// Whether an end lies strictly within both its edge and its face, with no help from the nudge.
    pub fn is_strict(&self, bodies: [&Posed; 2]) -> bool {
        self.ends.iter().any(|End { piercing, .. }| {
            let [p, q] = piercing.edge.map(|vertex| bodies[piercing.body].vertex(vertex as usize));
            let [a, b, c] = bodies[1 - piercing.body].triangle(piercing.face);
            [p, q].iter().all(|end| orient3d(&a, &b, &c, end) != 0)
                && [(a, b), (b, c), (c, a)].iter().all(|(from, to)| orient3d(&p, &q, from, to) != 0)
        })
    }
}

/// How far along an edge it crosses a triangle's plane, however nearly it lies in that plane.
pub(crate) fn crossing_share(edge: [&Point; 2], triangle: &[Point; 3]) -> f64 {
    fn heights<N: Number>([p, q]: [&Point; 2], [a, b, c]: &[Point; 3]) -> [N; 2] {
        let normal = cross(&difference(b, a), &difference(c, a));
        [dot(&normal, &difference(a, p)), dot(&normal, &difference(q, p))]
    }
    let [part, whole] = heights::<Bounded>(edge, triangle);
    if part.error() + whole.error() < CROSSING_PRECISION * whole.value.abs() {
        return (part.value / whole.value).clamp(0.0, 1.0);
    }
    let [part, whole] = heights::<Exact>(edge, triangle);
    part.over(&whole).clamp(0.0, 1.0)
}
