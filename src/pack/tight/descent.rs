//! Descent to a nearby optimum: steps with momentum (Nesterov 1983), of falling length.

use super::obstacles::{Obstacle, intrusions};
use super::step::{Aim, Candidate, Hold, Stepper, moved};
use crate::geometry::power::Diagram;
use crate::pack::fit::{Cells, Layout, Subject, Surface, Sweep};
use crate::{Point, Sphere};

const MOMENTUM: f64 = 0.8;

/// A step heeds the corners that are within this many of its lengths of being uncovered.
const REACH: f64 = 3.0;

/// Across a sphere's patch, about this many corners are told apart.
const RESOLUTION: f64 = 4.0;

/// With fewer spheres, a step is too short to share between threads.
const PARALLEL: usize = 100;

/// How long to descend, and with what steps.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub steps: usize,
    /// The first step and the last, as shares of the surface's depth in the spheres.
    pub first: f64,
    pub last: f64,
}

/// Moves the spheres of one layout, whose number stays the same.
pub(super) struct Descent<'a> {
    subject: &'a Subject<'a>,
    sweep: Sweep<'a>,
    stepper: Stepper,
    /// For each sphere: the length that its steps are measured in,
    depths: Vec<f64>,
    /// the cells in a unit of length, of a grid in which near corners share a constraint,
    grids: Vec<f64>,
    /// and the price of its volume.
    prices: Vec<f64>,
    /// If set, a sphere's price rises while it sticks out by more than this.
    pub protrusion_limit: Option<f64>,
    pub obstacles: &'a [Obstacle],
}

impl<'a> Descent<'a> {
    /// `depths` are the surface's in each sphere, and `spacing` the usual distance between neighbours.
    pub fn new(
        subject: &'a Subject<'a>,
        surface: &'a Surface,
        layout: &Layout,
        depths: &[f64],
        spacing: f64,
    ) -> Self {
        let mean = (depths.iter().sum::<f64>() / depths.len() as f64).max(1e-9);
        // A sphere must keep pace with its neighbours, and not trample them.
        let tempered = |(&depth, sphere): (&f64, &Sphere)| {
            if depth > 0.0 { depth.clamp(0.2 * mean, 5.0 * mean) } else { mean }
                .min(sphere.radius / 2.0)
                .max(1e-9)
        };
        Self {
            subject,
            sweep: Sweep::new(surface),
            stepper: Stepper::default(),
            depths: depths.iter().zip(&layout.spheres).map(tempered).collect(),
            grids: layout
                .spheres
                .iter()
                .map(|sphere| RESOLUTION / spacing.min(sphere.radius).max(1e-5))
                .collect(),
            prices: vec![1.0; depths.len()],
            protrusion_limit: None,
            obstacles: &[],
        }
    }

    /// Returns an estimate of the volume that the spheres need to cover.
    pub fn relax(&mut self, layout: &mut Layout, Schedule { steps, first, last }: Schedule) -> f64 {
        let (mut previous, mut volume) = (layout.spheres.clone(), f64::INFINITY);
        for done in 0..steps {
            let elapsed = done as f64 / (steps - 1).max(1) as f64;
            let (rising, braking) = (1.0 - 2.0 / (done + 1) as f64, 1.0 - 1.0 / (steps - done) as f64);
            let momentum = rising.min(braking).clamp(0.0, MOMENTUM);
            for (sphere, previous) in layout.spheres.iter_mut().zip(&mut previous) {
                *sphere = ahead(&std::mem::replace(previous, *sphere), sphere, momentum);
            }
            if let Some(limit) = self.protrusion_limit {
                for (price, sphere) in self.prices.iter_mut().zip(&layout.spheres) {
                    let excess = (self.subject.protrusion(sphere) / limit).clamp(0.5, 2.0);
                    *price = (*price * excess).clamp(0.03, 30.0);
                }
            }
            volume = self.step(layout, first * libm::pow(last / first, elapsed * elapsed), true);
        }
        volume
    }

    /// Newton steps towards cover, which leave the last growth almost nothing to do.
    pub fn restore(&mut self, layout: &mut Layout) {
        for _ in 0..2 {
            self.step(layout, 0.01, false);
        }
    }

    /// What held the spheres in the last step.
    pub fn holds(&self) -> &[Hold] {
        &self.stepper.holds
    }

    fn step(&mut self, layout: &mut Layout, share: f64, shrinks: bool) -> f64 {
        let Self { subject, sweep, depths, grids, .. } = self;
        let diagram = Diagram::new(&layout.spheres, &Subject::REGION);
        let floor = |(sphere, depth): (&Sphere, &f64)| -2.0 * REACH * share * depth * sphere.radius;
        let floors: Vec<f64> = layout.spheres.iter().zip(&*depths).map(floor).collect();
        let pick =
            |corner, point: &Point, power| Candidate::new(&layout.spheres, grids, corner, point, power);
        let is_large = layout.spheres.len() >= PARALLEL;
        let mut on_surface = || sweep.run(&Cells::of(layout, Some(&diagram.triangulation)), &floors, pick);
        let in_space = || (diagram.exposure(), subject.inside_corners(&diagram, &floors, pick));
        let (corners, ((mut volume, mut exposures), inside)) =
            if is_large { rayon::join(on_surface, in_space) } else { (on_surface(), in_space()) };
        for (own, cost, gradient) in intrusions(self.obstacles, &layout.spheres) {
            volume += cost;
            exposures[own].area += gradient.area;
            exposures[own].vector_area += gradient.vector_area;
        }
        let aim = Aim { exposures: &exposures, depths, prices: &self.prices, share, shrinks };
        volume + self.stepper.advance(&mut layout.spheres, corners.iter().flatten().chain(&inside), &aim)
    }
}

/// `sphere`, carried on by the share `momentum` of its way from `previous`.
fn ahead(previous: &Sphere, sphere: &Sphere, momentum: f64) -> Sphere {
    let shift = ((sphere.center - previous.center) * momentum).cap_magnitude(0.5 * sphere.radius);
    moved(sphere, &shift, momentum * (previous.power(&sphere.center) + sphere.radius * sphere.radius))
}
