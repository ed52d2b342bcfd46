//! Comparisons. Jobs and rows cross to Python as JSON, so that any scheduler can carry them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use osculate::compare::{self, CompareOptions, Entry, Job, Pictures, Row};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{Object, from_plain, to_plain, warn};
use crate::mesh::Mesh;
use crate::spheres::{LevelsIn, tree_in};
use crate::work::{run, run_checked};

/// How long a stopped job may take to end its command and remove its folder.
const CLEANING_UP: Duration = Duration::from_secs(5);

fn json<T>(outcome: serde_json::Result<T>) -> PyResult<T> {
    outcome.map_err(|error| PyValueError::new_err(error.to_string()))
}

#[pyclass(frozen)]
pub struct Comparison {
    jobs: Arc<compare::Comparison>,
    folder: PathBuf,
}

#[pymethods]
impl Comparison {
    #[new]
    fn new(py: Python<'_>, meshes: Vec<PathBuf>, folder: PathBuf, options: &Object<'_>) -> PyResult<Self> {
        let (options, out) = (from_plain(options)?, folder.clone());
        let open =
            move |progress| compare::Comparison::open(&meshes, out, &CompareOptions { progress, ..options });
        let jobs = run(py, open)?;
        warn(py, jobs.warnings())?;
        Ok(Self { jobs: Arc::new(jobs), folder })
    }

    fn pending(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        let jobs = self.jobs.clone();
        run(py, move |_| Ok(jobs.pending()))?.iter().map(|job| json(serde_json::to_string(job))).collect()
    }

    fn record(&self, py: Python<'_>, row: &str) -> PyResult<()> {
        let (jobs, row): (_, Row) = (self.jobs.clone(), json(serde_json::from_str(row))?);
        run(py, move |_| jobs.record(&row))
    }

    /// Writes the tables, plots and page. Gives the report and its table as text.
    fn report<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, String)> {
        let (jobs, folder) = (self.jobs.clone(), self.folder.clone());
        let report = run(py, move |_| {
            let report = jobs.report();
            report.write(folder, &Pictures::default()).map(|_| report)
        })?;
        Ok((to_plain(py, &report)?, report.to_string()))
    }
}

/// `check` is called now and then, and may raise to stop the job.
#[pyfunction]
pub fn run_job(py: Python<'_>, job: &str, check: Option<Object<'_>>) -> PyResult<String> {
    let job: Job = json(serde_json::from_str(job))?;
    let grace = if matches!(job.entry, Entry::Command { .. }) { CLEANING_UP } else { Duration::ZERO };
    let check = || check.iter().try_for_each(|check| check.call0().map(drop));
    json(serde_json::to_string(&run_checked(py, check, grace, move |progress| job.run(&progress))?))
}

#[pyfunction]
pub fn job_mesh(py: Python<'_>, job: &str) -> PyResult<Mesh> {
    let job: Job = json(serde_json::from_str(job))?;
    run(py, move |_| job.read_mesh()).map(|mesh| Mesh(Arc::new(mesh)))
}

/// The row of a job whose method Python has run, in these wall-clock and CPU `seconds`.
#[pyfunction]
pub fn measure_job(py: Python<'_>, job: &str, levels: LevelsIn<'_>, seconds: [f64; 2]) -> PyResult<String> {
    let (job, tree): (Job, _) = (json(serde_json::from_str(job))?, tree_in(levels)?);
    let row = run(py, move |progress| job.run_with(|_| Ok((tree, Some(seconds))), &progress))?;
    json(serde_json::to_string(&row))
}

#[pyfunction]
pub fn failed_row(job: &str, error: String) -> PyResult<String> {
    json(serde_json::to_string(&json(serde_json::from_str::<Job>(job))?.failed(error)))
}
