//! What a view hands over to be drawn.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use osculate::nalgebra::Isometry3;
use osculate::presentation::PALETTE;
use osculate::{Aabb, Mesh, Point, Sphere, Vector};

use crate::normals::corner_normals;

/// The items to draw. Each translucent item shows its nearest surface only, so that a heap of spheres
/// reads as one clean shell; list nested ones from the inside out.
pub type Scene = Vec<Item>;

/// Red, green and blue, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub u8, pub u8, pub u8);

impl Color {
    /// For meshes.
    pub const CLAY: Self = Self(238, 231, 218);
    /// For faults, and nothing else.
    pub const RED: Self = Self(235, 20, 25);
    /// For a first body, or what is ours.
    pub const BLUE: Self = Self(70, 140, 235);
    /// For a second body, or what stands out.
    pub const ORANGE: Self = Self(240, 150, 40);
    /// For what is settled.
    pub const GREEN: Self = Self(60, 175, 110);
    /// For guides. It shows on either background.
    pub const GRAY: Self = Self(125, 130, 140);

    /// One of the library's hues, which repeat.
    pub fn hue(index: usize) -> Self {
        PALETTE[index % PALETTE.len()].into()
    }

    fn bytes(self) -> [u8; 4] {
        [self.0, self.1, self.2, u8::MAX]
    }
}

impl From<[u8; 3]> for Color {
    fn from([red, green, blue]: [u8; 3]) -> Self {
        Self(red, green, blue)
    }
}

/// A shape, with its place and its look.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// The geometry.
    pub shape: Shape,
    /// Where it stands.
    pub pose: Isometry3<f64>,
    /// From 0, unseen, to 1, solid.
    pub opacity: f32,
    /// The width of lines, points and triangles' edges, in points. At 0 edges are not drawn.
    pub stroke: f32,
    /// Whether triangles are filled.
    pub filled: bool,
    /// Whether it wins over a surface that it lies in.
    pub decal: bool,
    /// Which of the view's [`panes`](crate::View::panes) it is in.
    pub pane: usize,
}

impl Item {
    /// The shape where it is, solid. Lines are 2 points wide, and triangles show no edges.
    pub fn new(shape: &Shape) -> Self {
        let stroke = if matches!(shape.0.parts, Parts::Lines(_)) { 2.0 } else { 0.0 };
        Self {
            shape: shape.clone(),
            pose: Isometry3::identity(),
            opacity: 1.0,
            stroke,
            filled: true,
            decal: false,
            pane: 0,
        }
    }

    /// Its spheres, and its corners as spheres of no radius.
    pub(crate) fn extent(&self) -> impl Iterator<Item = Sphere> {
        let Geometry { center, scale, parts } = &*self.shape.0;
        let local: Box<dyn Iterator<Item = ([f32; 3], f32)>> = match parts {
            Parts::Triangles(corners) => Box::new(corners.iter().map(|corner| (corner.position, 0.0))),
            Parts::Spheres(balls) => Box::new(balls.iter().map(|ball| (ball.center, ball.radius))),
            Parts::Lines(lines) => Box::new(lines.iter().flat_map(|line| line.ends.map(|end| (end, 0.0)))),
        };
        local.map(move |(p, radius)| {
            Sphere::new(
                self.pose * (center + Vector::from(p.map(f64::from)) * *scale),
                f64::from(radius) * scale,
            )
        })
    }
}

/// Geometry that is ready to draw. A clone is cheap, and is the only shape equal to it.
#[derive(Clone, Debug)]
pub struct Shape(pub(crate) Arc<Geometry>);

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Shape {
    /// A mesh, shaded smoothly except at its creases.
    pub fn mesh(mesh: &Mesh, color: Color) -> Self {
        Self::painted_mesh(mesh, |_| color)
    }

    /// A mesh with a color for each face.
    pub fn painted_mesh(mesh: &Mesh, color: impl Fn(usize) -> Color) -> Self {
        Self::within(mesh.bounds(), |local| {
            let corners = corner_normals(mesh).into_iter().enumerate().map(|(corner, [x, y, z])| Corner {
                position: local.point(&mesh.triangle(corner / 3)[corner % 3]),
                normal: [x, y, z, 0.0].map(|c| (c * f32::from(i16::MAX)) as i16),
                color: color(corner / 3).bytes(),
            });
            Parts::Triangles(corners.collect())
        })
    }

    /// Spheres.
    pub fn spheres(spheres: &[(Sphere, Color)]) -> Self {
        let bounds = spheres.iter().fold(Aabb::EMPTY, |all, (sphere, _)| all.merged(&sphere.bounds()));
        Self::within(bounds, |local| {
            let balls = spheres.iter().map(|(sphere, color)| Ball {
                center: local.point(&sphere.center),
                radius: (sphere.radius / local.scale) as f32,
                color: color.bytes(),
            });
            Parts::Spheres(balls.collect())
        })
    }

    /// Line segments, as wide as their item's stroke.
    pub fn lines(lines: &[([Point; 2], Color)]) -> Self {
        Self::within(Aabb::around(lines.iter().flat_map(|line| line.0)), |local| {
            let lines = lines
                .iter()
                .map(|(ends, color)| Line { ends: ends.map(|end| local.point(&end)), color: color.bytes() });
            Parts::Lines(lines.collect())
        })
    }

    /// The edges of a box, as lines.
    pub fn outline(bounds: &Aabb, color: Color) -> Self {
        let corner =
            |k: usize| Point::from([0, 1, 2].map(|axis| [bounds.min, bounds.max][k >> axis & 1][axis]));
        let edges = (0..8).flat_map(|k| [1, 2, 4].map(|bit| [k, k | bit])).filter(|[from, to]| from != to);
        Self::lines(&edges.map(|ends| (ends.map(corner), color)).collect::<Vec<_>>())
    }

    /// Round dots, as wide as their item's stroke.
    pub fn points(points: &[(Point, Color)]) -> Self {
        Self::lines(&points.iter().map(|&(point, color)| ([point; 2], color)).collect::<Vec<_>>())
    }

    fn within(bounds: Aabb, parts: impl FnOnce(&Local) -> Parts) -> Self {
        let local = Local { center: bounds.center(), scale: bounds.extents().max().max(f64::MIN_POSITIVE) };
        Self(Arc::new(Geometry { parts: parts(&local), center: local.center, scale: local.scale }))
    }
}

/// Takes a shape into the unit cube about the origin, where `f32` serves whatever its size or place.
struct Local {
    center: Point,
    scale: f64,
}

impl Local {
    fn point(&self, point: &Point) -> [f32; 3] {
        ((point - self.center) / self.scale).cast().into()
    }
}

/// A stored position `p` stands for `center + scale * p`.
#[derive(Debug)]
pub(crate) struct Geometry {
    pub center: Point,
    pub scale: f64,
    pub parts: Parts,
}

#[derive(Debug)]
pub(crate) enum Parts {
    Triangles(Vec<Corner>),
    Spheres(Vec<Ball>),
    Lines(Vec<Line>),
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Corner {
    position: [f32; 3],
    normal: [i16; 4],
    color: [u8; 4],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Ball {
    center: [f32; 3],
    radius: f32,
    color: [u8; 4],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Line {
    ends: [[f32; 3]; 2],
    color: [u8; 4],
}
