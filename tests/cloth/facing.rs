//! The front-facing test.

use osculate::cloth::{Cloth, Facing, facing_direction, front_facing};
use osculate::{Mesh, shapes};

use crate::oracle;
use crate::support::{crumpled, joined, rng, skewed, soup, spiral};

fn all(mesh: &Mesh) -> Vec<u32> {
    (0..mesh.faces().len() as u32).collect()
}

fn is_cleared(mesh: &Mesh) -> bool {
    front_facing(mesh, &all(mesh)).unwrap() != Facing::Unknown
}

#[test]
fn steep_hills_and_an_open_ring_are_cleared() {
    let hills = crumpled(&mut rng(1), 20, [0.0, 150.0, 0.0]);
    assert!(is_cleared(&hills) && is_cleared(&spiral(0.9, 30.0)));
    let flat = shapes::sheet(1.0, 1.0, 30, 30).unwrap();
    let patches = Cloth::new(&flat, &[]).unwrap().cleared_patches(flat.vertices()).unwrap();
    assert!(patches.iter().all(|patch| patch.is_some() && *patch == patches[0]));
}

#[test]
fn patches_that_fool_the_bare_rule_are_not() {
    let mut rng = rng(2);
    let layers = joined(&crumpled(&mut rng, 4, [0.0, 9.0, 0.0]), &crumpled(&mut rng, 4, [0.0, 9.0, 0.0]));
    for mesh in [spiral(1.4, 30.0), spiral(1.0, 0.0), layers] {
        assert!(facing_direction(&mesh, &all(&mesh)).unwrap().is_some() && !oracle::pairs(&mesh).is_empty());
        assert!(!is_cleared(&mesh));
        assert!((0..20).all(|seed| !is_cleared(&skewed(&mesh, seed))));
    }
}

#[test]
fn no_cleared_patch_crosses_itself() {
    let (mut rng, mut cleared) = (rng(3), 0);
    for case in 0..3000 {
        let mesh = if case % 10 == 0 { crumpled(&mut rng, 4, [45.0; 3]) } else { soup(&mut rng, case) };
        if is_cleared(&mesh) {
            assert_eq!(oracle::pairs(&mesh), [[0; 2]; 0], "{mesh:?}");
            cleared += usize::from(mesh.faces().len() > 1);
        }
    }
    assert!(cleared > 50, "{cleared}");
}

#[test]
fn a_patch_must_name_faces_of_the_mesh_once() {
    let sheet = shapes::sheet(1.0, 1.0, 1, 1).unwrap();
    assert!(front_facing(&sheet, &[2]).is_err());
    assert!([&[][..], &[0, 0]].iter().all(|faces| front_facing(&sheet, faces).unwrap() == Facing::Unknown));
}
