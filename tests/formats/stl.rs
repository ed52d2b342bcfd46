use crate::support::{assert_refused, mesh, points};

const FACETS: [[[f32; 3]; 3]; 2] =
    [[[0., 0., 0.], [1., 0., 0.], [1., 1., 0.]], [[-0., 0., 0.], [1., 1., -0.], [0., 1., 0.]]];

pub fn binary(header: &[u8], count: u32) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend(count.to_le_bytes());
    for facet in FACETS {
        bytes.extend([f32::NAN; 3].iter().chain(facet.as_flattened()).flat_map(|value| value.to_le_bytes()));
        bytes.extend([0, 0]);
    }
    bytes
}

/// One solid for each facet.
pub fn text() -> String {
    let solid = |facet: [[f32; 3]; 3]| {
        let vertices = facet.map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).concat();
        format!(
            "solid outer vertex\nfacet normal nan 0 0\nouter loop\n{vertices}endloop\nendfacet\nendsolid a\n"
        )
    };
    FACETS.map(solid).concat()
}

#[test]
fn every_kind_is_welded_in_order() {
    for bytes in [
        binary(b"", 2),
        binary(b"solid part", 2),
        binary(b"\xff\xfe", 2),
        [binary(b"solid", 2), vec![0; 200]].concat(),
        text().into(),
        text().replace("end", "end ").into(),
        text().replace("end", "end ").replace('\n', " ").into(),
        text().replace("outer loop", "outerloop").replace("endloop\n", "").into(),
        text().replace('\n', " ").into(),
        format!("\u{feff}{}solid\nendsolid", text().to_uppercase().replace('\n', "\r\n")).into(),
    ] {
        let mesh = mesh("a.stl", bytes).unwrap();
        assert_eq!(points(&mesh), [[0., 0., 0.], [1., 0., 0.], [1., 1., 0.], [0., 1., 0.]]);
        assert_eq!(mesh.faces(), [[0, 1, 2], [0, 2, 3]]);
    }
}

#[test]
fn bad_files_are_refused() {
    assert_refused(
        mesh("a.stl", binary(b"solid", u32::MAX)),
        "declares 4294967295 triangles, but the file holds 2",
    );
    assert_refused(mesh("a.stl", binary(b"", 1)), "declares 1 triangles, but the file holds 2");
    let mut not_a_number = binary(b"", 2);
    not_a_number[96..100].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused(mesh("a.stl", not_a_number), "byte 96: a vertex has the coordinate NaN");
    assert_refused(mesh("a.stl", text().trim_end_matches("endsolid a\n")), "cut off");
    assert_refused(mesh("a.stl", text().replace("end", "end ").trim_end_matches("end solid a\n")), "cut off");
    assert_refused(mesh("a.stl", text().replace("vertex 1 0 0\n", "")), "line 6: a facet has 2 vertices");
}
