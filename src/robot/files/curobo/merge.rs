//! Merges new spheres into an existing cuRobo configuration.

use std::path::Path;

use serde_json::Value;

use super::write::{add_ignored, list};
use super::{Config, IGNORE, LINKS, SPHERES};
use crate::Result;
use crate::robot::files::yaml;
use crate::robot::{Robot, SphereModel, names};

/// Links that have no new spheres keep their old ones, and a link that is new gets its pairs to ignore.
pub(in crate::robot::files) fn merge(
    path: &Path,
    robot: &Robot,
    model: &SphereModel,
    warnings: &mut Vec<String>,
) -> Result<Vec<u8>> {
    let (config, spheres) = (Config::read(path)?, model.by_link(robot)?);
    let (old, active) = (config.spheres()?, config.active().unwrap_or_default());
    // The old spheres that stay are checked, so that the result is known to load.
    for (link, list) in old.iter().filter(|(link, _)| !model.links.contains_key(*link)) {
        config.entries(link, list)?;
        config.buffer(link)?;
    }
    let mut lists = old.clone();
    let mut names = config.get(LINKS).as_array().cloned().unwrap_or_default();
    for (link, spheres) in &model.links {
        // A buffer stays a margin on top, but must neither undo the cover nor count twice.
        let counted = config.buffer(link)?.min(model.buffers.get(link).copied().unwrap_or(0.0));
        lists.insert(link.clone(), list(spheres, counted));
        names.extend((!active.contains(link)).then(|| link.as_str().into()));
    }
    let had_spheres =
        |link: &str| old.get(link).and_then(Value::as_array).is_some_and(|list| !list.is_empty());
    let mut ignored = config.get(IGNORE).as_object().cloned().unwrap_or_default();
    add_ignored(&mut ignored, robot, &spheres, |link| !had_spheres(link) || !active.contains(&link.into()));
    let ignored = Value::from(ignored);

    let is_stale = |link: &&str| {
        had_spheres(link) && !model.links.contains_key(*link) && config.get("extra_links")[link].is_null()
    };
    warnings.extend(names::listed(old.keys().map(String::as_str).filter(is_stale)).map(|names| {
        format!(
            "{}: links that are not packed keep their old spheres, which are not measured: {names}",
            path.display()
        )
    }));
    warnings.extend(config.rules(&ignored).and_then(|rules| rules.warning(robot, &spheres)));

    let mut changes = vec![(SPHERES, Value::from(lists))];
    changes
        .extend(config.is_whole().then(|| [(LINKS, names.into()), (IGNORE, ignored)]).into_iter().flatten());
    let changes = changes.iter().filter(|(key, value)| value != config.get(key));
    let changes = Vec::from_iter(changes.map(|(key, value)| (*key, value)));
    let (mut wanted, mut sibling) = (config.root.clone(), String::new());
    if let Some(Value::Object(pointer)) = wanted.pointer_mut(config.pointer) {
        sibling.extend(pointer.keys().next().cloned());
        pointer.extend(changes.iter().map(|&(key, value)| (key.into(), value.clone())));
    }
    Ok(yaml::edited(&config.file, &changes, &sibling, &wanted))
}
