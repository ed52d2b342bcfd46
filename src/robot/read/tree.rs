//! The links and joints of a URDF.

use std::f64::consts::{PI, TAU};

use hashbrown::HashMap;

use crate::formats::xml::{Element, child, children};
use crate::robot::files::xml::Xml;
use crate::robot::joints::{JointMotion, ParentJoint};
use crate::robot::{Joint, Link, names};
use crate::{Result, Vector};

pub(super) struct KinematicTree<'a> {
    /// Without their shapes.
    pub links: Vec<Link>,
    pub joints: Vec<Joint>,
    /// Each link's element.
    pub elements: Vec<Element<'a>>,
}

/// The elements of one kind, which have unique names.
struct NamedElements<'a> {
    urdf: &'a Xml,
    kind: &'a str,
    all: Vec<(&'a str, Element<'a>)>,
    indices: HashMap<&'a str, usize>,
}

impl<'a> NamedElements<'a> {
    fn new(urdf: &'a Xml, root: Element<'a>, kind: &'a str) -> Result<Self> {
        let (mut all, mut indices) = (Vec::new(), HashMap::new());
        for element in children(root, kind) {
            let name = urdf.attribute(element, "name")?;
            if indices.insert(name, all.len()).is_some() {
                return Err(urdf.fault(element, format!("a second {kind} is named `{name}`")));
            }
            all.push((name, element));
        }
        Ok(Self { urdf, kind, all, indices })
    }

    /// The one that `element` refers to.
    fn find(&self, element: Element<'_>) -> Result<usize> {
        let name = self.urdf.attribute(element, self.kind)?;
        let unknown = || names::unknown(self.kind, name, self.all.iter().map(|entry| entry.0));
        self.indices.get(name).copied().ok_or_else(|| self.urdf.fault(element, unknown()))
    }
}

