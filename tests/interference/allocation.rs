use osculate::proximity::{collide, distance};
use osculate::{Pose, shapes};

use crate::support::{cuboid, cup, pose, rng};

#[test]
fn queries_on_prepared_meshes_allocate_nothing() {
    let meshes = [shapes::builtin("gear").unwrap(), cup(), cuboid([0.05; 3])];
    meshes.iter().for_each(|mesh| mesh.prepare());
    let (mut rng, mut collisions) = (rng(1), 0);
    let counted = allocation_counter::measure(|| {
        for case in 0..900 {
            let (a, b) =
                (meshes[case % 3].at(pose(&mut rng, 1.5)), meshes[case / 3 % 3].at(Pose::identity()));
            collisions += usize::from(collide(a, b));
            std::hint::black_box(distance(a, b));
        }
    });
    assert_eq!(counted.count_total, 0);
    assert!((100..800).contains(&collisions));
}
