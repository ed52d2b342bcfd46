//! Sphere files as arguments: their format, one level of them, and whether they suit the mesh.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use osculate::formats::{SphereFileOptions, SphereFormat, read_spheres_with_warnings};
use osculate::{Aabb, Mesh, Sphere, SphereTree};

use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::output;
use crate::text::{count, number};

/// Spheres that span this many times more or less than their mesh look to be in other units.
const SIZE_FACTOR: f64 = 5.0;

/// Spheres look to be in another frame if their middle is this fraction of the size from the mesh's, or if
/// this fraction of them lies clear of the mesh's box.
const OFFSET_FRACTION: f64 = 0.25;
const STRAY_FRACTION: f64 = 0.1;

/// Parses a `--format`, and lists the names in the help.
pub fn format_parser() -> impl TypedValueParser<Value = SphereFormat> {
    PossibleValuesParser::new(SphereFormat::NAMES).try_map(|name| name.parse())
}

/// Reads the spheres of `mesh`, and warns if they look to be in other units or another frame.
pub fn read(path: &Path, format: Option<SphereFormat>, mesh: &Mesh, context: &Context) -> Result<SphereTree> {
    let tree = read_with(path, &SphereFileOptions { format, ..SphereFileOptions::for_mesh(mesh) }, context)?;
    if let Some(misfit) = misfit(&mesh.bounds(), tree.leaves()) {
        output::warn(format_args!("{}: {misfit}", path.display()));
    }
    Ok(tree)
}

/// Reads spheres, and prints the reader's warnings.
pub fn read_with(path: &Path, options: &SphereFileOptions, context: &Context) -> Result<SphereTree> {
    let (tree, warnings) =
        context.watch("reading the spheres", |_| read_spheres_with_warnings(path, options))?;
    warnings.iter().for_each(output::warn);
    Ok(tree)
}

/// The level that `--level` asks for, or the whole tree.
pub fn select_level(tree: SphereTree, level: Option<usize>, path: &Path) -> Result<SphereTree> {
    let Some(level) = level else { return Ok(tree) };
    match tree.levels().get(level) {
        Some(level) => Ok(SphereTree::flat(level.spheres.clone())?),
        None => Err(Failure::Call(format!(
            "there is no level {level}: {} has {}, numbered from 0",
            path.display(),
            count(tree.levels().len(), "level", "levels")
        ))),
    }
}

/// In words, how much of `tree` a file of this format holds.
pub fn describe_content(tree: &SphereTree, format: SphereFormat) -> String {
    let (levels, leaves) = (tree.levels().len(), count(tree.leaves().len(), "sphere", "spheres"));
    match format {
        _ if levels == 1 => leaves,
        SphereFormat::Osculate | SphereFormat::Sph | SphereFormat::Foam | SphereFormat::Glb => {
            format!("{levels} levels, down to {leaves}")
        }
        _ => format!("the last level only, {leaves}"),
    }
}

fn misfit(mesh: &Aabb, spheres: &[Sphere]) -> Option<String> {
    let bounds = spheres.iter().fold(Aabb::EMPTY, |bounds, sphere| bounds.merged(&sphere.bounds()));
    let factor = bounds.diagonal() / mesh.diagonal();
    if factor.is_normal() && factor.max(1.0 / factor) > SIZE_FACTOR {
        return Some(format!(
            "the spheres span {} and the mesh {}: if their units differ, rescale the mesh with --scale",
            number(bounds.diagonal(), 3),
            number(mesh.diagonal(), 3)
        ));
    }
    let offset = (bounds.center() - mesh.center()).norm();
    let strays = spheres.iter().filter(|sphere| !sphere.bounds().overlaps(mesh)).count();
    let sign = if strays as f64 > STRAY_FRACTION * spheres.len() as f64 {
        format!("{strays} of the {} spheres lie clear of the mesh's bounding box", spheres.len())
    } else if mesh.diagonal() > 0.0 && offset > OFFSET_FRACTION * mesh.diagonal().max(bounds.diagonal()) {
        format!("the middle of the spheres is {} from that of the mesh", number(offset, 3))
    } else {
        return None;
    };
    Some(format!("{sign}: they may be in another frame, such as another origin or up axis"))
}
