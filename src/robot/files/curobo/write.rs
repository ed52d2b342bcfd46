//! A new configuration, or new spheres in an old one.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::{Config, LINKS, SPHERES};
use crate::robot::files::urdf::ignored_pairs;
use crate::robot::files::yaml;
use crate::robot::kinematics::rest;
use crate::robot::{Robot, SphereModel};
use crate::{Error, Result, Sphere};

const IGNORE: &str = "self_collision_ignore";

/// The list for spheres that cuRobo will add `buffer` to.
fn list(spheres: &[Sphere], buffer: f64) -> Value {
    let radius = |radius: f64| if buffer == 0.0 { radius } else { (radius - buffer).max(0.0).next_up() };
    spheres.iter().map(|sphere| json!({"center": sphere.center, "radius": radius(sphere.radius)})).collect()
}

/// Adds the pairs to ignore in which a link is `wanted`.
fn add_ignored(
    map: &mut Map<String, Value>,
    robot: &Robot,
    spheres: &[Vec<Sphere>],
    wanted: impl Fn(&str) -> bool,
) {
    for (pair, _) in ignored_pairs(robot, spheres) {
        let [a, b] = pair.map(|link| robot.links[link].name());
        if (wanted(a) || wanted(b))
            && let Value::Array(others) = map.entry(a).or_insert(json!([]))
            && !others.contains(&b.into())
        {
            others.push(b.into());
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

pub(in crate::robot::files) fn write(
    robot: &Robot,
    spheres: &[Vec<Sphere>],
    tool_frames: &[String],
) -> Result<Vec<u8>> {
    let tools = match tool_frames {
        [] => tips(robot),
        names => names.iter().map(|name| robot.find_link(name)).collect::<Result<_>>()?,
    };
    let links: Vec<usize> = (0..spheres.len()).filter(|&link| !spheres[link].is_empty()).collect();
    let names = |links: &[usize]| Value::from_iter(links.iter().map(|&link| robot.links[link].name()));
    let each = |value: &dyn Fn(usize) -> Value| {
        Value::from_iter(links.iter().map(|&link| (robot.links[link].name(), value(link))))
    };
    // cuRobo knows only the joints on the way to those links.
    let chains = links.iter().chain(&tools).flat_map(|&link| robot.ancestors(link).chain([link]));
    let joints: BTreeSet<usize> =
        chains.filter_map(|link| robot.links[link].attachment.as_ref()?.drive?.joint).collect();
    let start = robot.named_poses().first().map_or_else(|| rest(&robot.joints), |(_, values)| values.clone());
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
        "self_collision_buffer": each(&|_| json!(0.0)),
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

/// Links that have no new spheres keep their old ones, and a link that is new gets its pairs to ignore.
pub(in crate::robot::files) fn merge(path: &Path, robot: &Robot, model: &SphereModel) -> Result<Vec<u8>> {
    let config = Config::read(path)?;
    let (mut lists, mut names) = (config.spheres()?, config.get(LINKS).as_array().cloned());
    for (link, spheres) in &model.links {
        // A buffer stays a margin on top, but must neither undo the cover nor count twice.
        let counted = config.buffer(link)?.min(model.buffers.get(link).copied().unwrap_or(0.0));
        lists.insert(link.clone(), list(spheres, counted));
        names
            .iter_mut()
            .filter(|_| !config.is_active(link))
            .for_each(|names| names.push(link.as_str().into()));
    }
    let mut ignored = config.get(IGNORE).as_object().cloned();
    if let Some(ignored) = &mut ignored {
        add_ignored(ignored, robot, &model.by_link(robot)?, |link| !config.is_active(link));
    }
    let changes = [(SPHERES, lists.into()), (LINKS, Value::from(names)), (IGNORE, Value::from(ignored))];
    let changes = changes.iter().filter(|(key, value)| !value.is_null() && value != config.get(key));
    let (changes, mut wanted) =
        (Vec::from_iter(changes.map(|(key, value)| (*key, value))), config.root.clone());
    if let Some(home) = wanted.pointer_mut(config.home) {
        changes.iter().for_each(|&(key, value)| home[key] = value.clone());
    }
    Ok(yaml::edited(&config.file, &changes, &wanted))
}
