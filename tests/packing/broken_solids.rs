//! Known solids, broken as CAD programs and file formats break them, keep their inside and their volume.

use std::collections::HashMap;
use std::f64::consts::TAU;

use nalgebra::Rotation3;
use osculate::mesh::SolidKind;
use osculate::pack::{Budget, Method};
use osculate::proximity::collide;
use osculate::spheres::prove_cover;
use osculate::{Mesh, Point, Pose, Sphere, Vector, shapes};
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

type Triangle = [Point; 3];

fn triangles(mesh: &Mesh) -> Vec<Triangle> {
    (0..mesh.faces().len()).map(|face| mesh.triangle(face)).collect()
}

/// A mesh in which equal positions share an index.
fn indexed(triangles: &[Triangle]) -> Mesh {
    let (mut vertices, mut indices) = (Vec::new(), HashMap::new());
    let mut index = |point: Point| {
        *indices.entry(point.map(f64::to_bits)).or_insert_with(|| {
            vertices.push(point);
            vertices.len() as u32 - 1
        })
    };
    let faces = triangles.iter().map(|corners| corners.map(&mut index)).collect();
    Mesh::new(vertices, faces).unwrap()
}

/// A box whose sides are split along random diagonals.
fn brick(min: [f64; 3], max: [f64; 3], rng: &mut Rng) -> Mesh {
    let unit = cube(2.0, [0.0; 3]);
    let faces = unit.faces().chunks(2).flat_map(|side| {
        let [[a, b, c], [_, _, d]] = [side[0], side[1]];
        if rng.random() { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
    });
    let corner = |p: &Point| Point::from([0, 1, 2].map(|k| if p[k] < 0.0 { min[k] } else { max[k] }));
    Mesh::new(unit.vertices().iter().map(corner).collect(), faces.collect()).unwrap()
}

/// The surface swept about z by a path of radii and heights.
fn revolved(path: &[[f64; 2]], sides: u32) -> Mesh {
    let at = |[radius, z]: [f64; 2], side: u32| {
        let (sin, cos) = (TAU * f64::from(side % sides) / f64::from(sides)).sin_cos();
        Point::new(radius * cos + 0.0, radius * sin + 0.0, z)
    };
    let quads = path.windows(2).flat_map(|step| {
        (0..sides)
            .map(|side| [at(step[0], side), at(step[0], side + 1), at(step[1], side + 1), at(step[1], side)])
    });
    let halves = quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    indexed(&Vec::from_iter(halves.filter(|[a, b, c]| a != b && b != c && c != a)))
}

pub fn pipe([bore, radius]: [f64; 2], [low, high]: [f64; 2], sides: u32) -> Mesh {
    let outline = [[bore, low], [radius, low], [radius, high], [bore, high], [bore, low]];
    revolved(&outline[..if bore > 0.0 { 5 } else { 4 }], sides)
}

/// Closed parts. Only the two bars overlap, and they share one unit of volume.
fn assembly(kind: u64, rng: &mut Rng) -> Vec<Mesh> {
    let mut lattice = |side: u32, chance: f64| -> Vec<Mesh> {
        let cells = (0..side.pow(3)).map(|k| [k % side, k / side % side, k / side / side].map(f64::from));
        let chosen: Vec<_> = cells.filter(|cell| *cell == [0.0; 3] || rng.random_bool(chance)).collect();
        chosen.into_iter().map(|min| brick(min, min.map(|c| c + 1.0), rng)).collect()
    };
    match kind {
        0 => lattice(2, 0.6),
        1 => lattice(3, 0.85),
        2 => vec![
            brick([0.0; 3], [2.0, 2.0, 1.0], rng),
            brick([0.0, 0.0, 1.0], [1.0, 1.0, 2.0], rng),
            brick([1.0, 0.0, 1.0], [3.0, 2.0, 1.25], rng),
            brick([-0.125, 0.0, 0.0], [0.0, 2.0, 1.0], rng),
        ],
        3 => vec![pipe([0.8, 1.0], [0.0, 6.0], 16)],
        4 => vec![
            pipe([0.7, 1.0], [0.0, 2.0], 16),
            pipe([0.7, 1.0], [2.0, 3.0], 16),
            pipe([0.4, 0.7], [0.0, 2.0], 16),
        ],
        5 => vec![
            pipe([0.5, 1.0], [0.0, 1.0], 16),
            pipe([0.0, 0.5], [0.0, 1.0], 16),
            pipe([0.0, 1.0], [1.0, 1.5], 16),
        ],
        6 => vec![
            joined(&[brick([-2.0; 3], [2.0; 3], rng), flipped(&brick([-1.5; 3], [1.5; 3], rng))]),
            joined(&[shapes::sphere(1.2, 1).unwrap(), flipped(&brick([-0.5; 3], [0.5; 3], rng))]),
            brick([2.0, -2.0, -2.0], [3.0, 2.0, 2.0], rng),
        ],
        7 => {
            let cup =
                revolved(&[[0.0, -1.0], [1.0, -1.0], [1.0, 0.0], [0.7, 0.0], [0.7, -0.7], [0.0, -0.7]], 16);
            vec![flipped(&mapped(&cup, |p| Point::new(p.x, p.y, 0.0 - p.z))), cup]
        }
        _ => vec![brick([0.0; 3], [3.0, 1.0, 1.0], rng), brick([0.0; 3], [1.0, 2.0, 1.0], rng)],
    }
}

/// A part's faces, grouped into the smooth patches that a CAD program meshes one by one.
fn smooth_patches(part: &Mesh) -> Vec<Vec<Triangle>> {
    let normal = |[a, b, c]: &Triangle| (b - a).cross(&(c - a)).normalize();
    let continues = |s: &Triangle, t: &Triangle| {
        s.iter().filter(|corner| t.contains(corner)).count() == 2 && normal(s).dot(&normal(t)) > 0.9
    };
    let (mut rest, mut patches) = (triangles(part), Vec::new());
    while let Some(seed) = rest.pop() {
        let (mut patch, mut done) = (vec![seed], 0);
        while let Some(&face) = patch.get(done) {
            patch.extend(rest.extract_if(.., |other| continues(&face, other)));
            done += 1;
        }
        patches.push(patch);
    }
    patches
}

fn subdivided(patch: &[Triangle]) -> Vec<Triangle> {
    let quarters = |&[a, b, c]: &Triangle| {
        let [ab, bc, ca] = [(a, b), (b, c), (c, a)].map(|(p, q)| nalgebra::center(&p, &q));
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
    };
    patch.iter().flat_map(quarters).collect()
}

#[derive(Debug, Default)]
struct Damage {
    mirrored: bool,
    t_junctions: bool,
    /// How far each patch is moved.
    crack: f64,
    /// Whether each triangle is a patch.
    loose: bool,
    /// As in an STL file.
    no_indices: bool,
    shuffled: bool,
}

impl Damage {
    fn apply(&self, parts: &[Mesh], place: impl Fn(Point) -> Point, rng: &mut Rng) -> Mesh {
        let mut broken = Vec::new();
        for part in parts {
            let part = if self.mirrored && rng.random() { flipped(part) } else { part.clone() };
            let patches = match self.loose {
                true => triangles(&part).into_iter().map(|face| vec![face]).collect(),
                false => smooth_patches(&part),
            };
            let mut faces = Vec::new();
            for mut patch in patches {
                for _ in 0..rng.random_range(0..if self.t_junctions { 3 } else { 1 }) {
                    patch = subdivided(&patch);
                }
                let shift = Vector::from_fn(|_, _| rng.random_range(-1.0..1.0) * self.crack);
                faces.extend(patch.iter().map(|corners| corners.map(|corner| place(corner + shift))));
            }
            broken.push(indexed(&faces));
        }
        let whole = joined(&broken);
        let mut faces = whole.faces().to_vec();
        if self.shuffled {
            faces.shuffle(rng);
        }
        let mesh = Mesh::new(whole.vertices().to_vec(), faces).unwrap();
        if self.no_indices { loose(&mesh, 0.0) } else { mesh }
    }
}

/// Checks one seed's broken assembly, and returns whether its inside was needlessly in doubt.
fn check(seed: u64) -> bool {
    let (mut rng, kind) = (Rng::seed_from_u64(seed), seed % 9);
    let parts = assembly(kind, &mut rng);
    let crack = [0.0, 0.0, 1e-7, 2e-5][rng.random_range(0..4)];
    let [mirrored, t_junctions, no_indices, shuffled, turned, far, single] = rng.random::<[bool; 7]>();
    let damage = Damage { mirrored, t_junctions, crack, loose: rng.random_bool(0.2), no_indices, shuffled };
    let rotation = Rotation3::new(Vector::from(rng.random::<[f64; 3]>()) * if turned { 3.0 } else { 0.0 });
    let offset = Vector::new(300.0, -700.0, 100.0) * if far { 1.0 } else { 0.0 };
    let place = |p: Point| (rotation * p + offset).map(|c| if single { f64::from(c as f32) } else { c });
    let mesh = damage.apply(&parts, place, &mut rng);

    let whole = joined(&parts);
    let expected =
        triangles(&whole).iter().map(|[a, b, c]| a.coords.dot(&b.coords.cross(&c.coords)) / 6.0).sum::<f64>()
            - f64::from(kind == 8);
    let volume = mesh.volume().map_or(0.0, |volume| volume.value);
    let mut points = points_in(&whole.bounds(), 400);
    points.retain(|point| whole.closest_point(point).distance > 2e-3);
    let is_wrong =
        |point: &&Point| mesh.contains(&place(**point)) != parts.iter().any(|part| part.contains(point));
    let (wrong, solid) = (points.iter().filter(is_wrong).count(), mesh.solid_kind());
    let case = format!("seed {seed}, {damage:?}, turned {turned}, far {far}, f32 {single}, {solid:?}");
    assert!(wrong == 0, "{case}: {wrong} points are wrong");
    assert!((volume / expected - 1.0).abs() < 5e-3, "{case}: the volume is {volume}, not {expected}");
    solid == SolidKind::Soup && !damage.loose
}

#[test]
fn broken_assemblies_keep_their_inside_and_volume() {
    // These seeds need the rarer repairs.
    let rare = [
        149, 178, 198, 212, 284, 325, 331, 410, 511, 565, 586, 752, 853, 857, 865, 995, 1027, 1216, 1228,
        1243, 1252, 1255, 1552, 1616, 1801, 1897, 2018, 2336, 2506, 2530, 2561, 2587,
    ];
    let in_doubt: Vec<u64> = (0..135).chain(rare).filter(|&seed| check(seed)).collect();
    assert!(in_doubt.len() <= 1, "{in_doubt:?}");
}

fn is_in(mesh: &Mesh, point: [f64; 3]) -> bool {
    collide(cube(0.1, point).at(Pose::identity()), mesh.at(Pose::identity()))
}

#[test]
fn a_mirrored_part_that_is_flush_with_its_neighbour_is_solid() {
    for length in [1.0, 2.0] {
        let first = mapped(&cube(1.0, [0.5, 0.0, 0.0]), |p| Point::new(p.x * length, p.y, p.z));
        let both = joined(&[first.clone(), mapped(&first, |p| Point::new(-p.x / length, p.y, p.z))]);
        for mesh in [loose(&both, 0.0), both] {
            let info = mesh.info();
            assert_eq!((info.solid, info.parts, info.defects.flipped_faces), (SolidKind::Closed, 2, 12));
            assert_close(info.volume.unwrap(), length + 1.0, 1e-12);
            assert!(is_in(&mesh, [-0.5, 0.0, 0.0]) && is_in(&mesh, [0.5, 0.0, 0.0]));
        }
    }
}

#[test]
fn exact_t_junctions_leave_flush_cubes_closed() {
    let cubes = [cube(1.0, [0.0; 3]), cube(1.0, [1.0, 0.0, 0.0])];
    let mesh =
        Damage { t_junctions: true, ..Damage::default() }.apply(&cubes, |p| p, &mut Rng::seed_from_u64(1));
    let info = mesh.info();
    assert!(info.solid == SolidKind::Closed && info.defects.holes == 0 && info.defects.cracked_edges > 0);
    assert_close(info.volume.unwrap(), 2.0, 1e-12);
}

#[test]
fn a_cracked_pipe_keeps_its_bore_and_its_cover_is_proven() {
    let whole = [pipe([0.8, 1.0], [-3.0, 3.0], 16)];
    let mesh = Damage { crack: 1e-6, ..Damage::default() }.apply(&whole, |p| p, &mut Rng::seed_from_u64(1));
    assert!(!is_in(&mesh, [0.0; 3]) && is_in(&mesh, [0.89, 0.0, 0.0]));
    assert_eq!((mesh.solid_kind(), mesh.info().parts), (SolidKind::Capped, 1));
    let tree = packed(&mesh, Method::default(), Budget::Spheres(12));
    let spheres = &tree.levels()[0].spheres;
    assert_eq!(prove_cover(&mesh, spheres).unwrap().covers_solid, Some(true));
}

#[test]
fn a_pipe_with_wide_cracks_keeps_its_bore_and_nothing_is_proven_of_it() {
    // Its four patches have different numbers of sides, so their rims do not pair up.
    let outline = [[0.9, -4.0], [1.0, -4.0], [1.0, 4.0], [0.9, 4.01], [0.9, -4.0]];
    let patches = outline.windows(2).zip([23, 25, 21, 27]).map(|(path, sides)| revolved(path, sides));
    let mesh = joined(&Vec::from_iter(patches));
    for mesh in [flipped(&mesh), mesh] {
        assert_close(mesh.volume().unwrap().value, TAU / 2.0 * 0.19 * 8.0, 0.04);
        assert!(!mesh.contains(&Point::origin()) && mesh.contains(&Point::new(0.95, 0.0, 0.0)));
        let cover = prove_cover(&mesh, &[Sphere::new(Point::origin(), 9.0)]).unwrap();
        assert_eq!((mesh.solid_kind(), cover.covers_solid), (SolidKind::Soup, None));
    }
}

#[test]
fn a_soup_is_inside_where_the_sum_of_solid_angles_says() {
    let torus = shapes::torus(1.0, 0.4, 24, 12).unwrap();
    let damaged = edited(&torus, |index, [a, b, c]| match index % 41 {
        _ if index < 30 => vec![],
        0 => vec![[c, b, a]],
        _ => vec![[a, b, c]],
    });
    // Neither can be closed in a copy: one has gaps that are too wide, and the other a hole.
    for soup in [loose(&torus, 0.12), loose(&damaged, 0.02)] {
        assert_eq!(soup.solid_kind(), SolidKind::Soup);
        for point in points_in(&soup.bounds(), 5000) {
            let margin = crate::queries::winding_number(&soup, &point).abs() - 0.5;
            assert!(margin.abs() < 0.1 || soup.contains(&point) == (margin > 0.0), "{point}: {margin}");
        }
    }
}

#[test]
fn a_shell_that_is_flush_or_filled_is_no_cavity() {
    let (housing, ball) = (cube(10.0, [0.0; 3]), shapes::sphere(4.0, 1).unwrap());
    let core = flipped(&mapped(&cube(10.0, [0.0; 3]), |p| Point::new(0.6 * p.x, 0.6 * p.y, p.z)));
    let pocket = flipped(&cube(6.0, [0.0, 0.0, 2.0]));
    let assemblies = [
        joined(&[housing.clone(), core]),
        joined(&[housing.clone(), pocket]),
        joined(&[housing.clone(), flipped(&ball), ball.clone()]),
        joined(&[ball.clone(), flipped(&ball), housing]),
    ];
    for (case, mesh) in assemblies.iter().enumerate() {
        for mesh in [mesh.clone(), flipped(mesh), turned(mesh), loose(mesh, 0.0)] {
            assert!(is_in(&mesh, [0.0; 3]), "case {case}");
            assert_close(mesh.volume().unwrap().value, 1000.0, 0.01);
        }
    }
}

#[test]
fn loose_faces_of_any_orientation_enclose_a_soup() {
    let ball = shapes::sphere(1.0, 2).unwrap();
    let mesh =
        loose(&edited(&ball, |k, [a, b, c]| vec![if k % 2 == 0 { [a, b, c] } else { [c, b, a] }]), 0.02);
    assert!(mesh.solid_kind() == SolidKind::Soup && is_in(&mesh, [0.0; 3]));
}
