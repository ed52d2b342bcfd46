//! A convex set around a shape, by its support function. Hulls only filter: shapes are apart where their hulls are.
//!
//! To first order, a point x of the body A moves against B within x ± D(x) during a window (see [`Displacement`]).
//! D is affine, so the convex hull of both ends holds all of that, and its support along m is the greater of A's
//! along m ± m × w (compare Schulman et al. 2014).

use std::collections::BinaryHeap;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use nalgebra::Vector3;

use crate::bvh::oriented::Displacement;
use crate::geometry::lanes::Vector8;
use crate::geometry::tolerance::{MIN_SIZE, PLACING_DRIFT};
use crate::narrow::gjk::{DistanceBounds, distance_bounds};
use crate::{Mesh, Point, Pose, Sphere, Vector};

/// A mesh's hull takes corners until it has this many, or until no vertex is more than [`FINENESS`] of the radius
/// outside.
const MAX_CORNERS: usize = 64;
const FINENESS: f64 = 1e-3;

/// As a fraction of the radius: the rounding of a vertex to `f32`, and how much higher than the corner that `f32`
/// picks the highest may be. Together they are under 16 units (2⁻²⁴).
const CORNER_ERROR: f64 = 16.0 * f32::EPSILON as f64;

#[derive(Debug)]
pub(super) struct Hull {
    /// It holds the core, which is given about its centre.
    sphere: Sphere,
    core: Core,
    /// No point of the shape's mesh is farther from the core.
    padding: f64,
}

#[derive(Debug)]
enum Core {
    /// By half of each side.
    Box(Vector),
    /// Along z, by the half sides of its box.
    Cylinder(Vector),
    Triangle([Vector; 3]),
    Corners(Corners),
}

/// Points in the unit ball, eight to a block. Spare lanes repeat a point.
#[derive(Debug)]
struct Corners {
    blocks: Vec<[[f32; 8]; 3]>,
    count: usize,
    level: Level,
}

impl Hull {
    /// A box about the origin, which may be a segment or a point.
    pub fn of_box(half: Vector) -> Self {
        Self { sphere: Sphere::new(Point::origin(), half.norm()), core: Core::Box(half), padding: 0.0 }
    }

    /// A cylinder about the origin, for a mesh that is within `padding` of it.
    pub fn of_cylinder(radius: f64, length: f64, padding: f64) -> Self {
        let half = Vector::new(radius, radius, length / 2.0);
        Self { sphere: Sphere::new(Point::origin(), half.yz().norm()), core: Core::Cylinder(half), padding }
    }

    /// One face of a mesh.
    #[inline]
    pub fn of_triangle([a, b, c]: [Point; 3]) -> Self {
        let radius = (b - a).norm_squared().max((c - a).norm_squared()).sqrt();
        Self {
            sphere: Sphere::new(a, radius),
            core: Core::Triangle([Vector::zeros(), b - a, c - a]),
            padding: 0.0,
        }
    }

    /// Whether its core is the shape itself, without the radius.
    #[inline]
    pub fn is_exact(&self) -> bool {
        !matches!(self.core, Core::Corners(_))
    }

    /// Around the faces of `meshes`, which `sphere` holds. The vertex that is farthest outside becomes a corner, again
    /// and again. A distance only falls as the hull grows, so only the greatest need be brought up to date.
    pub fn of_meshes<'a>(meshes: impl Iterator<Item = &'a Mesh>, sphere: Sphere) -> Self {
        let sphere = Sphere::new(sphere.center, sphere.radius.max(MIN_SIZE));
        let scaled = |vertex: &Point| {
            ((vertex - sphere.center) / sphere.radius).cast::<f32>().map(f32::to_bits).into()
        };
        let vertices =
            meshes.flat_map(|mesh| mesh.faces().as_flattened().iter().map(|&v| &mesh.vertices()[v as usize]));
        let mut bits = Vec::<[u32; 3]>::from_iter(vertices.map(scaled).collect::<hashbrown::HashSet<_>>());
        bits.sort_unstable();
        let points = Vec::from_iter(bits.into_iter().map(|point| Vector3::from(point.map(f32::from_bits))));
        let mut corners = Corners { blocks: Vec::new(), count: 0, level: crate::simd::level() };
        for direction in (0..27).map(|k| Vector3::new(k % 3, k / 3 % 3, k / 9).map(|k| k as f32 - 1.0)) {
            let height = |point: &&Vector3<f32>| point.dot(&direction);
            points
                .iter()
                .max_by(|a, b| height(a).total_cmp(&height(b)))
                .into_iter()
                .for_each(|point| _ = corners.add(point));
        }
        // The bits of a distance are in its order.
        let entry =
            |corners: &Corners, index: usize| (corners.distance(&points[index].cast()).to_bits(), index);
        let mut outside = BinaryHeap::from_iter((0..points.len()).map(|index| entry(&corners, index)));
        let greatest =
            |outside: &BinaryHeap<(u64, usize)>| outside.peek().map_or(0.0, |top| f64::from_bits(top.0));
        while greatest(&outside) > FINENESS
            && let Some((_, index)) = outside.pop()
        {
            let renewed @ (distance, _) = entry(&corners, index);
            if f64::from_bits(distance) < FINENESS.max(0.8 * greatest(&outside)) {
                outside.push(renewed);
            } else if corners.count < MAX_CORNERS && corners.add(&points[index]) {
                continue;
            } else {
                outside.push(renewed);
                break;
            }
        }
        Self {
            sphere,
            core: Core::Corners(corners),
            padding: (greatest(&outside) + CORNER_ERROR) * sphere.radius,
        }
    }

    /// The core's highest point along a direction whose length is near 1, or less.
    #[inline(always)]
    fn highest(&self, direction: &Vector) -> Vector {
        match &self.core {
            Core::Box(half) => half.zip_map(direction, f64::copysign),
            Core::Cylinder(half) => {
                let across = direction.xy().norm();
                let scale = if across > 1e-100 { half.x / across } else { 0.0 };
                Vector::new(direction.x * scale, direction.y * scale, half.z.copysign(direction.z))
            }
            Core::Triangle([a, b, c]) => {
                let higher =
                    |p: &Vector, q: &Vector| if p.dot(direction) > q.dot(direction) { *p } else { *q };
                higher(&higher(a, b), c)
            }
            Core::Corners(corners) => corners.highest(direction) * self.sphere.radius,
        }
    }

    /// A point of the core's box near `point`, for a first guess of an axis.
    #[inline(always)]
    fn near(&self, point: &Vector) -> Vector {
        match &self.core {
            Core::Box(half) | Core::Cylinder(half) => point.zip_map(half, |x, half| x.max(-half).min(half)),
            Core::Triangle(_) | Core::Corners(_) => Vector::zeros(),
        }
    }
}

