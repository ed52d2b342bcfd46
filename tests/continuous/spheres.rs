use osculate::continuous::{FeaturePair, Obstacle, SweepOptions, sweep, sweep_sphere, sweep_trees};
use osculate::pack::{Budget, Method, PackOptions, pack};
use osculate::proximity::CoveredMesh;
use osculate::{Point, Sphere, shapes};

use crate::support::{Random, judge, peer_distance, top_speed};

#[test]
fn swept_spheres_match_plain_advancement() {
    let (mut random, ring, mut hits) = (Random::new(1), shapes::torus(0.6, 0.25, 24, 8).unwrap(), [0; 4]);
    for case in 0..1200 {
        let sphere = Sphere::new((random.vector() * 0.3).into(), [0.0, 0.02, 0.3][case % 3]);
        let motions = [random.motion(1 + case / 4 % 4, 1.2), random.motion(case % 7, 0.4)];
        let [p, q, r, _] = random.corners();
        let obstacle = match case % 4 {
            0 => Obstacle::Sphere(Sphere::new(p * 0.3, 0.4)),
            1 => Obstacle::Plane { point: p, normal: q.coords },
            2 => Obstacle::Triangle([p, q, r]),
            _ => Obstacle::Mesh(&ring),
        };
        let height = |at: Point| match obstacle {
            Obstacle::Sphere(other) => other.signed_distance(&at),
            Obstacle::Plane { point, normal } => (at - point).dot(&normal.normalize()).abs(),
            Obstacle::Triangle(_) => peer_distance(FeaturePair::VertexFace, &[at, p, q, r]),
            _ => ring.closest_point(&at).distance * if ring.contains(&at) { -1.0 } else { 1.0 },
        };
        let center = |time| motions[0].pose_at(time).place(&sphere.center);
        let gap = |time, at: Point| height(motions[1].pose_at(time).isometry().inverse() * at);
        let options = SweepOptions {
            tolerance: Some(1e-7),
            clearance: [0.0, 0.05][case % 5 / 4],
            ..Default::default()
        };
        let hit = sweep_sphere((&sphere, &motions[0]), (obstacle, &motions[1]), &options).unwrap();
        let (speed, reach) =
            (top_speed(&motions[0], 1.0) + top_speed(&motions[1], 8.0), sphere.radius + options.clearance);
        assert!(hit.is_none_or(|hit| gap(hit.time, hit.point).abs() < 1e-9), "case {case}");
        if judge(case, hit.map(|hit| hit.time), 1e-7, speed, |time| gap(time, center(time)) - reach) {
            let hit = hit.unwrap();
            assert!((hit.point + hit.normal * reach - center(hit.time)).norm() < 2e-7, "case {case}");
            hits[case % 4] += 1;
        }
    }
    assert!(hits.iter().all(|&count| count > 30), "{hits:?}");
}

#[test]
fn trees_meet_when_their_leaves_do_and_no_later_than_their_meshes() {
    let meshes = [shapes::torus(0.6, 0.25, 12, 6).unwrap(), shapes::sphere(0.1, 0).unwrap()];
    let packing = PackOptions {
        method: Method::Cluster,
        budget: Budget::FullTree { branch: 4 },
        ..PackOptions::default()
    };
    let trees = meshes.each_ref().map(|mesh| pack(mesh, &packing).unwrap());
    let covered = [0, 1].map(|k| CoveredMesh::new(&meshes[k], &trees[k]).unwrap());
    let (mut random, options) =
        (Random::new(2), SweepOptions { tolerance: Some(1e-7), clearance: 0.01, ..Default::default() });
    let (mut hits, mut misses) = (0, 0);
    for case in 0..200 {
        let (motions, k) = ([random.motion(1 + case % 4, 2.0), random.motion(case % 7, 0.4)], case / 4 % 2);
        let bound = sweep_trees((&covered[k], &motions[0]), (&covered[0], &motions[1]), &options).unwrap();
        let truth = sweep(meshes[k].along(&motions[0]), meshes[0].along(&motions[1]), &options).unwrap();
        assert!(truth.is_none_or(|truth| bound.is_some_and(|bound| bound.time <= truth.time)), "case {case}");
        match bound {
            Some(hit) if hit.time > 0.0 => {
                let [a, b] = hit.spheres;
                assert!(a.signed_distance(&b.center) - b.radius <= 0.01 + 1e-7, "case {case}");
                assert!(trees[k].leaves().iter().any(|leaf| leaf.radius == a.radius), "case {case}");
                hits += 1;
            }
            Some(_) => {}
            None => misses += 1,
        }
    }
    assert!(hits > 30 && misses > 10, "{hits} and {misses}");
}
