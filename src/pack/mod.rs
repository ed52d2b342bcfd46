//! Packs a mesh into spheres: a flat set, or a tree. `docs/packing.md` explains the methods.

mod carry;
mod cluster;
mod expected;
mod fit;
mod inner;
mod limit;
mod medial;
mod method;
mod octree;
mod options;
mod pieces;
mod refit;
mod tight;
mod verify;

#[doc(hidden)]
pub use limit::check_expected;
pub use method::Method;
pub use options::{Budget, MAX_DEPTH, MAX_EFFORT, MAX_FITTED, MAX_SPHERES, PackOptions};
pub use refit::{RefitOptions, refit};
pub(crate) use tight::{Draft, Drafter, KeepOut, Variation};
pub use verify::verify;

use crate::{Level, Mesh, Progress, Result, Sphere, SphereTree};

/// What packers add to a radius, as a fraction of the mesh's diagonal. It is well above
/// `CLIP_DRIFT`, so that the proof of cover seldom needs exact arithmetic.
const RADIUS_PADDING: f64 = 2e-11;

/// What is added besides in a fitted tree or a grid, as a fraction of the diagonal. Where the children of
/// two parents meet, [`covers_by_descent`](crate::spheres::covers_by_descent) halves the surface down to
/// this size.
const TREE_PADDING: f64 = 2e-7;

/// Anything that packs a mesh into spheres. Implement it to compare a method of your own.
pub trait Packer: Sync {
    /// Its name in tables and plots.
    fn label(&self) -> String;

    /// Packs `mesh` within `options.budget`. `options.method` is to be ignored.
    fn pack(&self, mesh: &Mesh, options: &PackOptions) -> Result<SphereTree>;
}

impl Packer for Method {
    fn label(&self) -> String {
        self.name().into()
    }

    fn pack(&self, mesh: &Mesh, options: &PackOptions) -> Result<SphereTree> {
        pack(mesh, &PackOptions { method: *self, ..options.clone() })
    }
}

/// Packs `mesh` into spheres.
///
/// Except by [`Method::Inner`], every level covers the surface, and in a tree every surface point has
/// a chain of spheres around it from the root to a leaf. See also [`Method::covers_solid`].
///
/// The spheres of [`Method::Cluster`] and [`Method::Octree`] cover by construction. Those of the other
/// methods are proven, as by [`verify`], before they are returned. Only if [`PackOptions::time_limit`] runs out
/// may they protrude beyond a [`Budget::MaxProtrusion`], which [`verify`] then tells.
#[doc(alias = "sphere tree construction", alias = "sphere decomposition")]
pub fn pack(mesh: &Mesh, options: &PackOptions) -> Result<SphereTree> {
    options.check()?;
    let mut bare = options.clone();
    if !options.start.is_empty() {
        bare.start = refit::without_margin(&options.start, options.margin);
        refit::check_fit(mesh, &bare.start)?;
    }
    if let Budget::MaxProtrusion(limit) = &mut bare.budget {
        // A negative margin brings a sphere in by its amount only if the centre is inside.
        *limit -= options.margin.max(0.0);
    }
    let tree = match (options.method, bare.budget) {
        (Method::Tight, _) => tight::pack(mesh, &bare),
        (_, Budget::MaxProtrusion(limit)) => limit::search(mesh, limit, &bare),
        (Method::Medial, _) => medial::pack(mesh, &bare),
        (Method::Cluster, _) => cluster::pack(mesh, &bare),
        (Method::Octree, _) => octree::pack(mesh, &bare),
        (Method::Inner, _) => inner::pack(mesh, &bare),
    };
    let tree = tree?;
    // A fitted level is proven as it is made, but not the chains between levels.
    if matches!(options.method, Method::Tight | Method::Medial) {
        verify::verify_chains(mesh, &tree)?;
    }
    let tree = with_margin(tree, options.margin)?;
    if options.method == Method::Inner {
        verify(mesh, &tree, options)?;
    }
    Ok(tree)
}

/// Enlarges anyone's spheres until they are proven to cover the surface and the solid.
///
/// Centres stay. Each sphere grows to the farthest point of the surface in its power cell, and then of
/// the solid; one that has no uncovered point there grows only by a padding for rounding.
pub fn grow_to_cover(mesh: &Mesh, spheres: &[Sphere]) -> Result<Vec<Sphere>> {
    crate::spheres::check_spheres(spheres)?;
    fit::grow_flat(mesh, spheres, &Progress::default())
}

/// `tree` with the margin added, rounded up by more than [`verify`] rounds down as it takes it off again.
fn with_margin(tree: SphereTree, margin: f64) -> Result<SphereTree> {
    grown(tree, margin, |radius| radius.next_up().next_up().next_up().next_up())
}

/// `tree` with `amount` added to each radius, down to 0, and the sum passed through `round`.
fn grown(tree: SphereTree, amount: f64, round: fn(f64) -> f64) -> Result<SphereTree> {
    if amount == 0.0 {
        return Ok(tree);
    }
    let mut levels: Vec<Level> = tree.into();
    for sphere in levels.iter_mut().flat_map(|level| &mut level.spheres) {
        sphere.radius = round(sphere.radius + amount).max(0.0);
    }
    SphereTree::new(levels)
}

/// What to add to a radius, for the rounding of clipped corners and so that floating point settles the proof.
fn padding(mesh: &Mesh) -> f64 {
    let bounds = mesh.bounds();
    RADIUS_PADDING * bounds.diagonal() + 256.0 * f64::EPSILON * bounds.magnitude() + 1e-100
}
