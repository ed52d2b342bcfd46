//! Shapes whose faces form a grid.

use std::f64::consts::TAU;

use libm::{cos, sin};

use super::{check_length, check_triangle_count, split_quad};
use crate::error::ensure;
use crate::{Mesh, Point, Result, Vector};

/// A ring about the Y axis, of `2 * segments_major * segments_minor` triangles. A tube of radius
/// `minor` follows a circle of radius `major`.
pub fn torus(major: f64, minor: f64, segments_major: usize, segments_minor: usize) -> Result<Mesh> {
    check_length("major radius", major)?;
    check_length("minor radius", minor)?;
    ensure!(minor < major, "the minor radius, {minor}, must be less than the major radius, {major}");
    ensure!(segments_major.min(segments_minor) >= 3, "a torus needs at least 3 segments each way");
    tube(segments_major, segments_minor, minor, |angle| {
        let outward = Vector::new(cos(angle), 0.0, sin(angle));
        (Point::from(outward * major), outward, Vector::y())
    })
}

/// A flat rectangle about the origin that faces +Y, of `2 * segments_x * segments_z` triangles.
pub fn sheet(size_x: f64, size_z: f64, segments_x: usize, segments_z: usize) -> Result<Mesh> {
    check_length("size along X", size_x)?;
    check_length("size along Z", size_z)?;
    ensure!(segments_x.min(segments_z) >= 1, "a sheet needs at least 1 segment each way");
    check_triangle_count(2.0 * segments_x as f64 * segments_z as f64)?;
    let offset = |i: usize, segments: usize| i as f64 / segments as f64 - 0.5;
    let vertices = cells(segments_x + 1, segments_z + 1)
        .map(|(i, j)| Point::new(size_x * offset(i, segments_x), 0.0, size_z * offset(j, segments_z)));
    let faces = grid_faces(segments_x, segments_z, |i, j| i * (segments_z + 1) + j);
    Mesh::new(vertices.collect(), faces)
}

/// A tube around the (2, 3) torus knot, upright in the XY plane.
pub(super) fn trefoil() -> Result<Mesh> {
    tube(160, 16, 0.2, |t| {
        // The knot lies on a torus, whose normal is across the knot and closes up without a twist.
        let (major, minor) = (0.8, 0.4);
        let outward = Vector::new(sin(2.0 * t), cos(2.0 * t), 0.0);
        let normal = outward * cos(3.0 * t) + Vector::z() * sin(3.0 * t);
        let around = outward.cross(&Vector::z());
        let over = Vector::z() * cos(3.0 * t) - outward * sin(3.0 * t);
        let tangent = around * 2.0 * (major + minor * cos(3.0 * t)) + over * 3.0 * minor;
        (Point::from(outward * major + normal * minor), normal, tangent.normalize().cross(&normal))
    })
}

/// A tube around a closed curve. `frame` maps an angle to the curve's point and two unit vectors
/// across it, whose cross product points along it.
fn tube(
    rings: usize,
    sides: usize,
    radius: f64,
    frame: impl Fn(f64) -> (Point, Vector, Vector),
) -> Result<Mesh> {
    check_triangle_count(2.0 * rings as f64 * sides as f64)?;
    let mut vertices = Vec::with_capacity(rings * sides);
    for ring in 0..rings {
        let (center, u, v) = frame(TAU * ring as f64 / rings as f64);
        let angles = (0..sides).map(|side| TAU * side as f64 / sides as f64);
        vertices.extend(angles.map(|angle| center + (u * cos(angle) + v * sin(angle)) * radius));
    }
    Mesh::new(vertices, grid_faces(rings, sides, |i, j| i % rings * sides + j % sides))
}

fn cells(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |i| (0..columns).map(move |j| (i, j)))
}

fn grid_faces(rows: usize, columns: usize, vertex: impl Fn(usize, usize) -> usize) -> Vec<[u32; 3]> {
    let mut faces = Vec::with_capacity(2 * rows * columns);
    for (i, j) in cells(rows, columns) {
        let corners = [(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)];
        faces.extend(split_quad(corners.map(|(i, j)| vertex(i, j) as u32)));
    }
    faces
}
