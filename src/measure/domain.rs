//! Where to sample: equal boxes that hold the solid and the spheres, and little else. A thin or
//! scattered object then needs no more samples than a round one. The boxes lie along the axes of the
//! mesh's tree, so neither does a turned one.

use nalgebra::Matrix3;

use super::MeasuredMesh;
use crate::mesh::SolidKind;
use crate::narrow::closest::closest_point;
use crate::spheres::Union;
use crate::{Aabb, Point, Sphere, Vector};

/// Halvings stop here, where the cells near the limit of `f64`.
const MAX_HALVINGS: usize = 120;

pub(super) struct Domain {
    /// One corner of each cell.
    pub cells: Vec<Point>,
    /// The three edges from that corner, as columns. They are the same for every cell.
    pub edges: Matrix3<f64>,
    /// The volume of all cells.
    pub volume: f64,
}

impl MeasuredMesh<'_> {
    /// Halves the cells and drops the empty ones, for as long as there are at most `limit`.
    pub(super) fn domain(&self, union: &Union<'_>, limit: usize) -> Domain {
        let axes = self.mesh.bvh().axes();
        let spheres = union.spheres.iter().map(|sphere| Sphere::new(axes * sphere.center, sphere.radius));
        let around_mesh = match self.volume {
            Some(_) => Aabb::around(self.mesh.triangles().flatten().map(|corner| axes * corner)),
            None => Aabb::EMPTY,
        };
        let bounds = spheres.fold(around_mesh, |bounds, sphere| bounds.merged(&sphere.bounds()));
        let (mut cells, mut sides) = (vec![bounds.min], bounds.extents());
        for _ in 0..MAX_HALVINGS {
            let step = Vector::ith(sides.imax(), sides.max() / 2.0);
            let is_occupied = |&min: &Point| {
                let cell = Aabb { min, max: min + (sides - step) };
                self.may_occupy(union, &cell, cell.overlaps(&around_mesh))
            };
            let halves: Vec<Point> =
                cells.iter().flat_map(|&min| [min, min + step]).filter(is_occupied).collect();
            if halves.is_empty() || halves.len() > limit {
                break;
            }
            (cells, sides) = (halves, sides - step);
        }
        Domain {
            volume: sides.product() * cells.len() as f64,
            cells: cells.iter().map(|corner| axes.inverse() * corner).collect(),
            edges: axes.inverse() * Matrix3::from_diagonal(&sides),
        }
    }

    /// Whether a sphere or the solid may reach into `cell`, which is given in the axes of the mesh's tree.
    fn may_occupy(&self, union: &Union<'_>, cell: &Aabb, is_near_solid: bool) -> bool {
        let (solid, axes) = (self.mesh.solid(), self.mesh.bvh().axes());
        let (center, reach) =
            (axes.inverse() * cell.center(), axes.matrix().abs().tr_mul(&cell.extents()) / 2.0);
        let world = Aabb { min: center - reach, max: center + reach };
        let touches = |index: usize| {
            let sphere = Sphere::new(axes * union.spheres[index].center, union.spheres[index].radius);
            sphere.contains(&sphere.center.sup(&cell.min).inf(&cell.max))
        };
        let is_near = |index: usize| {
            let closest = closest_point(&solid.triangle(self.mesh, index), &center);
            (closest - center).norm() <= cell.diagonal() / 2.0
        };
        union.find_overlapping(&world, touches).is_some()
            || is_near_solid
                && (solid.kind == SolidKind::Soup
                    || self.inside.contains(&center)
                    || solid.find_overlapping(self.mesh, &world, is_near).is_some())
    }
}
