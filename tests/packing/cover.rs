use osculate::pack::{Budget, Method};
use osculate::spheres::{covers_by_descent, prove_cover, uncovered_surface};
use osculate::{Level, Mesh, Point, Sphere, SphereTree, Vector, shapes};

use crate::support::*;

fn cover(mesh: &Mesh, spheres: &[Sphere]) -> (bool, Option<bool>) {
    let cover = prove_cover(mesh, spheres).unwrap();
    (cover.covers_surface, cover.covers_solid)
}

/// A box of 3 by 3 by 3 cells, and the sphere through each cell's corners: their radius is exactly 3.
fn cells() -> (Mesh, Vec<Sphere>) {
    let sphere = |k: i32| [2 * (k % 3 - 1), 4 * (k / 3 % 3 - 1), 4 * (k / 9 - 1), 3].map(f64::from).into();
    (shapes::cuboid(Vector::new(6.0, 12.0, 12.0)).unwrap(), (0..27).map(sphere).collect())
}

#[test]
fn touching_covers_and_one_bit_less_does_not() {
    let (mesh, mut spheres) = cells();
    assert_eq!(cover(&mesh, &spheres), (true, Some(true)));
    spheres.iter_mut().for_each(|sphere| sphere.radius = sphere.radius.next_down());
    assert_eq!(cover(&mesh, &spheres), (false, Some(false)));
}

#[test]
fn a_hole_of_any_size_inside_is_found() {
    let (mesh, mut spheres) = cells();
    spheres.iter_mut().for_each(|sphere| sphere.radius = sphere.radius.next_down());
    // Thin spheres on the faces cover the surface, and leave the inner corners one bit short.
    let skin = packed(&mesh, Method::Cluster, Budget::Spheres(2000));
    let with_skin = [skin.leaves(), &spheres].concat();
    assert_eq!(cover(&mesh, &with_skin), (true, Some(false)));
    assert_eq!(cover(&mesh, &[skin.leaves(), &cells().1].concat()), (true, Some(true)));
    assert_eq!(cover(&mesh, skin.leaves()), (true, Some(false)));
}

#[test]
fn a_gap_outside_the_solid_is_no_hole() {
    let hollow = joined(&[cube(2.0, [0.0; 3]), flipped(&cube(1.9, [0.0; 3]))]);
    let shell = packed(&hollow, Method::Cluster, Budget::Spheres(200));
    let grown: Vec<Sphere> = shell.leaves().iter().map(|s| Sphere::new(s.center, s.radius + 0.1)).collect();
    assert!(gap_at(&grown, &Point::origin()) > 0.0);
    assert_eq!(cover(&hollow, &grown), (true, Some(true)));
}

#[test]
fn the_caps_of_an_open_solid_must_be_covered_too() {
    let whole = cube(2.0, [0.0; 3]);
    let open = edited(
        &whole,
        |i, face| if whole.triangle(i).iter().all(|p| p.z > 0.0) { vec![] } else { vec![face] },
    );
    let mut spheres = packed(&open, Method::Cluster, Budget::Spheres(200)).leaves().to_vec();
    spheres.push([0.0, 0.0, -0.6, 1.55].into());
    assert_eq!(cover(&open, &spheres), (true, Some(false)));
    spheres.push([0.0, 0.0, 1.0, 1.5].into());
    assert_eq!(cover(&open, &spheres), (true, Some(true)));
    assert_eq!(cover(&builtin("sheet"), &[[0.0, 0.0, 0.0, 99.0].into()]), (true, None));
}

#[test]
fn the_solid_is_covered_when_dense_samples_say_so() {
    let mesh = cube(2.0, [0.0; 3]);
    let (centers, samples) = (points_in(&mesh.bounds(), 40), points_in(&mesh.bounds(), 20_000));
    let skin = packed(&mesh, Method::Cluster, Budget::Spheres(150));
    let mut answers = Vec::new();
    for radius in (4..18).map(|step| f64::from(step) / 20.0) {
        let spheres: Vec<Sphere> =
            centers.iter().map(|&c| Sphere::new(c, radius)).chain(skin.leaves().iter().copied()).collect();
        let gap = samples.iter().map(|point| gap_at(&spheres, point)).fold(f64::MIN, f64::max);
        let covered = cover(&mesh, &spheres).1.unwrap();
        assert!(if covered { gap <= 0.0 } else { gap > -0.06 }, "radius {radius}: gap {gap}");
        answers.push(covered);
    }
    assert!(answers.is_sorted() && !answers[0] && answers[answers.len() - 1]);
}

#[test]
fn descent_needs_the_right_parents() {
    let mesh = builtin("torus");
    let tree = packed(&mesh, Method::Cluster, Budget::Tree { branch: 4, depth: 2 });
    let mut levels: Vec<Level> = tree.levels().to_vec();
    levels[2].parents.fill(0);
    assert!(covers_by_descent(&mesh, &tree));
    assert!(!covers_by_descent(&mesh, &SphereTree::new(levels).unwrap()));
}

#[test]
fn the_uncovered_surface_has_the_area_of_the_gaps() {
    let patches = uncovered_surface(&cube(2.0, [0.0; 3]), &[[0.0, 0.0, 0.0, 1.25].into()]);
    let area: f64 = patches.iter().map(|[a, b, c]| (b - a).cross(&(c - a)).norm() / 2.0).sum();
    assert_close(area, 6.0 * (4.0 - std::f64::consts::PI * 0.75 * 0.75), 1e-3);
}

#[test]
fn a_dense_row_of_spheres_covers_a_bar_only_with_enough_radius_and_no_long_break() {
    let bar = osculate::shapes::cuboid(osculate::Vector::new(8.0, 1.0, 1.0)).unwrap();
    // Spheres that are 0.004 apart reach the bar's edges half way between them at this radius.
    let least = (0.5f64 + 0.002 * 0.002).sqrt();
    let row = |radius: f64, missing: i32| -> Vec<Sphere> {
        (-1000..=1000)
            .filter(|&k| k != missing)
            .map(|k| [0.004 * f64::from(k), 0.0, 0.0, radius].into())
            .collect()
    };
    let covers = |spheres: Vec<Sphere>| prove_cover(&bar, &spheres).unwrap().covers_surface;
    assert!(covers(row(least + 1e-12, i32::MAX)) && !covers(row(least - 1e-12, i32::MAX)));
    for missing in [-999, 0, 377] {
        assert!(!covers(row(least + 1e-6, missing)) && covers(row(least + 1e-4, missing)));
    }
}
