//! A robot as a tree of rigid bodies with one screw each, and the motion of one body against another.

use nalgebra::{Isometry3, UnitQuaternion};

use super::path::Segment;
use crate::motion::Screw;
use crate::motion::product::{Chain, Rate, ScrewProduct};
use crate::robot::Robot;
use crate::robot::joints::{JointMotion, axis_angle};
use crate::{Pose, Vector};

/// The body that holds the obstacles, and is the parent of the robot's root.
pub(super) const WORLD: usize = 0;

#[derive(Clone, Debug)]
pub(super) struct Skeleton {
    /// Each comes after its parent.
    pub bodies: Vec<Body>,
    /// For each link, its body and its pose in that.
    pub links: Vec<(usize, Pose)>,
    /// The number of the robot's independent joints.
    pub joints: usize,
    pub has_base: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    pub parent: usize,
    /// Its frame in its parent's, while its joint is at 0.
    origin: Isometry3<f64>,
    /// The length of that offset.
    pub length: f64,
    pub drive: Drive,
}

/// How a body moves in its parent.
#[derive(Clone, Copy, Debug)]
pub(super) enum Drive {
    Fixed,
    /// Along `screw`, by `multiplier * value + offset`, where the value is the pose's `coordinate`.
    Joint {
        screw: Screw,
        coordinate: usize,
        multiplier: f64,
        offset: f64,
    },
    /// By the orientation of a moving base. Three slides before it give the position.
    Orientation,
}

impl Skeleton {
    /// With `has_base`, a pose moves the floating or planar joint that hangs from the root, or else the root.
    pub fn new(robot: &Robot, has_base: bool) -> Self {
        let world = Body::new(WORLD, Isometry3::identity(), Drive::Fixed);
        let mut skeleton =
            Self { bodies: vec![world], links: Vec::new(), joints: robot.joints.len(), has_base };
        let is_base = |link: &crate::robot::Link| {
            let joint = link.parent_joint.as_ref().filter(|joint| robot.links[joint.parent].body == 0);
            joint.and_then(|joint| joint.motion).is_some_and(|motion| motion.is_floating)
        };
        let base = has_base.then(|| robot.links.iter().position(is_base).unwrap_or(0));
        for (index, link) in robot.links.iter().enumerate() {
            let (parent, origin) =
                link.parent_joint.as_ref().map_or((WORLD, Isometry3::identity()), |joint| {
                    let (body, pose) = &skeleton.links[joint.parent];
                    (*body, pose.isometry() * joint.origin)
                });
            if base == Some(index) {
                for k in 0..3 {
                    let screw = Screw { velocity: Vector::ith(k, 1.0), ..Screw::STILL };
                    let drive =
                        Drive::Joint { screw, coordinate: skeleton.joints + k, multiplier: 1.0, offset: 0.0 };
                    let (parent, origin) = if k == 0 {
                        (parent, origin)
                    } else {
                        (skeleton.bodies.len() - 1, Isometry3::identity())
                    };
                    skeleton.bodies.push(Body::new(parent, origin, drive));
                }
                let last = skeleton.bodies.len() - 1;
                skeleton.bodies.push(Body::new(last, Isometry3::identity(), Drive::Orientation));
            } else if let Some(motion) = link.parent_joint.as_ref().and_then(|joint| joint.motion) {
                skeleton.bodies.push(Body::of_joint(parent, origin, motion));
            } else if index == 0 {
                skeleton.bodies.push(Body::new(parent, origin, Drive::Fixed));
            } else {
                skeleton.links.push((parent, Pose::unchecked(origin)));
                continue;
            }
            skeleton.links.push((skeleton.bodies.len() - 1, Pose::identity()));
        }
        skeleton
    }

    /// Whether the root stands still, and so takes the pose that a scene gives it.
    pub fn has_fixed_root(&self) -> bool {
        matches!(self.bodies[1].drive, Drive::Fixed)
    }

    pub fn place_root(&mut self, pose: &Pose) {
        if self.has_fixed_root() {
            self.bodies[1] = Body::new(WORLD, *pose.isometry(), Drive::Fixed);
        }
    }

    /// Visits the bodies whose joints lie between `a` and `b`, from A's end, with whether each is left upward.
    #[inline(always)]
    pub fn walk(&self, [mut a, b]: [usize; 2], mut visit: impl FnMut(usize, bool)) {
        let mut above = b;
        while a != above {
            if a > above {
                visit(a, true);
                a = self.bodies[a].parent;
            } else {
                above = self.bodies[above].parent;
            }
        }
        if above != b {
            self.walk_down(above, b, &mut visit);
        }
    }

    fn walk_down(&self, above: usize, body: usize, visit: &mut impl FnMut(usize, bool)) {
        if body != above {
            self.walk_down(above, self.bodies[body].parent, visit);
            visit(body, false);
        }
    }

    /// Only the joints between two bodies, with the body that both hang from as the world; and those two in it.
    pub fn between(&self, ends: [usize; 2]) -> (Self, [usize; 2]) {
        let mut kept = Vec::new();
        self.walk(ends, |body, _| kept.push(body));
        kept.sort_unstable();
        let renumbered = |body: usize| kept.binary_search(&body).map_or(WORLD, |index| index + 1);
        let bodies = kept
            .iter()
            .map(|&body| Body { parent: renumbered(self.bodies[body].parent), ..self.bodies[body] });
        let bodies = std::iter::once(self.bodies[WORLD]).chain(bodies).collect();
        (Self { bodies, links: Vec::new(), ..*self }, ends.map(renumbered))
    }

