use std::collections::HashMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::job::OtherBody;
use super::{CompareOptions, Job, JobOptions, Report, Row, at, fingerprint, meshes, report};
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
    /// The job of each row.
    keys: HashMap<String, usize>,
    warnings: Vec<String>,
}

/// The ratio of the other body's diagonal to a mesh's from which there is a warning.
const LARGEST_BODY: f64 = 10.0;

impl Comparison {
    /// Lists the jobs for `meshes`: files, folders of them, or `builtin:NAME`. Makes `folder` if need be.
    pub fn open(
        meshes: &[impl AsRef<Path>],
        folder: impl AsRef<Path>,
        options: &CompareOptions,
    ) -> Result<Self> {
        options.check()?;
        let (meshes, folder) = (meshes::find_meshes(meshes)?, folder.as_ref());
        let other_body = |path: &PathBuf| -> Result<(OtherBody, f64)> {
            let mesh = options.job.read_mesh(path)?.0;
            let size = mesh.bounds().diagonal();
            Ok((OtherBody { path: path.clone(), geometry: fingerprint::of_mesh(&Ok(mesh)) }, size))
        };
        let (against, other_size) = options.against.as_ref().map(other_body).transpose()?.unzip();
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
                if other_size.is_some_and(|size| size > LARGEST_BODY * mesh.bounds().diagonal()) {
                    warnings.push(format!(
                        "the other body is over {LARGEST_BODY} times the size of {name}, so few of its poses graze \
                         that mesh, and its false hits are rough. Check that both have the same unit"
                    ));
                }
                                mesh
            });
            let first = Job {
                key: String::new(),
                mesh: name.clone(),
                path: path.clone(),
                entry: options.entries[0].clone(),
                budget: 0,
                seed: None,
                options: options.job,
                tree: None,
                geometry: fingerprint::of_mesh(&mesh),
                against: against.clone(),
            };
            Ok((jobs_like(&first, &codes, options), warnings))
        };
        let (jobs, warnings): (Vec<Vec<Job>>, Vec<Vec<String>>) =
            meshes.par_iter().map(list).collect::<Result<_>>()?;
        let jobs: Vec<Job> = jobs.into_iter().flatten().collect();
        let keys =
            jobs.iter().zip(0..).flat_map(|(job, index)| job.blank_rows().map(move |row| (row.key, index)));
        let (keys, warnings) = (keys.collect(), warnings.concat());
        let mut comparison =
            Self { folder: folder.to_owned(), options: options.clone(), jobs, keys, warnings };
        let migrated =
            comparison.jobs.iter().map(|job| comparison.migrate(job)).collect::<Result<Vec<_>>>()?;
        if migrated.contains(&true) {
            let advice = "this folder keeps rows from an earlier release, whose built-in methods may give other \
                spheres than today's. To compare like with like, use a new folder";
            comparison.warnings.push(advice.into());
        }
        Ok(comparison)
    }

    /// The folder.
    #[doc(hidden)]
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The warnings from reading the meshes and the folder, such as of geometry that is left out.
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
        if self.job(&row.key)?.key != row.key {
            return Err(unknown_key(&row.key));
        }
        if self.stored(&row.key).is_some_and(|old| old.error.is_none()) {
            return Ok(());
        }
        let mut levels = row.clone().into_levels();
        for level in levels.iter_mut().filter(|level| level.error.is_none()) {
            let packing = std::mem::take(&mut level.packing);
            let tree = level.tree.take().map_or_else(|| SphereTree::flat(packing), Ok)?;
            write_spheres(self.file(SPHERES, &level.key)?, &tree, &SphereFileOptions::default())?;
        }
        self.store(&Row::from_levels(levels))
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
        Ok(self.options.job.read_mesh(&self.job(&row.key)?.path)?.0)
    }

    /// Reads the spheres of a recorded row, which are in `spheres/KEY.json`.
    pub fn packing(&self, row: &Row) -> Result<Vec<Sphere>> {
        Ok(read_spheres(self.file(SPHERES, &row.key)?, &SphereFileOptions::default())?.leaves().to_vec())
    }

    fn job(&self, key: &str) -> Result<&Job> {
        Ok(&self.jobs[*self.keys.get(key).ok_or_else(|| unknown_key(key))?])
    }

    fn file(&self, kind: &str, key: &str) -> Result<PathBuf> {
        self.job(key).map(|_| self.folder.join(kind).join(key).with_extension("json"))
    }

    /// A row that is damaged, or has lost its spheres, counts as missing.
    fn stored(&self, key: &str) -> Option<Row> {
        let row: Row = serde_json::from_slice(&fs::read(self.file(ROWS, key).ok()?).ok()?).ok()?;
        let has_spheres = |level: &Row| self.file(SPHERES, &level.key).is_ok_and(|path| path.is_file());
        let is_whole = row.error.is_some() || row.coarser.iter().chain([&row]).all(has_spheres);
        (is_whole && row.key == key).then_some(row)
    }

    fn store(&self, row: &Row) -> Result<()> {
        write_atomic(self.file(ROWS, &row.key)?, |out| writeln!(out, "{}", serde_json::to_string(row)?))
    }

    /// A row of the first release lacks its effort and its queries. Those are measured on its stored spheres.
    /// Says whether the job had such a row.
    fn migrate(&self, job: &Job) -> Result<bool> {
        let Some(old) = self.stored(&job.key) else { return Ok(false) };
        let mut row = Row { effort: job.blank_rows().find_map(|blank| blank.effort), ..old.clone() };
        if row.error.is_none() && row.probe_seconds.is_none() {
            let measured = Row { packing: self.packing(&row)?, ..row };
            row = Row { packing: Vec::new(), ..job.judge(&self.options.progress)?.with_queries(measured)? };
        }
        if row == old { Ok(false) } else { self.store(&row).map(|()| true) }
    }
}

