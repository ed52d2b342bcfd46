//! Triangulates polygons, keeping their winding and every boundary edge.

use std::collections::BTreeSet;

use earcut::Earcut;

use super::fault::{Parsed, require};
use super::limits::MAX_CONCAVE_CORNERS;
pub(super) use crate::geometry::polygon::fan;
use crate::{Point, Vector};

fn area_vector(vertices: &[Point], triangle: [u32; 3]) -> Vector {
    let [a, b, c] = triangle.map(|v| vertices[v as usize]);
    (b - a).cross(&(c - a))
}

/// Whether all triangles of a fan face the same way as their sum, so that none overlaps another.
pub(super) fn is_fan_valid(vertices: &[Point], fan: &[[u32; 3]]) -> bool {
    let areas = fan.iter().map(|&triangle| area_vector(vertices, triangle));
    let normal: Vector = areas.clone().sum();
    areas.into_iter().all(|area| area.dot(&normal) > 0.0)
}

/// The triangles that a reader makes of a polygon.
pub(super) fn cut(vertices: &[Point], corners: &[u32]) -> Parsed<Vec<[u32; 3]>> {
    let fan = Vec::from_iter(fan(corners));
    if fan.len() < 2 || is_fan_valid(vertices, &fan) { Ok(fan) } else { triangulate(vertices, corners, &[]) }
}

/// Triangulates a polygon by ear clipping. `corners` lists its outline and then its holes, which begin at
/// `hole_starts`. Each of these rings has at least three corners.
pub(super) fn triangulate(vertices: &[Point], corners: &[u32], hole_starts: &[u32]) -> Parsed<Vec<[u32; 3]>> {
    require!(
        corners.len() <= MAX_CONCAVE_CORNERS,
        "a concave face has {} corners, more than the limit of {MAX_CONCAVE_CORNERS}",
        corners.len()
    );
    let points: Vec<Point> = corners.iter().map(|&v| vertices[v as usize]).collect();
    let ends = [&[0], hole_starts, &[corners.len() as u32]].concat();
    let mut rings: Vec<Vec<u32>> = ends.array_windows().map(|&[start, end]| (start..end).collect()).collect();
    let ring_area = |ring: &[u32]| fan(ring).map(|t| area_vector(&points, t)).sum::<Vector>();
    let normal = ring_area(&rings[0]);
    for hole in rings[1..].iter_mut().filter(|hole| ring_area(hole).dot(&normal) > 0.0) {
        hole.reverse();
    }

    // Dropping a coordinate projects without rounding.
    let axis = normal.iamax();
    let projected = points.iter().map(|p| [p[(axis + 1) % 3], p[(axis + 2) % 3]]);
    let mut indices = Vec::new();
    Earcut::new().earcut(projected, hole_starts, &mut indices);
    let mut triangles = indices.as_chunks::<3>().0.to_vec();
    if triangles.iter().map(|&t| area_vector(&points, t)[axis]).sum::<f64>() * normal[axis] < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    if triangles.len() != corners.len() + 2 * hole_starts.len() - 2 {
        fill_gaps(&rings, &mut triangles);
    }
    Ok(triangles.into_iter().map(|triangle| triangle.map(|corner| corners[corner as usize])).collect())
}

/// Ear clipping skips corners that lie in line, and gives up on outlines that cross themselves.
/// Either would open a closed mesh, so each loop of edges that it left unmatched gets a fan.
fn fill_gaps(rings: &[Vec<u32>], triangles: &mut Vec<[u32; 3]>) {
    let mut open = BTreeSet::new();
    let reversed: Vec<[u32; 3]> = triangles.iter().map(|&[a, b, c]| [a, c, b]).collect();
    for ring in rings.iter().map(Vec::as_slice).chain(reversed.iter().map(|t| t.as_slice())) {
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            if !open.remove(&(to, from)) {
                open.insert((from, to));
            }
        }
    }
    while let Some((start, mut at)) = open.pop_first() {
        let mut gap = vec![start];
        while at != start
            && let Some(&edge) = open.range((at, 0)..=(at, u32::MAX)).next()
        {
            open.remove(&edge);
            gap.push(at);
            at = edge.1;
        }
        triangles.extend(fan(&gap));
    }
}
