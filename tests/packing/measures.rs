use std::f64::consts::PI;
use std::ops::ControlFlow;

use osculate::measure::{MeasureOptions, Sampling, measure, measure_level, volume_ratio};
use osculate::pack::{Budget, Method};
use osculate::spheres::prove_cover;
use osculate::{Error, Estimate, Progress, Sphere, SphereTree, nalgebra, shapes};

use crate::support::*;

#[track_caller]
fn assert_holds(estimate: Estimate, truth: f64) {
    assert!((estimate.value - truth).abs() <= 2.0 * estimate.half_width(), "{estimate:?} misses {truth}");
    assert!(estimate.half_width() < 5e-3);
}

#[test]
fn a_sphere_through_a_cube_has_its_closed_form_measures() {
    let (mesh, radius) = (cube(2.0, [3.0; 3]), 1.25);
    let tree = SphereTree::flat(vec![[3.0, 3.0, 3.0, radius].into(); 2]).unwrap();
    let measures = measure(&mesh, &tree, &MeasureOptions::default()).unwrap();
    let (level, baselines) = (&measures.levels[0], measures.baselines.unwrap());
    let (ball, caps) = (tree.leaves()[0].volume(), 6.0 * PI * 0.25 * 0.25 * (radius - 0.25 / 3.0));
    assert_holds(level.volume_ratio.unwrap(), ball / 8.0);
    assert_holds(level.excess.unwrap(), caps / 8.0);
    assert_holds(level.missed.unwrap(), 1.0 - (ball - caps) / 8.0);
    assert_holds(level.surface_uncovered, 1.0 - PI * 0.75 * 0.75 / 4.0);
    assert_close(level.sum_ratio.unwrap(), ball / 4.0, 1e-12);
    assert_close(level.worst_gap, 3f64.sqrt() - radius, 1e-4);
    assert!((0.25..0.2526).contains(&level.worst_protrusion));
    assert_close(baselines.bounding_sphere, PI * 3f64.sqrt() / 2.0, 1e-9);
}

#[test]
fn the_oriented_box_and_the_hull_follow_a_turned_box() {
    let turn = nalgebra::Rotation3::from_euler_angles(0.3, 0.9, 2.0);
    let mesh = mapped(&cube(1.0, [0.0; 3]), |p| turn * p);
    let tree = packed(&mesh, Method::Cluster, Budget::Spheres(1));
    let baselines = measure(&mesh, &tree, &MeasureOptions::default()).unwrap().baselines.unwrap();
    assert_close(baselines.oriented_box, 1.0, 1e-9);
    assert_close(baselines.convex_hull.unwrap(), 1.0, 1e-9);
    assert!(baselines.axis_aligned_box > 2.0);
}

#[test]
fn intervals_hold_the_truth_nineteen_times_in_twenty() {
    let (mesh, sphere) = (cube(2.0, [0.0; 3]), Sphere::from([0.3, 0.0, 0.0, 1.3]));
    for sampling in [Sampling::Plain, Sampling::QuasiRandom] {
        let holds = |&seed: &u64| {
            let options = MeasureOptions { samples: Some(4000), sampling, seed, ..MeasureOptions::default() };
            let ratio = volume_ratio(&mesh, &[sphere], &options).unwrap().unwrap();
            (ratio.low..=ratio.high).contains(&(sphere.volume() / 8.0))
        };
        let held = (0..300).filter(holds).count();
        assert!((273..=296).contains(&held), "{sampling:?}: {held} of 300");
    }
}

#[test]
fn gap_and_protrusion_bound_dense_samples_closely() {
    let mesh = shapes::torus(1.0, 0.4, 12, 6).unwrap();
    let tree = packed(&mesh, Method::Cluster, Budget::Spheres(20));
    let directions = shapes::sphere(1.0, 4).unwrap();
    for scale in [0.5, 0.98] {
        let spheres: Vec<Sphere> =
            tree.leaves().iter().map(|s| Sphere::new(s.center, s.radius * scale)).collect();
        let level = measure_level(&mesh, &spheres, &MeasureOptions::default()).unwrap();
        let gap = points_on(&mesh, 48).iter().map(|point| gap_at(&spheres, point)).fold(0.0, f64::max);
        assert!(gap <= level.worst_gap && level.worst_gap <= gap + 0.01, "{gap} {}", level.worst_gap);
        let covers = |fraction: f64| {
            let grown: Vec<Sphere> = spheres
                .iter()
                .map(|s| Sphere::new(s.center, s.radius + fraction * level.worst_gap))
                .collect();
            prove_cover(&mesh, &grown).unwrap().covers_surface
        };
        assert!(covers(1.0) && !covers(0.9998));

        let shells =
            spheres.iter().flat_map(|s| directions.vertices().iter().map(|d| s.center + d.coords * s.radius));
        let reach =
            shells.filter(|p| !mesh.contains(p)).map(|p| mesh.closest_point(&p).distance).fold(0.0, f64::max);
        assert!(reach <= level.worst_protrusion && level.worst_protrusion <= reach * 1.03);
    }
}

