//! Spheres on the medial axis, merged greedily and then grown to cover (Hubbard 1996).
//!
//! The Voronoi vertices of points on the surface, where they lie inside, approximate the axis. Each
//! sphere must hold the points that chose it, and a merged one those of both.

use hashbrown::HashMap;
use rand::RngExt;
use rayon::prelude::*;

use super::PackOptions;
use super::fit::{self, Layout, Proposal, Subject, Surface, Task};
use crate::geometry::power::{Diagram, Triangulation};
use crate::geometry::triangle;
use crate::random::{WeightedChoice, generator, quasi_random};
use crate::{Mesh, Point, Result, Sphere, SphereTree};

/// A sphere and the surface points that it must hold.
#[derive(Clone)]
struct Cluster {
    sphere: Sphere,
    /// How deep its centre lies in the solid.
    depth: f64,
    points: Vec<u32>,
}

pub(super) fn pack(mesh: &Mesh, options: &PackOptions) -> Result<SphereTree> {
    fit::build(mesh, options, |task| {
        let count = (600 + 3 * task.branch * task.parents().len()) * usize::from(options.effort);
        let (points, families) = sample(task.surface, count.min(1 << 21), options.seed);
        let clusters = medial_spheres(task, &points, &families);
        let merge = |(clusters, parent): (Vec<Cluster>, &Sphere)| match clusters.is_empty() {
            true => Ok(vec![*parent]),
            false => merged(task, &points, clusters, options),
        };
        let families: Vec<Vec<Sphere>> =
            clusters.into_par_iter().zip(task.parents()).map(merge).collect::<Result<_>>()?;
        let numbers =
            families.iter().zip(0..).flat_map(|(family, number)| vec![number; family.len()]).collect();
        Ok(Proposal { layout: Layout { spheres: families.concat(), families: numbers }, shared: None })
    })
}

/// `count` points spread evenly over the surface, and the family of each.
fn sample(surface: &Surface, count: usize, seed: u64) -> (Vec<Point>, Vec<u32>) {
    // A wire has no area, and needs points all the same.
    let weight = |corners @ [a, b, c]: [Point; 3]| {
        triangle::area(&corners) + 1e-6 * ((b - a).norm() + (c - a).norm()).powi(2)
    };
    let by_area = WeightedChoice::new(surface.triangles.iter().map(|&face| weight(surface.corners(face))));
    let (offset, shift): (f64, _) = generator(seed, 0).random();
    let sample = |k: u64| {
        let face = surface.triangles[by_area.pick((k as f64 + offset) / count as f64)];
        let [u, v, _] = quasi_random(k, shift);
        (triangle::point_at(&surface.corners(face), u, v), surface.families[face[0] as usize])
    };
    (0..count as u64).map(sample).unzip()
}

/// For each family, the largest medial sphere that each of its points formed, or else the point alone.
/// The smaller ones only follow the noise of sampling (Amenta, Choi and Kolluri 2001).
fn medial_spheres(task: &Task<'_>, points: &[Point], families: &[u32]) -> Vec<Vec<Cluster>> {
    let sites: Vec<Sphere> = points.iter().map(|&point| Sphere::new(point, 0.0)).collect();
    let diagram = Diagram::new(&sites, &Subject::REGION);
    let mut poles = sites;
    for (tetrahedron, &center) in diagram.triangulation.tetrahedra.iter().zip(&diagram.vertices) {
        let formers = tetrahedron.corners.map(|k| k as usize);
        if formers.iter().all(|&k| k < points.len()) && task.subject.contains(&center) {
            let sphere = Sphere::new(center, (points[formers[0]] - center).norm());
            for k in formers {
                if sphere.radius > poles[k].radius {
                    poles[k] = sphere;
                }
            }
        }
    }
    // Poles that nearly coincide, as all do in a ball, start as one.
    let per_unit = 4.0 * (points.len() as f64 / task.surface.area()).sqrt().min(1e8);
    let (mut clusters, mut slots) = (vec![Vec::new(); task.parents().len()], HashMap::new());
    for ((&sphere, &family), point) in poles.iter().zip(families).zip(0..) {
        let own = &mut clusters[family as usize];
        let slot = *slots
            .entry((family, sphere.center.coords.map(|c| (c * per_unit).round() as i64)))
            .or_insert_with(|| {
                own.push(Cluster { sphere, depth: sphere.radius, points: Vec::new() });
                own.len() - 1
            });
        own[slot].points.push(point);
    }
    clusters
}

