//! Queries on a sphere tree at rest, which need no mesh. `docs/sphere-trees.md` has their bounds.

mod collider;

pub use collider::Collider;
use collider::gap_to_mesh;

use super::{Distance, Primitive};
use crate::error::ensure;
use crate::spheres::Hierarchy;
use crate::{Mesh, Pose, Result, Sphere, SphereTree};

impl SphereTree {
    /// Whether a leaf at `pose` touches `other` at `other_pose`. A gap that is lost in rounding counts as a touch.
    ///
    /// Leaves that cover their mesh's solid miss none of its collisions, those with a body inside it included.
    /// Leaves that cover only the surface miss none in which the surfaces meet. Once the bodies are
    /// [prepared](Self::prepare), nothing is allocated.
    ///
    /// ```
    /// use osculate::proximity::Primitive;
    /// use osculate::{Point, Pose, SphereTree, Vector};
    ///
    /// let dumbbell = SphereTree::flat(vec![[-2.0, 0.0, 0.0, 1.0].into(), [2.0, 0.0, 0.0, 1.0].into()])?;
    /// let (floor, rest) = (Primitive::plane(Point::origin(), Vector::z())?, Pose::identity());
    /// assert!(dumbbell.collide(&"5,0,0".parse()?, &dumbbell, &rest));
    /// assert_eq!(dumbbell.distance(&"0,0,3".parse()?, &floor, &rest).distance, 2.0);
    /// # Ok::<(), osculate::Error>(())
    /// ```
    #[doc(alias = "intersection_test")]
    pub fn collide<'a>(&self, pose: &Pose, other: impl Into<Collider<'a>>, other_pose: &Pose) -> bool {
        Search::of_leaves(self, other.into(), [pose, other_pose]).collide()
    }

    /// The least distance from a leaf to `other`, up to rounding, or 0 if they [`collide`](Self::collide).
    /// It is never more than the distance of a mesh that the leaves cover.
    pub fn distance<'a>(&self, pose: &Pose, other: impl Into<Collider<'a>>, other_pose: &Pose) -> Distance {
        Search::of_leaves(self, other.into(), [pose, other_pose]).distance(self.leaves())
    }

    /// Every pair of a sphere of this tree and a piece of `other` that touch, by their indices, in rising order.
    ///
    /// The pieces of a tree are its spheres, and those of a mesh its faces: a sphere deep inside touches none.
    /// A primitive is one piece. `levels` picks a level of each tree, and `None` its leaves.
    pub fn overlapping_pairs<'a>(
        &self,
        pose: &Pose,
        other: impl Into<Collider<'a>>,
        other_pose: &Pose,
        levels: [Option<usize>; 2],
    ) -> Result<Vec<[usize; 2]>> {
        let (level, other) = (self.level_or_last(levels[0])?, other.into());
        let other_spheres = match other {
            Collider::Tree(tree) => Some(tree.hierarchy(tree.level_or_last(levels[1])?)),
            _ => None,
        };
        ensure!(
            other_spheres.is_some() || levels[1].is_none(),
            "a level is given for a body that is no tree"
        );
        let search = Search::new(self.hierarchy(level), other, other_spheres, [pose, other_pose]);
        Ok(search.pairs(&self.levels()[level].spheres))
    }

    /// The faces of `mesh` that sphere `index` of `level` covers, wholly or in part, in rising order. Exact.
    pub fn covered_faces(&self, mesh: &Mesh, level: usize, index: usize) -> Result<Vec<usize>> {
        let spheres = &self.levels()[self.level_or_last(Some(level))?].spheres;
        ensure!(index < spheres.len(), "there is no sphere {index}: level {level} has {}", spheres.len());
        ensure!(
            self.hierarchy(level).bounds.overlaps(&mesh.bounds()),
            "the spheres lie clear of the mesh, so they are not its own, or are in another frame"
        );
        let mut faces = Vec::new();
        for_each_touched_face(mesh, &spheres[index], |face| faces.push(face));
        faces.sort_unstable();
        Ok(faces)
    }
}

