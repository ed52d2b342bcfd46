//! A few rings of vertices that move together, and the moves that the search tries on them.

use crate::{Point, Vector};

use crate::cloth::untangle::surface::Surface;

/// The strain that a move may leave in an edge before its length is restored.
const SLACK: f64 = 0.15;

/// The weights of the square of a strain and of its fourth power. They are equal at a strain of 0.2.
const STRAIN_WEIGHTS: [f64; 2] = [2.0, 50.0];

/// The cost of a vertex that is one edge from where it was given.
const MOVE_WEIGHT: f64 = 0.3;

/// A vertex with more edges than this is in no patch, since the hub of a fan of slivers is too dear to try.
const MOST_EDGES: usize = 32;

pub(super) struct Patch {
    /// From the centre outwards, each with the fraction of a move that it takes.
    vertices: Vec<(u32, f64)>,
    /// The faces at those vertices.
    pub faces: Vec<u32>,
    edges: Vec<u32>,
}

impl Patch {
    pub fn may_hold(surface: &Surface, vertex: u32) -> bool {
        surface.is_movable(vertex) && surface.edges_at(vertex).nth(MOST_EDGES).is_none()
    }

    pub fn new(surface: &Surface, centre: u32, rings: usize) -> Self {
        let mut vertices = vec![(centre, 1.0)];
        for ring in 1..=rings {
            let fraction = 1.0 - (ring as f64 / (rings + 1) as f64).powi(2);
            for index in 0..vertices.len() {
                for neighbour in surface.neighbours(vertices[index].0) {
                    if Self::may_hold(surface, neighbour)
                        && vertices.iter().all(|&(vertex, _)| vertex != neighbour)
                    {
                        vertices.push((neighbour, fraction));
                    }
                }
            }
        }
        let distinct = |mut all: Vec<u32>| {
            all.sort_unstable();
            all.dedup();
            all
        };
        let faces = distinct(vertices.iter().flat_map(|&(vertex, _)| surface.faces_at(vertex)).collect());
        let edges = distinct(vertices.iter().flat_map(|&(vertex, _)| surface.edges_at(vertex)).collect());
        Self { vertices, faces, edges }
    }

    pub fn centre(&self) -> u32 {
        self.vertices[0].0
    }

    pub fn positions(&self, at: &[Point]) -> Vec<Point> {
        self.vertices.iter().map(|&(vertex, _)| at[vertex as usize]).collect()
    }

    pub fn place(&self, at: &mut [Point], positions: &[Point]) {
        self.vertices
            .iter()
            .zip(positions)
            .for_each(|(&(vertex, _), position)| at[vertex as usize] = *position);
    }

    pub fn shift(&self, at: &mut [Point], by: &Vector) {
        self.vertices.iter().for_each(|&(vertex, fraction)| at[vertex as usize] += by * fraction);
    }

    /// Moves each vertex part of the way to the mean of its neighbours, which opens a crease.
    pub fn smooth(&self, surface: &Surface, at: &mut [Point], amount: f64) {
        for &(vertex, fraction) in &self.vertices {
            let sum: Vector =
                surface.neighbours(vertex).map(|other| at[other as usize] - at[vertex as usize]).sum();
            at[vertex as usize] += sum * (amount * fraction / surface.edges_at(vertex).count().max(1) as f64);
        }
    }

    /// Moves each vertex towards where its edges have their lengths, so that a shift becomes a bend.
    pub fn restore_lengths(&self, surface: &Surface, at: &mut [Point]) {
        for &(vertex, _) in &self.vertices {
            for edge in surface.edges_around(vertex) {
                let along = at[edge.other_end(vertex) as usize] - at[vertex as usize];
                let (length, slack) = (along.norm(), SLACK * edge.scale);
                let excess = length - length.clamp(edge.length - slack, edge.length + slack);
                if length > 0.0 {
                    at[vertex as usize] += along * (0.5 * excess / length);
                }
            }
        }
    }

    /// The cost of its strain and its displacement, in the unit of a crossing that is one edge long.
    pub fn deformation(&self, surface: &Surface, at: &[Point]) -> f64 {
        let strain = |&edge: &u32| {
            let squared = surface.edges[edge as usize].strain(at).powi(2);
            STRAIN_WEIGHTS[0] * squared + STRAIN_WEIGHTS[1] * squared * squared
        };
        let displacement = |&(vertex, _): &(u32, f64)| {
            let vertex = vertex as usize;
            MOVE_WEIGHT * ((at[vertex] - surface.given[vertex]) / surface.spacing[vertex]).norm_squared()
        };
        self.edges.iter().map(strain).chain(self.vertices.iter().map(displacement)).sum()
    }
}
