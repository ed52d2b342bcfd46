//! The volume of a link's spheres outside the robot, by randomised quasi-Monte Carlo.

use rand::RngExt;

use crate::mesh::InsideGrid;
use crate::random::{generator, quasi_random};
use crate::robot::Robot;
use crate::statistics::{REPLICATES, mean_and_half_width};
use crate::{Estimate, Point, Sphere, Vector};

/// The number of points in the AABBs of a link's spheres, for one replicate.
const SAMPLES: usize = 1024;

/// A point of several spheres counts for the one whose power cell holds it, so the links' wastes add up.
pub(super) fn of_link(robot: &Robot, link: usize, spheres: &[Vec<Sphere>], seed: u64) -> Estimate {
    let total: f64 = spheres[link].iter().map(Sphere::volume).sum();
    if total == 0.0 {
        return Estimate::exact(0.0);
    }
    let near = robot.body_spheres(link, spheres);
    let first: usize =
        robot.fixed_to(link).filter(|&other| other < link).map(|other| spheres[other].len()).sum();
    let solid = |other: usize| {
        let geometry = robot.links[other].geometry.as_ref()?;
        let queries = if other == link { SAMPLES * REPLICATES / 8 } else { 0 };
        let grid = geometry.mesh.as_deref().map(|mesh| (mesh.bounds(), InsideGrid::new(mesh, queries)));
        Some((robot.relative_frame(link, other), &geometry.balls, grid))
    };
    let solids: Vec<_> = robot.fixed_to(link).filter_map(solid).collect();
    let is_inside = |point: &Point| {
        solids.iter().any(|(offset, balls, grid)| {
            let point = offset * point;
            balls.iter().any(|ball| ball.contains(&point))
                || grid
                    .as_ref()
                    .is_some_and(|(bounds, grid)| bounds.contains(&point) && grid.contains(&point))
        })
    };
    let (mut wastes, mut rng) = ([0.0; REPLICATES], generator(seed, 0));
    for (own, sphere) in (first..).zip(&spheres[link]) {
        let touches = |&(index, other): &(usize, &Sphere)| {
            index != own && other.signed_distance(&sphere.center) < sphere.radius
        };
        let neighbors: Vec<(usize, &Sphere)> = near.iter().enumerate().filter(touches).collect();
        let is_waste = |point: &Point| {
            let power = sphere.power(point);
            power <= 0.0
                && neighbors.iter().all(|&(index, neighbor)| (power, own) < (neighbor.power(point), index))
                && !is_inside(point)
        };
        let count = 8 + (SAMPLES as f64 * sphere.volume() / total) as u64;
        for waste in &mut wastes {
            let shift = rng.random();
            let point = |k| {
                sphere.center + (Vector::from(quasi_random(k, shift)) * 2.0).add_scalar(-1.0) * sphere.radius
            };
            *waste += (0..count).map(point).filter(is_waste).count() as f64 / count as f64
                * sphere.bounds().volume();
        }
    }
    let (mean, half_width) = mean_and_half_width(&wastes);
    Estimate::around(mean, half_width)
}
