//! Simple bounding shapes, to judge a packing against.

use foldhash::HashMap;
use nalgebra::Matrix3;
use serde::{Deserialize, Serialize};

use super::hull::convex_hull;
use crate::geometry::axes::{frame, principal_axes};
use crate::geometry::triangle;
use crate::{Aabb, Mesh, Point, Sphere};

/// With more vertices than this, the hull is taken of the outermost one in each cell of a grid.
/// That bounds the time which a baseline can add to a measurement.
const MAX_HULL_POINTS: usize = 40_000;
const HULL_GRID: f64 = 64.0;

/// The oriented box is tried flush with this many of the hull's largest faces.
const BOX_FACES: usize = 32;

/// The volume of each shape, as a ratio to the solid's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Baselines {
    /// The smallest sphere around the mesh.
    pub bounding_sphere: f64,
    /// The axis-aligned box.
    #[doc(alias = "AABB")]
    pub axis_aligned_box: f64,
    /// The least of the boxes on the principal axes and flush with the hull's largest faces.
    #[doc(alias = "OBB")]
    pub oriented_box: f64,
    /// The convex hull; `None` if the vertices lie in a plane. Past 40,000 vertices it is the hull of a
    /// thinned set, and a little too small.
    pub convex_hull: Option<f64>,
}

impl Baselines {
    pub(super) fn new(mesh: &Mesh, volume: f64) -> Self {
        let bounds = mesh.bounds();
        let mut used = vec![false; mesh.vertices().len()];
        mesh.faces().iter().flatten().for_each(|&vertex| used[vertex as usize] = true);
        // At unit size about the origin, so that volumes neither overflow nor lose digits.
        let vertices = mesh.vertices().iter().zip(used).filter(|(_, used)| *used);
        let points: Vec<Point> =
            vertices.map(|(vertex, _)| ((vertex - bounds.center()) / bounds.diagonal()).into()).collect();
        let volume = volume / bounds.diagonal().powi(3);
        let hull = hull(&points);
        let hull_volume = |(corners, faces): &(Vec<Point>, Vec<[Point; 3]>)| {
            faces.iter().map(|face| triangle::cone_volume(face, &corners[0])).sum::<f64>().abs()
        };
        let axes = hull.as_ref().map_or(Matrix3::identity(), |(corners, faces)| best_axes(corners, faces));
        let aligned = box_volume(&points, &Matrix3::identity());
        Self {
            bounding_sphere: Sphere::enclosing(&points).map_or(0.0, |sphere| sphere.volume()) / volume,
            axis_aligned_box: aligned / volume,
            oriented_box: box_volume(&points, &axes).min(aligned) / volume,
            convex_hull: hull.as_ref().map(|hull| hull_volume(hull) / volume),
        }
    }
}

/// The hull's corners, and its faces from large to small.
fn hull(points: &[Point]) -> Option<(Vec<Point>, Vec<[Point; 3]>)> {
    let points = if points.len() > MAX_HULL_POINTS { &thinned(points) } else { points };
    let faces = convex_hull(points)?;
    let mut corners = faces.as_flattened().to_vec();
    corners.sort_unstable();
    corners.dedup();
    let corners = corners.into_iter().map(|k| points[k as usize]).collect();
    let mut faces: Vec<[Point; 3]> = faces.iter().map(|face| face.map(|k| points[k as usize])).collect();
    faces.sort_by_cached_key(|face| std::cmp::Reverse(triangle::area(face).to_bits()));
    Some((corners, faces))
}

/// The point farthest from the middle in each cell of a grid.
fn thinned(points: &[Point]) -> Vec<Point> {
    let scale = Aabb::around(points.iter().copied()).extents().map(|side| HULL_GRID / side);
    let mut outermost: HashMap<[i16; 3], usize> = HashMap::default();
    let position = |index: usize| points[index].coords.component_mul(&scale);
    for index in 0..points.len() {
        let kept = outermost.entry(position(index).map(|c| c.floor() as i16).into()).or_insert(index);
        if position(index).norm_squared() > position(*kept).norm_squared() {
            *kept = index;
        }
    }
    let mut kept: Vec<usize> = outermost.into_values().collect();
    kept.sort_unstable();
    kept.into_iter().map(|index| points[index]).collect()
}

/// `axes` has one axis in each row.
fn box_volume(points: &[Point], axes: &Matrix3<f64>) -> f64 {
    Aabb::around(points.iter().map(|point| axes * point)).volume()
}

/// The axes of the smallest OBB among those flush with a large face and an edge, and that on the principal
/// axes.
fn best_axes(corners: &[Point], faces: &[[Point; 3]]) -> Matrix3<f64> {
    let flush = faces
        .iter()
        .take(BOX_FACES)
        .flat_map(|face| (0..3).map(|k| frame(&triangle::vector_area(face), &(face[(k + 1) % 3] - face[k]))));
    let candidates = flush.chain(principal_axes(corners.iter().map(|corner| corner - corners[0])));
    let best = candidates.map(|axes| (box_volume(corners, &axes), axes)).min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(Matrix3::identity(), |(_, axes)| axes)
}
