//! A robot in a scene. Poses come as arrays of shape (cases, values), and paths of (cases, poses, values).

use std::sync::{Arc, Mutex, PoisonError};

use numpy::{PyArrayMethods, PyUntypedArrayMethods};
use osculate::Result;
use osculate::continuous::SweepOptions;
use osculate::robot::{self, CheckerOptions, Item, Joint, JointPath, RobotContact};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::convert::{Floats, Object, exception, flat, warn};
use crate::motion::matrices;
use crate::robot::Robot;
use crate::scene::{ObjectOf, SceneOf, object, one_pose, scene, to_python};
use crate::work::{each, run};

/// A query takes the checker as it is at that moment, so a change never disturbs one that is under way.
#[pyclass(frozen)]
pub struct Checker {
    robot: Arc<robot::Robot>,
    current: Mutex<Arc<robot::Checker>>,
    /// Held during a change, so that none is lost to another.
    changing: Mutex<()>,
}

/// The poses, their velocities, and whether they are joined by the natural spline.
type PathsIn<'py> = (Floats<'py>, Option<Floats<'py>>, bool);
/// The tolerance and the clearance.
type Margins = (Option<f64>, f64);

#[pymethods]
impl Checker {
    #[new]
    fn new(py: Python<'_>, robot: &Robot, given: SceneOf<Floats<'_>>, moving_base: bool) -> PyResult<Self> {
        let (own, scene) = (robot.0.clone(), scene(given)?);
        let options = CheckerOptions { moving_base, ..Default::default() };
        let checker = run(py, move |_| robot::Checker::new(&own, &scene, &options))?;
        warn(py, checker.warnings())?;
        Ok(Self { robot: robot.0.clone(), current: Mutex::new(checker.into()), changing: Mutex::new(()) })
    }

    fn rest<'py>(&self, py: Python<'py>) -> Object<'py> {
        flat(py, self.now().rest())
    }

    fn scene<'py>(&self, py: Python<'py>) -> PyResult<SceneOf<Object<'py>>> {
        to_python(py, self.now().scene())
    }

    fn set_scene(&self, py: Python<'_>, given: SceneOf<Floats<'_>>) -> PyResult<()> {
        let scene = scene(given)?;
        self.change(py, move |checker| checker.set_scene(&scene))
    }

    fn add(&self, py: Python<'_>, given: ObjectOf<Floats<'_>>) -> PyResult<()> {
        let object = object(given)?;
        self.change(py, |checker| checker.add(object))
    }

    fn move_object(&self, py: Python<'_>, name: String, pose: Floats<'_>) -> PyResult<()> {
        let pose = one_pose(&pose)?;
        self.change(py, move |checker| checker.move_object(&name, pose))
    }

    fn remove(&self, py: Python<'_>, name: String) -> PyResult<()> {
        self.change(py, move |checker| checker.remove(&name))
    }

    fn allow(&self, py: Python<'_>, a: String, b: String) -> PyResult<()> {
        self.change(py, move |checker| checker.allow(&a, &b))
    }

    fn collide<'py>(&self, py: Python<'py>, poses: Floats<'_>) -> PyResult<Object<'py>> {
        Ok(flat(py, self.answer(py, &poses, |checker, _, pose| Ok(checker.collide(pose)?.is_some()))?))
    }

    fn collisions(&self, py: Python<'_>, poses: Floats<'_>) -> PyResult<Vec<Vec<(String, String)>>> {
        self.answer(py, &poses, |checker, _, pose| {
            checker.collisions(pose)?.into_iter().map(|pair| names(checker, pair)).collect()
        })
    }

    /// For each pose the names, and a row of the distance, the two points and the gradient.
    fn distance<'py>(
        &self,
        py: Python<'py>,
        poses: Floats<'_>,
        gradient_length: usize,
    ) -> PyResult<(Vec<(String, String)>, Object<'py>)> {
        let found = self.answer(py, &poses, move |checker, _, pose| {
            let mut row = vec![0.0; 7 + gradient_length];
            let Some(nearest) = checker.distance(pose)? else {
                row[0] = f64::INFINITY;
                row[1..7].fill(f64::NAN);
                return Ok((Default::default(), row));
            };
            row[0] = nearest.distance;
            row[1..7].copy_from_slice(nearest.points.map(<[f64; 3]>::from).as_flattened());
            checker.gradient(pose, &nearest, &mut row[7..])?;
            Ok((names(checker, nearest.pair)?, row))
        })?;
        let (names, rows): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        Ok((names, flat(py, rows.concat())))
    }

    /// For each contact: the names, and a row of the time, the distance, the tolerance, the points and the pose.
    #[expect(clippy::type_complexity)]
    fn sweep(
        &self,
        py: Python<'_>,
        paths: PathsIn<'_>,
        margins: Margins,
    ) -> PyResult<Vec<Option<((String, String), Vec<f64>)>>> {
        self.along(py, &paths, margins, |checker, path, options| {
            let described = |RobotContact { time, pair, points, distance, tolerance, .. }| {
                let (points, pose) = (points.map(<[f64; 3]>::from), checker.pose_on(path, time)?);
                Ok((
                    names(checker, pair)?,
                    [&[time, distance, tolerance], points.as_flattened(), &pose].concat(),
                ))
            };
            checker.sweep(path, options)?.map(described).transpose()
        })
    }

    fn is_free<'py>(&self, py: Python<'py>, paths: PathsIn<'_>, margins: Margins) -> PyResult<Object<'py>> {
        Ok(flat(
            py,
            self.along(py, &paths, margins, |checker, path, options| checker.is_free(path, options))?,
        ))
    }

    fn link_poses<'py>(&self, py: Python<'py>, poses: Floats<'_>) -> PyResult<Object<'py>> {
        Ok(matrices(py, self.answer(py, &poses, |checker, _, pose| checker.link_poses(pose))?.concat()))
    }
}

