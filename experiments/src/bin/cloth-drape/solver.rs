//! A small position-based solver (Müller et al. 2007), with contacts from [`Cloth::sweep`].

use osculate::cloth::{Cloth, Contacts, EdgeEdge, SweepOptions, VertexFace};
use osculate::continuous::{FeaturePair, LinearOptions};
use osculate::{Mesh, Point, Result, Vector};

/// In seconds. Lengths are in metres.
pub const STEP: f64 = 1.0 / 150.0;
const GRAVITY: Vector = Vector::new(0.0, -9.81, 0.0);
/// The acceleration for each unit of the air's speed through the cloth.
const DRAG: f64 = 2.5;
const FRICTION: f64 = 0.4;
const BENDING: f64 = 0.03;
const ITERATIONS: usize = 6;
/// How often contacts that are left are pushed apart, before their vertices are held still.
const RETRIES: usize = 4;

/// Two vertices, their distance at rest, and the share of its error that one pass takes out.
struct Spring([usize; 2], f64, f64);

/// Keeps the sum of `weights` times the vertices at least the thickness along `normal`.
struct Separation {
    vertices: [usize; 4],
    weights: [f64; 4],
    normal: Vector,
}

pub struct Solver {
    /// The cloth's vertices, then the body's, which never move.
    positions: Vec<Point>,
    velocities: Vec<Vector>,
    /// The cloth's faces, and the body's in its own indices.
    faces: [Vec<[u32; 3]>; 2],
    springs: Vec<Spring>,
    thickness: f64,
    /// `None` if contacts are ignored.
    cloth: Option<Cloth>,
    /// How often a vertex was held still for a step.
    pub held: usize,
    /// How many pairs of the cloth's own features were near in the last step.
    pub self_contacts: usize,
}

impl Solver {
    /// `sheet` is a grid with `side` vertices in each row.
    pub fn new(sheet: &Mesh, side: usize, body: &Mesh, handles_contacts: bool) -> Result<Self> {
        let (at, mut springs) = (sheet.vertices(), Vec::new());
        let links = [(0, 1, 1.0), (1, 0, 1.0), (1, 1, 0.3), (1, -1, 0.3), (0, 2, BENDING), (2, 0, BENDING)];
        for (down, across, stiffness) in links {
            for from in 0..at.len() - down * side {
                if let Some(column) = (from % side).checked_add_signed(across).filter(|&column| column < side)
                {
                    let to = (from / side + down) * side + column;
                    springs.push(Spring([from, to], (at[to] - at[from]).norm(), stiffness));
                }
            }
        }
        Ok(Self {
            positions: [at, body.vertices()].concat(),
            velocities: vec![Vector::zeros(); at.len()],
            faces: [sheet.faces().to_vec(), body.faces().to_vec()],
            springs,
            thickness: 0.2 * (at[1] - at[0]).norm(),
            cloth: handles_contacts.then(|| Cloth::new(sheet, std::slice::from_ref(body))).transpose()?,
            held: 0,
            self_contacts: 0,
        })
    }

    pub fn vertices(&self) -> &[Point] {
        &self.positions[..self.velocities.len()]
    }

    pub fn mean_speed(&self) -> f64 {
        self.velocities.iter().map(Vector::norm).sum::<f64>() / self.velocities.len() as f64
    }

    pub fn step(&mut self, wind: Vector) -> Result<()> {
        let mut next = self.predict(wind);
        (0..ITERATIONS).for_each(|_| self.relax(&mut next, &[]));
        let mut separations = self.separations(&next, 1.5 * self.thickness)?;
        let is_own = |one: &&Separation| one.vertices.iter().all(|&vertex| vertex < self.velocities.len());
        self.self_contacts = separations.iter().filter(is_own).count();
        (0..ITERATIONS).for_each(|_| self.relax(&mut next, &separations));
        // Each round after the retries holds another vertex, and a cloth that is held all over is free.
        for round in 0.. {
            let left = self.separations(&next, 0.0)?;
            let held = self.held;
            if round < RETRIES && !left.is_empty() {
                separations.extend(left);
                (0..ITERATIONS)
                    .for_each(|_| separations.iter().for_each(|one| self.separate(&mut next, one)));
                continue;
            }
            for vertex in left.iter().flat_map(|one| one.vertices) {
                self.held += usize::from(
                    std::mem::replace(&mut next[vertex], self.positions[vertex]) != self.positions[vertex],
                );
            }
            if self.held == held {
                break;
            }
        }
        for (velocity, (from, to)) in self.velocities.iter_mut().zip(self.positions.iter().zip(&next)) {
            *velocity = (to - from) / STEP;
        }
        self.positions = next;
        Ok(())
    }

