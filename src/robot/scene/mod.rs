//! The obstacles around a robot, and the objects that it holds.

mod json;
mod messages;
mod moveit;

use std::path::Path;

use super::CollisionShape;
use super::files::text::Text;
use crate::{Pose, Result};

/// What a [`Checker`](super::Checker) tests a robot against. Start from [`Scene::default`] or [`Scene::read`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// The obstacles and the attached objects.
    pub objects: Vec<SceneObject>,
    /// Pairs of links or objects that are not tested, by name. `*` stands for anything.
    #[doc(alias = "allowed_collision_matrix")]
    pub allowed: Vec<[String; 2]>,
    /// Where the robot's root link stands.
    pub base: Pose,
    /// What looked wrong in the file that it came from.
    pub warnings: Vec<String>,
}

/// An obstacle, or something that a link holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneObject {
    /// A name that no other object and no link has.
    pub name: String,
    /// Its frame: in the scene, or in that of its `link` or its `frame`.
    pub pose: Pose,
    /// Its shapes, each with a pose in its frame.
    pub shapes: Vec<(CollisionShape, Pose)>,
    /// The link that it moves with. It is not tested against that link, nor those fixed to it.
    pub link: Option<String>,
    /// For an obstacle: a link that is fixed to the root, in whose frame it is given.
    pub frame: Option<String>,
}

impl SceneObject {
    /// An obstacle of one shape.
    pub fn new(name: impl Into<String>, shape: CollisionShape, pose: Pose) -> Self {
        Self { name: name.into(), pose, shapes: vec![(shape, Pose::identity())], link: None, frame: None }
    }

    /// The same object, held by `link`. Its pose is then in that link's frame.
    pub fn attached_to(self, link: impl Into<String>) -> Self {
        Self { link: Some(link.into()), ..self }
    }
}

impl Scene {
    /// Reads a `.json` file as our own format, and any other as a MoveIt planning scene in YAML.
    /// `docs/robot-motion.md` describes both.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let file = Text::read(path.as_ref())?;
        let is_json = file.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        if is_json { json::read(&file) } else { moveit::read(&file) }
    }
}
