//! cuRobo's configurations, and the spheres that it takes from one.

mod faults;
mod growth;
mod ignored;
mod merge;
mod start;
mod tree;
mod write;
pub(super) mod xrdf;

use std::path::Path;

pub(super) use merge::merge;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
pub(super) use write::write;

use super::text::Text;
use super::yaml;
use crate::robot::SphereModel;
use crate::robot::rules::PlannerRules;
use crate::{Result, Sphere};

const SPHERES: &str = "collision_spheres";
const LINKS: &str = "collision_link_names";
const IGNORE: &str = "self_collision_ignore";
const PADDING: &str = "self_collision_buffer";
const BUFFER: &str = "collision_sphere_buffer";
const RESERVED: &str = "extra_collision_spheres";
const LOCKS: &str = "lock_joints";

/// The most placeholders that a link may reserve. cuRobo numbers its spheres with 16 bits and a sign.
const MAX_SLOTS: u64 = i16::MAX as u64;

/// The release of cuRobo that a new configuration is for. Each refuses the layout of the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CuroboRelease {
    /// 0.7, with `ee_link`, `link_names` and `retract_config`.
    #[serde(rename = "0.7")]
    V0_7,
    /// 0.8, with `format_version: 2.0`, `tool_frames` and `default_joint_position`.
    #[default]
    #[serde(rename = "0.8")]
    V0_8,
}

#[derive(Deserialize)]
struct SphereEntry {
    center: [f64; 3],
    radius: f64,
}

struct Config {
    file: Text,
    root: Value,
    /// A JSON pointer to the map that has the spheres.
    pointer: &'static str,
}

impl Config {
    fn read(path: &Path) -> Result<Self> {
        let file = Text::read(path)?;
        let root = yaml::parse(&file, &file.text)?;
        if xrdf::is_xrdf(&root) {
            return Err(file.fault(None, "this is an XRDF, where a cuRobo configuration is needed"));
        }
        Self::new(file, root)
    }

    fn new(file: Text, root: Value) -> Result<Self> {
        let is_home = |pointer: &&str| {
            root.pointer(pointer)
                .is_some_and(|map| map.is_object() && (!pointer.is_empty() || map.get(SPHERES).is_some()))
        };
        let pointer = ["/robot_cfg/kinematics", "/kinematics", ""].into_iter().find(is_home);
        let pointer =
            pointer.ok_or_else(|| file.fault(None, format!("there is no `{SPHERES}` or `kinematics`")))?;
        Ok(Self { file, root, pointer })
    }

    fn get(&self, key: &str) -> &Value {
        self.root.pointer(self.pointer).map_or(&Value::Null, |pointer| &pointer[key])
    }

    /// A copy of the map at `key`, which is empty if there is none.
    fn map(&self, key: &str) -> Map<String, Value> {
        self.get(key).as_object().cloned().unwrap_or_default()
    }

    /// The number of placeholders that cuRobo puts in place of the link's spheres, if it does.
    fn slots(&self, link: &str) -> Result<Option<usize>> {
        let Some(count) = self.get(RESERVED).get(link) else { return Ok(None) };
        let cause = || format!("`{RESERVED}` of link `{link}` must be a count up to {MAX_SLOTS}");
        let count = count.as_u64().filter(|&count| count <= MAX_SLOTS);
        count.map(|count| Some(count as usize)).ok_or_else(|| self.file.fault(None, cause()))
    }

    /// Each link's list, from this file or from the one that it names.
    fn spheres(&self) -> Result<Map<String, Value>> {
        let Value::String(name) = self.get(SPHERES) else { return self.own_spheres() };
        // cuRobo looks in its own folder of robots, which is usually this file's or one above it.
        let path = std::path::absolute(&self.file.path).unwrap_or_default();
        let found = path.ancestors().skip(1).map(|folder| folder.join(name)).find(|place| place.is_file());
        let cause = format!("`{SPHERES}` names `{name}`, which is not in this file's folder or above it");
        Self::read(&found.ok_or_else(|| self.file.fault(None, cause))?)?.own_spheres()
    }

