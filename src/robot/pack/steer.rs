//! Turns blocked poses, and the mounting plane, into obstacles for each link's spheres.
//!
//! Where two links' spheres meet and their shapes do not, each link may have half of the gap.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::pack::Obstacle;
use crate::robot::Robot;
use crate::robot::checker::{Checker, Clash};
use crate::{Aabb, Point, Pose, Sphere, Vector};

/// Sticking out where that blocks every pose costs as much as sticking out all over, this many times.
const POSE_PRICE: f64 = 3.0;

/// Sticking out below the mounting plane costs this many times as much as elsewhere.
const MOUNT_PRICE: f64 = 10.0;

/// A named pose counts as this share of all poses, for each time that it is found blocked.
const NAMED_SHARE: f64 = 0.1;

/// Obstacles are merged within cells of this share of the link's diagonal.
const CELL: f64 = 0.03;

/// The balls that stand for the mounting plane, along each side of a link's footprint.
const MOUNT_GRID: usize = 10;

pub(super) struct Steering<'a> {
    robot: &'a Robot,
    /// The area of all shapes.
    area: f64,
    /// Each link's obstacles, by their cell.
    obstacles: Vec<BTreeMap<[i64; 4], Obstacle>>,
}

impl<'a> Steering<'a> {
    pub fn new(robot: &'a Robot) -> Self {
        let area = robot.shaped().map(|(_, geometry)| geometry.outline.area()).sum();
        let mut steering = Self { robot, area, obstacles: vec![BTreeMap::new(); robot.links.len()] };
        if let Some(mount) = robot.mount {
            robot.fixed_to(0).for_each(|link| steering.avoid_plane(link, mount.plane));
        }
        steering
    }

    pub fn obstacles(&self, link: usize, margin: f64) -> Vec<Obstacle> {
        let grown = |&Obstacle { ball, area }| Obstacle {
            ball: Sphere::new(ball.center, ball.radius + margin),
            area,
        };
        self.obstacles[link].values().map(grown).collect()
    }

    fn avoid_plane(&mut self, link: usize, plane: f64) {
        let Some(mesh) = self.robot.links[link].mesh() else { return };
        let frame = self.robot.offset(link, 0);
        let bounds = Aabb::around(mesh.vertices().iter().map(|vertex| frame * vertex));
        let (size, radius) = (bounds.extents(), bounds.diagonal());
        for cell in (0..MOUNT_GRID * MOUNT_GRID).filter(|_| bounds.min.z - plane < radius) {
            let [x, y] = [cell / MOUNT_GRID, cell % MOUNT_GRID].map(|k| (k as f64 + 0.5) / MOUNT_GRID as f64);
            let center = Point::new(bounds.min.x + x * size.x, bounds.min.y + y * size.y, plane - radius);
            let ball = Sphere::new(frame.inverse_transform_point(&center), radius);
            self.add(
                link,
                Obstacle { ball, area: MOUNT_PRICE * size.x * size.y / (MOUNT_GRID * MOUNT_GRID) as f64 },
            );
        }
    }

    fn add(&mut self, link: usize, new: Obstacle) {
        let Some(mesh) = self.robot.links[link].mesh().filter(|_| new.area > 0.0) else { return };
        let cell = <[f64; 4]>::from(new.ball).map(|x| (x / (CELL * mesh.bounds().diagonal())).floor() as i64);
        let old = self.obstacles[link].entry(cell).or_insert(Obstacle { area: 0.0, ..new });
        old.area += new.area;
        old.ball.center += (new.ball.center - old.ball.center) * (new.area / old.area);
        old.ball.radius += (new.ball.radius - old.ball.radius) * (new.area / old.area);
    }

    /// Learns from `poses` random poses, which count as the share `weight` of all. Says whether any was blocked.
    pub fn sample(&mut self, spheres: &[Vec<Sphere>], poses: usize, seed: u64, weight: f64) -> bool {
        let (robot, checker) = (self.robot, Checker::new(self.robot, spheres));
        let blocked = |index| blame(robot, &checker, &robot.random_pose(seed, index));
        let found: Vec<_> = (0..poses).into_par_iter().map(blocked).collect();
        self.learn(found, weight / poses as f64) > 0
    }

    /// Learns from the named poses, with this `weight`. Gives the number that are blocked.
    pub fn check_named(&mut self, spheres: &[Vec<Sphere>], weight: f64) -> usize {
        let (robot, checker) = (self.robot, Checker::new(self.robot, spheres));
        let found =
            robot.named_poses().iter().map(|pose| blame(robot, &checker, &pose.joint_values)).collect();
        self.learn(found, weight * NAMED_SHARE)
    }

    fn learn(&mut self, mut poses: Vec<Vec<(usize, Sphere)>>, share: f64) -> usize {
        poses.retain(|balls| !balls.is_empty());
        for &(link, ball) in poses.iter().flatten() {
            self.add(link, Obstacle { ball, area: POSE_PRICE * self.area * share });
        }
        poses.len()
    }
}

/// If only the spheres block the pose, balls that links should keep out of, each in that link's frame.
fn blame(robot: &Robot, checker: &Checker<'_>, values: &[f64]) -> Vec<(usize, Sphere)> {
    let frames = robot.place(values);
    let clashes = checker.clashes(&frames);
    if clashes.is_empty() || !checker.shapes_are_free(&frames) {
        return Vec::new();
    }
    clashes.iter().filter_map(|clash| halves(robot, clash, &frames)).flatten().collect()
}

/// For each of the two links, a ball about the other's nearest point that reaches halfway across the gap.
fn halves(robot: &Robot, Clash { links, spheres }: &Clash, frames: &[Pose]) -> Option<[(usize, Sphere); 2]> {
    let [first, second] = [0, 1].map(|k| frames[links[k]].place(&spheres[k].center));
    let along = (second - first).try_normalize(0.0).unwrap_or_else(Vector::x);
    let middle =
        nalgebra::center(&(first + along * spheres[0].radius), &(second - along * spheres[1].radius));
    let nearest = |link: usize| {
        let (mesh, frame) = (robot.links[link].mesh()?, &frames[link]);
        Some(frame.place(&mesh.closest_point(&frame.unplace(&middle)).point))
    };
    let ends = [nearest(links[0])?, nearest(links[1])?];
    let radius = (ends[0] - ends[1]).norm() / 2.0;
    Some([0, 1].map(|k| (links[k], Sphere::new(frames[links[k]].unplace(&ends[1 - k]), radius))))
}
