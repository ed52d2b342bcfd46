//! The regular triangulation, dual to the power diagram: a tetrahedron for each power vertex.
//!
//! Built by Bowyer-Watson insertion with exact predicates. A tie is no conflict, which keeps every
//! tetrahedron's volume positive on degenerate input.

use super::predicates::is_in_conflict;
use crate::geometry::morton;
use crate::geometry::predicates::orient3d;
use crate::random::mix;
use crate::{Aabb, Sphere, Vector};

/// The corners of the face opposite each corner, in the order that faces it.
pub(super) const FACES: [[usize; 3]; 4] = [[1, 3, 2], [0, 2, 3], [0, 3, 1], [0, 1, 2]];

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tetrahedron {
    /// Indices into [`RegularTriangulation::spheres`], positively oriented.
    pub corners: [u32; 4],
    /// The tetrahedron opposite each corner; `u32::MAX` beyond the four outer points.
    pub neighbors: [u32; 4],
}

pub(crate) struct RegularTriangulation {
    /// The given spheres, then four distant points around them all, which bound every cell.
    /// A sphere whose cell is empty is in no tetrahedron.
    pub spheres: Vec<Sphere>,
    pub tetrahedra: Vec<Tetrahedron>,
}

impl RegularTriangulation {
    /// The four outer points lie well outside `region` and the spheres.
    pub fn new(spheres: &[Sphere], region: &Aabb) -> Self {
        let bounds = spheres.iter().fold(*region, |bounds, sphere| bounds.merged(&sphere.bounds()));
        let reach = 8.0 * bounds.diagonal().max(1e-9 * bounds.magnitude()).max(1e-150);
        let outer = [[1.0, 1.0, 1.0], [-1.0, 1.0, -1.0], [1.0, -1.0, -1.0], [-1.0, -1.0, 1.0]]
            .map(|direction| Sphere::new(bounds.center() + Vector::from(direction) * reach, 0.0));
        let first =
            Tetrahedron { corners: [0, 1, 2, 3].map(|k| spheres.len() as u32 + k), neighbors: [NONE; 4] };
        let mut builder = BowyerWatson {
            spheres: [spheres, &outer].concat(),
            tetrahedra: vec![first],
            visits: vec![0],
            edges_from: vec![NONE; spheres.len() + 4],
            ..BowyerWatson::default()
        };
        // A biased randomised insertion order: rounds of growing size, each along a space-filling curve
        // (Amenta, Choi and Rote 2003).
        let encode = morton::encoder(&bounds);
        let mut order: Vec<(u32, u64, u32)> = (spheres.iter().zip(0u32..))
            .map(|(sphere, i)| (32 - mix(i.into()).leading_zeros() / 3, encode(&sphere.center), i))
            .collect();
        order.sort_unstable();
        for (_, _, index) in order {
            builder.insert(index);
        }
        builder.finish()
    }

    /// For each given sphere, those whose cells adjoin its own: where its run starts, and the runs.
    pub fn adjacency(&self) -> (Vec<u32>, Vec<u32>) {
        let count = self.spheres.len() - 4;
        let mut ends = vec![0; count + 4];
        self.tetrahedra.iter().flat_map(|t| t.corners).for_each(|corner| ends[corner as usize] += 1);
        ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        let mut around = vec![[0; 4]; 4 * self.tetrahedra.len()];
        for &Tetrahedron { corners, .. } in &self.tetrahedra {
            for corner in corners {
                around[ends[corner as usize]] = corners;
                ends[corner as usize] += 1;
            }
        }
        let (mut starts, mut neighbors, mut found) = (vec![0], vec![0; 3 * around.len() + 1], 0);
        let (mut seen_by, mut start) = (vec![NONE; count + 4], 0);
        for (own, &end) in (0..).zip(&ends[..count]) {
            seen_by[own as usize] = own;
            seen_by[count..].fill(own);
            // Without a branch, which would be taken at random.
            for &other in around[start..end].as_flattened() {
                neighbors[found] = other;
                found += usize::from(std::mem::replace(&mut seen_by[other as usize], own) != own);
            }
            starts.push(found as u32);
            start = end;
        }
        neighbors.truncate(found);
        (starts, neighbors)
    }

    #[inline]
    pub fn corners(&self, tetrahedron: &Tetrahedron) -> [Sphere; 4] {
        tetrahedron.corners.map(|index| self.spheres[index as usize])
    }
}

/// A directed edge on the boundary of a cavity, in a list by its first corner.
#[derive(Clone, Copy)]
struct BoundaryEdge {
    to: u32,
    tetrahedron: u32,
    next: u32,
}

/// An insertion removes the tetrahedra in conflict with the new sphere, the cavity, and fills it with a cone.
#[derive(Default)]
struct BowyerWatson {
    spheres: Vec<Sphere>,
    tetrahedra: Vec<Tetrahedron>,
    /// For each tetrahedron, twice the last insertion that tested it, plus 1 if it was in conflict.
    visits: Vec<u32>,
    insertion: u32,
    newest: u32,
    free: Vec<u32>,
    cavity: Vec<u32>,
    /// The cavity's faces: three corners, the tetrahedron outside, and that one's side.
    boundary: Vec<([u32; 3], u32, usize)>,
    created: Vec<u32>,
    edges: Vec<BoundaryEdge>,
    edges_from: Vec<u32>,
}

