//! The centroid and the inertia tensor of a region, from its moments.

use nalgebra::{Matrix3, Matrix4, Vector4};
use serde::{Deserialize, Serialize};

use crate::statistics::{REPLICATES, mean_and_half_width};
use crate::{Point, Vector};

/// Where a body of density 1 has its mass. Multiply the inertia by the true density.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MassProperties {
    /// The centre of mass.
    #[doc(alias = "center_of_mass")]
    pub centroid: Point,
    /// The inertia tensor about the centroid, in the mesh's axes: the integral of |r|² I - r rᵀ.
    pub inertia: [[f64; 3]; 3],
    /// Half the width of the widest 95% interval of a coordinate: 0 unless it had to be sampled.
    pub centroid_error: f64,
    /// The same, for an entry of the inertia tensor.
    pub inertia_error: f64,
}

/// The integral of h hᵀ over a region, where h = (x, y, z, 1) is measured from some origin. It holds the
/// volume and the first and second moments, and adds up over regions.
pub(crate) type VolumeMoments = Matrix4<f64>;

/// The moments of a point, a segment or a tetrahedron of uniform density and the given `mass`.
#[inline]
pub(crate) fn simplex_moments<const N: usize>(corners: [Vector; N], mass: f64) -> VolumeMoments {
    let corners = corners.map(|corner| corner.push(1.0));
    let sum: Vector4<f64> = corners.iter().sum();
    let squares: VolumeMoments = corners.iter().map(|corner| corner * corner.transpose()).sum();
    (squares + sum * sum.transpose()) * (mass / (N * (N + 1)) as f64)
}

impl MassProperties {
    /// From independent estimates of the moments about `origin`. `None` if they find no volume.
    pub(crate) fn new(origin: &Point, replicates: &[VolumeMoments; REPLICATES]) -> Option<Self> {
        let (mean, _) = mean_and_error(replicates);
        let volume = Some(mean.m44).filter(|&volume| volume > 0.0)?;
        let arm = mean.column(3).xyz() / volume;
        // About the common centroid both results are linear in the moments, so replicates give their errors.
        let shift = Matrix4::new_translation(&-arm);
        let centered = replicates.map(|moments| shift * moments * shift.transpose());
        let (inertia, inertia_error) = mean_and_error(&centered.map(|moments| {
            let second = moments.fixed_view::<3, 3>(0, 0);
            Matrix3::from_diagonal_element(second.trace()) - (second + second.transpose()) / 2.0
        }));
        let (_, centroid_error) = mean_and_error(&centered.map(|moments| moments.column(3).xyz() / volume));
        Some(Self { centroid: origin + arm, inertia: inertia.into(), centroid_error, inertia_error })
    }
}

/// The mean, and the greatest half width of an entry's 95% interval. Equal replicates give exactly 0.
fn mean_and_error<const R: usize, const C: usize>(
    replicates: &[nalgebra::SMatrix<f64, R, C>; REPLICATES],
) -> (nalgebra::SMatrix<f64, R, C>, f64) {
    let (mut mean, mut error) = (replicates[0], 0.0);
    for (k, first) in mean.iter_mut().enumerate() {
        let (offset, half_width) = mean_and_half_width(&replicates.map(|replicate| replicate[k] - *first));
        (*first, error) = (*first + offset, half_width.max(error));
    }
    (mean, error)
}
