//! The translation that ends an overlap.

use std::cell::{Cell, LazyCell};

use serde::{Deserialize, Serialize};

use super::curves::{Intersection, vector_area};
use super::gradient_descent::descend;
use super::lower_bound::lower_bound;
use super::obstacle::CSpaceObstacle;
use super::proof::{DepthBounds, narrow};
use super::search::DepthSearch;
use super::segments::segments;
use super::volume::OverlapVolume;
use crate::error::ensure;
use crate::geometry::unit;
use crate::mesh::Posed;
use crate::proximity::collide;
use crate::{Aabb, Result, Vector};

/// Loops cancel if their summed normal is below this fraction of their squared sizes.
const CANCELLED_NORMAL: f64 = 1e-10;

/// How many of the largest curves give a start of their own.
const CURVE_STARTS: usize = 4;

/// With an optimality gap above this, a narrow way out may have been missed.
const WIDE_GAP: f64 = 0.35;

const MAX_PROBES: usize = 1_000_000;
const MAX_BUDGET: usize = 1_000_000_000;
const MIN_GAP: f64 = 1e-6;

/// How [`separate`] searches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SeparateOptions {
    /// Move A this way only, as far as the first place where it is free. Its length does not matter.
    pub direction: Option<Vector>,
    /// In how many directions, at most, to look for a shorter way out than the loops suggest.
    pub probes: usize,
    /// Go on until the vector is proven to be at most 1 + `gap` times as long as the shortest.
    pub gap: Option<f64>,
    /// The most steps that this proof may take. A step is about a microsecond of work.
    pub budget: usize,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for SeparateOptions {
    fn default() -> Self {
        Self { direction: None, probes: 2048, gap: None, budget: 1_000_000, _rest_default: () }
    }
}

impl SeparateOptions {
    /// Refuses what [`separate`] would for any bodies.
    pub fn check(&self) -> Result<()> {
        let is_usable = |direction: Vector| unit(&direction).is_some();
        ensure!(self.direction.is_none_or(is_usable), "the direction must be finite, and not zero");
        ensure!(
            self.probes <= MAX_PROBES,
            "the probes must number at most {MAX_PROBES}, not {}",
            self.probes
        );
        if let Some(gap) = self.gap {
            ensure!(
                (MIN_GAP..=1.0).contains(&gap),
                "the gap must be a fraction from {MIN_GAP:e} to 1, not {gap:?}"
            );
            ensure!(
                self.direction.is_none(),
                "a gap compares moves in all directions, so it cannot go with a direction"
            );
        }
        ensure!(
            self.budget <= MAX_BUDGET,
            "the budget must be at most {MAX_BUDGET} steps, not {}",
            self.budget
        );
        Ok(())
    }
}

/// How to part two bodies.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Separation {
    /// Whether they touch or overlap before the move.
    pub colliding: bool,
    /// The translation of A that ends the overlap: zero if the bodies are apart or only touch, and
    /// otherwise checked to leave them strictly apart. It is a local optimum: a shorter one may exist.
    #[doc(alias("penetration_depth", "minimum_translation_vector"))]
    pub vector: Vector,
    /// No translation shorter than this parts the bodies.
    pub lower_bound: f64,
    /// If a gap was asked for: whether `vector` is at most 1 + gap times as long as `lower_bound`. If not, the
    /// proof ran out of work or met its rounding, and both still hold what they promise.
    pub proven: Option<bool>,
    /// The plain answer: the move along `loop_normal` to the first free place, checked likewise. `None`
    /// if `vector` is zero, or if there are no loops or they cancel.
    pub loop_vector: Option<Vector>,
    /// The curves and the volume before the move.
    #[serde(flatten)]
    pub intersection: Intersection,
    /// How often the exact query refused a vector, which was then lengthened. Tests hold it to 0.
    #[doc(hidden)]
    #[serde(skip)]
    pub retries: u32,
}

/// A short translation of `a` after which it does not [`collide()`] with `b`.
///
/// It fails for options that [`SeparateOptions::check`] refuses, and for bodies that collide over about
/// 10¹⁰ times their size from the origin.
///
/// ```
/// use osculate::interference::{SeparateOptions, separate};
/// use osculate::{Pose, proximity::collide, shapes};
///
/// let (knot, gear, pose) = (shapes::builtin("knot")?, shapes::builtin("gear")?, Pose::identity());
/// let found = separate(knot.at(pose), gear.at(pose), &SeparateOptions::default())?;
/// assert!(found.colliding && !collide(knot.at(pose.translated(&found.vector)?), gear.at(pose)));
/// # Ok::<(), osculate::Error>(())
/// ```
#[doc(alias("penetration_depth", "minkowski_difference"))]
pub fn separate(a: Posed<'_>, b: Posed<'_>, options: &SeparateOptions) -> Result<Separation> {
    options.check()?;
    let found = search(a, b, options)?;
    let proven = options.gap.map(|gap| found.vector.norm() <= (1.0 + gap) * found.lower_bound);
    Ok(Separation { proven, ..found })
}

