//! The first contact of a sphere tree's leaves with another tree, a mesh or a primitive.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::Serialize;

use super::span::{margins, spans};
use super::spheres::{Obstacle, sphere_hit};
use super::trees::{OPENING_GAP, first_leaves, placed};
use crate::continuous::advancement::{Margins, SweepOptions};
use crate::motion::Motion;
use crate::narrow::witness::Witness;
use crate::proximity::{Collider, Shape};
use crate::spheres::Hierarchy;
use crate::{Mesh, Point, Result, Sphere, SphereTree, Vector};

/// When and where a leaf of a tree A first meets a body B.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LeafContact {
    /// The time, which is never late. It is 0 if they start in collision.
    pub time: f64,
    /// Midway between the leaf's surface and B's, in the world.
    pub point: Point,
    /// The unit vector from B to A.
    pub normal: Vector,
    /// For A and for B, the leaf or the face that meets. A primitive and the cap of a hole have none.
    pub indices: [Option<usize>; 2],
    /// The tolerance that was used: the one given, or the default, which rounding raises far from the origin.
    pub tolerance: f64,
}

impl LeafContact {
    /// `leaf` is placed, and `on_other` is B's point that is nearest to its centre.
    fn new(time: f64, leaf: Sphere, (on_other, normal): (Point, Vector), margins: &Margins) -> Self {
        let point = nalgebra::center(&(leaf.center - normal * leaf.radius), &on_other);
        // Adding zero turns -0 into 0.
        Self {
            time,
            point,
            normal: normal + Vector::zeros(),
            indices: [None; 2],
            tolerance: margins.tolerance,
        }
    }
}

impl SphereTree {
    /// The first contact of a moving tree's leaves with `other`, or `None` if they stay apart.
    ///
    /// Never late: the leaves keep the clearance before the returned time, and one is within the tolerance of
    /// it then. So a mesh that they cover keeps it too, in the sense of [`collide`](Self::collide).
    #[doc(alias("time_of_impact", "ccd"))]
    pub fn sweep<'a>(
        &self,
        motion: &Motion,
        other: impl Into<Collider<'a>>,
        other_motion: &Motion,
        options: &SweepOptions,
    ) -> Result<Option<LeafContact>> {
        let (leaves, motions) = (self.leaf_hierarchy(), [motion, other_motion]);
        let against = |obstacle: Obstacle| {
            let margins = margins(motions, [leaves.bounds, obstacle.bounds()?], options)?;
            Ok(first_on_obstacle(leaves, obstacle, motions, &margins))
        };
        match other.into() {
            Collider::Tree(other) => {
                let sides = [leaves, other.leaf_hierarchy()];
                Ok(first_on_tree(sides, motions, &margins(motions, sides.map(|side| side.bounds), options)?))
            }
            Collider::Mesh(mesh) => against(Obstacle::Mesh(mesh)),
            Collider::Primitive(primitive) => match primitive.0 {
                Shape::Ball(ball) => against(Obstacle::Sphere(ball)),
                Shape::Plane(plane) => against(Obstacle::Plane { point: plane.point, normal: plane.normal }),
                Shape::Triangle(corners) => against(Obstacle::Triangle(corners)),
                Shape::Cuboid(cuboid) => {
                    let found = against(Obstacle::Mesh(&cuboid.mesh()?))?;
                    Ok(found.map(|contact| LeafContact { indices: [contact.indices[0], None], ..contact }))
                }
            },
        }
    }
}

fn first_on_tree(sides: [&Hierarchy; 2], motions: [&Motion; 2], margins: &Margins) -> Option<LeafContact> {
    let lists = sides.map(|side| &side.nodes[..]);
    let (time, nodes) = spans(motions, margins).find_map(|span| first_leaves(&span, lists, margins))?;
    let [leaf, other] = placed(lists, nodes, &motions.map(|motion| motion.pose_at(time)));
    let normal = Witness::new(&[leaf.center], &[other.center]).normal;
    Some(LeafContact {
        indices: [0, 1].map(|side| Some(sides[side].index(nodes[side]))),
        ..LeafContact::new(time, leaf, (other.center + normal * other.radius, normal), margins)
    })
}

