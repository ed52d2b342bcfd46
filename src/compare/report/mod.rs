//! A comparison's results, and the files made of them.

mod files;
mod html;
#[cfg(feature = "plots")]
mod plots;
mod tables;
mod text;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub(super) use files::{FILES, FOLDERS};
use serde::{Deserialize, Serialize};

use super::group::{Group, Setting};
use super::{CompareOptions, Entry, Job, JobOptions, Row, Summary, meshes};
use crate::Result;

/// The results of a comparison. It displays as the table of its summaries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// How the jobs were run.
    pub options: JobOptions,
    /// The number of meshes.
    pub meshes: usize,
    /// Those on which every method succeeded, at every budget at which it succeeded on any mesh.
    pub common_meshes: Vec<String>,
    /// The number of jobs that have no row.
    pub pending: usize,
    /// By budget, then by method.
    pub summaries: Vec<Summary>,
    /// By mesh, budget, method, effort and seed.
    pub rows: Vec<Row>,
    /// The method that the others are held against.
    #[serde(default)]
    pub reference: String,
    /// The name of the mesh that stood as the other body, if that was not a copy of each packing.
    #[serde(default)]
    pub against: Option<String>,
    /// The seed of the bootstrap.
    #[serde(default)]
    pub seed: u64,
}

/// Pictures for the page, and for the folder `pictures`. There may be none.
#[derive(Clone, Debug, Default)]
pub struct Pictures {
    /// PNG files, by the key of the row that each shows.
    pub png: HashMap<String, Vec<u8>>,
    /// A sentence on how to read them.
    pub caption: String,
    /// Labelled colours, in sRGB, to follow the caption.
    pub legend: Vec<(String, [u8; 3])>,
    /// The same colours as a PNG file, to print beside the pictures. It may be empty.
    pub color_bar: Vec<u8>,
    #[doc(hidden)]
    pub _rest_default: (),
}

impl Pictures {
    /// The first row of each group that has a picture, with that picture.
    fn of<'a>(&'a self, groups: &'a [Group<'a>]) -> impl Iterator<Item = (&'a Group<'a>, &'a Row, &'a [u8])> {
        let first = |group: &'a Group<'a>| {
            group.runs.iter().find_map(|&row| Some((group, row, &self.png.get(&row.key)?[..])))
        };
        groups.iter().filter_map(first)
    }
}

/// A plot, with the name of its file.
#[cfg_attr(not(feature = "plots"), allow(dead_code))]
struct Figure {
    name: String,
    caption: String,
    svg: String,
    /// Whether it has no value but 0.
    is_blank: bool,
}

impl Report {
    /// `stored` has a place for each job.
    pub(super) fn new(jobs: &[Job], stored: Vec<Option<Row>>, options: &CompareOptions) -> Self {
        let budgets = options.budgets();
        let names = Vec::from_iter(options.entries.iter().map(Entry::name));
        let order = |row: &Row| {
            (
                budgets.iter().position(|&budget| budget == row.budget),
                names.iter().position(|name| *name == row.method),
            )
        };
        let (common_meshes, pending) =
            (common_meshes(jobs, &stored), stored.iter().filter(|row| row.is_none()).count());
        let mut rows = Vec::from_iter(stored.into_iter().flatten().flat_map(Row::into_levels));
        rows.chunk_by_mut(|a, b| a.mesh == b.mesh).for_each(|rows| rows.sort_by_key(order));
        let by_mesh = || jobs.chunk_by(|a, b| a.mesh == b.mesh);
        let mut blanks = Vec::from_iter(by_mesh().take(1).flatten().flat_map(Job::blank_rows));
        blanks.sort_by_key(order);
        let mut settings = Vec::from_iter(blanks.iter().map(Setting::of));
        settings.dedup();
        let reference = options.reference.clone().unwrap_or_else(|| names[0].clone());
        let groups = Group::all(&settings, &rows, &common_meshes, &reference, options.seed);
        Self {
            options: JobOptions { effort: options.efforts()[0], ..options.job },
            meshes: by_mesh().count(),
            summaries: groups.iter().map(Summary::of).collect(),
            against: options.against.as_deref().map(meshes::short_name),
            seed: options.seed,
            common_meshes,
            pending,
            rows,
            reference,
        }
    }

    /// Writes the tables and the page in `folder`, and with the feature `plots` the plots. Returns their paths.
    /// `docs/compare.md` lists them.
    pub fn write(&self, folder: impl AsRef<Path>, pictures: &Pictures) -> Result<Vec<PathBuf>> {
        files::write(self, folder.as_ref(), pictures)
    }

    /// A group for each summary, of those `rows` that are on `meshes`.
    fn groups<'a>(&self, rows: &'a [Row], meshes: &[String]) -> Vec<Group<'a>> {
        let setting = |Summary { method, effort, budget, level, .. }: &Summary| Setting {
            method: method.clone(),
            effort: *effort,
            budget: *budget,
            level: *level,
        };
        Group::all(
            &Vec::from_iter(self.summaries.iter().map(setting)),
            rows,
            meshes,
            &self.reference,
            self.seed,
        )
    }
}

/// The meshes on which every job succeeded. A method that has no success at all at some budget is
/// disregarded there, or it would leave nothing to compare the others on.
fn common_meshes(jobs: &[Job], rows: &[Option<Row>]) -> Vec<String> {
    let outcomes = || jobs.iter().zip(rows.iter().map(|row| row.as_ref().is_some_and(|r| r.error.is_none())));
    let cell = |job: &Job| (job.entry.name(), job.options.effort, job.budget);
    let working: HashSet<_> = outcomes().filter(|(_, good)| *good).map(|(job, _)| cell(job)).collect();
    let spoilt =
        outcomes().filter(|(job, good)| !good && (working.is_empty() || working.contains(&cell(job))));
    let mut left_out: HashSet<&String> = spoilt.map(|(job, _)| &job.mesh).collect();
    jobs.iter().map(|job| &job.mesh).filter(|mesh| left_out.insert(mesh)).cloned().collect()
}
