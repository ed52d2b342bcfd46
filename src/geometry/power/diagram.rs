//! The power diagram, as the dual of the regular triangulation.

use super::{PowerVertex, RegularTriangulation};
use crate::{Aabb, Point, Sphere, Vector};

/// A power diagram with its vertices in floating point. It guides searches, and proves nothing.
pub(crate) struct PowerDiagram {
    pub triangulation: RegularTriangulation,
    /// One for each tetrahedron. That of a nearly flat one may be far off, or not finite.
    pub vertices: Vec<Point>,
}

impl PowerDiagram {
    /// The cells are correct within `region`. Far outside it, the four bounding points cut them off.
    pub fn new(spheres: &[Sphere], region: &Aabb) -> Self {
        let triangulation = RegularTriangulation::new(spheres, region);
        let vertices = triangulation.tetrahedra.iter().map(|tetrahedron| {
            let corners = triangulation.corners(tetrahedron);
            let PowerVertex { offset, denominator } = PowerVertex::<f64>::of(&corners);
            corners[0].center + Vector::from(offset) * (1.0 / denominator)
        });
        Self { vertices: vertices.collect(), triangulation }
    }

    /// The spheres that it was made from.
    pub fn spheres(&self) -> &[Sphere] {
        &self.triangulation.spheres[..self.triangulation.spheres.len() - 4]
    }
}
