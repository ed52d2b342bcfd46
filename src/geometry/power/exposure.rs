//! The volume of a union of spheres and its gradient, in closed form.
//!
//! The union is the sum of each ball's part in its own cell. Seen from a centre, that cell's faces
//! are fans of right triangles with signs, one pair for each edge of the diagram. So every quantity is
//! a sum over those edges, and no arcs have to be traced or joined.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_8, SQRT_2};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x4};

use super::PowerDiagram;
use super::triangulation::FACES;
use crate::{Point, Sphere, Vector};

/// The exposed part of a sphere's surface, which lies in no other sphere.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ExposedSurface {
    /// Its area: the derivative of the union's volume by the radius.
    pub area: f64,
    /// Its vector area: the derivative by the centre.
    pub vector_area: Vector,
}

impl PowerDiagram {
    /// The union's volume, and each sphere's exposure.
    pub fn exposure(&self) -> (f64, Vec<ExposedSurface>) {
        dispatch!(crate::simd::level(), simd => self.exposure_with(simd))
    }

    #[inline(always)]
    fn exposure_with<S: Simd>(&self, simd: S) -> (f64, Vec<ExposedSurface>) {
        let (spheres, count) = (&self.triangulation.spheres, self.spheres().len());
        let (mut flat_cones, mut exposures) = (0.0, vec![ExposedSurface::default(); spheres.len()]);
        for (index, tetrahedron) in self.triangulation.tetrahedra.iter().enumerate() {
            for (face, neighbor) in FACES.into_iter().zip(tetrahedron.neighbors) {
                let corners = face.map(|k| tetrahedron.corners[k] as usize);
                if (neighbor as usize) < index {
                    let ends = [&self.vertices[neighbor as usize], &self.vertices[index]];
                    let [a, b, c] = corners;
                    let Some(terms) = edge_terms(simd, [&spheres[a], &spheres[b], &spheres[c]], ends) else {
                        continue;
                    };
                    for (k, (from, to)) in [(a, b), (b, c), (c, a)].into_iter().enumerate() {
                        let flat = (spheres[to].center - spheres[from].center) * terms.area_by_length[k];
                        exposures[from].area += terms.solid_angles[0][k];
                        exposures[from].vector_area -= flat;
                        exposures[to].area += terms.solid_angles[1][k];
                        exposures[to].vector_area += flat;
                        flat_cones += terms.cones[k];
                    }
                }
            }
        }
        exposures.truncate(count);
        let mut round_cones = 0.0;
        for (exposure, Sphere { radius, .. }) in exposures.iter_mut().zip(spheres) {
            exposure.area = exposure.area.max(0.0) * radius * radius;
            round_cones += exposure.area * radius;
        }
        ((flat_cones + round_cones) / 3.0, exposures)
    }
}

/// What an edge adds for each of its three faces, one in each lane.
struct EdgeTerms {
    /// The exposed solid angle of the sphere on either side.
    solid_angles: [[f64; 4]; 2],
    /// The face's area within the spheres, over the distance between their centres, and times it.
    area_by_length: [f64; 4],
    cones: [f64; 4],
}

