//! The local search on one level: a discrete move, then a descent. It runs on a simplified surface, and
//! only the last descent on the true one.

use std::time::{Duration, Instant};

use super::descent::{GradientDescent, StepSchedule};
use super::moves::{Move, apply_move};
use super::patches::{SpherePatch, estimate_patches};
use super::plan::SearchPlan;
use super::step::{ActiveConstraint, PatchShape};
use crate::pack::fit::{AssignedSurface, LevelProblem, LevelSolution, LevelSpheres};
use crate::random::Generator;
use crate::{Point, Sphere};

/// The coarse surface has this many triangles, plus a number for each sphere.
const LEAST_DETAIL: usize = 600;

/// The intermediate surface has this many times the triangles of the coarse one.
const MIDDLE_DETAIL: usize = 12;

/// The descent in which any sphere may cover any part of the surface, whatever its family.
const RELAXED: StepSchedule = StepSchedule { steps: 5, period: 4, first: 0.3, last: 0.2 };

/// When a search stops, and finishes what it has.
#[derive(Clone, Copy)]
pub(super) struct Deadline(Option<Instant>);

impl Deadline {
    pub fn after(seconds: Option<f64>) -> Self {
        Self(
            seconds
                .and_then(|seconds| Instant::now().checked_add(Duration::try_from_secs_f64(seconds).ok()?)),
        )
    }

    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|end| Instant::now() >= end)
    }
}

/// A set of spheres, with what the next move needs to know of each.
#[derive(Clone)]
pub(super) struct SearchState {
    pub level: LevelSpheres,
    pub patches: Vec<SpherePatch>,
    /// The objective: an estimate of the union's volume once the spheres are grown to cover.
    pub volume: f64,
}

/// The outcome of a move and its descent.
pub(super) struct Trial {
    level: LevelSpheres,
    /// As in [`SearchState`].
    pub volume: f64,
    active: Vec<ActiveConstraint>,
    reassigned: Option<AssignedSurface>,
}

/// What stays the same throughout the search on one level.
pub(super) struct LocalSearch<'a> {
    pub problem: &'a LevelProblem<'a>,
    pub plan: &'a SearchPlan,
    area: f64,
    /// Simplified copies of the surface, where it is fine enough to need them: the one that most steps use,
    /// and an intermediate one.
    coarse: Option<AssignedSurface>,
    middle: Option<AssignedSurface>,
    /// See [`GradientDescent::protrusion_limit`].
    pub protrusion_limit: Option<f64>,
    pub deadline: Deadline,
}

impl<'a> LocalSearch<'a> {
    /// A search whose detail suits up to `count` spheres.
    pub fn new(problem: &'a LevelProblem<'a>, plan: &'a SearchPlan, count: usize) -> Self {
        let detail = LEAST_DETAIL + plan.detail * count;
        let simplified = |surface: &AssignedSurface, count| {
            (2 * surface.triangles.len() > 3 * count).then(|| surface.simplified(count))
        };
        let middle = simplified(problem.surface, MIDDLE_DETAIL * detail);
        let coarse = simplified(middle.as_ref().unwrap_or(problem.surface), detail);
        Self {
            problem,
            plan,
            area: problem.surface.area(),
            coarse,
            middle,
            protrusion_limit: None,
            deadline: Deadline::after(None),
        }
    }

    /// The surface that most steps use.
    pub fn surface(&self) -> &AssignedSurface {
        self.coarse.as_ref().or(self.middle.as_ref()).unwrap_or(self.problem.surface)
    }

    /// Each parent as its own only child.
    pub fn start(&self) -> SearchState {
        self.state_of(LevelSpheres::repeating(self.problem.parents()))
    }

    /// The user's spheres, thinned to at most `count`, once they are grown to cover and have descended.
    pub fn start_from(&self, spheres: &[Sphere], count: usize, rng: &mut Generator) -> SearchState {
        let normalized = self.problem.normalized;
        let covering = |mut level: LevelSpheres| {
            normalized.grow(self.surface(), &mut level);
            self.state_of(level)
        };
        let mut state = covering(LevelSpheres::flat(
            spheres.iter().map(|sphere| normalized.frame.to_local(sphere)).collect(),
        ));
        // Each move removes up to a third of them. Far above the count, growing the rest will do for a descent.
        while state.level.spheres.len() > count {
            let change = Move::relocating(count, 0.0);
            state = match state.level.spheres.len() > 4 * count || self.deadline.has_passed() {
                true => covering(apply_move(normalized, &state.level, &state.patches, change, rng).0),
                false => self.advance(&state, change, rng),
            };
        }
        let shapes = Vec::from_iter(state.patches.iter().map(|patch| patch.shape));
        self.accept(self.descend(state.level, &shapes, None, self.plan.relocating))
    }

