//! The power cells within each family, and the convex pieces into which they cut a triangle.

use super::planes::{PlaneFilter, RadicalPlane};
use super::{LevelSpheres, NormalizedMesh};
use crate::geometry::polygon;
use crate::geometry::power::RegularTriangulation;
use crate::{Point, Sphere};

/// In a family of at most this many, every sibling counts as a neighbour.
const SMALL_FAMILY: usize = 12;

/// A side of a piece that lies on the triangle's own edge `k` is labelled `EDGE + k`.
pub(super) const EDGE: u32 = u32::MAX - 3;

/// Each sphere's cell, as its neighbouring siblings and its radical planes with them.
pub(in crate::pack) struct PowerCells<'a> {
    pub spheres: &'a [Sphere],
    /// Where each sphere's run of neighbours and planes starts.
    starts: Vec<u32>,
    neighbors: Vec<u32>,
    planes: Vec<RadicalPlane>,
    filter: PlaneFilter,
    /// For each family, a sphere whose cell is not empty.
    entries: Vec<u32>,
}

/// A corner of a piece, and the label of the side that leaves it: a neighbour, or an [`EDGE`].
pub(super) type LabelledVertex = (Point, u32);

/// Buffers for [`PowerCells::for_each_piece`].
#[derive(Default)]
pub(in crate::pack) struct ClipBuffers {
    queue: Vec<u32>,
    crossed: Vec<u32>,
    piece: Vec<LabelledVertex>,
    spare: Vec<LabelledVertex>,
}

impl<'a> PowerCells<'a> {
    /// `whole` is the triangulation of all the spheres, if that is at hand.
    pub fn of(level: &'a LevelSpheres, whole: Option<&RegularTriangulation>) -> Self {
        let (spheres, members) = (&level.spheres[..], level.members());
        let (starts, neighbors) = match whole {
            Some(whole) if members.len() == 1 => whole.adjacency(),
            _ => sibling_adjacency(spheres, &members),
        };
        let mut planes = Vec::with_capacity(neighbors.len());
        for (own, run) in spheres.iter().zip(starts.windows(2)) {
            let others = neighbors[run[0] as usize..run[1] as usize].iter();
            planes.extend(others.map(|&other| RadicalPlane::between(own, &spheres[other as usize])));
        }
        let entry = |family: &Vec<u32>| {
            let linked = family.iter().find(|&&k| starts[k as usize] < starts[k as usize + 1]);
            let power = |k: &&u32| spheres[**k as usize].power(&Point::origin());
            *linked.or(family.iter().min_by(|a, b| power(a).total_cmp(&power(b)))).unwrap_or(&0)
        };
        Self {
            spheres,
            entries: members.iter().map(entry).collect(),
            filter: PlaneFilter::new(&planes),
            starts,
            neighbors,
            planes,
        }
    }

    #[inline]
    fn run(&self, sphere: u32) -> std::ops::Range<usize> {
        self.starts[sphere as usize] as usize..self.starts[sphere as usize + 1] as usize
    }

    pub fn neighbors(&self, sphere: u32) -> &[u32] {
        &self.neighbors[self.run(sphere)]
    }

    /// Where a walk starts. The cells of a flat level serve every family.
    pub fn entry(&self, family: u32) -> u32 {
        self.entries[(family as usize).min(self.entries.len() - 1)]
    }

    /// The sphere of `family` whose cell holds `point`, by a greedy walk from its member `start`.
    #[inline]
    pub fn locate(&self, point: &Point, family: u32, start: u32) -> u32 {
        let mut current = if self.run(start).is_empty() { self.entry(family) } else { start };
        // Each step lowers the power, so only rounding could make a cycle.
        for _ in 0..self.spheres.len() {
            let (mut next, mut gain) = (current, 0.0);
            for (plane, &other) in self.planes[self.run(current)].iter().zip(self.neighbors(current)) {
                if plane.at(point) > gain {
                    (next, gain) = (other, plane.at(point));
                }
            }
            if std::mem::replace(&mut current, next) == next {
                break;
            }
        }
        current
    }

    /// Whether `points`, which have equal power to `own` and `other`, are clear of every other cell.
    #[inline]
    pub(super) fn are_on_border(&self, [own, other]: [u32; 2], points: &[Point; 2]) -> bool {
        !self.filter.any_crossed(self.run(own), points, |plane| self.neighbors[plane] != other)
    }

    /// Visits each cell's piece of `triangle`, by a flood fill from `seeds`, one of which must have a piece.
    #[inline]
    pub(in crate::pack) fn for_each_piece(
        &self,
        triangle: &[Point; 3],
        seeds: &[u32],
        ClipBuffers { queue, crossed, piece, spare }: &mut ClipBuffers,
        mut visit: impl FnMut(u32, &[LabelledVertex]),
    ) {
        let enqueue = |queue: &mut Vec<u32>, cell: u32| {
            if cell < EDGE && !queue.contains(&cell) {
                queue.push(cell);
            }
        };
        queue.clear();
        seeds.iter().for_each(|&seed| enqueue(queue, seed));
        let mut done = 0;
        while let Some(&cell) = queue.get(done) {
            done += 1;
            piece.clear();
            piece.extend(triangle.iter().copied().zip(EDGE..));
            crossed.clear();
            self.filter.any_crossed(self.run(cell), triangle, |plane| {
                crossed.push(plane as u32);
                false
            });
            for &plane in crossed.iter() {
                clip(piece, &self.planes[plane as usize], self.neighbors[plane as usize], spare);
                std::mem::swap(piece, spare);
            }
            if !piece.is_empty() {
                piece.iter().for_each(|&(_, label)| enqueue(queue, label));
                visit(cell, piece);
            }
        }
    }
}

/// Sets `kept` to the part of `piece` where `plane` is at most 0. The new side gets `label`.
#[inline]
pub(super) fn clip(
    piece: &[LabelledVertex],
    plane: &RadicalPlane,
    label: u32,
    kept: &mut Vec<LabelledVertex>,
) {
    kept.clear();
    let crossing = |from: &LabelledVertex, to: &LabelledVertex, [start, end]: [f64; 2]| {
        Some((from.0 + (to.0 - from.0) * (start / (start - end)), if end > 0.0 { label } else { from.1 }))
    };
    polygon::clip_with(piece, |(point, _)| plane.at(point), crossing, kept);
}

/// As [`RegularTriangulation::adjacency`], with a triangulation for each large family.
fn sibling_adjacency(spheres: &[Sphere], members: &[Vec<u32>]) -> (Vec<u32>, Vec<u32>) {
    let mut lists = vec![Vec::new(); spheres.len()];
    for family in members {
        if family.len() <= SMALL_FAMILY {
            for &own in family {
                lists[own as usize] = family.iter().copied().filter(|&other| other != own).collect();
            }
            continue;
        }
        let siblings: Vec<Sphere> = family.iter().map(|&k| spheres[k as usize]).collect();
        let (starts, neighbors) = RegularTriangulation::new(&siblings, &NormalizedMesh::REGION).adjacency();
        for (&own, run) in family.iter().zip(starts.windows(2)) {
            let run = &neighbors[run[0] as usize..run[1] as usize];
            lists[own as usize] = run.iter().map(|&k| family[k as usize]).collect();
        }
    }
    let ends = lists.iter().scan(0, |end, list| {
        *end += list.len() as u32;
        Some(*end)
    });
    ([0].into_iter().chain(ends).collect(), lists.concat())
}
