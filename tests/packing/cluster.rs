use osculate::pack::{Budget, Method, PackOptions, pack};
use osculate::spheres::{covers_by_descent, prove_cover};
use osculate::{Point, Sphere, SphereTree};

use crate::support::*;

/// The plain twin of `covers_by_descent`, for one point.
pub fn has_chain(tree: &SphereTree, point: &Point) -> bool {
    let mut reached: Vec<bool> = Vec::new();
    for level in tree.levels() {
        let from_above =
            |index: usize| level.parents.get(index).is_none_or(|&parent| reached[parent as usize]);
        reached = level
            .spheres
            .iter()
            .enumerate()
            .map(|(i, sphere)| from_above(i) && sphere.contains(point))
            .collect();
    }
    reached.contains(&true)
}

#[test]
fn trees_keep_their_shape_and_their_invariant() {
    for (name, mesh) in awkward_meshes().into_iter().chain([("gear", builtin("gear"))]) {
        for (branch, depth) in [(2, Some(5)), (8, Some(2)), (5, Some(0)), (3, None)] {
            let budget = depth.map_or(Budget::FullTree { branch }, |depth| Budget::Tree { branch, depth });
            let [tree, again] =
                [1, 2].map(|threads| on_threads(threads, || packed(&mesh, Method::Cluster, budget)));
            assert_eq!(tree, again);
            assert!(
                tree.levels()[0].spheres.len() == 1
                    && depth.is_none_or(|depth| tree.levels().len() == depth + 1)
            );
            for level in tree.levels() {
                assert!(level.parents.chunk_by(|a, b| a == b).all(|family| family.len() <= branch));
                assert!(prove_cover(&mesh, &level.spheres).unwrap().covers_surface, "{name} {budget:?}");
            }
            assert!(covers_by_descent(&mesh, &tree), "{name} {budget:?}");
            assert!(points_on(&mesh, 2).iter().all(|point| has_chain(&tree, point)), "{name} {budget:?}");
        }
    }
}

#[test]
fn a_full_tree_ends_in_the_smallest_sphere_of_each_triangle() {
    let mesh = builtin("knot");
    let tree = packed(&mesh, Method::Cluster, Budget::FullTree { branch: 8 });
    let smallest =
        (0..mesh.faces().len()).map(|face| Sphere::enclosing(&mesh.triangle(face)).unwrap().radius);
    assert_eq!(tree.leaves().len(), mesh.faces().len());
    assert_close(tree.leaves().iter().map(|sphere| sphere.radius).sum(), smallest.sum(), 1e-8);
}

#[test]
fn large_triangles_are_cut_to_use_the_budget() {
    for (name, count) in [("box", 1), ("box", 77), ("rod", 500), ("figure", 20_000)] {
        let mesh = builtin(name);
        let tree = packed(&mesh, Method::Cluster, Budget::Spheres(count));
        assert_eq!(tree.leaves().len(), count, "{name}");
        assert!(prove_cover(&mesh, tree.leaves()).unwrap().covers_surface, "{name}");
    }
}

#[test]
fn impossible_budgets_are_refused() {
    let huge = Budget::Tree { branch: 2, depth: usize::MAX };
    for budget in [Budget::Spheres(0), Budget::Spheres(usize::MAX), Budget::FullTree { branch: 1 }, huge] {
        assert!(pack(&builtin("box"), &PackOptions { budget, ..PackOptions::default() }).is_err());
    }
}
