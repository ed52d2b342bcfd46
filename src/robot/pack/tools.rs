//! The ends of a robot with which it works.

use std::collections::BTreeSet;

use crate::pack::KeepOut;
use crate::random::quasi_random;
use crate::robot::Robot;
use crate::{Mesh, Point, Pose, Sphere, Vector};

/// A tool's tip is the middle of its vertices that are at least this fraction as far from its joint as the farthest.
const TIP: f64 = 0.95;

/// The rays that find the faces which a held object would be near.
const RAYS: u64 = 200;

/// Protrusion from those faces counts as this many times its waste.
const GRASP_WEIGHT: f64 = 8.0;

/// A gripper, a foot or any other end.
pub(super) struct Tool {
    /// The link that carries it.
    pub link: usize,
    /// A point at its far end, in that link's frame. A gripper's lies between its fingertips.
    pub tip: Point,
}

/// The SRDF's end effectors, or else the moving ends of the tree, while the links are at `frames`.
pub(super) fn tools(robot: &Robot, frames: &[Pose]) -> Vec<Tool> {
    let body = |link: usize| robot.links[link].body;
    let shaped = || robot.links_to_cover().map(|(link, _)| body(link));
    let mut ends = BTreeSet::from_iter(robot.semantics.tools.iter().map(|&link| body(link)));
    if ends.is_empty() {
        let inner = BTreeSet::from_iter(shaped().flat_map(|link| robot.ancestors(link)).map(body));
        ends.extend(shaped().filter(|link| !inner.contains(link)));
    }
    let tool = |end: usize| {
        let mut points = Vec::new();
        for (link, mesh) in carried(robot, end) {
            points.extend(
                mesh.vertices().iter().map(|vertex| frames[end].unplace(&frames[link].place(vertex))),
            );
        }
        let farthest = points.iter().map(|point| point.coords.norm()).reduce(f64::max)?;
        points.retain(|point| point.coords.norm() >= TIP * farthest);
        Some(Tool { link: end, tip: Sphere::enclosing(&points)?.center })
    };
    ends.into_iter().filter(|&end| end != 0).filter_map(tool).collect()
}

/// The links with shapes from `end` outward.
fn carried(robot: &Robot, end: usize) -> impl Iterator<Item = (usize, &Mesh)> + Clone {
    let is_carried = move |link: usize| link == end || robot.ancestors(link).any(|above| above == end);
    robot
        .links_to_cover()
        .filter(move |&(link, _)| is_carried(link))
        .map(|(link, geometry)| (link, &*geometry.outline))
}

impl Tool {
    /// If the tip lies in free space, as between fingers, a ball on each face that can be seen from there and is
    /// near. Each is in the frame of that face's link.
    pub fn grasp_keep_outs(&self, robot: &Robot, frames: &[Pose]) -> Vec<(usize, KeepOut)> {
        let (links, tip) = (carried(robot, self.link), frames[self.link].place(&self.tip));
        let room = |(link, mesh): (usize, &Mesh)| {
            mesh.signed_distance(&frames[link].unplace(&tip)).map_or(0.0, |found| found.distance)
        };
        let room = links.clone().map(room).fold(f64::INFINITY, f64::min);
        let keep_out = |ray: u64| {
            let [height, turn, _] = quasi_random(ray, [0; 3]);
            let (z, (sine, cosine)) = (2.0 * height - 1.0, libm::sincos(std::f64::consts::TAU * turn));
            let direction = Vector::new(cosine, sine, 0.0) * (1.0 - z * z).sqrt() + Vector::z() * z;
            let hit = |(link, mesh): (usize, &Mesh)| {
                let from = frames[link].unplace(&tip);
                Some((
                    link,
                    from,
                    mesh.cast_ray(&from, &frames[link].rotation().tr_mul(&direction))?.point - from,
                ))
            };
            let (link, from, to_face) =
                links.clone().filter_map(hit).min_by(|a, b| a.2.norm().total_cmp(&b.2.norm()))?;
            let center = from + to_face * (1.0 - 0.5 * room / to_face.norm());
            let radius = (robot.links[link].mesh()?.closest_point(&center).point - center).norm();
            let area = GRASP_WEIGHT * 4.0 * std::f64::consts::PI * room * room / RAYS as f64;
            (to_face.norm() < 2.0 * room)
                .then_some((link, KeepOut { ball: Sphere::new(center, radius), area }))
        };
        (0..RAYS).filter(|_| room > 0.0).filter_map(keep_out).collect()
    }
}
