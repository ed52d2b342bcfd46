//! The search for a region that holds a given translation deeply. No guarantee rests on which it finds.

use super::region::{Region, cap_clearance};
use crate::interference::inner_balls::InnerBalls;
use crate::interference::obstacle::CSpaceObstacle;
use crate::mesh::Posed;
use crate::narrow::intersection::common_point;
use crate::narrow::triangles::intersect;
use crate::{Point, Vector};

/// A cover gains more from large balls than from the last of their depth, so they may give up this fraction of it.
const SLACK: f64 = 0.2;

/// The most places on the intersection curves from which balls are grown, and their least spacing, as a fraction of
/// the bodies' size.
const SEEDS: usize = 4;
const SEED_SPACING: f64 = 1.0 / 16.0;

/// Once the curves are being searched, it is worth going on to this many times the wanted depth.
const AMPLE: f64 = 4.0;

/// Where only faces can cover, the deepest of this many pairs that cross is about as deep as any.
const CROSSINGS: usize = 32;

/// The steps that a pair of balls counts as. A pair of faces is one.
const BALL_STEPS: usize = 32;

/// The deepest region of either kind that is found around `at`, and the steps that this took. It tries balls near
/// `hint` first, then the faces that cross and balls grown from those, then a part that is enclosed.
pub(super) fn regions_around(
    obstacle: &CSpaceObstacle,
    at: &Vector,
    wanted: f64,
    hint: Option<InnerBalls>,
) -> ([Option<Region>; 2], usize) {
    let mut search = Search { obstacle, at, wanted, regions: [None, None], depths: [0.0; 2], steps: 0 };
    let bodies @ [a, b] = obstacle.bodies();
    let solids = bodies.map(|body| body.mesh.solid().is_bounded());
    let first = solids
        .iter()
        .position(|&is_solid| is_solid)
        .filter(|_| cap_clearance(bodies, at, obstacle.margin) > 0.0);
    if let (Some(first), Some(balls)) = (first, hint) {
        search.grow(balls, first);
    }
    let moved = a.shifted(at);
    if search.depth() < wanted && !search.try_crossings(&moved, first) && first.is_some() {
        let placed = [&moved, b];
        for outer in (0..2).filter(|&outer| solids[outer]) {
            if let Some(vertex) = placed[1 - outer].vertex_inside(placed[outer]) {
                let mut points = [vertex - at, vertex];
                points[outer] = bodies[outer].triangle(0)[0];
                search.grow(InnerBalls::on_faces(points, [0, 0]), outer);
            }
        }
    }
    (search.regions, search.steps)
}

struct Search<'a> {
    obstacle: &'a CSpaceObstacle<'a>,
    at: &'a Vector,
    wanted: f64,
    /// The deepest so far of faces, and of balls.
    regions: [Option<Region>; 2],
    depths: [f64; 2],
    steps: usize,
}

impl Search<'_> {
    fn depth(&self) -> f64 {
        self.depths[0].max(self.depths[1])
    }

    fn offer(&mut self, region: Region) {
        let kind = usize::from(region.balls().is_some());
        let depth = region.depth(self.at, self.depths[kind]);
        if depth > self.depths[kind] {
            (self.regions[kind], self.depths[kind]) = (Some(region), depth);
        }
    }

    fn grow(&mut self, balls: InnerBalls, first: usize) {
        let bodies = self.obstacle.bodies();
        self.offer(Region::of_balls(
            bodies,
            balls.ascend(bodies, first, self.at, self.wanted, SLACK),
            self.at,
        ));
        self.steps += BALL_STEPS;
    }

    /// Whether any faces cross. Balls are grown too if there is a `solid` body to begin with.
    fn try_crossings(&mut self, moved: &Posed, solid: Option<usize>) -> bool {
        let ([a, b], mut seeds, mut crossings) = (self.obstacle.bodies(), Vec::<Point>::new(), 0);
        moved.find_faces(b, |faces @ [i, j]| {
            let (first, second) = (moved.triangle(i), b.triangle(j));
            self.steps += 1;
            if !intersect(&first, &second) {
                return false;
            }
            crossings += 1;
            self.offer(Region::of_faces([a.triangle(i), second]));
            if let Some(side) = solid.filter(|_| seeds.len() < SEEDS) {
                let point = common_point(&first, &second);
                if seeds.iter().all(|seed| (seed - point).norm() > SEED_SPACING * self.obstacle.size) {
                    seeds.push(point);
                    self.grow(InnerBalls::on_faces([point - self.at, point], faces), side);
                }
            }
            let is_typical =
                solid.is_none() && crossings >= CROSSINGS && self.depth() > self.obstacle.touching_depth();
            is_typical || self.depth() >= AMPLE * self.wanted
        });
        crossings > 0
    }
}
