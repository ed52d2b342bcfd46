//! One step of projected gradient descent, as a quadratic program.
//!
//! A sphere's variables are the displacement of its centre, and the fall in its power at the old centre. The
//! power at any fixed point is linear in those, and so to first order is that of a corner ([`candidate`]). In
//! the coordinates x of [`metric`], with g the gradient of the volume, the step solves
//!
//! ```text
//! minimise g · x + |x|² / 2   subject to   aⱼ · x ≥ powerⱼ for each corner j,
//! ```
//!
//! where aⱼ · x is the fall in the corner's power. The solution is x = -g + Σ λⱼ aⱼ, with Lagrange
//! multipliers λ ≥ 0. They are found by projected Gauss-Seidel on the dual (Hildreth 1957), as impulses are
//! in a contact solver.

mod candidate;
mod metric;

pub(super) use candidate::CornerConstraint;
use hashbrown::HashMap;
use nalgebra::Vector4;

use self::metric::StepMetric;
use crate::geometry::power::ExposedSurface;
use crate::{Point, Sphere, Vector};

/// Passes of Gauss-Seidel. Few are needed, since each step is warm-started from the last one's multipliers.
const ITERATIONS: usize = 10;

/// A corner with a positive multiplier, as it acts on one of its spheres.
#[derive(Clone, Copy)]
pub(super) struct ActiveConstraint {
    pub sphere: u32,
    pub corner: Point,
    /// The multiplier times the sphere's barycentric weight.
    pub multiplier: f64,
}

/// The inputs of a step. The slices have an entry for each sphere.
pub(super) struct StepParameters<'a> {
    /// The gradient of the objective.
    pub exposures: &'a [ExposedSurface],
    /// The lengths that steps are fractions of.
    pub depths: &'a [f64],
    /// The weights in the objective.
    pub weights: &'a [f64],
    /// The fraction of its depth by which a sphere would shrink with no constraints.
    pub step_size: f64,
    /// If not, g is 0, and the step is the shortest that satisfies the constraints.
    pub minimizes: bool,
}

/// `Σ rows · motions ≥ bound` over up to four spheres, scaled so that the rows together have unit length.
struct LinearConstraint {
    rows: [Vector4<f32>; 4],
    spheres: [u32; 4],
    count: usize,
    bound: f32,
    multiplier: f32,
    /// The length of the rows before they were scaled.
    length: f64,
}

/// Solves the quadratic programs of successive steps.
#[derive(Default)]
pub(super) struct StepSolver {
    /// For each key, the index of the candidate that is kept.
    slots: HashMap<u64, usize>,
    /// The last step's multipliers, by their candidate's key.
    multipliers: HashMap<u64, f64>,
    constraints: Vec<LinearConstraint>,
    pub active: Vec<ActiveConstraint>,
}

