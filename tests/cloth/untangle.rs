//! Untangling. Each verdict is held against a check with no culling, on a cloth of its own.

use std::ops::ControlFlow;

use osculate::cloth::{
    CheckOptions, Cloth, Culling, Frame, NearOptions, Sequence, SweepOptions, TangleOptions, UntangleOptions,
    Untangled, VertexGroups, weld,
};
use osculate::nalgebra::Rotation3;
use osculate::{Error, Mesh, Point, Progress, Vector, shapes};
use rand::RngExt;

use crate::support::{crumpled, joined, mesh, moved, on_threads, rng, soup, spindle};

fn sheet() -> Mesh {
    shapes::sheet(1.0, 1.0, 24, 24).unwrap()
}

fn shifted(mesh: &Mesh, by: [f64; 3]) -> Mesh {
    moved(mesh, |p| p + Vector::from(by))
}

/// Two sheets, 0.02 apart, with a dent of this depth in the middle of the upper one, which comes second.
fn dented(depth: f64) -> Mesh {
    let dent = |p: &Point| depth * (-60.0 * p.coords.norm_squared()).exp();
    joined(&sheet(), &moved(&sheet(), |p| p + Vector::new(0.011, 0.02 - dent(p), 0.007)))
}

/// The vertices of the two sheets.
fn layers() -> [Vec<u32>; 2] {
    let count = sheet().vertices().len() as u32;
    [(0..count).collect(), (count..2 * count).collect()]
}

fn verified(cloth: &Mesh, obstacles: &[Mesh], done: Untangled) -> Untangled {
    let plain = CheckOptions { culling: Culling::None, ..Default::default() };
    let found = Cloth::new(cloth, obstacles).unwrap().check(&done.vertices, &plain).unwrap();
    assert_eq!(
        (done.free, &done.left.pairs, &done.left.obstacles),
        (found.is_free(), &found.pairs, &found.obstacles)
    );
    let moves = || done.vertices.iter().zip(cloth.vertices()).map(|(to, from)| (to - from).norm());
    assert_eq!(done.max_move, moves().fold(0.0, f64::max));
    done
}

fn untangled(cloth: &Mesh, obstacles: &[Mesh], options: &UntangleOptions) -> Untangled {
    verified(
        cloth,
        obstacles,
        Cloth::new(cloth, obstacles).unwrap().untangle(cloth.vertices(), options).unwrap(),
    )
}

/// It was tangled, is free, and has not stretched much.
#[track_caller]
fn freed(cloth: &Mesh, obstacles: &[Mesh], options: &UntangleOptions) -> Untangled {
    let done = untangled(cloth, obstacles, options);
    assert!(
        done.free && done.moved > 0 && done.stretch_99 < 0.25,
        "{} left, {}",
        done.pairs_after,
        done.stretch_99
    );
    done
}

fn plain() -> UntangleOptions {
    UntangleOptions::default()
}

#[test]
fn a_dent_is_undone_by_half_its_depth_and_the_rest_stays() {
    let cloth = dented(0.05);
    let done = freed(&cloth, &[], &plain());
    assert!(done.pairs_before > 20 && done.max_move < 0.02 && done.max_stretch < 0.12);
    let mut far = cloth.vertices().iter().zip(&done.vertices).filter(|(p, _)| p.coords.norm() > 0.3);
    assert!(far.all(|(before, after)| before == after));
}

#[test]
fn a_free_mesh_comes_back_unchanged() {
    let (cloth, free) = (dented(0.0199), dented(0.0));
    let from =
        Cloth::new(&cloth, &[]).unwrap().untangle_from(free.vertices(), cloth.vertices(), &plain()).unwrap();
    for done in [untangled(&cloth, &[], &plain()), from] {
        assert!(
            done.free && done.vertices == cloth.vertices() && done.rounds == 0 && done.max_stretch == 0.0
        );
    }
}

