//! Files that show findings in other programs: curves, and meshes with colored faces.

use std::path::Path;

use super::fault::Fault;
use super::meshes::extension;
use super::{check_output, write_atomic};
use crate::{Mesh, Point, Result};

fn check_kind(path: &Path, wanted: &str, what: &str) -> Result<()> {
    match extension(path) == wanted {
        true => check_output(path),
        false => Err(Fault::new(format!("{what} written as .{wanted}")).in_file(path)),
    }
}

/// Fails now if [`write_curves`] could not write `path`.
pub fn check_curves_output(path: impl AsRef<Path>) -> Result<()> {
    check_kind(path.as_ref(), "obj", "curves are")
}

/// Fails now if [`write_colored_mesh`] could not write `path`.
pub fn check_colored_output(path: impl AsRef<Path>) -> Result<()> {
    check_kind(path.as_ref(), "ply", "a colored mesh is")
}

/// Writes polylines as the `l` statements of an OBJ file, and lone points as `p`.
pub fn write_curves<'a>(
    path: impl AsRef<Path>,
    curves: impl IntoIterator<Item = &'a Vec<Point>>,
) -> Result<()> {
    check_curves_output(&path)?;
    write_atomic(path, |out| {
        writeln!(out, "# Intersection curves")?;
        let mut first = 1;
        for curve in curves.into_iter().filter(|curve| !curve.is_empty()) {
            let is_closed = curve.len() > 2 && curve.first() == curve.last();
            let points = &curve[..curve.len() - usize::from(is_closed)];
            points.iter().try_for_each(|p| writeln!(out, "v {:?} {:?} {:?}", p.x, p.y, p.z))?;
            write!(out, "{}", if curve.len() == 1 { "p" } else { "l" })?;
            (0..curve.len()).try_for_each(|k| write!(out, " {}", first + k % points.len()))?;
            writeln!(out)?;
            first += points.len();
        }
        Ok(())
    })
}

/// Writes binary PLY in which the `marked` faces are red and the rest are pale. Their vertices are red
/// too, since some programs show no colors of faces.
pub fn write_colored_mesh(
    path: impl AsRef<Path>,
    mesh: &Mesh,
    marked: impl IntoIterator<Item = u32>,
) -> Result<()> {
    const PALE: [u8; 3] = [238, 231, 218];
    const RED: [u8; 3] = [235, 20, 25];
    const COLOR: &str = "property uchar red\nproperty uchar green\nproperty uchar blue";
    check_colored_output(&path)?;
    let (mut faces, mut vertices) = (vec![PALE; mesh.faces().len()], vec![PALE; mesh.vertices().len()]);
    for face in marked.into_iter().map(|face| face as usize) {
        crate::error::ensure!(face < faces.len(), "face {face} is marked, but the mesh has {}", faces.len());
        faces[face] = RED;
        mesh.faces()[face].iter().for_each(|&vertex| vertices[vertex as usize] = RED);
    }
    write_atomic(path, |out| {
        writeln!(out, "ply\nformat binary_little_endian 1.0\nelement vertex {}", vertices.len())?;
        writeln!(out, "property double x\nproperty double y\nproperty double z\n{COLOR}")?;
        writeln!(
            out,
            "element face {}\nproperty list uchar int vertex_indices\n{COLOR}\nend_header",
            faces.len()
        )?;
        for (p, color) in mesh.vertices().iter().zip(&vertices) {
            out.write_all([p.x, p.y, p.z].map(f64::to_le_bytes).as_flattened())?;
            out.write_all(color)?;
        }
        for (face, color) in mesh.faces().iter().zip(&faces) {
            out.write_all(&[3])?;
            out.write_all(face.map(u32::to_le_bytes).as_flattened())?;
            out.write_all(color)?;
        }
        Ok(())
    })
}
