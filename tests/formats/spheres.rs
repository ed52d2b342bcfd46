use osculate::formats::{SphereFileOptions, SphereFormat, read_mesh, read_spheres, write_spheres};
use osculate::{Level, Result, Sphere, SphereTree};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::{assert_refused, boundary, centered, mesh, rows, spheres, with_file};

fn level(spheres: &[[f64; 4]], parents: &[u32]) -> Level {
    Level { spheres: spheres.iter().map(|&sphere| sphere.into()).collect(), parents: parents.to_vec() }
}

pub fn tree() -> SphereTree {
    SphereTree::new(vec![
        level(&[[0.1, 0.2, 0.3, 3.0]], &[]),
        level(&[[-1.0, 1e-30, 0.0, 1.5], [1.0 / 3.0, 0.0, 0.0, 1.5]], &[0, 0]),
        level(&[[-1.0, 0.0, 0.0, 0.1 + 0.2], [1.0, 0.5, 0.0, 1.0], [1.0, -0.5, 2e20, 1.0]], &[0, 1, 1]),
    ])
    .unwrap()
}

fn round_trip(name: &str, tree: &SphereTree, options: &SphereFileOptions) -> Result<SphereTree> {
    with_file(name, "", |path| {
        write_spheres(path, tree, options)?;
        read_spheres(path, &SphereFileOptions { format: None, ..options.clone() })
    })
}

#[test]
fn every_format_reads_back_what_it_can_hold() {
    let flat = SphereTree::flat(tree().leaves().to_vec()).unwrap();
    let unlinked =
        tree().levels().iter().map(|level| Level { parents: Vec::new(), ..level.clone() }).collect();
    let unlinked = SphereTree::new(unlinked).unwrap();
    for (name, format, expected) in [
        ("a.json", None, &tree()),
        ("a", None, &tree()),
        ("a.SPH", None, &tree()),
        ("a.csv", None, &flat),
        ("a.json", Some(SphereFormat::Plain), &flat),
        ("a.json", Some(SphereFormat::MorphIt), &flat),
        ("a.json", Some(SphereFormat::Foam), &unlinked),
    ] {
        let options = SphereFileOptions { format, ..centered([0.0; 3]) };
        assert_eq!(&round_trip(name, &tree(), &options).unwrap(), expected, "{name} {format:?}");
    }
}

#[test]
fn morphit_s_json_names_its_mesh_and_foam_s_has_a_level_1() {
    let flat = SphereTree::flat(tree().levels()[1].spheres.clone()).unwrap();
    let foam = SphereFileOptions { format: Some(SphereFormat::Foam), ..Default::default() };
    let found = round_trip("a.json", &flat, &foam).unwrap();
    assert_eq!((found.levels().len(), found.leaves()), (2, flat.leaves()));
    let root = found.levels()[0].spheres[0];
    assert!(flat.leaves().iter().all(|leaf| (leaf.center - root.center).norm() + leaf.radius <= root.radius));

    let absolute = std::path::absolute("a \"b\".obj").unwrap();
    for (mesh_path, expected) in [(Some("a \"b\".obj".into()), absolute.to_str().unwrap()), (None, "")] {
        let options =
            SphereFileOptions { format: Some(SphereFormat::MorphIt), mesh_path, ..Default::default() };
        let text = with_file("a.json", "", |path| {
            write_spheres(path, &flat, &options).unwrap();
            std::fs::read_to_string(path).unwrap()
        });
        assert_eq!(serde_json::from_str::<serde_json::Value>(&text).unwrap()["mesh_path"], expected);
    }
}

