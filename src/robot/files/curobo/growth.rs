//! Which links can join an existing cuRobo configuration, so that it still loads and plans the same joints.

use std::collections::BTreeSet;

use serde_json::Value;

use super::faults::Loader;
use super::tree::Tree;
use super::{Config, LINKS, LOCKS, link_name};
use crate::robot::files::findings::Findings;
use crate::robot::{Robot, names};

/// A configuration's tree once new links have spheres.
pub(super) struct Growth<'a> {
    pub tree: Tree<'a>,
    /// The links that cannot have spheres in it.
    pub left_out: BTreeSet<usize>,
    /// The joints that come with the new links, and that its `cspace` does not list.
    pub to_lock: Vec<usize>,
    /// Those, and the joints that it locks already.
    pub locked: Vec<usize>,
}

/// The names in a list, or the one name that stands in its place.
fn names_in(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(names) => names.iter().map(link_name).collect(),
        name => vec![link_name(name)],
    }
}

impl<'a> Growth<'a> {
    /// Adds the `links`, in this order, and warns of those that are left out.
    pub fn new(
        config: &Config,
        robot: &'a Robot,
        loader: &Loader<'_>,
        links: &[usize],
        warnings: &mut Vec<String>,
    ) -> Self {
        let known = |names: Vec<String>| {
            Vec::from_iter(names.iter().filter_map(|name| robot.link_names().position(|link| link == name)))
        };
        let listed = |key: &str| known(names_in(config.get(key)));
        let base = listed("base_link").first().copied().unwrap_or(0);
        let tools = ["tool_frames", "ee_link", "link_names"].map(listed).concat();
        let extra = config.get("extra_links").as_object().into_iter().flatten();
        let parents = known(extra.flat_map(|(_, link)| names_in(&link["parent_link_name"])).collect());
        let first = [tools.clone(), listed(LINKS)].concat();
        let tree_with = |new: &[usize]| Tree::new(robot, base, [&first[..], new, &parents].concat());
        let (old, planned) = (tree_with(&[]), names_in(&config.get("cspace")["joint_names"]));
        // A template with no tool frame does not load yet, and has not chosen its joints.
        let is_template = tools.is_empty();
        let old_joints = old.joints();
        let is_locked = |joint: usize| !config.get(LOCKS)[&robot.joints[joint].name].is_null();
        let needs_lock = |joint: usize| {
            let is_known = old_joints.contains(&joint) || planned.contains(&robot.joints[joint].name);
            !is_template && !is_known && !is_locked(joint)
        };

        let (mut outside, mut refused, mut causes) = (Vec::new(), Vec::new(), Findings::default());
        for &link in links {
            let Some(way) = old.way_to(link) else {
                outside.push(link);
                continue;
            };
            let refusals = way.iter().filter(|_| !is_template).flat_map(|&link| {
                let joint = robot.links[link].parent_joint.as_ref().and_then(|joint| joint.motion?.joint);
                loader.refusals(link, joint.is_some_and(|joint| is_locked(joint) || needs_lock(joint)))
            });
            if refusals.inspect(|(why, name)| causes.add(why, name)).count() > 0 {
                refused.push(link);
            }
        }
        // Leaving a link out may take away the leader of another's joint. Each round leaves out more, or is the last.
        let tree = loop {
            let kept =
                links.iter().copied().filter(|link| !outside.contains(link) && !refused.contains(link));
            let kept = Vec::from_iter(kept);
            let tree = tree_with(&kept);
            let (leaderless, before) = (tree.leaderless(), refused.len());
            let is_lost = |&link: &usize| old.way_to(link).iter().flatten().any(|up| leaderless.contains(up));
            refused.extend(kept.into_iter().filter(|link| !is_template && is_lost(link)));
            if refused.len() == before {
                break tree;
            }
            for &link in &refused[before..] {
                causes.add(
                    "cuRobo cannot load links that mimic a joint which it lacks",
                    robot.links[link].name(),
                );
            }
        };

        let reasons = [
            (&outside, format!("are not below its `base_link`, `{}`,", robot.links[base].name)),
            (&refused, "would keep cuRobo from loading it".into()),
        ];
        for (links, reason) in reasons {
            warnings.extend(names::listed(links.iter().map(|&link| robot.links[link].name())).map(|names| {
                let path = config.file.path.display();
                format!("{path}: links that {reason} get no spheres, and are not covered: {names}")
            }));
        }
        warnings.extend(causes.warnings());
        let to_lock = Vec::from_iter(tree.joints().into_iter().filter(|&joint| needs_lock(joint)));
        let locked =
            (0..robot.joints.len()).filter(|&joint| is_locked(joint)).chain(to_lock.clone()).collect();
        Self { tree, left_out: outside.into_iter().chain(refused).collect(), to_lock, locked }
    }
}
