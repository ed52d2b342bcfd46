//! Robots. A model of spheres crosses to Python as a plain dict.

use std::path::PathBuf;
use std::sync::Arc;

use osculate::robot::{
    self, ModelFiles, RobotMeasureOptions, RobotOptions, RobotPackOptions, Scene, SphereModel, Task,
};
use pyo3::prelude::*;

use crate::convert::{Floats, Object, exception, flat, from_plain, to_plain};
use crate::mesh::Mesh;
use crate::motion::matrices;
use crate::scene::{SceneOf, scene};
use crate::work::run;

/// The scene of the random poses, and each task's scene and poses.
type PosesIn<'py> = (SceneOf<Floats<'py>>, Vec<(SceneOf<Floats<'py>>, Vec<Vec<f64>>)>);

fn tasks((own, tasks): PosesIn<'_>) -> PyResult<(Scene, Vec<Task>)> {
    let tasks = tasks.into_iter().map(|(given, poses)| Ok(Task::new(scene(given)?, poses)));
    Ok((scene(own)?, tasks.collect::<PyResult<_>>()?))
}

#[pyclass(frozen)]
pub struct Robot(pub Arc<robot::Robot>);

#[pymethods]
impl Robot {
    #[new]
    fn new(py: Python<'_>, path: PathBuf, options: &Object<'_>) -> PyResult<Self> {
        let options = from_plain(options)?;
        let robot = run(py, move |progress| robot::Robot::read(path, &RobotOptions { progress, ..options }))?;
        Ok(Self(Arc::new(robot)))
    }

    /// The name, the links' names, the joints, the named poses and the warnings.
    fn describe<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let (robot, links) = (&self.0, Vec::from_iter(self.0.links().iter().map(robot::Link::name)));
        to_plain(py, &(robot.name(), links, robot.joints(), robot.named_poses(), robot.warnings()))
    }

    fn meshes(&self) -> Vec<Option<Mesh>> {
        self.0.links().iter().map(|link| link.mesh().map(|mesh| Mesh(Arc::new(mesh.clone())))).collect()
    }

    fn link_poses<'py>(&self, py: Python<'py>, values: Floats<'_>) -> PyResult<Object<'py>> {
        Ok(matrices(py, self.0.link_poses(values.as_slice()?).map_err(exception)?))
    }

    /// Column by column.
    fn jacobian<'py>(&self, py: Python<'py>, values: Floats<'_>, link: usize) -> PyResult<Object<'py>> {
        Ok(flat(py, self.0.jacobian(values.as_slice()?, link).map_err(exception)?.iter().copied()))
    }

    fn pack<'py>(&self, py: Python<'py>, options: &Object<'_>, poses: PosesIn<'_>) -> PyResult<Object<'py>> {
        let has_budget = options.contains("budget")?;
        let (mut options, (scene, keep_free)): (RobotPackOptions, _) = (from_plain(options)?, tasks(poses)?);
        let robot = self.0.clone();
        if options.max_blocked.is_some() && !has_budget {
            options.budget = options.default_limit(&robot);
        }
        let work =
            move |progress| robot::pack(&robot, &RobotPackOptions { scene, keep_free, progress, ..options });
        to_plain(py, &run(py, work)?)
    }

    fn measure<'py>(
        &self,
        py: Python<'py>,
        model: &Object<'_>,
        options: &Object<'_>,
        poses: PosesIn<'_>,
    ) -> PyResult<Object<'py>> {
        let (robot, model, options) = (self.0.clone(), from_plain(model)?, from_plain(options)?);
        let (scene, keep_free) = tasks(poses)?;
        let work = move |progress| {
            robot::measure(&robot, &model, &RobotMeasureOptions { scene, keep_free, progress, ..options })
        };
        to_plain(py, &run(py, work)?)
    }

    fn grow_to_cover<'py>(&self, py: Python<'py>, model: &Object<'_>) -> PyResult<Object<'py>> {
        let (robot, model): (_, SphereModel) = (self.0.clone(), from_plain(model)?);
        to_plain(py, &run(py, move |progress| robot::grow_to_cover(&robot, &model, &progress))?)
    }

    /// Gives the files written, and the warnings.
    fn write(
        &self,
        py: Python<'_>,
        paths: Vec<PathBuf>,
        model: &Object<'_>,
        options: &Object<'_>,
    ) -> PyResult<(Vec<PathBuf>, Vec<String>)> {
        let (robot, model, options) = (self.0.clone(), from_plain(model)?, from_plain(options)?);
        let written = run(py, move |_| ModelFiles::new(&robot, &paths, &options)?.write(&model))?;
        Ok((written.paths, written.warnings))
    }
}

#[pyfunction]
pub fn read_model(py: Python<'_>, path: PathBuf) -> PyResult<Object<'_>> {
    to_plain(py, &run(py, move |_| robot::read_model(path))?)
}
