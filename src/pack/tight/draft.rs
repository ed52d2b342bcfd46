//! The search for one mesh, one move at a time, for a caller that judges the moves by an objective of its own.
//! A robot's links are packed this way.

use rand::RngExt;
use rayon::prelude::*;

use super::descent::{GradientDescent, StepSchedule};
use super::keep_outs::{KeepOut, penalties, to_local};
use super::moves::{Move, apply_move};
use super::patches::{SpherePatch, estimate_patches};
use super::step::{ActiveConstraint, PatchShape};
use crate::geometry::power::PowerDiagram;
use crate::pack::fit::{AssignedSurface, LevelSpheres, NormalizedMesh};
use crate::pack::with_margin;
use crate::random::generator;
use crate::{Mesh, Progress, Result, Sphere, SphereTree};

/// The coarse surface has this many triangles, and this many more for each sphere.
const DETAIL: [usize; 2] = [500, 20];

/// The descent after a move, and that of spheres which are nearly right.
const AFTER_A_MOVE: StepSchedule = StepSchedule { steps: 13, period: 3, first: 0.21, last: 0.02 };
const POLISH: StepSchedule = StepSchedule { steps: 16, period: 3, first: 0.07, last: 0.005 };

/// Spheres that cover the surface that they were made on, with no proof yet.
#[derive(Clone)]
pub(crate) struct Draft {
    level: LevelSpheres,
    active: Vec<ActiveConstraint>,
    /// The volume of their union, in the mesh's units.
    pub volume: f64,
}

impl Draft {
    pub fn count(&self) -> usize {
        self.level.spheres.len()
    }
}

/// A change to a draft.
#[derive(Clone, Copy)]
pub(crate) struct Variation {
    /// The number of spheres to end with. With `None` they only descend.
    pub count: Option<usize>,
    /// The factor on the penalties of the keep-outs.
    pub strictness: f64,
    pub seed: u64,
}

/// Makes the drafts of one mesh.
pub(crate) struct Drafter<'a> {
    normalized: NormalizedMesh<'a>,
    whole: AssignedSurface,
    /// A simplified copy, and the most spheres that its detail suits.
    coarse: Option<(AssignedSurface, usize)>,
    /// That copy while drafts are made on the true surface, since the search may go on afterwards.
    set_aside: Option<(AssignedSurface, usize)>,
}

impl<'a> Drafter<'a> {
    pub fn new(mesh: &'a Mesh) -> Self {
        let normalized = NormalizedMesh::new(mesh, 1 << 16);
        Self { whole: AssignedSurface::whole(&normalized), normalized, coarse: None, set_aside: None }
    }

    /// The smallest sphere around the mesh.
    pub fn first(&self) -> Draft {
        let spheres = Vec::from_iter(Sphere::enclosing(&self.whole.vertices));
        self.measured(LevelSpheres::flat(spheres), Vec::new())
    }

    /// The spheres in the mesh's frame, each larger by `margin`.
    pub fn spheres(&self, draft: &Draft, margin: f64) -> Vec<Sphere> {
        let placed = draft.level.spheres.iter().map(|sphere| self.normalized.frame.to_world(sphere));
        placed.map(|sphere| sphere.grown(margin)).collect()
    }

    /// Makes later drafts on a surface that is just fine enough for `count` spheres.
    pub fn coarsen(&mut self, count: usize) {
        if self.coarse.as_ref().is_none_or(|(_, most)| count > *most) {
            let (most, whole) = (2 * count.max(8), &self.whole);
            let triangles = DETAIL[0] + DETAIL[1] * most;
            let simplify =
                || (whole.triangles.len() > 2 * triangles).then(|| (whole.simplified(triangles), most));
            self.coarse = self.set_aside.take().filter(|kept| kept.1 == most).or_else(simplify);
        }
    }

    /// Makes later drafts on the true surface, and grows `draft` to cover that.
    pub fn on_true_surface(&mut self, draft: &Draft) -> Draft {
        self.set_aside = self.coarse.take();
        self.covering(draft.level.clone(), draft.active.clone())
    }

    /// The outcome of each variation of `draft`, after a descent of its volume plus the penalties.
    pub fn vary(&self, draft: &Draft, keep_outs: &[KeepOut], variations: &[Variation]) -> Vec<Draft> {
        if self.normalized.mesh.bounds().diagonal() == 0.0 {
            return Vec::new();
        }
        let (normalized, surface) = (&self.normalized, self.surface());
        let patches = estimate_patches(normalized, surface, &draft.level, draft.active.iter().copied());
        let outcome = |variation: &Variation| {
            let keep_outs = to_local(normalized, keep_outs, variation.strictness);
            let (mut level, shapes) = self.moved(draft, patches.clone(), &keep_outs, variation);
            let mut descent = GradientDescent::new(normalized, surface, &level, &shapes, surface.area());
            descent.keep_outs = &keep_outs;
            descent.minimize(&mut level, if variation.count.is_some() { AFTER_A_MOVE } else { POLISH });
            let active = descent.active().collect();
            descent.restore_feasibility(&mut level);
            self.covering(level, active)
        };
        variations.par_iter().with_max_len(1).map(outcome).collect()
    }

    /// The spheres of a draft on the true surface, proven to cover, with the `margin` added.
    pub fn prove(&self, draft: &Draft, margin: f64, progress: &Progress) -> Result<Vec<Sphere>> {
        let spheres = self.normalized.prove(&mut draft.level.clone(), progress)?;
        Ok(with_margin(SphereTree::flat(spheres)?, margin)?.leaves().to_vec())
    }

    /// Makes the discrete move. A sphere's penalties count as its waste, so that it is split sooner.
    fn moved(
        &self,
        Draft { level, .. }: &Draft,
        mut patches: Vec<SpherePatch>,
        keep_outs: &[KeepOut],
        Variation { count, seed, .. }: &Variation,
    ) -> (LevelSpheres, Vec<PatchShape>) {
        let Some(count) = *count else {
            return (level.clone(), patches.iter().map(|patch| patch.shape).collect());
        };
        penalties(keep_outs, &level.spheres).for_each(|(own, cost, _)| patches[own].waste += cost);
        let mut rng = generator(*seed, 0);
        let change = match count > level.spheres.len() {
            true => Move::growing(count),
            false => Move::relocating(count, rng.random_range(0.03..0.15f64).max(1.0 / count as f64)),
        };
        apply_move(&self.normalized, level, &patches, change, &mut rng)
    }

    fn surface(&self) -> &AssignedSurface {
        self.coarse.as_ref().map_or(&self.whole, |(coarse, _)| coarse)
    }

    fn covering(&self, mut level: LevelSpheres, active: Vec<ActiveConstraint>) -> Draft {
        self.normalized.grow(self.surface(), &mut level);
        self.measured(level, active)
    }

    fn measured(&self, level: LevelSpheres, active: Vec<ActiveConstraint>) -> Draft {
        let volume = match &level.spheres[..] {
            [only] => only.volume(),
            spheres => PowerDiagram::new(spheres, &NormalizedMesh::REGION).exposure().0,
        };
        Draft { level, active, volume: volume * self.normalized.frame.unit.powi(3) }
    }
}
