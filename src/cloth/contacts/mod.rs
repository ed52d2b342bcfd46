//! Continuous collision detection (CCD): vertex-face and edge-edge contacts, while every vertex moves on a line.

mod search;
mod step;

use serde::{Deserialize, Serialize};

pub(super) use self::search::Sweeper;
use self::search::{Candidate, Hit, Paths};
pub use self::step::{Step, StepOptions};
use super::objects::Objects;
use super::{Cloth, Positions};
use crate::continuous::{Feature, FeaturePair};
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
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
        let thickness = self.thickness;
        ensure!(
            (0.0..=MAX_COORDINATE).contains(&thickness),
            "the thickness must be from 0 to {MAX_COORDINATE:e}, not {thickness:?}"
        );
        Ok(())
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
}

impl From<VertexFace> for (u32, u32, f64) {
    fn from(VertexFace { vertex, face, time }: VertexFace) -> Self {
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
}

impl From<EdgeEdge> for (u32, u32, u32, u32, f64) {
    fn from(EdgeEdge { edges: [[a, b], [c, d]], time }: EdgeEdge) -> Self {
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
    /// [`FeaturePair::linear`] gives it. With no thickness, a pair is listed if and only if it touches.
    /// Faces that cross from the start have no contact to show for it: [`Cloth::check`] finds those.
    #[doc(alias = "CCD", alias = "time_of_impact")]
    pub fn sweep<'a>(
        &mut self,
        start: impl Into<Positions<'a>>,
        end: impl Into<Positions<'a>>,
        options: &SweepOptions,
    ) -> Result<Contacts> {
        options.check()?;
        let (objects, thickness) = (&self.objects, options.thickness);
        let (start, end) = (objects.place(&start.into())?, objects.place(&end.into())?);
        let paths = Paths { start: &start, end: &end };
        self.sweeper.fit(objects, paths, thickness);
        let time = |candidate: &Candidate| paths.time(candidate, 1.0, thickness);
        // The best time so far only culls candidates, conservatively. A time of impact is always sought over
        // the whole step, so that it does not depend on the threads.
        let time_before = |candidate: &Candidate, best: f64| {
            paths.may_meet(candidate, best, thickness).then(|| time(candidate)).flatten()
        };
        let hits = match options.first {
            true => self.sweeper.first(objects, &options.progress, time_before)?.into_iter().collect(),
            false => self.sweeper.all(objects, &options.progress, time)?,
        };
        let complete = !options.first || hits.is_empty();
        let first = hits.iter().copied().reduce(Hit::earlier).map(|hit| Contact::new(objects, paths, &hit));
        let obstacles = vec![ObstacleContacts::default(); objects.obstacles.len()];
        let mut contacts =
            Contacts { first_time: first.map(|c| c.time), first, obstacles, complete, ..Contacts::default() };
        for hit in &hits {
            contacts.add(local_features(objects, &hit.candidate), hit.time);
        }
        contacts
            .obstacles
            .iter_mut()
            .for_each(|with| with.obstacle_vertex_face.sort_by_key(|c| (c.vertex, c.face)));
        Ok(contacts)
    }
}

impl Contacts {
    fn add(&mut self, (features, obstacle): ([Feature; 2], Option<usize>), time: f64) {
        let (vertex_face, edge_edge, reversed) = match obstacle.map(|index| &mut self.obstacles[index]) {
            Some(with) => (&mut with.vertex_face, &mut with.edge_edge, Some(&mut with.obstacle_vertex_face)),
            None => (&mut self.vertex_face, &mut self.edge_edge, None),
        };
        match (features, reversed) {
            ([Feature::Vertex(vertex), Feature::Face(face)], _) => {
                vertex_face.push(VertexFace { vertex, face: face as u32, time })
            }
            ([Feature::Face(face), Feature::Vertex(vertex)], Some(list)) => {
                list.push(VertexFace { vertex, face: face as u32, time })
            }
            ([Feature::Edge(a), Feature::Edge(b)], _) => edge_edge.push(EdgeEdge { edges: [a, b], time }),
            _ => unreachable!("no other features are tested"),
        }
    }
}

/// The features in their own objects' indices, the cloth's first, and the obstacle that has the second.
fn local_features(objects: &Objects, candidate: &Candidate) -> ([Feature; 2], Option<usize>) {
    let [a, b, c, d] = candidate.corners;
    let obstacle = objects.owner(a.max(d));
    let (faces, vertices) =
        obstacle.map_or((0, 0), |k| (objects.obstacles[k].first_face, objects.obstacles[k].first_vertex));
    let features = match candidate.face {
        None => [Feature::Edge([a, b]), Feature::Edge([c - vertices, d - vertices])],
        Some(face) if obstacle.is_some() && a >= vertices => {
            [Feature::Face(face as usize), Feature::Vertex(a - vertices)]
        }
        Some(face) => [Feature::Vertex(a), Feature::Face((face - faces) as usize)],
    };
    (features, obstacle)
}

impl Contact {
    fn new(objects: &Objects, paths: Paths, &Hit { candidate, time }: &Hit) -> Self {
        let ((features, obstacle), [start, end]) =
            (local_features(objects, &candidate), paths.corners(&candidate));
        let pair: FeaturePair = candidate.kind();
        let hit = pair.linear_hit(&start, &end, time);
        let is_reversed = matches!(features[0], Feature::Face(_));
        let normal = if is_reversed { Vector::zeros() - hit.normal } else { hit.normal };
        let mut weights = hit.weights;
        weights.rotate_left(usize::from(is_reversed));
        Self { time, features, obstacle, weights, point: hit.point, normal }
    }
}
