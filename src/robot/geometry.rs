//! A link's shapes as one mesh, beside the spheres that it has already.

use std::borrow::Cow;
use std::f64::consts::{PI, TAU};
use std::ops::Range;
use std::sync::Arc;

use nalgebra::Isometry3;

use super::CollisionShape;
use crate::geometry::tolerance::FRAME_DRIFT;
use crate::geometry::{polygon, triangle};
use crate::mesh::Interior;
use crate::{Mesh, Point, Pose, Result, Sphere, Vector, shapes};

/// The sides of the prism around a cylinder, whose edges stand 0.12% of the radius off it.
const SIDES: u32 = 64;

/// The subdivisions of the polyhedron that stands for a sphere in measures. It is within 0.12% of the radius.
const SUBDIVISIONS: usize = 4;

/// A link's collision geometry, in its frame.
#[derive(Debug)]
pub(super) struct LinkGeometry {
    /// Every shape but the spheres.
    pub mesh: Option<Arc<Mesh>>,
    pub balls: Vec<Sphere>,
    /// The mesh, with a polyhedron inscribed in each ball.
    pub outline: Arc<Mesh>,
}

/// Shapes in a link's frame, as they are gathered.
#[derive(Clone, Default)]
pub(super) struct Shapes {
    vertices: Vec<Point>,
    faces: Vec<[u32; 3]>,
    interior: Interior,
    pub balls: Vec<Sphere>,
    /// The boxes, cylinders and capsules, each with the faces that stand for it.
    primitives: Vec<(CollisionShape, Pose, Range<usize>)>,
}

impl Shapes {
    /// Adds `mesh`, scaled and then placed.
    pub fn add(&mut self, mesh: &Mesh, scale: &Vector, origin: &Isometry3<f64>) {
        let (first, mirrors) = (self.vertices.len() as u32, scale.map(f64::signum).product() < 0.0);
        let placed = |vertex: &Point| origin * Point::from(vertex.coords.component_mul(scale));
        self.vertices.extend(mesh.vertices().iter().map(placed));
        let wound = |&[a, b, c]: &[u32; 3]| if mirrors { [a, c, b] } else { [a, b, c] };
        self.faces.extend(mesh.faces().iter().map(|face| wound(face).map(|vertex| first + vertex)));
    }

    /// Adds `shape`, and the mesh that stands for it.
    pub fn add_primitive(
        &mut self,
        shape: CollisionShape,
        mesh: &Mesh,
        scale: &Vector,
        origin: &Isometry3<f64>,
    ) {
        let first = self.faces.len();
        self.add(mesh, scale, origin);
        self.primitives.push((shape, Pose::unchecked(*origin), first..self.faces.len()));
    }

    /// The shapes as the URDF gives them, with the meshes joined in one. `whole` is what they finish as.
    pub fn true_shapes(&self, whole: Option<&LinkGeometry>) -> Result<Vec<(CollisionShape, Pose)>> {
        let mut mesh = whole.and_then(|whole| whole.mesh.clone());
        if !self.primitives.is_empty() {
            let mut faces = self.faces.clone();
            self.primitives.iter().rev().for_each(|(.., own)| drop(faces.drain(own.clone())));
            mesh = (!faces.is_empty())
                .then(|| Mesh::new(self.vertices.clone(), faces))
                .transpose()?
                .map(Arc::new);
        }
        let ball = |ball: &Sphere| {
            (CollisionShape::Sphere { radius: ball.radius }, Pose::identity().shifted(&ball.center.coords))
        };
        let primitives = self.primitives.iter().map(|(shape, pose, _)| (shape.clone(), *pose));
        let mesh = mesh.map(|mesh| (CollisionShape::Mesh(mesh), Pose::identity()));
        Ok(mesh.into_iter().chain(primitives).chain(self.balls.iter().map(ball)).collect())
    }

    /// Adds a polyhedron that is circumscribed about the ball, or else inscribed in it, with room for rounding.
    fn add_ball(&mut self, ball: &Sphere, is_circumscribed: bool) -> Result<()> {
        let unit = shapes::sphere(1.0, SUBDIVISIONS)?;
        let height =
            |corners: [Point; 3]| triangle::vector_area(&corners).normalize().dot(&corners[0].coords);
        let slack = FRAME_DRIFT * ball.bounds().magnitude();
        let radius = match is_circumscribed {
            true => ball.radius / unit.triangles().map(height).fold(1.0, f64::min) + slack,
            false => (ball.radius - slack).max(0.0),
        };
        self.add(&unit, &Vector::repeat(radius), &ball.center.coords.into());
        Ok(())
    }

    /// The least z of the shapes, once the link is at `frame`; `None` if there are none.
    pub fn lowest(&self, frame: &Isometry3<f64>) -> Option<f64> {
        let balls = self.balls.iter().map(|ball| (frame * ball.center).z - ball.radius);
        self.vertices.iter().map(|vertex| (frame * vertex).z).chain(balls).reduce(f64::min)
    }

    /// Keeps what is at `height` or above, once the link is at `frame`. The cut is capped as a hole is.
    pub fn cut_below(&mut self, frame: &Isometry3<f64>, height: f64) {
        let depth = |point: &Point| height - (frame * point).z;
        self.balls.retain(|ball| depth(&ball.center) < ball.radius);
        if self.vertices.iter().all(|vertex| depth(vertex) <= 0.0) {
            return;
        }
        let (vertices, faces) = (std::mem::take(&mut self.vertices), std::mem::take(&mut self.faces));
        // The crossing is measured from the lower end, so that both faces of an edge get the very same point.
        // An upper end that lies on the plane is the crossing itself, and is kept as a corner.
        let crossing = |from: &Point, to: &Point, [start, end]: [f64; 2]| {
            let (low, high, below, above) =
                if start > 0.0 { (from, to, start, end) } else { (to, from, end, start) };
            (above < 0.0).then(|| low + (high - low) * (below / (below - above)))
        };
        for face in faces {
            let mut kept = Vec::new();
            polygon::clip_with(&face.map(|corner| vertices[corner as usize]), depth, crossing, &mut kept);
            for corners in polygon::fan(&kept) {
                self.faces.push([0, 1, 2].map(|k| self.vertices.len() as u32 + k));
                self.vertices.extend(corners);
            }
        }
        self.interior = Interior::Solid;
    }