    /// Visits the same joints, each with a bound on the speed that it gives at the rate 1, anywhere in `segment`, to
    /// the points within `reach` of A's origin.
    #[inline]
    pub fn levers(
        &self,
        bodies: [usize; 2],
        mut reach: f64,
        segment: &Segment,
        mut visit: impl FnMut(&Body, f64),
    ) {
        self.walk(bodies, |index, is_upward| {
            let body = &self.bodies[index];
            let (screw, middle, rate) = body.joint_at(segment, 0.5);
            let slides = body.slides();
            let length = body.length + if slides { middle.abs() + 0.5 * rate.speed } else { 0.0 };
            let lever = if is_upward { reach } else { reach + length };
            visit(body, if slides { 1.0 } else { screw.angle * lever });
            reach += length;
        });
    }
}

impl Body {
    fn new(parent: usize, origin: Isometry3<f64>, drive: Drive) -> Self {
        Self { parent, origin, length: origin.translation.vector.norm(), drive }
    }

    fn of_joint(parent: usize, origin: Isometry3<f64>, motion: JointMotion) -> Self {
        let JointMotion { axis, is_prismatic, joint, multiplier, offset, .. } = motion;
        let screw = match is_prismatic {
            true => Screw { velocity: axis, ..Screw::STILL },
            false => Screw { axis, angle: 1.0, ..Screw::STILL },
        };
        match joint {
            Some(coordinate) => {
                Self::new(parent, origin, Drive::Joint { screw, coordinate, multiplier, offset })
            }
            None => Self::new(parent, moved(&origin, &screw, offset), Drive::Fixed),
        }
    }

    #[inline(always)]
    pub fn slides(&self) -> bool {
        matches!(self.drive, Drive::Joint { screw, .. } if screw.angle == 0.0)
    }

    /// The screw that moves the body, in its own frame and through its origin; how far it has been followed at
    /// `time`; and at what rate.
    #[inline(always)]
    pub fn joint_at<'a>(&'a self, segment: &'a Segment, time: f64) -> (&'a Screw, f64, Rate) {
        match &self.drive {
            Drive::Fixed => (&Screw::STILL, 0.0, Rate::default()),
            Drive::Orientation => (&segment.turn, time, Rate::steady(1.0)),
            Drive::Joint { screw, coordinate, multiplier, offset } => {
                let (value, Rate { now, speed, acceleration }) = segment.coordinate(*coordinate, time);
                let (now, factor) = (now * multiplier, multiplier.abs());
                let rate = Rate { now, speed: speed * factor, acceleration: acceleration * factor };
                (screw, value * multiplier + offset, rate)
            }
        }
    }

    /// The body's frame in its parent's at `time`, with its screw and the rate.
    #[inline(always)]
    pub fn at<'a>(&'a self, segment: &'a Segment, time: f64) -> (Isometry3<f64>, &'a Screw, Rate) {
        let (screw, value, rate) = self.joint_at(segment, time);
        let pose = match self.drive {
            Drive::Fixed => self.origin,
            Drive::Joint { .. } => moved(&self.origin, screw, value),
            Drive::Orientation => moved(&rotation(segment.orientation), screw, value),
        };
        (pose, screw, rate)
    }
}

fn rotation(rotation: UnitQuaternion<f64>) -> Isometry3<f64> {
    Isometry3 { rotation, translation: Default::default() }
}

/// `origin` after a turn or a slide in its own frame.
#[inline(always)]
fn moved(origin: &Isometry3<f64>, screw: &Screw, value: f64) -> Isometry3<f64> {
    let mut pose = *origin;
    match screw.angle > 0.0 {
        true => pose.rotation *= axis_angle(screw.axis, screw.angle * value),
        false => pose.translation.vector += pose.rotation * screw.velocity * value,
    }
    pose
}

/// The motion of a shape on one body against a shape on another, during a segment of a path.
pub(super) struct RelativeMotion<'a> {
    pub skeleton: &'a Skeleton,
    pub segment: &'a Segment<'a>,
    pub bodies: [usize; 2],
    /// Each shape's pose in its body.
    pub offsets: [&'a Pose; 2],
    pub angular_speed: f64,
}

impl ScrewProduct for RelativeMotion<'_> {
    fn follow(&self, time: f64, chain: &mut Chain) {
        chain.enter(self.offsets[0].isometry());
        self.skeleton.walk(self.bodies, |index, is_upward| {
            let (pose, screw, rate) = self.skeleton.bodies[index].at(self.segment, time);
            if is_upward {
                chain.follow(screw, rate);
                chain.enter(&pose);
            } else {
                chain.enter(&pose.inverse());
                chain.follow(screw, rate.reversed());
            }
        });
        chain.enter(&self.offsets[1].isometry().inverse());
    }

    fn angular_speed(&self) -> f64 {
        self.angular_speed
    }
}
