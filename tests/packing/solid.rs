use osculate::mesh::{Defects, Interior, SolidKind};
use osculate::{Mesh, Point, shapes};

use crate::support::*;

fn volume(mesh: &Mesh) -> f64 {
    mesh.volume().unwrap().value
}

/// A cube of side 2 without the faces whose corners all pass `removed`.
fn opened(removed: impl Fn(&Point) -> bool) -> Mesh {
    let whole = cube(2.0, [0.0; 3]);
    edited(&whole, |index, face| if whole.triangle(index).iter().all(&removed) { vec![] } else { vec![face] })
}

#[test]
fn built_in_solids_have_no_defects() {
    for name in shapes::BUILTIN_NAMES.iter().filter(|name| **name != "sheet") {
        let info = builtin(name).info();
        assert_eq!(
            (info.solid, info.defects, info.volume_error),
            (SolidKind::Closed, Defects::default(), Some(0.0)),
            "{name}"
        );
    }
}

#[test]
fn flips_seams_and_copies_are_counted_and_leave_the_solid_alone() {
    let whole = cube(2.0, [0.0; 3]);
    let one = |replace: fn([u32; 3]) -> Vec<[u32; 3]>| {
        edited(&whole, |i, face| if i == 0 { replace(face) } else { vec![face] })
    };
    type Count = fn(Defects) -> usize;
    let cases: [(Mesh, Count, usize); 7] = [
        (flipped(&whole), |d| d.flipped_faces, 12),
        (one(|[a, b, c]| vec![[c, b, a]]), |d| d.flipped_faces, 1),
        (loose(&whole, 0.0), |d| d.unwelded_vertices, 28),
        (one(|face| vec![face, face]), |d| d.duplicate_faces, 1),
        (one(|[a, b, c]| vec![[a, b, c], [c, b, a]]), |d| d.duplicate_faces, 1),
        (one(|[a, b, c]| vec![[a, b, c], [a, a, b]]), |d| d.degenerate_faces, 1),
        (joined(&[whole.clone(), flipped(&whole)]), |d| d.duplicate_faces, 12),
    ];
    for (case, (mesh, count, expected)) in cases.into_iter().enumerate() {
        let info = mesh.info();
        assert_eq!(
            (count(info.defects), info.closed, info.defects.crossing_faces),
            (expected, true, 0),
            "case {case}"
        );
        assert_close(volume(&mesh), 8.0, 1e-12);
        assert!(mesh.contains(&Point::origin()));
    }
}

#[test]
fn a_cavity_stays_one_when_the_whole_mesh_is_flipped() {
    let hollow = joined(&[flipped(&cube(1.0, [0.0; 3])), cube(2.0, [0.0; 3]), flipped(&cube(1.0, [5.0; 3]))]);
    for mesh in [flipped(&hollow), hollow] {
        assert_close(volume(&mesh), 8.0, 1e-12);
        assert_eq!([0.0, 0.8, 5.0].map(|c| mesh.contains(&Point::new(c, c, c))), [false, true, true]);
    }
}

#[test]
fn overlapping_and_touching_parts_count_once() {
    let overlapping = joined(&[cube(1.0, [0.0; 3]), cube(1.0, [0.5; 3])]);
    assert!(overlapping.info().defects.crossing_faces > 0);
    assert!(overlapping.contains(&Point::new(0.25, 0.25, 0.25)));
    assert_close(volume(&overlapping), 1.875, 1e-3);
    assert_close(volume(&joined(&[cube(2.0, [0.0; 3]), cube(1.0, [0.0; 3])])), 8.0, 1e-3);
    let mirrored = flipped(&mapped(&cube(1.0, [0.0; 3]), |p| Point::new(1.0 - p.x, p.y, p.z)));
    for neighbor in [cube(1.0, [1.0, 0.0, 0.0]), cube(1.0, [1.0, 1.0, 0.0]), mirrored] {
        assert_close(volume(&joined(&[cube(1.0, [0.0; 3]), neighbor])), 2.0, 1e-12);
    }
}

#[test]
fn holes_are_capped_until_the_mesh_is_a_sheet() {
    let open = flipped(&opened(|p| p.z > 0.0));
    let info = open.info();
    assert_eq!(
        (info.solid, info.closed, info.defects.holes, info.defects.boundary_edges),
        (SolidKind::Capped, false, 1, 4)
    );
    assert_close(volume(&open), 8.0, 1e-12);
    assert_eq!(open.with_interior(Interior::Sheet).volume(), None);

    let ball = shapes::sphere(1.0, 3).unwrap();
    let dish =
        edited(&ball, |i, face| if ball.triangle(i).iter().all(|p| p.z > 0.5) { vec![face] } else { vec![] });
    assert_eq!((dish.solid_kind(), builtin("sheet").solid_kind()), (SolidKind::Sheet, SolidKind::Sheet));
    assert!(dish.with_interior(Interior::Solid).contains(&Point::new(0.0, 0.0, 0.8)));
}

#[test]
fn a_cracked_surface_is_a_soup_with_the_volume_it_would_have() {
    let torus = shapes::torus(1.0, 0.4, 24, 12).unwrap();
    for soup in [loose(&torus, 1e-3), flipped(&loose(&torus, 1e-3))] {
        assert_eq!(soup.solid_kind(), SolidKind::Soup);
        assert_close(volume(&soup), volume(&torus), 0.01);
    }
    let sheet = builtin("sheet");
    assert_eq!(loose(&sheet, 1e-3).solid_kind(), SolidKind::Sheet);
}

#[test]
fn tangled_faces_still_give_a_consistent_solid() {
    let points = points_in(&cube(1.0, [0.0; 3]).bounds(), 3000);
    for (size, run) in (4..40).zip(points.chunks(80)) {
        let faces = run[..size].iter().map(|p| [p.x, p.y, p.z].map(|c| ((c + 0.5) * 7.0) as u32)).collect();
        let mesh = Mesh::new(run[..7].to_vec(), faces).unwrap().with_interior(Interior::Solid);
        assert!(mesh.info().volume.is_none_or(|volume| volume <= mesh.bounds().volume()));
        let one_by_one: Vec<bool> = points.iter().map(|point| mesh.contains(point)).collect();
        assert_eq!(mesh.contains_each(&points), one_by_one);
    }
}
