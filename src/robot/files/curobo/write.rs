//! Writes a new cuRobo configuration.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::faults::Loader;
use super::ignored::with_pairs;
use super::start::start;
use super::tree::Tree;
use super::{BUFFER, CuroboRelease, IGNORE, LINKS, PADDING, SPHERES};
use crate::robot::Robot;
use crate::robot::files::{ModelFileOptions, yaml};
use crate::{Error, Result, Sphere};

/// The limits of a joint whose URDF gives none, as in cuRobo's own files.
const ACCELERATION: f64 = 15.0;
const JERK: f64 = 500.0;

/// The list for spheres that cuRobo will add `buffer` to.
pub(super) fn list(spheres: &[Sphere], buffer: f64) -> Vec<Value> {
    let radius = |radius: f64| if buffer == 0.0 { radius } else { (radius - buffer).max(0.0).next_up() };
    spheres.iter().map(|sphere| json!({"center": sphere.center, "radius": radius(sphere.radius)})).collect()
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

/// What a new configuration says, in any layout.
pub(super) struct Contents<'a> {
    pub tools: Vec<&'a str>,
    /// The links that have spheres, in the robot's order.
    pub links: Vec<String>,
    pub spheres: Map<String, Value>,
    /// 0 for each of the `links`.
    pub buffers: Map<String, Value>,
    pub ignored: Map<String, Value>,
    /// All the independent joints, in the robot's order.
    pub joints: Vec<JointEntry<'a>>,
}

pub(super) struct JointEntry<'a> {
    pub name: &'a str,
    pub start: f64,
    pub acceleration: f64,
    pub jerk: f64,
    /// Whether it is on the way to a tool frame or a sphere. cuRobo loads no other joint.
    pub is_needed: bool,
}

impl<'a> Contents<'a> {
    /// Warns of what will keep cuRobo from loading them, or from moving the links as the URDF does.
    pub fn new(
        robot: &'a Robot,
        spheres: &[Vec<Sphere>],
        options: &ModelFileOptions,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let tools = match &options.tool_frames[..] {
            [] if robot.semantics.tools.is_empty() => tips(robot),
            [] => robot.semantics.tools.iter().copied().collect(),
            names => names.iter().map(|name| robot.find_link(name)).collect::<Result<_>>()?,
        };
        let links = (0..spheres.len()).filter(|&link| !spheres[link].is_empty());
        let name = |link: usize| robot.links[link].name.clone();
        let (tree, document) =
            (Tree::new(robot, 0, tools.iter().copied().chain(links.clone())), robot.urdf.document()?);
        let loader = Loader::new(robot, document.root_element(), options.curobo);
        let (needed, start) =
            (Vec::from_iter(tree.drives().map(|drive| drive.joint)), start(robot, spheres, &[]));
        let entry = |joint: usize| JointEntry {
            name: &robot.joints[joint].name,
            start: start[joint],
            // cuRobo has one limit for speeding up and slowing down.
            acceleration: loader.limit(joint, &["acceleration", "deceleration"]).unwrap_or(ACCELERATION),
            jerk: loader.limit(joint, &["jerk"]).unwrap_or(JERK),
            is_needed: needed.contains(&joint),
        };
        let mut contents = Self {
            tools: tools.iter().map(|&link| robot.links[link].name()).collect(),
            links: links.clone().map(name).collect(),
            spheres: links.clone().map(|link| (name(link), list(&spheres[link], 0.0).into())).collect(),
            buffers: links.map(|link| (name(link), json!(0.0))).collect(),
            ignored: Map::new(),
            joints: (0..robot.joints.len()).map(entry).collect(),
        };
        contents.ignored = with_pairs(&Map::new(), robot, spheres, &contents.links, |_| true, warnings);
        warnings.extend(loader.warnings(&tree, &[]));
        warnings.extend(loader.sphere_refusal(
            &contents.links,
            spheres.iter().map(Vec::len).sum(),
            &contents.ignored,
        ));
        Ok(contents)
    }
}

pub(in crate::robot::files) fn write(
    robot: &Robot,
    spheres: &[Vec<Sphere>],
    options: &ModelFileOptions,
    warnings: &mut Vec<String>,
) -> Result<Vec<u8>> {
    let Contents { tools, links, spheres, buffers, ignored, mut joints } =
        Contents::new(robot, spheres, options, warnings)?;
    joints.retain(|joint| joint.is_needed);
    let path = &robot.urdf.file.path;
    let path = std::path::absolute(path).map_err(|source| Error::Io { path: path.clone(), source })?;
    let limits = |limit: fn(&JointEntry<'_>) -> f64, default: f64| {
        let limits = Vec::from_iter(joints.iter().map(limit));
        if limits.iter().all(|&limit| limit == default) { json!(default) } else { json!(limits) }
    };
    let mut kinematics = json!({
        "urdf_path": path.to_string_lossy(),
        "asset_root_path": path.parent().map(Path::to_string_lossy),
        "base_link": robot.links[0].name,
        LINKS: links,
        SPHERES: spheres,
        BUFFER: 0.0,
        IGNORE: ignored,
        PADDING: buffers,
        "cspace": {
            "joint_names": Vec::from_iter(joints.iter().map(|joint| joint.name)),
            "cspace_distance_weight": vec![1.0; joints.len()],
            "null_space_weight": vec![1.0; joints.len()],
            "max_acceleration": limits(|joint| joint.acceleration, ACCELERATION),
            "max_jerk": limits(|joint| joint.jerk, JERK),
        },
    });
    let start = Value::from_iter(joints.iter().map(|joint| joint.start));
    let title = match options.curobo {
        CuroboRelease::V0_7 => {
            kinematics["ee_link"] = json!(tools[0]);
            kinematics["link_names"] = json!(tools);
            kinematics["cspace"]["retract_config"] = start;
            "# For cuRobo 0.7. Releases from 0.8 on need another layout.\n"
        }
        CuroboRelease::V0_8 => {
            kinematics["format_version"] = json!(2.0);
            kinematics["tool_frames"] = json!(tools);
            kinematics["cspace"]["default_joint_position"] = start;
            "# For cuRobo 0.8. Releases up to 0.7 need another layout.\n"
        }
    };
    Ok((title.to_owned() + &yaml::entry("robot_cfg", &json!({"kinematics": kinematics}), 0)).into())
}
