use std::collections::HashSet;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Entry;
use crate::error::ensure;
use crate::formats::{ReadOptions, read_mesh_with_warnings};
use crate::measure::MeasureOptions;
use crate::mesh::Interior;
use crate::pack::{Budget, MAX_SPHERES, Method, PackOptions};
use crate::{Mesh, Progress, Result};

const MAX_SEEDS: u64 = 10_000;

/// What a [`Comparison`](super::Comparison) runs on each mesh.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CompareOptions {
    /// The methods. By default, the built-in methods that cover.
    pub entries: Vec<Entry>,
    /// The name of the method that the others are held against, if it is not the first.
    pub reference: Option<String>,
    /// The budgets; 8, 64 and 512 spheres by default.
    pub spheres: Vec<usize>,
    /// If this or `depth` is set, trees are compared in place of `spheres`, with a row for each level below the
    /// root. The most children of one sphere; 8 by default.
    pub branch: Option<usize>,
    /// The number of levels below the root. By default, as many as 512 leaves allow.
    pub depth: Option<usize>,
    /// Several efforts to run, in place of the one in `job`. A method that takes no effort runs once.
    pub efforts: Vec<u8>,
    /// A mesh that each packing is tested against as another body. By default it meets a copy of itself.
    pub against: Option<PathBuf>,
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
    /// What spheres must cover to be ranked, and are grown to cover.
    pub cover: CoverGoal,
    /// Whether spheres that do not cover that are enlarged by [`grow_to_cover`](crate::pack::grow_to_cover)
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

/// What a comparison asks spheres to cover.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CoverGoal {
    /// The surface, and the solid where that can be decided.
    #[default]
    Solid,
    /// The surface alone, so that the spheres may be hollow.
    Surface,
}

impl Default for CompareOptions {
    fn default() -> Self {
        let covering = Method::ALL.iter().filter(|method| method.covers_surface());
        Self {
            entries: covering.copied().map(Entry::Method).collect(),
            reference: None,
            spheres: vec![8, 64, 512],
            branch: None,
            depth: None,
            efforts: Vec::new(),
            against: None,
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
            cover: CoverGoal::default(),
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
        let JobOptions { scale, precision, time_limit, .. } = self.job;
        ensure!(!self.entries.is_empty(), "there is no method to compare");
        ensure!(!self.spheres.is_empty(), "there is no budget to compare at");
        ensure!((1..=MAX_SEEDS).contains(&self.seeds), "the number of seeds must be from 1 to {MAX_SEEDS}");
        ensure!(scale.is_finite() && scale != 0.0, "the scale must be a finite number other than 0");
        ensure!(time_limit > 0.0 && time_limit.is_finite(), "the time limit must be a positive number");
        ensure_distinct("method", self.entries.iter().map(Entry::name))?;
        ensure_distinct("budget", self.spheres.iter())?;
        ensure_distinct("effort", self.efforts.iter())?;
        if let Some(reference) = &self.reference {
            let names = Vec::from_iter(self.entries.iter().map(Entry::name));
            ensure!(
                names.contains(reference),
                "the reference `{reference}` is not among: {}",
                names.join(", ")
            );
        }
        let budgets = match self.tree() {
            Some([branch, depth]) => {
                let fits = u32::try_from(depth).ok().and_then(|depth| branch.checked_pow(depth));
                ensure!(depth > 0, "the depth must be at least 1, since every method has the same root");
                ensure!(
                    fits.is_some_and(|n| n <= MAX_SPHERES),
                    "a level may have at most {MAX_SPHERES} spheres"
                );
                vec![Budget::Tree { branch, depth }]
            }
            None => self.spheres.iter().copied().map(Budget::Spheres).collect(),
        };
        for entry in &self.entries {
            entry.check()?;
            // `cluster` takes every budget that a sphere file can hold.
            let method = if let Entry::Method(method) = entry { *method } else { Method::Cluster };
            for (&budget, &effort) in budgets.iter().flat_map(|b| self.efforts().iter().map(move |e| (b, e)))
            {
                PackOptions { method, budget, effort, ..PackOptions::default() }.check()?;
            }
        }
        MeasureOptions { precision, ..MeasureOptions::default() }.check()
    }

    /// The branching and the depth, if trees are compared.
    pub(super) fn tree(&self) -> Option<[usize; 2]> {
        let branch = self.branch.or(self.depth.and(Some(Budget::DEFAULT_BRANCH)))?;
        let Budget::Tree { depth, .. } = Budget::tree(branch) else { return None };
        Some([branch, self.depth.unwrap_or(depth)])
    }

    /// The budgets of flat sets, or those of a tree's levels.
    pub(super) fn budgets(&self) -> Vec<usize> {
        let levels =
            |[branch, depth]: [usize; 2]| (1..=depth as u32).map(|level| branch.pow(level)).collect();
        self.tree().map_or_else(|| self.spheres.clone(), levels)
    }

    pub(super) fn efforts(&self) -> &[u8] {
        if self.efforts.is_empty() { std::slice::from_ref(&self.job.effort) } else { &self.efforts }
    }
}

impl JobOptions {
    /// The mesh, and its reader's warnings.
    #[doc(hidden)]
    pub fn read_mesh(&self, path: &Path) -> Result<(Mesh, Vec<String>)> {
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
