//! A mesh at a pose, and what every query asks of two of them.

mod containment;
mod culling;
mod faces;
mod near;

pub(crate) use culling::PlaneCulling;
pub(crate) use faces::OverlapQuery;

use super::SolidKind;
use crate::geometry::perturbation::crossing_number;
use crate::geometry::tolerance::PLACING_DRIFT;
use crate::{Aabb, Mesh, Point, Pose, Vector};

/// A mesh whose vertices are placed by [`Pose::place`]. [`Mesh::at`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Posed<'a> {
    /// The mesh, in its own frame.
    pub mesh: &'a Mesh,
    /// Where it is.
    pub pose: Pose,
}

impl Mesh {
    /// This mesh at `pose`. Nothing is copied.
    #[inline]
    pub fn at(&self, pose: Pose) -> Posed<'_> {
        Posed { mesh: self, pose }
    }

    /// Works out now what queries between two meshes would on their first call. After this,
    /// [`collide`](crate::proximity::collide()) and [`distance`](crate::proximity::distance()) allocate
    /// nothing, unless a tie needs big integers.
    pub fn prepare(&self) {
        let bridges = || self.parts().bridges.as_ref().map(|bridges| bridges.segments.box_tree());
        rayon::join(
            || self.box_tree(),
            || (bridges(), self.bvh(), self.solid().cap_mesh().map(Self::box_tree)),
        );
        self.solid().boundary(self).box_tree();
    }
}

impl Posed<'_> {
    /// A placed vertex.
    #[inline]
    pub fn vertex(&self, index: usize) -> Point {
        self.pose.place(&self.mesh.vertices()[index])
    }

    /// The placed corners of one face.
    #[inline(always)]
    pub fn triangle(&self, face: usize) -> [Point; 3] {
        let [a, b, c] = self.mesh.faces()[face];
        [self.vertex(a as usize), self.vertex(b as usize), self.vertex(c as usize)]
    }

    /// The same body, moved by a vector that is known to be in range.
    #[inline]
    pub(crate) fn shifted(&self, vector: &Vector) -> Self {
        self.mesh.at(self.pose.shifted(vector))
    }

    /// A bound on how far rounding moves a point of the body between its frame and the world's.
    #[inline]
    pub(crate) fn drift(&self) -> f64 {
        PLACING_DRIFT * (self.mesh.bounds().magnitude() + self.pose.translation().amax())
    }

    /// The winding number of the placed faces and caps about `point`: exact, except for a soup. On the
    /// boundary, simulation of simplicity decides: `perturbation` is 1 if the point moves, and -1 if this body does.
    pub(crate) fn winding_number(&self, point: &Point, perturbation: i8) -> i32 {
        let (mesh, solid, drift) = (self.mesh, self.mesh.solid(), 2.0 * self.drift());
        let local = self.pose.unplace(point);
        if solid.kind == SolidKind::Sheet || !mesh.bounds().grown(drift).contains(&local) {
            return 0;
        }
        if !solid.is_bounded() {
            return solid.contains(mesh, &local).into();
        }
        // The mesh's own frame gives the answer unless rounding could carry the point across a face.
        let is_near = |index: usize| {
            let [a, b, c] = solid.triangle(mesh, index);
            let (u, v, w) = (b - a, c - a, local - a);
            let [lu, lv, lw] = [u, v, w].map(|side| side.norm() + 2.0 * drift);
            u.cross(&v).dot(&w).abs() <= 2.0 * drift * (lu * lv + lv * lw + lw * lu)
        };
        if solid.find_overlapping(mesh, &Aabb::around([local]).grown(drift), is_near).is_none()
            && let Some(winding) = solid.winding_number(mesh, &local)
        {
            return winding;
        }
        let length = 2.0 * (mesh.bounds().diagonal() + drift);
        let far = point + self.pose.rotation().column(2) * length;
        let mut winding = 0;
        let ray = Aabb::around([local, local + Vector::z() * length]).grown(4.0 * drift);
        solid.for_each_overlapping(mesh, &ray, |index| {
            let corners = solid.triangle(mesh, index).map(|corner| self.pose.place(&corner));
            winding += i32::from(crossing_number([point, &far], &corners, perturbation) * solid.signs[index]);
        });
        winding
    }
}
