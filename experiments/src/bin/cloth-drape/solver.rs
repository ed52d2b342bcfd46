//! A small position-based solver (Müller et al. 2007), which leaves its contacts to [`Cloth::advance`].

use osculate::cloth::{AdvanceOptions, Cloth, NearOptions, VertexGroups};
use osculate::{Mesh, Point, Result, Vector, shapes};

/// In seconds. Lengths are in metres.
pub const STEP: f64 = 1.0 / 150.0;
const GRAVITY: Vector = Vector::new(0.0, -9.81, 0.0);
/// The acceleration for each unit of the air's speed through the cloth.
const DRAG: f64 = 2.5;
const FRICTION: f64 = 0.4;
const BENDING: f64 = 0.03;
const ITERATIONS: usize = 12;
/// Wider than the strongest wind can carry the sheet.
const FLOOR_WIDTH: f64 = 200.0;

/// Two vertices, their distance at rest, and the fraction of its error that one pass takes out.
struct Spring([usize; 2], f64, f64);

pub struct Solver {
    positions: Vec<Point>,
    velocities: Vec<Vector>,
    faces: Vec<[u32; 3]>,
    springs: Vec<Spring>,
    cloth: Cloth,
    options: AdvanceOptions,
    /// How often a vertex moved with an impact zone for a step.
    pub held: usize,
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
        let floor = shapes::sheet(FLOOR_WIDTH, FLOOR_WIDTH, 1, 1)?;
        let mut cloth = Cloth::new(sheet, &[floor, body.clone()])?;
        if !handles_contacts {
            // The floor alone is left to meet.
            let [own, floor, body] =
                [(0, at.len()), (1, 4), (0, body.vertices().len())].map(|(group, count)| vec![group; count]);
            cloth.set_groups(&VertexGroups {
                cloth: own,
                obstacles: vec![floor, body],
                ignored: vec![[0, 0]],
                ..VertexGroups::default()
            })?;
        }
        let thickness = Some(0.2 * (at[1] - at[0]).norm());
        Ok(Self {
            positions: at.to_vec(),
            velocities: vec![Vector::zeros(); at.len()],
            faces: sheet.faces().to_vec(),
            springs,
            cloth,
            options: AdvanceOptions { thickness, friction: FRICTION, ..AdvanceOptions::default() },
            held: 0,
        })
    }

    pub fn vertices(&self) -> &[Point] {
        &self.positions
    }

    pub fn mean_speed(&self) -> f64 {
        self.velocities.iter().map(Vector::norm).sum::<f64>() / self.velocities.len() as f64
    }

    /// How many pairs of the cloth's own features are kept apart: those within one and a half thicknesses.
    pub fn self_contacts(&mut self) -> Result<usize> {
        let within = 1.5 * self.options.thickness.unwrap_or(0.0);
        let near = self.cloth.near(&self.positions, &NearOptions { within, ..NearOptions::default() })?;
        Ok(near.vertex_face.len() + near.edge_edge.len())
    }

    pub fn step(&mut self, wind: Vector) -> Result<()> {
        let mut wanted = self.predict(wind);
        (0..ITERATIONS).for_each(|_| self.relax(&mut wanted));
        let step = self.cloth.advance(&self.positions, &wanted, &self.options)?;
        let next = step.end.cloth;
        self.held += step.held;
        for (velocity, (from, to)) in self.velocities.iter_mut().zip(self.positions.iter().zip(&next)) {
            *velocity = (to - from) / STEP;
        }
        self.positions = next;
        Ok(())
    }

    fn predict(&self, wind: Vector) -> Vec<Point> {
        let mut normals = vec![Vector::zeros(); self.velocities.len()];
        for face in &self.faces {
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

    fn relax(&self, next: &mut [Point]) {
        for &Spring([a, b], rest, stiffness) in &self.springs {
            let along = next[b] - next[a];
            let pull = along * (0.5 * stiffness * (1.0 - rest / along.norm().max(1e-9)));
            next[a] += pull;
            next[b] -= pull;
        }
    }
}
