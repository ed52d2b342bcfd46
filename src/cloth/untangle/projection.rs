//! Moves vertices to meet linear constraints and a limit on strain, by Gauss-Seidel projection (Müller et al. 2007).

use arrayvec::ArrayVec;

use super::surface::{Edge, Surface};
use crate::{Point, Vector};

/// The relative change of length that an edge is allowed.
const STRAIN_LIMIT: f64 = 0.1;

/// An edge with more strain than this shows that the cloth has snagged on something.
pub(super) const TORN: f64 = 1.0;

/// The passes over all constraints. What they leave unmet is found again by the next check.
const PASSES: usize = 20;

/// A stiff cloth gets this many more for each spacing of its deepest constraint, up to the second number.
const PASSES_FOR_DEPTH: [f64; 2] = [10.0, 100.0];

/// A stiff cloth drags its neighbours along where it has moved over this fraction of the spacing.
const LEAST_DRAG: f64 = 0.05;

/// A push is damped as if it also moved a vertex of this squared weight. That bounds the move of a vertex which has
/// little weight beside pinned ones.
const DAMPING: f64 = 0.02;

/// How a move spreads to the vertices around it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stiffness {
    /// Only as the limit on strain demands, which moves least.
    Limp,
    /// Also about as far as it is long. Edges alone do not resist bending, and would let a limb be pressed flat.
    Stiff,
}

/// A weighted sum of vertices is to be at least `least` along `normal`.
pub(super) struct Constraint {
    /// The vertices that may move, with their weights.
    terms: ArrayVec<(u32, f64), 6>,
    normal: Vector,
    least: f64,
    /// The push that changes the sum by one unit.
    mass: f64,
    /// The sum of its pushes so far.
    push: f64,
}

impl Constraint {
    /// `None` if none of the vertices may move.
    pub fn new(
        (surface, at): (&Surface, &[Point]),
        all: impl IntoIterator<Item = (u32, f64)>,
        normal: Vector,
        mut least: f64,
    ) -> Option<Self> {
        let mut terms = ArrayVec::new();
        for (vertex, weight) in all.into_iter().filter(|&(_, weight)| weight != 0.0) {
            match surface.is_movable(vertex) {
                true => terms.push((vertex, weight)),
                false => least -= weight * at[vertex as usize].coords.dot(&normal),
            }
        }
        let mass = 1.0 / terms.iter().fold(DAMPING, |sum, (_, weight)| sum + weight * weight);
        (!terms.is_empty()).then_some(Self { terms, normal, least, mass, push: 0.0 })
    }

    /// How far the sum is from where it should be.
    fn shortfall(&self, at: &[Point]) -> f64 {
        let height = |&(vertex, weight): &(u32, f64)| weight * at[vertex as usize].coords.dot(&self.normal);
        self.least - self.terms.iter().map(height).sum::<f64>()
    }

    /// Hildreth's step, which takes back earlier pushes if they prove too much.
    fn project(&mut self, at: &mut [Point]) {
        let step = (self.shortfall(at) * self.mass).max(-self.push);
        if step != 0.0 {
            self.push += step;
            self.terms
                .iter()
                .for_each(|&(vertex, weight)| at[vertex as usize] += self.normal * (weight * step));
        }
    }
}

/// The vertices that may have moved, and their edges.
pub(super) struct Zone {
    pub vertices: Vec<u32>,
    is_member: Vec<bool>,
    edges: Vec<u32>,
}

impl Zone {
    pub fn new(surface: &Surface, vertices: impl IntoIterator<Item = u32>) -> Self {
        let mut zone =
            Self { vertices: Vec::new(), is_member: vec![false; surface.cloth_vertices], edges: Vec::new() };
        vertices.into_iter().for_each(|vertex| zone.add(surface, vertex));
        zone
    }

    /// Leaves out a vertex that may not move.
    pub fn add(&mut self, surface: &Surface, vertex: u32) {
        if surface.is_movable(vertex) && !std::mem::replace(&mut self.is_member[vertex as usize], true) {
            self.vertices.push(vertex);
            let is_new =
                |&edge: &u32| !self.is_member[surface.edges[edge as usize].other_end(vertex) as usize];
            self.edges.extend(surface.edges_at(vertex).filter(is_new));
        }
    }

