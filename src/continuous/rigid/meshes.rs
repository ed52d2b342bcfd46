//! The first contact of two meshes.

use std::fmt;

use serde::Serialize;

use super::boxes::first_faces;
use super::course::{Course, Margins, SweepOptions};
use super::features::Meeting;
use super::holes::{Entry, first_entry};
use super::resting::resting_normal;
use crate::geometry::nearest::common_point;
use crate::mesh::Posed;
use crate::motion::Motion;
use crate::proximity::collide::{are_remote, meeting_faces, vertex_within};
use crate::proximity::distance::nearest_faces;
use crate::{Mesh, Point, Result, Vector};

/// A mesh and its motion. [`Mesh::along`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Moving<'a> {
    /// The mesh, in its own frame.
    pub mesh: &'a Mesh,
    /// Where it is at each time.
    pub motion: &'a Motion,
}

impl Mesh {
    /// This mesh on its way. Nothing is copied.
    pub fn along<'a>(&'a self, motion: &'a Motion) -> Moving<'a> {
        Moving { mesh: self, motion }
    }
}

/// When and where two meshes first meet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contact {
    /// The time, which is never late.
    pub time: f64,
    /// How the bodies were at time 0.
    pub start: Start,
    /// Whether a part of one body has just got wholly inside the other by a hole, touching no face.
    pub through_hole: bool,
    /// Midway between the two features, in the world. If the bodies are in collision, a point of both.
    pub point: Point,
    /// The unit vector from B's feature to A's. For a body inside the other, the way that takes A
    /// towards the nearest exit.
    pub normal: Vector,
    /// The distance between the two features at that time; 0 if the bodies are in collision.
    pub distance: f64,
    /// A's feature, then B's.
    pub features: [Feature; 2],
    /// A face of A and one of B that hold those features.
    pub faces: [usize; 2],
}

/// How two bodies are at time 0. This is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// They do not collide, though they may be within the clearance or the tolerance.
    Apart,
    /// Their surfaces touch or cross.
    Touching,
    /// A part of A lies wholly in B's solid.
    AInsideB,
    /// A part of B lies wholly in A's solid.
    BInsideA,
}

/// A piece of a mesh, by its indices. In JSON it is `{"vertex": 7}`, `{"edge": [7, 9]}` or `{"face": 4}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Feature {
    /// A vertex.
    Vertex(u32),
    /// The edge between two vertices, the lower index first.
    Edge([u32; 2]),
    /// A face.
    Face(usize),
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vertex(vertex) => write!(f, "vertex {vertex}"),
            Self::Edge([from, to]) => write!(f, "edge {from}-{to}"),
            Self::Face(face) => write!(f, "face {face}"),
        }
    }
}

/// The first contact of two moving meshes, or `None` if they stay apart.
///
/// Never late: the bodies keep the clearance before the returned time, and are within the tolerance of
/// it at that time. A pass within the tolerance may be reported either way. Bodies that collide at the
/// start give time 0. A part that gets wholly inside an open solid by a hole is a contact too, as it is
/// for [`collide`](crate::proximity::collide()).
///
/// ```
/// use osculate::continuous::{SweepOptions, sweep};
/// use osculate::motion::Motion;
/// use osculate::{Pose, shapes};
///
/// let block = shapes::builtin("box")?;
/// let (falling, still) = (Motion::between("0,3,0".parse()?, "0,-5,0".parse()?), Motion::still(Pose::identity()));
/// let contact = sweep(block.along(&falling), block.along(&still), &SweepOptions::default())?.unwrap();
/// assert!(0.25 - 1e-6 < contact.time && contact.time <= 0.25);
/// # Ok::<(), osculate::Error>(())
/// ```
pub fn sweep(a: Moving<'_>, b: Moving<'_>, options: &SweepOptions) -> Result<Option<Contact>> {
    let meshes = [a.mesh, b.mesh];
    let course = Course::new([a.motion, b.motion], meshes.map(Mesh::bounds), options)?;
    Ok(sweep_on(&course, meshes, &course.margins))
}

