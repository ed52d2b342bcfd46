use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::Instant;

use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};

use super::command::Timed;
use super::entry::fill;
use super::judge::Judge;
use super::{CoverGoal, Entry, JobOptions, Row, any_path, command, fingerprint};
use crate::error::ensure;
use crate::formats::{SphereFileOptions, read_spheres};
use crate::pack::{Budget, Method, PackOptions, Packer};
use crate::{Error, Level, Mesh, Progress, Result, SphereTree};

/// One method on one mesh, at one budget, effort and seed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Job {
    /// A hash of all that its row depends on.
    pub key: String,
    /// The mesh's name.
    pub mesh: String,
    /// The mesh's file, as it was given.
    #[serde(with = "any_path")]
    pub path: PathBuf,
    /// The method.
    pub entry: Entry,
    /// The number of spheres to ask for.
    pub budget: usize,
    /// `None` for a method that takes no seed.
    pub seed: Option<u64>,
    /// How it is run.
    pub options: JobOptions,
    /// The branching and the depth, if it is to make a tree. The budget is then that of the last level.
    #[serde(default)]
    pub tree: Option<[usize; 2]>,
    /// The mesh's fingerprint when the job was listed.
    pub(super) geometry: String,
    #[serde(default)]
    pub(super) against: Option<OtherBody>,
}

/// The mesh that packings are tested against, with its fingerprint.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct OtherBody {
    #[serde(with = "any_path")]
    pub path: PathBuf,
    pub geometry: String,
}

impl Job {
    /// Reads the mesh, packs it and measures the result. Whatever goes wrong is the row's `error`: the
    /// call itself fails only if `progress` stops it.
    ///
    /// The row of a tree is that of its last level. It carries the others to the report.
    pub fn run(&self, progress: &Progress) -> Result<Row> {
        self.run_with(|mesh| self.pack(mesh, progress), progress)
    }

    /// [`run`](Self::run), with `pack` for the method. It gives the spheres, and its wall-clock and CPU seconds.
    #[doc(hidden)]
    pub fn run_with(&self, pack: impl FnOnce(&Mesh) -> Result<Timed>, progress: &Progress) -> Result<Row> {
        let error = match panic::catch_unwind(AssertUnwindSafe(|| self.attempt(pack, progress))) {
            Ok(Ok(row)) => return Ok(row),
            Ok(Err(Error::Cancelled)) => return Err(Error::Cancelled),
            Ok(Err(error)) => error.to_string(),
            Err(payload) => {
                let text = payload.downcast_ref::<String>().map(String::as_str);
                format!("it panicked: {}", text.or(payload.downcast_ref().copied()).unwrap_or("no message"))
            }
        };
        // The signal that stops the work may also have ended a command, which is then not to blame.
        progress.report("ending a job", 1, 1)?;
        Ok(self.failed(error))
    }

    /// The row of this job if it ends in `error`, such as the loss of the process that ran it.
    pub fn failed(&self, error: String) -> Row {
        Row::from_levels(self.blank_rows().map(|row| Row { error: Some(error.clone()), ..row }).collect())
    }

    /// Reads the mesh afresh, so that no method gains from a hierarchy that another has built.
    #[doc(hidden)]
    pub fn read_mesh(&self) -> Result<Mesh> {
        self.read(&self.path, &self.geometry)
    }

    /// Sets the key. `code` is the entry's fingerprint.
    pub(super) fn keyed(self, code: &str) -> Self {
        use serde_json::json;

        let JobOptions { scale, interior, effort, cover, grow, precision, time_limit, .. } = self.options;
        // An option is left out where it has no effect, so that changing it keeps those rows.
        let own = match &self.entry {
            Entry::Method(_) | Entry::Packer(_) => json!({ "effort": effort }),
            Entry::Command { .. } => json!({ "time_limit": time_limit }),
            Entry::Function { .. } => json!(null),
            Entry::Files { pattern, .. } => {
                let path = PathBuf::from(self.fill(pattern, &self.mesh, ""));
                json!([path.to_string_lossy(), fingerprint::of_file(&path)])
            }
        };
        let job = (&self.mesh, &self.geometry, self.entry.name(), code, self.budget, self.seed);
        let mut all =
            json!([env!("CARGO_PKG_VERSION"), job, own, scale, interior, grow, precision]).to_string();
        // These count only where they are in use, so that the keys in folders that lack them still hold.
        let is_outside = !matches!(self.entry, Entry::Method(_) | Entry::Packer(_));
        all.extend(self.effort().filter(|_| is_outside).map(|effort| format!("effort {effort}")));
        all.extend((grow && cover == CoverGoal::Surface).then_some("surface"));
        all.extend(self.tree.map(|shape| format!("tree {shape:?}")));
        all.extend(self.against.iter().map(|body| format!("against {}", body.geometry)));
        Self { key: fingerprint::of_text(&all), ..self }
    }

