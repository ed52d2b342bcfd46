//! Spheres as one mesh, for Blender and the like.

use std::io::{self, Write};

use parry3d_f64::shape::Ball;

use crate::formats::builder::{Shape, check_size};
use crate::formats::fault::Parsed;
use crate::formats::meshes::Writer;
use crate::{Point, Sphere};

/// The number of triangles to aim for in all. No sphere gets fewer than the eight of an octahedron.
const TRIANGLE_BUDGET: usize = 1_000_000;

/// The mesh to draw each of `count` spheres with. Its vertices lie on the unit sphere.
pub(super) fn unit_ball(count: usize) -> Parsed<Shape> {
    // With n bands and 2n meridians there are 4n(n - 1) triangles.
    let bands = (TRIANGLE_BUDGET / 4 / count).isqrt().clamp(2, 16) as u32;
    let (vertices, faces) = Ball::new(1.0).to_trimesh(2 * bands, bands);
    check_size(count.saturating_mul(vertices.len()), count.saturating_mul(faces.len()))?;
    Ok(Shape::new(vertices.iter().map(|v| Point::new(v.x, v.y, v.z)).collect(), faces))
}

pub(super) fn write(out: &mut dyn Write, writer: Writer, ball: &Shape, spheres: &[Sphere]) -> io::Result<()> {
    let (vertices, faces) = (ball.vertices.len(), ball.faces.len());
    let vertex = |k: usize| {
        let sphere = spheres[k / vertices];
        sphere.center + sphere.radius * ball.vertices[k % vertices].coords
    };
    let face = |k: usize| ball.faces[k % faces].map(|v| v + (k / faces * vertices) as u32);
    writer.write(out, (0..spheres.len() * vertices).map(vertex), (0..spheres.len() * faces).map(face))
}
