//! The poses that a robot's spheres should leave free.

use super::{Checker, CheckerOptions, Robot, Scene};
use crate::{Error, Progress, Result};

/// Poses of a robot in one scene, such as the start and the goal of a planning problem.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Task {
    /// The obstacles, if there are any.
    pub scene: Scene,
    /// Each has a value for each of the robot's [`joints`](Robot::joints).
    pub poses: Vec<Vec<f64>>,
}

impl Task {
    /// The `poses` in `scene`.
    pub fn new(scene: Scene, poses: Vec<Vec<f64>>) -> Self {
        Self { scene, poses }
    }
}

/// Tasks, and the scene of the random and the named poses, each with its exact checker if it needs one.
pub(super) struct Surroundings<'a> {
    pub scene: Option<Checker>,
    pub tasks: Vec<(&'a Task, Option<Checker>)>,
}

impl<'a> Surroundings<'a> {
    pub fn new(robot: &Robot, scene: &Scene, tasks: &'a [Task], progress: &Progress) -> Result<Self> {
        // The robot's own shapes are prepared once, and not at all if no scene changes anything.
        let mut last: Option<Checker> = None;
        let mut checker_of = |scene: &Scene| {
            match &mut last {
                _ if scene.objects.is_empty() && scene.allowed.is_empty() => return Ok(None),
                Some(checker) => checker.set_scene(scene)?,
                None => last = Some(Checker::new(robot, scene, &CheckerOptions::default())?),
            }
            Ok(last.clone())
        };
        let scene = checker_of(scene)?;
        let prepare = |(index, task): (usize, &'a Task)| {
            progress.report("preparing the scenes", index, tasks.len())?;
            let of_task = |cause| Error::Invalid(format!("task {index}: {cause}"));
            task.poses.iter().try_for_each(|pose| robot.link_poses(pose).map(drop)).map_err(of_task)?;
            Ok((task, checker_of(&task.scene).map_err(of_task)?))
        };
        Ok(Self { scene, tasks: tasks.iter().enumerate().map(prepare).collect::<Result<_>>()? })
    }

    /// Every pose of every task, in order.
    pub fn task_poses(&self) -> impl Iterator<Item = (&[f64], Option<&Checker>)> {
        self.tasks
            .iter()
            .flat_map(|(task, scene)| task.poses.iter().map(move |pose| (&pose[..], scene.as_ref())))
    }
}