    /// A row with no measures for each level of its tree, or for its one set of spheres.
    pub(super) fn blank_rows(&self) -> impl Iterator<Item = Row> {
        let [branch, depth] = self.shape();
        (1..=depth).map(move |level| Row {
            mesh: self.mesh.clone(),
            method: self.entry.name(),
            budget: branch.saturating_pow(level as u32),
            seed: self.seed,
            effort: self.effort(),
            level: self.tree.and(Some(level)),
            key: if level == depth { self.key.clone() } else { format!("{}-{level}", self.key) },
            ..Row::default()
        })
    }

    pub(super) fn judge(&self, progress: &Progress) -> Result<Judge> {
        let other = self.against.as_ref().map(|body| self.read(&body.path, &body.geometry)).transpose()?;
        Ok(Judge { mesh: self.read_mesh()?, other, options: self.options, progress: progress.clone() })
    }

    /// A flat set is as the one level below a root.
    fn shape(&self) -> [usize; 2] {
        self.tree.unwrap_or([self.budget, 1])
    }

    fn effort(&self) -> Option<u8> {
        self.entry.takes("effort").then_some(self.options.effort)
    }

    fn fill(&self, text: &str, mesh: &str, out: &str) -> String {
        let ([branch, depth], seed) = (self.shape().map(|n| n.to_string()), self.seed.unwrap_or_default());
        let [n, seed, effort] = [self.budget as u64, seed, self.options.effort.into()].map(|n| n.to_string());
        let numbers = [
            ("{n}", &*n),
            ("{seed}", &seed),
            ("{effort}", &effort),
            ("{branch}", &branch),
            ("{depth}", &depth),
        ];
        fill(text, &[&numbers[..], &[("{mesh}", mesh), ("{out}", out)]].concat())
    }

    fn read(&self, path: &std::path::Path, geometry: &str) -> Result<Mesh> {
        let mesh = self.options.read_mesh(path).map(|(mesh, _)| mesh);
        let is_same = fingerprint::of_mesh(&mesh) == geometry;
        let mesh = mesh?;
        ensure!(is_same, "{}: the mesh has changed since the comparison began", path.display());
        ensure!(mesh.bounds().diagonal() > 0.0, "{}: the mesh is a single point", path.display());
        Ok(mesh)
    }

    fn attempt(&self, pack: impl FnOnce(&Mesh) -> Result<Timed>, progress: &Progress) -> Result<Row> {
        let judge = self.judge(progress)?;
        let (tree, times) = pack(&judge.mesh)?;
        let may_grow = !matches!(self.entry, Entry::Method(Method::Inner));
        let (mut levels, mut rows): (Vec<Level>, _) = (tree.levels().to_vec(), Vec::new());
        for blank in self.blank_rows() {
            // Another tool's tree may lack the root, or branch in its own way.
            let is_ours =
                matches!(self.entry, Entry::Method(_)) && tree.levels().len() == self.shape()[1] + 1;
            let level = blank.level.filter(|_| is_ours).unwrap_or_else(|| tree.level_nearest(blank.budget));
            let row = judge.row(blank, &tree.levels()[level].spheres, may_grow)?;
            levels[level].spheres.clone_from(&row.packing);
            rows.push(Row {
                tree: self.tree.map(|_| SphereTree::new(levels[..=level].to_vec())).transpose()?,
                ..row
            });
        }
        Ok(Row { seconds: times.map(|t| t[0]), cpu_seconds: times.map(|t| t[1]), ..Row::from_levels(rows) })
    }

    fn pack(&self, mesh: &Mesh, progress: &Progress) -> Result<Timed> {
        let packer: &dyn Packer = match &self.entry {
            Entry::Method(method) => method,
            Entry::Packer(packer) => packer.as_ref(),
            Entry::Files { pattern, .. } => {
                let reading = SphereFileOptions::for_mesh(mesh);
                return Ok((read_spheres(self.fill(pattern, &self.mesh, ""), &reading)?, None));
            }
            Entry::Command { arguments, .. } => {
                self.entry.check()?;
                let fill = |word: &str, input: &str, output: &str| self.fill(word, input, output);
                return command::run(arguments, fill, mesh, self.options.time_limit, progress);
            }
            Entry::Function { name, .. } => {
                return Err(Error::Invalid(format!("the function `{name}` is not in this program")));
            }
        };
        let options = PackOptions {
            budget: self
                .tree
                .map_or(Budget::Spheres(self.budget), |[branch, depth]| Budget::Tree { branch, depth }),
            effort: self.options.effort,
            seed: self.seed.unwrap_or_default(),
            progress: progress.clone(),
            ..PackOptions::default()
        };
        let (clock, processor) = (Instant::now(), ProcessTime::now());
        let tree = packer.pack(mesh, &options)?;
        Ok((tree, Some([clock.elapsed(), processor.elapsed()].map(|time| time.as_secs_f64()))))
    }
}
