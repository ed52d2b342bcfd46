//! Turns blocked poses, and the mounting plane, into obstacles for each link's spheres.
//!
//! Where two links' spheres intersect and their shapes do not, the pose is a false positive. Each link is then
//! given half of the clearance between the shapes, and the packer pays a penalty for protruding beyond that.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::pack::KeepOut;
use crate::robot::Robot;
use crate::robot::self_collision::{SelfCollision, SphereOverlap};
use crate::{Aabb, Point, Pose, Sphere, Vector};

/// The number of random poses in which a packing is tested.
pub(super) const POSES: usize = 3000;

/// The weight of an obstacle that is hit in every pose, as a multiple of the robot's surface area.
const POSE_WEIGHT: f64 = 3.0;

/// The weight of the mounting plane, as a multiple of the area of a link's footprint.
const MOUNT_WEIGHT: f64 = 10.0;

/// A named pose counts as this fraction of all poses each time that it is found blocked.
const NAMED_FRACTION: f64 = 0.1;

/// Obstacles are merged within cells of this fraction of the link's diagonal.
const CELL: f64 = 0.03;

/// The balls that stand for the mounting plane, along each side of a link's footprint.
const MOUNT_GRID: usize = 10;

pub(super) struct Steering<'a> {
    robot: &'a Robot,
    /// The area of all shapes.
    area: f64,
    /// Each link's obstacles, by their cell.
    obstacles: Vec<BTreeMap<[i64; 4], KeepOut>>,
}

impl<'a> Steering<'a> {
    pub fn new(robot: &'a Robot) -> Self {
        let area = robot.links_to_cover().map(|(_, geometry)| geometry.outline.area()).sum();
        let mut steering = Self { robot, area, obstacles: vec![BTreeMap::new(); robot.links.len()] };
        if let Some(mount) = robot.mount {
            robot.fixed_to(0).for_each(|link| steering.avoid_plane(link, mount.plane));
        }
        steering
    }

    pub fn obstacles(&self, link: usize, margin: f64) -> Vec<KeepOut> {
        let grown =
            |&KeepOut { ball, area }| KeepOut { ball: Sphere::new(ball.center, ball.radius + margin), area };
        self.obstacles[link].values().map(grown).collect()
    }

    /// Stands for the half-space below the plane by a grid of large balls that touch it under the link.
    fn avoid_plane(&mut self, link: usize, plane: f64) {
        let Some(mesh) = self.robot.links[link].mesh() else { return };
        let frame = self.robot.relative_frame(link, 0);
        let bounds = Aabb::around(mesh.vertices().iter().map(|vertex| frame * vertex));
        let (size, radius) = (bounds.extents(), bounds.diagonal());
        for cell in (0..MOUNT_GRID * MOUNT_GRID).filter(|_| bounds.min.z - plane < radius) {
            let [x, y] = [cell / MOUNT_GRID, cell % MOUNT_GRID].map(|k| (k as f64 + 0.5) / MOUNT_GRID as f64);
            let center = Point::new(bounds.min.x + x * size.x, bounds.min.y + y * size.y, plane - radius);
            let ball = Sphere::new(frame.inverse_transform_point(&center), radius);
            self.add(
                link,
                KeepOut { ball, area: MOUNT_WEIGHT * size.x * size.y / (MOUNT_GRID * MOUNT_GRID) as f64 },
            );
        }
    }

    /// Merges an obstacle with that of its cell. Weights add, and the balls are averaged by them.
    fn add(&mut self, link: usize, new: KeepOut) {
        let Some(mesh) = self.robot.links[link].mesh().filter(|_| new.area > 0.0) else { return };
        let cell = <[f64; 4]>::from(new.ball).map(|x| (x / (CELL * mesh.bounds().diagonal())).floor() as i64);
        let old = self.obstacles[link].entry(cell).or_insert(KeepOut { area: 0.0, ..new });
        old.area += new.area;
        old.ball.center += (new.ball.center - old.ball.center) * (new.area / old.area);
        old.ball.radius += (new.ball.radius - old.ball.radius) * (new.area / old.area);
    }

    /// Adds the obstacles of the false positives among random poses. Says whether there was one.
    pub fn sample(&mut self, spheres: &[Vec<Sphere>], seed: u64) -> bool {
        let (robot, checker) = (self.robot, SelfCollision::new(self.robot, spheres));
        let blocked = |index| keep_out_balls(robot, &checker, &robot.random_pose(seed, index));
        let found: Vec<_> = (0..POSES).into_par_iter().map(blocked).collect();
        self.add_poses(found, 1.0 / POSES as f64) > 0
    }

    /// Adds the obstacles of the named poses, with this `weight`. Gives the number that are blocked.
    pub fn check_named(&mut self, spheres: &[Vec<Sphere>], weight: f64) -> usize {
        let (robot, checker) = (self.robot, SelfCollision::new(self.robot, spheres));
        let found = robot
            .named_poses()
            .iter()
            .map(|pose| keep_out_balls(robot, &checker, &pose.joint_values))
            .collect();
        self.add_poses(found, weight * NAMED_FRACTION)
    }

    /// Adds the balls of each pose, which stands for this `fraction` of all. Gives the number of poses with any.
    fn add_poses(&mut self, mut poses: Vec<Vec<(usize, Sphere)>>, fraction: f64) -> usize {
        poses.retain(|balls| !balls.is_empty());
        for &(link, ball) in poses.iter().flatten() {
            self.add(link, KeepOut { ball, area: POSE_WEIGHT * self.area * fraction });
        }
        poses.len()
    }
}

/// If only the spheres block the pose, balls that links should keep out of, each in that link's frame.
fn keep_out_balls(robot: &Robot, checker: &SelfCollision<'_>, values: &[f64]) -> Vec<(usize, Sphere)> {
    let frames = robot.forward_kinematics(values);
    let overlaps = checker.overlaps(&frames);
    if overlaps.is_empty() || !checker.shapes_are_free(&frames) {
        return Vec::new();
    }
    overlaps.iter().filter_map(|overlap| split_clearance(robot, overlap, &frames)).flatten().collect()
}

/// For each of the two links, a ball about the other's witness point, with half the distance between the two
/// witness points as its radius. They are the points of the shapes nearest to the middle of the spheres' overlap.
fn split_clearance(
    robot: &Robot,
    SphereOverlap { links, spheres }: &SphereOverlap,
    frames: &[Pose],
) -> Option<[(usize, Sphere); 2]> {
    let [first, second] = [0, 1].map(|k| frames[links[k]].place(&spheres[k].center));
    let along = (second - first).try_normalize(0.0).unwrap_or_else(Vector::x);
    let middle =
        nalgebra::center(&(first + along * spheres[0].radius), &(second - along * spheres[1].radius));
    let nearest = |link: usize| {
        let (mesh, frame) = (robot.links[link].mesh()?, &frames[link]);
        Some(frame.place(&mesh.closest_point(&frame.unplace(&middle)).point))
    };
    let witnesses = [nearest(links[0])?, nearest(links[1])?];
    let radius = (witnesses[0] - witnesses[1]).norm() / 2.0;
    Some([0, 1].map(|k| (links[k], Sphere::new(frames[links[k]].unplace(&witnesses[1 - k]), radius))))
}
