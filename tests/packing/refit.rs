//! Trees that follow a mesh as it bends.

use osculate::measure::union_volume;
use osculate::nalgebra::Rotation3;
use osculate::pack::{Budget, Method, PackOptions, RefitOptions, pack, refit, verify};
use osculate::{Level, Mesh, Point, Sphere, SphereTree, Vector, shapes};

use crate::support::*;

/// Twisted about the x axis through its middle, by `angle` from end to end.
fn twisted(mesh: &Mesh, angle: f64) -> Mesh {
    let (middle, length) = (mesh.bounds().center(), mesh.bounds().diagonal().max(1e-100));
    mapped(mesh, |p| {
        middle + Rotation3::new(Vector::x() * (angle * (p.x - middle.x) / length)) * (p - middle)
    })
}

fn carried(tree: &SphereTree, mesh: &Mesh, moved: &Mesh) -> SphereTree {
    refit(tree, mesh, moved, &RefitOptions { progress: no_retries().progress, ..Default::default() }).unwrap()
}

fn shape(tree: &SphereTree) -> Vec<(usize, &[u32])> {
    tree.levels().iter().map(|level| (level.spheres.len(), &level.parents[..])).collect()
}

#[test]
fn any_tree_keeps_its_shape_and_covers_awkward_meshes() {
    for (name, mesh) in awkward_meshes() {
        let tree = Budget::Tree { branch: 3, depth: 2 };
        for (method, budget) in
            [(Method::Tight, Budget::Spheres(9)), (Method::Tight, tree), (Method::Cluster, tree)]
        {
            let options = PackOptions { budget, effort: 1, ..no_retries() };
            let (tree, moved) =
                (pack(&mesh, &PackOptions { method, ..options.clone() }).unwrap(), twisted(&mesh, 0.8));
            let found = carried(&tree, &mesh, &moved);
            assert_eq!(shape(&found), shape(&tree), "{name}");
            verify(&moved, &found, &options).unwrap_or_else(|error| panic!("{name}, {method}: {error}"));
            assert!(points_on(&moved, 2).iter().all(|point| gap_at(found.leaves(), point) <= 0.0), "{name}");
        }
    }
}

#[test]
fn spheres_follow_a_similarity_in_their_order() {
    let mesh = builtin("gear");
    let place = |p: Point| Rotation3::from_euler_angles(2.0, -1.0, 0.5) * p * 7.0 + Vector::repeat(1e4);
    let tree = packed(&mesh, Method::Tight, Budget::Spheres(24));
    let found = carried(&tree, &mesh, &mapped(&mesh, place));
    for (old, new) in tree.leaves().iter().zip(found.leaves()) {
        assert!((place(old.center) - new.center).norm() < 0.3 * new.radius, "{old:?} {new:?}");
    }
    assert_close(union_volume(found.leaves()).unwrap(), 343.0 * union_volume(tree.leaves()).unwrap(), 0.01);
}

#[test]
fn many_frames_waste_about_what_a_fresh_packing_does() {
    let (rest, budget) = (builtin("gear"), Budget::Spheres(32));
    let (mut tree, mut last) = (packed(&rest, Method::Tight, budget), rest.clone());
    for frame in 1..=30 {
        let bent = twisted(&rest, 2.0 * (0.2 * f64::from(frame)).sin() + 0.05 * f64::from(frame));
        (tree, last) = (carried(&tree, &last, &bent), bent);
    }
    let waste = |tree: &SphereTree| union_volume(tree.leaves()).unwrap() - last.volume().unwrap().value;
    let fresh = packed(&last, Method::Tight, budget);
    assert!(waste(&tree) < 1.15 * waste(&fresh), "{} and {}", waste(&tree), waste(&fresh));
}

#[test]
fn a_margin_and_unlinked_levels_are_kept_on_any_threads() {
    let mesh = shapes::torus(1.0, 0.4, 24, 12).unwrap();
    let options =
        PackOptions { budget: Budget::Tree { branch: 4, depth: 2 }, margin: 0.05, effort: 1, ..no_retries() };
    let (tree, moved) = (pack(&mesh, &options).unwrap(), twisted(&mesh, 1.0));
    let keeping = RefitOptions { margin: 0.05, ..Default::default() };
    let [one, two] =
        [1, 2].map(|threads| on_threads(threads, || refit(&tree, &mesh, &moved, &keeping).unwrap()));
    assert_eq!(one, two);
    verify(&moved, &one, &options).unwrap();

    let unlinked = tree.levels().iter().map(|level| Level { parents: Vec::new(), ..level.clone() });
    for level in carried(&SphereTree::new(unlinked.collect()).unwrap(), &mesh, &moved).levels() {
        assert!(level.parents.is_empty());
        assert!(points_on(&moved, 2).iter().all(|point| gap_at(&level.spheres, point) <= 0.0));
    }
}

#[test]
fn other_faces_and_spheres_that_do_not_fit_are_named() {
    let mesh = builtin("box");
    let tree = packed(&mesh, Method::Tight, Budget::Spheres(4));
    let cause = |tree: &SphereTree, moved: &Mesh| {
        refit(tree, &mesh, moved, &Default::default()).unwrap_err().to_string()
    };
    assert!(cause(&tree, &builtin("gear")).contains("needs the same faces"));
    assert!(cause(&tree, &flipped(&mesh)).contains("face 0 has the vertices"));
    for (shift, scale) in [(9.0, 1.0), (0.0, 1e3), (0.0, 1e-3)] {
        let misfit = |s: &Sphere| Sphere::new(s.center * scale + Vector::x() * shift, s.radius * scale);
        let spheres = SphereTree::flat(tree.leaves().iter().map(misfit).collect()).unwrap();
        assert!(cause(&spheres, &mesh).contains("do not fit the mesh"), "{shift}, {scale}");
    }
}
