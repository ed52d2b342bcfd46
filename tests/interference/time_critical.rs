use std::time::Duration;

use osculate::interference::intersect;
use osculate::pack::{Budget, PackOptions, pack};
use osculate::proximity::{Allowance, CoveredMesh, Detection, Verdict, collide};
use osculate::{Mesh, Pose, SphereTree};

use crate::support::*;

const TREE: Budget = Budget::Tree { branch: 4, depth: 3 };

fn tree(mesh: &Mesh, budget: Budget) -> SphereTree {
    pack(mesh, &PackOptions { method: osculate::pack::Method::Cluster, budget, ..Default::default() })
        .unwrap()
}

#[test]
fn every_stop_is_safe_and_resuming_ends_in_the_exact_answer() {
    let (mut rng, ring) = (rng(1), ring());
    let bodies = [TREE, Budget::Spheres(20), Budget::FullTree { branch: 3 }]
        .map(|budget| CoveredMesh::new(&ring, &tree(&ring, budget)).unwrap());
    for case in 0..90 {
        let (a, b) = (pose(&mut rng, 2.0), pose(&mut rng, 0.1));
        let mut stepped = Detection::new(&bodies[case % 3], a, &bodies[case / 3 % 3], b);
        let (mut whole, loops) = (stepped.clone(), intersect(ring.at(a), ring.at(b)).loops);
        let mut allowed = 0;
        while stepped.refine(&Allowance { tests: Some(37), ..Default::default() }) == Verdict::Undecided {
            allowed += 37;
            assert_eq!(stepped.tests(), allowed);
            for points in &loops {
                assert!(
                    stepped.contacts().any(|contact| contact.spheres.iter().all(|s| s.contains(&points[0])))
                );
            }
        }
        let truth = if collide(ring.at(a), ring.at(b)) { Verdict::Colliding } else { Verdict::Apart };
        assert_eq!(
            [&mut whole, &mut stepped].map(|detection| detection.refine(&Allowance::default())),
            [truth; 2]
        );
        assert_eq!(whole.tests(), stepped.tests());
    }
}

#[test]
fn containment_needs_no_budget_and_no_time_decides_nothing_else() {
    let meshes = [cuboid([0.1; 3]), cuboid([9.0; 3])];
    let [die, room] = meshes.each_ref().map(|mesh| CoveredMesh::new(mesh, &tree(mesh, TREE)).unwrap());
    let verdict = |x: f64, time| {
        let allowance = Allowance { time_limit: Some(time), ..Default::default() };
        Detection::new(&die, Pose::new(&[x, 0.0, 0.0]).unwrap(), &room, Pose::identity()).refine(&allowance)
    };
    assert_eq!(
        [0.0, 4.6, 20.0].map(|x| verdict(x, Duration::ZERO)),
        [Verdict::Colliding, Verdict::Undecided, Verdict::Apart]
    );
    assert_eq!(verdict(4.6, Duration::MAX), Verdict::Apart);
}

#[test]
fn a_tree_that_could_miss_is_refused() {
    let ring = ring();
    let refusal = |change: fn(&mut osculate::Level)| {
        let mut levels = tree(&ring, TREE).levels().to_vec();
        change(&mut levels[2]);
        CoveredMesh::new(&ring, &SphereTree::new(levels).unwrap()).unwrap_err().to_string()
    };
    assert!(refusal(|level| level.spheres[0].radius *= 0.5).contains("do not cover"));
    assert!(refusal(|level| level.parents.clear()).contains("parents"));
}