    fn own_spheres(&self) -> Result<Map<String, Value>> {
        match self.get(SPHERES) {
            Value::Object(links) => Ok(links.clone()),
            Value::Null => Ok(Map::new()),
            _ => Err(self.file.fault(None, format!("`{SPHERES}` must map links to lists of spheres"))),
        }
    }

    fn entries(&self, link: &str, list: &Value) -> Result<Vec<SphereEntry>> {
        let wrong = |error| self.file.fault(None, format!("a sphere of link `{link}`: {error}"));
        Ok(Option::deserialize(list).map_err(wrong)?.unwrap_or_default())
    }

    fn buffer(&self, link: &str) -> Result<f64> {
        let buffer = self.get(BUFFER);
        match if buffer.is_object() { &buffer[link] } else { buffer } {
            Value::Null => Ok(0.0),
            value => value
                .as_f64()
                .ok_or_else(|| self.file.fault(None, "`collision_sphere_buffer` is not a number")),
        }
    }

    /// Whether it is a robot's configuration, and not just a file of spheres for one to name.
    fn is_whole(&self) -> bool {
        !self.pointer.is_empty()
            || [LINKS, "base_link", "urdf_path"].iter().any(|key| self.root.get(key).is_some())
    }

    /// The links that cuRobo uses the spheres of, if they are listed.
    fn active(&self) -> Option<Vec<String>> {
        Some(self.get(LINKS).as_array()?.iter().map(link_name).collect())
    }

    /// The rules for self-collision, with `ignored` as the map of pairs to ignore.
    fn rules(&self, ignored: &Map<String, Value>) -> Option<PlannerRules> {
        let pairs = ignored.iter().flat_map(|(link, others)| {
            others.as_array().into_iter().flatten().map(|other| [link.clone(), link_name(other)])
        });
        let padding = self.get(PADDING).as_object().into_iter().flatten();
        let padding = padding.filter_map(|(link, padding)| Some((link.clone(), padding.as_f64()?))).collect();
        self.is_whole().then(|| PlannerRules { ignored: pairs.collect(), padding })
    }
}

/// YAML reads some names as numbers.
fn link_name(name: &Value) -> String {
    name.as_str().map_or_else(|| name.to_string(), String::from)
}

/// Reads a configuration, or an XRDF if its content or `is_xrdf` says that it is one.
pub(super) fn read(path: &Path, is_xrdf: bool) -> Result<SphereModel> {
    let (file, mut model) = (Text::read(path)?, SphereModel::default());
    let root = yaml::parse(&file, &file.text)?;
    let config = match is_xrdf || xrdf::is_xrdf(&root) {
        true => xrdf::to_config(file, &root, &mut model.warnings)?,
        false => Config::new(file, root)?,
    };
    let active = config.active();
    if active.is_none() && config.is_whole() {
        model
            .warnings
            .push(format!("{}: cuRobo uses no sphere until `{LINKS}` lists its link", path.display()));
    }
    model.rules = config.rules(&config.map(IGNORE));
    for (link, list) in config.spheres()? {
        let entries = config.entries(&link, &list)?;
        if active.as_ref().is_some_and(|active| !active.contains(&link)) {
            model.warnings.push(format!("`{link}` is not in `{LINKS}`, so cuRobo ignores its spheres"));
            continue;
        }
        if config.get(RESERVED).get(&link).is_some() {
            let warning =
                format!("`{link}` is in `{RESERVED}`, so cuRobo replaces its spheres with placeholders");
            model.warnings.extend(entries.iter().any(|entry| entry.radius >= 0.0).then_some(warning));
            continue;
        }
        let buffer = config.buffer(&link)?;
        let real = entries.iter().filter(|entry| entry.radius >= 0.0 && entry.radius + buffer >= 0.0);
        let spheres = real.map(|entry| Sphere::new(entry.center.into(), entry.radius + buffer)).collect();
        model.buffers.insert(link.clone(), buffer);
        model.links.insert(link, spheres);
    }
    Ok(model)
}
