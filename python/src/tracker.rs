//! Distances along a trajectory. The library's tracker borrows its meshes, so here it is kept with their owners.

use std::sync::{Arc, Mutex, PoisonError};

use osculate::interference::{self, SeparateOptions};
use pyo3::prelude::*;
use self_cell::self_cell;

use crate::convert::{Floats, Object, checked, flat};
use crate::mesh::Mesh;
use crate::motion::{pick, poses};
use crate::queries::distance_row;
use crate::work::run;

type Locked<'a> = Mutex<interference::Tracker<'a>>;

self_cell!(
    struct OwnedTracker {
        owner: [Mesh; 2],
        #[not_covariant]
        dependent: Locked,
    }
);

#[pyclass(frozen)]
pub struct Tracker(Arc<OwnedTracker>);

#[pymethods]
impl Tracker {
    #[new]
    fn new(meshes: [Mesh; 2]) -> Self {
        Self(Arc::new(OwnedTracker::new(meshes, |[a, b]| Mutex::new(interference::Tracker::new(&a.0, &b.0)))))
    }

    /// The cases in their order. With options, the distances are signed.
    fn follow<'py>(
        &self,
        py: Python<'py>,
        places: [Floats<'_>; 2],
        count: usize,
        options: Option<Object<'_>>,
    ) -> PyResult<Object<'py>> {
        let (first, second, owned) = (poses(&places[0])?, poses(&places[1])?, self.0.clone());
        let options = options.map(|options| checked(&options, SeparateOptions::check)).transpose()?;
        let found = run(py, move |progress| {
            owned.with_dependent(|meshes, tracker| {
                // A thread that builds a hierarchy takes up other work meanwhile, which must not wait for its lock.
                meshes.iter().for_each(|mesh| mesh.0.prepare());
                let mut tracker = tracker.lock().unwrap_or_else(PoisonError::into_inner);
                let step = |case| {
                    progress.report("answering", case, count)?;
                    let (a, b) = (*pick(&first, case), *pick(&second, case));
                    match &options {
                        Some(options) => tracker.signed_distance(a, b, options),
                        None => Ok(tracker.distance(a, b)),
                    }
                };
                (0..count).map(step).collect::<osculate::Result<Vec<_>>>()
            })
        })?;
        Ok(flat(py, found.into_iter().flat_map(distance_row)))
    }
}
