//! Vertices, edges and triangles under screws.

use super::course::{Course, Margins, SweepOptions};
use super::span::{Approach, Span};
use crate::continuous::{FeatureHit, FeaturePair};
use crate::error::ensure;
use crate::geometry::nearest::{on_triangles, span as heights};
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::motion::{Motion, Screw};
use crate::{Aabb, Point, Pose, Result, Vector};

impl FeaturePair {
    /// The first contact while the first feature follows `screw` and the second, which is the frame of
    /// reference, stays still. `corners` are at time 0.
    ///
    /// Never late: the features keep the clearance before the returned time, and are within the
    /// tolerance of it at that time. A pass within the tolerance may be reported either way.
    pub fn screw(
        self,
        corners: &[Point; 4],
        screw: &Screw,
        options: &SweepOptions,
    ) -> Result<Option<FeatureHit>> {
        check_corners(corners)?;
        let motions = [Motion::screw(Pose::identity(), *screw), Motion::still(Pose::identity())];
        let (first, second) = corners.split_at(self.first_count());
        let bounds = [first, second].map(|feature| Aabb::around(feature.iter().copied()));
        let course = Course::new(motions.each_ref(), bounds, options)?;
        let time =
            course.spans().find_map(|span| self.approach(&span, corners, 0, (0.0, 1.0), &course.margins));
        Ok(time.map(|time| {
            let pose = motions[0].pose_at(time);
            let mut placed = *corners;
            placed[..first.len()].iter_mut().for_each(|corner| *corner = pose.place(corner));
            let nearest = self.nearest(&placed);
            let weights = self.weights(&nearest);
            let point = self.points(&placed, &weights)[1];
            // Features that start in contact came from no side: face the motion.
            let is_behind = nearest.gap <= course.margins.floor - options.clearance
                && nearest.axis.dot(&screw.velocity_at(&point)) > 0.0;
            let normal = if is_behind { -nearest.axis } else { nearest.axis };
            FeatureHit { time, weights, point, normal: normal + Vector::zeros() }
        }))
    }

    /// `corners` are in their bodies' frames, and the first feature belongs to the body `side`.
    pub(super) fn approach(
        self,
        span: &Span,
        &[p, q, r, s]: &[Point; 4],
        side: usize,
        (from, until): (f64, f64),
        margins: &Margins,
    ) -> Option<f64> {
        let start = (from, span.poses(from));
        let nearest = |corners: [Point; 4], sign: f64| {
            let nearest = self.nearest(&corners);
            (nearest.distance, nearest.axis * sign)
        };
        let approach = match (self, side) {
            (Self::EdgeEdge, _) => span.approach((&[p, q], &[r, s]), start, until, margins, |a, b| {
                nearest([a[0], a[1], b[0], b[1]], 1.0)
            }),
            (Self::VertexFace, 0) => span.approach((&[p], &[q, r, s]), start, until, margins, |a, b| {
                nearest([a[0], b[0], b[1], b[2]], 1.0)
            }),
            (Self::VertexFace, _) => span.approach((&[q, r, s], &[p]), start, until, margins, |a, b| {
                nearest([b[0], a[0], a[1], a[2]], -1.0)
            }),
        };
        approach.time()
    }
}

pub(super) fn check_corners(corners: &[Point]) -> Result<()> {
    let holds = corners.iter().flat_map(|corner| corner.iter()).all(|c| c.abs() <= MAX_COORDINATE);
    ensure!(holds, "a point has a coordinate that is not a number within ±{MAX_COORDINATE:e}");
    Ok(())
}

/// One of the fifteen ways in which two triangles can first meet.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub pair: FeaturePair,
    /// The body of the first feature.
    pub side: usize,
    /// The four corners: 0 to 2 are A's, and 3 to 5 are B's.
    pub corners: [usize; 4],
}

impl Meeting {
    pub fn all() -> impl Iterator<Item = Self> {
        let vertices = (0..6).map(|vertex| {
            let face = if vertex < 3 { 3 } else { 0 };
            Self {
                pair: FeaturePair::VertexFace,
                side: vertex / 3,
                corners: [vertex, face, face + 1, face + 2],
            }
        });
        vertices.chain((0..9).map(|k| {
            let (i, j) = (k / 3, k % 3);
            Self { pair: FeaturePair::EdgeEdge, side: 0, corners: [i, (i + 1) % 3, 3 + j, 3 + (j + 1) % 3] }
        }))
    }

    pub fn pick(&self, triangles: &[[Point; 3]; 2]) -> [Point; 4] {
        self.corners.map(|corner| triangles[corner / 3][corner % 3])
    }
}

/// The first time that two triangles are near, given in their bodies' frames and apart at the start.
pub(super) fn triangles(
    span: &Span,
    triangles: &[[Point; 3]; 2],
    start: (f64, [Pose; 2]),
    until: f64,
    margins: &Margins,
) -> Option<f64> {
    let nearest = |first: &[Point; 3], second: &[Point; 3]| {
        let [p, q] = on_triangles(first, second, f64::INFINITY).unwrap_or([first[0], second[0]]);
        let distance = (p - q).norm();
        let axis = (p - q) / distance;
        // An axis that rounding has spoilt would crawl. A zero one stalls at once.
        let gap = heights(first, &q, &axis)[0] - heights(second, &q, &axis)[1];
        (distance, if gap - margins.aim > 0.5 * (distance - margins.aim) { axis } else { Vector::zeros() })
    };
    match span.approach((&triangles[0], &triangles[1]), start, until, margins, nearest) {
        Approach::Stalled(from) => Meeting::all().fold(None, |first, meeting| {
            let times = (from, first.unwrap_or(until));
            meeting.pair.approach(span, &meeting.pick(triangles), meeting.side, times, margins).or(first)
        }),
        approach => approach.time(),
    }
}