/// Merges the neighbours whose joint spheres stick out least, until the family is small enough. A few
/// pairs go in each round, so that no cluster gathers neighbours without bound.
fn merged(
    task: &Task<'_>,
    points: &[Point],
    clusters: Vec<Cluster>,
    options: &PackOptions,
) -> Result<Vec<Sphere>> {
    let first_count = clusters.len();
    let (mut all, mut live): (Vec<Cluster>, Vec<usize>) = (clusters, (0..first_count).collect());
    let mut costs: HashMap<[usize; 2], f64> = HashMap::new();
    while live.len() > task.branch {
        options.progress.report("merging medial spheres", first_count - live.len(), first_count)?;
        let centers: Vec<Sphere> = live.iter().map(|&k| Sphere::new(all[k].sphere.center, 0.0)).collect();
        let (starts, neighbors) = Triangulation::new(&centers, &Subject::REGION).adjacency();
        let mut pairs = Vec::new();
        for (own, run) in starts.windows(2).enumerate() {
            let others = neighbors[run[0] as usize..run[1] as usize].iter().map(|&k| k as usize);
            // A centre that coincides with another has no neighbours.
            let others =
                others.filter(|&other| other < own).chain(own.checked_sub(1).filter(|_| run[0] == run[1]));
            pairs.extend(others.map(|other| [live[other], live[own]]));
        }
        let join = |[a, b]: [usize; 2]| join(task.subject, points, &all[a], &all[b]);
        let cost = |pair: [usize; 2]| (pair, costs.get(&pair).copied().unwrap_or_else(|| join(pair).0));
        let mut offers: Vec<([usize; 2], f64)> = pairs.into_par_iter().map(cost).collect();
        offers.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (mut is_taken, mut joints) = (vec![false; all.len()], Vec::new());
        let most = (live.len() - task.branch).div_ceil(6);
        for &(pair @ [a, b], _) in offers.iter().take(4 * most) {
            if joints.len() < most && !is_taken[a] && !is_taken[b] {
                (is_taken[a], is_taken[b]) = (true, true);
                joints.push(join(pair).1);
            }
        }
        if joints.is_empty() {
            live.pop();
        }
        live.retain(|&k| !is_taken[k]);
        live.extend(all.len()..all.len() + joints.len());
        (0..all.len()).filter(|&k| is_taken[k]).for_each(|k| all[k].points = Vec::new());
        all.extend(joints);
        costs = offers.into_iter().collect();
    }
    Ok(live.into_iter().map(|k| all[k].sphere).collect())
}

/// The cluster of both, and how far it sticks out. The smallest sphere around points on one side of
/// the solid would sit on the surface, so a centre between the old ones, on the axis, is tried first.
fn join(subject: &Subject<'_>, points: &[Point], first: &Cluster, second: &Cluster) -> (f64, Cluster) {
    let members = [&first.points[..], &second.points].concat();
    let held: Vec<Point> = members.iter().map(|&k| points[k as usize]).collect();
    let around = |share: f64| {
        let center = first.sphere.center + (second.sphere.center - first.sphere.center) * share;
        Sphere::new(center, held.iter().map(|p| (p - center).norm_squared()).fold(0.0, f64::max).sqrt())
    };
    // Depth changes about linearly along the axis.
    let depth = |share: f64| first.depth + (second.depth - first.depth) * share;
    let between = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| (around(share), depth(share)));
    let guess = between.into_iter().min_by(|a, b| (a.0.radius - a.1).total_cmp(&(b.0.radius - b.1)));
    let candidates = guess.map(|guess| guess.0).into_iter().chain(Sphere::enclosing(&held));
    let best = candidates.map(|sphere| (subject.bulge(&sphere), sphere)).min_by(|a, b| a.0.total_cmp(&b.0));
    let (bulge, sphere) = best.unwrap_or((0.0, first.sphere));
    (bulge.max(0.0), Cluster { sphere, depth: sphere.radius - bulge, points: members })
}
