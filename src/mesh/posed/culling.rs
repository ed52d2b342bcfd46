//! Separates the faces of two subtrees by one plane, in `f64`, where their boxes are too loose to.

use super::Posed;
use crate::bvh::oriented::Subtree;
use crate::geometry::{triangle, unit};
use crate::{Point, Vector};

/// Ties come in large groups with one normal, so the last axis that served is kept and tried first.
#[derive(Default)]
pub(crate) struct PlaneCulling {
    /// A unit vector from B to A. A query may put its best guess here.
    pub axis: Option<Vector>,
}

impl PlaneCulling {
    /// Whether A's faces lie beyond B's by more than `least_gap` along some unit axis, which is then kept.
    /// It tries the mean normal of either subtree, which is exact for a flat one.
    pub fn separates(
        &mut self,
        bodies: [&Posed; 2],
        subtrees: [Subtree; 2],
        least_gap: impl Fn(&Vector) -> f64,
    ) -> bool {
        let small = usize::from(subtrees[1].size() < subtrees[0].size());
        let corners = |side: usize| bodies[side].corners(subtrees[side]);
        let origin = corners(1).next().unwrap_or_default();
        // The smaller subtree is read whole, so that the larger can fail at its first corner.
        let separates = |axis: &Vector| {
            let outward = if small == 0 { *axis } else { -axis };
            let height = |corner: Point| (corner - origin).dot(&outward);
            let bound = corners(small).map(height).fold(f64::INFINITY, f64::min) - least_gap(axis);
            corners(1 - small).all(|corner| height(corner) < bound)
        };
        let mean_normal = |side: usize| {
            let faces = subtrees[side].faces().take(8 * subtrees[small].size());
            let normal = unit(&faces.map(|face| triangle::vector_area(&bodies[side].triangle(face))).sum())?;
            // Of its two directions, take the one along which the first corners have more to spare.
            let height = normal.dot(&(corners(0).next()? - origin));
            Some(if height - least_gap(&normal) > -height - least_gap(&-normal) { normal } else { -normal })
        };
        let found = self
            .axis
            .into_iter()
            .chain([1 - small, small].into_iter().filter_map(mean_normal))
            .find(separates);
        self.axis = found.or(self.axis);
        found.is_some()
    }
}

impl Posed<'_> {
    /// The placed corners of the faces of a subtree.
    pub(crate) fn corners(&self, subtree: Subtree) -> impl Iterator<Item = Point> {
        subtree.faces().flat_map(|face| self.triangle(face))
    }
}
