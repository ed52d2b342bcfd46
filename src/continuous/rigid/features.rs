//! A vertex and a face, or two edges, under one screw.

use super::span::{margins, spans};
use crate::continuous::{FeatureHit, FeaturePair, SweepOptions};
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::motion::{Motion, Screw};
use crate::{Aabb, Point, Pose, Result};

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
        let motions = [&Motion::screw(Pose::identity(), *screw), &Motion::still(Pose::identity())];
        let (first, second) = corners.split_at(self.first_count());
        let margins =
            margins(motions, [first, second].map(|feature| Aabb::around(feature.iter().copied())), options)?;
        let &[p, q, r, s] = corners;
        let time = spans(motions, &margins).find_map(|span| match self {
            Self::VertexFace => span.features_meet((&[p], &[q, r, s]), span.times(), &margins),
            Self::EdgeEdge => span.features_meet((&[p, q], &[r, s]), span.times(), &margins),
        });
        Ok(time.map(|time| {
            let (pose, mut placed) = (motions[0].pose_at(time), *corners);
            placed[..first.len()].iter_mut().for_each(|corner| *corner = pose.place(corner));
            let witness = self.witness(&placed);
            // Features that start in contact came from no side, so the normal opposes the motion.
            let is_behind = witness.gap <= margins.rounding
                && witness.normal.dot(&screw.velocity_at(&witness.points[1])) > 0.0;
            let normal = if is_behind { -witness.normal } else { witness.normal };
            FeatureHit { tolerance: Some(margins.tolerance), ..self.hit(&placed, time, &witness, normal) }
        }))
    }
}

pub(super) fn check_corners(corners: &[Point]) -> Result<()> {
    let holds = corners.iter().flat_map(|corner| corner.iter()).all(|c| c.abs() <= MAX_COORDINATE);
    ensure!(holds, "a point has a coordinate that is not a number within ±{MAX_COORDINATE:e}");
    Ok(())
}
