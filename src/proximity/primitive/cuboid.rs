//! A box at a pose.

use nalgebra::Translation3;
use parry3d_f64::query::sat;

use crate::geometry::tolerance::PLACING_DRIFT;
use crate::{Aabb, Mesh, Point, Pose, Result};

/// parry's gap between two boxes decides if it is beyond this fraction of their size. It skips the cross
/// products of nearly parallel edges, whose rounding grows as they shrink.
const CUBOID_GAP: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cuboid {
    pub bounds: Aabb,
    pub pose: Pose,
}

impl Cuboid {
    /// The placed corners. Bit k of the index picks the end of axis k.
    pub fn corners(&self) -> [Point; 8] {
        let ends = [self.bounds.min, self.bounds.max];
        std::array::from_fn(|index| self.pose.place(&[0, 1, 2].map(|k| ends[index >> k & 1][k]).into()))
    }

    pub fn triangles(&self) -> [[Point; 3]; 12] {
        let corners = self.corners();
        std::array::from_fn(|index| {
            let [normal, u, v] = [0, 1, 2].map(|k| 1 << ((index / 4 + k) % 3));
            let first = normal * (index & 1);
            [first, first + if index & 2 == 0 { u } else { v }, first + u + v].map(|corner| corners[corner])
        })
    }

    /// The triangles as a mesh, which orients them itself.
    pub fn mesh(&self) -> Result<Mesh> {
        let faces = (0..12).map(|face| [0, 1, 2].map(|k| 3 * face + k));
        Mesh::new(self.triangles().as_flattened().to_vec(), faces.collect())
    }

    pub fn contains(&self, point: &Point) -> bool {
        self.bounds.contains(&self.pose.unplace(point))
    }

    /// In the box's frame: `point`, and the box's point that is nearest to it.
    pub fn local_nearest(&self, point: &Point) -> [Point; 2] {
        let local = self.pose.unplace(point);
        [local, local.sup(&self.bounds.min).inf(&self.bounds.max)]
    }

    /// Whether two boxes overlap by parry's separating axes, unless they are too near touching to tell.
    pub fn clearly_overlaps(&self, other: &Self) -> Option<bool> {
        let centered =
            |cuboid: &Self| cuboid.pose.isometry() * Translation3::from(cuboid.bounds.center().coords);
        let relative = centered(self).inv_mul(&centered(other));
        let [first, second] =
            [self, other].map(|c| parry3d_f64::shape::Cuboid::new((c.bounds.extents() / 2.0).into()));
        let (there, back) = (relative.into(), relative.inverse().into());
        let gap = (sat::cuboid_cuboid_find_local_separating_normal_oneway(&first, &second, &there).0)
            .max(sat::cuboid_cuboid_find_local_separating_normal_oneway(&second, &first, &back).0)
            .max(sat::cuboid_cuboid_find_local_separating_edge_twoway(&first, &second, &there).0);
        let doubt = |Self { bounds, pose }: &Self| {
            CUBOID_GAP * bounds.diagonal() + PLACING_DRIFT * (bounds.magnitude() + pose.translation().amax())
        };
        (gap.abs() > doubt(self) + doubt(other)).then_some(gap < 0.0)
    }
}
