//! Vertices and faces as a reader collects them.

use std::collections::BTreeSet;

use super::fault::{Fault, Parsed, require};
use super::limits::{MAX_TRIANGLES, MAX_VERTICES};
use super::polygon;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::{Aabb, Place, Point};

/// What a reader gives: a mesh that has yet to be scaled, and may be empty.
#[derive(Default)]
pub(super) struct Shape {
    pub vertices: Vec<Point>,
    pub faces: Vec<[u32; 3]>,
    /// The kinds of geometry in the file that the faces leave out, as the format names them.
    pub skipped: BTreeSet<String>,
    /// The metres in the file's unit, if it declares one. The vertices are scaled by it already.
    pub unit: Option<f64>,
}

impl Shape {
    pub fn new(vertices: Vec<Point>, faces: Vec<[u32; 3]>) -> Self {
        Self { vertices, faces, ..Self::default() }
    }
}

/// The first coordinate that is NaN or out of range.
#[inline]
fn invalid_coordinate(point: &Point) -> Option<f64> {
    [point.x, point.y, point.z].into_iter().find(|value| value.is_nan() || value.abs() > MAX_COORDINATE)
}

#[cold]
fn coordinate_fault(value: f64) -> Fault {
    Fault::new(format!(
        "a vertex has the coordinate {value:?}, which is not a number within ±{MAX_COORDINATE:e}"
    ))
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
    /// The index, the wrong coordinate and the place of each vertex that no face may use, in order.
    invalid: Vec<(u32, f64, Option<Place>)>,
}

impl Builder {
    /// Room for counts that the reader has checked against the size of the file.
    pub fn with_capacity(vertices: usize, triangles: usize) -> Parsed<Self> {
        check_size(vertices, triangles)?;
        let shape = Shape::new(Vec::with_capacity(vertices), Vec::with_capacity(triangles));
        Ok(Self { shape, ..Self::default() })
    }

    #[inline]
    pub fn vertices(&self) -> &[Point] {
        &self.shape.vertices
    }

    /// Adds a vertex that must be valid.
    #[inline]
    pub fn vertex(&mut self, point: Point) -> Parsed<()> {
        match invalid_coordinate(&point) {
            Some(value) => Err(coordinate_fault(value)),
            None => self.listed_vertex(point, None),
        }
    }

    /// Adds a vertex that must be valid only if a face uses it. Scanners list a missing sample as NaN.
    #[inline]
    pub fn listed_vertex(&mut self, point: Point, place: Option<Place>) -> Parsed<()> {
        if let Some(value) = invalid_coordinate(&point) {
            self.invalid.push((self.shape.vertices.len() as u32, value, place));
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

    pub fn face_count(&self) -> usize {
        self.shape.faces.len()
    }

    /// Reverses the winding of the triangles from index `first` on.
    pub fn flip_faces_from(&mut self, first: usize) {
        self.shape.faces[first..].iter_mut().for_each(|face| face.swap(1, 2));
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

    /// Refuses a face on an invalid vertex. The unused ones move to the centre of the faces' AABB, where
    /// they keep the later indices in place and enlarge no bounds.
    fn replace_invalid_vertices(&mut self) -> Parsed<()> {
        let Shape { vertices, faces, .. } = &mut self.shape;
        for corner in faces.as_flattened() {
            if let Ok(found) = self.invalid.binary_search_by_key(corner, |vertex| vertex.0) {
                let (_, value, place) = self.invalid.swap_remove(found);
                return Err(place.into_iter().fold(coordinate_fault(value), Fault::at));
            }
        }
        let used = faces.as_flattened().iter().map(|&corner| vertices[corner as usize]);
        let center = if faces.is_empty() { Point::origin() } else { Aabb::around(used).center() };
        self.invalid.iter().for_each(|vertex| vertices[vertex.0 as usize] = center);
        Ok(())
    }

    /// Triangulates by ear clipping each polygon whose fan overlaps itself.
    pub fn finish(mut self) -> Parsed<Shape> {
        if !self.invalid.is_empty() {
            self.replace_invalid_vertices()?;
        }
        let Shape { vertices, faces, .. } = self.shape;
        let (mut triangles, mut copied) = (Vec::new(), 0);
        for (first, count) in self.fans {
            let (first, end) = (first as usize, (first + count) as usize);
            let fan = &faces[first..end];
            if !polygon::is_fan_valid(&vertices, fan) {
                let corners: Vec<u32> = fan[0][..2].iter().copied().chain(fan.iter().map(|t| t[2])).collect();
                triangles.extend_from_slice(&faces[copied..first]);
                triangles.extend(polygon::triangulate(&vertices, &corners, &[])?);
                copied = end;
            }
        }
        if copied == 0 {
            return Ok(Shape::new(vertices, faces));
        }
        triangles.extend_from_slice(&faces[copied..]);
        Ok(Shape::new(vertices, triangles))
    }
}
