//! Cloth.

mod answers;

use std::sync::{Arc, Mutex, PoisonError};

use numpy::PyReadonlyArrayDyn;
use osculate::cloth::{
    self, AdvanceOptions, CheckOptions, NearOptions, Positions, StepOptions, SweepOptions, UntangleOptions,
    VertexGroups,
};
use osculate::{Point, Progress, Result};
use pyo3::prelude::*;

use crate::convert::{Floats, Object, exception, from_plain, points, rows, to_plain, warn};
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
    fn warn_of(&self, py: Python<'_>, thickness: f64) -> PyResult<()> {
        warn(py, self.0.fresh.thickness_warning(thickness).as_slice())
    }

    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        query: impl FnOnce(&mut cloth::Cloth, Progress) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let shared = self.0.clone();
        run(py, move |progress| {
            let warm = || shared.warm.lock().unwrap_or_else(PoisonError::into_inner);
            let taken = warm().take();
            let mut cloth = taken.unwrap_or_else(|| shared.fresh.clone());
            let answer = query(&mut cloth, progress)?;
            *warm() = Some(cloth);
            Ok(answer)
        })
    }
}

#[pymethods]
impl Cloth {
    #[new]
    fn new(
        mesh: Mesh,
        obstacles: Vec<Mesh>,
        groups: Vec<PyReadonlyArrayDyn<'_, u32>>,
        ignored: PyReadonlyArrayDyn<'_, u32>,
    ) -> PyResult<Self> {
        let obstacles: Vec<_> = obstacles.iter().map(|obstacle| (*obstacle.0).clone()).collect();
        let mut fresh = cloth::Cloth::new(&mesh.0, &obstacles).map_err(exception)?;
        let mut groups = groups.iter().map(|groups| Ok(groups.as_slice()?.to_vec()));
        let (cloth, obstacles) =
            (groups.next().transpose()?.unwrap_or_default(), groups.collect::<PyResult<_>>()?);
        let groups = VertexGroups { cloth, obstacles, ignored: rows(&ignored)?, ..VertexGroups::default() };
        fresh.set_groups(&groups).map_err(exception)?;
        Ok(Self(Arc::new(Shared { fresh, warm: Mutex::default() })))
    }

    fn check<'py>(
        &self,
        py: Python<'py>,
        at: Vec<Floats<'_>>,
        options: &Object<'_>,
    ) -> PyResult<Object<'py>> {
        let (at, options) = (Frame::new(&at)?, from_plain(options)?);
        let crossings = self.ask(py, move |cloth, progress| {
            cloth.check(at.positions(), &CheckOptions { progress, ..options })
        })?;
        answers::crossings(py, crossings)
    }

    fn near<'py>(&self, py: Python<'py>, at: Vec<Floats<'_>>, options: &Object<'_>) -> PyResult<Object<'py>> {
        let (at, options) = (Frame::new(&at)?, from_plain(options)?);
        let near = self.ask(py, move |cloth, progress| {
            cloth.near(at.positions(), &NearOptions { progress, ..options })
        })?;
        answers::near(py, near)
    }

    fn sweep<'py>(
        &self,
        py: Python<'py>,
        step: [Vec<Floats<'_>>; 2],
        witnesses: bool,
        options: &Object<'_>,
    ) -> PyResult<Object<'py>> {
        let (start, end, options) = (Frame::new(&step[0])?, Frame::new(&step[1])?, from_plain(options)?);
        let SweepOptions { thickness, .. } = options;
        let contacts = self.ask(py, move |cloth, progress| {
            cloth.sweep(start.positions(), end.positions(), &SweepOptions { progress, ..options })
        })?;
        self.warn_of(py, thickness)?;
        answers::contacts(py, contacts, witnesses)
    }

    fn safe_step<'py>(
        &self,
        py: Python<'py>,
        step: [Vec<Floats<'_>>; 2],
        options: &Object<'_>,
    ) -> PyResult<Object<'py>> {
        let (start, end, options) = (Frame::new(&step[0])?, Frame::new(&step[1])?, from_plain(options)?);
        let StepOptions { thickness, .. } = options;
        let step = self.ask(py, move |cloth, progress| {
            cloth.safe_step(start.positions(), end.positions(), &StepOptions { progress, ..options })
        })?;
        self.warn_of(py, thickness)?;
        to_plain(py, &step)
    }

    fn safe_moves<'py>(
        &self,
        py: Python<'py>,
        at: Vec<Floats<'_>>,
        limit: f64,
        options: &Object<'_>,
    ) -> PyResult<Object<'py>> {
        let (at, options) = (Frame::new(&at)?, from_plain(options)?);
        let StepOptions { thickness, .. } = options;
        let moves = self.ask(py, move |cloth, progress| {
            cloth.safe_moves(at.positions(), limit, &StepOptions { progress, ..options })
        })?;
        self.warn_of(py, thickness)?;
        answers::safe_moves(py, moves)
    }

    fn advance<'py>(
        &self,
        py: Python<'py>,
        step: [Vec<Floats<'_>>; 2],
        inverse_masses: Floats<'_>,
        options: &Object<'_>,
    ) -> PyResult<Object<'py>> {
        let (from, wanted, options) = (Frame::new(&step[0])?, Frame::new(&step[1])?, from_plain(options)?);
        let (AdvanceOptions { thickness, .. }, inverse_masses) =
            (&options, inverse_masses.as_slice()?.to_vec());
        let thickness = thickness.unwrap_or(0.0);
        let step = self.ask(py, move |cloth, progress| {
            let options = AdvanceOptions { progress, inverse_masses, ..options };
            cloth.advance(from.positions(), wanted.positions(), &options)
        })?;
        self.warn_of(py, thickness)?;
        if step.touching > 0 {
            warn(py, &["some features touch at the start, and are not kept apart: see `touching`".into()])?;
        }
        answers::advance(py, step)
    }

    fn untangle<'py>(
        &self,
        py: Python<'py>,
        at: Vec<Floats<'_>>,
        free: Option<Vec<Floats<'_>>>,
        options: &Object<'_>,
    ) -> PyResult<Object<'py>> {
        let (at, options) = (Frame::new(&at)?, from_plain(options)?);
        let UntangleOptions { thickness, .. } = options;
        let free = free.as_deref().map(Frame::new).transpose()?;
        let untangled = self.ask(py, move |cloth, progress| {
            let options = UntangleOptions { progress, ..options };
            match free {
                Some(free) => cloth.untangle_from(free.positions(), at.positions(), &options),
                None => cloth.untangle(at.positions(), &options),
            }
        })?;
        if untangled.seam_pairs > 0 {
            warn(
                py,
                &["some faces touch at equal vertices with different indices; if that is a seam, use `weld`"
                    .into()],
            )?;
        }
        self.warn_of(py, thickness)?;
        warn(py, untangled.stretch_warning().as_slice())?;
        answers::untangled(py, untangled)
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
