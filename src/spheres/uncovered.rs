//! The uncovered part of a surface, as triangles to draw.

use rayon::prelude::*;

use super::Union;
use super::cover::{CHUNK, TriangleProver};
use crate::geometry::{polygon, triangle};
use crate::{Mesh, Point, Sphere};

/// The outline is followed to this fraction of the mesh's diagonal.
const RESOLUTION: f64 = 1.0 / 400.0;

/// The part of the surface outside all spheres, as triangles that face the way their faces do.
///
/// It is meant for pictures: outlines are approximate, and gaps much narrower than a four-hundredth
/// of the mesh may be left out. [`prove_cover`](super::prove_cover) misses none.
pub fn uncovered_surface(mesh: &Mesh, spheres: &[Sphere]) -> Vec<[Point; 3]> {
    let (union, finest) = (Union::new(spheres), RESOLUTION * mesh.bounds().diagonal());
    let gap_at = |point: &Point| union.nearest(point).map_or(f64::INFINITY, |(_, distance)| distance);
    let of_chunk = |faces: &[u32]| {
        let (mut prover, mut hint, mut found) = (TriangleProver::default(), 0, Vec::new());
        let mut todo: Vec<[Point; 3]> = faces.iter().map(|&face| mesh.triangle(face as usize)).collect();
        while let Some(mut corners) = todo.pop() {
            if triangle::area(&corners) == 0.0 || prover.covers(&union, 0.0, &corners, &mut hint, false) {
                continue;
            }
            let length = |k: usize| (corners[(k + 1) % 3] - corners[k]).norm();
            let longest = (0..3).max_by(|&i, &j| length(i).total_cmp(&length(j))).unwrap_or(0);
            let size = length(longest);
            if gap_at(&triangle::centroid(&corners)) > size * 2.0 / 3.0 {
                found.push(corners);
            } else if size <= finest.max(1e-14 * corners[0].coords.amax()) {
                // The outline is where the linear interpolation of the corners' gaps turns positive.
                let mut outside = Vec::new();
                polygon::clip(&corners, |corner| f64::MIN_POSITIVE - gap_at(corner), &mut outside);
                found.extend(polygon::fan(&outside));
            } else {
                corners.rotate_left(longest);
                let [a, b, c] = corners;
                let middle = nalgebra::center(&a, &b);
                todo.extend([[a, middle, c], [middle, b, c]]);
            }
        }
        found
    };
    mesh.bvh().order().par_chunks(CHUNK).flat_map_iter(of_chunk).collect()
}
