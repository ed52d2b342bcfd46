//! Every shape as a mesh and a radius around it, so that one set of exact queries serves them all.
//!
//! A ball is a point, a capsule a segment and a cloud many points, each with its radius. A cylinder is a prism
//! that is circumscribed about it.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use hashbrown::HashMap;
use rayon::prelude::*;

use super::hull::Hull;
use crate::bvh::oriented::OrientedBox;
use crate::error::ensure;
use crate::geometry::tolerance::FRAME_DRIFT;
use crate::mesh::SolidKind;
use crate::robot::CollisionShape;
use crate::robot::shape::cuboid;
use crate::{Aabb, Mesh, Point, Result, Sphere, Vector};

/// How far the edges of a prism may stand off its cylinder, in metres. Two together stay below 10⁻⁶.
const FACET_ERROR: f64 = 4.5e-7;

/// The largest radius of a cylinder, in metres. Its prism has 33,000 sides.
const MAX_CYLINDER_RADIUS: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Mesh,
    /// A mesh that fills its bounds.
    Box,
    /// Faces with no area, which the radius makes solid.
    Round,
}

/// A shape that is ready for queries.
#[derive(Debug)]
pub(super) struct Form {
    pub mesh: Arc<Mesh>,
    pub radius: f64,
    pub kind: Kind,
    /// Both are around the mesh, without the radius.
    pub bounds: OrientedBox,
    pub sphere: Sphere,
    /// Around the mesh and its caps. A cloud has none.
    pub hull: Option<Hull>,
    /// No connected part is shorter than this.
    shortest_part: f64,
    /// Nothing longer than this fits inside. It is negative if there is no inside.
    room: f64,
}

impl Form {
    /// `None` for a cloud of no points.
    fn new(shape: &CollisionShape) -> Result<Option<Self>> {
        shape.check()?;
        let along_z =
            |length: f64| vec![Point::new(0.0, 0.0, -length / 2.0), Point::new(0.0, 0.0, length / 2.0)];
        let (mesh, radius, kind) = match *shape {
            CollisionShape::Box { size } => (cuboid(&size)?.into(), 0.0, Kind::Box),
            CollisionShape::Sphere { radius } => (Mesh::origin().clone().into(), radius, Kind::Round),
            CollisionShape::Cylinder { radius, length } => {
                (fine_prism(radius, length)?.into(), 0.0, Kind::Mesh)
            }
            CollisionShape::Capsule { radius, length } => {
                (Mesh::new(along_z(length), vec![[0, 1, 1]])?.into(), radius, Kind::Round)
            }
            CollisionShape::Mesh(ref mesh) => (mesh.clone(), 0.0, Kind::Mesh),
            CollisionShape::Points { ref points, .. } if points.is_empty() => return Ok(None),
            CollisionShape::Points { ref points, radius } => {
                let faces = (0..points.len() as u32).map(|point| [point; 3]).collect();
                (Mesh::new(points.to_vec(), faces)?.into(), radius, Kind::Round)
            }
        };
        let hull = match *shape {
            CollisionShape::Box { size } => Some(Hull::of_box(size / 2.0)),
            CollisionShape::Sphere { .. } => Some(Hull::of_box(Vector::zeros())),
            CollisionShape::Cylinder { radius, length } => {
                Some(Hull::of_cylinder(radius, length, FACET_ERROR + 2.0 * FRAME_DRIFT * radius))
            }
            CollisionShape::Capsule { length, .. } => Some(Hull::of_box(Vector::z() * length / 2.0)),
            CollisionShape::Mesh(_) | CollisionShape::Points { .. } => None,
        };
        Ok(Some(Self::of_mesh(mesh, radius, kind, hull)))
    }

    /// A mesh that is given no `hull` gets one.
    fn of_mesh(mesh: Arc<Mesh>, radius: f64, kind: Kind, hull: Option<Hull>) -> Self {
        let (mut shortest_part, mut room) = (0.0, -1.0);
        if kind != Kind::Round {
            mesh.prepare();
            let length =
                |six: &[u32; 6]| Aabb::around(six.map(|v| mesh.vertices()[v as usize])).extents().max();
            shortest_part = mesh.parts().extremes.iter().map(length).fold(f64::INFINITY, f64::min);
            // A soup has gaps with no caps, so no sweep could tell when something gets inside.
            if matches!(mesh.solid_kind(), SolidKind::Closed | SolidKind::Capped) {
                room = mesh.bounds().diagonal() * (1.0 + 1e-6);
            }
        }
        // A search for an entry by a hole sweeps this point.
        Mesh::origin().box_tree();
        let root = mesh.box_tree().root_box();
        let bounds = if kind == Kind::Box { OrientedBox::aligned(&mesh.bounds()) } else { root };
        let center = Point::from(bounds.center);
        let squares = mesh
            .faces()
            .as_flattened()
            .iter()
            .map(|&v| (mesh.vertices()[v as usize] - center).norm_squared());
        let sphere = Sphere::new(center, squares.fold(0.0, f64::max).sqrt() * (1.0 + 1e-9));
        let around =
            || Hull::of_meshes([Some(&*mesh), mesh.solid().cap_mesh()].into_iter().flatten(), sphere);
        let hull = hull.or_else(|| (kind == Kind::Mesh).then(around));
        Self { mesh, radius, kind, bounds, sphere, hull, shortest_part, room }
    }

