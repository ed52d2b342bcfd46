//! What cuRobo refuses in a URDF, and where it moves the links otherwise than the URDF says.

use hashbrown::HashMap;
use serde_json::{Map, Value};

use super::CuroboRelease;
use super::ignored::ignores_all;
use super::tree::Tree;
use crate::formats::xml::{Element, child, children, tag};
use crate::robot::Robot;
use crate::robot::files::findings::Findings;
use crate::robot::files::xml::joint_elements;
use crate::robot::read::joints::ENDLESS;

/// cuRobo 0.7 holds fewer spheres than this.
const MAX_SPHERES: usize = 1024;

/// The parts of an axis that cuRobo drops are rounding if they are no greater than this.
const AXIS_NOISE: f64 = 1e-6;

/// A robot's URDF as one release of cuRobo reads it.
pub(super) struct Loader<'a> {
    robot: &'a Robot,
    release: CuroboRelease,
    links: HashMap<&'a str, Element<'a>>,
    joints: HashMap<&'a str, Element<'a>>,
}

fn number(element: Option<Element<'_>>, name: &str) -> Option<f64> {
    element?.attribute(name)?.trim().parse().ok()
}

impl<'a> Loader<'a> {
    /// `root` is the `<robot>` of the robot's URDF.
    pub fn new(robot: &'a Robot, root: Element<'a>, release: CuroboRelease) -> Self {
        let named = |element: Element<'a>| Some((element.attribute("name")?, element));
        let (links, joints) =
            (children(root, "link").filter_map(named), joint_elements(root).filter_map(named));
        Self { robot, release, links: links.collect(), joints: joints.collect() }
    }

    /// The least positive one of these attributes of a joint's `<limit>`, with or without Drake's prefix.
    pub fn limit(&self, joint: usize, names: &[&str]) -> Option<f64> {
        let limit = child(*self.joints.get(self.robot.joints[joint].name.as_str())?, "limit")?;
        let found =
            limit.attributes().filter(|found| names.contains(&found.name().trim_start_matches("drake_")));
        let values = found.filter_map(|found| found.value().trim().parse::<f64>().ok());
        values.filter(|value| *value > 0.0 && *value < ENDLESS).reduce(f64::min)
    }

