//! What a link's waste costs in scenes that nobody has shown us.
//!
//! A robot works with its tools, so obstacles pass near those and keep farther from its base. They are taken as
//! scattered at random, with a density that falls as the cube of the distance from a tool. The chance that only a link's
//! spheres meet one is then their waste times the density at that link.

use super::tools::{Tool, tools};
use crate::pack::KeepOut;
use crate::robot::Robot;
use crate::{Aabb, Point, Sphere};

/// Obstacles are about equally dense within this distance of a tool's tip. The unit is the robot's size, which is the
/// root of its area.
const WORKSPACE: f64 = 0.15;

/// A protrusion of 1% of that size everywhere costs as much as this percentage of blocked poses.
const RISK: f64 = 70.0;

/// Random poses over which a link's distance from the tools is averaged.
const POSES: usize = 64;

/// The weight of the mounting plane, as a multiple of the area of a link's footprint.
const MOUNT_WEIGHT: f64 = 10.0;

/// The balls that stand for the mounting plane, along each side of a link's footprint.
const MOUNT_GRID: usize = 10;

/// What is expected near one link.
pub(super) struct Clutter {
    /// What a cubic metre of its waste costs.
    pub density: f64,
    /// Balls for what stands by it in every pose: the mounting plane, and what a gripper holds.
    pub fixtures: Vec<KeepOut>,
}

/// For each link. Unless the robot is taken to be `at_work`, all waste costs the same.
pub(super) fn clutter(robot: &Robot, at_work: bool) -> Vec<Clutter> {
    let plain = |link| Clutter { density: 1.0, fixtures: mount_keep_outs(robot, link) };
    let mut all = Vec::from_iter((0..robot.links.len()).map(plain));
    if at_work {
        let middle =
            Vec::from_iter(robot.joints.iter().map(|joint| joint.limits[0].midpoint(joint.limits[1])));
        let frames = robot.forward_kinematics(&middle);
        let tools = tools(robot, &frames);
        all.iter_mut().zip(densities(robot, &tools)).for_each(|(clutter, density)| clutter.density = density);
        for (link, keep_out) in tools.iter().flat_map(|tool| tool.grasp_keep_outs(robot, &frames)) {
            all[link].fixtures.push(keep_out);
        }
    }
    all
}

/// For each link, in blocked poses for each unit of waste.
fn densities(robot: &Robot, tools: &[Tool]) -> Vec<f64> {
    let areas = Vec::from_iter(robot.links.iter().map(|link| link.mesh().map_or(0.0, |mesh| mesh.area())));
    let area = areas.iter().sum::<f64>().max(1e-30);
    let size = area.sqrt();
    let nearness = |distance: f64| (distance / size + WORKSPACE).powi(-3);
    let nearness = Vec::from_iter(distances_from_tools(robot, tools).into_iter().map(nearness));
    let mean = areas.iter().zip(&nearness).map(|(own, nearness)| own * nearness).sum::<f64>() / area;
    let relative = |nearness: f64| if mean > 0.0 { nearness / mean } else { 1.0 };
    nearness.into_iter().map(|nearness| RISK * relative(nearness) / (area * size)).collect()
}

/// For each link, the mean distance from its middle to the nearest tool's tip.
fn distances_from_tools(robot: &Robot, tools: &[Tool]) -> Vec<f64> {
    let mut means = vec![0.0; robot.links.len()];
    for frames in (0..POSES).map(|k| robot.forward_kinematics(&robot.random_pose(u64::MAX, k))) {
        let tips = Vec::from_iter(tools.iter().map(|tool| frames[tool.link].place(&tool.tip)));
        for (link, (frame, mean)) in robot.links.iter().zip(frames.iter().zip(&mut means)) {
            let middle = frame.place(&link.mesh().map_or(Point::origin(), |mesh| mesh.bounds().center()));
            *mean +=
                tips.iter().map(|tip| (tip - middle).norm()).fold(f64::INFINITY, f64::min) / POSES as f64;
        }
    }
    means
}

/// Stands for the half-space below the mounting plane by a grid of large balls that touch it under `link`.
pub(super) fn mount_keep_outs(robot: &Robot, link: usize) -> Vec<KeepOut> {
    let (Some(mount), Some(mesh), 0) = (robot.mount, robot.links[link].mesh(), robot.links[link].body) else {
        return Vec::new();
    };
    let frame = robot.relative_frame(link, 0);
    let bounds = Aabb::around(mesh.vertices().iter().map(|vertex| frame * vertex));
    let (size, radius, cells) = (bounds.extents(), bounds.diagonal(), MOUNT_GRID * MOUNT_GRID);
    let keep_out = |cell: usize| {
        let [x, y] = [cell / MOUNT_GRID, cell % MOUNT_GRID].map(|k| (k as f64 + 0.5) / MOUNT_GRID as f64);
        let center = Point::new(bounds.min.x + x * size.x, bounds.min.y + y * size.y, mount.plane - radius);
        let ball = Sphere::new(frame.inverse_transform_point(&center), radius);
        KeepOut { ball, area: MOUNT_WEIGHT * size.x * size.y / cells as f64 }
    };
    (0..cells).filter(|_| bounds.min.z - mount.plane < radius).map(keep_out).collect()
}
