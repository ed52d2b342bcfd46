//! The signed distance from points to a tree's leaves.

use rayon::prelude::*;
use serde::Serialize;

use crate::geometry::unit;
use crate::mesh::{check_point, check_points};
use crate::{Point, Result, Sphere, SphereTree, Vector};

/// A point's least signed distance to a leaf.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LeafDistance {
    /// The distance from the leaf's surface, negative inside.
    pub distance: f64,
    /// The unit vector in which it grows: away from the leaf's centre, or along x at the centre itself.
    pub gradient: Vector,
    /// The leaf's index.
    pub sphere: usize,
}

impl SphereTree {
    /// The least signed distance from `point` to a leaf, with its gradient.
    ///
    /// Outside the leaves this is the distance to their union, and so at most that to a mesh that they cover.
    /// Inside, it is the depth in one leaf, and the union may be deeper.
    #[doc(alias = "sdf")]
    pub fn signed_distance(&self, point: &Point) -> Result<LeafDistance> {
        check_point(point).map(|()| self.nearest_leaf(point))
    }

    /// [`SphereTree::signed_distance`] for each point, on all threads.
    pub fn signed_distance_each(&self, points: &[Point]) -> Result<Vec<LeafDistance>> {
        check_points(points)?;
        self.prepare();
        Ok(points.par_iter().with_min_len(1024).map(|point| self.nearest_leaf(point)).collect())
    }

    fn nearest_leaf(&self, point: &Point) -> LeafDistance {
        let (mut sphere, mut distance) = (0, f64::INFINITY);
        let gap = |sphere: &Sphere, _| sphere.signed_distance(point);
        self.leaf_hierarchy().visit_near(distance, gap, |index, gap| {
            (sphere, distance) = (index, gap);
            Some(gap.next_down())
        });
        let gradient = unit(&(point - self.leaves()[sphere].center)).unwrap_or_else(Vector::x);
        LeafDistance { distance, gradient, sphere }
    }
}