#[test]
fn neither_place_nor_size_nor_winding_matters() {
    let (cloth, turn, mut rng) = (dented(0.06), Rotation3::new(Vector::new(0.4, 1.1, -0.7)), rng(1));
    let flip = |&[a, b, c]: &[u32; 3]| if rng.random() { [a, b, c] } else { [a, c, b] };
    let cloth = Mesh::new(cloth.vertices().to_vec(), cloth.faces().iter().map(flip).collect()).unwrap();
    for (scale, offset) in [(1.0, 1e6), (1e-9, 0.0), (-1e9, 1e10)] {
        let placed = moved(&cloth, |p| turn * p * scale + Vector::repeat(offset));
        assert!(freed(&placed, &[], &plain()).max_move < 0.03 * scale.abs());
    }
}

#[test]
fn closed_surfaces_and_sheets_at_right_angles_part() {
    let ball = shapes::sphere(1.0, 3).unwrap();
    assert!(freed(&joined(&ball, &shifted(&ball, [1.4, 0.03, 0.02])), &[], &plain()).max_move < 0.5);
    let upright = moved(&sheet(), |p| Point::new(0.5 * p.x + 0.003, p.z + 0.3, 0.013));
    assert!(freed(&joined(&sheet(), &upright), &[], &plain()).max_move < 0.25);
    // Here a row of vertices lies exactly in the other sheet, so that no edge pierces a face.
    let flush =
        moved(&shapes::sheet(1.0, 1.0, 16, 16).unwrap(), |p| Point::new(0.5 * p.x, p.z + 0.375, 0.013));
    assert!(
        freed(&joined(&sheet(), &flush), &[], &UntangleOptions { rounds: 40, ..plain() }).max_move < 0.25
    );
}

#[test]
fn crumpled_sheets_part_alike_on_any_number_of_threads() {
    let mut rng = rng(2);
    let mut tangled = 0;
    for _ in 0..4 {
        let cloth = crumpled(&mut rng, 24, [70.0; 3]);
        let done = on_threads(1, || untangled(&cloth, &[], &plain()));
        assert!(done.free);
        assert_eq!(on_threads(3, || untangled(&cloth, &[], &plain())).vertices, done.vertices);
        tangled += usize::from(done.pairs_before > 0);
    }
    assert!(tangled > 1);
}

#[test]
fn cloth_leaves_an_obstacle_on_its_outside_however_that_is_wound() {
    let ball = shapes::sphere(0.3, 3).unwrap();
    let mirrored = moved(&ball, |p| Point::new(-p.x, p.y, p.z));
    let wholly_inside = moved(&sheet(), |p| Point::new(0.1 * p.x, 0.27, 0.1 * p.z));
    for (cloth, obstacle) in [(shifted(&sheet(), [0.0, 0.2, 0.0]), &mirrored), (wholly_inside, &ball)] {
        let done = freed(&cloth, std::slice::from_ref(obstacle), &plain());
        assert!(done.vertices.iter().all(|p| p.y > 0.15) && done.max_move < 0.11);
    }
}

#[test]
fn layers_that_have_sunk_into_slivers_keep_their_order() {
    let done = freed(&shifted(&dented(0.0), [0.0, 0.04, 0.0]), &[spindle(0.4, 0.2, 200)], &plain());
    let [lower, upper] =
        layers().map(|layer| layer.iter().map(|&v| done.vertices[v as usize].y).fold(0.0, f64::max));
    assert!(0.09 < lower && lower < upper);
}

#[test]
fn pinned_vertices_stay_and_what_cannot_part_is_listed() {
    let (cloth, [lower, upper]) = (dented(0.05), layers());
    let done = freed(&cloth, &[], &UntangleOptions { pinned: upper.clone(), ..plain() });
    assert_eq!(done.vertices[lower.len()..], cloth.vertices()[lower.len()..]);
    let done = untangled(&cloth, &[], &UntangleOptions { pinned: [lower, upper].concat(), ..plain() });
    assert!(!done.free && done.moved == 0 && done.rounds == 0 && done.pairs_after == done.pairs_before);
}

#[test]
fn the_given_order_of_layers_wins_over_the_cheaper_one() {
    let ([lower, upper], cloth) = (layers(), dented(0.05));
    let up = {
        let [a, b, c] = cloth.triangle(0);
        (b - a).cross(&(c - a)).y.signum()
    };
    let height =
        |done: &Untangled, layer: &[u32]| layer.iter().map(|&v| done.vertices[v as usize].y).sum::<f64>();
    let floor = shifted(&shapes::sphere(1.0, 2).unwrap(), [0.0, 3.0 * up, 0.0]);
    for order in [vec![lower.clone(), upper.clone()], vec![upper, lower]] {
        // Outward is along the normals, unless a body says otherwise.
        for (obstacles, outward) in [(&[][..], up), (std::slice::from_ref(&floor), -up)] {
            let done = freed(&cloth, obstacles, &UntangleOptions { layers: order.clone(), ..plain() });
            assert!((height(&done, &order[1]) - height(&done, &order[0])) * outward > 0.0);
        }
    }
}

