//! Reads an SRDF: the pairs of links to ignore, and named poses.

use std::collections::BTreeSet;
use std::path::Path;

use crate::Result;
use crate::formats::xml::{Element, child, children};
use crate::robot::files::xml::Xml;
use crate::robot::joints::rest;
use crate::robot::semantics::{LinkPair, Semantics, pair};
use crate::robot::{Joint, Link, NamedPose, names};

impl Semantics {
    pub(super) fn read(
        path: &Path,
        links: &[Link],
        joints: &[Joint],
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let srdf = Xml::read(path)?;
        let document = srdf.document()?;
        let root = document.root_element();
        if let Some(link) = child(root, "link") {
            return Err(srdf.fault(link, "this is a URDF, not an SRDF"));
        }
        warnings.extend(srdf.warnings(root));
        let (link_names, mut unknown) = (links.iter().map(Link::name), BTreeSet::new());
        let mut link = |element: Element<'_>, attribute| -> Result<Option<usize>> {
            let found = find("link", srdf.attribute(element, attribute)?, link_names.clone());
            Ok(found.map_err(|error| unknown.insert(error.to_string())).ok())
        };
        let mut disabled = BTreeSet::<LinkPair>::new();
        for element in children(root, "disable_default_collisions") {
            if let Some(one) = link(element, "link")? {
                disabled.extend((0..links.len()).filter(|&other| other != one).map(|other| pair(one, other)));
            }
        }
        let mut pairs = |tag| -> Result<BTreeSet<LinkPair>> {
            let mut found = BTreeSet::new();
            for element in children(root, tag) {
                found.extend(link(element, "link1")?.zip(link(element, "link2")?).map(|(a, b)| pair(a, b)));
            }
            Ok(found)
        };
        let enabled = pairs("enable_collisions")?;
        let disabled = &(&disabled - &enabled) | &pairs("disable_collisions")?;
        let named = |tag: &str, attribute: &str| -> BTreeSet<usize> {
            let found = root.descendants().filter(|element| element.has_tag_name(tag));
            found.filter_map(|e| find("link", e.attribute(attribute)?, link_names.clone()).ok()).collect()
        };
        let tools = Some(named("end_effector", "parent_link")).filter(|tools| !tools.is_empty());
        let tools = tools.unwrap_or_else(|| named("chain", "tip_link"));
        let all_joints = links.iter().filter_map(|link| Some(link.parent_joint.as_ref()?.name.as_str()));
        let mut poses: Vec<NamedPose> = Vec::new();
        for state in children(root, "group_state") {
            let (mut values, mut moves) = (rest(joints), false);
            for element in children(state, "joint") {
                let name = srdf.attribute(element, "name")?;
                let is_virtual =
                    |joint: Element<'_>| joint.attribute("name").map(str::trim) == Some(name.trim());
                if let Ok(joint) = find("joint", name, joints.iter().map(|joint| joint.name.as_str())) {
                    ([values[joint]], moves) = (srdf.numbers(element, "value")?, true);
                } else if !children(root, "virtual_joint").any(is_virtual) {
                    unknown.extend(find("joint", name, all_joints.clone()).err().map(|e| e.to_string()));
                }
            }
            let mut name = srdf.attribute(state, "name")?.trim().to_owned();
            if poses.iter().any(|other| other.name == name) {
                name = format!("{}/{name}", state.attribute("group").unwrap_or_default().trim());
            }
            poses.extend(moves.then_some(NamedPose { name, joint_values: values }));
        }
        if let Some(first) = unknown.first() {
            let more = if unknown.len() > 1 {
                format!(" ({} names are unknown)", unknown.len())
            } else {
                String::new()
            };
            warnings.push(format!("{}: {first}{more}", path.display()));
        }
        Ok(Self { srdf: Some(srdf), disabled, enabled, poses, tools })
    }
}

/// The index of a name, which may have spaces around it, since MoveIt trims those.
fn find<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    let exact = known.clone().position(|other| other == name);
    exact.map_or_else(|| names::find(kind, name.trim(), known.map(str::trim)), Ok)
}
