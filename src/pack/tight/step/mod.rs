//! One step: the least volume that a linear model of the corners allows, near the present spheres.
//!
//! The unknowns are each centre and the power at it. A fixed point's power is linear in those, and a
//! corner that slides changes its power, to first order, as a fixed blend of its spheres does. The
//! quadratic program is solved in its dual by projected Gauss-Seidel (Hildreth 1957).

mod candidate;
mod metric;

pub(super) use candidate::Candidate;
use hashbrown::HashMap;
use nalgebra::Vector4;

use self::metric::Metric;
use crate::geometry::power::Exposure;
use crate::{Point, Sphere, Vector};

/// Few are needed, since each step starts from the last one's forces.
const SWEEPS: usize = 10;

/// A corner that keeps a sphere from shrinking.
#[derive(Clone, Copy)]
pub(super) struct Hold {
    pub sphere: u32,
    pub corner: Point,
    pub force: f64,
}

/// What a step is to do.
pub(super) struct Aim<'a> {
    pub exposures: &'a [Exposure],
    pub depths: &'a [f64],
    pub prices: &'a [f64],
    /// The share of its depth that a sphere would shrink by if nothing held it.
    pub share: f64,
    /// If not, the step only restores cover.
    pub shrinks: bool,
}

/// `Σ rows · motions ≥ bound`, with rows of unit length in all.
struct Constraint {
    rows: [Vector4<f32>; 4],
    spheres: [u32; 4],
    count: usize,
    bound: f32,
    force: f32,
    /// The length of the rows before they were scaled.
    length: f64,
}

#[derive(Default)]
pub(super) struct Stepper {
    slots: HashMap<u64, usize>,
    /// The last step's multipliers, by their candidate's key.
    forces: HashMap<u64, f64>,
    constraints: Vec<Constraint>,
    pub holds: Vec<Hold>,
}

impl Stepper {
    /// Moves the spheres. Returns the volume that covering the corners would have added before the
    /// move: to first order, and in full for the worst one if that is far out.
    pub fn advance<'a>(
        &mut self,
        spheres: &mut [Sphere],
        corners: impl Iterator<Item = &'a Candidate>,
        aim: &Aim<'_>,
    ) -> f64 {
        let corners = self.highest(corners);
        let growth = |corner: &&Candidate| {
            let (sphere, _) = corner.blend().next()?;
            let Sphere { center, radius } = spheres[sphere as usize];
            let grown = Sphere::new(center, (radius * radius + corner.power).sqrt());
            (grown.radius > 1.2 * radius).then(|| grown.volume() - spheres[sphere as usize].volume())
        };
        let worst = corners.iter().filter(|corner| corner.power > 0.0).filter_map(growth).fold(0.0, f64::max);
        let mean_area =
            aim.exposures.iter().map(|exposure| exposure.area).sum::<f64>() / spheres.len() as f64;
        let metric = |k: usize| {
            let usual_area = mean_area.min(spheres[k].radius.powi(2));
            Metric::new(&aim.exposures[k], usual_area, aim.share * aim.depths[k] / aim.prices[k])
        };
        let metrics: Vec<Metric> = (0..spheres.len()).map(metric).collect();
        let mut motions = vec![Vector4::zeros(); spheres.len()];
        if aim.shrinks {
            for (k, motion) in motions.iter_mut().enumerate() {
                motion.w = (-aim.prices[k] * aim.exposures[k].area * metrics[k].scale) as f32;
            }
        } else {
            self.forces.clear();
        }
        self.constraints.clear();
        for corner in &corners {
            let constraint = Constraint::new(corner, spheres, &metrics, self.forces.get(&corner.key));
            constraint.push(constraint.force, &mut motions);
            self.constraints.push(constraint);
        }
        for _ in 0..SWEEPS {
            self.constraints.iter_mut().for_each(|constraint| constraint.enforce(&mut motions));
        }
        for (k, sphere) in spheres.iter_mut().enumerate() {
            *sphere = metrics[k].apply(sphere, &motions[k].cast(), aim.depths[k]);
        }
        self.remember(&corners) + worst
    }

    /// The corner of most power for each key.
    fn highest<'a>(&mut self, corners: impl Iterator<Item = &'a Candidate>) -> Vec<&'a Candidate> {
        let mut kept: Vec<&Candidate> = Vec::with_capacity(self.slots.len());
        self.slots.clear();
        for corner in corners {
            let slot = *self.slots.entry(corner.key).or_insert(kept.len());
            match kept.get_mut(slot) {
                None => kept.push(corner),
                Some(rival) if rival.power < corner.power => *rival = corner,
                Some(_) => {}
            }
        }
        kept
    }

    fn remember(&mut self, corners: &[&Candidate]) -> f64 {
        self.forces.clear();
        self.holds.clear();
        let mut debt = 0.0;
        for (corner, constraint) in corners.iter().zip(&self.constraints).filter(|pair| pair.1.force > 0.0) {
            let force = f64::from(constraint.force) / constraint.length;
            self.forces.insert(corner.key, force);
            let holds = corner.blend().filter(|&(_, share)| share > 0.0);
            self.holds.extend(holds.map(|(sphere, share)| Hold {
                sphere,
                corner: corner.point,
                force: share * force,
            }));
            debt += force * corner.power;
        }
        debt
    }
}

impl Constraint {
    #[inline]
    fn new(corner: &Candidate, spheres: &[Sphere], metrics: &[Metric], force: Option<&f64>) -> Self {
        let (mut rows, mut members, mut count) = ([Vector4::zeros(); 4], [0; 4], 0);
        for (member, share) in corner.blend() {
            rows[count] = metrics[member as usize].row(&spheres[member as usize], &corner.point) * share;
            members[count] = member;
            count += 1;
        }
        let length = rows.iter().map(Vector4::norm_squared).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
        Self {
            rows: rows.map(|row| (row * (1.0 / length)).cast()),
            spheres: members,
            count,
            bound: (corner.power / length) as f32,
            force: force.map_or(0.0, |force| (force * length) as f32),
            length,
        }
    }

    #[inline(always)]
    fn push(&self, force: f32, motions: &mut [Vector4<f32>]) {
        for (row, &sphere) in self.rows.iter().zip(&self.spheres).take(self.count) {
            motions[sphere as usize] += row * force;
        }
    }

    #[inline(always)]
    fn enforce(&mut self, motions: &mut [Vector4<f32>]) {
        let term = |k: usize| self.rows[k].component_mul(&motions[self.spheres[k] as usize]);
        let reached = ((term(0) + term(1)) + (term(2) + term(3))).sum();
        let change = (self.bound - reached).max(-self.force);
        if change != 0.0 {
            self.force += change;
            self.push(change, motions);
        }
    }
}

/// The sphere with its centre shifted, and with `drop` less power at the old centre. It at most halves.
pub(super) fn moved(sphere: &Sphere, shift: &Vector, drop: f64) -> Sphere {
    let weight = sphere.radius * sphere.radius;
    Sphere::new(
        sphere.center + shift,
        (weight + drop + shift.norm_squared()).max(weight / 4.0).sqrt().max(1e-9),
    )
}
