//! Moves each sphere as the part of the surface in its power cell moves.

use std::cell::LazyCell;

use nalgebra::Matrix3;

use super::fit::{Frame, LevelSpheres, PowerCells};
use super::tight::{Moments, PatchShape};
use crate::bvh::Bvh;
use crate::geometry::triangle;
use crate::random::{WeightedChoice, quasi_random};
use crate::{Aabb, Mesh, Point, Sphere, Vector};

/// Points of the surface for each sphere, from which the motions of the patches are fitted.
const SAMPLES: usize = 24;

/// Spheres that have moved with their patches.
pub(super) struct Carried {
    pub spheres: Vec<Sphere>,
    /// In the moved mesh's frame.
    pub shapes: Vec<PatchShape>,
    /// How far the surface has moved within the spheres, as a fraction of its mean depth in them.
    pub strain: f64,
}

/// Points spread by area over a surface, each where it is before and after the motion.
pub(super) struct Samples {
    points: Vec<[Point; 2]>,
    /// The unit normals there, or 0.
    normals: Vec<[Vector; 2]>,
}

impl Samples {
    /// Enough for that many `spheres`.
    pub fn new(meshes: [&Mesh; 2], spheres: usize) -> Self {
        let count = SAMPLES * spheres.max(16);
        let by_area = WeightedChoice::new(meshes[0].triangles().map(|corners| triangle::weight(&corners)));
        let sample = |k: usize| {
            let (face, [u, v, _]) =
                (by_area.pick((k as f64 + 0.5) / count as f64), quasi_random(k as u64, [0; 3]));
            let triangles = meshes.map(|mesh| mesh.triangle(face));
            (
                triangles.map(|corners| triangle::point_at(&corners, u, v)),
                triangles
                    .map(|corners| triangle::vector_area(&corners).try_normalize(0.0).unwrap_or_default()),
            )
        };
        let (points, normals) = (0..count).map(sample).unzip();
        Self { points, normals }
    }

    /// Carries the spheres of `mesh` to the mesh whose frame is `moved`.
    pub fn carry(&self, mesh: &Mesh, spheres: &[Sphere], moved: &Frame) -> Carried {
        let frame = Frame::of(mesh);
        let local = LevelSpheres::flat(spheres.iter().map(|sphere| frame.to_local(sphere)).collect());
        let (cells, mut patches) = (PowerCells::of(&local, None), vec![Vec::new(); spheres.len()]);
        let mut owner = cells.entry(0);
        for (sample, [point, _]) in self.points.iter().enumerate() {
            owner = cells.locate(&frame.local(point), 0, owner);
            patches[owner as usize].push(sample);
        }
        // A sphere with no sample in its cell goes with the nearest one.
        let bvh = LazyCell::new(|| Bvh::new(self.points.len(), |k| Aabb::around([self.points[k][0]])));
        let (mut depths, mut changes) = (f64::MIN_POSITIVE, 0.0);
        let carried = |(sphere, mut patch): (&Sphere, Vec<usize>)| {
            if patch.is_empty() {
                let squared = |k: usize| (self.points[k][0] - sphere.center).norm_squared();
                patch.push(bvh.nearest(&sphere.center, f64::INFINITY, squared).map_or(0, |(k, _)| k));
            }
            let carried = self.carried(sphere, &patch);
            let scale = carried.radius / sphere.radius.max(f64::MIN_POSITIVE);
            for [before, after] in patch.iter().map(|&k| &self.points[k]) {
                let height = sphere.signed_distance(before) * scale;
                depths += height.abs();
                changes += (carried.signed_distance(after) - height).abs();
            }
            (carried, self.shape(&moved.to_local(&carried), &patch, moved))
        };
        let (spheres, shapes) = spheres.iter().zip(patches).map(carried).unzip();
        Carried { spheres, shapes, strain: changes / depths }
    }

    /// The shape of a moved patch in its carried `sphere`, which is in `frame`.
    fn shape(&self, sphere: &Sphere, patch: &[usize], frame: &Frame) -> PatchShape {
        let points = || patch.iter().map(|&k| frame.local(&self.points[k][1]));
        let moments =
            points().map(|point| Moments::of_point(point, 1.0)).fold(Moments::default(), Moments::merged);
        let depth =
            points().map(|point| sphere.signed_distance(&point).abs()).sum::<f64>() / patch.len() as f64;
        PatchShape::new(sphere, &moments, depth)
    }

    /// The sphere under the similarity that fits the motion of `patch` best, by least squares (Umeyama 1991).
    /// The normals count too, which fixes the rotation of a patch with few samples.
    fn carried(&self, sphere: &Sphere, patch: &[usize]) -> Sphere {
        let mean = |side: usize| {
            let first = self.points[patch[0]][side];
            first + patch.iter().map(|&k| self.points[k][side] - first).sum::<Vector>() / patch.len() as f64
        };
        let (means, mut covariance, mut variances) = ([mean(0), mean(1)], Matrix3::zeros(), [0.0; 2]);
        for &k in patch {
            let ([from, to], normals) =
                ([0, 1].map(|side| self.points[k][side] - means[side]), self.normals[k]);
            covariance +=
                to * from.transpose() + normals[1] * normals[0].transpose() * (0.1 * sphere.radius).powi(2);
            variances = [variances[0] + from.norm_squared(), variances[1] + to.norm_squared()];
        }
        let scale = if variances[0] > 0.0 { (variances[1] / variances[0]).sqrt() } else { 1.0 };
        let arm = nearest_rotation(&covariance) * (sphere.center - means[0]);
        Sphere::new(means[1] + arm * scale, sphere.radius * scale)
    }
}

/// The rotation R that maximises the trace of Rᵀ `matrix`.
fn nearest_rotation(matrix: &Matrix3<f64>) -> Matrix3<f64> {
    let scaled = Some(matrix / matrix.amax()).filter(|scaled| scaled.iter().all(|entry| entry.is_finite()));
    let svd = scaled.and_then(|scaled| scaled.try_svd(true, true, 1e-9, 64));
    let Some((mut u, v_t)) = svd.and_then(|svd| svd.u.zip(svd.v_t)) else { return Matrix3::identity() };
    if (u * v_t).determinant() < 0.0 {
        u.column_mut(2).neg_mut();
    }
    u * v_t
}
