use std::ops::ControlFlow;

use osculate::measure::{MeasureOptions, measure_level, union_volume, volume_ratio};
use osculate::pack::{Budget, Method, PackOptions, grow_to_cover, pack, verify};
use osculate::spheres::prove_cover;
use osculate::{Error, Level, Mesh, Point, Progress, Sphere, SphereTree, Vector, shapes};

use crate::support::*;

fn quick(method: Method, budget: Budget) -> PackOptions {
    PackOptions { method, budget, effort: 1, ..no_retries() }
}

fn torus() -> Mesh {
    shapes::torus(1.0, 0.4, 24, 12).unwrap()
}

fn ratio(mesh: &Mesh, options: &PackOptions) -> f64 {
    union_volume(pack(mesh, options).unwrap().leaves()).unwrap() / mesh.volume().unwrap().value
}

#[test]
fn every_method_keeps_its_promise_on_awkward_meshes() {
    for (name, mesh) in awkward_meshes() {
        for &method in Method::ALL {
            for budget in [Budget::Spheres(1), Budget::Spheres(11), Budget::Tree { branch: 4, depth: 2 }] {
                let (options, label) = (quick(method, budget), format!("{name}, {method}, {budget:?}"));
                if method == Method::Inner && mesh.volume().is_none() {
                    assert!(pack(&mesh, &options).unwrap_err().to_string().contains("sheet"));
                    continue;
                }
                let tree = pack(&mesh, &options).unwrap_or_else(|error| panic!("{label}: {error}"));
                verify(&mesh, &tree, &options).unwrap_or_else(|error| panic!("{label}: {error}"));
                if let Budget::Spheres(count) = budget {
                    assert!(tree.levels().len() == 1 && tree.leaves().len() <= count, "{label}");
                } else {
                    assert!(tree.levels().len() == 3 && tree.levels()[0].spheres.len() == 1, "{label}");
                    assert!((0..8).all(|k| tree.children(k / 4, k % 4).len() <= 4), "{label}");
                }
                // The plain twin of the proof.
                let inside = points_in(&mesh.bounds(), 200).into_iter().filter(|point| mesh.contains(point));
                let is_filled = method.covers_solid() && !name.starts_with("soup");
                let points = points_on(&mesh, 2).into_iter().chain(inside.filter(|_| is_filled));
                let gap = points.map(|point| gap_at(tree.leaves(), &point)).fold(f64::MIN, f64::max);
                assert_eq!(gap <= 0.0, method.covers_surface(), "{label}");
            }
        }
    }
}

#[test]
fn results_do_not_depend_on_threads() {
    let mesh = builtin("knot");
    for &method in Method::ALL {
        for budget in [Budget::Spheres(110), Budget::Tree { branch: 3, depth: 2 }] {
            let [one, two] =
                [1, 2].map(|threads| on_threads(threads, || pack(&mesh, &quick(method, budget)).unwrap()));
            assert_eq!(one, two, "{method}");
        }
    }
}

#[test]
fn tight_finds_known_optima() {
    // Over a slender bar of unit section, the best row of n equal spheres gives each an equal stretch.
    let bar = shapes::cuboid(Vector::new(8.0, 1.0, 1.0)).unwrap();
    let row: Vec<Sphere> =
        (0..8).map(|k| Sphere::new(Point::new(f64::from(k) - 3.5, 0.0, 0.0), 0.75f64.sqrt())).collect();
    let options = PackOptions { budget: Budget::Spheres(8), effort: 3, ..no_retries() };
    assert!(ratio(&bar, &options) < 1.002 * union_volume(&row).unwrap() / 8.0);

    let balls =
        [0.0, 5.0, 9.0].map(|x| mapped(&shapes::sphere(1.0 + x / 9.0, 2).unwrap(), |p| p + Vector::x() * x));
    let three = pack(&joined(&balls), &PackOptions { budget: Budget::Spheres(3), ..options }).unwrap();
    let mut radii: Vec<f64> = three.leaves().iter().map(|sphere| sphere.radius).collect();
    radii.sort_by(f64::total_cmp);
    radii.iter().zip([1.0, 14.0 / 9.0, 2.0]).for_each(|(&radius, best)| assert_close(radius, best, 1e-3));
}

