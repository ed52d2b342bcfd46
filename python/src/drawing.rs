//! What `osculate.show` needs of the library.

use std::path::PathBuf;

use osculate::formats::write_atomic;
use osculate::presentation::family_colors;
use osculate::spheres::uncovered_surface;
use pyo3::prelude::*;

use crate::convert::{Object, flat};
use crate::mesh::Mesh;
use crate::spheres::{LevelsIn, tree_in};
use crate::work::run;

/// How far uncovered surface stands off the mesh on each side, as a fraction of its diagonal. A browser cannot be
/// told to prefer one of two faces in the same place.
const LIFT: f64 = 1e-3;

/// The colours of a level's spheres, and the corners of triangles over the surface that they leave uncovered.
#[pyfunction]
pub fn level_looks<'py>(
    py: Python<'py>,
    mesh: Mesh,
    levels: LevelsIn<'_>,
    level: usize,
) -> PyResult<[Object<'py>; 2]> {
    let (tree, lift) = (tree_in(levels)?, LIFT * mesh.0.bounds().diagonal());
    let colors = flat(py, family_colors(&tree, level).into_iter().flatten().map(i64::from));
    let bare = run(py, move |_| Ok(uncovered_surface(&mesh.0, &tree.levels()[level].spheres)))?;
    let lifted = bare.into_iter().flat_map(|corners @ [a, b, c]| {
        let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default();
        [lift, -lift].map(|height| corners.map(|corner| <[f64; 3]>::from(corner + normal * height)))
    });
    Ok([colors, flat(py, lifted.flatten().flatten())])
}

/// Whole or not at all.
#[pyfunction]
pub fn write_text(py: Python<'_>, path: PathBuf, text: String) -> PyResult<()> {
    run(py, move |_| write_atomic(path, |out| out.write_all(text.as_bytes())))
}
