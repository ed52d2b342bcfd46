//! Conservative advancement (Mirtich 1996): step forward in time by no more than the bodies need to close
//! their gap, until they are within a tolerance. Every sweep and forecast is this loop with its own bound on
//! the motion.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::ensure;
use crate::geometry::tolerance::{MAX_COORDINATE, MIN_SIZE};

/// The default tolerance, as a fraction of the diagonal of the smaller body's box.
const DEFAULT_TOLERANCE: f64 = 1e-6;

/// Rounding may raise the default tolerance to this fraction of the larger body's diagonal. Beyond it an
/// answer would mislead, so the caller must choose.
const COARSEST_TOLERANCE: f64 = 1e-3;

/// How far rounding may move a gap between two swept bodies, as a fraction of their coordinates and travel,
/// times one plus the angles turned. Posing, placing and a step cost under 100 roundings (2⁻⁵³).
pub(crate) const GAP_ERROR: f64 = 64.0 * f64::EPSILON;

/// How near a sweep goes. Both are distances, in the bodies' units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SweepOptions {
    /// At the reported time the bodies are within this of the clearance. By default it is a millionth of the
    /// smaller body's size, or what rounding allows if that is more; a hit reports the one used. One that is
    /// lost in rounding is refused.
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

/// The distances that steer an advancement. From [`safe`](Self::safe) through [`target`](Self::target) to
/// [`contact`](Self::contact), each is above the one before by more than rounding.
#[derive(Clone, Copy)]
pub(crate) struct Margins {
    pub clearance: f64,
    pub tolerance: f64,
    /// A bound on the error of a computed gap.
    pub rounding: f64,
}

impl Margins {
    /// `magnitude` is the length that [`GAP_ERROR`] is a fraction of, and `sizes` are the bodies' diagonals.
    pub fn new(options: &SweepOptions, magnitude: f64, sizes: [f64; 2]) -> Result<Self> {
        options.check()?;
        let (clearance, larger) = (options.clearance, sizes[0].max(sizes[1]));
        let rounding = GAP_ERROR * (magnitude + clearance).max(MIN_SIZE);
        let least = 16.0 * rounding;
        ensure!(
            options.tolerance.is_some()
                || larger == 0.0
                || least <= COARSEST_TOLERANCE * (larger + 2.0 * clearance),
            "the bodies are too small for how far out they are or go, so rounding would make the default tolerance \
             coarse: give a tolerance of at least {:.1e}",
            1.1 * least
        );
        let smaller = sizes.into_iter().filter(|&size| size > 0.0).fold(larger, f64::min);
        let tolerance = options.tolerance.unwrap_or(least.max(DEFAULT_TOLERANCE * smaller));
        ensure!(
            tolerance >= least,
            "the tolerance {tolerance:e} is lost in the rounding of this motion: give at least {:.1e}",
            1.1 * least
        );
        Ok(Self { clearance, tolerance, rounding })
    }

    /// A computed gap above this proves that the clearance is kept.
    #[inline]
    pub fn safe(&self) -> f64 {
        self.clearance + self.rounding
    }

    /// A step ends where the lower bound on the gap falls to this.
    #[inline]
    pub fn target(&self) -> f64 {
        self.clearance + 0.25 * self.tolerance
    }

    /// A distance this small is reported as a contact. Its lead over the target keeps steps from shrinking to 0.
    #[inline]
    pub fn contact(&self) -> f64 {
        self.clearance + 0.875 * self.tolerance
    }

    /// The same with more clearance, as between the centres of spheres whose radii sum to `radii`.
    #[inline]
    pub fn widened(&self, radii: f64) -> Self {
        Self { clearance: self.clearance + radii, ..*self }
    }
}

/// The time of impact from `time` to `until`. For each time, `safe_step` says how long the bodies surely stay
/// apart from then on, or `None` if they are in contact. A step too short to change the time is a contact too.
#[inline]
pub(crate) fn advance(
    mut time: f64,
    until: f64,
    mut safe_step: impl FnMut(f64) -> Option<f64>,
) -> Option<f64> {
    loop {
        match safe_step(time) {
            Some(step) if step >= until - time => return None,
            Some(step) if time + step > time => time += step,
            _ => return Some(time),
        }
    }
}
