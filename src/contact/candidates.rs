//! The pairs of features that face each other: each is a candidate for a contact.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::body::{Body, cones_meet};
use crate::mesh::{Cone, Corner, Edge};
use crate::narrow::closest::Closest;
use crate::random::mix;
use crate::{Point, Vector};

/// How far a point that presses may lie beside the feature that it presses on, as a fraction of the depth. Without
/// this it could fall between two features, whose normals differ. Under a concave edge there is a whole wedge of such
/// points, so there the tangent of its bend is added.
const BESIDE: f64 = 0.1;

/// Two edges have no common normal if the sine of their angle is below this. Their ends stand for them.
const PARALLEL: f64 = 1e-7;

/// A gap of fewer roundings than this has no direction of its own.
const LEAST_GAP: f64 = 16.0;

/// One point of contact between two bodies, A and B.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ContactPoint {
    /// In the world, midway between the two surfaces. A's is half of `distance` along `normal` from here.
    pub point: Point,
    /// The unit vector from B to A. The distance grows at A's velocity against B at `point`, along it.
    pub normal: Vector,
    /// The gap along the normal, or minus the depth.
    pub distance: f64,
    /// A hash of the two features, below 2⁵³. It stays the same while they are in contact, and no two contacts of
    /// one answer share it.
    pub id: u64,
}

impl ContactPoint {
    /// From A's witness point, and a number for each body's feature.
    pub(super) fn new(on_a: Point, normal: Vector, distance: f64, keys: [u64; 2]) -> Self {
        let id = mix(mix(keys[0]) ^ keys[1]) >> 11;
        // Adding zero turns -0 into 0.
        Self {
            point: on_a - normal * (distance / 2.0),
            normal: normal.add_scalar(0.0),
            distance: distance + 0.0,
            id,
        }
    }
}

/// Two features that face each other.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub contact: ContactPoint,
    /// The closest point of A's feature, and that of B's.
    pub witnesses: [Point; 2],
    /// For each feature, whether its cone may be wider than the whole surface allows.
    is_doubtful: [bool; 2],
}

impl Candidate {
    /// Whether both features can be reached from outside their bodies.
    pub fn is_on_surface(&self, bodies: &[Body; 2], rounding: f64) -> bool {
        let ContactPoint { normal, distance, .. } = self.contact;
        let room = if distance > LEAST_GAP * rounding { distance } else { f64::INFINITY };
        (0..2).all(|side| {
            let (body, point, outward) = (&bodies[side], &self.witnesses[side], [-normal, normal][side]);
            !body.is_buried(point, &outward)
                && (!self.is_doubtful[side] || body.is_exposed(point, &outward, room))
        })
    }
}

/// The numbers that name features. Indices are below 2³⁰.
fn corner_key(corner: &Corner) -> u64 {
    u64::from(corner.vertex)
}

fn edge_key(edge: &Edge) -> u64 {
    1 << 62 | u64::from(edge.ends[0]) << 31 | u64::from(edge.ends[1])
}

pub(super) fn facet_key(body: &Body, face: usize) -> u64 {
    2 << 62 | u64::from(body.features.faces[face].facet)
}

/// Tests pairs of features, and gathers those whose distance is wanted.
pub(super) struct Candidates<'a> {
    pub bodies: &'a [Body<'a>; 2],
    /// A bound on the error of a distance.
    pub rounding: f64,
    pub wanted: RangeInclusive<f64>,
    pub found: Vec<Candidate>,
}

/// A feature's part in a candidate.
struct Side {
    key: u64,
    /// Whether its cone may be wider than the whole surface allows.
    is_doubtful: bool,
}