#[test]
fn tight_wastes_least_and_less_with_more_spheres() {
    let mesh = builtin("gear");
    let of = |method, count| ratio(&mesh, &quick(method, Budget::Spheres(count)));
    let tight = of(Method::Tight, 40);
    assert!([Method::Medial, Method::Octree].into_iter().all(|other| tight < of(other, 40)));
    assert!(1.0 < of(Method::Tight, 120) && of(Method::Tight, 120) < tight);
    assert!(of(Method::Inner, 40) < of(Method::Inner, 120) && of(Method::Inner, 120) < 1.0);
}

#[test]
fn a_margin_holds_on_either_side() {
    let mesh = torus();
    for method in [Method::Tight, Method::Cluster] {
        for margin in [0.05, -0.02, -5.0, 1e9] {
            let options = PackOptions { margin, ..quick(method, Budget::Tree { branch: 4, depth: 2 }) };
            let tree = pack(&mesh, &options).unwrap();
            verify(&mesh, &tree, &options).unwrap();
            let gap =
                points_on(&mesh, 3).iter().map(|point| gap_at(tree.leaves(), point)).fold(f64::MIN, f64::max);
            assert!(gap <= -margin && (margin == -5.0 || gap > -margin - 0.01), "{margin}: {gap}");
        }
    }
}

#[test]
fn a_limit_on_protrusion_is_met_and_tight_needs_the_fewest() {
    let count = |mesh: &Mesh, method, limit, margin| {
        let options = PackOptions { margin, ..quick(method, Budget::MaxProtrusion(limit)) };
        let tree = pack(mesh, &options).unwrap();
        verify(mesh, &tree, &options).unwrap();
        let sampling = MeasureOptions { samples: Some(32), ..MeasureOptions::default() };
        let measures = measure_level(mesh, tree.leaves(), &sampling).unwrap();
        assert!(measures.covers_surface && measures.worst_protrusion <= limit, "{method}: {measures:?}");
        measures.spheres
    };
    let mesh = torus();
    assert!(count(&mesh, Method::Tight, 0.15, 0.0) < count(&mesh, Method::Medial, 0.15, 0.0));
    assert!(count(&mesh, Method::Tight, 0.15, 0.05) > count(&mesh, Method::Tight, 0.15, 0.0));
    assert!(count(&mesh, Method::Octree, 0.5, 0.0) > 1 && count(&mesh, Method::Cluster, 9.0, 0.0) == 1);
    for (_, mesh) in awkward_meshes().into_iter().filter(|(_, mesh)| mesh.bounds().diagonal() > 0.0) {
        count(&mesh, Method::Tight, 0.1 * mesh.bounds().diagonal(), 0.0);
    }
    for method in [Method::Tight, Method::Octree] {
        let refusal = pack(&mesh, &quick(method, Budget::MaxProtrusion(1e-8))).unwrap_err();
        assert!(refusal.to_string().contains("out of reach"), "{refusal}");
    }
}

#[test]
fn growth_covers_and_keeps_centres() {
    let mesh = torus();
    let inner = pack(&mesh, &quick(Method::Inner, Budget::Spheres(30))).unwrap();
    let grown = grow_to_cover(&mesh, inner.leaves()).unwrap();
    assert_eq!(prove_cover(&mesh, &grown).unwrap().covers_solid, Some(true));
    assert!(grown.iter().zip(inner.leaves()).all(|(new, old)| new.center == old.center && new.radius < 0.8));
    let again = grow_to_cover(&mesh, &grown).unwrap();
    again.iter().zip(&grown).for_each(|(new, old)| assert_close(new.radius, old.radius, 1e-8));
}

