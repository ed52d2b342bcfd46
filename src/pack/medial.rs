//! Spheres on the medial axis, merged greedily and then grown to cover (Hubbard 1996).
//!
//! The Voronoi vertices of points on the surface, where they lie inside, approximate the axis. Each
//! sphere must hold the points that chose it, and a merged one those of both.

use hashbrown::HashMap;
use rand::RngExt;
use rayon::prelude::*;

use super::PackOptions;
use super::fit::{self, AssignedSurface, LevelProblem, LevelSolution, LevelSpheres, NormalizedMesh};
use crate::geometry::power::{PowerDiagram, RegularTriangulation};
use crate::geometry::triangle;
use crate::random::{WeightedChoice, generator, quasi_random};
use crate::{Mesh, Point, Result, Sphere, SphereTree};

/// A sphere and the surface points that it must hold.
#[derive(Clone)]
struct MedialCluster {
    sphere: Sphere,
    /// Its centre's distance from the surface, positive inside.
    depth: f64,
    points: Vec<u32>,
}

pub(super) fn pack(mesh: &Mesh, options: &PackOptions) -> Result<SphereTree> {
    let (levels, _) = fit::build(&NormalizedMesh::for_budget(mesh, options.budget), options, |problem| {
        let count = (600 + 3 * problem.branch * problem.parents().len()) * usize::from(options.effort);
        let (points, families) = sample(problem.surface, count.min(1 << 21), options.seed);
        let clusters = medial_spheres(problem, &points, &families);
        let merge = |(clusters, parent): (Vec<MedialCluster>, &Sphere)| match clusters.is_empty() {
            true => Ok(vec![*parent]),
            false => merged(problem, &points, clusters, options),
        };
        let families: Vec<Vec<Sphere>> =
            clusters.into_par_iter().zip(problem.parents()).map(merge).collect::<Result<_>>()?;
        let numbers =
            families.iter().zip(0..).flat_map(|(family, number)| vec![number; family.len()]).collect();
        Ok(LevelSolution {
            level: LevelSpheres { spheres: families.concat(), families: numbers, slack: 0.0 },
            reassigned: None,
        })
    })?;
    SphereTree::new(levels)
}

/// `count` points spread evenly over the surface, and the family of each.
fn sample(surface: &AssignedSurface, count: usize, seed: u64) -> (Vec<Point>, Vec<u32>) {
    let by_area =
        WeightedChoice::new(surface.triangles.iter().map(|&face| triangle::weight(&surface.corners(face))));
    let (offset, shift): (f64, _) = generator(seed, 0).random();
    let sample = |k: u64| {
        let face = surface.triangles[by_area.pick((k as f64 + offset) / count as f64)];
        let [u, v, _] = quasi_random(k, shift);
        (triangle::point_at(&surface.corners(face), u, v), surface.families[face[0] as usize])
    };
    (0..count as u64).map(sample).unzip()
}

/// For each family, the inner pole of each of its points: the farthest vertex of the point's Voronoi cell
/// that lies in the solid, or else the point itself. Nearer vertices only follow the noise of sampling
/// (Amenta, Choi and Kolluri 2001).
fn medial_spheres(problem: &LevelProblem<'_>, points: &[Point], families: &[u32]) -> Vec<Vec<MedialCluster>> {
    let sites: Vec<Sphere> = points.iter().map(|&point| Sphere::new(point, 0.0)).collect();
    let diagram = PowerDiagram::new(&sites, &NormalizedMesh::REGION);
    let mut poles = sites;
    for (tetrahedron, &center) in diagram.triangulation.tetrahedra.iter().zip(&diagram.vertices) {
        let generators = tetrahedron.corners.map(|k| k as usize);
        if generators.iter().all(|&k| k < points.len()) && problem.normalized.contains(&center) {
            let sphere = Sphere::new(center, (points[generators[0]] - center).norm());
            for k in generators {
                if sphere.radius > poles[k].radius {
                    poles[k] = sphere;
                }
            }
        }
    }
    // Poles that nearly coincide, as all do in a ball, start as one.
    let per_unit = 4.0 * (points.len() as f64 / problem.surface.area()).sqrt().min(1e8);
    let (mut clusters, mut slots) = (vec![Vec::new(); problem.parents().len()], HashMap::new());
    for ((&sphere, &family), point) in poles.iter().zip(families).zip(0..) {
        let own = &mut clusters[family as usize];
        let slot = *slots
            .entry((family, sphere.center.coords.map(|c| (c * per_unit).round() as i64)))
            .or_insert_with(|| {
                own.push(MedialCluster { sphere, depth: sphere.radius, points: Vec::new() });
                own.len() - 1
            });
        own[slot].points.push(point);
    }
    clusters
}