fn search(a: Posed<'_>, b: Posed<'_>, options: &SeparateOptions) -> Result<Separation> {
    let bodies = [&a, &b];
    if !collide(a, b) {
        return Ok(Separation { intersection: Intersection::empty(bodies), ..Separation::default() });
    }
    let obstacle = CSpaceObstacle::new(&a, &b);
    obstacle.check()?;
    let segments = segments(bodies);
    let overlap = OverlapVolume::new(bodies, &segments);
    let mut intersection = Intersection::new(bodies, &segments, overlap.as_ref());
    let may_only_touch =
        !segments.iter().any(|segment| segment.is_strict(bodies)) && a.intersecting_faces(&b).is_some();
    let shares_no_volume = may_only_touch && overlap.as_ref().is_none_or(OverlapVolume::is_empty);
    if shares_no_volume && overlap.is_some() {
        intersection.overlap_volume = Some(0.0);
        if !bodies.iter().any(|body| body.mesh.solid().has_sheets()) {
            return Ok(Separation { colliding: true, intersection, ..Separation::default() });
        }
    }

    let retries = Cell::new(0);
    let exit = |direction: Vector| {
        let free = obstacle.exit(&Vector::zeros(), &direction, f64::INFINITY);
        checked(&obstacle, bodies, &retries, free.unwrap_or(direction * obstacle.size))
    };
    let (loop_vector, directed) =
        (loop_direction(&intersection).map(exit), options.direction.as_ref().and_then(unit).map(exit));
    let start =
        (directed.or(loop_vector)).unwrap_or_else(|| exit(unit(&a.spacing(&b).0).unwrap_or_else(Vector::x)));
    let bound = lower_bound(bodies, &segments, &intersection, overlap.as_ref(), start.norm() / 4.0);
    let lower_bound = (bound - 8.0 * (a.drift() + b.drift())).max(0.0);
    let shortest = LazyCell::new(|| {
        let mut search = DepthSearch::new(&obstacle, start, lower_bound);
        curve_directions(&intersection).for_each(|direction| search.try_direction(&direction));
        if search.relative_gap() > WIDE_GAP
            && let Some(free) = descend(&obstacle, bodies, &intersection, search.reach())
        {
            search.slide_from(free);
        }
        search.probe(options.probes);
        checked(&obstacle, bodies, &retries, search.finish())
    });
    // A sheet has no volume to tell touching from crossing, but a touch ends with the least of moves.
    if shares_no_volume && lower_bound == 0.0 && shortest.norm() <= obstacle.touching_depth() {
        return Ok(Separation {
            colliding: true,
            intersection,
            retries: retries.get(),
            ..Separation::default()
        });
    }
    let mut bounds = DepthBounds { vector: directed.unwrap_or_else(|| *shortest), lower: lower_bound };
    if let Some(gap) = options.gap {
        bounds = narrow(&obstacle, bounds, gap, options.budget);
        bounds.vector = checked(&obstacle, bodies, &retries, bounds.vector);
    }
    let (DepthBounds { vector, lower: lower_bound }, retries) = (bounds, retries.get());
    Ok(Separation { colliding: true, vector, lower_bound, proven: None, loop_vector, intersection, retries })
}

/// `vector` if the exact query finds the bodies apart there, or else a longer one. The margin is meant to
/// make that needless, so each try is counted in `retries`.
fn checked(
    obstacle: &CSpaceObstacle,
    [a, b]: [&Posed; 2],
    retries: &Cell<u32>,
    mut vector: Vector,
) -> Vector {
    let mut step = unit(&vector).unwrap_or_else(Vector::x) * obstacle.margin;
    while collide(a.shifted(&vector), *b) {
        vector += step;
        step *= 2.0;
        retries.update(|count| count + 1);
    }
    // Adding zero turns -0 into 0.
    vector.add_scalar(0.0)
}

fn loop_direction(curves: &Intersection) -> Option<Vector> {
    let area = |points: &Vec<_>| Aabb::around(points.iter().copied()).extents().norm_squared();
    let noise = CANCELLED_NORMAL * curves.loops.iter().map(area).sum::<f64>();
    unit(&curves.loop_normal).filter(|_| curves.loop_normal.norm() > noise)
}

fn curve_directions(curves: &Intersection) -> impl Iterator<Item = Vector> {
    let mut normals = curves.loop_normals.clone();
    normals.extend(curves.open_curves.iter().map(|points| vector_area(points)));
    normals.sort_by(|a, b| b.norm_squared().total_cmp(&a.norm_squared()));
    normals.into_iter().take(CURVE_STARTS).filter_map(|normal| unit(&normal))
}
