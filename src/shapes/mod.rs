//! Generated meshes. Y is up. All but the sheet are closed, manifold, facing outward and free of
//! self-intersections.

mod figure;
mod grids;
mod isosurface;
mod solids;

pub use grids::{sheet, torus};
pub use solids::{cuboid, sphere};

use crate::error::ensure;
use crate::{Error, Mesh, Result, Vector};

/// The names that [`builtin`] knows.
pub const BUILTIN_NAMES: &[&str] = &["box", "sphere", "torus", "rod", "knot", "gear", "sheet", "figure"];

/// The most triangles that a generator makes.
const MAX_TRIANGLES: f64 = 50e6;

/// The shape that the command line calls `builtin:NAME`.
///
/// Coordinates are rounded to six decimals, so that they do not follow a platform's sine and cosine
/// and a short text file holds them exactly.
pub fn builtin(name: &str) -> Result<Mesh> {
    let mesh = match name {
        "box" => cuboid(Vector::new(2.0, 1.0, 1.5)),
        "sphere" => sphere(1.0, 4),
        "torus" => torus(1.0, 0.4, 64, 32),
        "rod" => solids::rod(),
        "knot" => grids::trefoil(),
        "gear" => solids::gear(),
        "sheet" => sheet(2.0, 2.0, 32, 32),
        "figure" => figure::dinosaur(),
        _ => Err(Error::Invalid(format!(
            "there is no built-in shape {name:?}; the shapes are {}",
            BUILTIN_NAMES.join(", ")
        ))),
    }?;
    // Adding zero turns -0 into 0.
    let rounded = mesh.vertices().iter().map(|p| p.map(|c| (c * 1e6).round() / 1e6 + 0.0));
    Mesh::new(rounded.collect(), mesh.faces().to_vec())
}

fn check_length(name: &str, length: f64) -> Result<()> {
    ensure!(length > 0.0 && length.is_finite(), "the {name} must be a positive number, not {length}");
    Ok(())
}

fn check_triangle_count(count: f64) -> Result<()> {
    ensure!(count <= MAX_TRIANGLES, "the shape would have more than the limit of {MAX_TRIANGLES} triangles");
    Ok(())
}

/// The two triangles of a quadrilateral, split from its first corner.
fn split_quad([a, b, c, d]: [u32; 4]) -> [[u32; 3]; 2] {
    [[a, b, c], [a, c, d]]
}
