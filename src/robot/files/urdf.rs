//! A URDF of spheres, and the SRDF that goes with it. Both are edits of the user's own files.

use std::path::Path;

use super::xml::Xml;
use super::xml_edits::escaped;
use crate::formats::xml::{child, children};
use crate::robot::semantics::{IgnoreReason, LinkPair};
use crate::robot::{Robot, SphereModel, names};
use crate::{Result, Sphere};

pub(super) fn read(path: &Path) -> Result<SphereModel> {
    let (urdf, mut model, mut others) = (Xml::read(path)?, SphereModel::default(), 0);
    let document = urdf.document()?;
    for link in children(document.root_element(), "link") {
        let spheres = model.links.entry(urdf.attribute(link, "name")?.into()).or_default();
        for collision in children(link, "collision") {
            let (center, before) = (urdf.origin(collision)?.translation.vector.into(), spheres.len());
            for shape in children(collision, "geometry").flat_map(|geometry| children(geometry, "sphere")) {
                spheres.push(Sphere::new(center, urdf.lengths::<1>(shape, "radius")?[0]));
            }
            others += usize::from(spheres.len() == before);
        }
    }
    if others > 0 {
        model.warnings.push(format!(
            "{}: collision shapes that are not spheres count for nothing ({others})",
            path.display()
        ));
    }
    Ok(model)
}

/// A link's spheres take the place of its first collision element. The others go with their lines.
pub(super) fn write(robot: &Robot, model: &SphereModel) -> Result<Vec<u8>> {
    let (urdf, mut edits) = (&robot.urdf, Vec::new());
    let document = urdf.document()?;
    for link in children(document.root_element(), "link") {
        let element = |Sphere { center, radius }: &Sphere| {
            let origin = format!(r#"<origin xyz="{} {} {}" rpy="0 0 0"/>"#, center.x, center.y, center.z);
            format!(r#"<collision>{origin}<geometry><sphere radius="{radius}"/></geometry></collision>"#)
        };
        let spheres = model.links.get(urdf.attribute(link, "name")?).into_iter().flatten();
        let mut elements: Vec<String> = spheres.map(element).collect();
        for range in children(link, "collision").map(|old| old.range()) {
            let indentation = urdf.indentation(range.start);
            let lines = elements.drain(..).map(|element| format!("{indentation}{element}")).collect();
            edits.push((range.start - indentation.len()..range.end, lines));
        }
        edits.extend((!elements.is_empty()).then(|| urdf.append(link, &elements)));
    }
    Ok(urdf.file.edited(edits))
}

/// The joints that VAMP's compiler does not move as the URDF does. It takes its coordinates from Pinocchio, which
/// gives a continuous joint a cosine and a sine, and a mimic joint a value of its own.
pub(super) fn vamp_warning(robot: &Robot) -> Option<String> {
    let document = robot.urdf.document().ok()?;
    let joints = children(document.root_element(), "joint").filter(|&joint| match joint.attribute("type") {
        Some("revolute" | "prismatic") => child(joint, "mimic").is_some(),
        kind => kind == Some("continuous"),
    });
    names::listed(joints.filter_map(|joint| joint.attribute("name"))).map(|names| {
        format!(
            "in VAMP, continuous and mimic joints become independent coordinates, so make them revolute or fixed \
             for it: {names}"
        )
    })
}

pub(super) fn write_srdf(robot: &Robot, spheres: &[Vec<Sphere>]) -> Result<Vec<u8>> {
    let element = |(pair, reason): (LinkPair, IgnoreReason)| {
        let [a, b] = pair.map(|link| escaped(&robot.links[link].name));
        format!(r#"<disable_collisions link1="{a}" link2="{b}" reason="{reason:?}"/>"#)
    };
    let pairs = robot.ignored_pairs(spheres).into_iter();
    let Some(srdf) = &robot.semantics.srdf else {
        let (name, lines) =
            (escaped(&robot.name), String::from_iter(pairs.map(|pair| format!("  {}\n", element(pair)))));
        return Ok(format!("<?xml version=\"1.0\"?>\n<robot name=\"{name}\">\n{lines}</robot>\n").into());
    };
    let document = srdf.document()?;
    // VAMP reads only these elements, so pairs that a default disables are spelt out too.
    let listed = children(document.root_element(), "disable_collisions");
    let listed: hashbrown::HashSet<_> =
        listed.map(|old| [old.attribute("link1"), old.attribute("link2")]).collect();
    let is_new = |(pair, _): &(LinkPair, IgnoreReason)| {
        let [a, b] = pair.map(|link| Some(robot.links[link].name()));
        !listed.contains(&[a, b]) && !listed.contains(&[b, a])
    };
    let elements: Vec<String> = pairs.filter(is_new).map(element).collect();
    Ok(srdf.file.edited((!elements.is_empty()).then(|| srdf.append(document.root_element(), &elements))))
}
