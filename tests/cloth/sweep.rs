//! Contacts between two frames.

use std::collections::BTreeSet;

use osculate::cloth::{Cloth, Contacts, Positions, SweepOptions};
use osculate::continuous::{Feature, FeaturePair, LinearOptions};
use osculate::{Mesh, Vector, shapes};

use crate::support::{crumpled, grid_point, joined, moved, on_threads, rng, soup};

type VertexFace = (u32, u32, f64);
type EdgeEdge = (u32, u32, u32, u32, f64);

fn rows<Row>(contacts: &[impl Copy + Into<Row>]) -> Vec<Row> {
    contacts.iter().map(|&contact| contact.into()).collect()
}

/// Every two features that share no vertex, with the face if there is one.
pub fn features(mesh: &Mesh) -> Vec<(FeaturePair, [u32; 4], u32)> {
    let used: BTreeSet<u32> = mesh.faces().as_flattened().iter().copied().collect();
    let sides = mesh.faces().iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let edges: BTreeSet<[u32; 2]> =
        sides.filter(|(a, b)| a != b).map(|(a, b)| [a.min(b), a.max(b)]).collect();
    let mut all = Vec::new();
    for vertex in used {
        let faces = (0..).zip(mesh.faces()).filter(|(_, face)| !face.contains(&vertex));
        all.extend(faces.map(|(face, &[a, b, c])| (FeaturePair::VertexFace, [vertex, a, b, c], face)));
    }
    for &[a, b] in &edges {
        let later = edges.range([a, b]..).filter(|other| !other.contains(&a) && !other.contains(&b));
        all.extend(later.map(|&[c, d]| (FeaturePair::EdgeEdge, [a, b, c, d], 0)));
    }
    all
}

fn brute_force(frames: [&Mesh; 2], clearance: f64) -> (Vec<VertexFace>, Vec<EdgeEdge>) {
    let (mut vertex_face, mut edge_edge) = (Vec::new(), Vec::new());
    for (kind, corners @ [a, b, c, d], face) in features(frames[0]) {
        let [start, end] = frames.map(|frame| corners.map(|vertex| frame.vertices()[vertex as usize]));
        match (
            kind.linear_time(&start, &end, &LinearOptions { until: 1.0, clearance, ..Default::default() })
                .unwrap(),
            kind,
        ) {
            (Some(time), FeaturePair::VertexFace) => vertex_face.push((a, face, time)),
            (Some(time), FeaturePair::EdgeEdge) => edge_edge.push((a, b, c, d, time)),
            (None, _) => {}
        }
    }
    (vertex_face, edge_edge)
}

pub fn assert_matches_brute_force(cloth: &mut Cloth, [start, end]: [&Mesh; 2], thickness: f64) -> Contacts {
    let mut sweep = |first| {
        cloth
            .sweep(start.vertices(), end.vertices(), &SweepOptions { first, thickness, ..Default::default() })
            .unwrap()
    };
    let (all, first) = (sweep(false), sweep(true));
    let (vertex_face, edge_edge) = brute_force([start, end], thickness);
    assert_eq!(
        (&rows::<VertexFace>(&all.vertex_face), &rows::<EdgeEdge>(&all.edge_edge)),
        (&vertex_face, &edge_edge),
        "{start:?} {end:?}"
    );
    let times = vertex_face.iter().map(|c| c.2).chain(edge_edge.iter().map(|c| c.4));
    assert_eq!(all.first_time, times.reduce(f64::min));
    assert_eq!(first.first, all.first);
    assert!(all.complete && first.complete == all.first.is_none());
    assert_eq!(first.vertex_face.len() + first.edge_edge.len(), usize::from(all.first.is_some()));
    all
}

