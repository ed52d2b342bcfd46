//! Comparisons. Jobs and rows cross to Python as JSON, so that any scheduler can carry them.

use std::path::PathBuf;
use std::sync::Arc;

use osculate::compare::{self, CompareOptions, Job, Pictures, Row};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{Object, from_plain, to_plain, warn};
use crate::work::run;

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

#[pyfunction]
pub fn run_job(py: Python<'_>, job: &str) -> PyResult<String> {
    let job: Job = json(serde_json::from_str(job))?;
    json(serde_json::to_string(&run(py, move |progress| job.run(&progress))?))
}

#[pyfunction]
pub fn failed_row(job: &str, error: String) -> PyResult<String> {
    json(serde_json::to_string(&json(serde_json::from_str::<Job>(job))?.failed(error)))
}