/// The terms of the edge between the cells of three spheres, which runs along their triangle's normal.
#[inline(always)]
fn edge_terms<S: Simd>(
    simd: S,
    [first, second, third]: [&Sphere; 3],
    ends: [&Point; 2],
) -> Option<EdgeTerms> {
    let (a, b) = (second.center - first.center, third.center - first.center);
    let (normal, weight) = (a.cross(&b), first.radius * first.radius);
    let inverse = 1.0 / normal.norm();
    let along = normal * inverse;
    let heights =
        [a.norm_squared() + weight - second.radius.powi(2), b.norm_squared() + weight - third.radius.powi(2)];
    // The edge's line crosses the plane of the centres here, where its power is least.
    let foot = (b * heights[0] - a * heights[1]).cross(&along) * (inverse / 2.0);
    let least_power = foot.norm_squared() - weight;
    let (low, high) = ((ends[0] - first.center).dot(&along), (ends[1] - first.center).dot(&along));
    if !(low + high + least_power).is_finite() {
        return None;
    }
    let reach = (-least_power).max(0.0).sqrt();
    let inside = high.min(reach).max(-reach) - low.min(reach).max(-reach);
    let outside = match least_power < 0.0 {
        true => [(low.min(-reach), high.min(-reach)), (low.max(reach), high.max(reach))],
        false => [(low, high), (0.0, 0.0)],
    };
    let (arms, to_foot) = ([a, b - a, -b], [foot, foot - a, foot - b]);
    let length = dots(simd, &arms, &arms).sqrt();
    let per_length = f64x4::splat(simd, 1.0) / length;
    // The distances from each face's first centre to the face, and from there to the edge's line.
    let depth = dots(simd, &to_foot, &arms) * per_length;
    let offset = dots(simd, &to_foot, &[along.cross(&arms[0]), along.cross(&arms[1]), along.cross(&arms[2])])
        * per_length;
    let radii = [
        lanes(simd, [first.radius, second.radius, third.radius]),
        lanes(simd, [second.radius, third.radius, first.radius]),
    ];
    let (disk, square) = ((radii[0] * radii[0] - depth * depth).max(0.0), offset * offset);
    let (mut area, mut solid_angles) = (offset * (inside / 2.0), [f64x4::splat(simd, 0.0); 2]);
    for (from, to) in outside {
        if from == to {
            continue;
        }
        let turn = arctangent(offset * (to - from), square + from * to);
        area += disk * turn * 0.5;
        for (side, depth) in [depth, length - depth].into_iter().enumerate() {
            let slant = depth * depth + square;
            let (near, far) = ((slant + from * from).sqrt(), (slant + to * to).sqrt());
            let tilt = arctangent(
                offset * depth * (near * to - far * from),
                square * near * far + depth * depth * (from * to),
            );
            solid_angles[side] += (depth / (radii[side] + 1e-200)).min(1.0).max(-1.0) * turn - tilt;
        }
    }
    Some(EdgeTerms {
        solid_angles: [solid_angles[0].to_array(), solid_angles[1].to_array()],
        area_by_length: (area * per_length).to_array(),
        cones: (area * length).to_array(),
    })
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, [a, b, c]: [f64; 3]) -> f64x4<S> {
    f64x4::load_array_ref(simd, &[a, b, c, c])
}

#[inline(always)]
fn dots<S: Simd>(simd: S, left: &[Vector; 3], right: &[Vector; 3]) -> f64x4<S> {
    lanes(simd, [left[0].dot(&right[0]), left[1].dot(&right[1]), left[2].dot(&right[2])])
}

/// `atan2` within 1e-9, and the same on every machine.
#[inline(always)]
fn arctangent<S: Simd>(y: f64x4<S>, x: f64x4<S>) -> f64x4<S> {
    const TANGENT: f64 = SQRT_2 - 1.0;
    const SERIES: [f64; 6] =
        [-0.058306200197, 0.104772324104, -0.142235870592, 0.199969803305, -0.333332698023, 0.999999996159];
    let (high, low) = (x.abs().max(y.abs()), x.abs().min(y.abs()));
    // Turned back by π/8, the angle is within ±π/8, where a short fitted series serves.
    let t = (low - high * TANGENT) / (high + low * TANGENT + f64::MIN_POSITIVE);
    let mut sum = t * t * SERIES[0] + SERIES[1];
    for term in &SERIES[2..] {
        sum = sum * (t * t) + *term;
    }
    let octant = t * sum + FRAC_PI_8;
    let from_vertical = x.abs().simd_gt(y.abs()).select(-octant + FRAC_PI_2, octant);
    (-from_vertical.copysign(x) + FRAC_PI_2).copysign(y)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::Aabb;
    use crate::random::{generator, quasi_random};

    #[test]
    fn the_volume_equals_a_count_of_points_and_the_gradient_its_differences() {
        let mut rng = generator(8, 0);
        let volume = |spheres: &[Sphere]| PowerDiagram::new(spheres, &Aabb::EMPTY).exposure().0;
        for count in [1, 2, 3, 9, 40] {
            let sphere = |_| Sphere::new(rng.random::<[f64; 3]>().into(), rng.random_range(0.1..0.5));
            let spheres: Vec<Sphere> = (0..count).map(sphere).collect();
            let points = (0..100_000).map(|k| Point::from(quasi_random(k, [0; 3]).map(|x| 2.0 * x - 0.5)));
            let hits = points.filter(|point| spheres.iter().any(|sphere| sphere.contains(point))).count();
            assert!((volume(&spheres) - 8e-5 * hits as f64).abs() < 5e-3, "{count}");

            for (index, exposure) in PowerDiagram::new(&spheres, &Aabb::EMPTY).exposure().1.iter().enumerate()
            {
                let way = Vector::new(0.3, -0.5, 0.8);
                let [before, after] = [-1e-4, 1e-4].map(|step| {
                    let mut moved = spheres.clone();
                    moved[index].center += way * step;
                    moved[index].radius += step;
                    volume(&moved)
                });
                let slope = exposure.area + exposure.vector_area.dot(&way);
                assert!(((after - before) / 2e-4 - slope).abs() < 1e-3, "{count}, {index}");
            }
        }
    }
}
