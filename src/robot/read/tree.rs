//! The links and joints of a URDF.

use std::f64::consts::{PI, TAU};

use hashbrown::HashMap;

use crate::formats::xml::{Element, child, children};
use crate::robot::files::xml::Xml;
use crate::robot::kinematics::{Attachment, Drive};
use crate::robot::{Joint, Link, names};
use crate::{Result, Vector};

pub(super) struct Tree<'a> {
    /// Without their shapes.
    pub links: Vec<Link>,
    pub joints: Vec<Joint>,
    /// Each link's element.
    pub elements: Vec<Element<'a>>,
}

/// The elements of one kind, which have unique names.
struct Named<'a> {
    urdf: &'a Xml,
    kind: &'a str,
    all: Vec<(&'a str, Element<'a>)>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Named<'a> {
    fn new(urdf: &'a Xml, root: Element<'a>, kind: &'a str) -> Result<Self> {
        let (mut all, mut places) = (Vec::new(), HashMap::new());
        for element in children(root, kind) {
            let name = urdf.attribute(element, "name")?;
            if places.insert(name, all.len()).is_some() {
                return Err(urdf.fault(element, format!("a second {kind} is named `{name}`")));
            }
            all.push((name, element));
        }
        Ok(Self { urdf, kind, all, places })
    }

    /// The one that `element` refers to.
    fn find(&self, element: Element<'_>) -> Result<usize> {
        let name = self.urdf.attribute(element, self.kind)?;
        let unknown = || names::unknown(self.kind, name, self.all.iter().map(|entry| entry.0));
        self.places.get(name).copied().ok_or_else(|| self.urdf.fault(element, unknown()))
    }
}

pub(super) fn read<'a>(urdf: &'a Xml, root: Element<'a>, warnings: &mut Vec<String>) -> Result<Tree<'a>> {
    let (links, joints) = (Named::new(urdf, root, "link")?, Named::new(urdf, root, "joint")?);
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
    let (drives, moving) = drives(&joints, warnings)?;
    let mut tree = Tree { links: Vec::new(), joints: moving, elements: Vec::new() };
    while let Some((link, above)) = todo.pop() {
        let (index, (name, element)) = (tree.links.len(), links.all[link]);
        let attach = |(parent, joint): (usize, usize)| {
            let (name, element) = joints.all[joint];
            urdf.origin(element).map(|origin| Attachment {
                name: name.into(),
                parent,
                origin,
                drive: drives[joint],
            })
        };
        let attachment = above.map(attach).transpose()?;
        let fixed = attachment.as_ref().filter(|attachment| attachment.drive.is_none());
        let body = fixed.map_or(index, |attachment| tree.links[attachment.parent].body);
        tree.links.push(Link {
            name: name.into(),
            attachment,
            body,
            geometry: None,
            uncut: None,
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

/// What moves each joint, and those that move by themselves.
fn drives(joints: &Named<'_>, warnings: &mut Vec<String>) -> Result<(Vec<Option<Drive>>, Vec<Joint>)> {
    let (urdf, mut drives, mut moving) = (joints.urdf, Vec::new(), Vec::new());
    for &(name, element) in &joints.all {
        let kind = urdf.attribute(element, "type")?;
        match kind {
            "revolute" | "continuous" | "prismatic" | "fixed" => {}
            "floating" | "planar" => {
                warnings.push(format!("the {kind} joint `{name}` is held at its origin"))
            }
            _ => return Err(urdf.fault(element, format!("joint `{name}` has the unknown type `{kind:.60}`"))),
        }
        if kind == "fixed" {
            drives.push(None);
            continue;
        }
        let mut drive = Drive {
            axis: Vector::x(),
            slides: kind == "prismatic",
            is_loose: matches!(kind, "floating" | "planar"),
            joint: None,
            multiplier: 1.0,
            offset: 0.0,
        };
        if !drive.is_loose {
            let axis = Vector::from(urdf.numbers_or(child(element, "axis"), "xyz", [1.0, 0.0, 0.0])?);
            let no_axis = || urdf.fault(element, format!("the axis of joint `{name}` has no length"));
            drive.axis = axis.try_normalize(0.0).ok_or_else(no_axis)?;
            if child(element, "mimic").is_none() {
                drive.joint = Some(moving.len());
                moving.push(Joint { name: name.into(), limits: limits(urdf, element, kind)? });
            }
        }
        drives.push(Some(drive));
    }
    // SolidWorks writes limits of 0 until they are filled in.
    let stuck = moving.iter().filter(|joint| joint.limits[0] == joint.limits[1]);
    warnings.extend(
        names::listed(stuck.map(|joint| joint.name.as_str()))
            .map(|names| format!("joints whose limits are equal are tested in that one position: {names}")),
    );
    for (index, &(name, element)) in joints.all.iter().enumerate() {
        let Some(mut drive) = drives[index] else { continue };
        let (mut leader, mut steps) = (index, 0);
        while let Some(mimic) = child(joints.all[leader].1, "mimic").filter(|_| drives[leader].is_some()) {
            drive.offset += drive.multiplier * urdf.numbers_or(Some(mimic), "offset", [0.0])?[0];
            drive.multiplier *= urdf.numbers_or(Some(mimic), "multiplier", [1.0])?[0];
            (leader, steps) = (joints.find(mimic)?, steps + 1);
            if steps > joints.all.len() {
                return Err(
                    urdf.fault(element, format!("joint `{name}` mimics joints that mimic each other"))
                );
            }
        }
        drives[index] = Some(Drive { joint: drives[leader].and_then(|leader| leader.joint), ..drive });
    }
    Ok((drives, moving))
}

fn limits(urdf: &Xml, joint: Element<'_>, kind: &str) -> Result<[f64; 2]> {
    let limit = match child(joint, "limit") {
        Some(limit) if kind != "continuous" => limit,
        None if kind == "prismatic" => urdf.needed(joint, "limit")?,
        _ => return Ok([-PI, PI]),
    };
    let end = |name: &str| match limit.attribute(name).and_then(|text| text.trim().parse::<f64>().ok()) {
        Some(end) if end.is_infinite() && kind == "revolute" => Ok(end),
        _ => urdf.numbers_or(Some(limit), name, [0.0]).map(|[end]| end),
    };
    let [low, high] = match [end("lower")?, end("upper")?] {
        [low, high] if low.is_infinite() && high.is_infinite() => [-PI, PI],
        [low, high] if low.is_infinite() => [high - TAU, high],
        [low, high] if high.is_infinite() => [low, low + TAU],
        finite => finite,
    };
    if low <= high { Ok([low, high]) } else { Err(urdf.fault(limit, "the lower limit is above the upper")) }
}
