//! Proximity: the pairs of features that are near each other at one moment.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::objects::corners;
use super::pairs::{Candidate, Lists, Nearest, into_lists};
use super::{Cloth, Positions};
use crate::geometry::tolerance::check_distance;
use crate::{Progress, Result, Vector};

const PAIRS_IN_JOB: usize = 1024;

/// What [`Cloth::near`] looks for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NearOptions {
    /// The greatest distance of a pair.
    #[doc(alias = "dhat")]
    pub within: f64,
    /// Watches the search.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

/// A vertex and a face that are near each other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NearVertexFace {
    /// The vertex.
    pub vertex: u32,
    /// The face.
    pub face: u32,
    /// How far apart they are.
    pub distance: f64,
    /// 1 for the vertex, and then the barycentric weights of the face's closest point.
    pub weights: [f64; 4],
    /// The unit vector from that point to the vertex.
    pub normal: Vector,
}

/// Two edges that are near each other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NearEdgeEdge {
    /// The vertices of each, the lower first.
    pub edges: [[u32; 2]; 2],
    /// How far apart they are.
    pub distance: f64,
    /// The weight of each of the four vertices in the closest point of its edge.
    pub weights: [f64; 4],
    /// The unit vector from the second edge's closest point to the first's.
    pub normal: Vector,
}

/// The near pairs of a cloth. Each list is in the order of its indices.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Near {
    /// Of the cloth with itself.
    pub vertex_face: Vec<NearVertexFace>,
    /// Of the cloth with itself, the lower edge first.
    pub edge_edge: Vec<NearEdgeEdge>,
    /// One for each obstacle.
    pub obstacles: Vec<ObstacleNear>,
}

/// The near pairs of a cloth and one obstacle. Each object's indices are its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObstacleNear {
    /// A vertex of the cloth and a face of the obstacle.
    pub vertex_face: Vec<NearVertexFace>,
    /// A vertex of the obstacle and a face of the cloth.
    pub obstacle_vertex_face: Vec<NearVertexFace>,
    /// An edge of the cloth and an edge of the obstacle.
    pub edge_edge: Vec<NearEdgeEdge>,
}

impl Cloth {
    /// Every vertex and face, and every two edges, that share no vertex and are within a distance, once each.
    ///
    /// Distances are right up to rounding. The gradient of one, for a vertex of the first feature, is its weight
    /// times the normal; for the second feature it is minus that. Features that touch have a normal of either sign.
    ///
    /// Calls on nearly the same positions share one search, under a proven margin. Their answers are the same.
    ///
    /// ```
    /// use osculate::cloth::{Cloth, NearOptions};
    /// use osculate::{Vector, shapes};
    ///
    /// let (sheet, floor) = (shapes::sheet(1.0, 1.0, 4, 4)?, shapes::sheet(9.0, 9.0, 1, 1)?);
    /// let at: Vec<_> = sheet.vertices().iter().map(|p| p + Vector::y() * 0.01).collect();
    /// let near = Cloth::new(&sheet, &[floor])?.near(&at, &NearOptions { within: 0.02, ..Default::default() })?;
    /// assert!(near.obstacles[0].vertex_face.iter().all(|pair| pair.normal.y > 0.999));
    /// # Ok::<(), osculate::Error>(())
    /// ```
    #[doc(alias = "proximity", alias = "collision_set", alias = "active_set")]
    pub fn near<'a>(&mut self, at: impl Into<Positions<'a>>, options: &NearOptions) -> Result<Near> {
        self.near_pairs(&at.into(), options)
    }

    fn near_pairs(&mut self, at: &Positions, options: &NearOptions) -> Result<Near> {
        let (objects, within) = (&self.objects, options.within);
        check_distance("`within`", within)?;
        let searcher = &mut self.neighbours;
        searcher.place(objects, [at])?;
        let kept = self.kept.pairs((objects, searcher), at, within, &options.progress)?;
        if kept.is_none() {
            searcher.refit(objects);
        }
        let nearest = |pair: &Candidate| pair.nearest(&corners(searcher.start(), pair.corners), within);
        let among = |pairs: &[Candidate]| {
            let mut found = Vec::with_capacity(pairs.len());
            found.extend(pairs.iter().filter_map(|pair| Some((*pair, nearest(pair)?))));
            found
        };
        let found = match kept {
            Some(pairs) => pairs.par_chunks(PAIRS_IN_JOB).map(among).collect(),
            None => searcher.all(objects, within, &options.progress, nearest)?,
        };
        let (own, others) = into_lists(
            objects,
            &found,
            |vertex, face, &(_, Nearest { distance, weights, normal })| NearVertexFace {
                vertex,
                face,
                distance,
                weights,
                normal,
            },
            |edges, &(_, Nearest { distance, weights, normal })| NearEdgeEdge {
                edges,
                distance,
                weights,
                normal,
            },
        );
        let obstacles = others.into_iter().map(|Lists { vertex_face, obstacle_vertex_face, edge_edge }| {
            ObstacleNear { vertex_face, obstacle_vertex_face, edge_edge }
        });
        Ok(Near { vertex_face: own.vertex_face, edge_edge: own.edge_edge, obstacles: obstacles.collect() })
    }
}
