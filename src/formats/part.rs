//! The mesh files of a robot, which may be placeholders.

use std::path::Path;

use super::fault::Parsed;
use super::input::read_text;
use super::meshes::{extension, finish, is_mesh_file, read_file};
use crate::{Mesh, Progress, Result};

#[derive(Default)]
pub(crate) struct Part {
    /// `None` if the file holds no geometry at all, as CAD exporters write it for a link that is only a frame.
    pub mesh: Option<Mesh>,
    /// The metres in the file's unit, if it declares one. The mesh is scaled by it already.
    pub unit: Option<f64>,
    pub warnings: Vec<String>,
}

pub(crate) fn read_part(path: &Path) -> Result<Part> {
    read(path).map_err(|fault| fault.in_file(path))
}

fn read(path: &Path) -> Parsed<Part> {
    let size = path.metadata()?.len();
    // A binary STL may end after its header of 80 bytes, before the count.
    let is_header =
        extension(path) == "stl" && size == 80 && !read_text(path)?.to_lowercase().contains("facet");
    if is_header || size == 0 && is_mesh_file(path) {
        return Ok(Part::default());
    }
    let shape = read_file(path, &Progress::default())?;
    if shape.vertices.is_empty() && shape.skipped.is_empty() && is_what_it_is_named(path)? {
        return Ok(Part::default());
    }
    let unit = shape.unit;
    finish(shape, path, 1.0).map(|(mesh, warnings)| Part { mesh: Some(mesh), unit, warnings })
}

/// Whether a file in which no vertex was found is of its format at all. The readers of OBJ and STL pass over words
/// that they do not know, so they find none in an error page that was saved in place of the mesh, either.
fn is_what_it_is_named(path: &Path) -> Parsed<bool> {
    const PREAMBLE: [&str; 5] = ["mtllib", "usemtl", "o", "g", "s"];
    let text = read_text(path)?.to_lowercase();
    let mut keywords = text.split(['\n', '\r']).filter_map(|line| line.split_whitespace().next());
    Ok(match extension(path).as_str() {
        "stl" => text.contains('\0') || keywords.next() == Some("solid"),
        "obj" => keywords.all(|word| word.starts_with('#') || PREAMBLE.contains(&word)),
        _ => true,
    })
}
