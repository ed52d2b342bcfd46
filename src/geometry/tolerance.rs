//! Every tolerance, and the limits of coordinates and angles, with its unit and reason.

/// The largest magnitude of a coordinate or radius, in the input's units. Products of eight
/// lengths, which the geometry forms, must not overflow.
pub const MAX_COORDINATE: f64 = 1e30;

/// The least size of a mesh that is more than a point, in the input's units. The same products must
/// not underflow.
pub const MIN_SIZE: f64 = 1e-30;

/// How far clipping may move a polygon's corner, as a share of the largest coordinate in the
/// clipping frame. One clip moves it by under 8 units of rounding (2⁻⁵³); this allows for
/// [`MAX_CLIPS`] of them four times over.
pub(crate) const CLIP_DRIFT: f64 = 1024.0 * f64::EPSILON;

/// How often one polygon is clipped in floating point before exact arithmetic takes over.
pub(crate) const MAX_CLIPS: usize = 64;

/// What packers add to a radius, as a share of the mesh's diagonal. It is well above
/// [`CLIP_DRIFT`], so that the proof of cover seldom needs exact arithmetic.
pub(crate) const RADIUS_PADDING: f64 = 2e-11;

/// What is added besides in a fitted tree, as a share of the diagonal. Where families meet, the proof
/// of descent halves the surface down to this size.
pub(crate) const TREE_PADDING: f64 = 2e-7;

/// The largest relative error of one rounding, 2⁻⁵³.
pub(crate) const UNIT_ROUNDING: f64 = f64::EPSILON / 2.0;

/// The sizes, in the input's units, of linear queries that floating point takes as they are. Products
/// of six such lengths neither overflow nor underflow.
pub(crate) const FILTER_RANGE: std::ops::Range<f64> = 1e-35..1e35;

/// Covers all that a linear test can lose to underflow, in a product of up to three lengths.
pub(crate) const UNDERFLOW: f64 = 1e-250;

/// How early the time of an exact linear test may be, as a share of the step.
pub const LINEAR_EARLINESS: f64 = 1e-6;

/// How many spans of time a linear test tries in floating point before exact arithmetic takes over.
pub(crate) const FILTER_STEPS: usize = 64;

/// How finely exact arithmetic narrows a time down, as a share of the step: 2⁻³⁰.
pub(crate) const EXACT_TIME_STEP: f64 = 1.0 / (1 << 30) as f64;

/// How long before a linear contact its normal is sought, as shares of the step.
pub(crate) const NORMAL_LOOK_BACK: [f64; 2] = [1e-9, 1e-6];

/// A linear test stops when the distance exceeds the clearance by no more than this share of it.
pub(crate) const CLEARANCE_SLACK: f64 = 1e-4;

/// After this many steps, a linear test with a clearance reports a hit where it stands. Features that
/// turn need about the square root of their size over their spare distance.
pub(crate) const CLEARANCE_STEPS: usize = 1 << 20;

/// The most turns that one screw may make. The time of a sweep, and its rounding, grow with them.
pub const MAX_TURNS: f64 = 10_000.0;

/// A smaller angle, in radians, is taken as none: its square would underflow.
pub(crate) const LEAST_ANGLE: f64 = 1e-140;

/// The default tolerance of a sweep, as a share of the diagonal of the smaller body's box.
pub(crate) const SWEEP_TOLERANCE: f64 = 1e-6;

/// Rounding may raise the default tolerance to this share of the larger body's diagonal. Beyond it an
/// answer would mislead, so the caller must choose.
pub(crate) const COARSEST_TOLERANCE: f64 = 1e-3;

/// How far rounding may move a gap between two swept bodies, as a share of their coordinates and
/// travel, times one plus the angles turned. Posing, placing and a step cost under 100 units (2⁻⁵³).
pub(crate) const SWEEP_DRIFT: f64 = 64.0 * f64::EPSILON;

/// A sweep takes fresh poses once the bend of the paths has grown two boxes by this share of the smaller.
pub(crate) const WINDOW_SLACK: f32 = 0.06;

/// A grid's cell is wider than its largest box by this share, which covers the rounding of a position.
pub(crate) const CELL_SLACK: f64 = 1.0 / 1024.0;

/// A box counts as at least this share of its largest coordinate in size: 2⁻⁴⁰. Its position, in cells,
/// is then right to within 2⁻¹³.
pub(crate) const LEAST_CELL: f64 = 1.0 / (1u64 << 40) as f64;

/// What a voxel is grown by before it is tested against a face, in voxels.
pub(crate) const VOXEL_PADDING: f64 = 1e-6;

/// A sphere only touches another body if it is within this share of its radius of doing so. Of two
/// spheres, the smaller counts.
pub const TOUCHING_DEPTH: f64 = 1e-9;

/// How far rounding may leave a pushed sphere from where it should be, as a share of the coordinates.
pub(crate) const PUSH_ROUNDING: f64 = 4.0 * f64::EPSILON;

/// A ball that would never get deeper than this share of its radius only grazes, and is not turned.
pub(crate) const GRAZING_DEPTH: f64 = 1e-11;

