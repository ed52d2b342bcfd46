//! Fits an oriented box to triangles.

use nalgebra::Matrix3;

use crate::Vector;
use crate::geometry::axes::{frame, principal_axes};

pub(super) type Corners = [Vector; 3];

#[derive(Clone, Copy)]
pub(super) struct OrientedBox {
    pub center: Vector,
    pub half: Vector,
    /// The sides' directions as rows, the longest first.
    pub axes: Matrix3<f64>,
}

impl OrientedBox {
    /// The better of two boxes: on the principal axes, and on the axes of the largest triangle, which
    /// suit machined parts.
    pub fn around<'a>(triangles: impl ExactSizeIterator<Item = &'a Corners> + Clone) -> Self {
        let area = |[a, b, c]: &Corners| (b - a).cross(&(c - a)).norm_squared();
        let largest = triangles.clone().map(|t| (area(t), t)).max_by(|a, b| a.0.total_cmp(&b.0));
        let axes = largest.map_or_else(Matrix3::identity, |(_, corners)| triangle_axes(corners));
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
fn triangle_axes([a, b, c]: &Corners) -> Matrix3<f64> {
    let edges = [b - a, c - b, a - c];
    let longest = Vector::from(edges.map(|edge| edge.norm_squared())).imax();
    frame(&edges[longest], &edges[(longest + 1) % 3])
}