#[test]
fn a_few_faces_that_are_wound_wrongly_do_not_turn_the_order_over() {
    let (cloth, order) = (dented(0.05), layers().to_vec());
    let flip = |&[a, b, c]: &[u32; 3]| {
        if cloth.vertices()[a as usize].coords.norm() < 0.25 { [a, c, b] } else { [a, b, c] }
    };
    let flipped = Mesh::new(cloth.vertices().to_vec(), cloth.faces().iter().map(flip).collect()).unwrap();
    let [one, other] = [&cloth, &flipped]
        .map(|cloth| freed(cloth, &[], &UntangleOptions { layers: order.clone(), ..plain() }));
    assert!((one.rms_move / other.rms_move - 1.0).abs() < 0.2);
}

#[test]
fn cloth_that_is_pinched_is_not_dragged_away_and_a_pin_there_is_refused() {
    let jaws = [-0.29, 0.29].map(|y| shifted(&shapes::sphere(0.3, 3).unwrap(), [0.0, y, 0.0]));
    let done = untangled(&sheet(), &jaws, &UntangleOptions { rounds: 60, ..plain() });
    assert!(!done.free && done.rms_move < 0.02 && done.max_stretch <= 1.0, "{}", done.rms_move);
    let pinned = vec![sheet().vertices().len() as u32 / 2];
    let refused = Cloth::new(&sheet(), &jaws)
        .unwrap()
        .untangle(sheet().vertices(), &UntangleOptions { pinned, ..plain() });
    assert!(refused.unwrap_err().to_string().contains("is pinned inside obstacle 0"));
}

#[test]
fn a_thickness_is_kept_between_layers_whether_they_crossed_or_not() {
    for depth in [0.019, 0.06] {
        let (cloth, thickness) = (dented(depth), 0.008);
        let done = freed(&cloth, &[], &UntangleOptions { thickness, ..plain() });
        let within = NearOptions { within: 0.9999 * thickness, ..Default::default() };
        let near = Cloth::new(&cloth, &[]).unwrap().near(&done.vertices, &within).unwrap();
        assert!(done.too_near == 0 && near.vertex_face.is_empty() && near.edge_edge.is_empty());
    }
    let stuck = UntangleOptions { thickness: 0.008, pinned: layers().concat(), ..plain() };
    assert!(untangled(&dented(0.019), &[], &stuck).too_near > 0);
}

#[test]
fn a_free_frame_gives_a_free_result_with_its_own_order() {
    // The upper sheet is wanted below the other, all but one corner.
    let (free, count) = (dented(0.0), layers()[0].len());
    let wanted =
        joined(&sheet(), &moved(&sheet(), |p| p + Vector::new(0.011, 0.03 * (p.x + p.z) - 0.02, 0.007)));
    let mut cloth = Cloth::new(&wanted, &[]).unwrap();
    let done =
        verified(&wanted, &[], cloth.untangle_from(free.vertices(), wanted.vertices(), &plain()).unwrap());
    assert!(
        done.free && done.vertices[count + count / 2].y > done.vertices[count / 2].y && done.max_move < 0.03
    );
    let error = cloth.untangle_from(wanted.vertices(), free.vertices(), &plain()).unwrap_err();
    assert!(error.to_string().contains("is not free"));
}

#[test]
fn from_a_free_frame_pins_stay_and_so_do_near_layers_that_do_not_cross() {
    let close = joined(&shifted(&sheet(), [3.0, 0.0, 0.0]), &shifted(&sheet(), [3.011, 1e-4, 0.007]));
    let ([free, wanted], [lower, _]) = ([0.0, 0.05].map(|depth| joined(&dented(depth), &close)), layers());
    let options = UntangleOptions { pinned: lower.clone(), ..plain() };
    let done = Cloth::new(&wanted, &[])
        .unwrap()
        .untangle_from(free.vertices(), wanted.vertices(), &options)
        .unwrap();
    assert!(done.free && done.moved > 0 && done.pinned_moved == 0 && done.max_move < 0.035);
    assert_eq!(done.vertices[2 * lower.len()..], *close.vertices());
}

