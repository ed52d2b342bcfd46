//! Whether two faces meet, exactly. Floating point settles the pairs in general position.

use crate::cloth::objects::corners;
use crate::geometry::crossing::{faces_cross, triangles_meet};
use crate::geometry::predicates::{orient2d, orient3d, project, viewing_axis};
use crate::geometry::tolerance::{UNDERFLOW, UNIT_ROUNDING};
use crate::{Point, Vector};

/// A triangle's plane, for the heights of several points.
pub(super) struct Plane {
    origin: Point,
    pub normal: Vector,
    /// The error of a height, for each unit along each axis.
    errors: Vector,
}

impl Plane {
    #[inline(always)]
    pub fn new([a, b, c]: &[Point; 3]) -> Self {
        let (u, v) = (b - a, c - a);
        let left = Vector::new(u.y * v.z, u.z * v.x, u.x * v.y);
        let right = Vector::new(u.z * v.y, u.x * v.z, u.y * v.x);
        Self { origin: *a, normal: left - right, errors: (left.abs() + right.abs()) * (9.0 * UNIT_ROUNDING) }
    }

    /// A multiple of the signed distance, and a bound on its error (Shewchuk 1997).
    #[inline(always)]
    pub fn height(&self, point: &Point) -> (f64, f64) {
        let arm = point - self.origin;
        (self.normal.dot(&arm), self.errors.dot(&arm.abs()) + UNDERFLOW)
    }

    /// A bit for each point that is in front, unless rounding leaves one in doubt.
    #[inline(always)]
    pub fn sides<const N: usize>(&self, points: &[Point; N]) -> Option<u8> {
        let (mut sides, mut are_sure) = (0, true);
        for (k, point) in points.iter().enumerate() {
            let (height, error) = self.height(point);
            (sides, are_sure) = (sides | u8::from(height > 0.0) << k, are_sure & (height.abs() > error));
        }
        are_sure.then_some(sides)
    }
}

/// Two triangles, each with one corner alone on its side of the other's plane.
pub(super) struct Straddle {
    /// With that corner first.
    pub triangles: [[Point; 3]; 2],
    /// On the line where the planes meet, bit `2i + j` tells the order of the edge from the first's lone
    /// corner to its corner `i + 1`, and the edge from the second's to its corner `j + 1`.
    pub order: u8,
}

impl Straddle {
    /// After Guigue and Devillers 2003. `Err(true)` if a plane parts them, and `Err(false)` if in doubt.
    #[inline(always)]
    pub fn new(triangles: [&[Point; 3]; 2], planes: &[Plane; 2]) -> Result<Self, bool> {
        let (first, second) = match (planes[1].sides(triangles[0]), planes[0].sides(triangles[1])) {
            (Some(0 | 7), _) | (_, Some(0 | 7)) => return Err(true),
            (Some(first), Some(second)) => (first, second),
            _ => return Err(false),
        };
        let (a, b) = (turned(triangles[0], first), turned(triangles[1], second));
        let low = Plane::new(&[b[0], a[0], a[1]]).sides(&[b[1], b[2]]).ok_or(false)?;
        let high = Plane::new(&[b[0], a[0], a[2]]).sides(&[b[1], b[2]]).ok_or(false)?;
        Ok(Self { triangles: [a, b], order: low | high << 2 })
    }
}

/// The triangle from the corner whose bit in `sides` is unlike the others.
#[inline(always)]
fn turned(triangle: &[Point; 3], sides: u8) -> [Point; 3] {
    const STARTS: [[usize; 3]; 4] = [[0, 1, 2], [0, 1, 2], [1, 2, 0], [2, 0, 1]];
    let [a, b, c] = STARTS[usize::from(sides.min(!sides & 7) & 3)];
    [triangle[a], triangle[b], triangle[c]]
}

/// For faces that share no vertex.
#[inline]
pub(super) fn strangers_meet(a: &[Point; 3], b: &[Point; 3]) -> bool {
    let planes = [Plane::new(a), Plane::new(b)];
    match Straddle::new([a, b], &planes) {
        Ok(Straddle { order, .. }) => order != 0 && order != 15,
        Err(true) => false,
        Err(false) => meet_in_doubt(a, b, planes[0].normal.iamax()),
    }
}

