//! The first contact of two meshes.

use serde::Serialize;

use super::resting::resting_normal;
use super::span::{margins, spans};
use super::window::{FaceImpact, first_impact};
use crate::continuous::advancement::{Margins, SweepOptions};
use crate::continuous::entry::{Entry, first_entry};
use crate::mesh::{Feature, Posed};
use crate::motion::Motion;
use crate::narrow::intersection::common_point;
use crate::narrow::witness::Witness;
use crate::proximity::closest_faces;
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
    #[doc(alias = "time_of_impact")]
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
    /// The tolerance that was used: the one given, or the default, which rounding raises far from the origin.
    pub tolerance: f64,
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
#[doc(alias("time_of_impact", "ccd", "conservative_advancement", "cast_shapes"))]
pub fn sweep(a: Moving<'_>, b: Moving<'_>, options: &SweepOptions) -> Result<Option<Contact>> {
    let margins = margins([a.motion, b.motion], [a.mesh.bounds(), b.mesh.bounds()], options)?;
    Ok(first_contact([a, b], &margins))
}

pub(super) fn first_contact(moving: [Moving; 2], margins: &Margins) -> Option<Contact> {
    let at = |time: f64| Snapshot {
        bodies: moving.map(|body| body.mesh.at(body.motion.pose_at(time))),
        time,
        margins,
    };
    if let Some(contact) = at(0.0).collision() {
        return Some(contact);
    }
    let meshes = moving.map(|body| body.mesh);
    spans(moving.map(|body| body.motion), margins).find_map(|span| {
        let impact = first_impact(&span, meshes, span.times(), margins);
        let until = impact.map_or(span.to, |impact| impact.time);
        if let Some(Entry { time, side, vertex }) = first_entry(&span, meshes, span.from..until, margins) {
            let then = at(time);
            return Some(Contact { through_hole: true, ..then.enclosure(then.bodies[side].vertex(vertex)) });
        }
        let FaceImpact { time, faces } = impact?;
        // Many faces may start within the clearance, and the search took any of them.
        Some(if time == 0.0 { at(time).closest_contact() } else { at(time).contact_of(faces) })
    })
}

/// How the bodies are at time 0.
pub(super) fn start_of(moving: [Moving; 2], margins: &Margins) -> Start {
    let bodies = moving.map(|body| body.mesh.at(body.motion.pose_at(0.0)));
    Snapshot { bodies, time: 0.0, margins }.collision().map_or(Start::Apart, |contact| contact.start)
}

/// The two bodies at one time, to describe a contact.
struct Snapshot<'a> {
    bodies: [Posed<'a>; 2],
    time: f64,
    margins: &'a Margins,
}

impl Snapshot<'_> {
    /// The contact of bodies that collide already.
    fn collision(&self) -> Option<Contact> {
        let [a, b] = &self.bodies;
        if a.is_remote_from(b) {
            return None;
        }
        if let Some(faces) = a.intersecting_faces(b) {
            let contact = self.contact_of(faces);
            return Some(Contact {
                start: Start::Touching,
                point: common_point(&a.triangle(faces[0]), &b.triangle(faces[1])),
                normal: resting_normal(&self.bodies).unwrap_or(contact.normal) + Vector::zeros(),
                distance: 0.0,
                features: faces.map(Feature::Face),
                ..contact
            });
        }
        let inside = a.vertex_inside(b).map(|point| (Start::AInsideB, point));
        let (start, point) = inside.or_else(|| Some((Start::BInsideA, b.vertex_inside(a)?)))?;
        Some(Contact { start, ..self.enclosure(point) })
    }

    /// One body holds `point` of the other, and no faces intersect.
    fn enclosure(&self, point: Point) -> Contact {
        let contact = self.closest_contact();
        Contact { point, normal: Vector::zeros() - contact.normal, distance: 0.0, ..contact }
    }

    fn closest_contact(&self) -> Contact {
        self.contact_of(closest_faces(&self.bodies[0], &self.bodies[1]).0)
    }

    /// The contact at the closest features of two faces that do not cross.
    fn contact_of(&self, faces: [usize; 2]) -> Contact {
        let witness = Witness::new(&self.bodies[0].triangle(faces[0]), &self.bodies[1].triangle(faces[1]));
        let features = [0, 1].map(|side| self.bodies[side].mesh.feature(faces[side], witness.weights[side]));
        Contact {
            time: self.time,
            start: Start::Apart,
            through_hole: false,
            point: nalgebra::center(&witness.points[0], &witness.points[1]),
            // Adding zero turns -0 into 0.
            normal: witness.normal + Vector::zeros(),
            distance: witness.distance,
            features,
            faces,
            tolerance: self.margins.tolerance,
        }
    }
}