impl BowyerWatson {
    /// Point location by a stochastic visibility walk. Varying the first face tried breaks the cycles that
    /// ties allow.
    fn locate(&self, sphere: &Sphere) -> u32 {
        let (mut current, mut previous, mut steps) = (self.newest, NONE, 0);
        'walk: loop {
            let Tetrahedron { corners, neighbors } = &self.tetrahedra[current as usize];
            steps += 1;
            let first = mix(steps) as usize % 4;
            for side in (0..4).map(|k| (first + k) % 4) {
                if neighbors[side] == previous || neighbors[side] == NONE {
                    continue;
                }
                let [a, b, c] = FACES[side].map(|k| &self.spheres[corners[k] as usize].center);
                if orient3d(a, b, c, &sphere.center) < 0 {
                    (previous, current) = (current, neighbors[side]);
                    continue 'walk;
                }
            }
            return current;
        }
    }

    #[inline]
    fn conflicts(&mut self, tetrahedron: u32, sphere: &Sphere) -> bool {
        let visit = &mut self.visits[tetrahedron as usize];
        if *visit >> 1 != self.insertion {
            let corners = self.tetrahedra[tetrahedron as usize].corners.map(|k| &self.spheres[k as usize]);
            *visit = self.insertion << 1 | u32::from(is_in_conflict(corners, sphere));
            if *visit & 1 == 1 {
                self.cavity.push(tetrahedron);
            }
        }
        *visit & 1 == 1
    }

    fn insert(&mut self, index: u32) {
        let sphere = self.spheres[index as usize];
        self.insertion += 1;
        self.cavity.clear();
        self.boundary.clear();
        self.conflicts(self.locate(&sphere), &sphere);
        let mut next = 0;
        while let Some(&inside) = self.cavity.get(next) {
            next += 1;
            let Tetrahedron { corners, neighbors } = self.tetrahedra[inside as usize];
            for (face, outside) in FACES.into_iter().zip(neighbors) {
                if outside == NONE || !self.conflicts(outside, &sphere) {
                    let beyond = self.tetrahedra.get(outside as usize);
                    let side = beyond.and_then(|t| t.neighbors.iter().position(|&n| n == inside));
                    self.boundary.push((face.map(|k| corners[k]), outside, side.unwrap_or(0)));
                }
            }
        }
        self.free.extend(&self.cavity);
        self.fill_cavity(index);
    }

    /// Joins `apex` to each face of the boundary, and the new tetrahedra to each other by their edges.
    fn fill_cavity(&mut self, apex: u32) {
        self.edges.clear();
        self.created.clear();
        for &([a, b, c], outside, side) in &self.boundary {
            let new = Tetrahedron { corners: [a, b, c, apex], neighbors: [NONE, NONE, NONE, outside] };
            let slot = self.free.pop().unwrap_or_else(|| {
                self.tetrahedra.push(new);
                self.visits.push(0);
                self.tetrahedra.len() as u32 - 1
            });
            self.tetrahedra[slot as usize] = new;
            if let Some(beyond) = self.tetrahedra.get_mut(outside as usize) {
                beyond.neighbors[side] = slot;
            }
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let next = std::mem::replace(&mut self.edges_from[from as usize], self.edges.len() as u32);
                self.edges.push(BoundaryEdge { to, tetrahedron: slot, next });
            }
            self.created.push(slot);
            self.newest = slot;
        }
        for &slot in &self.created {
            let Tetrahedron { corners: [a, b, c, _], neighbors } = &mut self.tetrahedra[slot as usize];
            for (side, (from, to)) in [(*c, *b), (*a, *c), (*b, *a)].into_iter().enumerate() {
                let mut edge = &self.edges[self.edges_from[from as usize] as usize];
                while edge.to != to {
                    edge = &self.edges[edge.next as usize];
                }
                neighbors[side] = edge.tetrahedron;
            }
        }
        for corner in self.boundary.iter().flat_map(|face| face.0) {
            self.edges_from[corner as usize] = NONE;
        }
    }

    /// Fills the unused slots with the last tetrahedra.
    fn finish(mut self) -> RegularTriangulation {
        self.free.sort_unstable();
        for &slot in self.free.iter().rev() {
            self.tetrahedra.swap_remove(slot as usize);
            let old_slot = self.tetrahedra.len() as u32;
            let Some(&moved) = self.tetrahedra.get(slot as usize) else { continue };
            for neighbor in moved.neighbors.into_iter().filter(|&n| n != NONE) {
                for link in &mut self.tetrahedra[neighbor as usize].neighbors {
                    if *link == old_slot {
                        *link = slot;
                    }
                }
            }
        }
        RegularTriangulation { spheres: self.spheres, tetrahedra: self.tetrahedra }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::super::predicates::is_in_conflict_exactly;
    use super::*;
    use crate::random::generator;

    #[test]
    fn no_sphere_conflicts_with_any_tetrahedron_and_neighbours_agree() {
        let mut rng = generator(5, 0);
        for case in 0..24 {
            let steps = [3, 4, 1000][case % 3];
            let spheres: Vec<Sphere> = (0..1 + 2 * case)
                .map(|_| [steps, steps, 1 + case % 4, steps].map(|n| rng.random_range(0..n) as f64).into())
                .collect();
            let result = RegularTriangulation::new(&spheres, &Aabb::EMPTY);
            for (tetrahedron, index) in result.tetrahedra.iter().zip(0..) {
                let corners = result.corners(tetrahedron);
                let [a, b, c, d] = corners.map(|sphere| sphere.center);
                assert_eq!(orient3d(&a, &b, &c, &d), 1);
                assert!(spheres.iter().all(|sphere| !is_in_conflict_exactly(corners.each_ref(), sphere)));
                for side in (0..4).filter(|&side| tetrahedron.neighbors[side] != NONE) {
                    let other = result.tetrahedra[tetrahedron.neighbors[side] as usize];
                    assert!(other.neighbors.contains(&index));
                    assert!(FACES[side].iter().all(|&k| other.corners.contains(&tetrahedron.corners[k])));
                }
            }
        }
    }
}
