//! The files of a report, and their names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;

use super::tables::Tables;
use super::{Figure, Pictures, Report, html};
use crate::Result;
use crate::compare::{Summary, at};
use crate::formats::{spreadsheet_text, write_atomic};

/// What a report has at the top of its folder.
pub(in crate::compare) const FILES: [&str; 7] = [
    "results.csv",
    "summary.csv",
    "summary.tex",
    "report.html",
    "waste-spheres.svg",
    "waste-time.svg",
    "queries.tex",
];
pub(in crate::compare) const FOLDERS: [&str; 3] = ["plots", "tables", "pictures"];

/// The most letters of a user's name in a file's.
const LONGEST_NAME: usize = 40;

/// A folder, and the files that have been written to it.
struct Output<'a> {
    folder: &'a Path,
    written: Vec<PathBuf>,
    /// The stems given out, in lower case, since some file systems ignore case.
    stems: HashSet<String>,
}

impl Output<'_> {
    /// A file that already has this content is left alone, so that nothing built on it looks out of date.
    fn write(
        &mut self,
        name: &str,
        content: impl FnOnce(&mut dyn io::Write) -> io::Result<()>,
    ) -> Result<()> {
        let (path, mut bytes) = (self.folder.join(name), Vec::new());
        content(&mut bytes).map_err(at(&path))?;
        if !(path.is_file() && fs::read(&path).is_ok_and(|old| old == bytes)) {
            if let Some((inner, _)) = name.split_once('/') {
                fs::create_dir_all(self.folder.join(inner)).map_err(at(&path))?;
            }
            write_atomic(&path, |out| out.write_all(&bytes))?;
        }
        self.written.push(path);
        Ok(())
    }

    /// A new stem in `folder` made of `names`, with nothing in it that a shell, LaTeX or a file system minds.
    fn stem(&mut self, folder: &str, names: &[&str]) -> String {
        let plain = |name: &&str| {
            let words =
                name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
            let joined = Vec::from_iter(words).join("-");
            if joined.is_empty() {
                "unnamed".into()
            } else {
                joined[..joined.len().min(LONGEST_NAME)].to_owned()
            }
        };
        let stem = format!("{folder}/{}", Vec::from_iter(names.iter().map(plain)).join("_"));
        let mut numbered = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        numbered.find(|stem| self.stems.insert(stem.to_lowercase())).unwrap_or_default()
    }
}

pub(super) fn write(report: &Report, folder: &Path, pictures: &Pictures) -> Result<Vec<PathBuf>> {
    let summary = Tables::of_summary(report);
    #[cfg(feature = "plots")]
    let figures = super::plots::draw(&summary)?;
    #[cfg(not(feature = "plots"))]
    let figures: Vec<Figure> = Vec::new();
    let mut output = Output { folder, written: Vec::new(), stems: HashSet::new() };
    output.write("results.csv", |out| write_csv(out, &report.rows))?;
    output.write("summary.csv", |out| write_csv(out, &report.summaries))?;
    output.write("summary.tex", |out| summary.fit().write_latex(out))?;
    output.write("report.html", |out| html::write(out, &summary, &figures, pictures))?;
    for Figure { name, svg, .. } in figures.iter().filter(|figure| FILES.contains(&&*figure.name)) {
        output.write(name, |out| out.write_all(svg.as_bytes()))?;
    }
    output.write("queries.tex", |out| summary.queries().write_latex(out))?;
    for Figure { name, svg, is_blank, .. } in &figures {
        match is_blank {
            // One that an earlier call drew would pass for a plot of these results.
            true => drop(fs::remove_file(folder.join("plots").join(name))),
            false => output.write(&format!("plots/{name}"), |out| out.write_all(svg.as_bytes()))?,
        }
    }
    for rows in report.rows.chunk_by(|a, b| a.mesh == b.mesh) {
        let (tables, stem) = (Tables::of_mesh(report, rows), output.stem("tables", &[&rows[0].mesh]));
        let summaries = Vec::from_iter(tables.groups.iter().map(Summary::of));
        output.write(&format!("{stem}.csv"), |out| write_csv(out, &summaries))?;
        output.write(&format!("{stem}.tex"), |out| tables.fit().write_latex(out))?;
        output.write(&format!("{stem}_queries.tex"), |out| tables.queries().write_latex(out))?;
        for (group, _, png) in pictures.of(&tables.groups) {
            let stem =
                output.stem("pictures", &[&rows[0].mesh, &group.name, &group.setting.budget.to_string()]);
            output.write(&format!("{stem}.png"), |out| out.write_all(png))?;
        }
    }
    if !pictures.color_bar.is_empty() {
        output.write("pictures/color-bar.png", |out| out.write_all(&pictures.color_bar))?;
    }
    Ok(output.written)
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
