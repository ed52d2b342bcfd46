//! What an SRDF says: the pairs of links to ignore, and named poses.

use std::collections::BTreeSet;
use std::path::Path;

use crate::Result;
use crate::robot::files::xml::{Element, Xml, child, children};
use crate::robot::kinematics::rest;
use crate::robot::pairs::{Pair, pair};
use crate::robot::{Joint, Link, names};

#[derive(Debug, Default)]
pub(in crate::robot) struct Semantics {
    pub srdf: Option<Xml>,
    pub disabled: BTreeSet<Pair>,
    pub poses: Vec<(String, Vec<f64>)>,
}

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
        let mut unknown = BTreeSet::new();
        let mut link = |element: Element<'_>, attribute| -> Result<Option<usize>> {
            let found =
                names::find("link", srdf.attribute(element, attribute)?, links.iter().map(Link::name));
            Ok(found.map_err(|error| unknown.insert(error.to_string())).ok())
        };
        let mut disabled = BTreeSet::new();
        for element in children(root, "disable_default_collisions") {
            if let Some(one) = link(element, "link")? {
                disabled.extend((0..links.len()).filter(|&other| other != one).map(|other| pair(one, other)));
            }
        }
        for (tag, disables) in [("enable_collisions", false), ("disable_collisions", true)] {
            for element in children(root, tag) {
                if let (Some(a), Some(b)) = (link(element, "link1")?, link(element, "link2")?) {
                    let _ = if disables { disabled.insert(pair(a, b)) } else { disabled.remove(&pair(a, b)) };
                }
            }
        }
        let all_joints = links.iter().filter_map(|link| Some(link.attachment.as_ref()?.name.as_str()));
        let mut poses: Vec<(String, Vec<f64>)> = Vec::new();
        for state in children(root, "group_state") {
            let (mut values, mut moves) = (rest(joints), false);
            for element in children(state, "joint") {
                let name = srdf.attribute(element, "name")?;
                if let Some(joint) = joints.iter().position(|joint| joint.name == name) {
                    ([values[joint]], moves) = (srdf.numbers(element, "value")?, true);
                } else if !children(root, "virtual_joint").any(|joint| joint.attribute("name") == Some(name))
                {
                    unknown
                        .extend(names::find("joint", name, all_joints.clone()).err().map(|e| e.to_string()));
                }
            }
            let mut name = srdf.attribute(state, "name")?.to_owned();
            if poses.iter().any(|(other, _)| *other == name) {
                name = format!("{}/{name}", state.attribute("group").unwrap_or_default());
            }
            poses.extend(moves.then_some((name, values)));
        }
        if let Some(first) = unknown.first() {
            let more = if unknown.len() > 1 {
                format!(" ({} names are unknown)", unknown.len())
            } else {
                String::new()
            };
            warnings.push(format!("{}: {first}{more}", path.display()));
        }
        Ok(Self { srdf: Some(srdf), disabled, poses })
    }
}
