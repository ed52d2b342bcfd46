//! What every sweep settles first: its margins, and the spans of time in which no screw changes.

use serde::{Deserialize, Serialize};

use super::span::Span;
use crate::error::ensure;
use crate::geometry::tolerance::{
    COARSEST_TOLERANCE, MAX_COORDINATE, MIN_SIZE, SWEEP_DRIFT, SWEEP_TOLERANCE,
};
use crate::motion::Motion;
use crate::{Aabb, Point, Pose, Result};

/// How near a sweep goes. Both are distances, in the bodies' units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SweepOptions {
    /// At the reported time the bodies are within this of the clearance. By default it is a millionth
    /// of the smaller body's size, or what rounding allows. One that is lost in rounding is refused.
    pub tolerance: Option<f64>,
    /// The distance that the bodies must keep.
    pub clearance: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl SweepOptions {
    /// Checks that both numbers are in range.
    pub fn check(&self) -> Result<()> {
        let Self { tolerance, clearance, .. } = *self;
        let range = 0.0..=MAX_COORDINATE;
        ensure!(
            range.contains(&clearance),
            "the clearance must be from 0 to {MAX_COORDINATE:e}, not {clearance:?}"
        );
        if let Some(tolerance) = tolerance {
            let holds = tolerance > 0.0 && range.contains(&tolerance);
            ensure!(holds, "the tolerance must be above 0 and at most {MAX_COORDINATE:e}, not {tolerance:?}");
        }
        Ok(())
    }
}

/// Three distances, each above the one before by more than rounding.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    /// What is proven farther apart than this keeps its clearance.
    pub floor: f64,
    /// No step goes nearer.
    pub aim: f64,
    /// What is this near is reported.
    pub stop: f64,
}

impl Margins {
    /// The same, between the centres of spheres whose radii sum to `radii`.
    pub fn widened(&self, radii: f64) -> Self {
        Self { floor: self.floor + radii, aim: self.aim + radii, stop: self.stop + radii }
    }
}

pub(super) struct Course<'a> {
    motions: [&'a Motion; 2],
    pub margins: Margins,
    /// The same without the clearance.
    pub bare: Margins,
    rounding: f64,
}

impl<'a> Course<'a> {
    /// `bounds` hold each body, in its own frame.
    pub fn new(motions: [&'a Motion; 2], bounds: [Aabb; 2], options: &SweepOptions) -> Result<Self> {
        options.check()?;
        let [(first, first_turn), (second, second_turn)] = motions.map(reach);
        let lengths = first + second + bounds[0].magnitude() + bounds[1].magnitude();
        let rounding =
            SWEEP_DRIFT * (lengths * (1.0 + first_turn + second_turn) + options.clearance).max(MIN_SIZE);
        let least = 16.0 * rounding;
        let larger = bounds[0].diagonal().max(bounds[1].diagonal());
        ensure!(
            options.tolerance.is_some() || larger == 0.0 || least <= COARSEST_TOLERANCE * larger,
            "the bodies are too small for how far out they are or go: give a tolerance of at least {:.1e}",
            1.1 * least
        );
        let size = bounds.iter().map(Aabb::diagonal).filter(|&size| size > 0.0).reduce(f64::min);
        let tolerance = options.tolerance.unwrap_or(least.max(SWEEP_TOLERANCE * size.unwrap_or(0.0)));
        ensure!(
            tolerance >= least,
            "the tolerance {tolerance:e} is lost in the rounding of this motion: give at least {:.1e}",
            1.1 * least
        );
        let bare = Margins { floor: rounding, aim: 0.25 * tolerance, stop: 0.875 * tolerance };
        Ok(Self { motions, margins: bare.widened(options.clearance), bare, rounding })
    }

    pub fn poses(&self, time: f64) -> [Pose; 2] {
        self.motions.map(|motion| motion.pose_at(time))
    }

    /// In order. A first contact is in one of them.
    pub fn spans(&self) -> impl Iterator<Item = Span<'a>> {
        let motions = self.motions;
        let starting = move |from: f64| Span::new(motions.map(|motion| motion.leg_at(from)), from);
        let spans = std::iter::successors(Some(starting(0.0)), move |span| {
            (span.to < 1.0).then(|| starting(span.to))
        });
        spans.map(|span| span.without_repeats(self.rounding / 8.0))
    }
}

/// The largest length that goes into the place of the body's origin, and the fastest turn.
fn reach(motion: &Motion) -> (f64, f64) {
    motion.legs().iter().fold((0.0, 0.0), |(length, turn): (f64, f64), leg| {
        let (screw, origin) = (&leg.screw, Point::from(*leg.start.translation()));
        let velocity = screw.velocity_at(&origin);
        // However fast it turns, the origin stays on its cylinder about the axis.
        let travel = screw.axis.dot(&velocity).abs() + velocity.norm() * (2.0 / screw.angle).min(1.0);
        let lever = (origin - screw.anchor).norm() * screw.angle.min(1.0);
        (length.max(origin.coords.amax() + travel + lever), turn.max(screw.angle))
    })
}
