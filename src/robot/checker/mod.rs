//! Collision checks of a whole robot, with itself and a scene. See `docs/robot-motion.md`.
//!
//! From the bottom up: [`form`] makes each shape a mesh with a radius, in a convex [`hull`], and [`encounter`] answers for two of them.
//! [`path`], [`skeleton`] and [`stride`] give the motion of the bodies, and [`group`] and [`assembly`] find the pairs of shapes
//! worth asking about. [`sweep`] does so along a path, and [`never`] over the whole range of the joints.

mod assembly;
mod encounter;
mod form;
mod group;
mod hull;
mod never;
mod obstacles;
mod path;
mod queries;
mod results;
mod setup;
mod skeleton;
mod stride;
mod sweep;

use std::sync::Arc;

pub(super) use never::never_meeting;
pub(super) use obstacles::ObjectShape;
pub use path::JointPath;
pub use results::{Item, RobotContact, RobotDistance};
use serde::{Deserialize, Serialize};

use self::assembly::Assembly;
use self::setup::{ObjectForms, RobotPart};
use super::{Robot, Scene, SceneObject};
use crate::{Error, Pose, Result};

/// How a [`Checker`] takes poses.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckerOptions {
    /// Each pose ends in seven more values, `x, y, z, qx, qy, qz, qw`. They place a floating or planar joint that
    /// hangs from the root, in that joint's origin; or, if there is none, the root in the scene.
    pub moving_base: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

/// A robot in a scene, ready for many queries from many threads.
///
/// Answers are those of the true shapes, containment included. Every link is tested against every object, and
/// against the other links, unless the SRDF disables the pair or it is [`Adjacent` or `Always`](super::IgnoreReason).
///
/// ```
/// use osculate::continuous::SweepOptions;
/// use osculate::robot::{Checker, CheckerOptions, JointPath, Robot, RobotOptions, Scene, SceneObject, CollisionShape};
///
/// let arm = Robot::read("data/arm/arm.urdf", &RobotOptions::default())?;
/// let mut checker = Checker::new(&arm, &Scene::default(), &CheckerOptions::default())?;
/// let (from, to) = (arm.joint_values("lift=1,turn=-1")?, arm.joint_values("lift=1,turn=1")?);
/// assert!(checker.is_free(&JointPath::edge(&from, &to), &SweepOptions::default())?);
///
/// let wire = CollisionShape::Cylinder { radius: 0.0005, length: 3.0 };
/// checker.add(SceneObject::new("wire", wire, "0.3,0,0".parse()?))?;
/// assert_eq!([checker.collide(&from)?, checker.collide(&to)?], [None, None]);
/// let contact = checker.sweep(&JointPath::edge(&from, &to), &SweepOptions::default())?.unwrap();
/// assert!(contact.time < 0.5 && checker.names(contact.pair)?[1] == "wire");
/// # Ok::<(), osculate::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("collision_checker", "motion_validator", "planning_scene"))]
pub struct Checker {
    robot: Arc<RobotPart>,
    scene: Scene,
    /// For each of the scene's objects.
    forms: Vec<ObjectForms>,
    /// For each of them, its body and its pose in that.
    mounts: Vec<(usize, Pose)>,
    assembly: Assembly,
    warnings: Vec<String>,
}

impl Checker {
    /// Prepares the shapes of the robot and the scene. It keeps no borrow of either.
    pub fn new(robot: &Robot, scene: &Scene, options: &CheckerOptions) -> Result<Self> {
        Self::assemble(
            RobotPart::new(robot, options)?.into(),
            scene.clone(),
            setup::object_forms(&scene.objects)?,
        )
    }

    /// The scene as it now is.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// What the scene says that does not fit the robot, and was passed over.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Replaces the scene. Like the other changes, it keeps what was prepared for the robot, and changes nothing
    /// if it fails.
    pub fn set_scene(&mut self, scene: &Scene) -> Result<()> {
        *self = Self::assemble(self.robot.clone(), scene.clone(), setup::object_forms(&scene.objects)?)?;
        Ok(())
    }

    /// Adds an object, whose name must be new.
    pub fn add(&mut self, object: SceneObject) -> Result<()> {
        let new = setup::object_forms(std::slice::from_ref(&object))?;
        self.change(|scene, forms| {
            scene.objects.push(object);
            forms.extend(new);
        })
    }

    /// Gives an object another pose.
    pub fn move_object(&mut self, name: &str, pose: Pose) -> Result<()> {
        let index = self.find_object(name)?;
        self.change(|scene, _| scene.objects[index].pose = pose)
    }

    /// Removes an object, and its allowed pairs. Those after it move up by one index.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        let index = self.find_object(name)?;
        self.change(|scene, forms| {
            scene.objects.remove(index);
            scene.allowed.retain(|pair| pair.iter().all(|other| other != name));
            forms.remove(index);
        })
    }

    /// Stops testing two links or objects against each other, as for a grasp. `*` stands for anything.
    pub fn allow(&mut self, a: &str, b: &str) -> Result<()> {
        for name in [a, b] {
            if name != "*" && self.robot.link_names.iter().all(|link| link != name) {
                self.find_object(name)?;
            }
        }
        self.change(|scene, _| scene.allowed.push([a.into(), b.into()]))
    }

    /// The names of a pair. It fails for an item that this checker lacks, such as the last object after a removal.
    pub fn names(&self, pair: [Item; 2]) -> Result<[&str; 2]> {
        let name = |item| match item {
            Item::Link(link) => self.robot.link_names.get(link),
            Item::Object(object) => self.scene.objects.get(object).map(|object| &object.name),
        };
        match pair.map(name) {
            [Some(a), Some(b)] => Ok([a, b]),
            _ => Err(Error::Invalid(format!("the pair {pair:?} names an item that this checker lacks"))),
        }
    }

    /// The number of values in a pose: one for each of the robot's [`joints`](Robot::joints), and seven for a
    /// moving base.
    #[doc(alias = "dof")]
    pub fn width(&self) -> usize {
        self.assembly.skeleton.joints + if self.assembly.skeleton.has_base { 7 } else { 0 }
    }

    /// The pose with each joint at 0, or at the limit that is nearest to it, and a moving base where the scene
    /// has it.
    pub fn rest(&self) -> Vec<f64> {
        let base = if self.assembly.skeleton.has_fixed_root() { Pose::identity() } else { self.scene.base };
        self.robot.rest.iter().copied().chain(<[f64; 7]>::from(base)).take(self.width()).collect()
    }

    fn change(&mut self, change: impl FnOnce(&mut Scene, &mut Vec<ObjectForms>)) -> Result<()> {
        let (mut scene, mut forms) = (self.scene.clone(), self.forms.clone());
        change(&mut scene, &mut forms);
        *self = Self::assemble(self.robot.clone(), scene, forms)?;
        Ok(())
    }

    fn find_object(&self, name: &str) -> Result<usize> {
        let found = self.scene.objects.iter().position(|object| object.name == name);
        found.ok_or_else(|| Error::Invalid(format!("the scene has no object `{name}`")))
    }
}
