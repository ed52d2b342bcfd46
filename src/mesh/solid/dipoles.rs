//! The generalised winding number (Jacobson et al. 2013), with distant faces summed as dipoles
//! (Barill et al. 2018).

use std::f64::consts::PI;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use crate::bvh::{Bvh, Child};
use crate::geometry::lanes::{Vector8, set_bits};
use crate::geometry::triangle;
use crate::narrow::closest::closest_point;
use crate::{Aabb, Mesh, Point, Vector};

/// Triangles are summed as one dipole from this many of their radii away.
const DISTANT: f32 = 2.0;

/// A sliver is distant from few points, so it is cut into pieces of this fraction of the mesh's diagonal.
const PIECE_LENGTH: f64 = 1.0 / 32.0;

/// The pieces are longer if that would take more cuts than this, plus one for each face.
const MAX_CUTS: usize = 1 << 15;

const LANES: usize = 8;

/// The tree is under 100 nodes deep, and each leaves at most seven siblings on the stack.
const MAX_PENDING: usize = 100 * (LANES - 1);

#[derive(Clone, Copy)]
struct Dipole {
    center: Point,
    area: f64,
    vector_area: Vector,
    /// That of a ball about the centre that holds the triangles.
    radius: f64,
    bounds: Aabb,
}

/// The dipoles of a node's children, relative to the mesh's centre and in units of its diagonal.
#[derive(Clone, Debug, Default)]
struct DipoleLanes {
    center: [[f32; LANES]; 3],
    vector_area: [[f32; LANES]; 3],
    /// Far below 0 in unused lanes, so that they are never opened.
    radius: [f32; LANES],
    /// Twice a node's index, or twice a triangle's plus 1.
    children: [u32; LANES],
}

#[derive(Clone, Debug)]
pub(super) struct Dipoles {
    /// The faces, turned by their signs, and with slivers in pieces.
    triangles: Vec<[Point; 3]>,
    nodes: Vec<DipoleLanes>,
    origin: Point,
    scale: f64,
    level: Level,
}

impl Dipoles {
    pub fn new(mesh: &Mesh, signs: &[i8]) -> Self {
        let triangles = pieces(mesh, signs);
        let bvh = Bvh::new(triangles.len(), |k| Aabb::around(triangles[k]));
        let (origin, scale) = (mesh.bounds().center(), 1.0 / mesh.bounds().diagonal());
        let mut nodes = vec![DipoleLanes::default(); bvh.node_count()];
        let mut sums: Vec<Option<Dipole>> = vec![None; nodes.len()];
        for (index, node) in nodes.iter_mut().enumerate().rev() {
            node.radius = [-1e9; LANES];
            let mut dipoles = ArrayVec::<Dipole, LANES>::new();
            for (lane, child) in bvh.children(index).enumerate() {
                let (code, dipole) = match child {
                    Child::Node(child) => (2 * child, sums[child].expect("a child follows its parent")),
                    Child::Item(k) => (2 * k + 1, Dipole::of(&triangles[k])),
                };
                node.children[lane] = code as u32;
                // The added term keeps a point that rounds onto the centre from counting as distant.
                node.radius[lane] = (dipole.radius * scale + 1e-6) as f32;
                for k in 0..3 {
                    node.center[k][lane] = ((dipole.center[k] - origin[k]) * scale) as f32;
                    node.vector_area[k][lane] = (dipole.vector_area[k] * scale * scale) as f32;
                }
                dipoles.push(dipole);
            }
            sums[index] = Dipole::sum(&dipoles);
        }
        Self { triangles, nodes, origin, scale, level: crate::simd::level() }
    }

    pub fn winding_number(&self, point: &Point) -> f64 {
        self.evaluate(point, 0.0).unwrap_or_default()
    }

    /// The winding number, or `None` if a face is nearer to `point` than `clearance`.
    pub fn evaluate(&self, point: &Point, clearance: f64) -> Option<f64> {
        dispatch!(self.level, simd => self.solid_angle(simd, point, clearance))
            .map(|angle| angle / (4.0 * PI))
    }

