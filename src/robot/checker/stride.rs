//! The motion of one body against another during a window of time, as a tangent and a bound on the bend from it.
//!
//! The bounds are those of a [product of screws](crate::motion::product), for the ball around the moving body. A
//! point whose acceleration is at most a stays within a h² / 2 of its tangent for a time h either way.

use super::assembly::{Assembly, Frame};
use crate::bvh::oriented::Displacement;
use crate::motion::product::MotionBounds;

/// How one body moves against another during a window.
pub(super) struct Stride {
    pub bodies: [usize; 2],
    pub displacement: Displacement,
    pub bounds: MotionBounds,
    /// No point gets farther from its tangent.
    pub bend: f64,
}

impl Stride {
    /// For the window that reaches `half` before and after the time of the `frames`.
    #[inline]
    pub fn new(assembly: &Assembly, bodies @ [a, b]: [usize; 2], frames: &[Frame], half: f64) -> Self {
        let (moving, other, radius) = (&frames[a], &frames[b], assembly.group(a).sphere.radius);
        let mut bounds = MotionBounds::default();
        assembly.skeleton.walk(
            bodies,
            #[inline(always)]
            |body, _| {
                let Frame { pose, joint, .. } = &frames[body];
                // Only the joints that come before it carry a point away from a joint's axis.
                let off_axis = joint.turn.cross(&(moving.center.coords - pose.translation())).norm();
                let speed = joint.slide + off_axis + joint.angle * (radius + bounds.speed * half);
                bounds.add(joint.angle, speed, &joint.rate);
            },
        );
        let carried = other.velocity + other.spin.cross(&(moving.center - other.center));
        let (shift, turn) = ((moving.velocity - carried) * half, (moving.spin - other.spin) * half);
        let displacement = Displacement { anchor: moving.center, shift, turn };
        Self { bodies, displacement, bounds, bend: 0.5 * bounds.acceleration * half * half }
    }

    /// Whether the bodies' bounding spheres stay more than `margin` apart along the tangent.
    #[inline]
    pub fn parts_spheres(&self, assembly: &Assembly, frames: &[Frame], margin: f64) -> bool {
        let ([a, b], shift) = (self.bodies, self.displacement.shift);
        let reach = assembly.group(a).sphere.radius + assembly.group(b).sphere.radius + margin;
        let between = frames[a].center - frames[b].center;
        let nearest = (between.dot(&shift) / (shift.norm_squared() + f64::MIN_POSITIVE)).clamp(-1.0, 1.0);
        (between - shift * nearest).norm_squared() > reach * reach
    }
}
