//! Continuous collision detection (CCD): vertex-face and edge-edge contacts, while every vertex moves on a line.

mod moves;
mod step;

use serde::{Deserialize, Serialize};

pub use self::moves::SafeMoves;
pub(super) use self::step::{KEPT_GAP, least_gap};
pub use self::step::{Step, StepOptions};
use super::objects::Objects;
use super::pairs::{Candidate, Hit, Lists, Paths, earlier, into_lists};
use super::{Cloth, Positions};
use crate::continuous::{Feature, FeatureHit};
use crate::{Point, Progress, Result, Vector};

/// What [`Cloth::sweep`] looks for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SweepOptions {
    /// List the first contact alone.
    pub first: bool,
    /// Features that come within this distance are in contact. At 0 the answer is exact.
    pub thickness: f64,
    /// Watches the search.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl SweepOptions {
    /// Checks that the thickness is in range.
    pub fn check(&self) -> Result<()> {
        crate::geometry::tolerance::check_distance("the thickness", self.thickness)
    }
}

/// A vertex and a face that touch. In JSON it is `[vertex, face, time]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "(u32, u32, f64)")]
#[non_exhaustive]
pub struct VertexFace {
    /// The vertex.
    pub vertex: u32,
    /// The face.
    pub face: u32,
    /// When they first touch.
    pub time: f64,
    /// 1 for the vertex, and then the barycentric weights of the point of the face that it meets.
    pub weights: [f64; 4],
    /// The unit vector from the face to the side that the vertex came from.
    pub normal: Vector,
}

impl From<VertexFace> for (u32, u32, f64) {
    fn from(VertexFace { vertex, face, time, .. }: VertexFace) -> Self {
        (vertex, face, time)
    }
}

/// Two edges that touch. In JSON it is `[a0, a1, b0, b1, time]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "(u32, u32, u32, u32, f64)")]
#[non_exhaustive]
pub struct EdgeEdge {
    /// The vertices of each, the lower first.
    pub edges: [[u32; 2]; 2],
    /// When they first touch.
    pub time: f64,
    /// The weight of each of the four vertices in the point of its edge that meets the other.
    pub weights: [f64; 4],
    /// The unit vector from the second edge to the side that the first came from.
    pub normal: Vector,
}

impl From<EdgeEdge> for (u32, u32, u32, u32, f64) {
    fn from(EdgeEdge { edges: [[a, b], [c, d]], time, .. }: EdgeEdge) -> Self {
        (a, b, c, d, time)
    }
}

/// The contacts of a step. Each list is in the order of its indices.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contacts {
    /// The least time in any list.
    pub first_time: Option<f64>,
    /// The contact at that time.
    pub first: Option<Contact>,
    /// Of the cloth with itself.
    pub vertex_face: Vec<VertexFace>,
    /// Of the cloth with itself, the lower edge first.
    pub edge_edge: Vec<EdgeEdge>,
    /// One for each obstacle.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<ObstacleContacts>,
    /// False if the first contact alone is listed: an empty list then proves nothing.
    pub complete: bool,
}

/// The contacts of a cloth with one obstacle. Each object's indices are its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObstacleContacts {
    /// A vertex of the cloth and a face of the obstacle.
    pub vertex_face: Vec<VertexFace>,
    /// A vertex of the obstacle and a face of the cloth.
    pub obstacle_vertex_face: Vec<VertexFace>,
    /// An edge of the cloth and an edge of the obstacle.
    pub edge_edge: Vec<EdgeEdge>,
}

/// One contact in full.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contact {
    /// From 0 to 1, and never late.
    pub time: f64,
    /// A feature of the cloth, and the one that it meets.
    pub features: [Feature; 2],
    /// The obstacle that has the second feature, or `None` if the cloth has.
    pub obstacle: Option<usize>,
    /// The barycentric weights of the two witness points, in the order of the features and of their
    /// vertices. A feature's weights sum to 1.
    pub weights: [f64; 4],
    /// Where they meet.
    pub point: Point,
    /// The unit vector from the second feature to the side that the first came from.
    pub normal: Vector,
}

impl Cloth {
    /// Every contact while each vertex moves on a line from `start`, at time 0, to `end`, at time 1.
    ///
    /// Each pair of features that share no vertex is listed once, at its first time, as
    /// [`FeaturePair::linear`](crate::continuous::FeaturePair::linear) gives it. With no thickness, a pair is
    /// listed if and only if it touches.
    /// Faces that cross from the start have no contact to show for it: [`Cloth::check`] finds those.
    #[doc(alias = "CCD", alias = "time_of_impact")]
    pub fn sweep<'a>(
        &mut self,
        start: impl Into<Positions<'a>>,
        end: impl Into<Positions<'a>>,
        options: &SweepOptions,
    ) -> Result<Contacts> {
        self.contacts([&start.into(), &end.into()], options)
    }

    fn contacts(&mut self, positions: [&Positions; 2], options: &SweepOptions) -> Result<Contacts> {
        options.check()?;
        let (objects, SweepOptions { thickness, progress, .. }) = (&self.objects, options);
        self.sweeper.fit(objects, positions)?;
        let paths = self.sweeper.paths();
        let time = |pair: &Candidate| pair.time(&paths.corners(pair), 1.0, *thickness);
        // The best time so far only culls candidates, conservatively. A time of impact is always sought over
        // the whole step, so that it does not depend on the threads.
        let time_before = |pair: &Candidate, best: f64| {
            pair.may_meet(&paths.corners(pair), best, *thickness).then(|| time(pair)).flatten()
        };
        let hits = match options.first {
            true => vec![Vec::from_iter(self.sweeper.first(objects, *thickness, progress, time_before)?)],
            false => self.sweeper.all(objects, *thickness, progress, time)?,
        };
        let first =
            hits.iter().flatten().copied().reduce(earlier).map(|hit| Contact::new(objects, paths, &hit));
        let (own, others) = into_lists(
            objects,
            &hits,
            |vertex, face, hit| {
                let FeatureHit { time, weights, normal, .. } = describe(paths, hit);
                VertexFace { vertex, face, time, weights, normal }
            },
            |edges, hit| {
                let FeatureHit { time, weights, normal, .. } = describe(paths, hit);
                EdgeEdge { edges, time, weights, normal }
            },
        );
        let obstacles = others.into_iter().map(|Lists { vertex_face, obstacle_vertex_face, edge_edge }| {
            ObstacleContacts { vertex_face, obstacle_vertex_face, edge_edge }
        });
        Ok(Contacts {
            first_time: first.map(|contact| contact.time),
            first,
            vertex_face: own.vertex_face,
            edge_edge: own.edge_edge,
            obstacles: obstacles.collect(),
            complete: !options.first || first.is_none(),
        })
    }
}

fn describe(paths: Paths, (pair, time): &Hit) -> FeatureHit {
    let [start, end] = paths.corners(pair);
    pair.kind().linear_hit(&start, &end, *time)
}

impl Contact {
    pub(super) fn new(objects: &Objects, paths: Paths, hit: &Hit) -> Self {
        let FeatureHit { time, mut weights, point, mut normal, .. } = describe(paths, hit);
        let mut features = hit.0.features(objects);
        // The cloth's feature comes first, though the obstacle has the vertex.
        if hit.0.corners[0] as usize >= objects.cloth_vertices {
            features.reverse();
            weights.rotate_left(1);
            normal = Vector::zeros() - normal;
        }
        Self { time, features, obstacle: hit.0.obstacle(objects), weights, point, normal }
    }
}
