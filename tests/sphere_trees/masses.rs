use osculate::measure::{MeasureOptions, measure, measure_level};
use osculate::mesh::{Interior, MassProperties, SolidKind};
use osculate::nalgebra::{Matrix3, Rotation3};
use osculate::{Point, Sphere, SphereTree, Vector, shapes};

use crate::meshes::{cube, edited, flipped, joined, loose, mapped, on_threads, turned};

/// A centroid, a volume, and the inertia about the centroid.
type Part = (Point, f64, Matrix3<f64>);

fn cube_part(side: f64, center: [f64; 3], density: f64) -> Part {
    (center.into(), density * side.powi(3), Matrix3::identity() * (density * side.powi(5) / 6.0))
}

fn ball_part(ball: Sphere) -> Part {
    (ball.center, ball.volume(), Matrix3::identity() * (0.4 * ball.volume() * ball.radius.powi(2)))
}

/// Holds `found` to the sum of the parts, by the parallel axis theorem. The errors may be this fraction at most.
#[track_caller]
fn assert_made_of(found: Option<MassProperties>, parts: &[Part], fraction: f64) {
    let (found, volume) = (found.unwrap(), parts.iter().map(|part| part.1).sum::<f64>());
    let centroid = Point::from(parts.iter().map(|part| part.0.coords * part.1).sum::<Vector>() / volume);
    let shifted = |(center, mass, own): &Part| {
        let arm = center - centroid;
        own + (Matrix3::identity() * arm.norm_squared() - arm * arm.transpose()) * *mass
    };
    let inertia: Matrix3<f64> = parts.iter().map(shifted).sum();
    assert!(
        (found.centroid - centroid).amax() <= 2.0 * found.centroid_error + 1e-9,
        "{found:?}, not {centroid}"
    );
    let error = (Matrix3::from(found.inertia) - inertia).amax();
    assert!(error <= 2.0 * found.inertia_error + 1e-9 * inertia.amax(), "{found:?}, not {inertia}");
    assert!(
        found.inertia_error <= fraction * inertia.amax() && found.centroid_error <= fraction,
        "{found:?}"
    );
}

#[test]
fn closed_and_capped_solids_are_exact() {
    let (block, far) = (shapes::cuboid(Vector::new(1.0, 2.0, 3.0)).unwrap(), Vector::new(1e5, -2e5, 3e5));
    let turn = Rotation3::from_euler_angles(0.7, 0.6, 2.0).into_inner();
    let inertia = turn * Matrix3::from_diagonal(&Vector::new(6.5, 5.0, 2.5)) * turn.transpose();
    assert_made_of(
        mapped(&turned(&block), |p| p + far).info().mass_properties,
        &[(far.into(), 6.0, inertia)],
        0.0,
    );

    let (large, small) = (cube(2.0, [0.0; 3]), [0.2, 0.3, 0.0]);
    let open = edited(&large, |index, face| if index == 0 { vec![] } else { vec![face] });
    assert_made_of(open.mass_properties(), &[cube_part(2.0, [0.0; 3], 1.0)], 0.0);
    let hollow = joined(&[large.clone(), flipped(&cube(1.0, small))]);
    assert_made_of(
        hollow.mass_properties(),
        &[cube_part(2.0, [0.0; 3], 1.0), cube_part(1.0, small, -1.0)],
        0.0,
    );
    let mirrored = joined(&[large.clone(), flipped(&cube(1.0, [3.0, 1.0, 2.0]))]);
    let parts = [cube_part(2.0, [0.0; 3], 1.0), cube_part(1.0, [3.0, 1.0, 2.0], 1.0)];
    assert_made_of(mirrored.mass_properties(), &parts, 0.0);
    assert_eq!(large.with_interior(Interior::Sheet).mass_properties(), None);
}

#[test]
fn overlaps_count_once_and_soups_are_estimated() {
    let both = joined(&[cube(2.0, [0.0; 3]), cube(1.0, [1.0; 3])]);
    let parts =
        [cube_part(2.0, [0.0; 3], 1.0), cube_part(1.0, [1.0; 3], 1.0), cube_part(0.5, [0.75; 3], -1.0)];
    assert_made_of(both.mass_properties(), &parts, 0.01);

    let ring = shapes::torus(1.0, 0.4, 16, 8).unwrap();
    let (whole, soup) = (ring.mass_properties().unwrap(), loose(&ring, 0.01));
    let found = soup.mass_properties().unwrap();
    assert_eq!(soup.solid_kind(), SolidKind::Soup);
    assert!((found.centroid - whole.centroid).norm() < 0.01);
    assert!(
        (Matrix3::from(found.inertia) - Matrix3::from(whole.inertia)).amax() < 0.02 * whole.inertia[0][0]
    );
}

#[test]
fn a_union_is_measured_whatever_it_covers() {
    let balls: [Sphere; 3] =
        [[0.5, 0.0, 0.0, 1.0], [2.0, 1.5, 1.0, 0.7], [0.6, 0.1, 0.0, 0.5]].map(Sphere::from);
    let (tree, solid) = (SphereTree::flat(balls.to_vec()).unwrap(), cube(1.5, [0.0; 3]));
    let options = MeasureOptions { samples: Some(1 << 18), ..Default::default() };
    let parts = [ball_part(balls[0]), ball_part(balls[1])];
    let measures = on_threads(1, || measure(&solid, &tree, &options)).unwrap();
    assert_eq!(measures, on_threads(3, || measure(&solid, &tree, &options)).unwrap());
    assert_eq!(measures.mass_properties, solid.mass_properties());
    assert_made_of(measures.levels[0].union_mass_properties, &parts, 0.01);
    let sheet = solid.with_interior(Interior::Sheet);
    assert_made_of(measure_level(&sheet, &balls, &options).unwrap().union_mass_properties, &parts, 0.01);
    assert_eq!(measure_level(&sheet, &[[0.0; 4].into()], &options).unwrap().union_mass_properties, None);
}
