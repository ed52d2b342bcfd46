//! The proof of cover. `docs/proof.md` gives the argument.

mod descent;
mod exact_cell;
mod interior;
mod piece;
mod surface;

pub use descent::covers_by_descent;
pub(super) use piece::CLIP_DRIFT;
use serde::{Deserialize, Serialize};
pub(super) use surface::{CHUNK, TriangleProver};

use super::Union;
use crate::{Mesh, Progress, Result, Sphere};

/// What a set of spheres covers. Touching counts as covering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cover {
    /// Whether every point of every face lies in a sphere.
    pub covers_surface: bool,
    /// Whether the surface and every point of the solid do. `None` for a sheet or a soup.
    pub covers_solid: Option<bool>,
}

/// Decides, for the `f64` numbers as given, whether `spheres` cover the mesh.
///
/// No sample is taken and no tolerance is allowed: floating point decides only with an error bound,
/// and exact arithmetic does the rest. Only for the solid can `false` mean unproven: where a gap between the
/// spheres comes within rounding of its boundary. It fails for spheres that a tree would refuse.
pub fn prove_cover(mesh: &Mesh, spheres: &[Sphere]) -> Result<Cover> {
    crate::spheres::check_spheres(spheres)?;
    prove_union(mesh, &Union::new(spheres), &Progress::default())
}

pub(crate) fn prove_union(mesh: &Mesh, union: &Union<'_>, progress: &Progress) -> Result<Cover> {
    let (solid, order) = (mesh.solid(), mesh.bvh().order());
    let surface =
        surface::covers_triangles(union, order.len(), &|k| mesh.triangle(order[k] as usize), progress)?;
    if !solid.is_bounded() {
        return Ok(Cover { covers_surface: surface, covers_solid: None });
    }
    let covers_solid = surface
        && !interior::has_sampled_hole(mesh, union)
        && surface::covers_triangles(union, solid.caps.len(), &|k| solid.caps[k], progress)?
        && !interior::has_hole(mesh, union);
    Ok(Cover { covers_surface: surface, covers_solid: Some(covers_solid) })
}
