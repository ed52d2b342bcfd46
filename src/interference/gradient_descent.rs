//! Gradient descent on the overlap's volume, whose gradient is minus the loop normal.
//!
//! This finds free places that are too narrow for any probe, such as a peg's in its hole.

use super::curves::Intersection;
use super::obstacle::CSpaceObstacle;
use super::segments::segments;
use super::volume::OverlapVolume;
use crate::Vector;
use crate::mesh::Posed;

/// Each step takes a fraction of the remaining depth, so this reaches clearances far below the depth.
const STEPS: usize = 24;

/// A volume grows with at most the cube of the depth, so the way out is within this many steps.
const LOOK_AHEAD: f64 = 3.0;

/// A free translation, unless the path strays beyond `limit`. `start` is the intersection before any move.
pub(super) fn descend(
    obstacle: &CSpaceObstacle,
    [a, b]: [&Posed; 2],
    start: &Intersection,
    limit: f64,
) -> Option<Vector> {
    let (mut at, mut volume, mut normal) = (Vector::zeros(), start.overlap_volume?, start.loop_normal);
    for _ in 0..STEPS {
        // Polyak's step: to where the volume would vanish if it kept its slope.
        let (direction, step) = (normal.try_normalize(0.0)?, volume / normal.norm());
        let free = obstacle.exit(&at, &direction, (LOOK_AHEAD * step).min(limit) + 4.0 * obstacle.margin);
        at += direction * step;
        if free.is_some() || at.norm() > limit {
            return free;
        }
        let bodies = [&a.shifted(&at), b];
        let segments = segments(bodies);
        volume = OverlapVolume::new(bodies, &segments)?.volume;
        normal = Intersection::new(bodies, &segments, None).loop_normal;
    }
    None
}