    fn mesh(self) -> Result<Mesh> {
        Ok(Mesh::new(self.vertices, self.faces)?.with_interior(self.interior))
    }

    /// `None` if there is nothing. A mesh that equals one of the `known` is shared with it.
    pub fn finish(mut self, known: &mut Vec<Arc<Mesh>>) -> Result<Option<LinkGeometry>> {
        let (balls, interior) = (std::mem::take(&mut self.balls), self.interior);
        let same = |mesh: &&Arc<Mesh>| mesh.vertices() == self.vertices && mesh.faces() == self.faces;
        let mesh = match known.iter().find(same).cloned() {
            None if !self.faces.is_empty() => {
                Some(Arc::new(self.mesh()?)).inspect(|new| known.push(new.clone()))
            }
            found => found,
        };
        let outline = match (&mesh, balls.is_empty()) {
            (None, true) => return Ok(None),
            (Some(mesh), true) => mesh.clone(),
            _ => Arc::new(with_balls(mesh.as_deref(), &balls, |_| false)?.with_interior(interior)),
        };
        Ok(Some(LinkGeometry { mesh, balls, outline }))
    }
}

fn with_balls(
    mesh: Option<&Mesh>,
    balls: &[Sphere],
    is_circumscribed: impl Fn(&Sphere) -> bool,
) -> Result<Mesh> {
    let mut shapes = Shapes::default();
    mesh.inspect(|mesh| shapes.add(mesh, &Vector::repeat(1.0), &Isometry3::identity()));
    balls.iter().try_for_each(|ball| shapes.add_ball(ball, is_circumscribed(ball)))?;
    shapes.mesh()
}

impl LinkGeometry {
    /// A mesh whose cover by `spheres` proves that of the true shapes. A ball that no single sphere
    /// holds is replaced by a polyhedron around it.
    pub fn to_cover(&self, spheres: &[Sphere]) -> Result<Cow<'_, Mesh>> {
        let is_uncontained = |ball: &Sphere| {
            !spheres.iter().any(|sphere| {
                let slack = if sphere.center == ball.center { 0.0 } else { FRAME_DRIFT * sphere.radius };
                (sphere.center - ball.center).norm() + ball.radius + slack <= sphere.radius
            })
        };
        Ok(match self.balls.iter().any(is_uncontained) {
            true => Cow::Owned(with_balls(self.mesh.as_deref(), &self.balls, is_uncontained)?),
            false => Cow::Borrowed(&self.outline),
        })
    }
}

/// A prism along z that is circumscribed about the cylinder.
pub(super) fn prism(radius: f64, length: f64) -> Result<Mesh> {
    let circumradius = radius / libm::cos(PI / f64::from(SIDES));
    let corners = (0..SIDES).flat_map(|side| {
        let (sine, cosine) = libm::sincos(TAU * f64::from(side) / f64::from(SIDES));
        [-0.5, 0.5].map(|end| Point::new(circumradius * cosine, circumradius * sine, end * length))
    });
    let walls = (0..SIDES).flat_map(|side| {
        let (a, b) = (2 * side, 2 * ((side + 1) % SIDES));
        [[a, b, b + 1], [a, b + 1, a + 1]]
    });
    let ends = (1..SIDES - 1).flat_map(|k| [[0, 2 * k + 2, 2 * k], [1, 2 * k + 1, 2 * k + 3]]);
    Mesh::new(corners.collect(), walls.chain(ends).collect())
}

/// A polyhedron along z that holds the capsule whose round ends have their centres `length` apart.
pub(super) fn capsule(radius: f64, length: f64) -> Result<Mesh> {
    const RINGS: u32 = SIDES / 4;
    // A chord lies at cos(π / SIDES) of the radius. That applies twice: around the axis, and from ring to ring.
    let circumradius = radius / libm::cos(PI / f64::from(SIDES)).powi(2);
    let angle = |step: u32| libm::sincos(TAU * f64::from(step) / f64::from(SIDES));
    let upward = (0..RINGS).rev().map(|ring| (ring, -1.0)).chain((0..RINGS).map(|ring| (ring, 1.0)));
    let rings = upward.flat_map(|(ring, end)| {
        let (height, width) = angle(ring);
        let z = end * (length / 2.0 + circumradius * height);
        (0..SIDES)
            .map(angle)
            .map(move |(y, x)| Point::new(circumradius * width * x, circumradius * width * y, z))
    });
    let poles = [-1.0, 1.0].map(|end| Point::new(0.0, 0.0, end * (length / 2.0 + circumradius)));
    let (top, pole) = ((2 * RINGS - 1) * SIDES, 2 * RINGS * SIDES);
    let next = |corner: u32| corner - corner % SIDES + (corner + 1) % SIDES;
    let walls = (0..top).flat_map(|a| [[a, next(a), next(a) + SIDES], [a, next(a) + SIDES, a + SIDES]]);
    let ends = (0..SIDES).flat_map(|a| [[pole, next(a), a], [pole + 1, top + a, top + next(a)]]);
    Mesh::new(rings.chain(poles).collect(), walls.chain(ends).collect())
}
