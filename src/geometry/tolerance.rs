//! Every tolerance and numeric limit, with its unit and reason.

/// The largest magnitude of a coordinate or radius, in the input's units. Products of six
/// lengths, which the geometry forms, must not overflow.
pub const MAX_COORDINATE: f64 = 1e40;
