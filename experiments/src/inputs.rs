//! The user's meshes: their flags, their names, and those that an experiment cannot use.

use std::path::PathBuf;

use osculate::Mesh;
use osculate::compare::{JobOptions, find_meshes};
use osculate::mesh::Interior;

use crate::{Result, warn};

/// The arguments of every experiment that takes meshes. Flatten them into its own.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct MeshArgs {
    /// Your own meshes: files, folders of them, or builtin:NAME
    #[arg(value_name = "MESH")]
    pub sources: Vec<PathBuf>,
    /// Multiply each mesh's coordinates as it is read
    #[arg(long, value_name = "S", default_value_t = 1.0, value_parser = parse_scale, allow_hyphen_values = true)]
    scale: f64,
    /// Whether an open mesh has an inside: solid caps every hole, and sheet has none
    #[arg(long, value_name = "RULE", default_value = "auto", value_parser = ["auto", "solid", "sheet"])]
    interior: String,
}

fn parse_scale(text: &str) -> std::result::Result<f64, &'static str> {
    let scale = text.parse().ok().filter(|scale: &f64| scale.is_finite() && *scale != 0.0);
    scale.ok_or("expected a finite number other than 0")
}

/// A mesh, and what it is called in the results.
#[derive(Clone)]
pub struct Named {
    /// No other mesh of the run has it.
    pub name: String,
    /// The mesh.
    pub mesh: Mesh,
}

/// The meshes that are left out, each with the reason.
#[derive(Default)]
pub struct Unfit(pub(crate) Vec<[String; 2]>);

impl Unfit {
    /// The outcome of the work on the mesh `name`. If that failed, it is noted and the experiment goes on.
    pub fn catch<T>(&mut self, name: &str, outcome: Result<T>) -> Option<T> {
        let note = |error: Box<dyn std::error::Error + Send + Sync>| {
            warn(format_args!("{name} is left out: {error}"));
            self.0.push([name.into(), error.to_string()]);
        };
        outcome.map_err(note).ok()
    }
}

impl MeshArgs {
    /// Whether the user gave any mesh.
    pub fn are_given(&self) -> bool {
        !self.sources.is_empty()
    }

    /// The given meshes or else the `builtin` shapes, each passed through `prepare`.
    pub fn read(&self, builtin: &[&str], prepare: fn(Mesh) -> Result<Mesh>) -> Result<(Vec<Named>, Unfit)> {
        let usual = Vec::from_iter(builtin.iter().map(|name| PathBuf::from(format!("builtin:{name}"))));
        let sources = if self.are_given() { &self.sources } else { &usual };
        let interior: Interior = serde_json::from_value(self.interior.clone().into())?;
        let options = JobOptions { scale: self.scale, interior, ..Default::default() };
        let read = |path: &PathBuf| {
            let (mesh, warnings) = options.read_mesh(path)?;
            warnings.iter().for_each(warn);
            if mesh.area() > 0.0 { prepare(mesh) } else { Err("its faces have no area".into()) }
        };
        let (mut meshes, mut unfit) = (Vec::new(), Unfit::default());
        for (name, path) in if sources.is_empty() { Vec::new() } else { find_meshes(sources)? } {
            meshes.extend(unfit.catch(&name, read(&path)).map(|mesh| Named { name, mesh }));
        }
        Ok((meshes, unfit))
    }
}

/// Each mesh with the next, and the last with the first. Two meshes make one pair, and one meets a copy of itself.
pub fn pairs(meshes: &[Named]) -> impl Iterator<Item = (String, [&Mesh; 2])> {
    let pair = |index: usize| {
        let [a, b] = [&meshes[index], &meshes[(index + 1) % meshes.len()]];
        (format!("{} and {}", a.name, b.name), [&a.mesh, &b.mesh])
    };
    (0..if meshes.len() == 2 { 1 } else { meshes.len() }).map(pair)
}
