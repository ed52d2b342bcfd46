//! A mesh that is written like the OBJ file that it came from.

use osculate::formats::{read_mesh, read_obj_groups, write_mesh_like};
use osculate::{Mesh, Point};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const QUAD: &str = "# a quad\nmtllib silk.mtl\no left sleeve\nv 0 0 0 1 0 0\nv 1.00 0 0 # kept\nv 1 1 \\\n0\nv 0 1 0\nv 5 5 5\n\
                    vt 0.5 0.5\nvn 0 0 1\ng a b\nusemtl silk\nf 1/1/1 2/1/1 3/1/1 -2/1/1\ng c\nf 1 2 5\nl 1 2\n";

/// The text that is written once `change` has moved the vertices. It must read back as that very mesh.
fn rewritten(text: &[u8], change: impl FnOnce(&mut Vec<Point>)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let [source, output] = ["in.obj", "out.OBJ"].map(|name| folder.path().join(name));
    std::fs::write(&source, text).unwrap();
    let mesh = read_mesh(&source).unwrap();
    let mut vertices = mesh.vertices().to_vec();
    change(&mut vertices);
    let mesh = mesh.with_vertices(vertices).unwrap();
    write_mesh_like(&output, &mesh, &source).unwrap();
    let again = read_mesh(&output).unwrap();
    assert_eq!((again.vertices(), again.faces()), (mesh.vertices(), mesh.faces()));
    std::fs::read_to_string(output).unwrap()
}

#[test]
fn only_the_positions_that_moved_change() {
    let expected = QUAD.replace("\\\n", " ").replace("v 0 0 0 1", "v 0.1 0.0 0.0 1");
    let utf16 = Vec::from_iter(
        format!("\u{feff}{}", QUAD.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes),
    );
    for text in [QUAD.as_bytes(), &utf16] {
        assert_eq!(rewritten(text, |vertices| vertices[0].x = 0.1), expected);
    }
}

#[test]
fn a_quad_that_would_now_be_cut_the_other_way_is_written_as_its_triangles() {
    let text = rewritten(QUAD.as_bytes(), |vertices| vertices[1] = Point::new(0.3, 0.6, 0.0));
    assert!(text.contains("\nf 1/1/1 2/1/1 3/1/1\nf 1/1/1 3/1/1 -2/1/1\ng c\n"), "{text}");
}

#[test]
fn groups_are_listed_and_another_mesh_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let [source, output] = ["in.obj", "out.obj"].map(|name| folder.path().join(name));
    std::fs::write(&source, QUAD).unwrap();
    let groups = read_obj_groups(&source).unwrap();
    assert_eq!(Vec::from_iter(groups.keys()), ["a", "b", "c", "left sleeve", "silk"]);
    assert!(groups["b"] == [0, 1, 2, 3] && groups["c"] == [0, 1, 4] && groups["silk"].len() == 5);

    let own = read_mesh(&source).unwrap();
    for (vertices, faces) in
        [(4, &own.faces()[..2]), (5, &own.faces()[..2]), (5, &own.faces()[1..]), (5, &[[0, 1, 2]; 4])]
    {
        let other = Mesh::new(own.vertices()[..vertices].to_vec(), faces.to_vec()).unwrap();
        let error = write_mesh_like(&output, &other, &source).unwrap_err().to_string();
        assert!(error.contains("does not have the vertices and faces") && !output.exists(), "{error}");
    }
}

#[test]
fn whatever_is_read_can_be_rewritten() {
    const PIECES: [&str; 12] = ["", "1", "3", "-1", "nan", "\n", " ", "#", ",", "\\\n", "/", " 4 2"];
    let (mut rng, folder, mut read) = (Xoshiro256PlusPlus::seed_from_u64(1), tempfile::tempdir().unwrap(), 0);
    for _ in 0..600 {
        let mut text = QUAD.to_owned();
        for _ in 0..3 {
            let start = rng.random_range(0..text.len());
            text.replace_range(start..start + rng.random_range(0..2), PIECES.choose(&mut rng).unwrap());
        }
        std::fs::write(folder.path().join("a.obj"), &text).unwrap();
        if read_mesh(folder.path().join("a.obj")).is_ok() {
            rewritten(text.as_bytes(), |vertices| {
                vertices.iter_mut().for_each(|p| p.y += rng.random_range(-1.0..1.0))
            });
            read += 1;
        }
    }
    assert!(read > 100);
}
