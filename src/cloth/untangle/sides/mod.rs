//! Chooses on which side of each other the two parts along a curve belong, and puts them there.
//!
//! The stacks, which are the pairs of faces that lie one over the other, form a surface. On it the height of one part
//! over the other is continuous, and is zero just on the curves. In a free cloth it has one sign on each connected
//! region. So a flood from a curve finds all that has the wrong sign, and each stack there gives linear constraints.
//!
//! Baraff, Witkin and Kass (2003) flood each part alone, which needs a curve that cuts both in two. A flood of the
//! pairs also serves for curves that end at a border, and for nested ones.

mod curve;
mod layers;
mod overlap;
mod shadow;
mod stack;

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use self::curve::TracedCurve;
use self::stack::{Stack, sorted};
use super::problem::{Checked, Problem};
use super::projection::{Stiffness, project};
use crate::{Point, Vector};

/// The floods of one round take in at most this many stacks for each face, and the second number in all, which is
/// about a gigabyte. The next round takes up what is left.
const STACKS_FOR_FACE: usize = 64;
const MOST_STACKS: usize = 1_500_000;

/// Which of the two floods to use.
#[derive(Clone, Copy)]
pub(super) enum Flood {
    Layers,
    Shadows,
}

pub(super) struct Sides<'a> {
    problem: &'a Problem<'a>,
    flood: Flood,
    /// The stacks that were kept apart in the last round. Without them, a layer that is pushed from both sides would
    /// swing from one to the other.
    held: Vec<Stack>,
}

impl<'a> Sides<'a> {
    pub fn new(problem: &'a Problem<'a>, flood: Flood) -> Self {
        Self { problem, flood, held: Vec::new() }
    }

    /// Parts the pairs, and lifts what has sunk into an obstacle. It is false if it finds nothing to do.
    pub fn round(&mut self, Checked { at, pairs, sunk }: &mut Checked) -> bool {
        let Problem { surface, solids, .. } = self.problem;
        let mut work_left = MOST_STACKS.min(STACKS_FOR_FACE * surface.faces.len());
        let (regions, stiffness) = match self.flood {
            Flood::Layers => (self.layers(at, pairs, &mut work_left), Stiffness::Limp),
            Flood::Shadows => (self.shadows(at, pairs, &mut work_left), Stiffness::Stiff),
        };
        if regions.is_empty() && sunk.is_empty() {
            return false;
        }
        let (mut stacks, separations) = consistent(regions);
        let held = self.held.iter().filter(|stack| !separations.contains_key(&stack.pair()));
        stacks.extend(held.filter_map(|stack| stack.renewed(surface, at)));
        let mut constraints = Vec::new();
        stacks.retain(|stack| {
            let before = constraints.len();
            constraints.extend(stack.constraints(surface, at));
            constraints.len() > before
        });
        // A flood knows on which side of an obstacle a vertex belongs. The nearest way out is only a guess.
        let on_obstacles = stacks.iter().filter(|stack| !surface.is_cloth(stack.faces[1]));
        let flooded: HashSet<u32> = on_obstacles.flat_map(|stack| surface.corners(stack.faces[0])).collect();
        let unflooded = sunk.iter().filter(|(vertex, _)| !flooded.contains(vertex));
        constraints.extend(unflooded.filter_map(|&sunk| solids.lift((surface, at), sunk)));
        self.held = stacks;
        project(surface, at, constraints, stiffness);
        true
    }

    /// A region of stacks for each pair that is in none yet.
    fn layers(&self, at: &[Point], pairs: &[[u32; 2]], work_left: &mut usize) -> Vec<Vec<Stack>> {
        let mut covered = HashSet::default();
        let region = |&pair: &[u32; 2]| {
            if *work_left == 0 || covered.contains(&pair) {
                return None;
            }
            let stacks =
                layers::flood((&self.problem.surface, at), pair, || self.known_side(at, pair), work_left)?;
            covered.extend(stacks.iter().map(Stack::pair));
            Some(stacks)
        };
        pairs.iter().filter_map(region).collect()
    }

    /// A region of stacks for each curve that is not all in one yet, the longest curve first.
    fn shadows(&self, at: &[Point], pairs: &[[u32; 2]], work_left: &mut usize) -> Vec<Vec<Stack>> {
        let (surface, mut left) = (&self.problem.surface, pairs.iter().copied().collect());
        let mut curves =
            Vec::from_iter(pairs.iter().filter_map(|&pair| TracedCurve::trace(surface, at, pair, &mut left)));
        curves.sort_by_key(|curve| Reverse(curve.pairs.len()));
        let mut covered = HashSet::default();
        let region = |curve: &TracedCurve| {
            if *work_left == 0 || curve.pairs.iter().all(|&pair| covered.contains(&sorted(pair))) {
                return None;
            }
            let known = curve.pairs.iter().filter_map(|&pair| self.known_side(at, pair)).sum();
            let stacks = shadow::flood((surface, at), curve, known, work_left)?;
            covered.extend(stacks.iter().map(Stack::pair));
            Some(stacks)
        };
        curves.iter().filter_map(region).collect()
    }

    /// The side of the second face on which the first belongs, if an obstacle or the order of layers says so.
    fn known_side(&self, at: &[Point], [f, g]: [u32; 2]) -> Option<Vector> {
        let Problem { surface, solids, order, .. } = self.problem;
        if surface.is_cloth(g) { order.side(surface, at, [f, g]) } else { solids.outward_normal(g) }
    }
}

/// The stacks of the regions, and the separation of each pair of faces. Of two regions that disagree, the larger has
/// seen more, and is kept.
fn consistent(mut regions: Vec<Vec<Stack>>) -> (Vec<Stack>, HashMap<[u32; 2], Vector>) {
    regions.sort_by_key(|stacks| Reverse(stacks.len()));
    let (mut kept, mut separations) = (Vec::new(), HashMap::<_, Vector>::default());
    for stacks in regions {
        let agrees = |stack: &Stack| {
            separations.get(&stack.pair()).is_none_or(|other| other.dot(&stack.separation()) > 0.0)
        };
        if stacks.iter().all(agrees) {
            let is_new = |stack: &Stack| separations.insert(stack.pair(), stack.separation()).is_none();
            kept.extend(stacks.into_iter().filter(is_new));
        }
    }
    (kept, separations)
}
