use std::collections::HashSet;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::{CompareOptions, Job, Report, Row, at, fingerprint, meshes, report};
use crate::error::ensure;
use crate::formats::{SphereFileOptions, check_output, read_spheres, write_atomic, write_spheres};
use crate::{Mesh, Progress, Result, Sphere, SphereTree};

const ROWS: &str = "rows";
const SPHERES: &str = "spheres";

/// Jobs, and the folder that keeps their rows.
///
/// Each row is a file named by its job's key, written whole or not at all. So a run may be killed at
/// any time, and a job that ran twice has one row.
#[derive(Debug)]
pub struct Comparison {
    folder: PathBuf,
    options: CompareOptions,
    jobs: Vec<Job>,
    keys: HashSet<String>,
    warnings: Vec<String>,
}

impl Comparison {
    /// Lists the jobs for `meshes`: files, folders of them, or `builtin:NAME`. Makes `folder` if need be.
    pub fn open(
        meshes: &[impl AsRef<Path>],
        folder: impl AsRef<Path>,
        options: &CompareOptions,
    ) -> Result<Self> {
        options.check()?;
        let (meshes, folder) = (meshes::find(meshes)?, folder.as_ref());
        prepare(folder)?;
        let codes: Vec<String> = options.entries.iter().map(fingerprint::of_code).collect();
        let read = AtomicUsize::new(0);
        let list = |(name, path): &(String, PathBuf)| {
            options.progress.report(
                "reading the meshes",
                read.fetch_add(1, Ordering::Relaxed),
                meshes.len(),
            )?;
            let mut warnings = Vec::new();
            let mesh = options.job.read_mesh(path).map(|(mesh, own)| {
                warnings = own;
                mesh
            });
            Ok((jobs_of(name, path, &fingerprint::of_mesh(&mesh), &codes, options), warnings))
        };
        let (jobs, warnings): (Vec<Vec<Job>>, Vec<Vec<String>>) =
            meshes.par_iter().map(list).collect::<Result<_>>()?;
        let jobs: Vec<Job> = jobs.into_iter().flatten().collect();
        let keys = jobs.iter().map(|job| job.key.clone()).collect();
        Ok(Self {
            folder: folder.to_owned(),
            options: options.clone(),
            jobs,
            keys,
            warnings: warnings.concat(),
        })
    }

    /// The warnings from reading the meshes, such as of geometry that is left out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The jobs that have no row yet, and with [`CompareOptions::retry`] those that failed.
    pub fn pending(&self) -> Vec<Job> {
        let is_done =
            |job: &Job| self.stored(&job.key).is_some_and(|row| row.error.is_none() || !self.options.retry);
        self.jobs.iter().filter(|job| !is_done(job)).cloned().collect()
    }

    /// Keeps the row of one of the jobs. A row that succeeded before stays as it is.
    pub fn record(&self, row: &Row) -> Result<()> {
        let path = self.file(ROWS, &row.key)?;
        if self.stored(&row.key).is_some_and(|old| old.error.is_none()) {
            return Ok(());
        }
        if row.error.is_none() {
            let tree = SphereTree::flat(row.packing.clone())?;
            write_spheres(self.file(SPHERES, &row.key)?, &tree, &SphereFileOptions::default())?;
        }
        let bare = Row { packing: Vec::new(), ..row.clone() };
        write_atomic(path, |out| writeln!(out, "{}", serde_json::to_string(&bare)?))
    }

    /// Runs and records the pending jobs here, and returns their number. They run one at a time, each
    /// on all threads, so that their times are their own.
    pub fn run(&self) -> Result<usize> {
        let jobs = self.pending();
        let total = jobs.len();
        for (done, job) in jobs.iter().enumerate() {
            let (whole, stage) = (self.options.progress.clone(), format!("job {} of {total}", done + 1));
            whole.report(&stage, done, total)?;
            let part = Progress::new(move |_, _| match whole.report(&stage, done, total) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            });
            self.record(&job.run(&part)?)?;
        }
        Ok(total)
    }

    /// The rows recorded so far, in the order of their jobs, and their summaries.
    pub fn report(&self) -> Report {
        let rows: Vec<Option<Row>> = self.jobs.par_iter().map(|job| self.stored(&job.key)).collect();
        Report::new(&self.jobs, rows, &self.options)
    }

    /// Reads the mesh of a row as its job did.
    pub fn mesh(&self, row: &Row) -> Result<Mesh> {
        let job = self.jobs.iter().find(|job| job.key == row.key);
        Ok(self.options.job.read_mesh(&job.ok_or_else(|| unknown_key(&row.key))?.path)?.0)
    }

    /// Reads the spheres of a recorded row, which are in `spheres/KEY.json`.
    pub fn packing(&self, row: &Row) -> Result<Vec<Sphere>> {
        Ok(read_spheres(self.file(SPHERES, &row.key)?, &SphereFileOptions::default())?.leaves().to_vec())
    }

    fn file(&self, kind: &str, key: &str) -> Result<PathBuf> {
        let key = self.keys.get(key).ok_or_else(|| unknown_key(key))?;
        Ok(self.folder.join(kind).join(key).with_extension("json"))
    }

    /// A row that is damaged, or has lost its spheres, counts as missing.
    fn stored(&self, key: &str) -> Option<Row> {
        let row: Row = serde_json::from_slice(&fs::read(self.file(ROWS, key).ok()?).ok()?).ok()?;
        let is_whole = row.error.is_some() || self.file(SPHERES, key).ok()?.is_file();
        (is_whole && row.key == key).then_some(row)
    }
}

fn unknown_key(key: &str) -> crate::Error {
    crate::Error::Invalid(format!("no job of this comparison has the key `{key}`"))
}

/// Fails before the work if the report could not be written, or would replace files of another origin.
fn prepare(folder: &Path) -> Result<()> {
    let outputs = report::FILES.map(|name| folder.join(name));
    for path in &outputs {
        ensure!(
            !path.exists() || folder.join(ROWS).is_dir(),
            "{} is not from a comparison, and would be replaced: choose another folder",
            path.display()
        );
    }
    [ROWS, SPHERES].iter().try_for_each(|kind| fs::create_dir_all(folder.join(kind)).map_err(at(folder)))?;
    outputs.iter().try_for_each(check_output)
}

fn jobs_of(mesh: &str, path: &Path, geometry: &str, codes: &[String], options: &CompareOptions) -> Vec<Job> {
    let mut jobs = Vec::new();
    for &budget in &options.spheres {
        for (entry, code) in options.entries.iter().zip(codes) {
            for step in 0..if entry.takes_seed() { options.seeds } else { 1 } {
                let job = Job {
                    key: String::new(),
                    mesh: mesh.to_owned(),
                    path: path.to_owned(),
                    entry: entry.clone(),
                    budget,
                    seed: entry.takes_seed().then(|| options.seed.wrapping_add(step)),
                    options: options.job,
                    geometry: geometry.to_owned(),
                };
                jobs.push(job.keyed(code));
            }
        }
    }
    jobs
}
