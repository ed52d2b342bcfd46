use std::collections::HashSet;
use std::hash::Hash;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Entry;
use crate::error::ensure;
use crate::formats::{ReadOptions, read_mesh_with_warnings};
use crate::measure::MeasureOptions;
use crate::mesh::Interior;
use crate::pack::{Budget, Method, PackOptions};
use crate::{Mesh, Progress, Result};

const MAX_SEEDS: u64 = 10_000;

/// What a [`Comparison`](super::Comparison) runs on each mesh.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CompareOptions {
    /// The methods. The first is the one that the others are held against. By default, the built-in
    /// methods that cover.
    pub entries: Vec<Entry>,
    /// The budgets; 8, 64 and 512 spheres by default.
    pub spheres: Vec<usize>,
    /// The first seed.
    pub seed: u64,
    /// How many seeds to run, counting up from `seed`.
    pub seeds: u64,
    /// Whether jobs that failed before are run again.
    pub retry: bool,
    /// How each job is run.
    pub job: JobOptions,
    /// Watches the reading of the meshes, and [`Comparison::run`](super::Comparison::run).
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

/// The options that travel with a [`Job`](super::Job).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct JobOptions {
    /// Multiplies each mesh's coordinates as it is read.
    pub scale: f64,
    /// Whether an open mesh has an inside.
    pub interior: Interior,
    /// As in [`PackOptions`].
    pub effort: u8,
    /// Whether spheres that do not cover are enlarged by [`grow_to_cover`](crate::pack::grow_to_cover)
    /// before they are measured. Those of [`Method::Inner`] never are.
    pub grow: bool,
    /// As in [`MeasureOptions`].
    pub precision: f64,
    /// The seconds after which a command is stopped; 600 by default.
    pub time_limit: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for CompareOptions {
    fn default() -> Self {
        let covering = Method::ALL.iter().filter(|method| method.covers_surface());
        Self {
            entries: covering.copied().map(Entry::Method).collect(),
            spheres: vec![8, 64, 512],
            seed: 1,
            seeds: 1,
            retry: false,
            job: JobOptions::default(),
            progress: Progress::default(),
            _rest_default: (),
        }
    }
}

impl Default for JobOptions {
    fn default() -> Self {
        Self {
            scale: 1.0,
            interior: Interior::Auto,
            effort: PackOptions::default().effort,
            grow: false,
            precision: MeasureOptions::default().precision,
            time_limit: 600.0,
            _rest_default: (),
        }
    }
}

impl CompareOptions {
    /// Refuses what would fail on every mesh.
    pub fn check(&self) -> Result<()> {
        let JobOptions { scale, effort, precision, time_limit, .. } = self.job;
        ensure!(!self.entries.is_empty(), "there is no method to compare");
        ensure!(!self.spheres.is_empty(), "there is no budget to compare at");
        ensure!((1..=MAX_SEEDS).contains(&self.seeds), "the number of seeds must be from 1 to {MAX_SEEDS}");
        ensure!(scale.is_finite() && scale != 0.0, "the scale must be a finite number other than 0");
        ensure!(time_limit > 0.0 && time_limit.is_finite(), "the time limit must be a positive number");
        ensure_distinct("method", self.entries.iter().map(Entry::name))?;
        ensure_distinct("budget", self.spheres.iter())?;
        for entry in &self.entries {
            entry.check()?;
            // `cluster` takes every budget that a sphere file can hold.
            let method = if let Entry::Method(method) = entry { *method } else { Method::Cluster };
            for budget in self.spheres.iter().copied().map(Budget::Spheres) {
                PackOptions { method, budget, effort, ..PackOptions::default() }.check()?;
            }
        }
        MeasureOptions { precision, ..MeasureOptions::default() }.check()
    }
}

impl JobOptions {
    /// The mesh, and its reader's warnings.
    pub(super) fn read_mesh(&self, path: &Path) -> Result<(Mesh, Vec<String>)> {
        let options = ReadOptions { scale: self.scale, ..ReadOptions::default() };
        let (mesh, warnings) = read_mesh_with_warnings(path, &options)?;
        Ok((mesh.with_interior(self.interior), warnings))
    }
}

fn ensure_distinct(
    kind: &str,
    items: impl Iterator<Item = impl Eq + Hash + std::fmt::Display>,
) -> Result<()> {
    let mut seen = HashSet::new();
    for item in items {
        ensure!(!seen.contains(&item), "the {kind} `{item}` is listed twice");
        seen.insert(item);
    }
    Ok(())
}