fn unknown_key(key: &str) -> crate::Error {
    crate::Error::Invalid(format!("no job of this comparison has the key `{key}`"))
}

/// Fails before the work if the report could not be written, or would replace files of another origin.
fn prepare(folder: &Path) -> Result<()> {
    let outputs = report::FILES.map(|name| folder.join(name));
    for path in outputs.iter().chain(&report::FOLDERS.map(|name| folder.join(name))) {
        ensure!(
            !path.exists() || folder.join(ROWS).is_dir(),
            "{} is not from a comparison, and would be replaced: choose another folder",
            path.display()
        );
    }
    [ROWS, SPHERES].iter().try_for_each(|kind| fs::create_dir_all(folder.join(kind)).map_err(at(folder)))?;
    outputs.iter().try_for_each(check_output)
}

/// Every job on the mesh of `first`. `codes` are the entries' fingerprints.
fn jobs_like(first: &Job, codes: &[String], options: &CompareOptions) -> Vec<Job> {
    let (budgets, mut jobs) = (options.budgets(), Vec::new());
    for &budget in &budgets {
        for (entry, code) in options.entries.iter().zip(codes) {
            let tree = options.tree().filter(|_| entry.makes_trees());
            if tree.is_some() && budgets.last() != Some(&budget) {
                continue;
            }
            let efforts = if entry.takes("effort") { options.efforts() } else { &options.efforts()[..1] };
            let seeds = (0..options.seeds).map(|step| options.seed.wrapping_add(step));
            let seeds = if entry.takes("seed") { seeds.map(Some).collect() } else { vec![None] };
            for &effort in efforts {
                let (entry, options) = (entry.clone(), JobOptions { effort, ..options.job });
                let job = Job { entry, budget, options, tree, ..first.clone() };
                jobs.extend(seeds.iter().map(|&seed| Job { seed, ..job.clone() }.keyed(code)));
            }
        }
    }
    jobs
}
