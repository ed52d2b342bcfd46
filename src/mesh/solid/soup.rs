//! The generalised winding number (Jacobson et al. 2013), with distant faces summed as dipoles
//! (Barill et al. 2018).

use std::f64::consts::PI;

use crate::bvh::Child;
use crate::geometry::triangle;
use crate::{Aabb, Mesh, Point, Vector};

/// A node is summed as one dipole from this many of its radii away.
const DISTANT: f64 = 2.5;

#[derive(Clone, Copy, Debug)]
struct Dipole {
    center: Point,
    area: f64,
    vector_area: Vector,
    bounds: Aabb,
}

/// One dipole for each node of the mesh's hierarchy.
#[derive(Clone, Debug)]
pub(super) struct Dipoles(Vec<Dipole>);

impl Dipoles {
    pub fn new(mesh: &Mesh, signs: &[i8]) -> Self {
        let bvh = mesh.bvh();
        let empty = Dipole {
            center: mesh.bounds().min,
            area: 0.0,
            vector_area: Vector::zeros(),
            bounds: Aabb::EMPTY,
        };
        let mut dipoles = vec![empty; bvh.node_count()];
        for node in (0..dipoles.len()).rev() {
            let mut sum = empty;
            for child in bvh.children(node) {
                let part = match child {
                    Child::Node(node) => dipoles[node],
                    Child::Item(face) => {
                        let corners = mesh.triangle(face);
                        let vector_area = triangle::vector_area(&corners) * f64::from(signs[face]);
                        let (center, bounds) = (triangle::centroid(&corners), Aabb::around(corners));
                        Dipole { center, area: vector_area.norm(), vector_area, bounds }
                    }
                };
                sum.area += part.area;
                sum.center +=
                    (part.center - sum.center) * if sum.area > 0.0 { part.area / sum.area } else { 1.0 };
                sum.vector_area += part.vector_area;
                sum.bounds = sum.bounds.merged(&part.bounds);
            }
            dipoles[node] = sum;
        }
        Self(dipoles)
    }

    pub fn winding_number(&self, mesh: &Mesh, signs: &[i8], point: &Point) -> f64 {
        self.solid_angle(mesh, signs, point, 0) / (4.0 * PI)
    }

    fn solid_angle(&self, mesh: &Mesh, signs: &[i8], point: &Point, node: usize) -> f64 {
        let Dipole { center, vector_area, bounds, .. } = &self.0[node];
        let (arm, reach) = (center - point, (bounds.max - center).sup(&(center - bounds.min)));
        let distance_squared = arm.norm_squared();
        if distance_squared > DISTANT * DISTANT * reach.norm_squared() {
            return arm.dot(vector_area) / (distance_squared * distance_squared.sqrt());
        }
        let of_child = |child| match child {
            Child::Node(node) => self.solid_angle(mesh, signs, point, node),
            Child::Item(face) => f64::from(signs[face]) * triangle::solid_angle(&mesh.triangle(face), point),
        };
        mesh.bvh().children(node).map(of_child).sum()
    }
}