impl Corners {
    /// Whether the point is new.
    fn add(&mut self, point: &Vector3<f32>) -> bool {
        let is_new = (0..self.count).all(|index| self.corner(index) != *point);
        if is_new {
            if self.count.is_multiple_of(8) {
                self.blocks.push([[point.x; 8], [point.y; 8], [point.z; 8]]);
            }
            (0..3).for_each(|axis| self.blocks[self.count / 8][axis][self.count % 8] = point[axis]);
            self.count += 1;
        }
        is_new
    }

    #[inline(always)]
    fn corner(&self, index: usize) -> Vector3<f32> {
        let [x, y, z] = &self.blocks[index / 8];
        Vector3::new(x[index % 8], y[index % 8], z[index % 8])
    }

    #[inline(always)]
    fn highest(&self, direction: &Vector) -> Vector {
        let direction = direction.cast::<f32>().into();
        self.corner(dispatch!(self.level, simd => self.index_of_highest(simd, direction))).cast()
    }

    #[inline(always)]
    fn index_of_highest<S: Simd>(&self, simd: S, direction: [f32; 3]) -> usize {
        let direction = Vector8::splat(simd, direction);
        let mut indices = f32x8::load_array_ref(simd, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let (mut tops, mut best) = (f32x8::splat(simd, f32::MIN), indices);
        for block in &self.blocks {
            let heights = Vector8::load(simd, block).dot(direction);
            (best, tops, indices) =
                (heights.simd_gt(tops).select(indices, best), tops.max(heights), indices + 8.0);
        }
        let lane = tops.simd_ge(tops.reduce_max()).to_bitmask().trailing_zeros();
        best.to_array()[lane as usize % 8] as i32 as usize
    }

    /// A bound from above on the distance of a point from the convex hull, which is within a tenth if it matters.
    fn distance(&self, point: &Vector) -> f64 {
        let axis = point.try_normalize(1e-100).unwrap_or_else(Vector::x);
        let is_enough = |lower: f64, upper: f64| upper < 0.5 * FINENESS || upper < 1.1 * lower;
        distance_bounds(axis, |axis| point - self.highest(axis), is_enough).upper
    }
}

/// Narrows down how near two shapes come to first order, until the bounds are `is_enough`. They hold `radii` around
/// their meshes. The lower bound is proven; the upper is only for the cores. The axis, like its `guess`, is in A's frame.
#[inline]
pub(super) fn gap_bounds(
    ([a, b], radii): ([&Hull; 2], f64),
    [pose_a, pose_b]: &[Pose; 2],
    displacement: Option<&Displacement>,
    guess: Option<Vector>,
    is_enough: impl Fn(f64, f64) -> bool,
) -> DistanceBounds {
    let (center, other) = (pose_a.place(&a.sphere.center), pose_b.place(&b.sphere.center));
    let local = |vector: &Vector| pose_a.rotation().tr_mul(vector);
    let (to_a, offset) = (pose_a.rotation().tr_mul(pose_b.rotation()), local(&(center - other)));
    let (shift, turn) =
        displacement.map_or_else(Default::default, |d| (local(&d.at(&center)), local(&d.turn)));
    let lengths = center.coords.abs()
        + other.coords.abs()
        + a.sphere.center.coords.abs()
        + b.sphere.center.coords.abs();
    let drift =
        2.0 * PLACING_DRIFT * ((lengths + shift.abs()).sum() + a.sphere.radius + b.sphere.radius + radii);
    let slack = (a.padding + drift) * (1.0 + turn.norm()) + b.padding;
    let lowest = |axis: &Vector| {
        let (tilt, along) = (axis.cross(&turn), axis.dot(&shift));
        let end = |sign: f64| {
            let point = a.highest(&-(axis + tilt * sign));
            point + (shift + turn.cross(&point)) * sign
        };
        let mut own = end(-along.signum());
        // The other end can be lower only if the turn outweighs the shift.
        if along * along < tilt.norm_squared() * a.sphere.radius * a.sphere.radius {
            let other = end(along.signum());
            own = if other.dot(axis) < own.dot(axis) { other } else { own };
        }
        own + offset - to_a * b.highest(&to_a.tr_mul(axis))
    };
    let first_axis = || (offset - to_a * b.near(&to_a.tr_mul(&offset))).try_normalize(1e-100);
    let axis = guess.or_else(first_axis).unwrap_or_else(Vector::x);
    let found = distance_bounds(axis, lowest, |lower, upper| is_enough(lower - radii - slack, upper - radii));
    DistanceBounds { lower: found.lower - radii - slack, upper: found.upper - radii, ..found }
}
