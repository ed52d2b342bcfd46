//! Sphere files: ours and other tools'.

mod csv;
mod format;
mod json;
mod mesh;
mod sph;

use std::path::Path;

pub use self::format::SphereFormat;
use super::fault::{Fault, Parsed, refuse, require};
use super::input::Input;
use super::meshes::Writer;
use super::{check_output, write_atomic};
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::{Aabb, Progress, Result, Sphere, SphereTree, Vector};

/// How to read or write a sphere file.
#[derive(Clone, Debug, Default)]
pub struct SphereFileOptions {
    /// The format, if the extension is not to decide it.
    pub format: Option<SphereFormat>,
    /// The bounds of the mesh. `.sph` needs them, since its origin is their centre.
    pub mesh_bounds: Option<Aabb>,
    #[doc(hidden)]
    pub _rest_default: (),
}

impl SphereFileOptions {
    fn format_of(&self, path: &Path) -> Parsed<SphereFormat> {
        match self.format.or_else(|| SphereFormat::from_path(path)) {
            Some(format) => Ok(format),
            None if path.extension().is_none() => Ok(SphereFormat::Osculate),
            None => refuse!(
                "not a known kind of sphere file: use .json, .csv or .sph (or .obj or .ply to write a mesh), \
                 or name the format"
            ),
        }
    }

    fn sph_origin(&self) -> Parsed<Vector> {
        match self.mesh_bounds {
            Some(bounds) => Ok(bounds.center().coords),
            None => refuse!("a .sph file is centred on its mesh's bounding box, so the mesh is needed too"),
        }
    }
}

/// Reads a sphere file. The kinds of JSON are told apart by their content.
pub fn read_spheres(path: impl AsRef<Path>, options: &SphereFileOptions) -> Result<SphereTree> {
    let path = path.as_ref();
    read(path, options).map_err(|fault| fault.in_file(path))
}

fn read(path: &Path, options: &SphereFileOptions) -> Parsed<SphereTree> {
    let input = || Input::text(path, &Progress::default());
    match options.format_of(path)? {
        SphereFormat::Obj | SphereFormat::Ply => {
            refuse!("this is a mesh, but spheres are read from .json, .csv or .sph")
        }
        SphereFormat::Sph => sph::read(input()?, options.sph_origin()?),
        SphereFormat::Csv => csv::read(&String::from_utf8_lossy(&input()?.into_bytes()?)),
        _ => json::read(&String::from_utf8_lossy(&input()?.into_bytes()?)),
    }
}

/// Writes a sphere file, whole or not at all. A path with no extension gets our own format.
pub fn write_spheres(path: impl AsRef<Path>, tree: &SphereTree, options: &SphereFileOptions) -> Result<()> {
    let path = path.as_ref();
    let in_file = |fault: Fault| fault.in_file(path);
    let leaves = tree.leaves();
    match options.format_of(path).map_err(in_file)? {
        SphereFormat::Osculate => write_atomic(path, |out| json::write_ours(out, tree)),
        SphereFormat::Plain => write_atomic(path, |out| json::write_plain(out, leaves)),
        SphereFormat::Foam => write_atomic(path, |out| json::write_foam(out, tree)),
        SphereFormat::MorphIt => write_atomic(path, |out| json::write_morphit(out, leaves)),
        SphereFormat::Csv => write_atomic(path, |out| csv::write(out, leaves)),
        SphereFormat::Sph => {
            let origin = options.sph_origin().map_err(in_file)?;
            let full_tree = sph::FullTree::new(tree).map_err(in_file)?;
            write_atomic(path, |out| full_tree.write(out, origin))
        }
        format @ (SphereFormat::Obj | SphereFormat::Ply) => {
            let writer = if format == SphereFormat::Obj { Writer::Obj } else { Writer::Ply };
            let ball = mesh::unit_ball(leaves.len()).map_err(in_file)?;
            write_atomic(path, |out| mesh::write(out, writer, &ball, leaves))
        }
    }
}

/// Fails now if [`write_spheres`] could not write `path`, and gives the format that it would use.
/// The mesh's bounds need not be known yet.
pub fn check_sphere_output(path: impl AsRef<Path>, options: &SphereFileOptions) -> Result<SphereFormat> {
    let path = path.as_ref();
    let format = options.format_of(path).map_err(|fault| fault.in_file(path))?;
    check_output(path).map(|()| format)
}

/// Checks one row of numbers, so that an error can name its line.
fn finite_sphere(values: [f64; 4]) -> Parsed<Sphere> {
    for value in values {
        require!(value.abs() <= MAX_COORDINATE, "{value:?} is not a number within ±{MAX_COORDINATE:e}");
    }
    Ok(values.into())
}
