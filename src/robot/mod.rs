//! Whole robots: spheres that are proven to cover each link (`docs/robots.md`), their files
//! (`docs/robot-files.md`), and a [`Checker`] for poses and paths in a scene (`docs/robot-motion.md`).
//!
//! ```
//! use osculate::robot::{self, Robot, RobotMeasureOptions, RobotOptions, RobotPackOptions};
//!
//! let arm = Robot::read("data/arm/arm.urdf", &RobotOptions::default())?;
//! let model = robot::pack(&arm, &RobotPackOptions { effort: 1, ..RobotPackOptions::default() })?;
//! assert!(robot::measure(&arm, &model, &RobotMeasureOptions::default())?.covers_surface);
//! # Ok::<(), osculate::Error>(())
//! ```

mod checker;
mod files;
mod geometry;
mod joints;
mod kinematics;
mod measure;
mod model;
mod names;
mod pack;
mod pairs;
mod read;
mod rules;
mod scene;
mod semantics;
mod shape;
mod sphere_checker;
mod task;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use checker::{Checker, CheckerOptions, Item, JointPath, RobotContact, RobotDistance};
pub use files::{CuroboRelease, ModelFileOptions, ModelFiles, ModelFormat, WrittenFiles, read_model};
pub use joints::{Joint, NamedPose};
pub use measure::{
    BlockedPair, BlockedPoses, IgnoredPair, KeptTasks, LinkMeasures, PoseVerdict, RobotMeasureOptions,
    RobotMeasures, measure,
};
#[doc(hidden)]
pub use model::uncovered_surface;
pub use model::{SphereModel, grow_to_cover};
pub use pack::{RobotPackOptions, pack};
pub use read::{Mount, RobotOptions, UpAxis};
pub use scene::{Scene, SceneObject};
pub use semantics::IgnoreReason;
pub use shape::CollisionShape;
pub use task::Task;

use self::files::xml::Xml;
use self::geometry::LinkGeometry;
use self::joints::ParentJoint;
use self::semantics::{Ignored, Semantics};
use crate::{Mesh, Pose};

/// The most poses that may be sampled.
pub const MAX_POSES: usize = 1_000_000;

/// A tree of links with their shapes, and what an SRDF says of it. Lengths are metres.
#[derive(Debug)]
pub struct Robot {
    name: String,
    urdf: Xml,
    links: Vec<Link>,
    joints: Vec<Joint>,
    semantics: Semantics,
    mount: Option<Mount>,
    files: Vec<PathBuf>,
    /// Whether the URDF names a mesh by a path that depends on the URDF's folder.
    has_relative_paths: bool,
    warnings: Vec<String>,
    /// The pairs that are adjacent or always meet, and those that never do.
    allowed: OnceLock<Ignored>,
    never: OnceLock<Ignored>,
}

/// One link of a [`Robot`].
#[derive(Debug)]
pub struct Link {
    name: String,
    parent_joint: Option<ParentJoint>,
    /// The link nearest the root that this one is fixed to, or itself. Links with the same one form a rigid body.
    body: usize,
    /// What is to be covered.
    geometry: Option<LinkGeometry>,
    /// The shapes for self-collision tests, including what the mounting plane exempts from the cover.
    collision_mesh: Option<Arc<Mesh>>,
    /// The same as they truly are, each with its pose. All the meshes are joined in one.
    shapes: Vec<(CollisionShape, Pose)>,
    /// Whether the URDF gives it shapes, and none of them is to be covered.
    is_left_out: bool,
}

impl Robot {
    /// The name in the URDF.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The links: the root first, and each after its parent.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The joints that move by themselves, in the order in which a pose lists their values.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The SRDF's poses that set a joint that moves.
    pub fn named_poses(&self) -> &[NamedPose] {
        &self.semantics.poses
    }

    /// Every file that was read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    /// What looked wrong in the files, and did not stop the reading.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn link_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.links.iter().map(Link::name)
    }

    fn find_link(&self, name: &str) -> crate::Result<usize> {
        names::find("link", name, self.link_names())
    }

    /// The links that have something to cover.
    fn links_to_cover(&self) -> impl Iterator<Item = (usize, &LinkGeometry)> + Clone {
        self.links.iter().enumerate().filter_map(|(index, link)| Some((index, link.geometry.as_ref()?)))
    }

    /// The links that move as one with `link`, itself included.
    fn fixed_to(&self, link: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.links.len()).filter(move |&other| self.links[other].body == self.links[link].body)
    }
}

impl Link {
    /// The name in the URDF.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// All its shapes in its frame, if it has any to cover. Round ones are finely faceted.
    pub fn mesh(&self) -> Option<&Mesh> {
        self.geometry.as_ref().map(|geometry| &*geometry.outline)
    }
}