fn for_each_touched_face(mesh: &Mesh, sphere: &Sphere, mut visit: impl FnMut(usize)) {
    mesh.bvh().for_each_overlapping(&sphere.bounds(), |face| {
        if Primitive::ball(*sphere).collide(&Primitive::face(mesh, face)) {
            visit(face);
        }
    });
}

/// One level of a tree, and what it is tested against.
struct Search<'a> {
    spheres: &'a Hierarchy,
    other: Collider<'a>,
    /// If the other is a tree, its level.
    other_spheres: Option<&'a Hierarchy>,
    poses: [&'a Pose; 2],
    /// What rounding may add to a gap. One this small counts as a touch.
    slack: f64,
}

impl<'a> Search<'a> {
    fn new(
        spheres: &'a Hierarchy,
        other: Collider<'a>,
        other_spheres: Option<&'a Hierarchy>,
        poses: [&'a Pose; 2],
    ) -> Self {
        let other_drift = other_spheres.map_or_else(|| other.drift(poses[1]), |level| level.drift(poses[1]));
        Self { spheres, other, other_spheres, poses, slack: spheres.drift(poses[0]) + other_drift }
    }

    fn of_leaves(tree: &'a SphereTree, other: Collider<'a>, poses: [&'a Pose; 2]) -> Self {
        let other_spheres = if let Collider::Tree(tree) = other { Some(tree.leaf_hierarchy()) } else { None };
        Self::new(tree.leaf_hierarchy(), other, other_spheres, poses)
    }

    fn collide(&self) -> bool {
        self.visit_near(self.slack, |_, _| None).is_none()
    }

    fn distance(&self, spheres: &[Sphere]) -> Distance {
        let mut nearest = [0, 0];
        let ended = self.visit_near(f64::INFINITY, |indices, gap| {
            nearest = indices;
            (gap > self.slack).then(|| gap.next_down())
        });
        let sphere = self.in_other_frame(&spheres[nearest[0]]);
        let on_other = self.other.closest_point(nearest[1], &sphere.center);
        let points = [Primitive::ball(sphere).closest_point(&on_other), on_other];
        let points = points.map(|point| self.poses[1].place(&point));
        if ended.is_none() { Distance::colliding_at(points[1]) } else { Distance::apart(points, self.poses) }
    }

    fn pairs(&self, spheres: &[Sphere]) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        self.visit_near(self.slack, |pair @ [index, _], _| {
            if let Collider::Mesh(mesh) = self.other {
                let Sphere { center, radius } = self.in_other_frame(&spheres[index]);
                let grown = Sphere::new(center, radius + self.slack);
                for_each_touched_face(mesh, &grown, |face| pairs.push([index, face]));
            } else {
                pairs.push(pair);
            }
            Some(self.slack)
        });
        pairs.sort_unstable();
        pairs
    }

    /// As [`Hierarchy::visit_near_pairs`]. A mesh or a primitive counts as one piece, with the index 0.
    #[inline]
    fn visit_near(&self, reach: f64, mut visit: impl FnMut([usize; 2], f64) -> Option<f64>) -> Option<()> {
        if let Some(other) = self.other_spheres {
            return Hierarchy::visit_near_pairs([self.spheres, other], self.poses, reach, visit);
        }
        let gap = |sphere: &Sphere, reach| match (self.other, self.in_other_frame(sphere)) {
            (Collider::Mesh(mesh), sphere) => gap_to_mesh(mesh, &sphere, reach),
            (other, sphere) => sphere.signed_distance(&other.closest_point(0, &sphere.center)),
        };
        self.spheres.visit_near(reach, gap, |index, gap| visit([index, 0], gap))
    }

    #[inline]
    fn in_other_frame(&self, sphere: &Sphere) -> Sphere {
        Sphere::new(self.poses[1].unplace(&self.poses[0].place(&sphere.center)), sphere.radius)
    }
}
