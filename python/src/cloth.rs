//! Cloth.

use std::sync::{Arc, Mutex, PoisonError};

use numpy::PyReadonlyArrayDyn;
use osculate::cloth::{self, CheckOptions, Positions, StepOptions, SweepOptions};
use osculate::{Point, Progress, Result};
use pyo3::prelude::*;
use serde::Serialize;

use crate::convert::{Floats, Object, exception, from_plain, points, to_plain};
use crate::mesh::Mesh;
use crate::work::run;

/// The cloth's vertices, then each obstacle's if they have moved.
struct Frame(Vec<Vec<Point>>);

impl Frame {
    fn new(arrays: &[Floats<'_>]) -> PyResult<Self> {
        arrays.iter().map(points).collect::<PyResult<_>>().map(Self)
    }

    fn positions(&self) -> Positions<'_> {
        let mut objects = self.0.iter().map(Vec::as_slice);
        Positions { cloth: objects.next().unwrap_or_default(), obstacles: objects.collect() }
    }
}

#[pyclass(frozen)]
pub struct Cloth(Arc<Shared>);

struct Shared {
    fresh: cloth::Cloth,
    /// The one with the last call's hierarchies. A call takes it out, so that no lock is held while it works.
    warm: Mutex<Option<cloth::Cloth>>,
}

impl Cloth {
    fn ask<'py, T: Serialize + Send + 'static>(
        &self,
        py: Python<'py>,
        query: impl FnOnce(&mut cloth::Cloth, Progress) -> Result<T> + Send + 'static,
    ) -> PyResult<Object<'py>> {
        let shared = self.0.clone();
        let answer = run(py, move |progress| {
            let warm = || shared.warm.lock().unwrap_or_else(PoisonError::into_inner);
            let taken = warm().take();
            let mut cloth = taken.unwrap_or_else(|| shared.fresh.clone());
            let answer = query(&mut cloth, progress)?;
            *warm() = Some(cloth);
            Ok(answer)
        });
        to_plain(py, &answer?)
    }
}

#[pymethods]
impl Cloth {
    #[new]
    fn new(mesh: Mesh, obstacles: Vec<Mesh>) -> PyResult<Self> {
        let obstacles: Vec<_> = obstacles.iter().map(|obstacle| (*obstacle.0).clone()).collect();
        let fresh = cloth::Cloth::new(&mesh.0, &obstacles).map_err(exception)?;
        Ok(Self(Arc::new(Shared { fresh, warm: Mutex::default() })))
    }

    fn check<'py>(
        &self,
        py: Python<'py>,
        at: Vec<Floats<'_>>,
        options: &Object<'_>,
    ) -> PyResult<Object<'py>> {
        let (at, options) = (Frame::new(&at)?, from_plain(options)?);
        self.ask(py, move |cloth, progress| {
            cloth.check(at.positions(), &CheckOptions { progress, ..options })
        })
    }

    fn sweep<'py>(
        &self,
        py: Python<'py>,
        start: Vec<Floats<'_>>,
        end: Vec<Floats<'_>>,
        options: &Object<'_>,
    ) -> PyResult<Object<'py>> {
        let (start, end, options) = (Frame::new(&start)?, Frame::new(&end)?, from_plain(options)?);
        self.ask(py, move |cloth, progress| {
            cloth.sweep(start.positions(), end.positions(), &SweepOptions { progress, ..options })
        })
    }

    fn safe_step<'py>(
        &self,
        py: Python<'py>,
        start: Vec<Floats<'_>>,
        end: Vec<Floats<'_>>,
        options: &Object<'_>,
    ) -> PyResult<Object<'py>> {
        let (start, end, options) = (Frame::new(&start)?, Frame::new(&end)?, from_plain(options)?);
        self.ask(py, move |cloth, progress| {
            cloth.safe_step(start.positions(), end.positions(), &StepOptions { progress, ..options })
        })
    }
}

#[pyfunction]
pub fn weld(py: Python<'_>, mesh: Mesh) -> PyResult<Mesh> {
    run(py, move |_| cloth::weld(&mesh.0)).map(|mesh| Mesh(Arc::new(mesh)))
}

#[pyfunction]
pub fn front_facing<'py>(
    py: Python<'py>,
    mesh: Mesh,
    faces: PyReadonlyArrayDyn<'_, u32>,
) -> PyResult<Object<'py>> {
    let faces = faces.as_slice()?.to_vec();
    to_plain(py, &run(py, move |_| cloth::front_facing(&mesh.0, &faces))?)
}
