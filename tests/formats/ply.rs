use crate::support::{assert_refused, mesh, points};

const CORNERS: [[f64; 3]; 4] = [[0., 0., 0.], [2., 0., 0.], [2., 0.5, 0.], [0., 0.5, -1.]];

/// Faces before vertices, mixed types, and properties and elements that are of no use.
fn header(format: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\ncomment end_header\nMade by an exporter\nelement face 1\nproperty uchar flags\n\
         property list uint8 ushort vertex_index\nelement vertex 4\nproperty short z\nproperty list uchar int ids\n\
         property float32 x\nproperty double y\nelement edge 1\nproperty int a\nend_header\n"
    )
}

pub fn text() -> String {
    let vertices = CORNERS.map(|[x, y, z]| format!("{z} 1 7 {x} {y}\n")).concat();
    format!("{}9 4 0 1 2 3\n{vertices}5\n", header("ascii"))
}

pub fn binary(big: bool) -> Vec<u8> {
    let mut bytes = header(if big { "binary_big_endian" } else { "binary_little_endian" }).into_bytes();
    let mut put = |little: &[u8]| match big {
        true => bytes.extend(little.iter().rev()),
        false => bytes.extend(little),
    };
    put(&[9]);
    put(&[4]);
    (0..4_u16).for_each(|index| put(&index.to_le_bytes()));
    for [x, y, z] in CORNERS {
        put(&(z as i16).to_le_bytes());
        put(&[1]);
        put(&7_i32.to_le_bytes());
        put(&(x as f32).to_le_bytes());
        put(&y.to_le_bytes());
    }
    put(&5_i32.to_le_bytes());
    bytes
}

#[test]
fn every_encoding_reads_alike() {
    for bytes in [
        text().into(),
        text().replace('\n', "\r\n").replace("9 4 0 1", "9 4.0 0.0 1e0").into(),
        binary(false),
        binary(true),
        [b"\xef\xbb\xbfply\r\ncomment caf\xe9", &binary(true)[3..], b"\n"].concat(),
    ] {
        let mesh = mesh("a.ply", bytes).unwrap();
        assert_eq!(points(&mesh), CORNERS);
        assert_eq!(mesh.faces(), [[0, 1, 2], [0, 2, 3]]);
    }
}

#[test]
fn strips_keep_their_winding() {
    let strips =
        text().replace("element face", "element tristrips").replace("4 0 1 2 3", "8 0 1 3 2 -1 2 1 0");
    assert_eq!(mesh("a.ply", strips).unwrap().faces(), [[0, 1, 3], [1, 2, 3], [2, 1, 0]]);
}

#[test]
fn bad_files_are_refused() {
    for (from, to, expected) in [
        ("vertex 4", "vertex 4000000000", "declares 4000000000 of `vertex`"),
        ("edge 1", "edge 2", "ends after 1 of its 2 `edge` lines"),
        ("edge 1", "edge 0", "more data than the header declares"),
        ("2 3\n", "2 4\n", "line 16: a face uses vertex 4"),
        ("double y", "double w", "lack one of the properties"),
        ("double", "real", "line 12: `real` is not a PLY type"),
    ] {
        assert_refused(mesh("a.ply", text().replace(from, to)), expected);
    }
    assert_refused(mesh("a.ply", [binary(false), b"more".into()].concat()), "more data than the header");
}