pub(super) fn read<'a>(
    urdf: &'a Xml,
    root: Element<'a>,
    warnings: &mut Vec<String>,
) -> Result<KinematicTree<'a>> {
    let (links, joints) = (NamedElements::new(urdf, root, "link")?, NamedElements::new(urdf, root, "joint")?);
    let (mut below, mut has_parent) = (vec![Vec::new(); links.all.len()], vec![false; links.all.len()]);
    for (index, &(_, joint)) in joints.all.iter().enumerate() {
        let link = links.find(urdf.needed(joint, "child")?)?;
        if std::mem::replace(&mut has_parent[link], true) {
            return Err(urdf.fault(joint, format!("link `{}` has two parents", links.all[link].0)));
        }
        below[links.find(urdf.needed(joint, "parent")?)?].push((link, index));
    }
    let mut roots = (0..links.all.len()).filter(|&link| !has_parent[link]);
    let mut todo = Vec::from_iter(roots.next().map(|root| (root, None::<(usize, usize)>)));
    let (motions, moving) = motions(&joints, warnings)?;
    let mut tree = KinematicTree { links: Vec::new(), joints: moving, elements: Vec::new() };
    while let Some((link, above)) = todo.pop() {
        let (index, (name, element)) = (tree.links.len(), links.all[link]);
        let attach = |(parent, joint): (usize, usize)| {
            let (name, element) = joints.all[joint];
            urdf.origin(element).map(|origin| ParentJoint {
                name: name.into(),
                parent,
                origin,
                motion: motions[joint],
            })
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
    if let Some((name, element)) = roots.next().map(|root| links.all[root]) {
        return Err(urdf.fault(element, format!("no joint joins link `{name}` to `{}`", tree.links[0].name)));
    }
    if tree.links.len() < links.all.len() {
        return Err(urdf.fault(root, "the joints form a loop, and a URDF must be a tree"));
    }
    if tree.links.is_empty() { Err(urdf.fault(root, "the robot has no links")) } else { Ok(tree) }
}

/// Each joint's motion, with chains of `<mimic>` resolved, and the independent joints.
fn motions(
    joints: &NamedElements<'_>,
    warnings: &mut Vec<String>,
) -> Result<(Vec<Option<JointMotion>>, Vec<Joint>)> {
    let (urdf, mut motions, mut moving) = (joints.urdf, Vec::new(), Vec::new());
    for &(name, element) in &joints.all {
        let kind = urdf.attribute(element, "type")?;
        match kind {
            "revolute" | "continuous" | "prismatic" | "fixed" => {}
            "floating" | "planar" => warnings.push(format!(
                "the {kind} joint `{name}` is held at its origin, unless a query gives the base a pose"
            )),
            _ => return Err(urdf.fault(element, format!("joint `{name}` has the unknown type `{kind:.60}`"))),
        }
        if kind == "fixed" {
            motions.push(None);
            continue;
        }
        let mut motion = JointMotion {
            axis: Vector::x(),
            is_prismatic: kind == "prismatic",
            is_floating: matches!(kind, "floating" | "planar"),
            joint: None,
            multiplier: 1.0,
            offset: 0.0,
        };
        if !motion.is_floating {
            let axis = Vector::from(urdf.numbers_or(child(element, "axis"), "xyz", [1.0, 0.0, 0.0])?);
            let no_axis = || urdf.fault(element, format!("the axis of joint `{name}` has no length"));
            motion.axis = axis.try_normalize(0.0).ok_or_else(no_axis)?;
            if child(element, "mimic").is_none() {
                motion.joint = Some(moving.len());
                let (limits, continuous) = limits(urdf, element, kind)?;
                moving.push(Joint { name: name.into(), limits, continuous });
            }
        }
        motions.push(Some(motion));
    }
    // SolidWorks writes limits of 0 until they are filled in.
    let without_range = moving.iter().filter(|joint| joint.limits[0] == joint.limits[1]);
    warnings.extend(
        names::listed(without_range.map(|joint| joint.name.as_str()))
            .map(|names| format!("joints whose limits are equal are tested in that one position: {names}")),
    );
    for (index, &(name, element)) in joints.all.iter().enumerate() {
        let Some(mut motion) = motions[index] else { continue };
        let (mut leader, mut steps) = (index, 0);
        while let Some(mimic) = child(joints.all[leader].1, "mimic").filter(|_| motions[leader].is_some()) {
            motion.offset += motion.multiplier * urdf.numbers_or(Some(mimic), "offset", [0.0])?[0];
            motion.multiplier *= urdf.numbers_or(Some(mimic), "multiplier", [1.0])?[0];
            (leader, steps) = (joints.find(mimic)?, steps + 1);
            if steps > joints.all.len() {
                return Err(
                    urdf.fault(element, format!("joint `{name}` mimics joints that mimic each other"))
                );
            }
        }
        motions[index] =
            Some(JointMotion { joint: motions[leader].and_then(|leader| leader.joint), ..motion });
    }
    Ok((motions, moving))
}

/// The limits, and whether the joint has no end.
fn limits(urdf: &Xml, joint: Element<'_>, kind: &str) -> Result<([f64; 2], bool)> {
    let limit = match child(joint, "limit") {
        Some(limit) if kind != "continuous" => limit,
        None if kind == "prismatic" => urdf.needed(joint, "limit")?,
        _ => return Ok(([-PI, PI], true)),
    };
    let end = |name: &str| match limit.attribute(name).and_then(|text| text.trim().parse::<f64>().ok()) {
        Some(end) if end.is_infinite() && kind == "revolute" => Ok(end),
        _ => urdf.numbers_or(Some(limit), name, [0.0]).map(|[end]| end),
    };
    let ends = [end("lower")?, end("upper")?];
    let [low, high] = match ends {
        [low, high] if low.is_infinite() && high.is_infinite() => [-PI, PI],
        [low, high] if low.is_infinite() => [high - TAU, high],
        [low, high] if high.is_infinite() => [low, low + TAU],
        finite => finite,
    };
    if low <= high {
        Ok(([low, high], ends != [low, high]))
    } else {
        Err(urdf.fault(limit, "the lower limit is above the upper"))
    }
}