    /// Whether a part of `inner` is small enough to lie inside this.
    #[inline]
    pub fn has_room_for(&self, inner: &Self) -> bool {
        inner.shortest_part <= self.room
    }

    /// Whether it is a mesh whose inside is in doubt.
    pub fn is_soup(&self) -> bool {
        self.kind == Kind::Mesh && self.mesh.solid_kind() == SolidKind::Soup
    }

    /// The triangles that close its holes.
    #[inline]
    pub fn caps(&self) -> Option<&Mesh> {
        if self.kind == Kind::Mesh { self.mesh.solid().cap_mesh() } else { None }
    }

    /// The same with its caps as faces, so that nothing can get inside without touching one.
    pub fn sealed(self: &Arc<Self>) -> Result<Arc<Self>> {
        let Some(caps) = self.caps() else { return Ok(self.clone()) };
        let first = self.mesh.vertices().len() as u32;
        let faces =
            self.mesh.faces().iter().copied().chain(caps.faces().iter().map(|cap| cap.map(|v| first + v)));
        let mesh = Mesh::new([self.mesh.vertices(), caps.vertices()].concat(), faces.collect())?;
        Ok(Self::of_mesh(mesh.into(), 0.0, Kind::Mesh, None).into())
    }
}

/// The forms of `shapes`, in order. Equal shapes share one. An error comes with the index of its shape.
pub(super) fn prepare(shapes: &[&CollisionShape]) -> Result<Vec<Option<Arc<Form>>>, (usize, crate::Error)> {
    let key = |shape: &CollisionShape| {
        let (address, numbers) = match shape {
            CollisionShape::Box { size } => (0, (*size).into()),
            CollisionShape::Sphere { radius } => (1, [*radius; 3]),
            CollisionShape::Cylinder { radius, length } => (2, [*radius, *length, 0.0]),
            CollisionShape::Capsule { radius, length } => (3, [*radius, *length, 0.0]),
            CollisionShape::Mesh(mesh) => (Arc::as_ptr(mesh).addr(), [0.0; 3]),
            CollisionShape::Points { points, radius } => {
                (points.as_ptr().addr(), [*radius, points.len() as f64, 1.0])
            }
        };
        (address, numbers.map(f64::to_bits))
    };
    let mut known = HashMap::new();
    let firsts = Vec::from_iter((0..shapes.len()).map(|k| *known.entry(key(shapes[k])).or_insert(k)));
    let build = |k: usize| match firsts[k] == k {
        true => Form::new(shapes[k]).map(|form| form.map(Arc::new)).map_err(|error| (k, error)),
        false => Ok(None),
    };
    let built: Vec<_> = (0..shapes.len()).into_par_iter().map(build).collect();
    let built: Vec<_> = built.into_iter().collect::<Result<_, _>>()?;
    Ok(firsts.into_iter().map(|first| built[first].clone()).collect())
}

/// A prism that holds the cylinder, and is within [`FACET_ERROR`] of it.
fn fine_prism(radius: f64, length: f64) -> Result<Mesh> {
    ensure!(
        radius <= MAX_CYLINDER_RADIUS,
        "a cylinder's radius may be {MAX_CYLINDER_RADIUS} m at most, not {radius}"
    );
    let sides = (PI / libm::acos(radius / (radius + FACET_ERROR))).ceil().max(8.0) as u32;
    let circumradius = radius * (1.0 + FRAME_DRIFT) / libm::cos(PI / f64::from(sides));
    let corners = (0..sides).flat_map(|side| {
        let (sine, cosine) = libm::sincos(TAU * f64::from(side) / f64::from(sides));
        [-0.5, 0.5].map(|end| Point::new(circumradius * cosine, circumradius * sine, end * length))
    });
    let mut faces = Vec::from_iter((0..sides).flat_map(|side| {
        let (a, b) = (2 * side, 2 * ((side + 1) % sides));
        [[a, b, b + 1], [a, b + 1, a + 1]]
    }));
    // Cutting off every other corner, again and again, leaves far fewer long triangles than a fan.
    let mut ring = Vec::from_iter((0..sides).map(|side| 2 * side));
    while ring.len() > 2 {
        for k in (1..ring.len()).step_by(2) {
            let [a, b, c] = [ring[k - 1], ring[k], ring[(k + 1) % ring.len()]];
            faces.extend([[a, c, b], [a + 1, b + 1, c + 1]]);
        }
        ring = ring.into_iter().step_by(2).collect();
    }
    Mesh::new(corners.collect(), faces)
}
