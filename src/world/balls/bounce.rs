//! The impulse at a contact, by Newton's law of restitution.

use crate::Vector;

/// The velocities after a contact whose unit `normal` points to the first body. A wall has an infinite mass.
///
/// The bodies separate at `restitution` times the speed at which they met, but at least at `least_speed`. If
/// that would add kinetic energy, both velocities are scaled by √(before / after), and so still separate.
pub(super) fn bounce(
    before: [Vector; 2],
    masses: [f64; 2],
    normal: &Vector,
    restitution: f64,
    least_speed: f64,
) -> [Vector; 2] {
    let closing = (before[1] - before[0]).dot(normal);
    let separating = (restitution * closing).max(least_speed);
    let impulse = normal * ((closing + separating).max(0.0) / (1.0 / masses[0] + 1.0 / masses[1]));
    let after = [before[0] + impulse / masses[0], before[1] - impulse / masses[1]];
    if separating <= closing {
        return after;
    }
    let energy = |velocities: &[Vector; 2]| -> f64 {
        let moving = velocities.iter().zip(masses).filter(|(_, mass)| mass.is_finite());
        moving.map(|(velocity, mass)| mass * velocity.norm_squared()).sum()
    };
    let factor = (energy(&before) / energy(&after)).sqrt().min(1.0);
    after.map(|velocity| velocity * factor)
}
