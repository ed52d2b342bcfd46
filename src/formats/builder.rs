//! Vertices and faces as a reader collects them.

use super::fault::{Parsed, require};
use super::limits::{MAX_TRIANGLES, MAX_VERTICES};
use super::polygon;
use crate::Point;
use crate::geometry::tolerance::MAX_COORDINATE;

/// What a reader gives: a mesh that has yet to be scaled, and may be empty.
#[derive(Default)]
pub(super) struct Shape {
    pub vertices: Vec<Point>,
    pub faces: Vec<[u32; 3]>,
}

pub(super) fn check_size(vertices: usize, triangles: usize) -> Parsed<()> {
    require!(triangles <= MAX_TRIANGLES, "the mesh has more than the limit of {MAX_TRIANGLES} triangles");
    require!(vertices <= MAX_VERTICES, "the mesh has more than the limit of {MAX_VERTICES} vertices");
    Ok(())
}

/// Collects a [`Shape`]. The reader checks each index, since it knows the place to blame.
#[derive(Default)]
pub(super) struct Builder {
    shape: Shape,
    /// The first triangle and the number of triangles of each polygon. It is held as a fan until
    /// the end, because its vertices may come later in the file.
    fans: Vec<(u32, u32)>,
}

impl Builder {
    /// Room for counts that the reader has checked against the size of the file.
    pub fn with_capacity(vertices: usize, triangles: usize) -> Parsed<Self> {
        check_size(vertices, triangles)?;
        let shape = Shape { vertices: Vec::with_capacity(vertices), faces: Vec::with_capacity(triangles) };
        Ok(Self { shape, fans: Vec::new() })
    }

    #[inline]
    pub fn vertices(&self) -> &[Point] {
        &self.shape.vertices
    }

    #[inline]
    pub fn vertex(&mut self, point: Point) -> Parsed<()> {
        for value in [point.x, point.y, point.z] {
            require!(
                value.abs() <= MAX_COORDINATE,
                "a vertex has the coordinate {value:?}, which is not a number within ±{MAX_COORDINATE:e}"
            );
        }
        check_size(self.shape.vertices.len() + 1, 0)?;
        self.shape.vertices.push(point);
        Ok(())
    }

    #[inline]
    pub fn triangle(&mut self, corners: [u32; 3]) -> Parsed<()> {
        check_size(0, self.shape.faces.len() + 1)?;
        self.shape.faces.push(corners);
        Ok(())
    }

    /// Adds a face. One of fewer than three corners is a point or a line, and is left out.
    #[inline]
    pub fn polygon(&mut self, corners: &[u32]) -> Parsed<()> {
        if let &[a, b, c] = corners {
            return self.triangle([a, b, c]);
        }
        if corners.len() > 3 {
            self.fans.push((self.shape.faces.len() as u32, corners.len() as u32 - 2));
        }
        self.fan(corners)
    }

    pub fn fan(&mut self, corners: &[u32]) -> Parsed<()> {
        polygon::fan(corners).try_for_each(|triangle| self.triangle(triangle))
    }

    /// Adds a strip. A triangle that repeats an index only joins two strips, and is left out.
    pub fn strip(&mut self, corners: &[u32]) -> Parsed<()> {
        for (index, &[a, b, c]) in corners.array_windows().enumerate() {
            if a != b && b != c && c != a {
                self.triangle(if index % 2 == 0 { [a, b, c] } else { [a, c, b] })?;
            }
        }
        Ok(())
    }

    /// Cuts anew each polygon that its fan does not fit.
    pub fn finish(self) -> Parsed<Shape> {
        let Shape { vertices, faces } = self.shape;
        let (mut recut, mut copied) = (Vec::new(), 0);
        for (first, count) in self.fans {
            let (first, end) = (first as usize, (first + count) as usize);
            let fan = &faces[first..end];
            if !polygon::fan_fits(&vertices, fan) {
                let corners: Vec<u32> = fan[0][..2].iter().copied().chain(fan.iter().map(|t| t[2])).collect();
                recut.extend_from_slice(&faces[copied..first]);
                recut.extend(polygon::triangulate(&vertices, &corners, &[])?);
                copied = end;
            }
        }
        if copied == 0 {
            return Ok(Shape { vertices, faces });
        }
        recut.extend_from_slice(&faces[copied..]);
        Ok(Shape { vertices, faces: recut })
    }
}
