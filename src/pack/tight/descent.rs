//! Projected gradient descent to a local minimum, with momentum (Nesterov 1983) and a falling step size.

use super::keep_outs::{KeepOut, penalties};
use super::step::{ActiveConstraint, CornerConstraint, PatchShape, StepParameters, StepSolver, moved};
use crate::geometry::power::{ExposedSurface, PowerDiagram};
use crate::pack::fit::{AssignedSurface, CornerFinder, LevelSpheres, NormalizedMesh, PowerCells};
use crate::{Point, Sphere};

/// The largest fraction of the last displacement that is carried into the next.
const MOMENTUM: f64 = 0.8;

/// The part of the penalties' gradient that is carried into the next step.
const PRESSURE_MEMORY: f64 = 0.6;

/// A corner becomes a constraint if it lies less than this many step lengths deep in its sphere.
const ACTIVE_SET_MARGIN: f64 = 2.0;

/// Corners in one cell of a grid are merged into one constraint. About this many cells span a sphere's patch.
const RESOLUTION: f64 = 4.0;

/// With fewer spheres, a step is too short to divide between threads.
const PARALLEL: usize = 100;

/// How long to descend, and with what steps.
#[derive(Clone, Copy)]
pub(in crate::pack) struct StepSchedule {
    pub steps: usize,
    /// The corners are searched for in one step of this many. The others only follow those.
    pub period: usize,
    /// The first step size and the last, as fractions of the mean depth of a sphere's patch in it.
    pub first: f64,
    pub last: f64,
}

/// Moves the spheres of one level, whose number stays the same.
pub(super) struct GradientDescent<'a> {
    normalized: &'a NormalizedMesh<'a>,
    finder: CornerFinder<'a>,
    solver: StepSolver,
    shapes: Vec<PatchShape>,
    /// The objective and its gradient, as of the last search for corners.
    objective: (f64, Vec<ExposedSurface>),
    /// For each sphere, the cells per unit of length of the grid that merges its corners.
    grid_densities: Vec<f64>,
    /// For each sphere, the weight of its exposed area in the gradient.
    weights: Vec<f64>,
    /// If set, a sphere's weight follows the ratio of its protrusion to this limit. A sphere
    /// that protrudes too far then shrinks at the expense of its neighbours.
    pub protrusion_limit: Option<f64>,
    pub keep_outs: &'a [KeepOut],
    /// For each sphere, the running mean of the penalties' gradient.
    pressures: Vec<ExposedSurface>,
}

impl<'a> GradientDescent<'a> {
    /// `area` is that of the whole surface.
    pub fn new(
        normalized: &'a NormalizedMesh<'a>,
        surface: &'a AssignedSurface,
        level: &LevelSpheres,
        shapes: &[PatchShape],
        area: f64,
    ) -> Self {
        let spacing = (area / level.spheres.len() as f64).sqrt();
        let mean = (shapes.iter().map(|shape| shape.depth).sum::<f64>() / shapes.len() as f64).max(1e-9);
        // Neighbours are coupled by constraints. A sphere with much shorter steps would hold the others back,
        // and one with much longer steps would empty their cells, so lengths stay within 5 times of the mean.
        let clamped = |(shape, sphere): (&PatchShape, &Sphere)| {
            let depth = if shape.depth > 0.0 { shape.depth.clamp(0.2 * mean, 5.0 * mean) } else { mean };
            PatchShape { depth: depth.min(sphere.radius / 2.0).max(1e-9), ..*shape }
        };
        Self {
            normalized,
            finder: CornerFinder::new(surface),
            solver: StepSolver::default(),
            shapes: shapes.iter().zip(&level.spheres).map(clamped).collect(),
            objective: Default::default(),
            grid_densities: level
                .spheres
                .iter()
                .map(|sphere| RESOLUTION / spacing.min(sphere.radius).max(1e-5))
                .collect(),
            weights: vec![1.0; shapes.len()],
            protrusion_limit: None,
            keep_outs: &[],
            pressures: Vec::new(),
        }
    }

    /// Runs the schedule. Returns an estimate of the union's volume once the spheres are grown to cover.
    pub fn minimize(
        &mut self,
        level: &mut LevelSpheres,
        StepSchedule { steps, period, first, last }: StepSchedule,
    ) -> f64 {
        let (mut previous, mut volume) = (level.spheres.clone(), f64::INFINITY);
        for done in 0..steps {
            let elapsed = done as f64 / (steps - 1).max(1) as f64;
            // The momentum ramps up over the first steps, and down to 0 for the last.
            let (rising, falling) = (1.0 - 2.0 / (done + 1) as f64, 1.0 - 1.0 / (steps - done) as f64);
            let momentum = rising.min(falling).clamp(0.0, MOMENTUM);
            for (sphere, previous) in level.spheres.iter_mut().zip(&mut previous) {
                *sphere = extrapolated(&std::mem::replace(previous, *sphere), sphere, momentum);
            }
            let step_size = first * libm::pow(last / first, elapsed * elapsed);
            if done == 0 || (steps - 1 - done) % period == 0 {
                self.reweight(level);
                self.find_corners(level, step_size);
            } else {
                self.follow_corners(level);
            }
            volume = self.step(level, step_size, true);
        }
        volume
    }