    fn joint_name(&self, link: usize) -> &'a str {
        self.robot.links[link].parent_joint.as_ref().map_or("", |joint| &joint.name)
    }

    fn axis(&self, joint: Element<'_>) -> [f64; 3] {
        self.robot.urdf.numbers_or(child(joint, "axis"), "xyz", [1.0, 0.0, 0.0]).unwrap_or_default()
    }

    /// Why cuRobo cannot load `link` itself.
    fn link_refusal(&self, link: usize) -> Option<&'static str> {
        let Some(&element) = self.links.get(self.robot.links[link].name()) else {
            return Some("cuRobo cannot load links that the URDF does not declare");
        };
        let is_partial = |inertial| ["mass", "inertia"].iter().any(|part| child(inertial, part).is_none());
        (self.release == CuroboRelease::V0_8 && child(element, "inertial").is_some_and(is_partial))
            .then_some("cuRobo cannot load links whose <inertial> has no <mass> or no <inertia>")
    }

    /// Why cuRobo cannot load the joint above `link`. It does not judge the limits of a locked joint or a mimic.
    fn joint_refusals(&self, link: usize, is_locked: bool) -> Vec<&'static str> {
        let Some(motion) = self.robot.links[link].parent_joint.as_ref().and_then(|joint| joint.motion) else {
            return Vec::new();
        };
        let Some(&joint) = self.joints.get(self.joint_name(link)).filter(|_| !motion.is_floating) else {
            return vec![
                "cuRobo cannot load floating or planar joints, nor others that are held at their origin",
            ];
        };
        let (limit, mimic) = (child(joint, "limit"), child(joint, "mimic"));
        let leader =
            mimic.map(|mimic| self.joints.get(mimic.attribute("joint").unwrap_or_default()).copied());
        let has_ends = limit.is_some() && joint.attribute("type") != Some("continuous");
        let ends = number(limit, "lower").zip(number(limit, "upper")).filter(|_| has_ends);
        let is_free = !is_locked && mimic.is_none();
        let stalls = |name| is_free && number(limit, name).is_some_and(|value| value <= 0.0);
        let faults = [
            (limit.is_none(), "cuRobo cannot load joints with no <limit>"),
            (has_ends && ends.is_none(), "cuRobo cannot load joints with no lower or no upper limit"),
            (
                is_free && ends.is_some_and(|(low, high)| low >= high),
                "cuRobo cannot use joints whose limits are equal or reversed",
            ),
            (
                is_free && ends.is_some_and(|(low, high)| low.abs().max(high.abs()) >= ENDLESS),
                "cuRobo cannot sample joints whose limits are endless",
            ),
            (stalls("velocity"), "cuRobo cannot use joints whose velocity limit is 0 or less"),
            (
                stalls("effort") && self.release == CuroboRelease::V0_8,
                "cuRobo cannot load joints whose effort limit is 0 or less",
            ),
            (
                self.axis(joint).iter().all(|part| part.abs() != 1.0),
                "cuRobo cannot load joints whose axis is not x, y or z",
            ),
            (
                leader.is_some_and(|leader| leader.is_none() || motion.joint.is_none()),
                "cuRobo cannot load joints that mimic a missing or fixed joint",
            ),
            (
                leader.flatten().is_some_and(|leader| child(leader, "mimic").is_some()),
                "cuRobo cannot load joints that mimic a mimic joint",
            ),
        ];
        faults.into_iter().filter_map(|(holds, message)| holds.then_some(message)).collect()
    }

    /// Why cuRobo cannot load `link` with the joint above it, each cause with the name to blame.
    pub fn refusals(&self, link: usize, is_locked: bool) -> impl Iterator<Item = (&'static str, &'a str)> {
        let of_joint =
            self.joint_refusals(link, is_locked).into_iter().map(move |why| (why, self.joint_name(link)));
        of_joint.chain(self.link_refusal(link).map(|why| (why, self.robot.links[link].name())))
    }

    /// Adds the ways in which cuRobo moves `link` against its parent otherwise than the URDF says.
    fn add_wrong_motions(&self, link: usize, findings: &mut Findings) {
        let name = self.joint_name(link);
        let Some(&joint) = self.joints.get(name) else { return };
        let origin = self.robot.links[link].parent_joint.as_ref().map(|joint| joint.origin);
        if child(joint, "origin").is_some_and(|origin| !origin.has_attribute("rpy"))
            && origin.is_some_and(|origin| origin.rotation.imag().norm() > 0.0)
        {
            findings.add("cuRobo will misplace links, since it ignores `quat_xyzw` in these joints", name);
        }
        if joint.attribute("type") == Some("fixed") {
            return;
        }
        let axis = self.axis(joint);
        let is_oblique = axis.iter().filter(|part| part.abs() > AXIS_NOISE).count() > 1;
        if is_oblique && axis.iter().any(|part| part.abs() == 1.0) {
            findings.add(
                "cuRobo will misplace links, since it takes an oblique axis for x, y or z in these joints",
                name,
            );
        }
        // It negates the multiplier for a negative axis, and not the offset.
        if axis.contains(&-1.0) && number(child(joint, "mimic"), "offset").is_some_and(|offset| offset != 0.0)
        {
            findings.add(
                "cuRobo will misplace links, since it gives a mimic's offset the wrong sign on a negative axis",
                name,
            );
        }
    }

    /// Adds what goes wrong with mimic joints because of their place in the tree.
    fn add_misplaced_mimics(&self, tree: &Tree<'_>, locked: &[usize], findings: &mut Findings) {
        let leaderless = tree.leaderless();
        for &link in &leaderless {
            let message =
                "cuRobo cannot load joints that mimic one which leads to no tool frame and no sphere";
            findings.add(message, self.joint_name(link));
        }
        // It numbers a joint where it or a mimic of it first comes, but lists the limits where the joints come.
        let mut own = tree.joints();
        own.retain(|joint| !locked.contains(joint));
        let (mut numbered, mut last_lock) = (Vec::new(), 0);
        for drive in tree.drives().filter(|drive| !leaderless.contains(&drive.link)) {
            if locked.contains(&drive.joint) {
                last_lock = if drive.is_own { numbered.len() } else { last_lock };
            } else if let Some(number) = numbered.iter().position(|&joint| joint == drive.joint) {
                // A lock lowers the number that each later link has, even where that is an earlier joint's.
                if number < last_lock {
                    let message = "cuRobo will misplace links, since a locked joint comes between these mimic joints \
                                   and their leaders";
                    findings.add(message, self.joint_name(drive.link));
                }
            } else {
                if !drive.is_own && own.get(numbered.len()) != Some(&drive.joint) {
                    let message = "cuRobo will give joints each other's limits, since these mimic joints come ahead of \
                                   their leaders";
                    findings.add(message, self.joint_name(drive.link));
                }
                numbered.push(drive.joint);
            }
        }
    }

    /// Adds the links with a shape that cuRobo's parser does not know. It reads them all, needed or not.
    fn add_unknown_shapes(&self, findings: &mut Findings) {
        for name in self.robot.link_names() {
            let elements = self.links.get(name).into_iter().flat_map(|link| link.children());
            let is_known = |element: Element<'_>| {
                let shape = child(element, "geometry").and_then(|geometry| geometry.first_element_child());
                shape.is_some_and(|shape| matches!(tag(shape), "box" | "cylinder" | "sphere" | "mesh"))
            };
            if !elements.filter(|&element| matches!(tag(element), "collision" | "visual")).all(is_known) {
                findings.add(
                    "cuRobo cannot load a URDF with a capsule, or any shape but a box, cylinder, sphere or mesh",
                    name,
                );
            }
        }
    }

    /// Everything that is wrong with loading `tree`, in which the `locked` joints do not move.
    pub fn warnings(&self, tree: &Tree<'_>, locked: &[usize]) -> Vec<String> {
        let (mut findings, base) = (Findings::default(), tree.links[0]);
        self.add_unknown_shapes(&mut findings);
        if let Some(why) = self.link_refusal(base) {
            findings.add(why, self.robot.links[base].name());
        }
        for &link in &tree.links[1..] {
            let is_locked =
                locked.iter().any(|&joint| self.robot.joints[joint].name == self.joint_name(link));
            self.refusals(link, is_locked).for_each(|(why, name)| findings.add(why, name));
            self.add_wrong_motions(link, &mut findings);
        }
        self.add_misplaced_mimics(tree, locked, &mut findings);
        findings.warnings().collect()
    }

    /// Why cuRobo cannot load `count` spheres on these `links`, with these pairs `ignored`.
    pub fn sphere_refusal(
        &self,
        links: &[String],
        count: usize,
        ignored: &Map<String, Value>,
    ) -> Option<String> {
        match self.release {
            CuroboRelease::V0_7 => (count >= MAX_SPHERES)
                .then(|| format!("cuRobo 0.7 holds fewer than {MAX_SPHERES} spheres, and there are {count}")),
            CuroboRelease::V0_8 => (count > 0 && ignores_all(ignored, links)).then(|| {
                "cuRobo cannot load a robot with no pair of links left to test against each other".into()
            }),
        }
    }
}
