//! Point and ray queries on a mesh.

use rayon::prelude::*;
use serde::Serialize;

use super::InsideGrid;
use crate::geometry::triangle;
use crate::narrow::closest::closest_point;
use crate::narrow::degenerate::segment_intersects_triangle;
use crate::{Aabb, Mesh, Point, Vector};

/// A point on a mesh's face, found by a query.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SurfacePoint {
    /// The point.
    pub point: Point,
    /// The face that it lies on.
    pub face: usize,
    /// Its distance from the query's point.
    pub distance: f64,
}

impl Mesh {
    /// Whether `point` is in the solid or on its boundary. Exact, except for a soup; a sheet contains
    /// nothing. See [`Mesh::solid_kind`].
    pub fn contains(&self, point: &Point) -> bool {
        self.bounds().contains(point) && self.solid().contains(self, point)
    }

    /// [`Mesh::contains`] for each point: the same answers, much faster, on all threads.
    pub fn contains_each(&self, points: &[Point]) -> Vec<bool> {
        let grid = InsideGrid::new(self, points.len());
        points.par_iter().with_min_len(1024).map(|point| grid.contains(point)).collect()
    }

    /// The point of the faces that is nearest to `point`.
    pub fn closest_point(&self, point: &Point) -> SurfacePoint {
        let on = |face| closest_point(&self.triangle(face), point);
        let nearest = self.bvh().nearest(point, f64::INFINITY, |face| (on(face) - point).norm_squared());
        let face = nearest.map_or(0, |(face, _)| face);
        let closest = on(face);
        SurfacePoint { point: closest, face, distance: (closest - point).norm() }
    }

    /// Where the ray from `origin` along `direction` first meets a face, from either side. No ray
    /// slips between two faces. A ray within a face's plane meets that face nowhere.
    pub fn cast_ray(&self, origin: &Point, direction: &Vector) -> Option<SurfacePoint> {
        let unit = direction.try_normalize(0.0)?;
        let (middle, radius) = ((self.bounds().center() - origin).dot(&unit), self.bounds().diagonal());
        let (near, far) = ((middle - radius).max(0.0), middle + radius);
        let end = origin + unit * far;
        if !(near < far && end.iter().all(|c| c.is_finite())) {
            return None;
        }
        // Short stretches have tight boxes, and the first one with a hit ends the search.
        let stretches = 4 + self.faces().len().isqrt() / 4;
        let at = |stretch: usize| near + (far - near) * stretch as f64 / stretches as f64;
        let mut first: Option<SurfacePoint> = None;
        for stretch in 0..stretches {
            let bounds = Aabb::around([stretch, stretch + 1].map(|k| origin + unit * at(k)));
            let rounding = 8.0 * f64::EPSILON * (bounds.magnitude() + far);
            self.bvh().for_each_overlapping(&bounds.grown(rounding), |face| {
                let corners = self.triangle(face);
                let normal = triangle::vector_area(&corners);
                let distance = (normal.dot(&(corners[0] - origin)) / normal.dot(&unit)).abs();
                if distance < first.map_or(f64::INFINITY, |hit| hit.distance)
                    && segment_intersects_triangle([origin, &end], &corners)
                {
                    first = Some(SurfacePoint { point: origin + unit * distance, face, distance });
                }
            });
            if first.is_some_and(|hit| hit.distance <= at(stretch + 1)) {
                break;
            }
        }
        first
    }
}
