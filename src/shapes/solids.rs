//! The box, the sphere, and shapes that are extruded from an outline.

use std::collections::HashMap;
use std::f64::consts::TAU;

use super::{check_length, check_triangle_count, split_quad};
use crate::{Mesh, Point, Result, Vector};

/// A box about the origin whose sides have the lengths `extents`, of 12 triangles.
pub fn cuboid(extents: Vector) -> Result<Mesh> {
    extents.iter().try_for_each(|&side| check_length("side of a box", side))?;
    let corner =
        |bits: usize| Point::from(Vector::from_fn(|k, _| extents[k] * ((bits >> k & 1) as f64 - 0.5)));
    let sides = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    Mesh::new((0..8).map(corner).collect(), sides.into_iter().flat_map(split_quad).collect())
}

/// A subdivided icosahedron about the origin with its vertices at `radius`, of
/// `20 * 4^subdivisions` triangles.
pub fn sphere(radius: f64, subdivisions: usize) -> Result<Mesh> {
    check_length("radius", radius)?;
    check_triangle_count(20.0 * 4f64.powf(subdivisions as f64))?;
    let (mut directions, mut faces) = icosahedron();
    for _ in 0..subdivisions {
        // Each edge is met twice, so its entry can go on the second meeting.
        let mut pending = HashMap::new();
        let mut middle = |a: u32, b: u32| {
            let edge = (a.min(b), a.max(b));
            pending.remove(&edge).unwrap_or_else(|| {
                let index = directions.len() as u32;
                directions.push((directions[a as usize] + directions[b as usize]).normalize());
                pending.insert(edge, index);
                index
            })
        };
        let mut finer = Vec::with_capacity(4 * faces.len());
        for [a, b, c] in faces {
            let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
            finer.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
        }
        faces = finer;
    }
    Mesh::new(directions.into_iter().map(|d| Point::from(d * radius)).collect(), faces)
}

/// Two poles and two staggered rings of five, on the unit sphere.
fn icosahedron() -> (Vec<Vector>, Vec<[u32; 3]>) {
    let zigzag = (0..10).map(|i| {
        let (sin, cos) = libm::sincos(TAU * f64::from(i) / 10.0);
        Vector::new(sin, if i % 2 == 0 { 0.5 } else { -0.5 }, cos).normalize()
    });
    let faces = (0..5).flat_map(|i| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| (2 * i + step) % 10);
        [[10, a, c], [a, b, c], [c, b, d], [11, d, b]]
    });
    (zigzag.chain([Vector::y(), -Vector::y()]).collect(), faces.collect())
}

/// A cylinder along X, 40 times as long as it is wide.
pub(super) fn rod() -> Result<Mesh> {
    let (sides, rings) = (16, 41);
    let along = |ring: u32| 4.0 * f64::from(ring) / f64::from(rings - 1) - 2.0;
    let mut vertices = Vec::new();
    let mut faces = Vec::new();
    for ring in 0..rings {
        let angles = (0..sides).map(|side| TAU * f64::from(side) / f64::from(sides));
        vertices.extend(
            angles.map(libm::sincos).map(|(sin, cos)| Point::new(along(ring), 0.05 * cos, 0.05 * sin)),
        );
        if ring > 0 {
            faces.extend(band((ring - 1) * sides, ring * sides, sides));
        }
    }
    let last = (rings - 1) * sides;
    faces.extend((1..sides - 1).flat_map(|i| [[0, i + 1, i], [last, last + i, last + i + 1]]));
    Mesh::new(vertices, faces)
}

/// A spur gear of 12 teeth with a bore, about the Z axis.
pub(super) fn gear() -> Result<Mesh> {
    // The fraction of a tooth's period at which each corner stands, and its radius.
    const TOOTH: [(f64, f64); 6] =
        [(0.0, 0.78), (0.07, 0.9), (0.18, 1.0), (0.38, 1.0), (0.49, 0.9), (0.56, 0.78)];
    let (teeth, bore, half_width) = (12, 0.3, 0.15);
    let sides = teeth * TOOTH.len() as u32;
    let mut vertices = Vec::new();
    for (on_rim, z) in [(true, -half_width), (true, half_width), (false, half_width), (false, -half_width)] {
        for tooth in 0..teeth {
            vertices.extend(TOOTH.map(|(phase, rim)| {
                let (sin, cos) = libm::sincos(TAU * (f64::from(tooth) + phase) / f64::from(teeth));
                let radius = if on_rim { rim } else { bore };
                Point::new(radius * cos, radius * sin, z)
            }));
        }
    }
    Mesh::new(vertices, (0..4).flat_map(|ring| band(ring * sides, (ring + 1) % 4 * sides, sides)).collect())
}

/// The faces between two rings of `sides` vertices, which start at `from` and `to`.
fn band(from: u32, to: u32, sides: u32) -> impl Iterator<Item = [u32; 3]> {
    (0..sides).flat_map(move |i| split_quad([from + i, from + (i + 1) % sides, to + (i + 1) % sides, to + i]))
}