    /// One pass of strain limiting (Provot 1995). The zone grows by the vertices that it pulls.
    pub fn limit_strain(&mut self, surface: &Surface, at: &mut [Point]) {
        for index in 0..self.edges.len() {
            let edge = &surface.edges[self.edges[index] as usize];
            let strain = edge.strain(at);
            let excess = strain - strain.clamp(-STRAIN_LIMIT, STRAIN_LIMIT);
            if excess != 0.0 {
                let [a, b] = edge.ends.map(|end| end as usize);
                let [own, other] = [a, b].map(|end| surface.inverse_masses[end]);
                let along = (at[b] - at[a]).try_normalize(0.0).unwrap_or_default();
                let pull = along * (excess * edge.scale / (own + other));
                at[a] += pull * own;
                at[b] -= pull * other;
                edge.ends.iter().for_each(|&end| self.add(surface, end));
            }
        }
    }

    /// One Gauss-Seidel pass of diffusion on the moves from `start`, which only ever adds to a move. It fades over
    /// the length of the moves nearby, or of the vertex's `depths` entry. The zone grows where it has not faded.
    fn spread(&mut self, surface: &Surface, start: &[Point], at: &mut [Point], depths: &[f64]) {
        for index in 0..self.vertices.len() {
            let vertex = self.vertices[index];
            let (own, spacing) = (vertex as usize, surface.spacing[vertex as usize]);
            let (mut sum, mut count, mut reach) = (Vector::zeros(), 0.0, depths[own].powi(2));
            for moved in surface.neighbours(vertex).map(|other| at[other as usize] - start[other as usize]) {
                (sum, count, reach) = (sum + moved, count + 1.0, reach.max(moved.norm_squared()));
            }
            // The solution of u = reach² Δu at this vertex, since Δu is 4 / spacing² times the mean less the vertex.
            let wanted = sum / (count * (1.0 + spacing.powi(2) / (4.0 * reach)));
            if wanted.norm_squared() > 0.0 {
                at[own] +=
                    wanted * (1.0 - (at[own] - start[own]).dot(&wanted) / wanted.norm_squared()).max(0.0);
            }
            if (at[own] - start[own]).norm() > LEAST_DRAG * spacing {
                surface.neighbours(vertex).for_each(|other| self.add(surface, other));
            }
        }
    }
}

pub(super) fn project(
    surface: &Surface,
    at: &mut [Point],
    mut constraints: Vec<Constraint>,
    stiffness: Stiffness,
) {
    let mut zone = Zone::new(surface, constraints.iter().flat_map(|each| &each.terms).map(|term| term.0));
    let (start, mut depths, mut deepest) = (at.to_vec(), vec![0.0_f64; surface.cloth_vertices], 0.0_f64);
    for constraint in constraints.iter().filter(|_| stiffness == Stiffness::Stiff) {
        let depth = constraint.shortfall(at);
        for vertex in constraint.terms.iter().map(|term| term.0 as usize) {
            (depths[vertex], deepest) =
                (depths[vertex].max(depth), deepest.max(depth / surface.spacing[vertex]));
        }
    }
    for _ in 0..PASSES + (PASSES_FOR_DEPTH[0] * deepest).min(PASSES_FOR_DEPTH[1]) as usize {
        if stiffness == Stiffness::Stiff {
            zone.spread(surface, &start, at, &depths);
        }
        zone.limit_strain(surface, at);
        constraints.iter_mut().for_each(|constraint| constraint.project(at));
    }
}

/// Limits the strain around all vertices that have left their given positions.
pub(super) fn limit_strain(surface: &Surface, at: &mut [Point]) {
    let moved = (0..).zip(at.iter().zip(&surface.given)).filter(|(_, (now, given))| now != given);
    let mut zone = Zone::new(surface, moved.map(|(vertex, _)| vertex));
    (0..PASSES).for_each(|_| zone.limit_strain(surface, at));
}

/// The norm of what the edges' strains have over twice the limit.
pub(super) fn excess_strain(surface: &Surface, at: &[Point]) -> f64 {
    let excess = |edge: &Edge| (edge.strain(at).abs() - 2.0 * STRAIN_LIMIT).max(0.0).powi(2);
    surface.edges.iter().map(excess).sum::<f64>().sqrt()
}

pub(super) fn is_torn(surface: &Surface, at: &[Point]) -> bool {
    surface.edges.iter().any(|edge| edge.strain(at) > TORN)
}
