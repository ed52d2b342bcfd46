//! The tree that the joints of a URDF make of its links.

use nalgebra::Isometry3;

use super::joints::{floating, motions};
use super::named::NamedElements;
use crate::Result;
use crate::formats::xml::{Element, child, children};
use crate::robot::files::findings::Findings;
use crate::robot::files::xml::{Xml, joint_elements};
use crate::robot::joints::ParentJoint;
use crate::robot::{Joint, Link, names};

/// The link that Drake and Gazebo know without a declaration.
const WORLD: &str = "world";

pub(super) struct KinematicTree<'a> {
    /// Without their shapes.
    pub links: Vec<Link>,
    pub joints: Vec<Joint>,
    /// Each link's element. That of an undeclared `world` is a `<parent>` that names it.
    pub elements: Vec<Element<'a>>,
}

pub(super) fn read<'a>(urdf: &Xml, root: Element<'a>, findings: &mut Findings) -> Result<KinematicTree<'a>> {
    let mut links = NamedElements::new(urdf, "link", children(root, "link"))?;
    let joints = NamedElements::new(urdf, "joint", joint_elements(root))?;
    let mut parents = joints.all.iter().filter_map(|&(_, joint)| child(joint, "parent"));
    if links.index(WORLD).is_none()
        && let Some(parent) = parents.find(|parent| parent.attribute("link") == Some(WORLD))
    {
        findings.add("a link that is not declared is added as the root, with no shapes", WORLD);
        links.add(WORLD, parent);
    }
    let find = |joint: Element<'a>, end: &'static str| {
        let element = urdf.needed(joint, end)?;
        let name = urdf.attribute(element, "link")?;
        let unknown = || names::unknown("link", name, links.all.iter().map(|entry| entry.0));
        links.index(name).ok_or_else(|| urdf.fault(element, unknown()))
    };
    // Each link's children, each with its joint if it has one.
    let (mut below, mut has_parent) = (vec![Vec::new(); links.all.len()], vec![false; links.all.len()]);
    for (index, &(_, joint)) in joints.all.iter().enumerate() {
        let link = find(joint, "child")?;
        if std::mem::replace(&mut has_parent[link], true) {
            return Err(urdf.fault(joint, format!("link `{}` has two parents", links.all[link].0)));
        }
        below[find(joint, "parent")?].push((link, Some(index)));
    }
    let mut roots = Vec::from_iter((0..links.all.len()).filter(|&link| !has_parent[link]));
    roots.sort_by_key(|&link| (links.all[link].0 != WORLD, below[link].is_empty()));
    for &free in roots.iter().skip(1) {
        // To Drake each is a free body.
        findings.add("links that no joint joins to the root are held at its origin", links.all[free].0);
        below[roots[0]].push((free, None));
    }
    let (motions, moving) = motions(urdf, &joints, findings)?;
    let mut tree = KinematicTree { links: Vec::new(), joints: moving, elements: Vec::new() };
    let mut todo = Vec::from_iter(roots.first().map(|&root| (root, None::<(usize, Option<usize>)>)));
    while let Some((link, above)) = todo.pop() {
        let (index, (name, element)) = (tree.links.len(), links.all[link]);
        let attach = |(parent, joint): (usize, Option<usize>)| -> Result<ParentJoint> {
            let (name, origin, motion) = match joint {
                Some(joint) => (joints.all[joint].0, urdf.origin(joints.all[joint].1)?, motions[joint]),
                None => (name, Isometry3::identity(), Some(floating())),
            };
            Ok(ParentJoint { name: name.into(), parent, origin, motion })
        };
        let parent_joint = above.map(attach).transpose()?;
        let fixed = parent_joint.as_ref().filter(|parent_joint| parent_joint.motion.is_none());
        let body = fixed.map_or(index, |parent_joint| tree.links[parent_joint.parent].body);
        tree.links.push(Link {
            name: name.into(),
            parent_joint,
            body,
            geometry: None,
            collision_mesh: None,
            shapes: Vec::new(),
            is_left_out: false,
        });
        tree.elements.push(element);
        todo.extend(below[link].iter().rev().map(|&(link, joint)| (link, Some((index, joint)))));
    }
    if tree.links.len() < links.all.len() {
        return Err(urdf.fault(root, "the joints form a loop, and a URDF must be a tree"));
    }
    if tree.links.is_empty() { Err(urdf.fault(root, "the robot has no links")) } else { Ok(tree) }
}
