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

pub(in crate::pack) use self::metric::PatchShape;
use self::metric::StepMetric;
use crate::geometry::power::ExposedSurface;
use crate::{Point, Sphere, Vector};

/// Passes of Gauss-Seidel over all constraints, and after each of those over the active ones. Few are needed,
/// since each step is warm-started from the last one's multipliers.
const PASSES: [usize; 2] = [2, 3];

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
    /// Steps are fractions of these patches' depths.
    pub shapes: &'a [PatchShape],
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
    /// For each key, the index of the corner that is kept.
    slots: HashMap<u64, usize>,
    corners: Vec<CornerConstraint>,
    /// Each corner's multiplier in the last step.
    multipliers: Vec<f64>,
    constraints: Vec<LinearConstraint>,
}

impl StepSolver {
    /// Takes the corner of most power for each key as a constraint. It starts from that key's last multiplier.
    pub fn set_corners<'a>(&mut self, corners: impl Iterator<Item = &'a CornerConstraint>) {
        let active = self.corners.drain(..).zip(self.multipliers.drain(..)).filter(|pair| pair.1 > 0.0);
        let active: Vec<(u64, f64)> = active.map(|(corner, multiplier)| (corner.key, multiplier)).collect();
        self.slots.clear();
        for corner in corners {
            let slot = *self.slots.entry(corner.key).or_insert(self.corners.len());
            match self.corners.get_mut(slot) {
                None => self.corners.push(*corner),
                Some(highest) if highest.power < corner.power => *highest = *corner,
                Some(_) => {}
            }
        }
        self.multipliers.resize(self.corners.len(), 0.0);
        for (key, multiplier) in active {
            if let Some(&slot) = self.slots.get(&key) {
                self.multipliers[slot] = multiplier;
            }
        }
    }

    /// Keeps the constraints, each slid by at most the `reach` of its first sphere.
    pub fn follow_corners(&mut self, spheres: &[Sphere], reach: impl Fn(u32) -> f64) {
        self.corners.iter_mut().for_each(|corner| corner.follow(spheres, &reach));
    }

    /// The constraints that were active in the last step.
    pub fn active(&self) -> impl Iterator<Item = ActiveConstraint> {
        let active = self.corners.iter().zip(&self.multipliers).filter(|pair| *pair.1 > 0.0);
        active.flat_map(|(corner, multiplier)| {
            corner.weighted_spheres().filter(|&(_, weight)| weight > 0.0).map(move |(sphere, weight)| {
                ActiveConstraint { sphere, corner: corner.point, multiplier: weight * multiplier }
            })
        })
    }

    /// Moves the spheres. Returns an estimate of the volume that satisfying the constraints would have added
    /// before the move. That is the first-order cost Σ λⱼ powerⱼ, plus the whole growth of one sphere if a corner
    /// lies so far outside it that the linear model fails.
    pub fn advance(&mut self, spheres: &mut [Sphere], parameters: &StepParameters<'_>) -> f64 {
        let Self { corners, multipliers, constraints, .. } = self;
        let growth = |corner: &CornerConstraint| {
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
                &parameters.shapes[k],
                spheres[k].radius,
                typical_area,
                parameters.step_size * parameters.shapes[k].depth / parameters.weights[k],
            )
        };
        let metrics: Vec<StepMetric> = (0..spheres.len()).map(metric).collect();
        let mut motions = vec![Vector4::zeros(); spheres.len()];
        if parameters.minimizes {
            for (k, motion) in motions.iter_mut().enumerate() {
                motion.w = (-parameters.weights[k] * parameters.exposures[k].area * metrics[k].scale) as f32;
            }
        } else {
            multipliers.fill(0.0);
        }
        constraints.clear();
        for (corner, &multiplier) in corners.iter().zip(&*multipliers) {
            let constraint = LinearConstraint::new(corner, spheres, &metrics, multiplier);
            if multiplier > 0.0 {
                constraint.apply(constraint.multiplier, &mut motions);
            }
            constraints.push(constraint);
        }
        let mut working = Vec::with_capacity(constraints.len());
        for _ in 0..PASSES[0] {
            working.clear();
            for (index, constraint) in constraints.iter_mut().enumerate() {
                constraint.project(&mut motions);
                working.extend((constraint.multiplier > 0.0).then_some(index));
            }
            for _ in 0..PASSES[1] {
                working.iter().for_each(|&index| constraints[index].project(&mut motions));
            }
        }
        for (k, sphere) in spheres.iter_mut().enumerate() {
            *sphere = metrics[k].apply(sphere, &motions[k].cast(), parameters.shapes[k].depth);
        }
        for (multiplier, constraint) in multipliers.iter_mut().zip(&*constraints) {
            *multiplier = f64::from(constraint.multiplier) / constraint.length;
        }
        corners.iter().zip(&*multipliers).map(|(corner, multiplier)| multiplier * corner.power).sum::<f64>()
            + worst
    }
}

impl LinearConstraint {
    #[inline]
    fn new(corner: &CornerConstraint, spheres: &[Sphere], metrics: &[StepMetric], multiplier: f64) -> Self {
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
            multiplier: (multiplier * length) as f32,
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
