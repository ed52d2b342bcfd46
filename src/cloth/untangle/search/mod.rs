//! A local search for the knots that have no layers to put in order: creases, loop vertices and crumpled seams.
//!
//! It tries moves of small patches, and keeps those that lower a sum of crossings, strain and displacement. Faces that
//! stay crossed weigh more with each round, which fills in a local minimum until the search leaves it (Morris 1993).

mod patch;

use crate::{Aabb, Point, Vector};
use foldhash::HashSet;
use parry3d_f64::bounding_volume::Aabb as TreeBox;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};
use rand::RngExt;

use self::patch::Patch;
use super::piercing::Segment;
use super::surface::Surface;
use crate::random::{Generator, generator};

/// The budget of one search: the sum, over its patches, of their faces and of the faces near each of those.
const WORK: usize = 10_000_000;

/// The moves that are tried on a patch.
const MOVES: usize = 16;

/// How far they may take a vertex along each axis, as a fraction of the spacing of the vertices.
const REACH: f64 = 0.7;

/// The passes that restore lengths after a move.
const LENGTH_PASSES: usize = 2;

/// A patch may have one more ring for each so many rounds that its pair has lasted.
const ROUNDS_FOR_RING: f64 = 3.0;

/// The most rings around the centre of a patch.
const MOST_RINGS: f64 = 2.0;

/// The weight that a crossing gains for each round that one of its faces has been crossed.
const AGE_WEIGHT: f64 = 0.3;

/// The cost of a crossing with no length. One that is an edge long costs 1 more.
const PAIR_COST: f64 = 0.1;

/// The move of faces that only touch, as a fraction of the spacing of the vertices.
const PERTURBATION: f64 = 0.01;

pub(super) struct Search<'a> {
    surface: &'a Surface,
    tree: Bvh,
    /// For each face, the number of rounds that it began in a crossing.
    ages: Vec<f64>,
    random: Generator,
    work_left: usize,
}

fn bounds(surface: &Surface, at: &[Point], face: u32) -> Aabb {
    Aabb::around(surface.triangle(at, face))
}

fn tree_box(bounds: &Aabb) -> TreeBox {
    TreeBox::new(bounds.min.coords.into(), bounds.max.coords.into())
}

impl<'a> Search<'a> {
    pub fn new(surface: &'a Surface, at: &[Point], [seed, stream]: [u64; 2]) -> Self {
        let boxes: Vec<_> =
            (0..surface.faces.len() as u32).map(|face| tree_box(&bounds(surface, at, face))).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        Self { surface, tree, work_left: WORK, ages: vec![0.0; boxes.len()], random: generator(seed, stream) }
    }

    /// Tries a patch around each vertex of these pairs, as long as its pair still crosses. It is false once the
    /// budget is spent.
    pub fn round(&mut self, at: &mut [Point], pairs: &[[u32; 2]]) -> bool {
        if self.work_left == 0 {
            return false;
        }
        let surface = self.surface;
        let mut faces = pairs.as_flattened().to_vec();
        faces.sort_unstable();
        faces.dedup();
        faces.iter().for_each(|&face| self.ages[face as usize] += 1.0);
        let mut tried = HashSet::default();
        let touching: Vec<_> =
            pairs.iter().filter(|&&pair| Segment::new(surface, at, pair).is_none()).collect();
        touching.into_iter().for_each(|&pair| self.perturb(at, pair));
        for &pair in pairs {
            for vertex in pair
                .into_iter()
                .flat_map(|face| surface.corners(face))
                .filter(|&v| Patch::may_hold(surface, v))
            {
                if self.work_left > 0 && Segment::new(surface, at, pair).is_some() && tried.insert(vertex) {
                    let age = self.ages[pair[0] as usize].min(self.ages[pair[1] as usize]);
                    let most = (age / ROUNDS_FOR_RING).min(MOST_RINGS) as usize;
                    let rings = self.random.random_range(0..=most).min(self.random.random_range(0..=most));
                    self.improve(at, &Patch::new(surface, vertex, rings));
                }
            }
        }
        true
    }