#[test]
fn the_worst_protrusion_may_lie_deep_in_a_sphere() {
    let hollow = joined(&[cube(2.2, [0.0; 3]), flipped(&cube(2.0, [0.0; 3]))]);
    let level = measure_level(&hollow, &[[0.1, 0.0, 0.0, 1.2].into()], &MeasureOptions::default()).unwrap();
    assert!((1.0..=1.01).contains(&level.worst_protrusion));
}

#[test]
fn awkward_meshes_get_the_same_finite_measures_on_any_thread_count() {
    for (name, mesh) in awkward_meshes() {
        let tree = packed(&mesh, Method::Cluster, Budget::Spheres(6));
        let shrunk =
            SphereTree::flat(tree.leaves().iter().map(|s| Sphere::new(s.center, s.radius * 0.9)).collect())
                .unwrap();
        let options = MeasureOptions { samples: Some(10_000), ..MeasureOptions::default() };
        let [one, two] =
            [1, 2].map(|threads| on_threads(threads, || measure(&mesh, &shrunk, &options).unwrap()));
        assert_eq!(one, two, "{name}");
        assert!(one.levels[0].worst_gap.is_finite() && one.levels[0].worst_protrusion.is_finite(), "{name}");
        assert_eq!(one.levels[0].volume_ratio.is_some(), one.volume.is_some(), "{name}");
    }
}

#[test]
fn bad_options_and_a_stop_are_errors() {
    let (mesh, spheres) = (builtin("box"), [Sphere::from([0.0, 0.0, 0.0, 1.0])]);
    let with = |options| measure_level(&mesh, &spheres, &options);
    assert!(matches!(
        with(MeasureOptions { precision: f64::NAN, ..MeasureOptions::default() }),
        Err(Error::Invalid(_))
    ));
    let progress = Progress::new(|_, _| ControlFlow::Break(()));
    assert!(matches!(with(MeasureOptions { progress, ..MeasureOptions::default() }), Err(Error::Cancelled)));
}

#[test]
fn a_tiny_even_protrusion_is_found_without_a_search() {
    use std::ops::ControlFlow::{Break, Continue};
    let (mesh, ball) = (builtin("sphere"), [Sphere::new(osculate::Point::origin(), 1.0)]);
    let progress =
        osculate::Progress::new(
            |stage, _| if stage.contains("protrusion") { Break(()) } else { Continue(()) },
        );
    let options = MeasureOptions { samples: Some(32), progress, ..MeasureOptions::default() };
    let protrusion = osculate::measure::measure_level(&mesh, &ball, &options).unwrap().worst_protrusion;
    assert_close(protrusion, 1.0 - mesh.closest_point(&osculate::Point::origin()).distance, 1e-9);
}

#[test]
fn a_cylinder_of_many_sides_is_its_own_hull() {
    let tree = SphereTree::flat(vec![[0.0, 0.0, 0.0, 2.0].into()]).unwrap();
    let options = MeasureOptions { samples: Some(32), ..MeasureOptions::default() };
    for mesh in [cylinder(7200, 3.0), turned(&cylinder(2000, 3.0))] {
        let baselines = measure(&mesh, &tree, &options).unwrap().baselines.unwrap();
        assert_close(baselines.convex_hull.unwrap(), 1.0, 1e-9);
        assert_close(baselines.oriented_box, 4.0 / PI, 1e-4);
    }
}

#[test]
fn a_turned_cylinder_has_the_same_measures_from_as_few_samples() {
    let [upright, tilted] = [cylinder(64, 20.0), turned(&cylinder(64, 20.0))].map(|mesh| {
        let [.., bottom, top] = mesh.vertices() else { unreachable!() };
        let row: Vec<Sphere> =
            (0..=20).map(|k| Sphere::new(bottom + (top - bottom) * (f64::from(k) / 20.0), 1.2)).collect();
        measure_level(&mesh, &row, &MeasureOptions::default()).unwrap()
    });
    assert_holds(tilted.volume_ratio.unwrap(), upright.volume_ratio.unwrap().value);
    assert_close(tilted.worst_protrusion, 1.2, 0.01);
    assert!(tilted.covers_solid == Some(true) && tilted.samples < 2 * upright.samples);
}

#[test]
fn hundreds_of_spheres_through_one_point_get_a_tight_protrusion() {
    let hollow = joined(&[cube(2.2, [0.0; 3]), flipped(&cube(2.0, [0.0; 3]))]);
    let row: Vec<Sphere> = (0..600).map(|k| [0.1 + 1e-4 * f64::from(k), 0.0, 0.0, 1.2].into()).collect();
    let options = MeasureOptions { samples: Some(32), ..MeasureOptions::default() };
    assert!((1.0..=1.01).contains(&measure_level(&hollow, &row, &options).unwrap().worst_protrusion));
}
