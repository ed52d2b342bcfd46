use osculate::proximity::{Collider, Primitive};
use osculate::{Aabb, Level, Mesh, Point, Pose, Sphere, SphereTree, Vector, shapes};

use crate::motions::Random;

/// Spheres of very different sizes within about ±1, some of them points or copies.
pub fn cloud(random: &mut Random, count: usize) -> Vec<Sphere> {
    let mut spheres: Vec<Sphere> = Vec::new();
    for k in 0..count {
        let radius = [0.3, 0.05, 0.02, 0.0][k % 4] * random.between(0.2, 1.0);
        spheres.push(if k % 17 == 16 { spheres[k / 2] } else { Sphere::new(random.vector().into(), radius) });
    }
    spheres
}

/// Levels that have nothing to do with each other.
pub fn unlinked(random: &mut Random, counts: &[usize]) -> SphereTree {
    let levels = counts.iter().map(|&count| Level { spheres: cloud(random, count), parents: Vec::new() });
    SphereTree::new(levels.collect()).unwrap()
}

pub fn ring() -> Mesh {
    shapes::torus(0.8, 0.4, 10, 5).unwrap()
}

pub fn primitives() -> [Primitive; 4] {
    let slab = Aabb::around([Point::new(-0.9, -0.5, 0.0), Point::new(0.7, 0.4, 0.5)]);
    [
        Primitive::sphere([0.1, 0.2, 0.0, 0.5].into()),
        Primitive::plane(Point::new(0.0, 0.0, 1.9), Vector::new(1.0, 2.0, 7.0)),
        Primitive::triangle([Point::origin(), Point::new(1.0, 0.0, 0.0), Point::new(0.0, 1.0, 0.5)]),
        Primitive::cuboid(slab, "0.1,0,0,0.6,0,0,0.8".parse().unwrap()),
    ]
    .map(Result::unwrap)
}

/// The spheres at the first pose, in the frame of the second.
pub fn carried(spheres: &[Sphere], [pose, frame]: [&Pose; 2]) -> Vec<Sphere> {
    let relative = frame.isometry().inv_mul(pose.isometry());
    spheres.iter().map(|sphere| Sphere::new(relative * sphere.center, sphere.radius)).collect()
}

pub fn ball_to_face(sphere: &Sphere, mesh: &Mesh, face: usize) -> f64 {
    Primitive::sphere(*sphere).unwrap().distance(&Primitive::triangle(mesh.triangle(face)).unwrap()).distance
}

/// The distance from some spheres to a body in the same frame, by a scan. A mesh must be closed.
pub fn plain_distance(spheres: &[Sphere], other: Collider) -> f64 {
    let gap = |sphere: &Sphere| match other {
        Collider::Tree(tree) => crate::meshes::gap_at(tree.leaves(), &sphere.center) - sphere.radius,
        Collider::Mesh(mesh) if mesh.contains(&sphere.center) => 0.0,
        Collider::Mesh(mesh) => mesh.closest_point(&sphere.center).distance - sphere.radius,
        Collider::Primitive(primitive) => Primitive::sphere(*sphere).unwrap().distance(primitive).distance,
        _ => unreachable!("there is no other kind"),
    };
    spheres.iter().map(gap).fold(f64::INFINITY, f64::min).max(0.0)
}