    /// A sphere around each separate part, if there are several and the budget allows.
    pub fn one_for_each_part(&self) -> Option<SearchState> {
        let parts = if self.has_families() { Vec::new() } else { self.surface().parts() };
        let around = |part: &Vec<Point>| {
            Sphere::enclosing(part).map(|sphere| Sphere::new(sphere.center, sphere.radius + 1e-9))
        };
        let spheres = || parts.iter().filter_map(around).collect();
        (2..=self.problem.branch).contains(&parts.len()).then(|| self.state_of(LevelSpheres::flat(spheres())))
    }

    /// A state for `level` as it is, whose objective is not yet known.
    pub fn state_of(&self, level: LevelSpheres) -> SearchState {
        let patches = estimate_patches(self.problem.normalized, self.surface(), &level, []);
        SearchState { level, patches, volume: f64::INFINITY }
    }

    /// Makes a move from `state`, and descends from there.
    pub fn advance(&self, state: &SearchState, change: Move, rng: &mut Generator) -> SearchState {
        self.accept(self.try_move(state, change, rng))
    }

    /// The same, as far as is needed to judge the move.
    pub fn try_move(&self, state: &SearchState, change: Move, rng: &mut Generator) -> Trial {
        let (mut level, shapes) =
            apply_move(self.problem.normalized, &state.level, &state.patches, change, rng);
        let is_full = change.size == self.problem.branch;
        let reassigned = is_full.then(|| self.relax_families(&mut level, &shapes)).flatten();
        self.descend(
            level,
            &shapes,
            reassigned,
            if is_full { self.plan.relocating } else { self.plan.growing },
        )
    }

    fn descend(
        &self,
        mut level: LevelSpheres,
        shapes: &[PatchShape],
        reassigned: Option<AssignedSurface>,
        schedule: StepSchedule,
    ) -> Trial {
        let mut descent = self.descent(reassigned.as_ref().unwrap_or(self.surface()), &level, shapes);
        let volume = descent.minimize(&mut level, schedule);
        let active = descent.active().collect();
        Trial { level, volume, active, reassigned }
    }

    /// The state that a trial leads to.
    pub fn accept(&self, Trial { level, volume, active, reassigned }: Trial) -> SearchState {
        let surface = reassigned.as_ref().unwrap_or(self.surface());
        let patches = estimate_patches(self.problem.normalized, surface, &level, active);
        SearchState { patches, level, volume }
    }

    /// Descends with small steps on ever finer surfaces, the true one last, and restores feasibility.
    ///
    /// The families are ignored, and each then gets the surface in its members' cells. Otherwise a detail that
    /// the coarse surface lacks could be left to a family with no sphere near it.
    pub fn finish(&self, SearchState { level, patches, .. }: SearchState) -> LevelSolution {
        let shapes: Vec<PatchShape> = patches.iter().map(|patch| patch.shape).collect();
        let (mut flat, mut schedule) = (LevelSpheres::flat(level.spheres), self.plan.last);
        if self.deadline.has_passed() {
            schedule = StepSchedule { steps: 3, first: 0.03, ..schedule };
        } else if let Some(middle) = &self.middle {
            self.descent(middle, &flat, &shapes).minimize(&mut flat, schedule);
            schedule = StepSchedule { steps: schedule.steps / 5, first: 0.03, ..schedule };
        }
        let mut descent = self.descent(self.problem.surface, &flat, &shapes);
        descent.minimize(&mut flat, schedule);
        // A corner that a step has missed would make its sphere grow in the end, so the last steps miss none.
        descent.minimize(
            &mut flat,
            StepSchedule { steps: 5, period: 1, first: 4.0 * schedule.last, ..schedule },
        );
        descent.restore_feasibility(&mut flat);
        let reassigned = self.has_families().then(|| self.problem.surface.by_cells(&flat, &level.families));
        let slack = shapes.iter().map(|shape| shape.depth).sum::<f64>() / shapes.len() as f64;
        LevelSolution {
            level: LevelSpheres { spheres: flat.spheres, families: level.families, slack },
            reassigned,
        }
    }

    fn has_families(&self) -> bool {
        self.problem.parents().len() > 1
    }

    /// Descends briefly with the families ignored, and returns the surface with its parts reassigned to suit the
    /// result. `None` if there is only one family.
    fn relax_families(&self, level: &mut LevelSpheres, shapes: &[PatchShape]) -> Option<AssignedSurface> {
        self.has_families().then(|| {
            let mut flat = LevelSpheres::flat(level.spheres.clone());
            self.descent(self.surface(), &flat, shapes).minimize(&mut flat, RELAXED);
            level.spheres = flat.spheres;
            self.problem.reassigned(self.surface(), level)
        })
    }

    fn descent<'b>(
        &'b self,
        surface: &'b AssignedSurface,
        level: &LevelSpheres,
        shapes: &[PatchShape],
    ) -> GradientDescent<'b> {
        let mut descent = GradientDescent::new(self.problem.normalized, surface, level, shapes, self.area);
        descent.protrusion_limit = self.protrusion_limit;
        descent
    }
}
