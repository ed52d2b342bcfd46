use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::Instant;

use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};

use super::command::Timed;
use super::entry::fill;
use super::{Entry, JobOptions, Row, command, fingerprint};
use crate::error::ensure;
use crate::formats::{SphereFileOptions, read_spheres};
use crate::measure::{MeasureOptions, measure_level};
use crate::pack::{Budget, Method, PackOptions, Packer, grow_to_cover};
use crate::{Error, Mesh, Progress, Result, Sphere};

/// One method on one mesh, at one budget and seed.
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
    /// The mesh's fingerprint when the job was listed.
    pub(super) geometry: String,
}

/// A path as text, or in the system's own encoding if it is not Unicode.
mod any_path {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Text(String),
        Raw(OsString),
    }

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().to_owned().into_string().map_or_else(Stored::Raw, Stored::Text).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        Ok(match Stored::deserialize(deserializer)? {
            Stored::Text(text) => text.into(),
            Stored::Raw(raw) => raw.into(),
        })
    }
}

impl Job {
    /// Reads the mesh, packs it and measures the result. Whatever goes wrong is the row's `error`: the
    /// call itself fails only if `progress` stops it.
    pub fn run(&self, progress: &Progress) -> Result<Row> {
        let error = match panic::catch_unwind(AssertUnwindSafe(|| self.attempt(progress))) {
            Ok(Ok(row)) => return Ok(row),
            Ok(Err(Error::Cancelled)) => return Err(Error::Cancelled),
            Ok(Err(error)) => error.to_string(),
            Err(payload) => {
                let text = payload.downcast_ref::<String>().map(String::as_str);
                format!("it panicked: {}", text.or(payload.downcast_ref().copied()).unwrap_or("no message"))
            }
        };
        Ok(self.failed(error))
    }

    /// The row of this job if it ends in `error`, such as the loss of the process that ran it.
    pub fn failed(&self, error: String) -> Row {
        Row { error: Some(error), ..self.blank_row() }
    }

    /// Sets the key. `code` is the entry's fingerprint.
    pub(super) fn keyed(self, code: &str) -> Self {
        let JobOptions { scale, interior, effort, grow, precision, time_limit, .. } = self.options;
        // An option is left out where it has no effect, so that changing it keeps those rows.
        let own = match &self.entry {
            Entry::Method(_) | Entry::Packer(_) => serde_json::json!({ "effort": effort }),
            Entry::Command { .. } => serde_json::json!({ "time_limit": time_limit }),
            Entry::Files { pattern, .. } => {
                let path = PathBuf::from(self.fill(pattern, &self.mesh, ""));
                serde_json::json!([path.to_string_lossy(), fingerprint::of_file(&path)])
            }
        };
        let job = (&self.mesh, &self.geometry, self.entry.name(), code, self.budget, self.seed);
        let all = serde_json::json!([env!("CARGO_PKG_VERSION"), job, own, scale, interior, grow, precision]);
        Self { key: fingerprint::of_text(&all.to_string()), ..self }
    }

    fn fill(&self, text: &str, mesh: &str, out: &str) -> String {
        let (budget, seed) = (self.budget.to_string(), self.seed.unwrap_or_default().to_string());
        fill(text, &[("{mesh}", mesh), ("{n}", &budget), ("{seed}", &seed), ("{out}", out)])
    }

    fn blank_row(&self) -> Row {
        let (mesh, key) = (self.mesh.clone(), self.key.clone());
        Row { mesh, method: self.entry.name(), budget: self.budget, seed: self.seed, key, ..Row::default() }
    }

    /// The mesh is read afresh, so that no method gains from a hierarchy that another has built.
    fn attempt(&self, progress: &Progress) -> Result<Row> {
        let mesh = self.options.read_mesh(&self.path).map(|(mesh, _)| mesh);
        let is_same = fingerprint::of_mesh(&mesh) == self.geometry;
        let mesh = mesh?;
        ensure!(is_same, "{}: the mesh has changed since the comparison began", self.path.display());
        ensure!(mesh.bounds().diagonal() > 0.0, "{}: the mesh is a single point", self.path.display());
        let (tree, times) = self.pack(&mesh, progress)?;
        let spheres = &tree.levels()[tree.level_nearest(self.budget)].spheres;
        let mut row = self.measure(&mesh, spheres.clone(), progress)?;
        if self.options.grow && !row.covers() && !matches!(self.entry, Entry::Method(Method::Inner)) {
            row = Row {
                grown: true,
                ungrown_waste: row.waste,
                ungrown_gap_of_diagonal: row.worst_gap_of_diagonal,
                ..self.measure(&mesh, grow_to_cover(&mesh, spheres)?, progress)?
            };
        }
        Ok(Row { seconds: times.map(|t| t[0]), cpu_seconds: times.map(|t| t[1]), ..row })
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
        };
        let options = PackOptions {
            budget: Budget::Spheres(self.budget),
            effort: self.options.effort,
            seed: self.seed.unwrap_or_default(),
            progress: progress.clone(),
            ..PackOptions::default()
        };
        let (clock, processor) = (Instant::now(), ProcessTime::now());
        let tree = packer.pack(mesh, &options)?;
        Ok((tree, Some([clock.elapsed(), processor.elapsed()].map(|time| time.as_secs_f64()))))
    }

    fn measure(&self, mesh: &Mesh, packing: Vec<Sphere>, progress: &Progress) -> Result<Row> {
        let (precision, progress) = (self.options.precision, progress.clone());
        let level =
            measure_level(mesh, &packing, &MeasureOptions { precision, progress, ..Default::default() })?;
        let diagonal = mesh.bounds().diagonal();
        Ok(Row {
            spheres: Some(level.spheres),
            waste: level.volume_ratio.map(|ratio| ratio.value - 1.0),
            waste_half_width: level.volume_ratio.map(|ratio| ratio.half_width()),
            excess: level.excess.map(|excess| excess.value),
            missed: level.missed.map(|missed| missed.value),
            sum_ratio: level.sum_ratio,
            covers_surface: Some(level.covers_surface),
            covers_solid: level.covers_solid,
            surface_uncovered: Some(level.surface_uncovered.value),
            worst_gap_of_diagonal: Some(level.worst_gap / diagonal),
            worst_protrusion_of_diagonal: Some(level.worst_protrusion / diagonal),
            packing,
            ..self.blank_row()
        })
    }
}
