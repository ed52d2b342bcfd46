//! Sphere files: ours and other tools'.

mod csv;
mod format;
mod glb;
mod json;
mod mesh;
mod sph;

use std::path::{Path, PathBuf};

pub use self::format::SphereFormat;
use super::fault::{Fault, Parsed, refuse, require};
use super::input::{Input, read_text};
use super::meshes::Writer;
use super::{check_output, write_atomic};
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::{Aabb, Mesh, Progress, Result, Sphere, SphereTree};

/// How to read or write a sphere file.
#[derive(Clone, Debug, Default)]
pub struct SphereFileOptions {
    /// The format, if the extension is not to decide it.
    pub format: Option<SphereFormat>,
    /// The bounds of the mesh's faces, which `.sph` needs for its origin. [`Self::for_mesh`] sets them.
    pub mesh_bounds: Option<Aabb>,
    /// The bounds of all its vertices, unused ones included, on which spheretree centres a `.sph` file.
    /// Without them `mesh_bounds` stand in.
    pub vertex_bounds: Option<Aabb>,
    /// The mesh's file, which MorphIt's JSON names for its viewer. Without one, that shows only the spheres.
    pub mesh_path: Option<PathBuf>,
    #[doc(hidden)]
    pub _rest_default: (),
}

impl SphereFileOptions {
    /// The options for the spheres of `mesh`, in any format.
    pub fn for_mesh(mesh: &Mesh) -> Self {
        let vertex_bounds = Some(Aabb::around(mesh.vertices().iter().copied()));
        Self { mesh_bounds: Some(mesh.bounds()), vertex_bounds, ..Self::default() }
    }

    fn format_of(&self, path: &Path) -> Parsed<SphereFormat> {
        match self.format.or_else(|| SphereFormat::from_path(path)) {
            Some(format) => Ok(format),
            None if path.extension().is_none() => Ok(SphereFormat::Osculate),
            None => refuse!(
                "not a known kind of sphere file: use .json, .csv or .sph (or .obj, .ply or .glb to write a mesh), \
                 or name the format"
            ),
        }
    }

    fn sph_bounds(&self) -> Parsed<sph::MeshBounds> {
        match self.mesh_bounds {
            Some(faces) => Ok(sph::MeshBounds { faces, vertices: self.vertex_bounds }),
            None => refuse!("a .sph file is centred on its mesh's bounding box, so the mesh is needed too"),
        }
    }
}

/// Reads a sphere file. The kinds of JSON are told apart by their content.
pub fn read_spheres(path: impl AsRef<Path>, options: &SphereFileOptions) -> Result<SphereTree> {
    read_spheres_with_warnings(path, options).map(|(tree, _)| tree)
}

/// [`read_spheres`], and a warning for each row of a CSV file that is or may be a spreadsheet's total.
pub fn read_spheres_with_warnings(
    path: impl AsRef<Path>,
    options: &SphereFileOptions,
) -> Result<(SphereTree, Vec<String>)> {
    let (path, mut warnings) = (path.as_ref(), Vec::new());
    let tree = read(path, options, &mut warnings).map_err(|fault| fault.in_file(path))?;
    Ok((tree, warnings.iter().map(|warning| format!("{}, {warning}", path.display())).collect()))
}

fn read(path: &Path, options: &SphereFileOptions, warnings: &mut Vec<String>) -> Parsed<SphereTree> {
    match options.format_of(path)? {
        format if format.is_mesh() => {
            refuse!("this is a mesh, but spheres are read from .json, .csv or .sph")
        }
        SphereFormat::Sph => sph::read(Input::text(path, &Progress::default())?, &options.sph_bounds()?),
        SphereFormat::Csv => csv::read(&read_text(path)?, warnings),
        _ => json::read(&read_text(path)?),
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
        SphereFormat::MorphIt => {
            // The viewer opens the mesh from whichever folder it runs in.
            let mesh = options.mesh_path.as_ref().and_then(|mesh| std::path::absolute(mesh).ok());
            write_atomic(path, |out| json::write_morphit(out, leaves, &mesh.unwrap_or_default()))
        }
        SphereFormat::Csv => write_atomic(path, |out| csv::write(out, leaves)),
        SphereFormat::Sph => {
            let bounds = options.sph_bounds().map_err(in_file)?;
            let full_tree = sph::FullTree::new(tree).map_err(in_file)?;
            write_atomic(path, |out| full_tree.write(out, &bounds))
        }
        SphereFormat::Glb => {
            let bytes = glb::encode(tree).map_err(in_file)?;
            write_atomic(path, |out| out.write_all(&bytes))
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
