//! Choosing the reader or the writer of a mesh.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use super::builder::Shape;
use super::fault::{Fault, Parsed, refuse, require};
use super::npy::{Array, Role};
use super::{check_output, collada, gltf, obj, off, ply, stl, write_atomic};
use crate::error::ensure;
use crate::{Mesh, Point, Progress, Result};

type Reader = fn(&Path, &Progress) -> Parsed<Shape>;

const READERS: [(&str, Reader); 7] = [
    ("obj", obj::read),
    ("stl", stl::read),
    ("ply", ply::read),
    ("off", off::read),
    ("gltf", gltf::read),
    ("glb", gltf::read),
    ("dae", collada::read),
];

/// How to read a mesh.
#[derive(Clone, Debug)]
pub struct ReadOptions {
    /// Multiplies every coordinate. A negative one mirrors the mesh, and flips its faces to match.
    pub scale: f64,
    /// Watches the reading of a large file.
    pub progress: Progress,
    #[doc(hidden)]
    pub _rest_default: (),
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { scale: 1.0, progress: Progress::default(), _rest_default: () }
    }
}

impl ReadOptions {
    pub(super) fn check(&self) -> Result<()> {
        let scale = self.scale;
        ensure!(
            scale.is_finite() && scale != 0.0,
            "the scale must be a finite number other than 0, not {scale}"
        );
        Ok(())
    }
}

/// A path's extension in lower case, or nothing.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn reader(path: &Path) -> Option<Reader> {
    let extension = extension(path);
    READERS.iter().find(|(known, _)| *known == extension).map(|&(_, reader)| reader)
}

/// Whether `path` has the extension of a mesh format that is read. The file is not opened.
pub fn is_mesh_file(path: impl AsRef<Path>) -> bool {
    reader(path.as_ref()).is_some()
}

/// Reads an OBJ, STL, PLY, OFF, glTF, GLB or COLLADA file, or generates `builtin:NAME`.
///
/// Vertices and faces keep the file's order. Polygons become triangles in place, a scene's
/// instances follow one another, and STL's equal positions are welded.
pub fn read_mesh(source: impl AsRef<Path>) -> Result<Mesh> {
    read_mesh_with(source, &ReadOptions::default())
}

/// [`read_mesh`] with options.
pub fn read_mesh_with(source: impl AsRef<Path>, options: &ReadOptions) -> Result<Mesh> {
    read_mesh_with_warnings(source, options).map(|(mesh, _)| mesh)
}

/// [`read_mesh_with`], and a warning if the file has geometry that the mesh leaves out, such as a
/// free-form surface.
pub fn read_mesh_with_warnings(
    source: impl AsRef<Path>,
    options: &ReadOptions,
) -> Result<(Mesh, Vec<String>)> {
    let (source, scale) = (source.as_ref(), options.scale);
    options.check()?;
    let shape = match source.to_str().and_then(|source| source.strip_prefix("builtin:")) {
        Some(name) => {
            let mesh = crate::shapes::builtin(name)?;
            Ok(Shape::new(mesh.vertices().to_vec(), mesh.faces().to_vec()))
        }
        None => read_file(source, &options.progress),
    };
    shape.and_then(|shape| finish(shape, source, scale)).map_err(|fault| fault.in_file(source))
}

/// The scaled mesh, and a warning of the geometry that was skipped.
pub(super) fn finish(shape: Shape, source: &Path, scale: f64) -> Parsed<(Mesh, Vec<String>)> {
    let skipped = Vec::from_iter(shape.skipped.iter().cloned()).join(", ");
    if skipped.is_empty() {
        return Ok((scaled(shape, scale)?, Vec::new()));
    }
    let cause = format!("its {skipped} geometry is not read: export that as triangles");
    require!(!shape.faces.is_empty(), "the file has no triangles, and {cause}");
    Ok((scaled(shape, scale)?, vec![format!("{}: {cause}", source.display())]))
}

