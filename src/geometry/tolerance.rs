//! The limits of coordinates and angles, and the tolerances that several modules share. Any other bound
//! lives beside the code that it bounds.

/// The largest magnitude of a coordinate or radius, in the input's units. Products of eight
/// lengths, which the geometry forms, must not overflow.
pub const MAX_COORDINATE: f64 = 1e30;

/// The least size of a mesh that is more than a point, in the input's units. The same products must
/// not underflow.
pub const MIN_SIZE: f64 = 1e-30;

/// The largest relative error of one rounding, 2⁻⁵³.
pub(crate) const UNIT_ROUNDING: f64 = f64::EPSILON / 2.0;

/// Covers all that a linear test can lose to underflow, in a product of up to three lengths.
pub(crate) const UNDERFLOW: f64 = 1e-250;

/// How early the time of an exact linear test may be, as a fraction of the step.
pub const LINEAR_EARLINESS: f64 = 1e-6;

/// How finely exact arithmetic narrows a time down, as a fraction of the step: 2⁻³⁰.
pub(crate) const EXACT_TIME_STEP: f64 = 1.0 / (1 << 30) as f64;

/// A linear test stops when the distance exceeds the clearance by no more than this fraction of it.
pub(crate) const CLEARANCE_SLACK: f64 = 1e-4;

/// The most turns that one screw may make. The time of a sweep, and its rounding, grow with them.
pub const MAX_TURNS: f64 = 10_000.0;

/// A sphere only touches another body if it is within this fraction of its radius of doing so. Of two
/// spheres, the smaller counts.
pub const TOUCHING_DEPTH: f64 = 1e-9;

/// How far rounding may move a vertex that is placed, and then taken into another body's frame, as a
/// fraction of the largest coordinate or translation. Each way costs under 40 units of rounding (2⁻⁵³),
/// those of the matrix included.
pub(crate) const PLACING_DRIFT: f64 = 64.0 * f64::EPSILON;

/// A link's spheres are moved into another link's frame to within this fraction of their size and place.
pub(crate) const FRAME_DRIFT: f64 = 1e-12;

/// A face faces a direction if their cosine is above this, which is well clear of the normal's error.
pub(crate) const FACING_MARGIN: f64 = 1e-6;

/// Checks that a distance, which the message calls `name`, is in range.
pub(crate) fn check_distance(name: &str, distance: f64) -> crate::Result<()> {
    crate::error::ensure!(
        (0.0..=MAX_COORDINATE).contains(&distance),
        "{name} must be a distance from 0 to {MAX_COORDINATE:e}, not {distance:?}"
    );
    Ok(())
}