impl StepSolver {
    /// Moves the spheres. Returns an estimate of the volume that satisfying the constraints would have added
    /// before the move. That is the first-order cost, plus the whole growth of one sphere if a corner lies so
    /// far outside it that the linear model fails.
    pub fn advance<'a>(
        &mut self,
        spheres: &mut [Sphere],
        corners: impl Iterator<Item = &'a CornerConstraint>,
        parameters: &StepParameters<'_>,
    ) -> f64 {
        let corners = self.merge_by_key(corners);
        let growth = |corner: &&CornerConstraint| {
            let (sphere, _) = corner.weighted_spheres().next()?;
            let Sphere { center, radius } = spheres[sphere as usize];
            let grown = Sphere::new(center, (radius * radius + corner.power).sqrt());
            (grown.radius > 1.2 * radius).then(|| grown.volume() - spheres[sphere as usize].volume())
        };
        let worst = corners.iter().filter(|corner| corner.power > 0.0).filter_map(growth).fold(0.0, f64::max);
        let mean_area =
            parameters.exposures.iter().map(|exposure| exposure.area).sum::<f64>() / spheres.len() as f64;
        let metric = |k: usize| {
            let typical_area = mean_area.min(spheres[k].radius.powi(2));
            StepMetric::new(
                &parameters.exposures[k],
                typical_area,
                parameters.step_size * parameters.depths[k] / parameters.weights[k],
            )
        };
        let metrics: Vec<StepMetric> = (0..spheres.len()).map(metric).collect();
        let mut motions = vec![Vector4::zeros(); spheres.len()];
        if parameters.minimizes {
            for (k, motion) in motions.iter_mut().enumerate() {
                motion.w = (-parameters.weights[k] * parameters.exposures[k].area * metrics[k].scale) as f32;
            }
        } else {
            self.multipliers.clear();
        }
        self.constraints.clear();
        for corner in &corners {
            let constraint =
                LinearConstraint::new(corner, spheres, &metrics, self.multipliers.get(&corner.key));
            constraint.apply(constraint.multiplier, &mut motions);
            self.constraints.push(constraint);
        }
        for _ in 0..ITERATIONS {
            self.constraints.iter_mut().for_each(|constraint| constraint.project(&mut motions));
        }
        for (k, sphere) in spheres.iter_mut().enumerate() {
            *sphere = metrics[k].apply(sphere, &motions[k].cast(), parameters.depths[k]);
        }
        self.record_multipliers(&corners) + worst
    }

    /// The corner of most power for each key.
    fn merge_by_key<'a>(
        &mut self,
        corners: impl Iterator<Item = &'a CornerConstraint>,
    ) -> Vec<&'a CornerConstraint> {
        let mut kept: Vec<&CornerConstraint> = Vec::with_capacity(self.slots.len());
        self.slots.clear();
        for corner in corners {
            let slot = *self.slots.entry(corner.key).or_insert(kept.len());
            match kept.get_mut(slot) {
                None => kept.push(corner),
                Some(highest) if highest.power < corner.power => *highest = corner,
                Some(_) => {}
            }
        }
        kept
    }

    /// Keeps the multipliers and the active constraints. Returns the first-order cost Σ λⱼ powerⱼ, since a
    /// multiplier is the derivative of the optimum by its constraint's bound.
    fn record_multipliers(&mut self, corners: &[&CornerConstraint]) -> f64 {
        self.multipliers.clear();
        self.active.clear();
        let mut first_order_cost = 0.0;
        for (corner, constraint) in
            corners.iter().zip(&self.constraints).filter(|pair| pair.1.multiplier > 0.0)
        {
            let multiplier = f64::from(constraint.multiplier) / constraint.length;
            self.multipliers.insert(corner.key, multiplier);
            let active = corner.weighted_spheres().filter(|&(_, weight)| weight > 0.0);
            self.active.extend(active.map(|(sphere, weight)| ActiveConstraint {
                sphere,
                corner: corner.point,
                multiplier: weight * multiplier,
            }));
            first_order_cost += multiplier * corner.power;
        }
        first_order_cost
    }
}

impl LinearConstraint {
    #[inline]
    fn new(
        corner: &CornerConstraint,
        spheres: &[Sphere],
        metrics: &[StepMetric],
        multiplier: Option<&f64>,
    ) -> Self {
        let (mut rows, mut members, mut count) = ([Vector4::zeros(); 4], [0; 4], 0);
        for (member, weight) in corner.weighted_spheres() {
            rows[count] = metrics[member as usize].row(&spheres[member as usize], &corner.point) * weight;
            members[count] = member;
            count += 1;
        }
        let length = rows.iter().map(Vector4::norm_squared).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
        Self {
            rows: rows.map(|row| (row * (1.0 / length)).cast()),
            spheres: members,
            count,
            bound: (corner.power / length) as f32,
            multiplier: multiplier.map_or(0.0, |multiplier| (multiplier * length) as f32),
            length,
        }
    }

    /// Adds λ a to x.
    #[inline(always)]
    fn apply(&self, multiplier: f32, motions: &mut [Vector4<f32>]) {
        for (row, &sphere) in self.rows.iter().zip(&self.spheres).take(self.count) {
            motions[sphere as usize] += row * multiplier;
        }
    }

    /// One Gauss-Seidel update: the multiplier that meets the bound exactly, clamped to at least 0.
    #[inline(always)]
    fn project(&mut self, motions: &mut [Vector4<f32>]) {
        let term = |k: usize| self.rows[k].component_mul(&motions[self.spheres[k] as usize]);
        let reached = ((term(0) + term(1)) + (term(2) + term(3))).sum();
        let change = (self.bound - reached).max(-self.multiplier);
        if change != 0.0 {
            self.multiplier += change;
            self.apply(change, motions);
        }
    }
}

/// The sphere with its centre shifted, and with `power_drop` less power at the old centre. The radius at most
/// halves.
pub(super) fn moved(sphere: &Sphere, shift: &Vector, power_drop: f64) -> Sphere {
    let weight = sphere.radius * sphere.radius;
    Sphere::new(
        sphere.center + shift,
        (weight + power_drop + shift.norm_squared()).max(weight / 4.0).sqrt().max(1e-9),
    )
}
