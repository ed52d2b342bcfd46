//! Time-critical detection. The library's types borrow their meshes, so here each is kept with its owner.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use osculate::proximity::{self, Allowance};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use self_cell::self_cell;

use crate::convert::{Floats, Object, from_plain, to_plain};
use crate::mesh::Mesh;
use crate::motion::{pick, poses};
use crate::trees::Tree;
use crate::work::{each, run};

type Covered<'a> = proximity::CoveredMesh<'a>;

/// One for each case, with a lock of its own so that threads can share out the cases.
type Cases<'a> = Vec<Mutex<proximity::Detection<'a>>>;

self_cell!(
    struct OwnedCover {
        owner: Arc<osculate::Mesh>,
        #[covariant]
        dependent: Covered,
    }
);

self_cell!(
    struct OwnedCases {
        owner: [CoveredMesh; 2],
        #[not_covariant]
        dependent: Cases,
    }
);

#[pyclass(frozen, from_py_object)]
#[derive(Clone)]
pub struct CoveredMesh(Arc<OwnedCover>);

#[pymethods]
impl CoveredMesh {
    #[new]
    fn new(py: Python<'_>, mesh: Mesh, tree: Tree) -> PyResult<Self> {
        let cover = run(py, move |_| OwnedCover::try_new(mesh.0, |mesh| Covered::new(mesh, &tree.0)))?;
        Ok(Self(Arc::new(cover)))
    }
}

#[pyclass(frozen)]
pub struct Detection(Arc<OwnedCases>);

#[pymethods]
impl Detection {
    #[new]
    fn new(
        py: Python<'_>,
        bodies: [CoveredMesh; 2],
        places: [Floats<'_>; 2],
        count: usize,
    ) -> PyResult<Self> {
        let (first, second) = (poses(&places[0])?, poses(&places[1])?);
        let cases = run(py, move |progress| {
            OwnedCases::try_new(bodies, |[a, b]| {
                let (a, b) = (a.0.borrow_dependent(), b.0.borrow_dependent());
                each(count, &progress, |case| {
                    Ok(Mutex::new(proximity::Detection::new(a, *pick(&first, case), b, *pick(&second, case))))
                })
            })
        })?;
        Ok(Self(Arc::new(cases)))
    }

    fn refine<'py>(&self, py: Python<'py>, given: &Object<'_>) -> PyResult<Object<'py>> {
        let Limits { tests, time_limit } = from_plain(given)?;
        // An infinite time is no limit.
        let time_limit =
            time_limit.filter(|&seconds| seconds != f64::INFINITY).map(Duration::try_from_secs_f64);
        let time_limit =
            time_limit.transpose().map_err(|cause| PyValueError::new_err(format!("time_limit: {cause}")))?;
        let allowance = Allowance { tests, time_limit, ..Default::default() };
        to_plain(py, &self.of_each(py, move |detection| detection.refine(&allowance))?)
    }

    fn tests(&self, py: Python<'_>) -> PyResult<Vec<u64>> {
        self.of_each(py, |detection| detection.tests())
    }

    fn contacts<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        to_plain(py, &self.of_each(py, |detection| Vec::from_iter(detection.contacts()))?)
    }
}

#[derive(serde::Deserialize)]
struct Limits {
    tests: Option<u64>,
    time_limit: Option<f64>,
}

impl Detection {
    fn of_each<T: Send + 'static>(
        &self,
        py: Python<'_>,
        ask: impl Fn(&mut proximity::Detection) -> T + Send + Sync + 'static,
    ) -> PyResult<Vec<T>> {
        let owned = self.0.clone();
        run(py, move |progress| {
            owned.with_dependent(|_, cases| {
                each(cases.len(), &progress, |case| {
                    Ok(ask(&mut cases[case].lock().unwrap_or_else(PoisonError::into_inner)))
                })
            })
        })
    }
}
