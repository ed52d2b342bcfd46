//! Merges new spheres into an existing cuRobo configuration.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::faults::Loader;
use super::growth::Growth;
use super::ignored::with_pairs;
use super::start::start;
use super::write::list;
use super::{BUFFER, Config, CuroboRelease, IGNORE, LINKS, LOCKS, PADDING, RESERVED, SPHERES, link_name};
use crate::robot::files::yaml;
use crate::robot::{Robot, SphereModel, names};
use crate::{Result, Sphere};

/// The radius of a placeholder, as cuRobo makes one.
const PLACEHOLDER: f64 = -100.0;

/// Links that have no new spheres keep their old ones, and a link that is new gets its pairs to ignore.
pub(in crate::robot::files) fn merge(
    path: &Path,
    robot: &Robot,
    model: &SphereModel,
    warnings: &mut Vec<String>,
) -> Result<Vec<u8>> {
    let (config, mut spheres, document) =
        (Config::read(path)?, model.by_link(robot)?, robot.urdf.document()?);
    let (old, active) = (config.spheres()?, config.active().unwrap_or_default());
    let release = if config.get("ee_link").is_null() { CuroboRelease::V0_8 } else { CuroboRelease::V0_7 };
    let loader = Loader::new(robot, document.root_element(), release);
    let mut packed: Vec<usize> =
        model.links.keys().map(|name| robot.find_link(name)).collect::<Result<_>>()?;
    let growth = Growth::new(&config, robot, &loader, &packed, warnings);
    packed.retain(|link| !growth.left_out.contains(link));
    growth.left_out.iter().for_each(|&link| spheres[link].clear());
    let is_packed = |name: &str| packed.iter().any(|&link| robot.links[link].name == name);
    // The old spheres that stay are checked, so that the result is known to load.
    for (link, list) in old.iter().filter(|(link, _)| !is_packed(link)) {
        config.entries(link, list)?;
        config.buffer(link)?;
    }

    let (mut lists, mut reserved) = (old.clone(), config.map(RESERVED));
    let mut listed = config.get(LINKS).as_array().cloned().unwrap_or_default();
    for (link, spheres) in packed.iter().map(|&link| (&robot.links[link].name, &spheres[link])) {
        // A buffer stays a margin on top, but must neither undo the cover nor count twice.
        let counted = config.buffer(link)?.min(model.buffers.get(link).copied().unwrap_or(0.0));
        let mut list = list(spheres, counted);
        // cuRobo would put placeholders in place of these spheres. The link keeps that many slots, for a grasp.
        let slots = config.slots(link)?.unwrap_or(0).max(list.len());
        list.resize(slots, json!({"center": [0.0, 0.0, 0.0], "radius": PLACEHOLDER}));
        reserved.remove(link);
        lists.insert(link.clone(), list.into());
        listed.extend((!active.contains(link)).then(|| link.as_str().into()));
    }
    let had_spheres =
        |link: &str| old.get(link).and_then(Value::as_array).is_some_and(|list| !list.is_empty());
    let names = Vec::from_iter(listed.iter().map(link_name));
    let is_new = |link: &str| config.is_whole() && (!had_spheres(link) || !active.contains(&link.into()));
    let mut ignored = with_pairs(&config.map(IGNORE), robot, &spheres, &names, is_new, warnings);
    ignored.values_mut().filter(|others| others.is_null()).for_each(|others| *others = json!([]));

    let mut warn = |what: &str, names: &mut dyn Iterator<Item = &str>| {
        warnings.extend(names::listed(names).map(|names| format!("{}: {what}: {names}", path.display())));
    };
    let is_stale =
        |link: &&str| had_spheres(link) && !is_packed(link) && config.get("extra_links")[link].is_null();
    warn(
        "links that are not packed keep their old spheres, which are not measured",
        &mut old.keys().map(String::as_str).filter(is_stale),
    );
    warn(
        &format!("packed links are taken out of `{RESERVED}`, where cuRobo would replace their spheres"),
        &mut config.map(RESERVED).keys().map(String::as_str).filter(|link| is_packed(link)),
    );
    warn(
        &format!(
            "joints that lead to new spheres and are not in `cspace` are added to `{LOCKS}`, so check their values"
        ),
        &mut growth.to_lock.iter().map(|&joint| robot.joints[joint].name.as_str()),
    );
    warnings.extend(config.rules(&ignored).and_then(|rules| rules.warning(robot, &spheres)));
    if !config.is_whole() {
        return Ok(edited(&config, vec![(SPHERES, lists.into())]));
    }
    let slots = |link: &String| match reserved.contains_key(link) {
        true => config.slots(link).map(Option::unwrap_or_default),
        false => Ok(lists.get(link).and_then(Value::as_array).map_or(0, Vec::len)),
    };
    let count = names.iter().map(slots).sum::<Result<usize>>()?;
    warnings.extend(loader.warnings(&growth.tree, &growth.locked));
    warnings.extend(loader.sphere_refusal(&names, count, &ignored));

    // cuRobo needs both maps as soon as there are spheres.
    let mut changes = vec![
        (SPHERES, lists.into()),
        (LINKS, listed.into()),
        (IGNORE, ignored.into()),
        (PADDING, config.map(PADDING).into()),
    ];
    changes.extend(config.get(RESERVED).is_object().then(|| (RESERVED, reserved.into())));
    if !growth.to_lock.is_empty() {
        changes.push((LOCKS, with_locks(&config, robot, &spheres, &growth.to_lock).into()));
    }
    // It takes a buffer that is not a float for a map.
    let buffer = config.root.pointer(config.pointer).and_then(|map| map.get(BUFFER));
    let buffer = buffer.filter(|buffer| buffer.is_null() || buffer.is_number());
    changes.extend(buffer.map(|buffer| (BUFFER, json!(buffer.as_f64().unwrap_or(0.0)))));
    Ok(edited(&config, changes))
}

/// The configuration's locks, and one for each of the `joints` that leaves its default pose free if that can be.
fn with_locks(
    config: &Config,
    robot: &Robot,
    spheres: &[Vec<Sphere>],
    joints: &[usize],
) -> Map<String, Value> {
    let (mut locks, cspace) = (config.map(LOCKS), config.get("cspace"));
    let value = |joint: usize| {
        let name = &robot.joints[joint].name;
        let planned =
            cspace["joint_names"].as_array().and_then(|names| names.iter().position(|other| other == name));
        let default = |key: &str| cspace[key][planned?].as_f64();
        let locked = locks.get(name).and_then(Value::as_f64);
        Some((joint, locked.or(default("default_joint_position")).or(default("retract_config"))?))
    };
    let start = start(robot, spheres, &Vec::from_iter((0..robot.joints.len()).filter_map(value)));
    locks.extend(joints.iter().map(|&joint| (robot.joints[joint].name.clone(), json!(start[joint]))));
    locks
}

/// The configuration's file with these entries of its kinematics.
fn edited(config: &Config, mut changes: Vec<(&str, Value)>) -> Vec<u8> {
    changes.retain(|(key, value)| value != config.get(key));
    let changes = Vec::from_iter(changes.iter().map(|(key, value)| (*key, value)));
    let (mut wanted, mut sibling) = (config.root.clone(), String::new());
    if let Some(Value::Object(pointer)) = wanted.pointer_mut(config.pointer) {
        sibling.extend(pointer.keys().next().cloned());
        pointer.extend(changes.iter().map(|&(key, value)| (key.into(), value.clone())));
    }
    yaml::edited(&config.file, &changes, &sibling, &wanted)
}
