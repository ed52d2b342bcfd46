//! Carries a sphere tree to a deformed copy of its mesh.

use serde::{Deserialize, Serialize};

use super::carry::{Carried, Samples};
use super::fit::{AssignedSurface, LevelSpheres, NormalizedMesh};
use super::tight::{self, StepSchedule};
use super::verify::verify_chains;
use super::{MAX_FITTED, PackOptions, with_margin};
use crate::error::ensure;
use crate::spheres::Union;
use crate::{Level, Mesh, Progress, Result, Sphere, SphereTree};

/// The descent of the leaves, once they are carried. Over many frames the short one keeps up with the mesh. The
/// long one is for a step whose strain is over [`STRAINED`].
const LONG: StepSchedule = StepSchedule { steps: 61, period: 3, first: 0.3, last: 0.01 };
const STRAINED: f64 = 0.12;
const SHORT: StepSchedule = StepSchedule { steps: 5, period: 4, first: 0.15, last: 0.02 };

/// Spheres do not belong to a mesh if some of its surface is over this fraction of the diagonal outside them.
const MISFIT_GAP: f64 = 0.3;

/// Likewise if their box is over this many times as large as the mesh's.
const MISFIT_SIZE: f64 = 5.0;

/// How [`refit`] works.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RefitOptions {
    /// As [`PackOptions::margin`]. Give the one that the tree was packed with, to keep it.
    pub margin: f64,
    /// Watches the work.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl RefitOptions {
    /// Refuses what [`refit`] would for any mesh.
    pub fn check(&self) -> Result<()> {
        PackOptions { margin: self.margin, ..Default::default() }.check()
    }
}

/// Carries `tree` from `mesh` to `moved`, a mesh with the same faces on other vertices.
///
/// The result has the same spheres in the same order, with the same parents. It is proven to cover `moved` as a
/// tree by [`Method::Tight`](super::Method::Tight) does, whoever made `tree`. A negative margin is taken off
/// after that proof.
///
/// ```
/// use osculate::pack::{Budget, PackOptions, RefitOptions, pack, refit};
/// use osculate::{Vector, shapes, spheres::prove_cover};
///
/// let rod = shapes::builtin("rod")?;
/// let spheres = pack(&rod, &PackOptions { budget: Budget::Spheres(12), ..Default::default() })?;
/// let bent = rod.with_vertices(rod.vertices().iter().map(|p| p + Vector::y() * 0.1 * p.x * p.x).collect())?;
/// let carried = refit(&spheres, &rod, &bent, &RefitOptions::default())?;
/// assert_eq!(prove_cover(&bent, carried.leaves())?.covers_solid, Some(true));
/// # Ok::<(), osculate::Error>(())
/// ```
#[doc(alias = "deformable")]
pub fn refit(tree: &SphereTree, mesh: &Mesh, moved: &Mesh, options: &RefitOptions) -> Result<SphereTree> {
    options.check()?;
    check_faces(mesh, moved)?;
    let levels =
        Vec::from_iter(tree.levels().iter().map(|level| without_margin(&level.spheres, options.margin)));
    for spheres in &levels {
        ensure!(spheres.len() <= MAX_FITTED, "a refit takes at most {MAX_FITTED} spheres on a level");
    }
    check_fit(mesh, &levels[levels.len() - 1])?;
    let has_chains = levels.len() > 1 && tree.is_linked();
    let normalized = NormalizedMesh::new(moved, 0);
    let normalized = if has_chains { normalized.with_chains() } else { normalized };
    let (surface, samples) =
        (AssignedSurface::whole(&normalized), Samples::new([mesh, moved], tree.leaves().len()));
    let (mut result, mut leaves) = (Vec::new(), LevelSpheres::default());
    for (spheres, Level { parents, .. }) in levels.iter().zip(tree.levels()) {
        options.progress.report("refitting", result.len(), levels.len())?;
        let Carried { mut spheres, shapes, strain } = samples.carry(mesh, spheres, &normalized.frame);
        // The leaves cover as a flat set would, and their ancestors then follow them.
        if !has_chains || result.len() + 1 == levels.len() {
            leaves =
                LevelSpheres::flat(spheres.iter().map(|sphere| normalized.frame.to_local(sphere)).collect());
            let schedule = if strain > STRAINED { LONG } else { SHORT };
            spheres =
                tight::settle(&normalized, &surface, &mut leaves, (&shapes, schedule), &options.progress)?;
        }
        result.push(Level { spheres, parents: parents.clone() });
    }
    if has_chains {
        let by_family = surface.by_cells(&leaves, &tree.levels()[levels.len() - 1].parents);
        tight::fit_ancestors(&normalized, by_family, &mut result, &options.progress)?;
    }
    let tree = SphereTree::new(result)?;
    if has_chains {
        verify_chains(moved, &tree)?;
    }
    with_margin(tree, options.margin)
}

pub(super) fn without_margin(spheres: &[Sphere], margin: f64) -> Vec<Sphere> {
    spheres.iter().map(|sphere| Sphere::new(sphere.center, (sphere.radius - margin).max(0.0))).collect()
}

/// Refuses spheres that were made for another mesh, in other units or in another frame.
pub(super) fn check_fit(mesh: &Mesh, spheres: &[Sphere]) -> Result<()> {
    let (union, diagonal) = (Union::new(spheres), mesh.bounds().diagonal());
    let probes = mesh.faces().iter().step_by(mesh.faces().len().div_ceil(256));
    let gaps = probes.filter_map(|face| union.nearest(&mesh.vertices()[face[0] as usize]));
    let (gap, size) = (gaps.fold(0.0, |most, (_, gap)| gap.max(most)), union.bounds().diagonal());
    ensure!(
        diagonal == 0.0 || gap <= MISFIT_GAP * diagonal,
        "the spheres do not fit the mesh: a vertex is {gap:.3e} outside them, and the mesh's diagonal is {diagonal:.3e}"
    );
    ensure!(
        diagonal == 0.0 || size <= MISFIT_SIZE * diagonal,
        "the spheres do not fit the mesh: their box's diagonal is {size:.3e}, and the mesh's {diagonal:.3e}"
    );
    Ok(())
}

fn check_faces(mesh: &Mesh, moved: &Mesh) -> Result<()> {
    let (faces, others) = (mesh.faces(), moved.faces());
    ensure!(
        faces.len() == others.len(),
        "the moved mesh has {} faces and the first has {}, but a refit needs the same faces",
        others.len(),
        faces.len()
    );
    if let Some(face) = faces.iter().zip(others).position(|(a, b)| a != b) {
        let (was, is) = (faces[face], others[face]);
        ensure!(false, "face {face} has the vertices {is:?} in the moved mesh and {was:?} in the first");
    }
    Ok(())
}
