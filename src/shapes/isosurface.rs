//! Meshing a smooth implicit surface, by surface nets (Gibson 1998).

use std::collections::HashMap;

use super::split_quad;
use crate::{Aabb, Mesh, Point, Result, Vector};

/// The surface where `field` is zero, from a grid of spacing `step` within `bounds`. The field is
/// negative inside. The result is manifold only if every part and gap is wider than a cell's diagonal.
pub(super) fn isosurface(field: impl Fn(&Point) -> f64, bounds: Aabb, step: f64) -> Result<Mesh> {
    let [nx, ny, nz] = (bounds.extents() / step).map(|cells| cells as usize + 2).into();
    let strides = [1, nx, nx * ny];
    let node = |n: usize| {
        bounds.min + Vector::new((n % nx) as f64, (n / nx % ny) as f64, (n / nx / ny) as f64) * step
    };
    let inside: Vec<bool> = (0..nx * ny * nz).map(|n| field(&node(n)) < 0.0).collect();

    // Each grid edge that the surface crosses gives a quadrilateral on the four cells around it.
    let mut vertices = Vec::new();
    let mut vertex_of_cell = HashMap::new();
    let mut quads = Vec::new();
    for n in 0..inside.len() - nx * ny {
        for axis in (0..3).filter(|&axis| inside[n] != inside[n + strides[axis]]) {
            let (u, v) = (strides[(axis + 1) % 3], strides[(axis + 2) % 3]);
            let cells = if inside[n] { [n - u - v, n - v, n, n - u] } else { [n - u, n, n - v, n - u - v] };
            quads.push(cells.map(|cell| {
                *vertex_of_cell.entry(cell).or_insert_with(|| {
                    vertices.push(node(cell) + Vector::repeat(step / 2.0));
                    vertices.len() as u32 - 1
                })
            }));
        }
    }
    for _ in 0..8 {
        vertices = neighbor_means(&vertices, &quads).map(|p| project(&field, p, step)).collect();
    }

    let length = |a: u32, b: u32| (vertices[a as usize] - vertices[b as usize]).norm();
    let faces = quads
        .iter()
        .flat_map(|&[a, b, c, d]| {
            split_quad(if length(a, c) <= length(b, d) { [a, b, c, d] } else { [b, c, d, a] })
        })
        .collect();
    Mesh::new(vertices, faces)
}

/// The mean of the corners of the quadrilaterals around each vertex, which evens out their shapes.
fn neighbor_means(vertices: &[Point], quads: &[[u32; 4]]) -> impl Iterator<Item = Point> + use<> {
    let mut sums = vec![(Vector::zeros(), 0.0); vertices.len()];
    for quad in quads {
        let corners: Vector = quad.iter().map(|&v| vertices[v as usize].coords).sum();
        for &v in quad {
            sums[v as usize].0 += corners;
            sums[v as usize].1 += 4.0;
        }
    }
    sums.into_iter().map(|(sum, count)| Point::from(sum / count))
}

/// Moves a point that is within about `step` of the surface onto it, by Newton's method.
fn project(field: impl Fn(&Point) -> f64, mut point: Point, step: f64) -> Point {
    let h = step / 100.0;
    for _ in 0..2 {
        let value = field(&point);
        let gradient = Vector::from_fn(|k, _| (field(&(point + Vector::ith(k, h))) - value) / h);
        point -= (gradient * value / gradient.norm_squared()).cap_magnitude(step);
    }
    point
}
