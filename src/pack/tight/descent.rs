//! Projected gradient descent to a local minimum, with momentum (Nesterov 1983) and a falling step size.

use super::keep_outs::{KeepOut, penalties};
use super::step::{ActiveConstraint, CornerConstraint, StepParameters, StepSolver, moved};
use crate::geometry::power::PowerDiagram;
use crate::pack::fit::{AssignedSurface, CornerFinder, LevelSpheres, NormalizedMesh, PowerCells};
use crate::{Point, Sphere};

/// The largest fraction of the last displacement that is carried into the next.
const MOMENTUM: f64 = 0.8;

/// A corner becomes a constraint if it lies less than this many step lengths deep in its sphere.
const ACTIVE_SET_MARGIN: f64 = 3.0;

/// Corners in one cell of a grid are merged into one constraint. About this many cells span a sphere's patch.
const RESOLUTION: f64 = 4.0;

/// With fewer spheres, a step is too short to divide between threads.
const PARALLEL: usize = 100;

/// How long to descend, and with what steps.
#[derive(Clone, Copy)]
pub(super) struct StepSchedule {
    pub steps: usize,
    /// The first step size and the last, as fractions of the mean depth of a sphere's patch in it.
    pub first: f64,
    pub last: f64,
}

/// Moves the spheres of one level, whose number stays the same.
pub(super) struct GradientDescent<'a> {
    normalized: &'a NormalizedMesh<'a>,
    finder: CornerFinder<'a>,
    solver: StepSolver,
    /// For each sphere, the length that its steps are fractions of.
    depths: Vec<f64>,
    /// For each sphere, the cells per unit of length of the grid that merges its corners.
    grid_densities: Vec<f64>,
    /// For each sphere, the weight of its exposed area in the gradient.
    weights: Vec<f64>,
    /// If set, each step multiplies a sphere's weight by the ratio of its protrusion to this limit. A sphere
    /// that protrudes too far then shrinks at the expense of its neighbours.
    pub protrusion_limit: Option<f64>,
    pub keep_outs: &'a [KeepOut],
}

impl<'a> GradientDescent<'a> {
    /// `depths` has the mean depth of each sphere's patch in it, and `spacing` is the typical distance
    /// between neighbouring centres.
    pub fn new(
        normalized: &'a NormalizedMesh<'a>,
        surface: &'a AssignedSurface,
        level: &LevelSpheres,
        depths: &[f64],
        spacing: f64,
    ) -> Self {
        let mean = (depths.iter().sum::<f64>() / depths.len() as f64).max(1e-9);
        // Neighbours are coupled by constraints. A sphere with much shorter steps would hold the others back,
        // and one with much longer steps would empty their cells, so lengths stay within 5 times of the mean.
        let clamped = |(&depth, sphere): (&f64, &Sphere)| {
            if depth > 0.0 { depth.clamp(0.2 * mean, 5.0 * mean) } else { mean }
                .min(sphere.radius / 2.0)
                .max(1e-9)
        };
        Self {
            normalized,
            finder: CornerFinder::new(surface),
            solver: StepSolver::default(),
            depths: depths.iter().zip(&level.spheres).map(clamped).collect(),
            grid_densities: level
                .spheres
                .iter()
                .map(|sphere| RESOLUTION / spacing.min(sphere.radius).max(1e-5))
                .collect(),
            weights: vec![1.0; depths.len()],
            protrusion_limit: None,
            keep_outs: &[],
        }
    }

    /// Runs the schedule. Returns an estimate of the union's volume once the spheres are grown to cover.
    pub fn minimize(
        &mut self,
        level: &mut LevelSpheres,
        StepSchedule { steps, first, last }: StepSchedule,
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
            if let Some(limit) = self.protrusion_limit {
                for (weight, sphere) in self.weights.iter_mut().zip(&level.spheres) {
                    let excess = (self.normalized.protrusion(sphere) / limit).clamp(0.5, 2.0);
                    *weight = (*weight * excess).clamp(0.03, 30.0);
                }
            }
            volume = self.step(level, first * libm::pow(last / first, elapsed * elapsed), true);
        }
        volume
    }

    /// Newton steps on the violated constraints alone, after which the final growth adds almost no volume.
    pub fn restore_feasibility(&mut self, level: &mut LevelSpheres) {
        for _ in 0..2 {
            self.step(level, 0.01, false);
        }
    }

    /// The constraints that were active in the last step.
    pub fn active(&self) -> &[ActiveConstraint] {
        &self.solver.active
    }

    /// One step of the given size. Returns the estimate of [`Self::minimize`] for the spheres before the
    /// step.
    fn step(&mut self, level: &mut LevelSpheres, step_size: f64, minimizes: bool) -> f64 {
        let Self { normalized, finder, depths, grid_densities, .. } = self;
        let diagram = PowerDiagram::new(&level.spheres, &NormalizedMesh::REGION);
        // At a small depth d below the surface of a sphere of radius r, the power is about -2 r d.
        let threshold =
            |(sphere, depth): (&Sphere, &f64)| -2.0 * ACTIVE_SET_MARGIN * step_size * depth * sphere.radius;
        let thresholds: Vec<f64> = level.spheres.iter().zip(&*depths).map(threshold).collect();
        let pick = |corner, point: &Point, power| {
            CornerConstraint::new(&level.spheres, grid_densities, corner, point, power)
        };
        let is_large = level.spheres.len() >= PARALLEL;
        let mut on_surface =
            || finder.run(&PowerCells::of(level, Some(&diagram.triangulation)), &thresholds, pick);
        let in_space = || (diagram.exposure(), normalized.inside_corners(&diagram, &thresholds, pick));
        let (corners, ((mut volume, mut exposures), inside)) =
            if is_large { rayon::join(on_surface, in_space) } else { (on_surface(), in_space()) };
        for (own, cost, gradient) in penalties(self.keep_outs, &level.spheres) {
            volume += cost;
            exposures[own].area += gradient.area;
            exposures[own].vector_area += gradient.vector_area;
        }
        let parameters =
            StepParameters { exposures: &exposures, depths, weights: &self.weights, step_size, minimizes };
        volume + self.solver.advance(&mut level.spheres, corners.iter().flatten().chain(&inside), &parameters)
    }
}

/// Extrapolates from `previous` through `sphere` by the fraction `momentum`, in the variables of a step: the
/// centre, and the power at a fixed point.
fn extrapolated(previous: &Sphere, sphere: &Sphere, momentum: f64) -> Sphere {
    let shift = ((sphere.center - previous.center) * momentum).cap_magnitude(0.5 * sphere.radius);
    moved(sphere, &shift, momentum * (previous.power(&sphere.center) + sphere.radius * sphere.radius))
}
