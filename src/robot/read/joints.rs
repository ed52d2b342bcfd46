//! How the joints of a URDF move: their axes, their limits and the joints that they mimic.

use std::f64::consts::PI;

use super::named::NamedElements;
use crate::formats::xml::{Element, child};
use crate::robot::Joint;
use crate::robot::files::findings::Findings;
use crate::robot::files::xml::Xml;
use crate::robot::joints::JointMotion;
use crate::{Result, Vector};

/// A limit of this size stands for none. Exporters write 1e16, or the greatest `f32` or `f64`.
pub(in crate::robot) const ENDLESS: f64 = 1e15;

/// Half of the travel, in metres, over which a prismatic joint with no end is sampled.
const HALF_TRAVEL: f64 = 1.0;

/// The types of joint whose motion is not one turn or one slide. The last four are Drake's.
const HELD: [&str; 6] = ["floating", "planar", "ball", "universal", "screw", "curvilinear"];

/// Each joint's motion, with chains of `<mimic>` resolved, and the independent joints.
pub(super) fn motions(
    urdf: &Xml,
    joints: &NamedElements<'_>,
    findings: &mut Findings,
) -> Result<(Vec<Option<JointMotion>>, Vec<Joint>)> {
    let (leaders, mut motions, mut moving) = (leaders(urdf, joints, findings)?, Vec::new(), Vec::new());
    for (&(name, element), leader) in joints.all.iter().zip(&leaders) {
        let motion = match urdf.attribute(element, "type")? {
            "fixed" => None,
            kind @ ("revolute" | "continuous" | "prismatic") => {
                let axis = Vector::from(urdf.numbers_or(child(element, "axis"), "xyz", [1.0, 0.0, 0.0])?);
                let axis = axis.try_normalize(0.0).unwrap_or_else(|| {
                    findings.add("joints whose axis has no length are given the default axis, x", name);
                    Vector::x()
                });
                let joint = leader.is_none().then_some(moving.len());
                if joint.is_some() {
                    moving.push(with_limits(urdf, element, name, kind, findings)?);
                }
                let is_prismatic = kind == "prismatic";
                Some(JointMotion { axis, is_prismatic, is_floating: false, joint, ..floating() })
            }
            kind if HELD.contains(&kind) => {
                let message = match kind {
                    "floating" | "planar" => {
                        "floating and planar joints are held at their origin, unless a query gives the base a pose"
                    }
                    _ => "ball, universal, screw and curvilinear joints are held at their origin",
                };
                findings.add(message, name);
                Some(floating())
            }
            kind => {
                return Err(urdf.fault(element, format!("joint `{name}` has the unknown type `{kind:.60}`")));
            }
        };
        motions.push(motion);
    }
    for index in 0..motions.len() {
        let Some(mut motion) = motions[index] else { continue };
        let mut last = index;
        while let Some((leader, mimic)) = leaders[last] {
            motion.offset += motion.multiplier * urdf.numbers_or(Some(mimic), "offset", [0.0])?[0];
            motion.multiplier *= urdf.numbers_or(Some(mimic), "multiplier", [1.0])?[0];
            last = leader;
        }
        motions[index] = Some(JointMotion { joint: motions[last].and_then(|leader| leader.joint), ..motion });
    }
    Ok((motions, moving))
}

/// The motion of a joint that no value drives.
pub(super) fn floating() -> JointMotion {
    JointMotion {
        axis: Vector::x(),
        is_prismatic: false,
        is_floating: true,
        joint: None,
        multiplier: 1.0,
        offset: 0.0,
    }
}

/// The joint that each one mimics, with the `<mimic>` that says so. There is no cycle among them.
fn leaders<'a>(
    urdf: &Xml,
    joints: &NamedElements<'a>,
    findings: &mut Findings,
) -> Result<Vec<Option<(usize, Element<'a>)>>> {
    let mut leaders: Vec<Option<(usize, Element<'a>)>> = vec![None; joints.all.len()];
    for (index, &(name, element)) in joints.all.iter().enumerate() {
        let is_driven = |_: &Element<'_>| {
            matches!(element.attribute("type"), Some("revolute" | "continuous" | "prismatic"))
        };
        let Some(mimic) = child(element, "mimic").filter(is_driven) else { continue };
        let leader = joints.index(urdf.attribute(mimic, "joint")?);
        let mut above = std::iter::successors(leader, |&joint| Some(leaders[joint]?.0));
        match leader {
            None => findings.add("joints that mimic a joint which the robot lacks move by themselves", name),
            Some(_) if above.any(|joint| joint == index) => {
                findings.add("joints whose <mimic> leads back to them move by themselves", name);
            }
            Some(leader) => leaders[index] = Some((leader, mimic)),
        }
    }
    Ok(leaders)
}

fn with_limits(
    urdf: &Xml,
    element: Element<'_>,
    name: &str,
    kind: &str,
    findings: &mut Findings,
) -> Result<Joint> {
    let [low, high] = match child(element, "limit") {
        Some(limit) if kind != "continuous" => {
            let [low, high] = ends(urdf, limit)?;
            if low > high {
                findings.add("joints whose lower limit is above the upper have the two swapped", name);
            } else if low == high {
                // SolidWorks writes limits of 0 until they are filled in.
                findings.add("joints whose limits are equal are tested in that one position", name);
            }
            [low.min(high), low.max(high)]
        }
        _ => [f64::NEG_INFINITY, f64::INFINITY],
    };
    let half = if kind == "prismatic" { HALF_TRAVEL } else { PI };
    let limits = match [low, high].map(|end| end.abs() < ENDLESS) {
        [true, true] => [low, high],
        [true, false] => [low, low + 2.0 * half],
        [false, true] => [high - 2.0 * half, high],
        [false, false] => [-half, half],
    };
    let continuous = limits != [low, high];
    match kind {
        "revolute" if continuous => {
            findings.add("revolute joints with no end are sampled over one turn", name)
        }
        "prismatic" if continuous => findings.add("prismatic joints with no end are sampled over 2 m", name),
        _ => {}
    }
    Ok(Joint { name: name.into(), limits, continuous })
}

/// The lower and the upper limit. One that is left out is 0, as in urdfdom. Where that would put them in the
/// wrong order it is endless, as in Drake.
fn ends(urdf: &Xml, limit: Element<'_>) -> Result<[f64; 2]> {
    let end = |name: &str| match limit.attribute(name).map(|text| text.trim().parse::<f64>()) {
        None => Ok(None),
        Some(Ok(end)) if !end.is_nan() => Ok(Some(end)),
        Some(_) => urdf.numbers(limit, name).map(|[end]| Some(end)),
    };
    Ok(match [end("lower")?, end("upper")?] {
        [Some(low), None] if low > 0.0 => [low, f64::INFINITY],
        [None, Some(high)] if high < 0.0 => [f64::NEG_INFINITY, high],
        ends => ends.map(Option::unwrap_or_default),
    })
}
