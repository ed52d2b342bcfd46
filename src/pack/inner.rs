//! Disjoint spheres inside the solid, largest first (Weller and Zachmann's inner sphere trees).

use std::collections::BinaryHeap;

use rand::RngExt;
use rayon::prelude::*;

use super::{Budget, PackOptions, padding};
use crate::bvh::Bvh;
use crate::error::ensure;
use crate::geometry::triangle;
use crate::random::{WeightedChoice, generator, quasi_random};
use crate::spheres::Union;
use crate::{Aabb, Level, Mesh, Point, Result, Sphere, SphereTree, Vector};

/// The spheres placed since the hierarchy over them was built are scanned one by one.
const BATCH: usize = 128;

/// Steps of gradient ascent on the clearance, which is the distance to the surface and the placed spheres.
const ASCENT_STEPS: usize = 32;

pub(super) fn pack(mesh: &Mesh, options: &PackOptions) -> Result<SphereTree> {
    ensure!(mesh.volume().is_some(), "the method `inner` needs a solid, and the mesh is a sheet");
    let count = options.budget.count();
    let spheres = fill(
        mesh,
        &seeds(mesh, (2000 + 6 * count) * usize::from(options.effort), options.seed),
        count,
        options,
    )?;
    ensure!(!spheres.is_empty(), "the solid is too thin to hold a sphere");
    match options.budget {
        Budget::Tree { branch, depth } => SphereTree::new(levels(&spheres, branch, depth)),
        _ => SphereTree::flat(spheres),
    }
}

/// Points inside, with their clearance: from all over the box, and from just under the surface, where
/// they find a thin solid.
fn seeds(mesh: &Mesh, count: usize, seed: u64) -> Vec<Sphere> {
    let (bounds, mut rng) = (mesh.bounds(), generator(seed, 0));
    let (shift, faces) = (rng.random(), mesh.bvh().order());
    let by_area =
        WeightedChoice::new(faces.iter().map(|&face| triangle::area(&mesh.triangle(face as usize))));
    let in_box = |k| bounds.min + Vector::from(quasi_random(k, shift)).component_mul(&bounds.extents());
    let mut points: Vec<Point> = (0..count as u64).map(in_box).collect();
    let thickness = mesh.volume().map_or(0.0, |volume| volume.value) / by_area.total();
    for k in 0..count {
        let corners = mesh.triangle(faces[by_area.pick((k as f64 + 0.5) / count as f64)] as usize);
        let [u, v, w] = quasi_random(k as u64, shift);
        let normal = triangle::vector_area(&corners).try_normalize(0.0).unwrap_or_default();
        points.push(triangle::point_at(&corners, u, v) + normal * (thickness * (2.0 * w - 1.0)));
    }
    let inside = mesh.contains_each(&points);
    let clear = |(point, inside): (Point, bool)| {
        inside.then(|| Sphere::new(point, (mesh.solid().closest_point(mesh, &point) - point).norm()))
    };
    points.into_par_iter().zip(inside).filter_map(clear).collect()
}

/// Places spheres greedily, each near the seed with the most clearance. The queue is lazy: an entry whose
/// clearance has shrunk is put back when it comes up.
fn fill(mesh: &Mesh, seeds: &[Sphere], count: usize, options: &PackOptions) -> Result<Vec<Sphere>> {
    let bvh = Bvh::new(seeds.len(), |k| Aabb::around([seeds[k].center]));
    let mut clearances: Vec<f64> = seeds.iter().map(|seed| seed.radius).collect();
    // Positive floats order as their bits do.
    let mut queue: BinaryHeap<(u64, usize)> =
        clearances.iter().map(|clearance| clearance.to_bits()).zip(0..).collect();
    let (mut placed, gap) = (Vec::new(), padding(mesh));
    while placed.len() < count && !queue.is_empty() {
        options.progress.report("filling", placed.len(), count)?;
        let (mut free, mut batch) = (
            FreeSpace { mesh, earlier: Union::new(&placed), latest: Vec::new() },
            BATCH.max(placed.len().isqrt()),
        );
        batch = batch.min(count - placed.len());
        while free.latest.len() < batch
            && let Some((bits, seed)) = queue.pop()
        {
            let clearance = clearances[seed];
            if clearance > 4.0 * gap && clearance.to_bits() < bits {
                queue.push((clearance.to_bits(), seed));
            } else if clearance > 4.0 * gap {
                let largest = free.largest_near(seeds[seed].center);
                let sphere = Sphere::new(largest.center, largest.radius - gap);
                bvh.for_each_overlapping(&sphere.bounds().grown(clearance), |k| {
                    clearances[k] = clearances[k].min(sphere.signed_distance(&seeds[k].center));
                });
                queue.push((bits, seed));
                free.latest.push(sphere);
            }
        }
        let latest = free.latest;
        placed.extend(latest);
    }
    placed.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    Ok(placed)
}

/// The part of the solid that is still free.
struct FreeSpace<'a> {
    mesh: &'a Mesh,
    earlier: Union<'a>,
    latest: Vec<Sphere>,
}

impl FreeSpace<'_> {
    /// The clearance at `point`, and its gradient.
    fn clearance(&self, point: &Point) -> (f64, Vector) {
        let mut nearest = Sphere::new(self.mesh.solid().closest_point(self.mesh, point), 0.0);
        let earlier = self.earlier.nearest(point).map(|(k, _)| &self.earlier.spheres[k]);
        let mut least = nearest.signed_distance(point);
        for sphere in self.latest.iter().chain(earlier) {
            if (point - sphere.center).norm_squared() < (least + sphere.radius).powi(2) {
                (nearest, least) = (*sphere, sphere.signed_distance(point));
            }
        }
        (least, (point - nearest.center).try_normalize(0.0).unwrap_or_default())
    }

    /// The largest empty sphere on a gradient ascent from `point`.
    /// No step is as long as the clearance, so only a
    /// gap in a soup lets one leave the solid.
    fn largest_near(&self, mut point: Point) -> Sphere {
        let (mut best, mut stride) = (Sphere::new(point, 0.0), 0.4);
        for _ in 0..ASCENT_STEPS {
            let (clearance, away) = self.clearance(&point);
            if clearance > best.radius && (self.mesh.solid().is_bounded() || self.mesh.contains(&point)) {
                best = Sphere::new(point, clearance);
            }
            point += away * (stride * clearance);
            stride *= 0.88;
        }
        best
    }
}

/// Each level keeps the spheres above it, as their own children, and adds the next largest. A new
/// sphere's parent is the nearest with fewer than `branch` children.
fn levels(spheres: &[Sphere], branch: usize, depth: usize) -> Vec<Level> {
    let mut levels = vec![Level { spheres: spheres[..1].to_vec(), parents: Vec::new() }];
    for _ in 0..depth {
        let above = &levels[levels.len() - 1].spheres;
        let spheres = spheres[..spheres.len().min(above.len() * branch)].to_vec();
        let (mut parents, mut sizes): (Vec<u32>, _) =
            ((0..above.len() as u32).collect(), vec![1; above.len()]);
        let bvh = Bvh::new(above.len(), |k| Aabb::around([above[k].center]));
        for Sphere { center, .. } in &spheres[above.len()..] {
            let cost = |k: usize| {
                if sizes[k] < branch { (above[k].center - center).norm_squared() } else { f64::INFINITY }
            };
            let parent = bvh.nearest(center, f64::INFINITY, cost).map_or(0, |(k, _)| k);
            sizes[parent] += 1;
            parents.push(parent as u32);
        }
        levels.push(Level { spheres, parents });
    }
    levels
}