/// The least speed at which balls part, as a share of √(deceleration × radius). Balls that their
/// slowing presses together then hop about 10⁻⁵ radii apart.
pub(crate) const PARTING_SPEED: f64 = 1e-2;

/// A ball is jammed after this many contacts within [`JAM_REACH`] of one place.
pub(crate) const JAM_CONTACTS: u32 = 10_000;

/// As a share of the ball's radius.
pub(crate) const JAM_REACH: f64 = 1e-2;

/// A forecast gives up after this many steps. Each covers the gap between the bodies at their top speed.
pub(crate) const FORECAST_STEPS: usize = 1 << 22;

/// A closed part whose volume is below this share of its area to the power 3/2 is flat.
pub(crate) const FLAT_VOLUME: f64 = 1e-12;

/// An open part is a sheet if its caps would add more than this share to its area. A hemisphere
/// is on the line.
pub(crate) const SHEET_CAP_AREA: f64 = 0.5;

/// The worst gap is at most this share too large.
pub(crate) const GAP_PRECISION: f64 = 1e-4;

/// The worst protrusion is too large by at most this share of itself, or by
/// [`PROTRUSION_FLOOR`].
pub(crate) const PROTRUSION_PRECISION: f64 = 1e-2;

/// The finest resolution of the worst protrusion, as a share of the mesh's diagonal.
pub(crate) const PROTRUSION_FLOOR: f64 = 1e-4;

/// How far the length of a pose's quaternion may be from 1. One typed with two digits passes; angles
/// put in its place seldom do.
pub(crate) const QUATERNION_SLACK: f64 = 0.05;

/// How far an entry of a pose's matrix may be from that of a rigid one. Four decimals pass; a scale of
/// a tenth of a percent does not.
pub(crate) const MATRIX_SLACK: f64 = 4e-4;

/// How far rounding may move a vertex that is placed, and then taken into another body's frame, as a
/// share of the largest coordinate or translation. Each way costs under 40 units of rounding (2⁻⁵³),
/// those of the matrix included.
pub(crate) const PLACING_DRIFT: f64 = 64.0 * f64::EPSILON;

/// The error of the gap between two oriented boxes in `f32`, as a share of the sum of the two meshes'
/// radii and the distance between their middles. The worst axis, a cross product, gathers about 100
/// units of rounding (2⁻²⁴).
pub(crate) const BOX_GAP_ERROR: f64 = 80.0 * f32::EPSILON as f64;

/// The gap that a separation leaves, as a share of the sum of the two meshes' radii. It outlasts the
/// rounding of any other program that places the bodies.
pub(crate) const SEPARATION_MARGIN: f64 = 1e-9;

/// Far from the origin that gap grows with the rounding. Beyond this share, separation is refused.
pub(crate) const COARSEST_MARGIN: f64 = 1e-2;

/// Open meshes only touch if nothing crosses strictly, and a move of this many such gaps frees them.
pub(crate) const TOUCHING_MARGINS: f64 = 8.0;

/// A point of an intersection curve is right to within this share of the edge that it lies on.
pub(crate) const CROSSING_PRECISION: f64 = 1e-13;

/// An overlap's volume may be rounding alone below this share of the sizes of the cones that it sums.
pub(crate) const VOLUME_ROUNDING: f64 = 16.0 * f64::EPSILON;

/// Loops cancel if their summed normal is below this share of their squared sizes.
pub(crate) const CANCELLED_NORMAL: f64 = 1e-10;

/// parry's gap between two boxes decides if it is beyond this share of their size. It skips the cross
/// products of nearly parallel edges, whose rounding grows as they shrink.
pub(crate) const CUBOID_GAP: f64 = 1e-6;

/// A link's spheres are moved into another link's frame to within this share of their size and place.
pub(crate) const FRAME_DRIFT: f64 = 1e-12;

/// A face has no trusted normal if the sine of its first angle is below this. Any other unit normal is
/// right to within 1e-7.
pub(crate) const SLIVER_SINE: f64 = 1e-8;

/// A face faces a direction if their cosine is above this, which is well clear of the normal's error.
pub(crate) const FACING_MARGIN: f64 = 1e-6;

/// The error of a corner's height in `f32`, along an axis whose magnitudes sum to 1, as a share of its
/// face's largest coordinate. The corner, the product and the slab's ends cost under 10 units (2⁻²⁴).
pub(crate) const SLAB_ERROR: f32 = 8.0 * f32::EPSILON;

/// A point of a cloth's intersection curve is right to within this share of the edge that it lies on.
pub(crate) const CURVE_PRECISION: f64 = 1e-10;

/// In a safe step, features keep this share of their distance if that is less than the thickness. One
/// rule for both sides of the thickness leaves a pair just outside it room to move.
pub(crate) const KEPT_GAP: f64 = 0.9;

/// In a safe step, features whose distance is below this share of their largest coordinate come no
/// closer. It is thousands of times the rounding of a step.
pub(crate) const LEAST_GAP: f64 = 1e-12;