#[test]
fn the_closed_form_of_the_union_agrees_with_samples() {
    let mesh = torus();
    for &method in Method::ALL {
        let tree = pack(&mesh, &quick(method, Budget::Spheres(60))).unwrap();
        let sampled = volume_ratio(&mesh, tree.leaves(), &MeasureOptions::default()).unwrap().unwrap();
        assert_close(
            union_volume(tree.leaves()).unwrap() / mesh.volume().unwrap().value,
            sampled.value,
            3e-3,
        );
    }
}

#[test]
fn verify_names_a_gap_a_broken_chain_and_an_overlap() {
    let (mesh, ball) = (builtin("box"), |x, radius| Sphere::new(Point::new(x, 0.0, 0.0), radius));
    let flaw = |method, levels| {
        let outcome = verify(&mesh, &SphereTree::new(levels).unwrap(), &quick(method, Budget::Spheres(2)));
        outcome.err().map(|error| error.to_string()).unwrap_or_default()
    };
    let top = |spheres: &[Sphere]| Level { spheres: spheres.to_vec(), parents: Vec::new() };
    let under = |parent| {
        vec![
            top(&[ball(0.0, 2.0), ball(9.0, 1.0)]),
            Level { parents: vec![parent], ..top(&[ball(0.0, 1.5)]) },
        ]
    };
    assert_eq!(flaw(Method::Tight, under(0)), "");
    assert!(flaw(Method::Tight, under(1)).contains("descent"));
    assert!(flaw(Method::Tight, vec![top(&[ball(0.0, 1.3)])]).contains("level 0"));
    assert!(flaw(Method::Inner, vec![top(&[ball(0.0, 0.3), ball(0.5, 0.3)])]).contains("overlaps"));
    assert!(flaw(Method::Tight, vec![top(&[ball(0.0, 2.0); 3])]).contains("over 2 spheres"));
    assert!(SphereTree::new(vec![top(&[ball(0.0, 2.0)]); 257]).is_err());
    assert!(flaw(Method::Inner, vec![top(&[ball(0.0, 0.6)])]).contains("not inside"));
}

#[test]
fn verify_holds_a_tree_to_its_shape() {
    let (mesh, budget) = (torus(), Budget::Tree { branch: 3, depth: 2 });
    let tree = packed(&mesh, Method::Cluster, budget);
    let flaw = |tree: &SphereTree, budget| {
        verify(&mesh, tree, &quick(Method::Cluster, budget)).unwrap_err().to_string()
    };
    assert!(flaw(&tree, Budget::Tree { branch: 3, depth: 1 }).contains("depth is 2, not 1"));
    assert!(flaw(&tree, Budget::Tree { branch: 3, depth: 3 }).contains("depth is 2, not 3"));
    assert!(flaw(&tree, Budget::Tree { branch: 2, depth: 2 }).contains("over 2 children"));
    assert!(flaw(&tree, Budget::FullTree { branch: 3 }).contains("9 leaves"));
    let forest = SphereTree::flat(tree.leaves().to_vec()).unwrap();
    assert!(flaw(&forest, Budget::Tree { branch: 3, depth: 0 }).contains("9 roots"));
}

#[test]
fn verify_tells_a_protrusion_just_over_its_limit_from_one_just_under() {
    // The worst point is on the sphere in the first case, and in the middle of the cavity in the second.
    let hollow = joined(&[cube(2.2, [0.0; 3]), flipped(&cube(2.0, [0.0; 3]))]);
    for (mesh, sphere, protrusion) in
        [(cube(1.0, [0.0; 3]), [0.0, 0.0, 0.0, 1.0], 0.5), (hollow, [0.03, 0.0, 0.0, 2.0], 1.0)]
    {
        let tree = SphereTree::flat(vec![sphere.into()]).unwrap();
        let with_limit = |limit| verify(&mesh, &tree, &quick(Method::Tight, Budget::MaxProtrusion(limit)));
        with_limit(protrusion * 1.0001).unwrap();
        assert!(with_limit(protrusion * 0.9999).unwrap_err().to_string().contains("stick out"));
    }
}

