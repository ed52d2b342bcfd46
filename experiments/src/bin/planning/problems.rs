//! Planning problems: MotionBenchMaker's (Chamzas et al. 2022), or random ones in a scene.

use std::path::{Path, PathBuf};

use osculate::robot::{Checker, JointPath, Robot, Scene};
use osculate_experiments::Result;
use rand::Rng;
use serde::Deserialize;

use crate::rrt::random_pose;

/// The random pairs of poses that are tried for each problem.
const TRIES: usize = 10_000;

pub struct Problem {
    pub name: String,
    pub scene: Scene,
    /// The start and the goal.
    pub ends: [Vec<f64>; 2],
    /// Where the planner samples. A joint that the goal does not name stays at its start.
    pub limits: Vec<[f64; 2]>,
}

/// The parts of MoveIt's `MotionPlanRequest` that state a problem.
#[derive(Deserialize)]
struct Request {
    start_state: RobotState,
    goal_constraints: Vec<Constraints>,
}

#[derive(Deserialize)]
struct RobotState {
    joint_state: JointState,
}

#[derive(Deserialize)]
struct JointState {
    name: Vec<String>,
    position: Vec<f64>,
}

#[derive(Deserialize)]
struct Constraints {
    #[serde(default)]
    joint_constraints: Vec<JointConstraint>,
}

#[derive(Deserialize)]
struct JointConstraint {
    joint_name: String,
    position: f64,
}

/// The scenes that `source` stands for: itself, or the files `scene*.yaml` in and below a folder.
pub fn scene_files(source: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(source).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy();
        let is_scene = entry.depth() == 0 || name.starts_with("scene") && name.ends_with(".yaml");
        files.extend((is_scene && entry.file_type().is_file()).then(|| entry.into_path()));
    }
    if files.is_empty() {
        Err(format!("{} holds no scene*.yaml", source.display()).into())
    } else {
        Ok(files)
    }
}

/// The problem in the request beside the scene `file`. If there is none, `count` random ones.
pub fn read(file: &Path, robot: &Robot, count: usize, rng: &mut impl Rng) -> Result<Vec<Problem>> {
    let (scene, name) = (without_still_pairs(Scene::read(file)?, robot)?, file.display().to_string());
    let number = file.file_name().and_then(|name| name.to_str()?.strip_prefix("scene"));
    let request = number.map(|number| file.with_file_name(format!("request{number}")));
    if let Some(request) = request.filter(|request| request.is_file()) {
        let read = requested(&request, robot).map_err(|error| format!("{}: {error}", request.display()));
        let (ends, limits) = read?;
        return Ok(vec![Problem { name, scene, ends, limits }]);
    }
    let checker = Checker::new(robot, &scene, &Default::default())?;
    let limits = Vec::from_iter(robot.joints().iter().map(|joint| joint.limits));
    let problem = |number| {
        let ends = blocked_pair(&checker, &limits, rng)?;
        Ok(Problem { name: format!("{name} {number}"), scene: scene.clone(), ends, limits: limits.clone() })
    };
    (0..count).map(problem).collect()
}

/// No plan can part an obstacle from a link that does not move, such as a table from the spheres around a base.
fn without_still_pairs(mut scene: Scene, robot: &Robot) -> Result<Scene> {
    let rest = robot.joint_values("")?;
    for (index, link) in robot.links().iter().enumerate() {
        if robot.jacobian(&rest, index)?.iter().all(|&rate| rate == 0.0) {
            let obstacles = scene.objects.iter().filter(|object| object.link.is_none());
            scene.allowed.extend(obstacles.map(|object| [link.name().into(), object.name.clone()]));
        }
    }
    Ok(scene)
}

/// Two free poses whose straight edge is not.
fn blocked_pair(checker: &Checker, limits: &[[f64; 2]], rng: &mut impl Rng) -> Result<[Vec<f64>; 2]> {
    for _ in 0..TRIES {
        let [from, to] = [(); 2].map(|()| random_pose(limits, rng));
        let are_free = checker.collide(&from)?.is_none() && checker.collide(&to)?.is_none();
        if are_free && !checker.is_free(&JointPath::edge(&from, &to), &Default::default())? {
            return Ok([from, to]);
        }
    }
    Err(format!("none of {TRIES} random pairs of poses is free with an obstacle between them").into())
}

type EndsAndLimits = ([Vec<f64>; 2], Vec<[f64; 2]>);

fn requested(file: &Path, robot: &Robot) -> Result<EndsAndLimits> {
    let request: Request = serde_saphyr::from_reader(std::fs::File::open(file)?)?;
    let find = |name: &str| robot.joints().iter().position(|joint| joint.name == name);
    let (mut start, state) = (robot.joint_values("")?, request.start_state.joint_state);
    // The state lists every joint, also those that this URDF fixes.
    for (name, value) in state.name.iter().zip(state.position) {
        if let Some(joint) = find(name) {
            start[joint] = value;
        }
    }
    let (mut goal, mut limits) = (start.clone(), Vec::from_iter(start.iter().map(|&value| [value; 2])));
    let wanted = request.goal_constraints.first().map(|first| &first.joint_constraints);
    for JointConstraint { joint_name, position } in
        wanted.filter(|wanted| !wanted.is_empty()).ok_or("the goal has no joint_constraints")?
    {
        let joint =
            find(joint_name).ok_or_else(|| format!("the robot has no moving joint `{joint_name}`"))?;
        (goal[joint], limits[joint]) = (*position, robot.joints()[joint].limits);
    }
    Ok(([start, goal], limits))
}
