//! Places that the spheres should keep out of. Reaching into one costs as if more surface were exposed.

use crate::Sphere;
use crate::geometry::power::Exposure;
use crate::pack::fit::Subject;

/// The cost sets in smoothly, from this far outside an obstacle, in the [`Subject`]'s frame.
const SOFTNESS: f64 = 0.004;

/// A ball that the union should stay out of. Cover comes first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Obstacle {
    pub ball: Sphere,
    /// The volume that a unit of depth into the ball counts as.
    pub area: f64,
}

pub(super) fn to_local(subject: &Subject<'_>, obstacles: &[Obstacle]) -> Vec<Obstacle> {
    let local = |obstacle: &Obstacle| Obstacle {
        ball: subject.to_local(&obstacle.ball),
        area: obstacle.area / (subject.unit * subject.unit),
    };
    obstacles.iter().map(local).collect()
}

/// For each obstacle in reach: the sphere that is deepest in it, the cost, and the cost's gradient.
pub(super) fn intrusions<'a>(
    obstacles: &'a [Obstacle],
    spheres: &'a [Sphere],
) -> impl Iterator<Item = (usize, f64, Exposure)> + 'a {
    obstacles.iter().filter_map(|Obstacle { ball, area }| {
        let (mut deepest, mut depth) = (None, 0.0);
        for (index, sphere) in spheres.iter().enumerate() {
            let (reach, squared) =
                (sphere.radius + ball.radius + SOFTNESS, (ball.center - sphere.center).norm_squared());
            if reach > depth && squared < (reach - depth) * (reach - depth) {
                (deepest, depth) = (Some(index), reach - squared.sqrt());
            }
        }
        let (index, ramp) = (deepest?, (depth / (2.0 * SOFTNESS)).min(1.0));
        let normal = (ball.center - spheres[index].center).try_normalize(0.0).unwrap_or_default();
        let gradient = Exposure { area: area * ramp, vector_area: normal * (area * ramp) };
        Some((index, area * ramp * (depth - ramp * SOFTNESS), gradient))
    })
}