#[test]
fn children_invert_parents() {
    let level =
        |count, parents: &[u32]| Level { spheres: vec![[0.0; 4].into(); count], parents: parents.to_vec() };
    let tree = SphereTree::new(vec![level(3, &[]), level(4, &[2, 0, 2, 2]), level(2, &[])]).unwrap();
    assert_eq!([0, 1, 2].map(|index| tree.children(0, index)), [&[1][..], &[], &[0, 2, 3]]);
    for (level, index) in [(0, 3), (0, usize::MAX), (1, 0), (2, 0), (3, 0)] {
        assert!(tree.children(level, index).is_empty());
    }
}

#[test]
fn wrong_options_are_refused_and_work_can_be_stopped() {
    let (mesh, usual) = (torus(), no_retries());
    for wrong in [
        PackOptions { effort: 0, ..usual.clone() },
        PackOptions { margin: f64::NAN, ..usual.clone() },
        PackOptions { margin: 0.1, method: Method::Inner, ..usual.clone() },
        PackOptions { margin: 0.1, budget: Budget::MaxProtrusion(0.1), ..usual.clone() },
        PackOptions { budget: Budget::Tree { branch: 8, depth: 30 }, ..usual.clone() },
        PackOptions { budget: Budget::FullTree { branch: 8 }, ..usual.clone() },
    ] {
        assert!(matches!(pack(&mesh, &wrong), Err(Error::Invalid(_))), "{wrong:?}");
    }
    for &method in Method::ALL {
        let options =
            PackOptions { method, progress: Progress::new(|_, _| ControlFlow::Break(())), ..usual.clone() };
        assert!(matches!(pack(&mesh, &options), Err(Error::Cancelled)), "{method}");
    }
}

#[test]
fn separate_parts_each_get_a_sphere_and_use_the_budget() {
    let centers = points_in(&cube(40.0, [0.0; 3]).bounds(), 20);
    let dust = joined(&centers.iter().map(|&center| cube(1.0, center.into())).collect::<Vec<_>>());
    let one_each = Sphere::new(Point::origin(), 0.75f64.sqrt()).volume();
    for count in [20, 26, 50] {
        let found = ratio(&dust, &PackOptions { budget: Budget::Spheres(count), ..no_retries() });
        assert!(found < 1.001 * one_each, "{count}: {found}");
    }
    let ball = shapes::sphere(1.0, 1).unwrap();
    let balls =
        joined(&centers.iter().map(|center| mapped(&ball, |p| p + center.coords)).collect::<Vec<_>>());
    for seed in 1..4 {
        let options = PackOptions { budget: Budget::Spheres(60), effort: 3, seed, ..no_retries() };
        // More spheres gain next to nothing on a ball, but one that spans two balls loses much.
        let found = ratio(&balls, &options) * ball.volume().unwrap().value;
        assert!(found < 1.01 * Sphere::new(Point::origin(), 1.0).volume(), "{seed}: {found}");
    }
    let pair = joined(&[cube(1.0, [0.0; 3]), cube(1.0, [1e4; 3])]);
    assert_eq!(pack(&pair, &quick(Method::Cluster, Budget::Spheres(100))).unwrap().leaves().len(), 100);
}

#[test]
fn buried_faces_draw_no_spheres_under_a_limit_on_protrusion() {
    let count =
        |mesh: &Mesh| pack(mesh, &quick(Method::Tight, Budget::MaxProtrusion(0.12))).unwrap().leaves().len();
    let stack = joined(&[cube(1.0, [0.0; 3]), cube(1.0, [0.5, 0.0, 0.0])]);
    assert!(count(&stack) < 2 * count(&shapes::cuboid(Vector::new(1.5, 1.0, 1.0)).unwrap()));
}
