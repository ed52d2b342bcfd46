//! Discrete collision detection: the faces that intersect in one frame.

mod curves;
mod kinds;
mod search;
mod slabs;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::kinds::CurveKind;
pub(super) use self::search::Checker;
use super::seams::touch_at_duplicate_vertices;
use super::sorting::sort_by_key;
use super::tree::UNLABELLED;
use super::{Cloth, Culling, Positions};
use crate::{Point, Progress, Result};

/// A polyline. A closed one ends with its first point, and faces that touch at a point give just that.
#[doc(alias = "intersection_contour")]
pub type Curve = Vec<Point>;

/// What [`Cloth::check`] looks for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckOptions {
    /// Stop at one pair.
    pub first: bool,
    /// Trace the curves, as by default.
    pub curves: bool,
    /// Which pairs to skip without a test.
    pub culling: Culling,
    /// Watches the search.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            first: false,
            curves: true,
            culling: Culling::default(),
            progress: Progress::default(),
            _rest_default: (),
        }
    }
}

/// Where a cloth meets itself and its obstacles.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
#[doc(alias = "intersections")]
pub struct Crossings {
    /// Each two faces of the cloth that meet, the lower first, in ascending order.
    pub pairs: Vec<[u32; 2]>,
    /// How many of them touch at equal vertices with different indices, which [`weld`](super::weld) joins.
    pub seam_pairs: usize,
    /// Where they meet. Faces that overlap in one plane give the outline of their overlap.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curves: Option<Vec<Curve>>,
    /// The kind of each curve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curve_kinds: Option<Vec<CurveKind>>,
    /// One for each obstacle.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<ObstacleCrossings>,
    /// False if the search stopped at its first pair: an empty list then proves nothing.
    pub complete: bool,
    /// How many pairs of faces neither boxes nor culling ruled out. It is for experiments, and not stable.
    #[doc(hidden)]
    #[serde(skip)]
    pub tests: usize,
}

/// Where a cloth meets one obstacle.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObstacleCrossings {
    /// A face of the cloth and a face of the obstacle, for each two that meet, in ascending order.
    pub pairs: Vec<[u32; 2]>,
    /// Where they meet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curves: Option<Vec<Curve>>,
    /// The kind of each curve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curve_kinds: Option<Vec<CurveKind>>,
    /// How many of the cloth's vertices are in the obstacle's solid or on it, as
    /// [`Mesh::contains`](crate::Mesh::contains) says. An obstacle that moves takes its mesh's solid along.
    pub vertices_inside: usize,
}

impl Crossings {
    /// Whether no faces meet and no vertex is inside an obstacle.
    pub fn is_free(&self) -> bool {
        self.pairs.is_empty() && self.obstacles.iter().all(|o| o.pairs.is_empty() && o.vertices_inside == 0)
    }

    /// The curves of the cloth with itself, and then with each obstacle.
    pub fn all_curves(&self) -> impl Iterator<Item = &Curve> {
        self.curves.iter().chain(self.obstacles.iter().flat_map(|obstacle| &obstacle.curves)).flatten()
    }

    /// The kind of each of [`Self::all_curves`].
    pub fn all_curve_kinds(&self) -> impl Iterator<Item = CurveKind> {
        let others = self.obstacles.iter().flat_map(|obstacle| &obstacle.curve_kinds);
        self.curve_kinds.iter().chain(others).flatten().copied()
    }

    /// The cloth's faces that are in a pair, each as often as it is.
    pub fn faces(&self) -> impl Iterator<Item = u32> {
        let with_obstacles = self.obstacles.iter().flat_map(|obstacle| &obstacle.pairs).map(|pair| pair[0]);
        self.pairs.as_flattened().iter().copied().chain(with_obstacles)
    }
}

impl Cloth {
    /// Exactly the pairs of faces that meet, touching included.
    ///
    /// Faces that share a vertex or an edge, by index, are a pair only if they also meet elsewhere.
    /// Duplicate faces are a pair, and so are faces that touch at equal vertices with different indices.
    /// A face with no area is the segment or point that it covers.
    #[doc(alias = "self_intersections", alias = "DCD")]
    pub fn check<'a>(&mut self, at: impl Into<Positions<'a>>, options: &CheckOptions) -> Result<Crossings> {
        self.crossings(&at.into(), options)
    }

    fn crossings(&mut self, at: &Positions, options: &CheckOptions) -> Result<Crossings> {
        let objects = &self.objects;
        objects.check(at)?;
        let still = !objects.obstacles.is_empty() && self.checked.update(objects, at);
        let vertices = if objects.obstacles.is_empty() { at.cloth } else { &self.checked.points[..] };
        let (mut pairs, tests) = self.checker.pairs(objects, (vertices, still), options)?;
        let complete = !options.first || pairs.is_empty();
        let mut by_obstacle = vec![Vec::new(); objects.obstacles.len()];
        if !by_obstacle.is_empty() {
            pairs.retain(|&pair| {
                let owner = objects.owner(objects.faces[pair[1] as usize][0]);
                owner.map(|obstacle| by_obstacle[obstacle].push(pair)).is_none()
            });
        }
        let finish = |pairs: Vec<[u32; 2]>| {
            let sorted = || {
                let mut sorted = pairs.clone();
                sort_by_key(&mut sorted, |&[a, b]| u64::from(a) << 32 | u64::from(b));
                sorted
            };
            let trace = || options.curves.then(|| curves::trace(&objects.faces, vertices, &pairs)).unzip();
            rayon::join(trace, sorted)
        };
        let against = |(index, pairs): (usize, Vec<[u32; 2]>)| {
            let obstacle = &objects.obstacles[index];
            let counts = |&vertex: &usize| {
                self.checker.uses(vertex) && !objects.groups.ignores_obstacle(vertex, index)
            };
            let used =
                Vec::from_iter((0..objects.cloth_vertices).filter(counts).map(|vertex| vertices[vertex]));
            let inside = obstacle.at(objects.obstacle_at(at, index))?.contains_each(&used);
            let ((curves, curve_kinds), pairs) = finish(pairs);
            Ok(ObstacleCrossings {
                curves,
                curve_kinds,
                pairs: pairs.iter().map(|&[cloth, body]| [cloth, body - obstacle.first_face]).collect(),
                vertices_inside: inside.into_iter().filter(|&inside| inside).count(),
            })
        };
        let obstacles = by_obstacle.into_iter().enumerate().map(against).collect::<Result<_>>()?;
        let is_on_seam = |pair: &[u32; 2]| {
            touch_at_duplicate_vertices(
                vertices,
                objects.faces[pair[0] as usize],
                objects.faces[pair[1] as usize],
            )
        };
        let seam_pairs = pairs.par_iter().with_min_len(4096).filter(|pair| is_on_seam(pair)).count();
        let ((curves, curve_kinds), pairs) = finish(pairs);
        Ok(Crossings { pairs, seam_pairs, curves, curve_kinds, obstacles, complete, tests })
    }

    /// For each face of the cloth, the patch in which [`Culling::Cones`] clears it, if there is one.
    /// No two faces of one patch meet, though faces of different patches may.
    pub fn cleared_patches<'a>(&mut self, at: impl Into<Positions<'a>>) -> Result<Vec<Option<u32>>> {
        let at = at.into();
        self.objects.check(&at)?;
        let labels = self.checker.labels(&self.objects, at.cloth);
        Ok(labels.into_iter().map(|label| (label != UNLABELLED).then_some(label)).collect())
    }
}
