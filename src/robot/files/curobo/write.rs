//! Writes a new cuRobo configuration.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::{IGNORE, LINKS, PADDING, SPHERES};
use crate::formats::xml::{Element, child, children};
use crate::robot::files::yaml;
use crate::robot::joints::rest;
use crate::robot::self_collision::SelfCollision;
use crate::robot::{Robot, names};
use crate::{Error, Result, Sphere};

/// Random poses that are tried for a start, when the spheres block every named one.
const STARTS: usize = 200;

/// The list for spheres that cuRobo will add `buffer` to.
pub(super) fn list(spheres: &[Sphere], buffer: f64) -> Value {
    let radius = |radius: f64| if buffer == 0.0 { radius } else { (radius - buffer).max(0.0).next_up() };
    spheres.iter().map(|sphere| json!({"center": sphere.center, "radius": radius(sphere.radius)})).collect()
}

/// Adds the pairs to ignore in which a link is `wanted`.
pub(super) fn add_ignored(
    map: &mut Map<String, Value>,
    robot: &Robot,
    spheres: &[Vec<Sphere>],
    wanted: impl Fn(&str) -> bool,
) {
    for (pair, _) in robot.ignored_pairs(spheres) {
        let [a, b] = pair.map(|link| robot.links[link].name());
        let listed = |one: &str| map.get(one).and_then(Value::as_array).cloned().unwrap_or_default();
        if (wanted(a) || wanted(b)) && !listed(a).contains(&b.into()) && !listed(b).contains(&a.into()) {
            map.insert(a.into(), listed(a).into_iter().chain([b.into()]).collect());
        }
    }
}

/// The frames with no shape that end a chain, or failing those any ends, behind the most moving joints.
fn tips(robot: &Robot) -> Vec<usize> {
    let links = 0..robot.links.len();
    let parents: BTreeSet<usize> = links.clone().filter_map(|link| robot.ancestors(link).next()).collect();
    let rank = |link: usize| {
        let joints = robot.ancestors(robot.links[link].body).filter(|&up| robot.links[up].body == up).count();
        (joints > 0 && robot.links[link].geometry.is_none(), joints, robot.ancestors(link).count())
    };
    let ends = links.filter(|link| !parents.contains(link));
    let best = ends.clone().map(rank).max();
    ends.filter(|&link| Some(rank(link)) == best).collect()
}

/// The pose from which cuRobo starts its searches: the first named, resting or random one that is free.
fn start(robot: &Robot, spheres: &[Vec<Sphere>]) -> Vec<f64> {
    let within = |values: &[f64]| {
        Vec::from_iter(
            values.iter().zip(&robot.joints).map(|(x, joint)| x.clamp(joint.limits[0], joint.limits[1])),
        )
    };
    let named = robot.named_poses().iter().map(|pose| within(&pose.joint_values));
    let mut poses = named.chain([rest(&robot.joints)]).chain((0..STARTS).map(|k| robot.random_pose(0, k)));
    let checker = SelfCollision::new(robot, spheres);
    poses
        .find(|values| checker.overlaps(&robot.forward_kinematics(values)).is_empty())
        .unwrap_or_else(|| rest(&robot.joints))
}

/// Warns of the joints of these `links` that cuRobo cannot load or move.
fn check_joints(robot: &Robot, links: &BTreeSet<usize>, warnings: &mut Vec<String>) -> Result<()> {
    let (urdf, document) = (&robot.urdf, robot.urdf.document()?);
    let moving = links.iter().filter_map(|&link| robot.links[link].parent_joint.as_ref());
    let moving: BTreeSet<&str> =
        moving.filter_map(|joint| joint.motion.map(|_| joint.name.as_str())).collect();
    let fault = |joint: Element<'_>| {
        let axis = urdf.numbers_or(child(joint, "axis"), "xyz", [1.0, 0.0, 0.0]).unwrap_or_default();
        match child(joint, "limit") {
            _ if matches!(joint.attribute("type"), Some("floating" | "planar")) => Some(0),
            None => Some(1),
            Some(limit) if matches!(urdf.numbers::<1>(limit, "velocity"), Ok([0.0])) => Some(2),
            _ => axis.iter().all(|part| part.abs() != 1.0).then_some(3),
        }
    };
    let faults = [
        "load floating or planar joints",
        "load joints with no <limit>",
        "move joints whose velocity limit is 0",
        "load joints whose axis is not x, y or z",
    ];
    for (index, what) in faults.into_iter().enumerate() {
        let joints = children(document.root_element(), "joint").filter(|&joint| fault(joint) == Some(index));
        let found = joints.filter_map(|joint| joint.attribute("name")).filter(|name| moving.contains(name));
        warnings.extend(names::listed(found).map(|names| format!("cuRobo cannot {what}: {names}")));
    }
    Ok(())
}

pub(in crate::robot::files) fn write(
    robot: &Robot,
    spheres: &[Vec<Sphere>],
    tool_frames: &[String],
    warnings: &mut Vec<String>,
) -> Result<Vec<u8>> {
    let tools = match tool_frames {
        [] if robot.semantics.tools.is_empty() => tips(robot),
        [] => robot.semantics.tools.iter().copied().collect(),
        names => names.iter().map(|name| robot.find_link(name)).collect::<Result<_>>()?,
    };
    let links: Vec<usize> = (0..spheres.len()).filter(|&link| !spheres[link].is_empty()).collect();
    let names = |links: &[usize]| Value::from_iter(links.iter().map(|&link| robot.links[link].name()));
    let each = |value: &dyn Fn(usize) -> Value| {
        Value::from_iter(links.iter().map(|&link| (robot.links[link].name(), value(link))))
    };
    // cuRobo knows only the joints on the way to those links.
    let chains = links.iter().chain(&tools).flat_map(|&link| robot.ancestors(link).chain([link]));
    let chains: BTreeSet<usize> = chains.collect();
    check_joints(robot, &chains, warnings)?;
    let joints: BTreeSet<usize> =
        chains.iter().filter_map(|&link| robot.links[link].parent_joint.as_ref()?.motion?.joint).collect();
    let start = start(robot, spheres);
    let path = &robot.urdf.file.path;
    let path = std::path::absolute(path).map_err(|source| Error::Io { path: path.clone(), source })?;
    let mut ignored = Map::new();
    add_ignored(&mut ignored, robot, spheres, |_| true);
    let kinematics = json!({
        "format_version": 2.0,
        "urdf_path": path.to_string_lossy(),
        "asset_root_path": path.parent().map(Path::to_string_lossy),
        "base_link": robot.links[0].name,
        "tool_frames": names(&tools),
        LINKS: names(&links),
        SPHERES: each(&|link| list(&spheres[link], 0.0)),
        "collision_sphere_buffer": 0.0,
        IGNORE: ignored,
        PADDING: each(&|_| json!(0.0)),
        "cspace": {
            "joint_names": Vec::from_iter(joints.iter().map(|&joint| &robot.joints[joint].name)),
            "default_joint_position": Vec::from_iter(joints.iter().map(|&joint| start[joint])),
            "cspace_distance_weight": vec![1.0; joints.len()],
            "null_space_weight": vec![1.0; joints.len()],
            "max_acceleration": 15.0,
            "max_jerk": 500.0,
        },
    });
    Ok(yaml::entry("robot_cfg", &json!({"kinematics": kinematics}), 0).into())
}
