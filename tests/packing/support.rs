use std::ops::ControlFlow;

use osculate::pack::{Budget, Method, PackOptions, pack};
use osculate::{Aabb, Mesh, Point, Progress, Sphere, SphereTree, Vector, shapes};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub fn builtin(name: &str) -> Mesh {
    shapes::builtin(name).unwrap()
}

/// A cube about `center`.
pub fn cube(side: f64, center: [f64; 3]) -> Mesh {
    mapped(&shapes::cuboid(Vector::repeat(side)).unwrap(), |p| p + Vector::from(center))
}

pub fn mapped(mesh: &Mesh, map: impl Fn(Point) -> Point) -> Mesh {
    Mesh::new(mesh.vertices().iter().copied().map(map).collect(), mesh.faces().to_vec()).unwrap()
}

/// The mesh with each face replaced by those that `edit` gives for its index and corners.
pub fn edited(mesh: &Mesh, edit: impl Fn(usize, [u32; 3]) -> Vec<[u32; 3]>) -> Mesh {
    let faces = mesh.faces().iter().enumerate().flat_map(|(index, &face)| edit(index, face));
    Mesh::new(mesh.vertices().to_vec(), faces.collect()).unwrap()
}

pub fn flipped(mesh: &Mesh) -> Mesh {
    edited(mesh, |_, [a, b, c]| vec![[c, b, a]])
}

pub fn joined(parts: &[Mesh]) -> Mesh {
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for part in parts {
        faces.extend(part.faces().iter().map(|face| face.map(|v| v + vertices.len() as u32)));
        vertices.extend(part.vertices());
    }
    Mesh::new(vertices, faces).unwrap()
}

/// Every face with vertices of its own, each moved towards the face's middle by the fraction `crack`.
pub fn loose(mesh: &Mesh, crack: f64) -> Mesh {
    let corners = (0..mesh.faces().len()).map(|face| mesh.triangle(face)).flat_map(|[a, b, c]| {
        [a, b, c].map(|corner| corner + ((a.coords + b.coords + c.coords) / 3.0 - corner.coords) * crack)
    });
    let faces = (0..mesh.faces().len() as u32).map(|face| [3 * face, 3 * face + 1, 3 * face + 2]);
    Mesh::new(corners.collect(), faces.collect()).unwrap()
}

pub fn points_in(bounds: &Aabb, count: usize) -> Vec<Point> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..count)
        .map(|_| bounds.min + Vector::from(rng.random::<[f64; 3]>()).component_mul(&bounds.extents()))
        .collect()
}

/// A barycentric grid of `steps` on every face.
pub fn points_on(mesh: &Mesh, steps: u32) -> Vec<Point> {
    let weights = (0..=steps)
        .flat_map(|i| (0..=steps - i).map(move |j| [i, j].map(|k| f64::from(k) / f64::from(steps))));
    let on_face = |[a, b, c]: [Point; 3]| weights.clone().map(move |[u, v]| a + ((b - a) * u + (c - a) * v));
    (0..mesh.faces().len()).map(|face| mesh.triangle(face)).flat_map(on_face).collect()
}

/// The signed distance to the union, by a scan.
pub fn gap_at(spheres: &[Sphere], point: &Point) -> f64 {
    spheres.iter().map(|sphere| sphere.signed_distance(point)).fold(f64::INFINITY, f64::min)
}

/// The default options, except that a retry of the packer's proof fails the test.
pub fn no_retries() -> PackOptions {
    let progress = Progress::new(|stage, _| {
        assert!(!stage.starts_with("retrying"), "the first padding did not cover");
        ControlFlow::Continue(())
    });
    PackOptions { progress, ..PackOptions::default() }
}

pub fn packed(mesh: &Mesh, method: Method, budget: Budget) -> SphereTree {
    pack(mesh, &PackOptions { method, budget, ..no_retries() }).unwrap()
}

/// A cylinder of radius 1 about the z axis, as CAD programs cut it: slivers along it, and a fan at each end.
pub fn cylinder(sides: u32, length: f64) -> Mesh {
    let rim = (0..sides).map(|k| (f64::from(k) * std::f64::consts::TAU / f64::from(sides)).sin_cos());
    let columns =
        rim.chain([(0.0, 0.0)]).flat_map(|(y, x)| [-0.5, 0.5].map(|z| Point::new(x, y, z * length)));
    let faces = (0..sides).flat_map(|k| {
        let [a, b, middle] = [2 * k, 2 * ((k + 1) % sides), 2 * sides];
        [[a, b, b + 1], [a, b + 1, a + 1], [middle, b, a], [middle + 1, a + 1, b + 1]]
    });
    Mesh::new(columns.collect(), faces.collect()).unwrap()
}

pub fn turned(mesh: &Mesh) -> Mesh {
    mapped(mesh, |p| osculate::nalgebra::Rotation3::from_euler_angles(0.7, 0.6, 2.0) * p)
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Meshes that are hard on tolerances and on the definition of the solid.
pub fn awkward_meshes() -> Vec<(&'static str, Mesh)> {
    let torus = shapes::torus(1.0, 0.4, 16, 8).unwrap();
    let triangle =
        |corners: [[f64; 3]; 3]| Mesh::new(corners.map(Point::from).to_vec(), vec![[0, 1, 2]]).unwrap();
    vec![
        ("far away", mapped(&torus, |p| p + Vector::repeat(3e5))),
        ("tiny", mapped(&torus, |p| p * 1e-20)),
        ("huge", mapped(&torus, |p| p * 1e20)),
        ("open", edited(&torus, |index, face| if index < 8 { vec![] } else { vec![face] })),
        ("soup", loose(&torus, 0.01)),
        (
            "soup with a hole",
            loose(&edited(&torus, |index, face| if index < 30 { vec![] } else { vec![face] }), 0.01),
        ),
        ("fin", joined(&[cube(1.0, [0.0; 3]), triangle([[0.0; 3], [3.0, 0.0, 0.0], [0.0, 1.0, 0.0]])])),
        ("needle", shapes::cuboid(Vector::new(100.0, 0.1, 0.1)).unwrap()),
        ("turned slivers", mapped(&turned(&cylinder(24, 20.0)), |p| p + Vector::repeat(1e3))),
        ("overlapping", joined(&[cube(1.0, [0.0; 3]), cube(1.0, [0.5; 3])])),
        ("copies", joined(&vec![cube(1.0, [0.0; 3]); 5])),
        ("triangle", triangle([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])),
        ("line", triangle([[0.0; 3], [1.0; 3], [2.0; 3]])),
        ("point", triangle([[1.0; 3]; 3])),
        ("origin", triangle([[0.0; 3]; 3])),
    ]
}

#[track_caller]
pub fn assert_close(value: f64, expected: f64, fraction: f64) {
    assert!(
        (value - expected).abs() <= fraction * expected.abs(),
        "{value} is not within {fraction} of {expected}"
    );
}
