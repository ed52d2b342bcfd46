//! Whether the shapes or the spheres of the pairs that a planner tests meet in a pose.

use super::Robot;
use super::pairs::{Pair, all_pairs};
use crate::{Point, Pose, Sphere};

/// A robot with spheres on its links, ready for many poses.
pub(super) struct Checker<'a> {
    robot: &'a Robot,
    spheres: &'a [Vec<Sphere>],
    /// A sphere around each link's spheres.
    hulls: Vec<Sphere>,
    pairs: Vec<Pair>,
}

/// The two spheres of a pair of links that overlap the most, each in its link's frame.
pub(super) struct Clash {
    pub links: Pair,
    pub spheres: [Sphere; 2],
}

impl<'a> Checker<'a> {
    pub fn new(robot: &'a Robot, spheres: &'a [Vec<Sphere>]) -> Self {
        let hull = |spheres: &Vec<Sphere>| {
            let centers: Vec<Point> = spheres.iter().map(|sphere| sphere.center).collect();
            let center = Sphere::enclosing(&centers).map_or(Point::origin(), |around| around.center);
            let reach = |sphere: &Sphere| (sphere.center - center).norm() + sphere.radius;
            Sphere::new(center, spheres.iter().map(reach).fold(0.0, f64::max))
        };
        let takes_part = |&link: &usize| robot.links[link].uncut.is_some() || !spheres[link].is_empty();
        let mut pairs = all_pairs((0..spheres.len()).filter(takes_part));
        pairs.retain(|&pair| robot.reason_to_ignore(pair).is_none());
        Self { robot, spheres, hulls: spheres.iter().map(hull).collect(), pairs }
    }

    /// The pairs whose shapes meet.
    pub fn collisions(&self, frames: &[Pose]) -> impl Iterator<Item = Pair> {
        self.pairs.iter().copied().filter(move |&pair| self.robot.shapes_meet(pair, frames))
    }

    pub fn shapes_are_free(&self, frames: &[Pose]) -> bool {
        self.collisions(frames).next().is_none()
    }

    pub fn clashes(&self, frames: &[Pose]) -> Vec<Clash> {
        let clash = |&links @ [a, b]: &Pair| {
            let in_a = |sphere: &Sphere| frames[a].unplace(&frames[b].place(&sphere.center));
            let is_near = |sphere: &Sphere| self.hulls[a].signed_distance(&in_a(sphere)) <= sphere.radius;
            let near =
                is_near(&self.hulls[b]).then_some(&self.spheres[b])?.iter().filter(|sphere| is_near(sphere));
            let gaps = near.flat_map(|second| {
                let center = in_a(second);
                self.spheres[a]
                    .iter()
                    .map(move |first| (first.signed_distance(&center) - second.radius, first, second))
            });
            let (gap, &first, &second) = gaps.min_by(|x, y| x.0.total_cmp(&y.0))?;
            (gap <= 0.0).then_some(Clash { links, spheres: [first, second] })
        };
        self.pairs.iter().filter_map(clash).collect()
    }
}
