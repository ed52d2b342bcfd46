//! The obstacles that have an inside, and the ways out of them.

use std::ops::Range;

use super::projection::Constraint;
use super::surface::Surface;
use crate::cloth::Positions;
use crate::cloth::groups::GroupTable;
use crate::cloth::objects::Objects;
use crate::error::ensure;
use crate::geometry::triangle::centroid;
use crate::mesh::SolidKind;
use crate::{Mesh, Point, Result, Vector};

/// A vertex of the cloth, and the place among the solids of one that it is in.
pub(super) type Sunk = (u32, usize);

struct Solid {
    mesh: Mesh,
    /// Its place among all obstacles, and its faces in the common numbering.
    obstacle: usize,
    faces: Range<u32>,
}

pub(super) struct Solids {
    solids: Vec<Solid>,
    groups: GroupTable,
}

impl Solids {
    pub fn new(objects: &Objects, at: &Positions) -> Result<Self> {
        let mut solids = Vec::new();
        for (index, obstacle) in objects.obstacles.iter().enumerate() {
            let mesh = obstacle.at(objects.obstacle_at(at, index))?;
            if mesh.solid_kind() != SolidKind::Sheet {
                let faces = obstacle.first_face..obstacle.first_face + mesh.faces().len() as u32;
                solids.push(Solid { mesh: mesh.into_owned(), obstacle: index, faces });
            }
        }
        Ok(Self { solids, groups: objects.groups.clone() })
    }

    /// Refuses a pin inside a solid, around which the cloth could only be torn.
    pub fn check_pins(&self, at: &[Point], pinned: &[u32], surface: &Surface) -> Result<()> {
        for Solid { mesh, obstacle, .. } in &self.solids {
            for &vertex in
                pinned.iter().filter(|&&vertex| surface.faces_at(surface.original(vertex)).next().is_some())
            {
                ensure!(
                    self.groups.ignores_obstacle(vertex as usize, *obstacle)
                        || !mesh.contains(&at[vertex as usize]),
                    "vertex {vertex} is pinned inside obstacle {obstacle} or on it, so the cloth cannot come free"
                );
            }
        }
        Ok(())
    }

    /// The vertices that are in a solid and may move.
    pub fn sunk(&self, surface: &Surface, at: &[Point]) -> Vec<Sunk> {
        let mut sunk = Vec::new();
        for (index, Solid { mesh, obstacle, .. }) in self.solids.iter().enumerate() {
            let inside =
                (0..).zip(mesh.contains_each(&at[..surface.cloth_vertices])).filter(|&(vertex, inside)| {
                    inside
                        && surface.is_movable(vertex)
                        && !self.groups.ignores_obstacle(vertex as usize, *obstacle)
                });
            sunk.extend(inside.map(|(vertex, _)| (vertex, index)));
        }
        sunk
    }

    /// What takes a vertex out of its solid by the nearest way.
    pub fn lift(&self, (surface, at): (&Surface, &[Point]), (vertex, solid): Sunk) -> Option<Constraint> {
        let way = self.solids[solid].mesh.signed_distance_from(0, &at[vertex as usize]);
        let least = way.point.coords.dot(&way.gradient) + surface.gap(surface.spacing[vertex as usize]);
        Constraint::new((surface, at), [(vertex, 1.0)], way.gradient, least)
    }

    /// The normal of an obstacle's face that points out of its solid, however the face is wound.
    pub fn outward_normal(&self, face: u32) -> Option<Vector> {
        let Solid { mesh, faces, .. } = self.solids.iter().find(|solid| solid.faces.contains(&face))?;
        let own = (face - faces.start) as usize;
        Some(mesh.signed_distance_from(own, &centroid(&mesh.triangle(own))).gradient)
    }

    /// The direction in which the signed distance to the nearest solid grows.
    pub fn away_from_nearest(&self, point: &Point) -> Option<Vector> {
        let distances = self.solids.iter().map(|solid| solid.mesh.signed_distance_from(0, point));
        distances.min_by(|a, b| a.distance.total_cmp(&b.distance)).map(|nearest| nearest.gradient)
    }
}
