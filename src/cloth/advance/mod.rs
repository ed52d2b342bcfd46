//! Collision response: positions near the wanted ones that are reached with no crossing.
//!
//! A step is one straight [`leg`] wherever that works. Where it does not, the leg is halved, and the rest of the step
//! follows in further legs.

mod gaps;
mod leg;
mod projection;
mod trial;
mod zones;

use serde::{Deserialize, Serialize};

use self::gaps::Gaps;
pub(super) use self::gaps::RESTING_GAP;
use self::leg::Outcome;
use super::objects::corners;
use super::pairs::Candidate;
use super::{Cloth, Contact, Positions};
use crate::error::ensure;
use crate::geometry::tolerance::{MAX_COORDINATE, MIN_SIZE};
use crate::{Point, Progress, Result};

/// The default thickness, as a fraction of the median height of the cloth's triangles.
const DEFAULT_THICKNESS: f64 = 0.1;

/// Only a leg that is longer than this fraction of the step is halved for the sake of sliding.
const SHORT_LEG: f64 = 0.125;

/// The cloth is crushed if it blocks a leg in which nothing is driven further than this fraction of the thickness.
const LEAST_DRIVE: f64 = 0.1;

/// The most legs that are tried in one step.
const ATTEMPTS: usize = 64;

/// How [`Cloth::advance`] responds to contacts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AdvanceOptions {
    /// The distance that features keep. It is above 0 and at most the median height of the triangles of the cloth's
    /// mesh, and by default a tenth of that.
    pub thickness: Option<f64>,
    /// Coulomb's coefficient: a contact takes back up to this much sliding for each unit that it pushes.
    pub friction: f64,
    /// One for each vertex of the cloth, or none if all are alike. A vertex with 0 is pinned: it goes where it is
    /// wanted, as an obstacle does.
    pub inverse_masses: Vec<f64>,
    /// Watches the searches.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

/// Where the vertices are at one moment of a step.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Waypoint {
    /// The cloth's vertices.
    pub cloth: Vec<Point>,
    /// Each obstacle's vertices, or none at all if the call gave none.
    pub obstacles: Vec<Vec<Point>>,
}

impl<'a> From<&'a Waypoint> for Positions<'a> {
    fn from(Waypoint { cloth, obstacles }: &'a Waypoint) -> Self {
        Self { cloth, obstacles: obstacles.iter().map(Vec::as_slice).collect() }
    }
}

/// The answer of [`Cloth::advance`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Advance {
    /// Where the step ends.
    pub end: Waypoint,
    /// The corners of the path to there, in order. With none, each vertex gets there on a straight line.
    pub via: Vec<Waypoint>,
    /// How much of their way obstacles and pinned vertices have gone. It is 1 unless the cloth is crushed, or the
    /// solver runs out of attempts, which is reported the same way.
    pub fraction: f64,
    /// The contact that stopped them. Its time is `fraction`.
    pub crushed: Option<Contact>,
    /// How many pairs of the cloth's own features were pushed apart.
    pub self_contacts: usize,
    /// How many pairs with an obstacle's were.
    pub obstacle_contacts: usize,
    /// The most vertices that a leg moved in impact zones, where the solver found no way for them to slide.
    pub held: usize,
    /// How many pairs of features touch at the start. Neither side is the free one, so they are not kept apart.
    pub touching: usize,
}