    /// Gives more weight to the spheres that protrude beyond the limit, if there is one.
    fn reweight(&mut self, level: &LevelSpheres) {
        let Some(limit) = self.protrusion_limit else { return };
        for (weight, sphere) in self.weights.iter_mut().zip(&level.spheres) {
            let excess = (self.normalized.protrusion(sphere) / limit).clamp(0.5, 2.0);
            *weight = (*weight * excess).clamp(0.03, 30.0);
        }
    }

    /// Newton steps on the violated constraints alone, after which the final growth adds almost no volume.
    pub fn restore_feasibility(&mut self, level: &mut LevelSpheres) {
        for _ in 0..2 {
            self.follow_corners(level);
            self.step(level, 0.01, false);
        }
    }

    /// The constraints that were active in the last step.
    pub fn active(&self) -> impl Iterator<Item = ActiveConstraint> {
        self.solver.active()
    }

    /// Builds the power diagram, and takes the corners that steps of the given size may reach as constraints.
    fn find_corners(&mut self, level: &LevelSpheres, step_size: f64) {
        let Self { normalized, finder, shapes, grid_densities, .. } = self;
        let diagram = PowerDiagram::new(&level.spheres, &NormalizedMesh::REGION);
        // At a small depth d below the surface of a sphere of radius r, the power is about -2 r d.
        let threshold = |(sphere, shape): (&Sphere, &PatchShape)| {
            -2.0 * ACTIVE_SET_MARGIN * step_size * shape.depth * sphere.radius
        };
        let thresholds: Vec<f64> = level.spheres.iter().zip(&*shapes).map(threshold).collect();
        let pick = |corner, point: &Point, power| {
            CornerConstraint::new(&level.spheres, grid_densities, corner, point, power)
        };
        let is_large = level.spheres.len() >= PARALLEL;
        let mut on_surface =
            || finder.run(&PowerCells::of(level, Some(&diagram.triangulation)), &thresholds, pick);
        let in_space = || (diagram.exposure(), normalized.inside_corners(&diagram, &thresholds, pick));
        let (corners, (objective, inside)) =
            if is_large { rayon::join(on_surface, in_space) } else { (on_surface(), in_space()) };
        self.solver.set_corners(corners.iter().flatten().chain(&inside));
        self.objective = objective;
    }

    /// Moves the last search's corners along with the spheres, at a fraction of a search's cost.
    fn follow_corners(&mut self, level: &LevelSpheres) {
        self.solver.follow_corners(&level.spheres, |sphere| 1.0 / self.grid_densities[sphere as usize]);
    }

    /// Adds the gradient of the keep-outs' penalties. It jumps as spheres enter and leave them, so a running mean
    /// stands for it.
    fn add_pressures(&mut self, spheres: &[Sphere], exposures: &mut [ExposedSurface]) {
        if self.keep_outs.is_empty() {
            return;
        }
        let add = |sum: &mut ExposedSurface, term: &ExposedSurface, factor: f64| {
            sum.area += factor * term.area;
            sum.vector_area += factor * term.vector_area;
        };
        let memory = if self.pressures.is_empty() { 0.0 } else { PRESSURE_MEMORY };
        let mut pressures = vec![ExposedSurface::default(); spheres.len()];
        pressures.iter_mut().zip(&self.pressures).for_each(|(new, old)| add(new, old, memory));
        penalties(self.keep_outs, spheres)
            .for_each(|(own, _, now)| add(&mut pressures[own], &now, 1.0 - memory));
        exposures.iter_mut().zip(&pressures).for_each(|(exposure, pressure)| add(exposure, pressure, 1.0));
        self.pressures = pressures;
    }

    /// One step of the given size. Returns the estimate of [`Self::minimize`] for the spheres before the step.
    fn step(&mut self, level: &mut LevelSpheres, step_size: f64, minimizes: bool) -> f64 {
        let (volume, mut exposures) = self.objective.clone();
        self.add_pressures(&level.spheres, &mut exposures);
        let (shapes, weights) = (&self.shapes, &self.weights);
        let parameters = StepParameters { exposures: &exposures, shapes, weights, step_size, minimizes };
        volume + self.solver.advance(&mut level.spheres, &parameters)
    }
}

/// Extrapolates from `previous` through `sphere` by the fraction `momentum`, in the variables of a step: the
/// centre, and the power at a fixed point.
fn extrapolated(previous: &Sphere, sphere: &Sphere, momentum: f64) -> Sphere {
    let shift = ((sphere.center - previous.center) * momentum).cap_magnitude(0.5 * sphere.radius);
    moved(sphere, &shift, momentum * (previous.power(&sphere.center) + sphere.radius * sphere.radius))
}