/// Merges the neighbours whose merged spheres protrude least, until the family is small enough. A few
/// pairs go in each round, so that no cluster gathers neighbours without bound.
fn merged(
    problem: &LevelProblem<'_>,
    points: &[Point],
    clusters: Vec<MedialCluster>,
    options: &PackOptions,
) -> Result<Vec<Sphere>> {
    let first_count = clusters.len();
    let (mut all, mut live): (Vec<MedialCluster>, Vec<usize>) = (clusters, (0..first_count).collect());
    let mut costs: HashMap<[usize; 2], f64> = HashMap::new();
    while live.len() > problem.branch {
        options.progress.report("merging medial spheres", first_count - live.len(), first_count)?;
        let centers: Vec<Sphere> = live.iter().map(|&k| Sphere::new(all[k].sphere.center, 0.0)).collect();
        let (starts, neighbors) = RegularTriangulation::new(&centers, &NormalizedMesh::REGION).adjacency();
        let mut pairs = Vec::new();
        for (own, run) in starts.windows(2).enumerate() {
            let others = neighbors[run[0] as usize..run[1] as usize].iter().map(|&k| k as usize);
            // A centre that coincides with another has no neighbours.
            let others =
                others.filter(|&other| other < own).chain(own.checked_sub(1).filter(|_| run[0] == run[1]));
            pairs.extend(others.map(|other| [live[other], live[own]]));
        }
        let join = |[a, b]: [usize; 2]| join(problem.normalized, points, &all[a], &all[b]);
        let cost = |pair: [usize; 2]| (pair, costs.get(&pair).copied().unwrap_or_else(|| join(pair).0));
        let mut candidates: Vec<([usize; 2], f64)> = pairs.into_par_iter().map(cost).collect();
        candidates.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (mut is_taken, mut merges) = (vec![false; all.len()], Vec::new());
        let most = (live.len() - problem.branch).div_ceil(6);
        for &(pair @ [a, b], _) in candidates.iter().take(4 * most) {
            if merges.len() < most && !is_taken[a] && !is_taken[b] {
                (is_taken[a], is_taken[b]) = (true, true);
                merges.push(join(pair).1);
            }
        }
        if merges.is_empty() {
            live.pop();
        }
        live.retain(|&k| !is_taken[k]);
        live.extend(all.len()..all.len() + merges.len());
        (0..all.len()).filter(|&k| is_taken[k]).for_each(|k| all[k].points = Vec::new());
        all.extend(merges);
        costs = candidates.into_iter().collect();
    }
    Ok(live.into_iter().map(|k| all[k].sphere).collect())
}

/// The protrusion of the merged cluster, and that cluster.
/// The smallest sphere around points on one side of
/// the solid would sit on the surface, so a centre between the old ones, on the axis, is tried first.
fn join(
    normalized: &NormalizedMesh<'_>,
    points: &[Point],
    first: &MedialCluster,
    second: &MedialCluster,
) -> (f64, MedialCluster) {
    let members = [&first.points[..], &second.points].concat();
    let held: Vec<Point> = members.iter().map(|&k| points[k as usize]).collect();
    let around = |t: f64| {
        let center = first.sphere.center + (second.sphere.center - first.sphere.center) * t;
        Sphere::new(center, held.iter().map(|p| (p - center).norm_squared()).fold(0.0, f64::max).sqrt())
    };
    // Depth changes about linearly along the axis.
    let depth = |t: f64| first.depth + (second.depth - first.depth) * t;
    let between = [0.0, 0.25, 0.5, 0.75, 1.0].map(|t| (around(t), depth(t)));
    let guess = between.into_iter().min_by(|a, b| (a.0.radius - a.1).total_cmp(&(b.0.radius - b.1)));
    let candidates = guess.map(|guess| guess.0).into_iter().chain(Sphere::enclosing(&held));
    let best = candidates
        .map(|sphere| (normalized.protrusion_bound(&sphere), sphere))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let (protrusion, sphere) = best.unwrap_or((0.0, first.sphere));
    (protrusion.max(0.0), MedialCluster { sphere, depth: sphere.radius - protrusion, points: members })
}
