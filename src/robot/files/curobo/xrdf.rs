//! XRDF, which cuRobo and cuMotion load beside a URDF.

use serde_json::{Value, json};

use super::write::{Contents, JointEntry};
use super::{BUFFER, Config, IGNORE, LINKS, PADDING, SPHERES};
use crate::robot::Robot;
use crate::robot::files::text::Text;
use crate::robot::files::{ModelFileOptions, yaml};
use crate::{Result, Sphere};

/// The name of the one set of spheres. cuRobo needs the same for the world and for self-collision.
const GEOMETRY: &str = "collision_spheres";

pub(super) fn is_xrdf(root: &Value) -> bool {
    root["format"] == "xrdf"
}

/// The configuration that cuRobo makes of an XRDF, as far as it concerns spheres.
pub(super) fn to_config(file: Text, root: &Value, warnings: &mut Vec<String>) -> Result<Config> {
    if !is_xrdf(root) {
        return Err(file.fault(None, "an XRDF needs the line `format: xrdf`"));
    }
    if let Some(version) = root["format_version"].as_f64().filter(|&version| version >= 3.0) {
        return Err(file.fault(None, format!("version {version} is too new")));
    }
    // Version 2 calls the first `world_collision`.
    let own = &root["self_collision"];
    let world = [&root["collision"], &root["world_collision"], own].into_iter().find(|part| !part.is_null());
    let Some(world) = world.filter(|world| !world["geometry"].is_null()) else {
        return Err(file.fault(None, "there is no `collision` that names a `geometry`"));
    };
    let name = super::link_name(&world["geometry"]);
    let Some(spheres) = root["geometry"][&name]["spheres"].as_object() else {
        return Err(file.fault(None, format!("`geometry` has no `{name:.60}` with `spheres` by link")));
    };
    if own["geometry"] != world["geometry"] {
        warnings.push(format!(
            "{}: only the spheres of `{name}` are read, and cuRobo needs `self_collision` to name those too",
            file.path.display()
        ));
    }
    let is_number = |buffer: &Value| buffer.is_number() || buffer.is_null();
    let buffer = &world["buffer_distance"];
    if !buffer.as_object().map_or(is_number(buffer), |by_link| by_link.values().all(is_number)) {
        return Err(file.fault(None, "a `buffer_distance` is not a number"));
    }
    let root = json!({
        SPHERES: spheres,
        LINKS: Vec::from_iter(spheres.keys()),
        BUFFER: buffer,
        IGNORE: own["ignore"],
        PADDING: own["buffer_distance"],
    });
    Ok(Config { file, root, pointer: "" })
}

pub(in crate::robot::files) fn write(
    robot: &Robot,
    spheres: &[Vec<Sphere>],
    options: &ModelFileOptions,
    warnings: &mut Vec<String>,
) -> Result<Vec<u8>> {
    let Contents { tools, spheres, buffers, ignored, joints, .. } =
        Contents::new(robot, spheres, options, warnings)?;
    // Every joint is listed, in the URDF's order. cuRobo locks any other, which fails for one that it has no need
    // of, and it pairs the names with default positions that it takes in that order.
    let each = |value: fn(&JointEntry<'_>) -> Value| Value::from_iter(joints.iter().map(value));
    let cspace = json!({
        "joint_names": each(|joint| joint.name.into()),
        "acceleration_limits": each(|joint| joint.acceleration.into()),
        "jerk_limits": each(|joint| joint.jerk.into()),
    });
    let entries = [
        ("format", json!("xrdf")),
        ("format_version", json!(1.0)),
        ("default_joint_positions", joints.iter().map(|joint| (joint.name, joint.start)).collect()),
        ("cspace", cspace),
        ("tool_frames", json!(tools)),
        ("collision", json!({"geometry": GEOMETRY, "buffer_distance": buffers})),
        ("self_collision", json!({"geometry": GEOMETRY, "buffer_distance": buffers, "ignore": ignored})),
        ("geometry", json!({GEOMETRY: {"spheres": spheres}})),
    ];
    let lines = String::from_iter(entries.iter().map(|(key, value)| yaml::entry(key, value, 0)));
    Ok(format!("# For cuRobo 0.7 and 0.8, and for cuMotion.\n{lines}").into())
}