#[test]
fn a_welded_seam_stays_closed_though_it_drifts_open() {
    let frame = |index: usize| {
        let whole = dented(0.05);
        let (mut vertices, mut faces) = (whole.vertices().to_vec(), whole.faces().to_vec());
        let middle = faces.iter().position(|face| vertices[face[0] as usize].coords.norm() < 0.01).unwrap();
        vertices.push(vertices[faces[middle][0] as usize] + Vector::x() * (1e-7 * index as f64));
        faces[middle][0] = vertices.len() as u32 - 1;
        Ok(Frame { name: String::new(), cloth: Mesh::new(vertices, faces)?, obstacles: Vec::new() })
    };
    let (mut sequence, copy) = (Sequence::new(2, frame).welded(), dented(0.0).vertices().len());
    let done = sequence.untangle(1, None, &plain()).unwrap();
    assert_eq!(done.unwelded.faces(), frame(0).unwrap().cloth.faces());
    assert_eq!(weld(&done.unwelded).unwrap().faces(), done.meshes.cloth.faces());
    assert!(done.untangled.free && done.untangled.vertices[copy].y < 0.0);
    let pinned =
        sequence.untangle(1, None, &UntangleOptions { pinned: vec![copy as u32], ..plain() }).unwrap();
    assert!(pinned.untangled.free && pinned.untangled.vertices[copy].y == 0.0);
}

#[test]
fn with_no_room_for_the_pins_the_free_frame_itself_is_the_result() {
    let (free, wanted) = (dented(0.0), dented(0.05));
    let options = UntangleOptions { pinned: layers().concat(), ..plain() };
    let done = Cloth::new(&wanted, &[])
        .unwrap()
        .untangle_from(free.vertices(), wanted.vertices(), &options)
        .unwrap();
    assert!(done.free && done.pinned_moved > 0 && done.vertices == free.vertices());
}

#[test]
fn an_animation_comes_to_pass_both_the_check_and_the_sweep() {
    // A ball rises into two sheets, and the lower sheet jumps through the upper one and back.
    let frame = |index: usize| {
        let jump = [0.0, 0.0, 0.05, 0.01, 0.0][index];
        let cloth = joined(&shifted(&sheet(), [0.0, jump, 0.0]), &shifted(&sheet(), [0.011, 0.02, 0.007]));
        let ball = shifted(&shapes::sphere(0.3, 2)?, [0.01 * index as f64, 0.03 * index as f64 - 0.29, 0.0]);
        Ok(Frame { name: index.to_string(), cloth, obstacles: vec![ball] })
    };
    let (mut sequence, mut repaired) = (Sequence::new(5, frame), Vec::<Frame>::new());
    for index in 0..5 {
        let done = sequence
            .untangle(index, repaired.last(), &UntangleOptions { straight: true, ..plain() })
            .unwrap();
        assert!(done.untangled.free && done.untangled.free_step == (index > 0).then_some(true));
        let Untangled { max_move, max_stretch, .. } = done.untangled;
        assert!(max_move < 0.14 && max_stretch < 0.3, "{index}: {max_move} {max_stretch}");
        repaired.push(Frame::clone(&done.meshes));
    }
    let mut repaired = Sequence::new(5, |index| Ok(repaired[index].clone()));
    assert!((0..5).all(|index| repaired.check(index, &CheckOptions::default()).unwrap().crossings.is_free()));
    assert_eq!(repaired.first_tangle(&TangleOptions::default()).unwrap().frame, None);
}

