//! The restricted power diagram, and the building of a tree level by level, for `tight` and `medial`.
//!
//! The spheres' power cells cut the solid into parts. Power is convex, so in each part it is greatest at a
//! vertex, here called a *corner*. The spheres cover the solid exactly when no corner has positive power.
//! A method places the spheres of a level; each then grows to its farthest corner, and the exact proof runs.
//!
//! The children of one sphere are a *family*. Each family must cover the part of the surface that is
//! assigned to its parent, which gives every surface point a chain of spheres from the root to a leaf. So the
//! surface is cut by the power cells within each family. The inside is covered by all families together.

mod cells;
mod corners;
mod grow;
mod normalized;
mod planes;
mod reassign;
mod simplify;
mod surface;

pub(super) use cells::PowerCells;
pub(super) use corners::{CellCorner, CornerFinder};
pub(super) use normalized::{Frame, NormalizedMesh};
pub(super) use surface::AssignedSurface;

use super::{Budget, PackOptions};
use crate::{Level, Mesh, Progress, Result, Sphere};

/// The spheres of one level in the [`NormalizedMesh`]'s frame, and the family of each, as its parent's index.
#[derive(Clone, Debug, Default)]
pub(super) struct LevelSpheres {
    pub spheres: Vec<Sphere>,
    pub families: Vec<u32>,
    /// How far outside a sphere its descendants may take on surface. It is fitted to them afterwards.
    pub slack: f64,
}

impl LevelSpheres {
    /// Each sphere as the only child of itself.
    pub fn repeating(parents: &[Sphere]) -> Self {
        Self { spheres: parents.to_vec(), families: (0..parents.len() as u32).collect(), slack: 0.0 }
    }

    /// One family.
    pub fn flat(spheres: Vec<Sphere>) -> Self {
        Self { families: vec![0; spheres.len()], spheres, slack: 0.0 }
    }

    /// The spheres of each family.
    pub fn members(&self) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.families.iter().max().map_or(0, |&last| last as usize + 1)];
        self.families.iter().zip(0..).for_each(|(&family, index)| members[family as usize].push(index));
        members
    }
}

/// The problem that a method solves for one level.
pub(super) struct LevelProblem<'a> {
    pub normalized: &'a NormalizedMesh<'a>,
    pub surface: &'a AssignedSurface,
    /// The levels above, the last of which holds the parents.
    pub above: &'a [LevelSpheres],
    /// The most spheres in a family. Each needs at least one.
    pub branch: usize,
}

impl LevelProblem<'_> {
    pub fn parents(&self) -> &[Sphere] {
        &self.above[self.above.len() - 1].spheres
    }
}

/// A method's answer to a [`LevelProblem`].
pub(super) struct LevelSolution {
    pub level: LevelSpheres,
    /// The surface, if its parts went to other families.
    pub reassigned: Option<AssignedSurface>,
}

/// Builds the levels of the budget from spheres that `solve` places, each level grown until it is proven.
/// Also returns the surface, as it is assigned to the last level's families.
pub(super) fn build(
    normalized: &NormalizedMesh<'_>,
    PackOptions { budget, progress, .. }: &PackOptions,
    mut solve: impl FnMut(&LevelProblem<'_>) -> Result<LevelSolution>,
) -> Result<(Vec<Level>, AssignedSurface)> {
    let (branch, depth, has_root) = match *budget {
        Budget::Tree { branch, depth } => (branch, depth, true),
        flat => (flat.count(), 1, false),
    };
    let mut surface = AssignedSurface::whole(normalized);
    let mut above = vec![LevelSpheres::flat(Sphere::enclosing(&surface.vertices).into_iter().collect())];
    let mut levels = Vec::new();
    if has_root {
        levels.push(Level { spheres: normalized.prove(&mut above[0], progress)?, parents: Vec::new() });
    }
    for done in 0..depth {
        if done > 0 {
            surface = surface
                .partitioned(&PowerCells::of(&above[done], None), |cell, _, piece, give| give(cell, piece));
        }
        let problem = LevelProblem { normalized, surface: &surface, above: &above, branch };
        let is_trivial = branch == 1 || normalized.mesh.bounds().diagonal() == 0.0;
        let repeated =
            || LevelSolution { level: LevelSpheres::repeating(problem.parents()), reassigned: None };
        let LevelSolution { mut level, reassigned } = if is_trivial { repeated() } else { solve(&problem)? };
        surface = reassigned.unwrap_or(surface);
        normalized.grow(&surface, &mut level);
        let spheres = normalized.prove(&mut level, progress)?;
        levels.push(Level { spheres, parents: if has_root { level.families.clone() } else { Vec::new() } });
        above.push(level);
    }
    Ok((levels, surface))
}

/// Grows anyone's spheres until they are proven to cover.
pub(super) fn grow_flat(mesh: &Mesh, spheres: &[Sphere], progress: &Progress) -> Result<Vec<Sphere>> {
    let normalized = NormalizedMesh::new(mesh, 0);
    let mut level =
        LevelSpheres::flat(spheres.iter().map(|sphere| normalized.frame.to_local(sphere)).collect());
    normalized.grow(&AssignedSurface::whole(&normalized), &mut level);
    let grown = normalized.prove(&mut level, progress)?;
    Ok(spheres
        .iter()
        .zip(grown)
        .map(|(old, new)| Sphere::new(old.center, new.radius.max(old.radius)))
        .collect())
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use rand::RngExt;

    use super::*;
    use crate::random::generator;
    use crate::shapes;

    #[test]
    fn growing_any_spheres_needs_no_retry_of_the_proof() {
        let (mut rng, stop_at_retry) = (generator(10, 0), Progress::new(|_, _| ControlFlow::Break(())));
        let meshes = [shapes::builtin("box").unwrap(), shapes::torus(1.0, 0.4, 12, 8).unwrap()];
        for case in 0..240 {
            // On a coarse lattice, many centres are collinear, cospherical or equal.
            let steps = [2, 4, 1000][case % 3];
            let mut number = || f64::from(rng.random_range(0..=steps)) / f64::from(steps);
            let spheres: Vec<Sphere> = (0..1 + case / 4)
                .map(|_| [2.0 * number() - 1.0, number() - 0.5, 2.0 * number() - 1.0, number() / 2.0].into())
                .collect();
            assert!(grow_flat(&meshes[case % 2], &spheres, &stop_at_retry).is_ok(), "{case}");
        }
    }
}
