//! A comparison's results, and the files made of them.

mod html;
mod latex;
#[cfg(feature = "plots")]
mod plots;
mod table;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{CompareOptions, Job, JobOptions, Row, Summary, summary};
use crate::Result;
use crate::formats::{spreadsheet_text, write_atomic};

/// What [`Report::write`] writes. The plots come last.
pub(super) const FILES: [&str; 6] =
    ["results.csv", "summary.csv", "summary.tex", "report.html", "waste-spheres.svg", "waste-time.svg"];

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
    /// By mesh, budget, method and seed.
    pub rows: Vec<Row>,
}

/// Pictures for the HTML report. There may be none.
#[derive(Clone, Debug, Default)]
pub struct Pictures {
    /// PNG files, by the key of the row that each shows.
    pub png: HashMap<String, Vec<u8>>,
    /// A sentence on how to read them.
    pub caption: String,
    /// Labelled colours, in sRGB, to follow the caption.
    pub legend: Vec<(String, [u8; 3])>,
    #[doc(hidden)]
    pub _rest_default: (),
}

impl Report {
    /// `rows` has a place for each job.
    pub(super) fn new(jobs: &[Job], rows: Vec<Option<Row>>, options: &CompareOptions) -> Self {
        let common_meshes = summary::common_meshes(jobs, &rows);
        let rows: Vec<Row> = rows.into_iter().flatten().collect();
        Self {
            options: options.job,
            meshes: jobs.chunk_by(|a, b| a.mesh == b.mesh).count(),
            pending: jobs.len() - rows.len(),
            summaries: summary::summarise(&rows, &common_meshes, options),
            common_meshes,
            rows,
        }
    }

    /// Writes `results.csv`, `summary.csv`, `summary.tex` and `report.html` in `folder`, and with the
    /// feature `plots` also `waste-spheres.svg` and `waste-time.svg`. Returns their paths.
    pub fn write(&self, folder: impl AsRef<Path>, pictures: &Pictures) -> Result<Vec<PathBuf>> {
        #[cfg(feature = "plots")]
        let plots = plots::draw(self)?;
        #[cfg(not(feature = "plots"))]
        let plots: Vec<String> = Vec::new();
        let paths = FILES.map(|name| folder.as_ref().join(name));
        write_atomic(&paths[0], |out| write_csv(out, &self.rows))?;
        write_atomic(&paths[1], |out| write_csv(out, &self.summaries))?;
        write_atomic(&paths[2], |out| latex::write(out, self))?;
        write_atomic(&paths[3], |out| html::write(out, self, &plots, pictures))?;
        for (path, svg) in paths[4..].iter().zip(&plots) {
            write_atomic(path, |out| out.write_all(svg.as_bytes()))?;
        }
        Ok(paths[..4 + plots.len()].to_vec())
    }
}

fn write_csv(out: &mut dyn io::Write, rows: &[impl Serialize]) -> io::Result<()> {
    let mut plain = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| plain.serialize(row))?;
    let plain = plain.into_inner().map_err(|error| error.into_error())?;
    let mut writer = csv::Writer::from_writer(out);
    for record in csv::ReaderBuilder::new().has_headers(false).from_reader(&plain[..]).records() {
        writer.write_record(record?.iter().map(|cell| spreadsheet_text(cell).into_owned()))?;
    }
    writer.flush()
}