    /// Faces that only touch, or overlap in a plane, have no segment to shorten. A small move parts them or gives one.
    fn perturb(&mut self, at: &mut [Point], pair: [u32; 2]) {
        let [own, other] = pair.map(|face| self.surface.corners(face));
        let unshared = [(own, other), (other, own)]
            .into_iter()
            .flat_map(|(own, other)| own.into_iter().filter(move |vertex| !other.contains(vertex)));
        for vertex in unshared.filter(|&vertex| self.surface.is_movable(vertex)) {
            at[vertex as usize] += self.direction() * (PERTURBATION * self.surface.spacing[vertex as usize]);
            self.refit(at, self.surface.faces_at(vertex));
        }
    }

    fn direction(&mut self) -> Vector {
        Vector::from_fn(|_, _| self.random.random_range(-1.0..1.0)).normalize()
    }

    fn refit(&mut self, at: &[Point], faces: impl Iterator<Item = u32>) {
        faces.for_each(|face| self.tree.insert(tree_box(&bounds(self.surface, at, face)), face));
    }

    /// Makes the best of some random moves, each from the best so far. They stay within reach of the listed faces.
    fn improve(&mut self, at: &mut [Point], patch: &Patch) {
        let surface = self.surface;
        let reach = REACH * surface.spacing[patch.centre() as usize];
        let near = |&face: &u32| {
            let around = tree_box(&bounds(surface, at, face).grown(reach));
            let others = self.tree.intersect_aabb(&around).filter(|other| !patch.faces.contains(other));
            others.map(|other| (other, bounds(surface, at, other))).collect()
        };
        let near: Vec<Vec<_>> = patch.faces.iter().map(near).collect();
        self.work_left = self.work_left.saturating_sub(near.iter().map(|near| 1 + near.len()).sum());
        let start = patch.positions(at);
        let (mut best, mut least) = (start.clone(), self.cost(at, patch, &near, f64::INFINITY));
        for attempt in 0..MOVES {
            let size = self.random.random_range(0.15..1.0_f64).powi(2);
            if attempt % 8 == 0 {
                patch.smooth(surface, at, size.sqrt());
            } else {
                patch.shift(at, &(self.direction() * (size * reach)));
            }
            (0..LENGTH_PASSES).for_each(|_| patch.restore_lengths(surface, at));
            let moved = patch.positions(at);
            if moved.iter().zip(&start).all(|(to, from)| (to - from).amax() <= reach) {
                let cost = self.cost(at, patch, &near, least);
                if cost < least {
                    (best, least) = (moved, cost);
                }
            }
            patch.place(at, &best);
        }
        if best != start {
            self.refit(at, patch.faces.iter().copied());
        }
    }

    /// The part of the cost that the patch can change, or some sum above `limit`.
    fn cost(&self, at: &[Point], patch: &Patch, near: &[Vec<(u32, Aabb)>], limit: f64) -> f64 {
        let surface = self.surface;
        let mut cost = patch.deformation(surface, at);
        let mut own = Vec::with_capacity(patch.faces.len());
        for (&face, near) in patch.faces.iter().zip(near) {
            if cost >= limit {
                break;
            }
            let around = bounds(surface, at, face);
            for &(other, _) in near.iter().chain(&own).filter(|(_, bounds)| around.overlaps(bounds)) {
                if let Some(segment) =
                    Segment::new(surface, at, [face, other]).filter(|_| !surface.ignores([face, other]))
                {
                    let spacing = surface.pair_spacing([face, other]);
                    let weight = 1.0 + AGE_WEIGHT * (self.ages[face as usize] + self.ages[other as usize]);
                    cost += weight * (PAIR_COST + segment.span.norm() / spacing);
                }
            }
            own.push((face, around));
        }
        cost
    }
}
