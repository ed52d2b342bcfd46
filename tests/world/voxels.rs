use osculate::proximity::distance;
use osculate::world::{Body, VoxelMask, touching};
use osculate::{Mesh, Point, Pose, Sphere, Vector, shapes};

use crate::support::{pose, random, refusal, vector};

fn meshes() -> [Mesh; 5] {
    let ball = shapes::sphere(1.0, 1).unwrap();
    let open = Mesh::new(ball.vertices().to_vec(), ball.faces()[4..].to_vec()).unwrap();
    let [sheet, gear] = ["sheet", "gear"].map(|name| shapes::builtin(name).unwrap());
    [open, sheet, gear, shapes::torus(1.0, 0.3, 16, 8).unwrap(), shapes::sphere(0.1, 0).unwrap()]
}

#[test]
fn a_lookup_holds_the_whole_body_and_little_more() {
    let mut rng = random(4);
    for (mesh, resolution) in meshes().iter().zip([128, 7, 33, 64, 1]) {
        let mask = VoxelMask::new(mesh, resolution).unwrap();
        assert!(
            mesh.faces().iter().flatten().all(|&vertex| mask.contains(&mesh.vertices()[vertex as usize]))
        );
        for _ in 0..2000 {
            let point = Point::from(vector(&mut rng, 0.4 * mesh.bounds().diagonal()));
            let near = Body::new(Sphere::new(point, 1.74 * mask.voxel_size()));
            let is_far = touching(&[near, Body::new(mesh.at(Pose::identity()))]).unwrap().is_empty();
            let is_inside = mesh.contains(&point);
            assert!(mask.contains(&point) == is_inside || (!is_inside && !is_far));
        }
        assert!(!mask.contains(&Point::new(f64::NAN, 0.0, 0.0)));
    }
}

#[test]
fn two_masks_miss_no_contact_and_raise_no_distant_alarm() {
    let (mut rng, meshes, mut counts) = (random(5), meshes(), [0; 2]);
    let masks: Vec<_> =
        meshes.iter().zip([20, 128, 31, 48, 3]).map(|(m, r)| VoxelMask::new(m, r).unwrap()).collect();
    for case in 0..1500 {
        let (a, b, poses) = (case % 5, case / 5 % 5, [pose(&mut rng, 1.0), pose(&mut rng, 1.0)]);
        let (truth, found) = (
            distance(meshes[a].at(poses[0]), meshes[b].at(poses[1])),
            masks[a].overlaps(&poses[0], &masks[b], &poses[1]),
        );
        assert!(found || !truth.colliding, "case {case}");
        assert!(
            !found || truth.distance <= 5.0 * masks[a].voxel_size().max(masks[b].voxel_size()),
            "case {case}"
        );
        counts[usize::from(found)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

#[test]
fn flush_faces_and_corners_count() {
    let mask = VoxelMask::new(&shapes::cuboid(Vector::repeat(1.0)).unwrap(), 10).unwrap();
    for far in [0.0, 1e12] {
        let at = |x, y, z| Pose::new(&[far + x, y, z]).unwrap();
        assert!([at(1.0, 0.0, 0.0), at(-1.0, 1.0, -1.0)].iter().all(|p| mask.overlaps(
            &at(0.0, 0.0, 0.0),
            &mask,
            p
        )));
        assert!(!mask.overlaps(&at(0.0, 0.0, 0.0), &mask, &at(1.5, 0.0, 0.0)));
    }
    assert!([0, 129].iter().all(|&r| refusal(VoxelMask::new(&meshes()[4], r)).contains("resolution")));
}