/// The vertices of a mesh file, which need have no faces, or the rows of an `.npy` array.
pub(crate) fn read_points(path: &Path) -> Result<Vec<crate::Point>> {
    let points = match extension(path).as_str() {
        "npy" => Array::open(path, Role::Vertices).and_then(|array| array.frames().and(array.vertices(0))),
        _ => read_file(path, &Progress::default()).map(|shape| shape.vertices),
    };
    points.map_err(|fault| fault.in_file(path))
}

pub(super) fn read_file(path: &Path, progress: &Progress) -> Parsed<Shape> {
    let Some(read) = reader(path) else {
        let known = READERS.map(|(extension, _)| extension).join(", .");
        refuse!("not a known kind of mesh: use a file that ends in .{known}, or builtin:NAME")
    };
    read(path, progress)
}

pub(super) fn scaled(Shape { mut vertices, mut faces, .. }: Shape, scale: f64) -> Parsed<Mesh> {
    require!(!faces.is_empty() || !vertices.is_empty(), "the file has no triangles");
    require!(!faces.is_empty(), "the file has no triangles, only {} vertices", vertices.len());
    if scale != 1.0 {
        vertices.iter_mut().for_each(|vertex| *vertex *= scale);
    }
    if scale < 0.0 {
        faces.iter_mut().for_each(|face| face.swap(1, 2));
    }
    vertices.shrink_to_fit();
    faces.shrink_to_fit();
    Ok(Mesh::new(vertices, faces)?)
}

/// The mesh formats that are written.
#[derive(Clone, Copy)]
pub(super) enum Writer {
    Obj,
    Ply,
}

impl Writer {
    fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "obj" => Ok(Self::Obj),
            "ply" => Ok(Self::Ply),
            _ => Err(Fault::new("a mesh is written as .obj or .ply").in_file(path)),
        }
    }

    pub fn write(
        self,
        out: &mut dyn Write,
        vertices: impl ExactSizeIterator<Item = Point>,
        faces: impl ExactSizeIterator<Item = [u32; 3]>,
    ) -> io::Result<()> {
        match self {
            Self::Obj => obj::write(out, vertices, faces),
            Self::Ply => ply::write(out, vertices, faces),
        }
    }
}

/// Writes OBJ or binary PLY, by extension, whole or not at all. It reads back to the same `f64`s.
pub fn write_mesh(path: impl AsRef<Path>, mesh: &Mesh) -> Result<()> {
    let writer = Writer::of(path.as_ref())?;
    write_atomic(path, |out| writer.write(out, mesh.vertices().iter().copied(), mesh.faces().iter().copied()))
}

/// [`write_mesh`] for a mesh that was read from `source`, and whose vertices have moved since.
///
/// If both files are OBJ, only the positions change: texture coordinates, normals, groups, materials and polygons
/// stay. A polygon that would now be cut into other triangles is written as the mesh's.
pub fn write_mesh_like(path: impl AsRef<Path>, mesh: &Mesh, source: impl AsRef<Path>) -> Result<()> {
    let (path, source) = (path.as_ref(), source.as_ref());
    if extension(path) != "obj" || extension(source) != "obj" {
        return write_mesh(path, mesh);
    }
    let text = obj::template::with_positions(source, mesh).map_err(|fault| fault.in_file(source))?;
    write_atomic(path, |out| out.write_all(&text))
}

/// Fails now if [`write_mesh`] could not write `path`.
pub fn check_mesh_output(path: impl AsRef<Path>) -> Result<()> {
    Writer::of(path.as_ref()).and_then(|_| check_output(path))
}

/// The vertices under each name of a group, an object or a material in an OBJ file.
pub fn read_obj_groups(path: &Path) -> Result<BTreeMap<String, Vec<u32>>> {
    obj::template::groups(path).map_err(|fault| fault.in_file(path))
}