pub(super) fn sweep_on(course: &Course, meshes: [&Mesh; 2], margins: &Margins) -> Option<Contact> {
    let bodies_at = |time: f64| {
        let poses = course.poses(time);
        [0, 1].map(|side| meshes[side].at(poses[side]))
    };
    if let Some(contact) = collision(&bodies_at(0.0)) {
        return Some(contact);
    }
    course.spans().find_map(|span| {
        let first = first_faces(&span, meshes, margins);
        let until = first.map_or(span.to, |(time, _)| time);
        if let Some(Entry { time, side, vertex }) = first_entry(&span, meshes, &course.bare, until) {
            let bodies = bodies_at(time);
            return Some(Contact {
                through_hole: true,
                ..enclosure(&bodies, bodies[side].vertex(vertex), time)
            });
        }
        let (time, faces) = first?;
        let bodies = bodies_at(time);
        // Many faces may start within the clearance, and the search took any of them.
        let faces = if time == 0.0 { nearest_faces(&bodies[0], &bodies[1]).0 } else { faces };
        Some(describe(&bodies, faces, time))
    })
}

fn collision(bodies @ [a, b]: &[Posed; 2]) -> Option<Contact> {
    if are_remote(a, b) {
        return None;
    }
    if let Some(faces) = meeting_faces(a, b) {
        let triangles = [a.triangle(faces[0]), b.triangle(faces[1])];
        let near = describe(bodies, faces, 0.0);
        return Some(Contact {
            start: Start::Touching,
            point: common_point(&triangles[0], &triangles[1]),
            normal: resting_normal(bodies).unwrap_or(near.normal) + Vector::zeros(),
            distance: 0.0,
            features: faces.map(Feature::Face),
            ..near
        });
    }
    let inside = vertex_within(a, b).map(|point| (Start::AInsideB, point));
    let (start, point) = inside.or_else(|| Some((Start::BInsideA, vertex_within(b, a)?)))?;
    Some(Contact { start, ..enclosure(bodies, point, 0.0) })
}

/// One body holds `point` of the other, and no faces meet.
fn enclosure(bodies @ [a, b]: &[Posed; 2], point: Point, time: f64) -> Contact {
    let near = describe(bodies, nearest_faces(a, b).0, time);
    Contact { point, normal: Vector::zeros() - near.normal, distance: 0.0, ..near }
}

/// The nearest features of two faces that do not cross.
fn describe(bodies: &[Posed; 2], faces: [usize; 2], time: f64) -> Contact {
    let triangles = [0, 1].map(|side| bodies[side].triangle(faces[side]));
    let measured = Meeting::all().map(|meeting| (meeting, meeting.pair.nearest(&meeting.pick(&triangles))));
    let (meeting, nearest) =
        measured.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance)).expect("two triangles have features");
    let weights = meeting.pair.weights(&nearest);
    let [first, second] = meeting.pair.points(&meeting.pick(&triangles), &weights);
    let features = [0, 1].map(|side| {
        let used = (0..4).filter(|&k| meeting.corners[k] / 3 == side && weights[k] > 0.0);
        let mut vertices = used.map(|k| bodies[side].mesh.faces()[faces[side]][meeting.corners[k] % 3]);
        match [vertices.next(), vertices.next(), vertices.next()] {
            [Some(vertex), None, _] => Feature::Vertex(vertex),
            [Some(p), Some(q), None] => Feature::Edge([p.min(q), p.max(q)]),
            _ => Feature::Face(faces[side]),
        }
    });
    Contact {
        time,
        start: Start::Apart,
        through_hole: false,
        point: nalgebra::center(&first, &second),
        // Adding zero turns -0 into 0.
        normal: if meeting.side == 0 { nearest.axis } else { -nearest.axis } + Vector::zeros(),
        distance: nearest.distance,
        features,
        faces,
    }
}
