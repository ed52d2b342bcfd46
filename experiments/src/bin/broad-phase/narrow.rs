//! Stand-ins for a mesh, on the pairs that a broad phase lets through.

use cpu_time::ThreadTime;
use osculate::pack::{Budget, Method, PackOptions, pack};
use osculate::proximity::{Primitive, collide};
use osculate::world::{Shape, VoxelMask};
use osculate::{Mesh, Pose, Sphere};
use osculate_experiments::placing::{any_pose, unit_shape};
use osculate_experiments::{Result, Run};
use parry3d_f64::query::intersection_test;
use parry3d_f64::shape::ConvexPolyhedron;
use serde::Serialize;

#[derive(Serialize)]
pub struct Row {
    stand_in: String,
    pairs: usize,
    collisions: usize,
    missed: usize,
    false_hits: usize,
    microseconds: f64,
}

/// Two shapes, turned and placed at random so that their boxes overlap.
pub fn rows(run: &Run) -> Result<Vec<Row>> {
    let (a, b, mut rng) = (unit_shape("figure")?, unit_shape("knot")?, run.generator());
    let mut cases = Vec::new();
    while cases.len() < run.effort(5000, 300) {
        let poses = [any_pose(1.0, &mut rng)?, any_pose(0.0, &mut rng)?];
        if Shape::from(a.at(poses[0])).bounds().overlaps(&Shape::from(b.at(poses[1])).bounds()) {
            cases.push((poses, collide(a.at(poses[0]), b.at(poses[1]))));
        }
    }
    let row = |name: &str, test: &dyn Fn(&Pose, &Pose) -> Result<bool>| -> Result<Row> {
        let started = ThreadTime::now();
        let hits: Vec<bool> = cases.iter().map(|([p, q], _)| test(p, q)).collect::<Result<_>>()?;
        let microseconds = 1e6 * started.elapsed().as_secs_f64() / cases.len() as f64;
        let count =
            |answers| cases.iter().zip(&hits).filter(|(case, hit)| (case.1, **hit) == answers).count();
        Ok(Row {
            stand_in: name.into(),
            pairs: cases.len(),
            collisions: cases.iter().filter(|case| case.1).count(),
            missed: count((true, false)),
            false_hits: count((false, true)),
            microseconds,
        })
    };
    let ball = |mesh: &Mesh| Sphere::enclosing(mesh.vertices()).ok_or("a mesh has no vertices");
    let hull = |mesh: &Mesh| {
        let points: Vec<_> = mesh.vertices().iter().map(|&vertex| vertex.into()).collect();
        ConvexPolyhedron::from_convex_hull(&points).ok_or("parry finds no hull")
    };
    let budget = Budget::Tree { branch: 8, depth: 3 };
    let options = PackOptions { method: Method::Cluster, budget, ..Default::default() };
    let (balls, hulls, trees) =
        ([ball(&a)?, ball(&b)?], [hull(&a)?, hull(&b)?], [pack(&a, &options)?, pack(&b, &options)?]);
    let mut rows = vec![
        row("sphere", &|p, q| {
            let reach = balls[0].radius + balls[1].radius;
            Ok(Sphere::new(p.place(&balls[0].center), reach).contains(&q.place(&balls[1].center)))
        })?,
        row("box", &|p, q| {
            Ok(Primitive::cuboid(a.bounds(), *p)?.collide(&Primitive::cuboid(b.bounds(), *q)?))
        })?,
        row("hull", &|p, q| {
            let found =
                intersection_test(&(*p.isometry()).into(), &hulls[0], &(*q.isometry()).into(), &hulls[1]);
            Ok(found.map_err(|_| "parry cannot test two hulls")?.intersecting)
        })?,
    ];
    for resolution in [16, 32, 128] {
        let masks = [VoxelMask::new(&a, resolution)?, VoxelMask::new(&b, resolution)?];
        rows.push(row(&format!("voxel mask {resolution}"), &|p, q| Ok(masks[0].overlaps(p, &masks[1], q)))?);
    }
    trees.iter().for_each(|tree| tree.prepare());
    rows.push(row("sphere tree", &|p, q| Ok(trees[0].collide(p, &trees[1], q)))?);
    rows.push(row("mesh", &|p, q| Ok(collide(a.at(*p), b.at(*q))))?);
    Ok(rows)
}