#[test]
fn degenerate_soups_match_brute_force() {
    let mut rng = rng(1);
    for case in 0..150 {
        let start = soup(&mut rng, case);
        let end = moved(&start, |p| p + grid_point(&mut rng, [3, 2, 1 + case as i32 % 2]).coords);
        assert_matches_brute_force(
            &mut Cloth::new(&start, &[]).unwrap(),
            [&start, &end],
            [0.0, 0.0, 0.3][case % 3],
        );
    }
}

#[test]
fn sheets_match_brute_force_through_refits_on_any_threads() {
    let mut rng = rng(2);
    let frames = [10.0, 60.0, 40.0, 70.0].map(|height| crumpled(&mut rng, 12, [height; 3]));
    let mut cloth = Cloth::new(&frames[0], &[]).unwrap();
    for (threads, (step, thickness)) in (1..).zip(frames.array_windows().zip([0.0, 3.0, 0.0])) {
        let contacts =
            on_threads(threads, || assert_matches_brute_force(&mut cloth, step.each_ref(), thickness));
        assert!(!contacts.vertex_face.is_empty() && !contacts.edge_edge.is_empty());
    }
}

#[test]
fn a_moving_obstacle_has_its_own_lists_and_indices() {
    let mut rng = rng(3);
    let sheets = [(); 2].map(|()| crumpled(&mut rng, 7, [20.0; 3]));
    let balls = [-250.0, 30.0].map(|y| moved(&shapes::sphere(120.0, 1).unwrap(), |p| p + Vector::y() * y));
    let [start, end] =
        [0, 1].map(|k| Positions { cloth: sheets[k].vertices(), obstacles: vec![balls[k].vertices()] });
    let found =
        Cloth::new(&sheets[0], &balls[..1]).unwrap().sweep(start, end, &SweepOptions::default()).unwrap();
    let (vertex_face, edge_edge) =
        brute_force([&joined(&sheets[0], &balls[0]), &joined(&sheets[1], &balls[1])], 0.0);
    let (vertices, faces, with) =
        (sheets[0].vertices().len() as u32, sheets[0].faces().len() as u32, &found.obstacles[0]);
    let onto = vertex_face.iter().filter(|c| c.0 < vertices && c.1 >= faces).map(|c| (c.0, c.1 - faces, c.2));
    let from =
        vertex_face.iter().filter(|c| c.0 >= vertices && c.1 < faces).map(|c| (c.0 - vertices, c.1, c.2));
    let edges = edge_edge.iter().filter(|c| c.0 < vertices && c.2 >= vertices);
    assert_eq!(rows::<VertexFace>(&with.vertex_face), onto.collect::<Vec<_>>());
    assert_eq!(rows::<VertexFace>(&with.obstacle_vertex_face), from.collect::<Vec<_>>());
    assert_eq!(
        rows::<EdgeEdge>(&with.edge_edge),
        edges.map(|c| (c.0, c.1, c.2 - vertices, c.3 - vertices, c.4)).collect::<Vec<_>>()
    );
    let first = found.first.unwrap();
    assert!(first.obstacle == Some(0) && first.normal.y > 0.5 && !with.obstacle_vertex_face.is_empty());
}

#[test]
fn weights_follow_the_features() {
    let floor = crate::support::mesh(&[[0, 0, 0], [8, 0, 0], [0, 8, 0]], &[[0, 1, 2]]);
    let spike = crate::support::mesh(&[[1, 2, 1], [1, 2, 9], [2, 2, 9]], &[[0, 1, 2]]);
    let raised = moved(&floor, |p| p + Vector::z() * 2.0);
    let mut cloth = Cloth::new(&floor, &[spike]).unwrap();
    let first =
        cloth.sweep(floor.vertices(), raised.vertices(), &SweepOptions::default()).unwrap().first.unwrap();
    assert_eq!(first.features, [Feature::Face(0), Feature::Vertex(0)]);
    assert!(
        first
            .weights
            .iter()
            .zip([0.625, 0.125, 0.25, 1.0])
            .all(|(found, wanted)| (found - wanted).abs() < 1e-6)
    );
}
