//! Groups of vertices that ignore each other.

use osculate::cloth::{CheckOptions, Cloth, SweepOptions, VertexGroups};
use osculate::{Vector, shapes};
use rand::RngExt;

use crate::near::within;
use crate::support::{crumpled, joined, moved, rng};

#[test]
fn groups_take_out_exactly_the_pairs_with_two_vertices_that_ignore_each_other() {
    let mut rng = rng(41);
    let [start, end] = [(); 2].map(|()| crumpled(&mut rng, 14, [80.0; 3]));
    let cloth = Vec::from_iter(start.vertices().iter().map(|_| rng.random_range(0..6)));
    let groups = VertexGroups { cloth, ignored: vec![[1, 1], [4, 2]], ..Default::default() };
    let is_tested = |first: &[u32], second: &[u32]| {
        let group = |vertex: &u32| groups.cloth[*vertex as usize];
        first.iter().all(|a| second.iter().all(|b| !matches!([group(a), group(b)], [1, 1] | [2, 4] | [4, 2])))
    };
    let (mut cloth, face) = (Cloth::new(&start, &[]).unwrap(), |face: u32| &start.faces()[face as usize]);
    let mut answers = |groups: &VertexGroups| {
        cloth.set_groups(groups).unwrap();
        // A second call keeps its pairs, which must not outlive the groups.
        cloth.near(start.vertices(), &within(5.0)).unwrap();
        (
            cloth.check(start.vertices(), &CheckOptions::default()).unwrap().pairs,
            cloth.near(start.vertices(), &within(5.0)).unwrap().vertex_face,
            cloth.sweep(start.vertices(), end.vertices(), &SweepOptions::default()).unwrap().edge_edge,
        )
    };
    let (found, mut all) = (answers(&groups), answers(&VertexGroups::default()));
    assert!(found.0.len() < all.0.len() && found.1.len() < all.1.len() && found.2.len() < all.2.len());
    all.0.retain(|&[a, b]| is_tested(face(a), face(b)));
    all.1.retain(|pair| is_tested(&[pair.vertex], face(pair.face)));
    all.2.retain(|pair| is_tested(&pair.edges[0], &pair.edges[1]));
    assert_eq!(found, all);
}

#[test]
fn a_seam_needs_only_its_own_vertices_and_an_obstacle_may_be_ignored() {
    let panel = shapes::sheet(2.0, 2.0, 4, 4).unwrap();
    let (both, ball) =
        (joined(&panel, &moved(&panel, |p| p + Vector::x() * 2.0)), shapes::sphere(0.7, 1).unwrap());
    let mut groups = VertexGroups {
        cloth: both.vertices().iter().map(|p| u32::from(p.x == 1.0)).collect(),
        obstacles: vec![vec![7; ball.vertices().len()]],
        ignored: vec![[1, 1], [0, 7]],
        ..Default::default()
    };
    let mut cloth = Cloth::new(&both, &[ball]).unwrap();
    let found = cloth.check(both.vertices(), &CheckOptions::default()).unwrap();
    assert!(found.seam_pairs > 0 && found.obstacles[0].vertices_inside > 0);
    cloth.set_groups(&groups).unwrap();
    assert!(cloth.check(both.vertices(), &CheckOptions::default()).unwrap().is_free());
    groups.obstacles[0].pop();
    assert!(
        cloth.set_groups(&groups).unwrap_err().to_string().contains("obstacle 0 has 42 vertices, but 41")
    );
    groups.cloth.pop();
    assert!(cloth.set_groups(&groups).unwrap_err().to_string().contains("50 vertices, but 49"));
}
