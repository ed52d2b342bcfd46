//! A list of convex polygons in one buffer.

use crate::Point;
use crate::geometry::polygon;

/// A part of a surface, as convex polygons.
#[derive(Clone, Default)]
pub(super) struct PolygonList {
    pub corners: Vec<Point>,
    /// The number of corners of each.
    pub sizes: Vec<u16>,
}

impl PolygonList {
    pub fn iter(&self) -> impl Iterator<Item = &[Point]> {
        let mut rest = &self.corners[..];
        self.sizes.iter().filter_map(move |&size| rest.split_off(..usize::from(size)))
    }

    /// One polygon in this many is in the [`Self::sample`].
    pub fn stride(&self) -> usize {
        1 + self.sizes.len() / 64
    }

    /// The triangles of a few dozen of the polygons.
    pub fn sample(&self) -> impl Iterator<Item = [Point; 3]> {
        self.iter().step_by(self.stride()).flat_map(polygon::fan)
    }

    /// Adds the corners that `write` appends, if any, as one polygon.
    pub fn add(&mut self, write: impl FnOnce(&mut Vec<Point>)) {
        let mut start = self.corners.len();
        write(&mut self.corners);
        while start < self.corners.len() {
            let size = u16::try_from(self.corners.len() - start).unwrap_or(u16::MAX);
            self.sizes.push(size);
            start += usize::from(size);
        }
    }
}
