//! The next contact of two bodies in a hierarchy of frames.

use std::cell::Cell;
use std::ops::{Range, RangeInclusive};

use serde::Serialize;

use super::Shape;
use crate::continuous::Span;
use crate::continuous::advancement::{Margins, SweepOptions};
use crate::continuous::entry::first_entry;
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::motion::product::{Chain, ScrewProduct};
use crate::motion::{Frame, FrameTree};
use crate::{Mesh, Pose, Result, Sphere};

/// A forecast gives up once it has placed the bodies this many times.
const FORECAST_STEPS: usize = 1 << 22;

/// It looks at its count of steps each time that the screws have turned by this many radians in all.
const STRETCH: f64 = 2.0;

/// How a [`forecast`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Forecast {
    /// The shapes stay apart.
    Apart,
    /// They meet.
    #[non_exhaustive]
    Contact {
        /// Never late. The shapes are within the tolerance of the clearance then.
        time: f64,
        /// The tolerance that was used: the one given, or the default, which rounding may raise.
        tolerance: f64,
    },
    /// A long, close pass took about four million steps. Another call can go on from here.
    #[non_exhaustive]
    Unfinished {
        /// The shapes are apart before this.
        time: f64,
    },
}

/// When, within `times`, two shapes first meet. Each is fixed in its frame.
///
/// It keeps the promise of [`sweep`](crate::continuous::sweep), also for a mesh that enters another by a hole.
/// A sphere meets the caps over such holes. Nested screws make a product of screws, which the same sweep
/// follows. Only the screws between the two frames count.
#[doc(alias = "time_of_impact", alias = "conservative_advancement")]
pub fn forecast(
    frames: &FrameTree,
    bodies: [(Frame, Shape<'_>); 2],
    times: RangeInclusive<f64>,
    options: &SweepOptions,
) -> Result<Forecast> {
    options.check()?;
    bodies.iter().try_for_each(|(_, shape)| shape.check())?;
    let times = *times.start()..*times.end();
    let latest = times.start.abs().max(times.end.abs());
    ensure!(
        times.start <= times.end && latest <= MAX_COORDINATE,
        "the times must be in order and within ±{MAX_COORDINATE:e}, not from {:?} to {:?}",
        times.start,
        times.end
    );
    let [(frame_a, a), (frame_b, b)] = bodies;
    let base = frames.common_ancestor(frame_a, frame_b)?;
    let [(speed_a, reach_a), (speed_b, reach_b)] = bodies.map(|(frame, shape)| {
        frames.speed_and_reach(frame, base, Sphere::new(shape.center(), shape.radius()), &times)
    });
    let speed = speed_a + speed_b;
    let (pieces, placed) = ([a, b].map(Piece::new), |frame, piece: &Piece| (frame, piece.pose));
    let screws = frames.product([placed(frame_a, &pieces[0]), placed(frame_b, &pieces[1])], base);
    // The rounding of a gap allows for two screws of each body.
    let magnitude = (reach_a + reach_b + speed * latest) * (screws.factors() as f64 / 4.0).max(1.0);
    let margins = Margins::new(options, magnitude, [a, b].map(|shape| 2.0 * shape.radius()))?;
    let tolerance = margins.tolerance;
    let (motion, mut time) = (Counted { screws: &screws, steps: Cell::new(0) }, times.start);
    if a.meets(&b.placed(&frames.pose_in(frame_a, frame_b, time)?), 0.0) {
        return Ok(Forecast::Contact { time, tolerance });
    }
    let centers = pieces.map(|piece| piece.mesh.bounds().center());
    while motion.steps.get() < FORECAST_STEPS {
        // However fast the bodies spin, their bounding spheres come no nearer than their speed allows.
        let center = Chain::of(&motion, time, 0.0, Sphere::new(centers[0], 0.0)).ball.center;
        let gap = (center - centers[1]).norm() - a.radius() - b.radius() - margins.contact();
        let stretch = STRETCH / screws.angular_speed();
        let end = (time + stretch.max(gap / speed)).max(time.next_up()).min(times.end);
        let is_remote = gap > speed * (end - time) - margins.rounding && gap > 0.0;
        if !is_remote && let Some(time) = first_contact(&motion, &pieces, time..end, &margins) {
            return Ok(Forecast::Contact { time, tolerance });
        } else if end == times.end {
            return Ok(Forecast::Apart);
        }
        time = end;
    }
    Ok(Forecast::Unfinished { time })
}

/// A shape as a mesh in its frame. A sphere is its centre, with the radius as a clearance.
#[derive(Clone, Copy)]
struct Piece<'a> {
    mesh: &'a Mesh,
    pose: Pose,
    radius: Option<f64>,
}

impl<'a> Piece<'a> {
    fn new(shape: Shape<'a>) -> Self {
        match shape {
            Shape::Mesh(posed) => Self { mesh: posed.mesh, pose: posed.pose, radius: None },
            Shape::Sphere(Sphere { center, radius }) => Self {
                mesh: Mesh::origin(),
                pose: Pose::identity().shifted(&center.coords),
                radius: Some(radius),
            },
        }
    }
}

/// The time of impact of two shapes that do not meet at the start of `times`.
fn first_contact(motion: &Counted, [a, b]: &[Piece; 2], times: Range<f64>, margins: &Margins) -> Option<f64> {
    let (span, meshes) = (Span::of_product(motion, times.clone()), [a.mesh, b.mesh]);
    let margins = margins.widened(a.radius.unwrap_or(0.0) + b.radius.unwrap_or(0.0));
    let first = span.time_of_impact(meshes, times.clone(), &margins);
    let before = times.start..first.unwrap_or(times.end);
    let on_caps =
        |meshes: [Option<&Mesh>; 2]| span.time_of_impact([meshes[0]?, meshes[1]?], before.clone(), &margins);
    let by_a_hole = match (a.radius, b.radius) {
        (None, None) => first_entry(&span, meshes, before.clone(), &margins).map(|entry| entry.time),
        (None, Some(_)) => on_caps([a.mesh.solid().cap_mesh(), Some(b.mesh)]),
        (Some(_), _) => on_caps([Some(a.mesh), b.mesh.solid().cap_mesh()]),
    };
    by_a_hole.or(first)
}

/// A product that counts how often it is evaluated.
struct Counted<'a> {
    screws: &'a dyn ScrewProduct,
    steps: Cell<usize>,
}

impl ScrewProduct for Counted<'_> {
    fn follow(&self, time: f64, chain: &mut Chain) {
        self.steps.update(|steps| steps + 1);
        self.screws.follow(time, chain);
    }

    fn angular_speed(&self) -> f64 {
        self.screws.angular_speed()
    }
}
