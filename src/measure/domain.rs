//! Where to sample: equal boxes that hold the solid and the spheres, and little else. A thin or
//! scattered object then needs no more samples than a round one.

use super::Subject;
use crate::geometry::triangle;
use crate::mesh::SolidKind;
use crate::spheres::Union;
use crate::{Aabb, Point, Vector};

/// Halvings stop here, where the cells near the limit of `f64`.
const MAX_HALVINGS: usize = 120;

pub(super) struct Domain {
    /// The least corner of each cell.
    pub cells: Vec<Point>,
    /// The sides of every cell.
    pub sides: Vector,
}

impl Domain {
    pub fn volume(&self) -> f64 {
        self.sides.product() * self.cells.len() as f64
    }
}

impl Subject<'_> {
    /// Halves the cells and drops the empty ones, for as long as there are at most `limit`.
    pub(super) fn domain(&self, union: &Union<'_>, limit: usize) -> Domain {
        let bounds =
            if self.volume.is_some() { union.bounds().merged(&self.mesh.bounds()) } else { union.bounds() };
        let mut domain = Domain { cells: vec![bounds.min], sides: bounds.extents() };
        for _ in 0..MAX_HALVINGS {
            let (mut sides, axis) = (domain.sides, domain.sides.imax());
            sides[axis] /= 2.0;
            let halves = domain.cells.iter().flat_map(|&min| [min, min + Vector::ith(axis, sides[axis])]);
            let cells: Vec<Point> =
                halves.filter(|&min| self.may_occupy(union, &Aabb { min, max: min + sides })).collect();
            if cells.is_empty() || cells.len() > limit {
                break;
            }
            domain = Domain { cells, sides };
        }
        domain
    }

    fn may_occupy(&self, union: &Union<'_>, cell: &Aabb) -> bool {
        let touches = |index: usize| {
            let sphere = &union.spheres[index];
            sphere.contains(&sphere.center.sup(&cell.min).inf(&cell.max))
        };
        if union.find_overlapping(cell, touches).is_some() {
            return true;
        }
        let (solid, center) = (self.mesh.solid(), cell.center());
        if self.volume.is_none() || !cell.overlaps(&self.mesh.bounds()) {
            return false;
        }
        let is_near = |corners: [Point; 3]| {
            (triangle::closest_point(&corners, &center) - center).norm() <= cell.diagonal() / 2.0
        };
        solid.kind == SolidKind::Soup
            || self.inside.contains(&center)
            || solid
                .find_overlapping(self.mesh, cell, |index| is_near(solid.triangle(self.mesh, index)))
                .is_some()
    }
}