    fn predict(&self, wind: Vector) -> Vec<Point> {
        let mut normals = vec![Vector::zeros(); self.velocities.len()];
        for face in &self.faces[0] {
            let [a, b, c] = face.map(|vertex| self.positions[vertex as usize]);
            face.iter().for_each(|&vertex| normals[vertex as usize] += (b - a).cross(&(c - a)));
        }
        let mut next = self.positions.clone();
        for (point, (velocity, normal)) in next.iter_mut().zip(self.velocities.iter().zip(normals)) {
            let (normal, air) = (normal.try_normalize(0.0).unwrap_or_default(), wind - velocity);
            *point += (velocity + (GRAVITY + (normal * normal.dot(&air) + air * 0.2) * DRAG) * STEP) * STEP;
        }
        next
    }

    fn relax(&self, next: &mut [Point], separations: &[Separation]) {
        for &Spring([a, b], rest, stiffness) in &self.springs {
            let along = next[b] - next[a];
            let pull = along * (0.5 * stiffness * (1.0 - rest / along.norm().max(1e-9)));
            next[a] += pull;
            next[b] -= pull;
        }
        // The floor is a plane, and needs no search.
        for (point, from) in next.iter_mut().zip(self.vertices()).filter(|(point, _)| point.y < 0.0) {
            *point += push(&Vector::y(), -point.y, &(*point - from));
        }
        separations.iter().for_each(|one| self.separate(next, one));
    }

    fn separate(&self, next: &mut [Point], Separation { vertices, weights, normal }: &Separation) {
        let gap = |at: &[Point]| (0..4).map(|k| at[vertices[k]].coords * weights[k]).sum::<Vector>();
        let depth = self.thickness - gap(next).dot(normal);
        let movable = (0..4).filter(|&k| vertices[k] < self.velocities.len());
        if depth > 0.0 {
            let inertia: f64 = movable.clone().map(|k| weights[k] * weights[k]).sum();
            let shift = push(normal, depth, &(gap(next) - gap(&self.positions))) / inertia;
            movable.for_each(|k| next[vertices[k]] += shift * weights[k]);
        }
    }

    /// One for each two features that come within `thickness` on the way to `next`.
    fn separations(&mut self, next: &[Point], thickness: f64) -> Result<Vec<Separation>> {
        let (Some(cloth), count) = (&mut self.cloth, self.velocities.len()) else { return Ok(Vec::new()) };
        let contacts = cloth.sweep(
            &self.positions[..count],
            &next[..count],
            &SweepOptions { thickness, ..SweepOptions::default() },
        )?;
        let mut separations = Vec::new();
        for (kind, corners) in self.corners(&contacts) {
            let vertices = corners.map(|corner| corner as usize);
            let [start, end] = [&self.positions, next].map(|at| vertices.map(|vertex| at[vertex]));
            let signs = [1.0, if kind == FeaturePair::EdgeEdge { 1.0 } else { -1.0 }, -1.0, -1.0];
            separations.extend(
                kind.linear(
                    &start,
                    &end,
                    &LinearOptions { until: 1.0, clearance: thickness, ..Default::default() },
                )?
                .map(|hit| Separation {
                    vertices,
                    weights: std::array::from_fn(|k| signs[k] * hit.weights[k]),
                    normal: hit.normal,
                }),
            );
        }
        Ok(separations)
    }

    /// The corners of each contact, as indices of `positions`.
    fn corners(&self, contacts: &Contacts) -> Vec<(FeaturePair, [u32; 4])> {
        let (body, offsets, mut all) =
            (&contacts.obstacles[0], [0, self.velocities.len() as u32], Vec::new());
        for (list, own, other) in
            [(&contacts.vertex_face, 0, 0), (&body.vertex_face, 0, 1), (&body.obstacle_vertex_face, 1, 0)]
        {
            all.extend(list.iter().map(|&VertexFace { vertex, face, .. }| {
                let [a, b, c] = self.faces[other][face as usize].map(|corner| corner + offsets[other]);
                (FeaturePair::VertexFace, [vertex + offsets[own], a, b, c])
            }));
        }
        for (list, offset) in [&contacts.edge_edge, &body.edge_edge].into_iter().zip(offsets) {
            all.extend(list.iter().map(|&EdgeEdge { edges: [[a, b], [c, d]], .. }| {
                (FeaturePair::EdgeEdge, [a, b, c + offset, d + offset])
            }));
        }
        all
    }
}

/// The move that undoes `depth` along `normal`, and as much of the sideways `travel` as friction allows.
fn push(normal: &Vector, depth: f64, travel: &Vector) -> Vector {
    normal * depth - (travel - normal * travel.dot(normal)).cap_magnitude(FRICTION * depth)
}