impl Candidates<'_> {
    /// Tests the features that two faces own. So each pair of features is tested with one pair of faces.
    pub fn add_faces(&mut self, faces: [usize; 2]) {
        let features = self.bodies.each_ref().map(|body| body.features);
        let corners = |side: usize| {
            let all = features[side].faces[faces[side]].corners().map(move |k| &features[side].corners[k]);
            all.filter(move |corner| corner.owner as usize == faces[side])
        };
        let edges = |side: usize| {
            let all = features[side].faces[faces[side]].edges().map(move |k| &features[side].edges[k]);
            all.filter(move |edge| edge.owner as usize == faces[side])
        };
        let bodies = self.bodies;
        let placed = |side: usize, cone: &Cone| bodies[side].placed_cone(side, cone);
        for side in 0..2 {
            for corner in corners(side) {
                self.add_corner_face(side, corner, faces[1 - side]);
                let cone = placed(side, &corner.cone);
                for edge in edges(1 - side).filter(|edge| cones_meet(&cone, &placed(1 - side, &edge.cone))) {
                    self.add_corner_edge(side, corner, edge);
                }
            }
        }
        corners(0).for_each(|first| corners(1).for_each(|second| self.add_corners([first, second])));
        for first in edges(0) {
            let cone = placed(0, &first.cone);
            for second in edges(1).filter(|second| cones_meet(&cone, &placed(1, &second.cone))) {
                self.add_edges([first, second]);
            }
        }
    }

    /// A corner of the body `side`, and a face of the other. The normal is the face's.
    pub fn add_corner_face(&mut self, side: usize, corner: &Corner, face: usize) {
        let (own, other) = (&self.bodies[side], &self.bodies[1 - side]);
        let plane = &other.features.faces[face];
        for &sign in &[1.0, -1.0][..usize::from(plane.has_normal()) << usize::from(plane.is_two_sided)] {
            let normal = other.turned(&plane.normal) * sign;
            if !own.corner_faces(corner, &-normal) {
                continue;
            }
            let (point, triangle) = (own.vertex(corner.vertex), other.posed.triangle(face));
            let distance = (point - triangle[0]).dot(&normal);
            if !self.wanted.contains(&distance) {
                continue;
            }
            let closest = Closest::between(&[point], &triangle);
            let hollow = || hollow(other, &other.posed.mesh.welded_face(face), &closest.weights[1]);
            if self.is_over(&closest, &normal, distance, hollow) {
                let first = Side { key: corner_key(corner), is_doubtful: corner.is_open };
                let second = Side { key: facet_key(other, face), is_doubtful: false };
                self.add(side, closest.points, normal, distance, [first, second]);
            }
        }
    }

    /// An edge of each body. The normal is their common one.
    pub fn add_edges(&mut self, edges: [&Edge; 2]) {
        let [a, b] = self.bodies;
        let (first, second) = (a.ends(edges[0]), b.ends(edges[1]));
        let (u, v) = (first[1] - first[0], second[1] - second[0]);
        let across = u.cross(&v);
        if across.norm_squared() <= PARALLEL * PARALLEL * u.norm_squared() * v.norm_squared() {
            return;
        }
        let axis = across.normalize();
        let height = (first[0] - second[0]).dot(&axis);
        for (normal, distance) in [(axis, height), (-axis, -height)] {
            if !(self.wanted.contains(&distance)
                && a.edge_faces(edges[0], &-normal)
                && b.edge_faces(edges[1], &normal))
            {
                continue;
            }
            let closest = Closest::between(&first, &second);
            let at_end = |side: usize| {
                let weights = &closest.weights[side];
                if weights[0] * weights[1] > 0.0 {
                    1.0
                } else {
                    hollow(&self.bodies[side], &edges[side].ends, weights)
                }
            };
            let hollow = || at_end(0).min(at_end(1));
            if self.is_over(&closest, &normal, distance, hollow) {
                let sides = edges.map(|edge| Side { key: edge_key(edge), is_doubtful: edge.is_open });
                self.add(0, closest.points, normal, distance, sides);
            }
        }
    }

    /// A corner of the body `side` that is apart from an edge of the other, and beside it.
    fn add_corner_edge(&mut self, side: usize, corner: &Corner, edge: &Edge) {
        let (own, other) = (&self.bodies[side], &self.bodies[1 - side]);
        let (point, [from, to]) = (own.vertex(corner.vertex), other.ends(edge));
        let parameter = (point - from).dot(&(to - from)) / (to - from).norm_squared();
        if (0.0..=1.0).contains(&parameter)
            && let Some((normal, distance)) = self.gap(point - from - (to - from) * parameter)
            && other.edge_faces(edge, &normal)
            && own.corner_faces(corner, &-normal)
        {
            let sides = [corner_key(corner), edge_key(edge)].map(|key| Side { key, is_doubtful: true });
            self.add(side, [point, point - normal * distance], normal, distance, sides);
        }
    }

    /// A corner of each body, apart.
    fn add_corners(&mut self, corners: [&Corner; 2]) {
        let [a, b] = self.bodies;
        let point = a.vertex(corners[0].vertex);
        if let Some((normal, distance)) = self.gap(point - b.vertex(corners[1].vertex))
            && a.corner_faces(corners[0], &-normal)
            && b.corner_faces(corners[1], &normal)
        {
            let sides = corners.map(|corner| Side { key: corner_key(corner), is_doubtful: true });
            self.add(0, [point, point - normal * distance], normal, distance, sides);
        }
    }

    /// The direction and length of `offset`, if that length is wanted and the direction is more than rounding.
    fn gap(&self, offset: Vector) -> Option<(Vector, f64)> {
        let length = offset.norm();
        (length > LEAST_GAP * self.rounding && self.wanted.contains(&length))
            .then(|| (offset / length, length))
    }

    /// Whether the closest points of two features lie on one line along the normal, or near enough.
    fn is_over(&self, closest: &Closest, normal: &Vector, distance: f64, hollow: impl Fn() -> f64) -> bool {
        let beside = (closest.points[0] - closest.points[1] - normal * distance).norm() - self.rounding;
        let depth = (-distance).max(0.0);
        beside <= BESIDE * depth
            || (beside <= (BESIDE + 1.0) * depth && beside <= (BESIDE + hollow()) * depth)
    }

    /// The first of the `points` and of the `sides` is of the body `side`, and `normal` points to it.
    fn add(&mut self, side: usize, points: [Point; 2], normal: Vector, distance: f64, sides: [Side; 2]) {
        let (on_a, normal) =
            if side == 0 { (points[0], normal) } else { (points[0] - normal * distance, -normal) };
        let (a, b) = (&sides[side], &sides[1 - side]);
        self.found.push(Candidate {
            contact: ContactPoint::new(on_a, normal, distance, [a.key, b.key]),
            witnesses: [points[side], points[1 - side]],
            is_doubtful: [a.is_doubtful, b.is_doubtful],
        });
    }
}

/// The least tangent of a concave bend, at those of the `vertices` that have a weight.
fn hollow(body: &Body, vertices: &[u32], weights: &[f64; 3]) -> f64 {
    let weighted = vertices.iter().zip(weights).filter(|(_, weight)| **weight > 0.0);
    weighted.map(|(&vertex, _)| body.features.hollows[vertex as usize]).fold(1.0, f64::min)
}
