//! One `Cloth` over a long history, in which obstacles move, stop and return.

use nalgebra::Rotation3;
use osculate::cloth::{CheckOptions, Cloth, Positions, StepOptions, SweepOptions};
use osculate::continuous::LinearOptions;
use osculate::{Mesh, Point, Vector, shapes};
use rand::RngExt;

use crate::near::within;
use crate::support::{crumpled, joined, moved, rng, spindle};
use crate::sweep::features;

/// Anything that is kept between calls and goes stale shows against a twin that keeps nothing.
#[test]
fn a_long_random_history_matches_brute_force() {
    let turn = Rotation3::new(Vector::new(0.5, 0.2, 0.9));
    let bodies = [shapes::sphere(90.0, 1).unwrap(), spindle(60.0, 900.0, 40)];
    for (seed, body) in (31..).zip(bodies.map(|body| moved(&body, |p| turn * p))) {
        let mut rng = rng(seed);
        let sheet = crumpled(&mut rng, 4, [20.0; 3]);
        let (mut cloth, count) =
            (Cloth::new(&sheet, std::slice::from_ref(&body)).unwrap(), sheet.vertices().len());
        let mut pairs = features(&joined(&sheet, &body));
        pairs.retain(|(_, corners, _)| corners.iter().any(|&vertex| (vertex as usize) < count));
        let (mut now, mut hits) = ([sheet.vertices(), body.vertices()].concat(), 0);
        for step in 0..90 {
            let mut next = now.clone();
            let reach = [0.0, 0.01, 3.0, 40.0][rng.random_range(0..4)];
            let mut jitter = |reach: f64| Vector::from_fn(|_, _| reach * rng.random_range(-1.0..1.0));
            next[..count].iter_mut().for_each(|point| *point += jitter(reach));
            match step % 30 {
                5..9 => next[count..].iter_mut().for_each(|point| *point += jitter(0.1) + Vector::x() * 9.0),
                14 => next[count..].copy_from_slice(body.vertices()),
                20 => next[..count].iter_mut().for_each(|point| point.y += 1e4),
                22 => next[..count].copy_from_slice(sheet.vertices()),
                _ => {}
            }
            let [start, end] = [&now, &next].map(|all| {
                let is_given = all[count..] != *body.vertices() || step % 2 == 0;
                Positions {
                    cloth: &all[..count],
                    obstacles: Vec::from_iter(is_given.then_some(&all[count..])),
                }
            });
            let (thickness, at) =
                ([0.0, 1.5][step % 2], |all: &[Point], v: [u32; 4]| v.map(|v| all[v as usize]));
            let (mut times, mut limits, mut distances) = (Vec::new(), Vec::new(), Vec::new());
            for &(kind, corners, _) in &pairs {
                let (from, to) = (at(&now, corners), at(&next, corners));
                let time = |clearance| {
                    kind.linear_time(&from, &to, &LinearOptions { clearance, ..Default::default() }).unwrap()
                };
                let gap = kind.distance(&from);
                times.extend(time(thickness));
                limits.extend(time(thickness.min(0.9 * gap)));
                distances.extend((gap <= 9.0).then_some(gap));
            }
            let least = |times: &[f64]| times.iter().copied().reduce(f64::min);
            let mut sweep = |first| {
                cloth.sweep(
                    start.clone(),
                    end.clone(),
                    &SweepOptions { first, thickness, ..Default::default() },
                )
            };
            let (first, all) = (sweep(true).unwrap(), sweep(false).unwrap());
            let with = &all.obstacles[0];
            let faces = all.vertex_face.len() + with.vertex_face.len() + with.obstacle_vertex_face.len();
            assert_eq!(faces + all.edge_edge.len() + with.edge_edge.len(), times.len(), "step {step}");
            assert_eq!((first.first_time, all.first_time), (least(&times), least(&times)), "step {step}");
            let safe = cloth
                .safe_step(start.clone(), end, &StepOptions { thickness, ..Default::default() })
                .unwrap();
            assert!(safe.touching > 0 || safe.limit.map(|limit| limit.time) == least(&limits), "step {step}");

            let near = cloth.near(start.clone(), &within(9.0)).unwrap();
            let with = &near.obstacles[0];
            let faces = near.vertex_face.iter().chain(&with.vertex_face).chain(&with.obstacle_vertex_face);
            let edges = near.edge_edge.iter().chain(&with.edge_edge).map(|pair| pair.distance);
            let mut found: Vec<f64> = faces.map(|pair| pair.distance).chain(edges).collect();
            [&mut found, &mut distances].into_iter().for_each(|list| list.sort_by(f64::total_cmp));
            assert_eq!(found, distances, "step {step}");

            let placed = body.with_vertices(now[count..].to_vec()).unwrap();
            let fresh = Cloth::new(&sheet, &[placed]).unwrap().check(&now[..count], &CheckOptions::default());
            let (fresh, kept) = (fresh.unwrap(), cloth.check(start, &CheckOptions::default()).unwrap());
            assert_eq!((fresh.pairs, fresh.obstacles), (kept.pairs, kept.obstacles), "step {step}");
            (now, hits) = (next, hits + times.len());
        }
        assert!(hits > 500);
    }
}

#[test]
fn a_solid_that_is_carried_along_holds_what_a_new_one_does() {
    let ball = shapes::sphere(1.0, 2).unwrap();
    let with_faces = |faces: Vec<[u32; 3]>| Mesh::new(ball.vertices().to_vec(), faces).unwrap();
    let is_low = |face: &[u32; 3]| ball.vertices()[face[0] as usize].y < 0.8;
    let flipped =
        ball.faces().iter().zip(0..).map(|(&[a, b, c], k)| if k % 3 == 0 { [c, b, a] } else { [a, b, c] });
    let corners = Vec::from_iter((0..320).flat_map(|face| ball.triangle(face)));
    let unwelded = Mesh::new(corners, (0..320).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect()).unwrap();
    let hollow = joined(&ball, &moved(&ball, |p| p * -0.5));
    let open = with_faces(ball.faces().iter().copied().filter(is_low).collect());
    let mut rng = rng(33);
    let probe = moved(&shapes::sheet(1.0, 1.0, 20, 20).unwrap(), |p| {
        Point::new(3.0 * p.x, rng.random_range(-1.5..1.5), 3.0 * p.z)
    });
    for body in [with_faces(flipped.collect()), open, unwelded, hollow] {
        let mut cloth = Cloth::new(&probe, std::slice::from_ref(&body)).unwrap();
        for mirror in [1.0, -1.0] {
            let bent = moved(&body, |p| Point::new(mirror * (p.y + 0.3 * p.z), 1.2 * p.z + 0.1, p.x - 0.2));
            let at = Positions { cloth: probe.vertices(), obstacles: vec![bent.vertices()] };
            let found = cloth.check(at, &CheckOptions { first: true, ..Default::default() }).unwrap();
            let expected = probe.vertices().iter().filter(|point| bent.contains(point)).count();
            assert!(expected > 30 && found.obstacles[0].vertices_inside == expected);
        }
    }
}
