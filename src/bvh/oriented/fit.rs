//! Oriented boxes in `f64`, and their fit to triangles or to other boxes.

use nalgebra::Matrix3;

use crate::geometry::axes::{frame, principal_axes};
use crate::{Aabb, Pose, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct OrientedBox {
    pub center: Vector,
    pub half: Vector,
    /// The sides' directions as rows, the longest first.
    pub axes: Matrix3<f64>,
}

impl OrientedBox {
    pub fn aligned(bounds: &Aabb) -> Self {
        Self::on_axes(Matrix3::identity(), [bounds.min.coords, bounds.max.coords].iter())
    }

    /// The box of a body that stands at `pose`.
    #[inline(always)]
    pub fn placed(&self, pose: &Pose) -> Self {
        let center = pose.place(&self.center.into()).coords;
        Self { center, half: self.half, axes: self.axes * pose.rotation().transpose() }
    }

    /// The same box in the frame that stands at `pose`.
    #[inline(always)]
    pub fn seen_from(&self, pose: &Pose) -> Self {
        Self {
            center: pose.unplace(&self.center.into()).coords,
            half: self.half,
            axes: self.axes * pose.rotation(),
        }
    }

    /// Bit k of the index picks the end of side k.
    pub fn corners(&self) -> [Vector; 8] {
        let signs = |index: usize| Vector::from_fn(|k, _| if index >> k & 1 == 0 { -1.0 } else { 1.0 });
        std::array::from_fn(|index| self.center + self.axes.tr_mul(&self.half.component_mul(&signs(index))))
    }

    /// Around triangles, or around boxes given by their [`corners`](Self::corners). It is the better of two: on the
    /// principal axes, and on the axes of the largest item, which suit machined parts.
    pub(super) fn around<'a, const N: usize>(
        triangles: impl ExactSizeIterator<Item = &'a [Vector; N]> + Clone,
    ) -> Self {
        let area = |c: &[Vector; N]| (c[1] - c[0]).cross(&(c[2] - c[0])).norm_squared();
        let largest = triangles.clone().map(|t| (area(t), t)).max_by(|a, b| a.0.total_cmp(&b.0));
        let axes = largest.map_or_else(Matrix3::identity, |(_, corners)| item_axes(corners));
        let corners = || triangles.clone().flatten();
        let aligned = Self::on_axes(axes, corners());
        if triangles.len() == 1 {
            return aligned;
        }
        let Some(axes) = principal_axes(corners().map(|corner| corner - aligned.center)) else {
            return aligned;
        };
        let principal = Self::on_axes(axes, corners());
        if principal.cost() < aligned.cost() { principal } else { aligned }
    }

    /// The volume, once thickened a little so that flat boxes compare by area.
    fn cost(&self) -> f64 {
        self.half.add_scalar(0.05 * self.half.x).product()
    }

    fn on_axes<'a>(axes: Matrix3<f64>, points: impl Iterator<Item = &'a Vector>) -> Self {
        let (mut low, mut high) = (Vector::repeat(f64::INFINITY), Vector::repeat(f64::NEG_INFINITY));
        for point in points.map(|point| axes * point) {
            low = low.zip_map(&point, |a, b| if a < b { a } else { b });
            high = high.zip_map(&point, |a, b| if a > b { a } else { b });
        }
        let (half, mut order) = ((high - low) / 2.0, [0, 1, 2]);
        order.sort_unstable_by(|&i, &j| half[j].total_cmp(&half[i]));
        let (first, second) = (axes.row(order[0]), axes.row(order[1]));
        Self {
            center: axes.tr_mul(&((low + high) / 2.0)),
            half: order.map(|k| half[k]).into(),
            axes: Matrix3::from_rows(&[first.into(), second.into(), first.cross(&second)]),
        }
    }
}

/// Along the longest edge, across it, and along the normal.
fn item_axes<const N: usize>(corners: &[Vector; N]) -> Matrix3<f64> {
    let [a, b, c] = [corners[0], corners[1], corners[2]];
    if N > 3 {
        return frame(&(b - a), &(c - a));
    }
    let edges = [b - a, c - b, a - c];
    let longest = Vector::from(edges.map(|edge| edge.norm_squared())).imax();
    frame(&edges[longest], &edges[(longest + 1) % 3])
}
