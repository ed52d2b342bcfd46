//! A penalty for entering given balls, which is added to the objective. Cover remains a hard constraint.

use crate::Sphere;
use crate::geometry::power::ExposedSurface;
use crate::pack::fit::NormalizedMesh;

/// The penalty is a smoothed hinge: quadratic from this far outside a ball to this far inside, and then
/// linear. The length is in the [`NormalizedMesh`]'s frame.
const SOFTNESS: f64 = 0.004;

/// A ball that the union should stay out of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct KeepOut {
    pub ball: Sphere,
    /// The penalty per unit of penetration depth. The objective is a volume, so this is an area.
    pub area: f64,
}

/// The balls in the [`NormalizedMesh`]'s frame, with `factor` times the penalty.
pub(super) fn to_local(normalized: &NormalizedMesh<'_>, keep_outs: &[KeepOut], factor: f64) -> Vec<KeepOut> {
    let local = |keep_out: &KeepOut| KeepOut {
        ball: normalized.frame.to_local(&keep_out.ball),
        area: factor * keep_out.area / (normalized.frame.unit * normalized.frame.unit),
    };
    keep_outs.iter().map(local).collect()
}

/// For each ball that is entered: the sphere that penetrates it deepest, the penalty, and its gradient.
pub(super) fn penalties<'a>(
    keep_outs: &'a [KeepOut],
    spheres: &'a [Sphere],
) -> impl Iterator<Item = (usize, f64, ExposedSurface)> + 'a {
    keep_outs.iter().filter_map(|KeepOut { ball, area }| {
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
        let gradient = ExposedSurface { area: area * ramp, vector_area: normal * (area * ramp) };
        Some((index, area * ramp * (depth - ramp * SOFTNESS), gradient))
    })
}
