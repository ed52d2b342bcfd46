//! What the methods that cover the solid share: the surface cut by power cells, the corners that
//! decide cover, and the last growth, which the exact proof checks.
//!
//! Work goes level by level. The children of one sphere, a family, must cover the part of the surface in
//! that sphere's cell, which gives the tree its invariant. All families together must cover the inside.

mod cells;
mod corners;
mod grow;
mod handover;
mod simplify;
mod subject;
mod surface;
mod walls;

pub(super) use cells::Cells;
pub(super) use corners::{Corner, Sweep};
pub(super) use subject::Subject;
pub(super) use surface::Surface;

use super::{Budget, PackOptions, TREE_PADDING};
use crate::{Level, Mesh, Progress, Result, Sphere, SphereTree};

/// The spheres of one level in the [`Subject`]'s frame, and the family of each.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub spheres: Vec<Sphere>,
    pub families: Vec<u32>,
}

impl Layout {
    /// Each sphere as the only child of itself.
    pub fn repeating(parents: &[Sphere]) -> Self {
        Self { spheres: parents.to_vec(), families: (0..parents.len() as u32).collect() }
    }

    /// One family.
    pub fn flat(spheres: Vec<Sphere>) -> Self {
        Self { families: vec![0; spheres.len()], spheres }
    }

    /// The spheres of each family.
    pub fn members(&self) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.families.iter().max().map_or(0, |&last| last as usize + 1)];
        self.families.iter().zip(0..).for_each(|(&family, index)| members[family as usize].push(index));
        members
    }
}

/// What a method is asked for one level.
pub(super) struct Task<'a> {
    pub subject: &'a Subject<'a>,
    pub surface: &'a Surface,
    /// The levels above, the last of which holds the parents.
    pub above: &'a [Layout],
    /// The most spheres in a family. Each needs at least one.
    pub branch: usize,
}

impl Task<'_> {
    pub fn parents(&self) -> &[Sphere] {
        &self.above[self.above.len() - 1].spheres
    }
}

/// A method's answer to a [`Task`].
pub(super) struct Proposal {
    pub layout: Layout,
    /// The surface, if it was shared out anew by [`Task::handed_over`].
    pub shared: Option<Surface>,
}

/// Builds the levels of the budget from spheres that `propose` places, each level grown until it is proven.
pub(super) fn build(
    mesh: &Mesh,
    options: &PackOptions,
    mut propose: impl FnMut(&Task<'_>) -> Result<Proposal>,
) -> Result<SphereTree> {
    let (branch, depth, has_root) = match options.budget {
        Budget::Tree { branch, depth } => (branch, depth, true),
        flat => (flat.count(), 1, false),
    };
    let mut subject = Subject::new(mesh);
    if depth > 1 {
        subject.padding += TREE_PADDING * mesh.bounds().diagonal();
    }
    let mut surface = Surface::whole(&subject);
    let mut above = vec![Layout::flat(Sphere::enclosing(&surface.vertices).into_iter().collect())];
    let mut levels = Vec::new();
    if has_root {
        levels.push(Level { spheres: subject.prove(&mut above[0], &options.progress)?, parents: Vec::new() });
    }
    for done in 0..depth {
        if done > 0 {
            surface =
                surface.shared_out(&Cells::of(&above[done], None), |cell, _, piece, give| give(cell, piece));
        }
        let task = Task { subject: &subject, surface: &surface, above: &above, branch };
        let is_settled = branch == 1 || mesh.bounds().diagonal() == 0.0;
        let repeated = || Proposal { layout: Layout::repeating(task.parents()), shared: None };
        let Proposal { mut layout, shared } = if is_settled { repeated() } else { propose(&task)? };
        surface = shared.unwrap_or(surface);
        subject.grow(&surface, &mut layout);
        let spheres = subject.prove(&mut layout, &options.progress)?;
        levels.push(Level { spheres, parents: if has_root { layout.families.clone() } else { Vec::new() } });
        above.push(layout);
    }
    SphereTree::new(levels)
}

/// Grows anyone's spheres until they are proven to cover.
pub(super) fn grow_flat(mesh: &Mesh, spheres: &[Sphere], progress: &Progress) -> Result<Vec<Sphere>> {
    let subject = Subject::new(mesh);
    let mut layout = Layout::flat(spheres.iter().map(|sphere| subject.to_local(sphere)).collect());
    subject.grow(&Surface::whole(&subject), &mut layout);
    let grown = subject.prove(&mut layout, progress)?;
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