#[test]
fn a_straight_step_is_free_even_where_the_path_to_the_goal_bends() {
    let mut rng = rng(3);
    let flat = shapes::sheet(400.0, 400.0, 12, 12).unwrap();
    let mut cloth = Cloth::new(&flat, &[]).unwrap();
    for _ in 0..4 {
        let wanted = crumpled(&mut rng, 12, [90.0; 3]);
        let options = UntangleOptions { straight: true, ..plain() };
        let done = cloth.untangle_from(flat.vertices(), wanted.vertices(), &options).unwrap();
        assert!(done.free && done.free_step == Some(true));
        let whole_way =
            flat.vertices().iter().zip(wanted.vertices()).map(|(p, q)| (p - q).norm()).fold(0.0, f64::max);
        assert!(done.rms_move < 0.25 * whole_way, "{} of {whole_way}", done.rms_move);
        assert!(
            cloth.sweep(flat.vertices(), &done.vertices, &SweepOptions::default()).unwrap().first.is_none()
        );
    }
}

#[test]
fn welded_copies_follow_their_vertex_and_groups_are_honoured() {
    let whole = dented(0.05);
    let corners =
        whole.faces().as_flattened().iter().map(|&vertex| whole.vertices()[vertex as usize]).collect();
    let loose = Mesh::new(
        corners,
        Vec::from_iter((0..whole.faces().len() as u32).map(|f| [0, 1, 2].map(|k| 3 * f + k))),
    );
    let loose = loose.unwrap();
    let done = freed(&weld(&loose).unwrap(), &[], &plain());
    assert_eq!(
        weld(&loose.with_vertices(done.vertices).unwrap()).unwrap().faces(),
        weld(&loose).unwrap().faces()
    );
    assert!(untangled(&loose, &[], &UntangleOptions { rounds: 0, ..plain() }).seam_pairs > 0);

    let mut cloth = Cloth::new(&whole, &[]).unwrap();
    let groups = layers().iter().zip(0..).flat_map(|(layer, group)| vec![group; layer.len()]).collect();
    cloth.set_groups(&VertexGroups { cloth: groups, ignored: vec![[0, 1]], ..Default::default() }).unwrap();
    assert_eq!(cloth.untangle(whole.vertices(), &plain()).unwrap().moved, 0);
}

#[test]
fn a_flat_fold_opens_and_a_duplicate_face_is_left() {
    let with = |second| {
        untangled(&mesh(&[[0, 0, 0], [4, 0, 0], [0, 4, 0], [2, 2, 0]], &[[0, 1, 2], second]), &[], &plain())
    };
    assert!(with([1, 0, 3]).free);
    let done = with([0, 2, 1]);
    assert!(done.left.pairs == [[0, 1]] && done.moved == 0);
}

#[test]
fn degenerate_soups_get_a_true_verdict_within_the_budget() {
    let mut rng = rng(4);
    for case in 0..120 {
        let (cloth, obstacles) =
            (soup(&mut rng, case), Vec::from_iter((case % 3 == 0).then(|| soup(&mut rng, case + 1))));
        let done = untangled(&cloth, &obstacles, &UntangleOptions { rounds: 90, ..plain() });
        if done.free {
            let from = Cloth::new(&cloth, &obstacles).unwrap().untangle_from(
                &done.vertices,
                cloth.vertices(),
                &plain(),
            );
            assert!(verified(&cloth, &obstacles, from.unwrap()).free, "{case}");
        }
        assert!(done.rounds <= 90 && done.vertices.iter().all(|p| p.iter().all(|c| c.is_finite())), "{case}");
    }
}

#[test]
fn it_can_be_stopped_and_bad_options_are_named() {
    let cloth = dented(0.05);
    let error = |options| Cloth::new(&cloth, &[]).unwrap().untangle(cloth.vertices(), &options).unwrap_err();
    let stop = Progress::new(|_, _| ControlFlow::Break(()));
    assert!(matches!(error(UntangleOptions { progress: stop, ..plain() }), Error::Cancelled));
    for (options, words) in [
        (UntangleOptions { thickness: f64::NAN, ..plain() }, "from 0 to"),
        (UntangleOptions { thickness: 1.0, ..plain() }, "median height"),
        (UntangleOptions { pinned: vec![9999], ..plain() }, "vertex 9999 is pinned"),
        (UntangleOptions { layers: vec![vec![1], vec![9999]], ..plain() }, "is in layer 1"),
        (UntangleOptions { layers: vec![vec![1], vec![1]], ..plain() }, "in both"),
    ] {
        assert!(error(options).to_string().contains(words), "{words}");
    }
}
