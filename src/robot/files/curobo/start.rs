//! The pose from which cuRobo starts its searches.

use std::f64::consts::TAU;

use crate::Sphere;
use crate::robot::joints::rest;
use crate::robot::sphere_checker::SphereChecker;
use crate::robot::{Joint, Robot};

/// Random poses that are tried, when the spheres block every named one.
const STARTS: usize = 200;

/// The fraction of its range by which a joint keeps off each limit. cuRobo rounds the limits to `f32`, may clip
/// them further, and refuses to plan from outside them.
const CLEARANCE: f64 = 0.02;

/// The first named, resting or random pose that the spheres leave free, once it is off the limits and has
/// the `given` values of some joints. If none is free, it is the resting one.
pub(super) fn start(robot: &Robot, spheres: &[Vec<Sphere>], given: &[(usize, f64)]) -> Vec<f64> {
    let adjusted = |values: Vec<f64>| {
        let mut values = Vec::from_iter(values.into_iter().zip(&robot.joints).map(off_the_limits));
        given.iter().for_each(|&(joint, value)| values[joint] = value);
        values
    };
    let named = robot.named_poses().iter().map(|pose| pose.joint_values.clone());
    let poses = named.chain([rest(&robot.joints)]).chain((0..STARTS).map(|k| robot.random_pose(0, k)));
    let checker = SphereChecker::new(robot, spheres);
    poses
        .map(adjusted)
        .find(|values| checker.at(values, None).blocking().is_empty())
        .unwrap_or_else(|| adjusted(rest(&robot.joints)))
}

fn off_the_limits((value, joint): (f64, &Joint)) -> f64 {
    // cuRobo gives a continuous joint a turn each way.
    let is_endless_turn = joint.continuous && joint.limits == [-TAU / 2.0, TAU / 2.0];
    let [low, high] = if is_endless_turn { [-TAU, TAU] } else { joint.limits };
    let clearance = CLEARANCE * (high - low);
    value.max(low + clearance).min(high - clearance)
}