/// Flat cloth ends here. Exact arithmetic in space would be slow, so first look along `axis`.
#[inline(never)]
fn meet_in_doubt(a: &[Point; 3], b: &[Point; 3], axis: usize) -> bool {
    let [p, q] = [a, b].map(|triangle| triangle.each_ref().map(|corner| project(corner, axis)));
    !(an_edge_parts(p, q) || an_edge_parts(q, p)) && triangles_meet(a, b)
}

fn an_edge_parts([a, b, c]: [[f64; 2]; 3], other: [[f64; 2]; 3]) -> bool {
    let turn = orient2d(a, b, c);
    let parts = |from, to| other.iter().all(|&corner| orient2d(from, to, corner) == -turn);
    turn != 0 && (parts(a, b) || parts(b, c) || parts(c, a))
}

/// Whether two faces around `hub`, given by their other vertices, meet beyond what they share by index.
pub(super) fn neighbours_meet(vertices: &[Point], hub: u32, first: [u32; 2], second: [u32; 2]) -> bool {
    let faces = [[hub, first[0], first[1]], [hub, second[0], second[1]]];
    let (a, b) = (corners(vertices, faces[0]), corners(vertices, faces[1]));
    let planes = [Plane::new(&a), Plane::new(&b)];
    let is_off = |plane: &Plane, other: &[Point; 3], rim: [u32; 2], own: [u32; 2]| match rim
        .map(|v| own.contains(&v))
    {
        [false, false] => matches!(plane.sides(&[other[1], other[2]]), Some(0 | 3)),
        [true, false] => plane.sides(&[other[2]]).is_some(),
        [false, true] => plane.sides(&[other[1]]).is_some(),
        [true, true] => false,
    };
    if is_off(&planes[0], &b, second, first) || is_off(&planes[1], &a, first, second) {
        return false;
    }
    match [viewing_axis(&a), viewing_axis(&b)] {
        [Some((axis, turn)), Some(_)] => {
            !wedges_part(&a, &b, axis, turn, faces) && faces_cross(vertices, faces[0], faces[1])
        }
        [Some(view), None] => flat_meets(vertices, faces[1], faces[0], Some(view)),
        [None, view] => flat_meets(vertices, faces[0], faces[1], view),
    }
}

/// Whether, seen along `axis`, an arm of `a` has the corners of `b` that are its own strictly outside.
fn wedges_part(a: &[Point; 3], b: &[Point; 3], axis: usize, turn: i8, faces: [[u32; 3]; 2]) -> bool {
    let seen = |point| project(point, axis);
    [(1, -turn), (2, turn)].into_iter().any(|(arm, outside)| {
        (1..3).all(|k| {
            faces[1][k] == faces[0][arm] || orient2d(seen(&a[0]), seen(&a[arm]), seen(&b[k])) == outside
        })
    })
}

/// The same for a face `flat` with no area. Both start at the hub; `view` is the other's viewing axis.
#[cold]
fn flat_meets(vertices: &[Point], flat: [u32; 3], other: [u32; 3], view: Option<(usize, i8)>) -> bool {
    let sorted = |mut face: [u32; 3]| {
        face.sort_unstable();
        face
    };
    if sorted(flat) == sorted(other) {
        return true;
    }
    let ([hub, arms @ ..], [_, left, right]) = (corners(vertices, flat), corners(vertices, other));
    // Along a line, the order of points is that of their coordinates.
    let order = |p: &Point, q: &Point| p.coords.as_slice().partial_cmp(q.coords.as_slice());
    let shared: Vec<Point> =
        flat.iter().filter(|v| other.contains(v)).map(|&v| vertices[v as usize]).collect();
    let has_edge = shared.iter().any(|end| *end != hub);
    let passes_shared =
        |tip: &Point| *tip != hub && shared.iter().all(|end| order(tip, end) == order(tip, &hub));
    arms.iter().filter(|tip| passes_shared(tip)).any(|tip| match view {
        // A face with area meets the line of its edge in that edge alone.
        Some((axis, turn)) => {
            let [h, l, r, t] = [&hub, &left, &right, tip].map(|point| project(point, axis));
            !has_edge
                && orient3d(&hub, &left, &right, tip) == 0
                && orient2d(h, l, t) != -turn
                && orient2d(h, t, r) != -turn
        }
        None => [left, right].iter().any(|end| {
            passes_shared(end)
                && order(end, &hub) == order(tip, &hub)
                && viewing_axis(&[hub, *tip, *end]).is_none()
        }),
    })
}
