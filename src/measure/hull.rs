//! The convex hull, by randomised incremental construction with conflict lists (Clarkson and Shor 1989).
//!
//! The expected time is O(n log n) for any points, and orientations are exact. parry's quickhull needs
//! memory that is quadratic in the points on a circle, which every turned part has.

use foldhash::HashMap;
use rand::seq::SliceRandom;

use crate::geometry::predicates::{orient3d, viewing_axis};
use crate::random::generator;
use crate::{Aabb, Point};

/// The hull's faces, counter-clockwise from outside, as indices. `None` if the points lie in a plane.
pub(super) fn convex_hull(points: &[Point]) -> Option<Vec<[u32; 3]>> {
    let mut order: Vec<u32> = (0..points.len() as u32).collect();
    order.shuffle(&mut generator(0, 0));
    let points: Vec<Point> = order.iter().map(|&index| points[index as usize]).collect();
    let [a, b, c, d] = first_tetrahedron(&points)?;
    let diagonal = Aabb::around(points.iter().copied()).diagonal();
    let mut hull = Hull { diagonal, visible: vec![Vec::new(); points.len()], points, ..Hull::default() };
    let all: Vec<u32> = (0..order.len() as u32).collect();
    [[a, c, b], [a, b, d], [b, c, d], [c, a, d]].into_iter().for_each(|face| hull.add_face(face, &all));
    all.into_iter().for_each(|point| hull.insert(point));
    let alive = hull.faces.iter().filter(|face| !face.is_removed);
    Some(alive.map(|face| face.corners.map(|corner| order[corner as usize])).collect())
}

/// Four points with a positive orientation.
fn first_tetrahedron(points: &[Point]) -> Option<[u32; 4]> {
    let a = points.first()?;
    let b = points.iter().position(|point| point != a)?;
    let c = points.iter().position(|point| viewing_axis(&[*a, points[b], *point]).is_some())?;
    let side = |point: &Point| orient3d(a, &points[b], &points[c], point);
    let d = points.iter().position(|point| side(point) != 0)?;
    Some(if side(&points[d]) > 0 { [0, b, c, d] } else { [0, c, b, d] }.map(|index| index as u32))
}

struct HullFace {
    corners: [u32; 3],
    /// The points that lie strictly in front of it, in the order of insertion.
    conflicts: Vec<u32>,
    is_removed: bool,
}

#[derive(Default)]
struct Hull {
    /// In the order of insertion.
    points: Vec<Point>,
    /// No two points are farther apart.
    diagonal: f64,
    faces: Vec<HullFace>,
    /// The face to the left of each directed edge.
    edges: HashMap<[u32; 2], usize>,
    /// For each point, the faces whose first conflict it is. When its turn comes, it sees just those.
    visible: Vec<Vec<usize>>,
}

impl Hull {
    /// Adds a face whose conflicts are among the rising `candidates`.
    fn add_face(&mut self, corners @ [a, b, c]: [u32; 3], candidates: &[u32]) {
        let [p, q, r] = corners.map(|corner| &self.points[corner as usize]);
        // The cross product and the dot product together err by under 10 ε times the three lengths.
        let normal = (q - p).cross(&(r - p));
        let error = 16.0 * f64::EPSILON * (q - p).norm() * (r - p).norm() * self.diagonal + 1e-150;
        let is_in_front = |&index: &u32| {
            let point = &self.points[index as usize];
            let height = normal.dot(&(point - p));
            if height.abs() > error { height > 0.0 } else { orient3d(p, q, r, point) > 0 }
        };
        let conflicts: Vec<u32> = candidates.iter().copied().filter(is_in_front).collect();
        if let Some(&first) = conflicts.first() {
            self.visible[first as usize].push(self.faces.len());
        }
        self.edges.extend([[a, b], [b, c], [c, a]].map(|edge| (edge, self.faces.len())));
        self.faces.push(HullFace { corners, conflicts, is_removed: false });
    }

    /// Replaces the faces that `point` sees by a cone from it to their horizon.
    fn insert(&mut self, point: u32) {
        let visible = std::mem::take(&mut self.visible[point as usize]);
        visible.iter().for_each(|&face| self.faces[face].is_removed = true);
        let mut horizon = Vec::new();
        for &face in &visible {
            let [a, b, c] = self.faces[face].corners;
            for [from, to] in [[a, b], [b, c], [c, a]] {
                self.edges.remove(&[from, to]);
                let beyond = self.edges.get(&[to, from]).filter(|&&other| !self.faces[other].is_removed);
                horizon.extend(beyond.map(|&beyond| ([from, to, point], [face, beyond])));
            }
        }
        for (corners, old) in horizon {
            // A point in front of the new face was in front of one of the two old faces at its edge.
            let mut candidates = old.map(|face| &self.faces[face].conflicts[..]).concat();
            candidates.sort();
            candidates.dedup();
            self.add_face(corners, &candidates[1..]);
        }
        visible.iter().for_each(|&face| self.faces[face].conflicts = Vec::new());
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_hull_is_closed_and_no_point_is_in_front_of_a_face() {
        let mut rng = generator(11, 0);
        for case in 0..300 {
            let steps = [2, 4, 1000][case % 3];
            let points: Vec<Point> = (0..case / 2)
                .map(|_| [steps, steps, 1 + case % 5].map(|n| rng.random_range(0..n) as f64).into())
                .collect();
            let Some(faces) = convex_hull(&points) else {
                assert!(case % 5 == 0 || case < 30, "{case}");
                continue;
            };
            let edges: Vec<_> = faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
            assert!(faces.len() >= 4 && edges.iter().all(|&[from, to]| edges.contains(&[to, from])));
            for [a, b, c] in faces.iter().map(|face| face.map(|k| points[k as usize])) {
                assert_eq!(points.iter().map(|point| orient3d(&a, &b, &c, point)).max(), Some(0));
                assert!(points.iter().any(|point| orient3d(&a, &b, &c, point) < 0));
            }
        }
    }
}