/// A parent meets the obstacle no later than its children, so opening the earliest sphere again and again
/// ends at the first leaf.
fn first_on_obstacle(
    leaves: &Hierarchy,
    obstacle: Obstacle,
    motions: [&Motion; 2],
    margins: &Margins,
) -> Option<LeafContact> {
    let (mut queue, mut opened, mut from) = (BinaryHeap::new(), 0..1, 0.0);
    let node = loop {
        for index in opened {
            let node = &leaves.nodes[index as usize];
            let slack = if node.children.is_empty() { 0.0 } else { OPENING_GAP * node.sphere.radius };
            let margins = Margins { tolerance: margins.tolerance + slack, ..*margins };
            let time = match obstacle {
                Obstacle::Mesh(mesh) => meets_solid(&node.sphere, mesh, motions, from, &margins),
                _ => sphere_hit(&node.sphere, obstacle, motions, &margins).map(|hit| hit.time),
            };
            // Times are not negative, so their bits sort as they do. Of equal times, the deepest is first.
            queue.extend(time.map(|time| (Reverse(time.to_bits()), index)));
        }
        let (Reverse(time), index) = queue.pop()?;
        (opened, from) = (leaves.nodes[index as usize].children.clone(), f64::from_bits(time));
        if opened.is_empty() {
            break index;
        }
    };
    let (sphere, [pose, other_pose]) = (leaves.nodes[node as usize].sphere, motions.map(|m| m.pose_at(from)));
    let leaf = Sphere::new(pose.place(&sphere.center), sphere.radius);
    let (witness, face) = if let Obstacle::Mesh(mesh) = obstacle {
        let (point, normal, face) = nearest_on_solid(mesh, &other_pose.unplace(&leaf.center));
        ((other_pose.place(&point), other_pose.rotation() * normal), face)
    } else {
        sphere_hit(&sphere, obstacle, motions, margins).map(|hit| ((hit.point, hit.normal), None))?
    };
    Some(LeafContact {
        indices: [Some(leaves.index(node)), face],
        ..LeafContact::new(from, leaf, witness, margins)
    })
}

/// When a sphere that keeps the clearance until `from` first meets the faces, the caps or the inside of a mesh.
fn meets_solid(
    sphere: &Sphere,
    mesh: &Mesh,
    motions: [&Motion; 2],
    from: f64,
    margins: &Margins,
) -> Option<f64> {
    if mesh.contains(&motions[1].pose_at(from).unplace(&motions[0].pose_at(from).place(&sphere.center))) {
        return Some(from);
    }
    let (centered, margins) = (motions[0].centered_on(&sphere.center), margins.widened(sphere.radius));
    spans([&centered, motions[1]], &margins).filter(|span| span.to >= from).find_map(|span| {
        let times = span.from.max(from)..span.to;
        let boundaries = [Some(mesh), mesh.solid().cap_mesh()].into_iter().flatten();
        let impacts = boundaries
            .filter_map(|mesh| span.time_of_impact([Mesh::origin(), mesh], times.clone(), &margins));
        impacts.reduce(f64::min)
    })
}

/// The nearest point of the faces and caps, the outward direction there, and the face unless it is a cap.
fn nearest_on_solid(mesh: &Mesh, point: &Point) -> (Point, Vector, Option<usize>) {
    let (mut boundary, mut nearest) = (mesh, mesh.closest_point(point));
    let mut face = Some(nearest.face);
    if let Some(caps) = mesh.solid().cap_mesh()
        && let on_cap = caps.closest_point(point)
        && on_cap.distance < nearest.distance
    {
        (boundary, nearest, face) = (caps, on_cap, None);
    }
    let normal = Witness::new(&[*point], &boundary.triangle(nearest.face)).normal;
    (nearest.point, if mesh.contains(point) { -normal } else { normal }, face)
}
