//! The volume of a union of spheres and its gradient, in closed form.
//!
//! The union is the sum of each ball's part in its own cell. Seen from a centre, that cell's faces
//! are fans of right triangles with signs, one pair for each edge of the diagram. So every quantity is
//! a sum over those edges, and no arcs have to be traced or joined.

use super::Diagram;
use super::triangulation::FACES;
use crate::{Point, Sphere, Vector};

/// The part of a sphere that no other covers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Exposure {
    /// Its area: the derivative of the union's volume by the radius.
    pub area: f64,
    /// Its vector area: the derivative by the centre.
    pub vector_area: Vector,
}

impl Diagram {
    /// The union's volume, and each sphere's exposure.
    pub fn exposure(&self) -> (f64, Vec<Exposure>) {
        let (spheres, count) = (&self.triangulation.spheres, self.spheres().len());
        let (mut flat_cones, mut exposures) = (0.0, vec![Exposure::default(); spheres.len()]);
        for (index, tetrahedron) in self.triangulation.tetrahedra.iter().enumerate() {
            for (face, neighbor) in FACES.into_iter().zip(tetrahedron.neighbors) {
                let corners = face.map(|k| tetrahedron.corners[k] as usize);
                if (neighbor as usize) < index {
                    let ends = [&self.vertices[neighbor as usize], &self.vertices[index]];
                    flat_cones += add_edge(corners.map(|k| &spheres[k]), ends, |k, solid_angle, flat| {
                        exposures[corners[k]].area += solid_angle;
                        exposures[corners[k]].vector_area -= flat;
                    });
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

/// The terms of the edge between the cells of three spheres, which runs along their triangle's normal.
/// Gives `add` a sphere's exposed solid angle, and the vector area of its cell's faces within it.
/// Returns three times the volume of the cones on those faces.
#[inline]
fn add_edge(spheres: [&Sphere; 3], ends: [&Point; 2], mut add: impl FnMut(usize, f64, Vector)) -> f64 {
    let [first, second, third] = spheres;
    let (a, b) = (second.center - first.center, third.center - first.center);
    let normal = a.cross(&b);
    let height =
        |arm: &Vector, other: &Sphere| arm.norm_squared() + first.radius.powi(2) - other.radius.powi(2);
    let inverse = 1.0 / normal.norm();
    let along = normal * inverse;
    // The edge's line crosses the plane of the centres here, where its power is least.
    let foot = (b * height(&a, second) - a * height(&b, third)).cross(&along) * (inverse / 2.0);
    let least_power = foot.norm_squared() - first.radius.powi(2);
    let [low, high] = ends.map(|end| (end - first.center).dot(&along));
    if !(low + high + least_power).is_finite() {
        return 0.0;
    }
    let reach = (-least_power).max(0.0).sqrt();
    let inside = high.clamp(-reach, reach) - low.clamp(-reach, reach);
    let outside = match least_power < 0.0 {
        true => [(low.min(-reach), high.min(-reach)), (low.max(reach), high.max(reach))],
        false => [(low, high), (0.0, 0.0)],
    };
    let mut cones = 0.0;
    for (i, j) in [(0, 1), (1, 2), (2, 0)] {
        let arm = spheres[j].center - spheres[i].center;
        let length = arm.norm();
        let (axis, to_foot) = (arm * (1.0 / length), foot - (spheres[i].center - first.center));
        // The distances from the first centre to the face, and from there to the edge's line.
        let (depth, offset) = (to_foot.dot(&axis), to_foot.dot(&along.cross(&axis)));
        let disk = (spheres[i].radius.powi(2) - depth * depth).max(0.0);
        let (mut area, mut solid_angles) = (offset * inside / 2.0, [0.0; 2]);
        for (from, to) in outside.into_iter().filter(|(from, to)| from != to) {
            let turn = arctangent(offset * (to - from), offset * offset + from * to);
            area += disk * turn / 2.0;
            for (sum, (own, depth)) in solid_angles.iter_mut().zip([(i, depth), (j, length - depth)]) {
                let radius = spheres[own].radius;
                if radius > 0.0 {
                    let [near, far] = [from, to].map(|t| (depth * depth + offset * offset + t * t).sqrt());
                    let tilt = arctangent(
                        offset * depth * (to * near - from * far),
                        offset * offset * near * far + depth * depth * from * to,
                    );
                    *sum += (depth / radius).clamp(-1.0, 1.0) * turn - tilt;
                }
            }
        }
        add(i, solid_angles[0], axis * area);
        add(j, solid_angles[1], -axis * area);
        cones += length * area;
    }
    cones
}

/// `atan2` within 1e-9, several times faster, and the same on every machine.
#[inline(always)]
fn arctangent(y: f64, x: f64) -> f64 {
    use std::f64::consts::{FRAC_PI_2, FRAC_PI_8};
    const TANGENT: f64 = std::f64::consts::SQRT_2 - 1.0;
    const SERIES: [f64; 6] =
        [-0.058306200197, 0.104772324104, -0.142235870592, 0.199969803305, -0.333332698023, 0.999999996159];
    let (high, low) = if x.abs() > y.abs() { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    // Turned back by π/8, the angle is within ±π/8, where a short series serves.
    let t = (low - TANGENT * high) / (high + TANGENT * low + f64::MIN_POSITIVE);
    let octant = FRAC_PI_8 + t * SERIES.iter().fold(0.0, |sum, term| sum * (t * t) + term);
    let from_vertical = if x.abs() > y.abs() { FRAC_PI_2 - octant } else { octant };
    (FRAC_PI_2 - from_vertical.copysign(x)).copysign(y)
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
        let volume = |spheres: &[Sphere]| Diagram::new(spheres, &Aabb::EMPTY).exposure().0;
        for count in [1, 2, 3, 9, 40] {
            let sphere = |_| Sphere::new(rng.random::<[f64; 3]>().into(), rng.random_range(0.1..0.5));
            let spheres: Vec<Sphere> = (0..count).map(sphere).collect();
            let points = (0..100_000).map(|k| Point::from(quasi_random(k, [0; 3]).map(|x| 2.0 * x - 0.5)));
            let hits = points.filter(|point| spheres.iter().any(|sphere| sphere.contains(point))).count();
            assert!((volume(&spheres) - 8e-5 * hits as f64).abs() < 5e-3, "{count}");

            for (index, exposure) in Diagram::new(&spheres, &Aabb::EMPTY).exposure().1.iter().enumerate() {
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