impl Cloth {
    /// Positions near `wanted` that keep a thickness, and that the cloth reaches from `from` with no crossing.
    ///
    /// It slides along contacts, where [`Cloth::safe_step`] would stop. If no features come within 1.1 times the
    /// thickness, the answer is `wanted` itself; those that are pressed together rest at about that distance.
    ///
    /// In each straight leg of the path, two features that start at least the thickness apart end so too, and nearer
    /// ones end with at least nine tenths of their distance. On the way they keep half of the thickness or of that
    /// distance, whichever is less. For features that an edge joins, the thickness is at most half of their distance
    /// in the cloth's mesh. For features that are all pinned or an obstacle's it is a hundredth.
    ///
    /// Obstacles and pinned vertices go where they are wanted. If no room is found for the cloth, they stop short and
    /// [`Advance::crushed`] says where. Faces that cross at the start stay crossed.
    ///
    /// ```
    /// use osculate::cloth::{AdvanceOptions, Cloth};
    /// use osculate::{Vector, shapes};
    ///
    /// let (sheet, floor) = (shapes::sheet(1.0, 1.0, 4, 4)?, shapes::sheet(9.0, 9.0, 1, 1)?);
    /// let at = |x, y| -> Vec<_> { sheet.vertices().iter().map(|p| p + Vector::new(x, y, 0.0)).collect() };
    /// let options = AdvanceOptions { thickness: Some(0.01), ..Default::default() };
    /// let step = Cloth::new(&sheet, &[floor])?.advance(&at(0.0, 0.1), &at(0.5, -0.1), &options)?;
    /// assert!(step.end.cloth.iter().zip(at(0.5, 0.011)).all(|(p, q)| (p - q).norm() < 0.001));
    /// # Ok::<(), osculate::Error>(())
    /// ```
    #[doc(alias = "collision_response", alias = "resolve_collisions")]
    pub fn advance<'a>(
        &mut self,
        from: impl Into<Positions<'a>>,
        wanted: impl Into<Positions<'a>>,
        options: &AdvanceOptions,
    ) -> Result<Advance> {
        self.follow_legs([from.into(), wanted.into()], options)
    }

    fn follow_legs(&mut self, ends: [Positions; 2], options: &AdvanceOptions) -> Result<Advance> {
        ends.iter().try_for_each(|positions| self.objects.check(positions))?;
        let gaps =
            Gaps { objects: &self.objects, rest: &self.rest, thickness: self.checked_thickness(options)? };
        let [from, wanted] = ends.each_ref().map(|positions| {
            let is_given = ends.iter().any(|end| !end.obstacles.is_empty());
            let obstacles = (0..self.objects.obstacles.len()).filter(|_| is_given);
            let obstacles = obstacles.map(|index| self.objects.obstacle_at(positions, index).to_vec());
            Waypoint { cloth: positions.cloth.to_vec(), obstacles: obstacles.collect() }
        });
        let drive = from.drive(&wanted, &options.inverse_masses);
        let (mut step, mut pushed) = (Advance { end: from, ..Advance::default() }, Vec::new());
        let (mut span, mut has_succeeded, mut obstruction) = (1.0_f64, false, None);
        for _ in 0..ATTEMPTS {
            let left = 1.0 - step.fraction;
            span = span.min(left);
            let goal = step.end.towards(&wanted, span / left);
            let leg = [&(&step.end).into(), &(&goal).into()];
            match leg::seek((&mut self.sweeper, gaps), leg, span > SHORT_LEG, options)? {
                Outcome::Free(leg) => {
                    let start = std::mem::replace(&mut step.end, Waypoint { cloth: leg.end, ..goal });
                    step.via.extend((step.fraction > 0.0).then_some(start));
                    (step.held, step.touching) = (step.held.max(leg.held), step.touching.max(leg.touching));
                    step.fraction += span;
                    pushed.extend(leg.pushed);
                    span *= if std::mem::replace(&mut has_succeeded, true) { 2.0 } else { 1.0 };
                }
                Outcome::Blocked(contact) if span * drive <= LEAST_DRIVE * gaps.thickness || span < 1e-9 => {
                    obstruction = Some(contact);
                    break;
                }
                Outcome::Blocked(contact) | Outcome::TooLong(contact) => {
                    (span, has_succeeded, obstruction) = (0.5 * span, false, Some(contact));
                }
            }
            if step.fraction >= 1.0 {
                break;
            }
        }
        let time = step.fraction;
        step.crushed = obstruction.filter(|_| time < 1.0).map(|contact| Contact { time, ..contact });
        pushed.sort_unstable();
        pushed.dedup();
        step.obstacle_contacts = pushed.iter().filter(|pair| pair.obstacle(&self.objects).is_some()).count();
        step.self_contacts = pushed.len() - step.obstacle_contacts;
        Ok(step)
    }

    /// The end of a step that is one straight leg, or `None` if obstacles or pinned vertices leave no room for that.
    pub(super) fn advance_straight(
        &mut self,
        ends: [&Positions; 2],
        options: &AdvanceOptions,
    ) -> Result<Option<Vec<Point>>> {
        let gaps =
            Gaps { objects: &self.objects, rest: &self.rest, thickness: self.checked_thickness(options)? };
        Ok(match leg::seek((&mut self.sweeper, gaps), ends, false, options)? {
            Outcome::Free(leg) => Some(leg.end),
            Outcome::Blocked(_) | Outcome::TooLong(_) => None,
        })
    }

    /// How many pairs of features are nearer than [`Cloth::advance`] keeps them with this thickness.
    pub(super) fn count_too_near(
        &mut self,
        at: &Positions,
        thickness: f64,
        progress: &Progress,
    ) -> Result<usize> {
        let gaps = Gaps { objects: &self.objects, rest: &self.rest, thickness };
        self.neighbours.fit(&self.objects, [at])?;
        let vertices = self.neighbours.start();
        let is_too_near = |pair: &Candidate| {
            let nearest = pair.nearest(&corners(vertices, pair.corners), thickness)?;
            (nearest.distance < gaps.thickness_of(pair)).then_some(())
        };
        Ok(self.neighbours.all(&self.objects, thickness, progress, is_too_near)?.iter().map(Vec::len).sum())
    }

    /// Checks all of the options, and gives the thickness.
    fn checked_thickness(&self, options: &AdvanceOptions) -> Result<f64> {
        let AdvanceOptions { thickness, friction, inverse_masses, .. } = options;
        ensure!(
            (0.0..f64::INFINITY).contains(friction),
            "friction must be finite and at least 0, not {friction:?}"
        );
        let (given, known) = (inverse_masses.len(), self.objects.cloth_vertices);
        ensure!(
            given == 0 || given == known,
            "the cloth has {known} vertices, but {given} have an inverse mass"
        );
        for (vertex, &value) in inverse_masses.iter().enumerate() {
            ensure!(
                value == 0.0 || (MIN_SIZE..=MAX_COORDINATE).contains(&value),
                "the inverse mass of vertex {vertex} must be 0, or from {MIN_SIZE:e} to {MAX_COORDINATE:e}, not {value:?}"
            );
        }
        let height = self.rest.median_height(&self.objects);
        let thickness = thickness.unwrap_or(DEFAULT_THICKNESS * height);
        ensure!(
            thickness > 0.0 && thickness <= height,
            "the thickness must be above 0 and at most {height:.3e}, the median height of the cloth's triangles, \
             not {thickness:?}"
        );
        Ok(thickness)
    }
}

impl Waypoint {
    /// A fraction of the way to `other`. It is exact at 1, and for a vertex that stays.
    fn towards(&self, other: &Self, fraction: f64) -> Self {
        let blend = |(from, to): (&Vec<Point>, &Vec<Point>)| match fraction < 1.0 {
            true => from.iter().zip(to).map(|(p, q)| p + (q - p) * fraction).collect(),
            false => to.clone(),
        };
        let obstacles = self.obstacles.iter().zip(&other.obstacles).map(blend).collect();
        Self { cloth: blend((&self.cloth, &other.cloth)), obstacles }
    }

    /// The longest way to `other` of a vertex that is pinned or an obstacle's.
    fn drive(&self, other: &Self, inverse_masses: &[f64]) -> f64 {
        let pinned =
            self.cloth.iter().zip(&other.cloth).zip(inverse_masses).filter(|(_, mass)| **mass == 0.0);
        let obstacles = self.obstacles.iter().flatten().zip(other.obstacles.iter().flatten());
        pinned.map(|(ends, _)| ends).chain(obstacles).map(|(p, q)| (q - p).norm()).fold(0.0, f64::max)
    }
}