    /// A dipole with vector area a, at r from the point, subtends a · r / |r|³.
    #[inline(always)]
    fn solid_angle<S: Simd>(&self, simd: S, point: &Point, clearance: f64) -> Option<f64> {
        let local = Vector8::splat(simd, ((point - self.origin) * self.scale).cast::<f32>().into());
        let (zero, local_clearance) = (f32x8::splat(simd, 0.0), (clearance * self.scale) as f32);
        let (mut distant, mut exact) = (zero, 0.0);
        let mut stack = ArrayVec::<u32, MAX_PENDING>::new();
        stack.push(0);
        while let Some(node) = stack.pop() {
            let DipoleLanes { center, vector_area, radius, children } = &self.nodes[node as usize];
            let arm = Vector8::load(simd, center) - local;
            let (squared, flux) = (arm.dot(arm) + 1e-20, arm.dot(Vector8::load(simd, vector_area)));
            let (distance, radius) = (squared.sqrt(), f32x8::load_array_ref(simd, radius));
            let (is_close, is_reached) =
                (distance.simd_le(radius * DISTANT), distance.simd_le(radius + local_clearance));
            let is_near = is_close | is_reached;
            distant += is_near.select(zero, flux) / (squared * distance);
            let reached = is_reached.to_bitmask();
            for lane in set_bits(is_near.to_bitmask()) {
                if children[lane] & 1 == 0 {
                    stack.push(children[lane] / 2);
                    continue;
                }
                let corners = &self.triangles[children[lane] as usize / 2];
                let may_be_within = clearance > 0.0 && reached >> lane & 1 == 1;
                if may_be_within && (closest_point(corners, point) - point).norm() < clearance {
                    return None;
                }
                exact += triangle::solid_angle(corners, point);
            }
        }
        Some(exact + f64::from(distant.to_array().iter().sum::<f32>()))
    }
}

impl Dipole {
    fn of(corners: &[Point; 3]) -> Self {
        let (center, vector_area) = (triangle::centroid(corners), triangle::vector_area(corners));
        let radius = corners.iter().map(|corner| (corner - center).norm()).fold(0.0, f64::max);
        Self { center, area: vector_area.norm(), vector_area, radius, bounds: Aabb::around(*corners) }
    }

    /// One dipole at the parts' centre of area.
    fn sum(parts: &[Self]) -> Option<Self> {
        let mut sum = parts.iter().copied().reduce(|a, b| Self {
            center: a.center + (b.center - a.center) * (b.area / (a.area + b.area).max(f64::MIN_POSITIVE)),
            area: a.area + b.area,
            vector_area: a.vector_area + b.vector_area,
            radius: 0.0,
            bounds: a.bounds.merged(&b.bounds),
        })?;
        let by_parts =
            parts.iter().map(|part| (part.center - sum.center).norm() + part.radius).fold(0.0, f64::max);
        sum.radius = by_parts.min((sum.bounds.max - sum.center).sup(&(sum.center - sum.bounds.min)).norm());
        Some(sum)
    }
}

/// The oriented faces, with each long sliver cut parallel to its shortest edge.
fn pieces(mesh: &Mesh, signs: &[i8]) -> Vec<[Point; 3]> {
    let apex_first = |(mut corners, &sign): ([Point; 3], &i8)| {
        if sign < 0 {
            corners.reverse();
        }
        let opposite = Vector::from_fn(|k, _| (corners[(k + 1) % 3] - corners[(k + 2) % 3]).norm_squared());
        corners.rotate_left(opposite.imin());
        (sign != 0).then_some(corners)
    };
    let faces = || mesh.triangles().zip(signs).filter_map(apex_first);
    let total_length: f64 = faces().map(|[a, b, _]| (b - a).norm()).sum();
    let length =
        (PIECE_LENGTH * mesh.bounds().diagonal()).max(total_length / (MAX_CUTS + signs.len()) as f64);
    let mut pieces = Vec::with_capacity(signs.len());
    for [a, b, c] in faces() {
        let count = (((b - a).norm() / length.max(2.0 * (c - b).norm())) as usize).max(1);
        let cut = |k: usize| [b, c].map(|end| end + (a - end) * (k as f64 / count as f64));
        for k in 1..count {
            let ([b, c], [next_b, next_c]) = (cut(k - 1), cut(k));
            pieces.extend([[next_b, b, c], [next_b, c, next_c]]);
        }
        let [b, c] = cut(count - 1);
        pieces.push([a, b, c]);
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::quasi_random;
    use crate::shapes;

    #[test]
    fn dipoles_are_close_to_the_sum_of_all_solid_angles() {
        for mesh in [shapes::builtin("gear").unwrap(), shapes::cuboid(Vector::new(9.0, 0.1, 0.2)).unwrap()] {
            let signs = Vec::from_iter((0..mesh.faces().len()).map(|face| [1, 1, 0, 1, 1, -1, 1][face % 7]));
            let (dipoles, bounds) = (Dipoles::new(&mesh, &signs), mesh.bounds());
            for index in 0..500 {
                let point = bounds.min
                    + Vector::from(quasi_random(index, [1 << 60; 3])).component_mul(&bounds.extents());
                let angles = mesh
                    .triangles()
                    .zip(&signs)
                    .map(|(t, &sign)| f64::from(sign) * triangle::solid_angle(&t, &point));
                let error = dipoles.winding_number(&point) - angles.sum::<f64>() / (4.0 * PI);
                assert!(error.abs() < 0.1, "{error}");
            }
        }
    }
}