impl Checker {
    fn now(&self) -> Arc<robot::Checker> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Changes a copy, which then takes the place of the checker. Warns of what is new.
    fn change(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut robot::Checker) -> Result<()> + Send + 'static,
    ) -> PyResult<()> {
        let turn = self.changing.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        let old = self.now();
        let mut new = robot::Checker::clone(&old);
        let new = run(py, move |_| change(&mut new).map(|()| new))?;
        let warnings = new.warnings().iter().filter(|warning| !old.warnings().contains(warning));
        let warnings = Vec::from_iter(warnings.cloned());
        *self.current.lock().unwrap_or_else(PoisonError::into_inner) = new.into();
        drop(turn);
        warn(py, &warnings)
    }

    /// Asks `query` with the index and the numbers of each of the `cases`. A lone pose or edge takes less time than
    /// it would to hand it to another thread.
    fn answer<T: Send + 'static>(
        &self,
        py: Python<'_>,
        cases: &Floats<'_>,
        query: impl Fn(&robot::Checker, usize, &[f64]) -> Result<T> + Send + Sync + 'static,
    ) -> PyResult<Vec<T>> {
        let (checker, count, numbers) = (self.now(), cases.shape()[0], cases.as_slice()?.to_vec());
        let past_limits = cases.as_slice()?.chunks(checker.width().max(1)).find_map(|pose| {
            self.robot.joints().iter().zip(pose).find(|(joint, value)| !joint.admits(**value))
        });
        let answers = if count == 1 && numbers.len() <= 2 * checker.width() {
            vec![py.detach(|| query(&checker, 0, &numbers)).map_err(exception)?]
        } else {
            let length = numbers.len() / count.max(1);
            run(py, move |progress| {
                each(count, &progress, |case| query(&checker, case, &numbers[case * length..][..length]))
            })?
        };
        if let Some((Joint { name, limits: [low, high], .. }, _)) = past_limits {
            warn(py, &[format!("a pose takes `{name}` outside its limits of {low} to {high}")])?;
        }
        Ok(answers)
    }

    fn along<T: Send + 'static>(
        &self,
        py: Python<'_>,
        (poses, velocities, is_spline): &PathsIn<'_>,
        (tolerance, clearance): Margins,
        query: fn(&robot::Checker, &JointPath<'_>, &SweepOptions) -> Result<T>,
    ) -> PyResult<Vec<T>> {
        let velocities = velocities.as_ref().map(|array| array.to_vec()).transpose()?;
        let (options, is_spline) = (SweepOptions { tolerance, clearance, ..Default::default() }, *is_spline);
        self.answer(py, poses, move |checker, case, poses| {
            let path = match &velocities {
                Some(all) => {
                    JointPath::cubic(poses, &all[case * poses.len()..][..poses.len()], checker.width())
                }
                None if is_spline => JointPath::spline(poses, checker.width()),
                None => JointPath::straight(poses, checker.width()),
            };
            query(checker, &path?, &options)
        })
    }
}

fn names(checker: &robot::Checker, pair: [Item; 2]) -> Result<(String, String)> {
    Ok(checker.names(pair)?.map(str::to_owned).into())
}
