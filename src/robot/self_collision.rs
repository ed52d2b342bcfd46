//! Self-collision in one pose, of the true shapes and of the spheres, over the pairs of links that are not ignored.

use super::Robot;
use super::semantics::{LinkPair, all_pairs};
use crate::{Point, Pose, Sphere};

/// A robot with spheres on its links, ready for many poses.
pub(super) struct SelfCollision<'a> {
    robot: &'a Robot,
    spheres: &'a [Vec<Sphere>],
    /// The bounding sphere of each link's spheres, for the broad phase.
    bounding_spheres: Vec<Sphere>,
    pairs: Vec<LinkPair>,
}

/// The two spheres of a pair of links that overlap the most, each in its link's frame.
pub(super) struct SphereOverlap {
    pub links: LinkPair,
    pub spheres: [Sphere; 2],
}

impl<'a> SelfCollision<'a> {
    pub fn new(robot: &'a Robot, spheres: &'a [Vec<Sphere>]) -> Self {
        let bounding_sphere = |spheres: &Vec<Sphere>| {
            let centers: Vec<Point> = spheres.iter().map(|sphere| sphere.center).collect();
            let center = Sphere::enclosing(&centers).map_or(Point::origin(), |around| around.center);
            let far_side = |sphere: &Sphere| (sphere.center - center).norm() + sphere.radius;
            Sphere::new(center, spheres.iter().map(far_side).fold(0.0, f64::max))
        };
        let takes_part =
            |&link: &usize| robot.links[link].collision_mesh.is_some() || !spheres[link].is_empty();
        let mut pairs = all_pairs((0..spheres.len()).filter(takes_part));
        pairs.retain(|&pair| robot.reason_to_ignore(pair).is_none());
        Self { robot, spheres, bounding_spheres: spheres.iter().map(bounding_sphere).collect(), pairs }
    }

    /// The pairs whose shapes meet.
    pub fn collisions(&self, frames: &[Pose]) -> impl Iterator<Item = LinkPair> {
        self.pairs.iter().copied().filter(move |&pair| self.robot.shapes_meet(pair, frames))
    }

    pub fn shapes_are_free(&self, frames: &[Pose]) -> bool {
        self.collisions(frames).next().is_none()
    }

    /// The deepest overlap of each pair of links whose spheres intersect.
    pub fn overlaps(&self, frames: &[Pose]) -> Vec<SphereOverlap> {
        let overlap = |&links @ [a, b]: &LinkPair| {
            let in_a = |sphere: &Sphere| frames[a].unplace(&frames[b].place(&sphere.center));
            let is_near =
                |sphere: &Sphere| self.bounding_spheres[a].signed_distance(&in_a(sphere)) <= sphere.radius;
            let near = is_near(&self.bounding_spheres[b])
                .then_some(&self.spheres[b])?
                .iter()
                .filter(|sphere| is_near(sphere));
            let gaps = near.flat_map(|second| {
                let center = in_a(second);
                self.spheres[a]
                    .iter()
                    .map(move |first| (first.signed_distance(&center) - second.radius, first, second))
            });
            let (gap, &first, &second) = gaps.min_by(|x, y| x.0.total_cmp(&y.0))?;
            (gap <= 0.0).then_some(SphereOverlap { links, spheres: [first, second] })
        };
        self.pairs.iter().filter_map(overlap).collect()
    }
}