#[test]
fn a_glb_has_a_node_for_each_level_and_reads_back_as_the_spheres_mesh() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tree.glb");
    // The last level has a sphere so far away that its vertices round to one plane.
    let tree = SphereTree::new(tree().levels()[..2].to_vec()).unwrap();
    write_spheres(&path, &tree, &SphereFileOptions::default()).unwrap();
    let mesh = read_mesh(&path).unwrap();
    let all = || tree.levels().iter().flat_map(|level| &level.spheres);
    let is_on_one =
        |vertex| all().any(|sphere| sphere.signed_distance(vertex).abs() <= 1e-6 * sphere.radius + 1e-12);
    assert!(mesh.vertices().iter().all(is_on_one));
    let area: f64 = all().map(|sphere| 4.0 * std::f64::consts::PI * sphere.radius.powi(2)).sum();
    assert!((0.98..1.0).contains(&(mesh.area() / area)));
    let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
    assert!(text.contains(r#""name":"level 1""#) && text.matches("baseColorFactor").count() > 1);
    assert_refused(read_spheres(&path, &SphereFileOptions::default()), "this is a mesh");
}

#[test]
fn format_names_parse_back() {
    for &format in SphereFormat::ALL {
        assert_eq!(format.to_string().to_uppercase().parse::<SphereFormat>().unwrap(), format);
    }
    assert_refused("yaml".parse::<SphereFormat>(), "osculate, plain, csv");
}

#[test]
fn json_is_told_apart_by_content() {
    for text in [
        r#"{"spheres": [[1, 2, 3, 4]], "format": "theirs", "version": 7}"#,
        "\u{feff}[[1, 2, 3, 4]]",
        r#"{"centers": [[1, 2, 3]], "radii": [4], "masses": [9]}"#,
        r#"[{"mean": 1, "best": 1, "worst": 1, "spheres": [{"origin": [1, 2, 3], "radius": 4}]}]"#,
        r#"{"levels": [{"spheres": [[0, 0, 0, 9]], "parents": null}, {"spheres": [[1, 2, 3, 4]], "parents": [0.0]}]}"#,
    ] {
        assert_eq!(rows(&spheres("a.json", text).unwrap()), [[1., 2., 3., 4.]]);
    }
    for (text, expected) in [
        (r#"{"format": "osculate.spheres", "version": 2, "levels": 7}"#, "has version 2"),
        (r#"{"levels": [{"spheres": [[0, 0, 0, 1]], "parents": [0]}]}"#, "has parent 0"),
        (r#"{"levels": [{"spheres": [[0, 0, 0, 1]], "parents": [0.5]}]}"#, "not an index"),
        (r#"{"centers": [[1, 2, 3]], "radii": []}"#, "1 centers but 0 radii"),
        ("{\"spheres\":\n[[1, 2, 3]]}", "a.json, line 2: bad JSON"),
        (r#"{"spheres": [[1, 2, 3, -4]]}"#, "negative radius"),
        (r#"{"spheres": [[1, 2"#, "cut off"),
        ("{}", "no spheres"),
        (&"[".repeat(200_000), "bad JSON"),
    ] {
        assert_refused(spheres("a.json", text), expected);
    }
}

pub const SPH: &str = "3 2\n0 0 0 4 1\n-1 0 0 2\n1 0 0 2 1 0 0 0 0 0\n0 0 0 0 0\n-2 0 0 1 1\n0 0 0 -1 0\n0 0 0 -1 0\n\nOptions :\n";

#[test]
fn sph_is_shifted_and_its_early_leaves_repeat() {
    let tree = with_file("a.sph", SPH, |path| read_spheres(path, &centered([10.0, 0.0, 0.0]))).unwrap();
    assert_eq!(tree.levels()[2], level(&[[8., 0., 0., 1.], [11., 0., 0., 2.]], &[0, 1]));
    assert_refused(with_file("a.sph", SPH, |path| read_spheres(path, &Default::default())), "mesh is needed");
    assert_refused(spheres("a.sph", SPH.replace("3 2", "99 99")), "line 1: 99 levels");
    assert_refused(spheres("a.sph", SPH.replace("3 2", "2 2")), "more than the 3 slots");
    assert_refused(spheres("a.sph", SPH.replace("-1 0 0 2", "0 0 0 0")), "line 6: this sphere's parent");
}

#[test]
fn the_shift_of_sph_never_loses_cover() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut value = || rng.random_range(-1.0..1.0) * 10_f64.powi(rng.random_range(-9..9));
    for _ in 0..10 {
        let sphere = |k| [value(), value(), value(), if k == 0 { 0.0 } else { value().abs() }].into();
        let before: Vec<Sphere> = (0..100).map(sphere).collect();
        let options = centered([value(), value(), value()]);
        let after = round_trip("a.sph", &SphereTree::flat(before.clone()).unwrap(), &options).unwrap();
        assert_eq!((after.levels().len(), after.leaves().len()), (2, 100));
        for (before, leaf) in before.iter().zip(after.leaves()) {
            for outer in [leaf, &after.levels()[0].spheres[0]] {
                assert!((outer.center - before.center).norm() <= outer.radius - before.radius);
            }
            assert!(leaf.radius - before.radius < 1e-6);
        }
    }
}

#[test]
fn a_deep_sparse_tree_is_not_written_as_sph() {
    let mut levels = vec![level(&[[0., 0., 0., 1.]], &[])];
    levels.resize(70, level(&[[0., 0., 0., 1.]; 2], &[0, 0]));
    let tree = SphereTree::new(levels).unwrap();
    assert_refused(round_trip("a.sph", &tree, &centered([0.0; 3])), "use fewer levels");
}

#[test]
fn spheres_become_closed_outward_meshes_that_coarsen_with_their_number() {
    let faces_each = [("a.obj", 2), ("a.ply", 30_000)].map(|(name, count)| {
        let tree = SphereTree::flat(vec![[5., 0., 0., 2.].into(); count]).unwrap();
        let mesh = with_file(name, "", |path| {
            write_spheres(path, &tree, &Default::default()).unwrap();
            assert_refused(read_spheres(path, &Default::default()), "this is a mesh");
            read_mesh(path).unwrap()
        });
        let center = tree.leaves()[0].center;
        assert!(mesh.vertices().iter().all(|vertex| ((vertex - center).norm() - 2.0).abs() < 1e-12));
        let mut triangles = (0..mesh.faces().len()).map(|face| mesh.triangle(face));
        assert!(triangles.all(|[a, b, c]| (b - a).cross(&(c - a)).dot(&(a - center)) > 0.0));
        assert_eq!(boundary(&mesh), []);
        mesh.faces().len() / count
    });
    assert!(faces_each[0] > 10 * faces_each[1]);
}

#[test]
fn sph_is_centred_on_all_vertices() {
    // The faces are centred on (1, 1, 0), and all vertices on (5, 1, 0).
    let mesh = mesh("a.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 10 0 0\nf 1 2 3\n").unwrap();
    let (options, expected) = (SphereFileOptions::for_mesh(&mesh), [[1., 1., 0., 1.5]]);
    // Those of spheretree, of a script, and of version 0.1.0.
    for line in ["-4.000000 0.000000 0.000000 1.500000 1.000000", "-4.0 0.0 0.0 1.5 1", "0.0 0.0 0.0 1.5 1"] {
        let tree = with_file("a.sph", format!("1 8\n{line}\n"), |path| read_spheres(path, &options));
        assert_eq!(rows(&tree.unwrap()), expected, "{line}");
    }
    // Spheres inside the mesh say nothing of the origin, so the fifth column alone must.
    let inner = SphereTree::flat(vec![[0.5, 0.5, 0., 0.25].into()]).unwrap();
    for (writing, last_line) in
        [(&options, "-4.5 -0.5 0.0 0.25 1.0"), (&centered([1., 1., 0.]), "-0.5 -0.5 0.0 0.25 1")]
    {
        with_file("a.sph", "", |path| {
            write_spheres(path, &inner, writing).unwrap();
            assert_eq!(std::fs::read_to_string(path).unwrap().lines().last(), Some(last_line));
            assert_eq!(read_spheres(path, &options).unwrap().leaves(), inner.leaves());
        });
    }
}
