use crate::support::{assert_refused, mesh, points, warned_mesh};

pub const SQUARE: &str = "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 9 9 9\nv 0 1 0\nf 1 2 3 5\n";

#[test]
fn quirks_read_like_the_clean_file() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let face = |face: &str| SQUARE.replace("f 1 2 3 5", face).into_bytes();
    let variants = [
        SQUARE.into(),
        format!("\u{feff}{SQUARE}").into(),
        utf16(&format!("\u{feff}{SQUARE}")),
        [b"# caf\xe9 C:\\models\\\n", SQUARE.as_bytes()].concat(),
        SQUARE.replace('\n', "\r\n").into(),
        SQUARE.replace('\n', "\r").into(),
        SQUARE.replace('\n', " # note\\\n\n").replace(' ', " \t").into(),
        SQUARE.replace("0\n", "0 0.5 0.5 0.5\n").into(),
        SQUARE.replace("1.5", "+15E-1").into(),
        SQUARE.replace("1.5", "1,5").into(),
        SQUARE.replace("v 9", "\u{feff}v 9").into(),
        SQUARE.trim_end().to_uppercase().into(),
        format!("f 1 2 3 5\n{}", SQUARE.replace("f 1 2 3 5", "")).into(),
        face("f -5 -4 -3 -1"),
        face("vt 0 0\nvn 0 0 1\ng f 1 2 3\nl 1 2\nf 1 2\nf 1/1/1 2//1 3/1 5/"),
        face("f 1 2 \\\r\n3\\\n5"),
    ];
    for (index, text) in variants.iter().enumerate() {
        let mesh = mesh("a.OBJ", text).unwrap_or_else(|error| panic!("variant {index}: {error}"));
        assert_eq!(points(&mesh), [[0., 0., 0.], [1.5, 0., 0.], [1.5, 1., 0.], [9., 9., 9.], [0., 1., 0.]]);
        assert_eq!(mesh.faces(), [[0, 1, 2], [0, 2, 4]], "variant {index}");
    }
}

#[test]
fn degenerate_triangles_are_kept() {
    assert_eq!(mesh("a.obj", "v 0 0 0\nv 1 0 0\nf 1 1 2\n").unwrap().faces(), [[0, 0, 1]]);
}

#[test]
fn errors_name_the_line() {
    for (line, expected) in [
        ("f 1 2 90\n\n", "a.obj, line 7: a face uses vertex 90, but the file has 5 vertices"),
        ("f 1 2 4294967297\n", "line 7: a face uses vertex 4294967297"),
        ("f 1 2 18446744073709551617\n", "line 7: expected a whole number"),
        ("f 0 1 2\n", "line 7: a face uses vertex 0"),
        ("f 1 2 -6\n", "line 7: a face uses vertex -6"),
        ("f 1 2", "line 7: the file ends inside a face"),
        ("f 1 2 3 \\", "ends after a backslash"),
        ("v 1 nan 2\nf 1 2 6\n", "line 7: a vertex has the coordinate NaN"),
        ("v 1 1e99 2\nf 1 2 6\n", "line 7: a vertex has the coordinate 1e99"),
        ("v 1 2 -1.#IND00\nf 1 2 6\n", "line 7: a vertex has the coordinate NaN"),
        ("v 1 2\n", "line 7: expected a number, but the line ends"),
        ("v 1 2 3x\x7f\n", "line 7: expected a number, found `3x"),
        ("v\u{a0}1 2 3\n", "line 7: expected a space"),
    ] {
        assert_refused(mesh("a.obj", format!("{SQUARE}{line}")), expected);
    }
    assert_refused(mesh("a.obj", "v 0 0 0\n"), "a.obj: the file has no triangles");
}

#[test]
fn free_form_geometry_gets_a_warning() {
    let patch = "cstype bspline\ndeg 1 1\nsurf 0 1 0 1 1 2 5 3\nend\ncall more.obj\n";
    let (square, warning) = warned_mesh("a.obj", format!("{SQUARE}{patch}"));
    assert_eq!(square.area(), 1.5);
    assert!(warning.contains("a.obj: its `call`, `surf` geometry is not read"), "{warning}");
    assert_eq!(warned_mesh("a.obj", format!("{SQUARE}vn 0 0 1\nl 1 2\n# surf\n")).1, "");
    assert_refused(
        mesh("a.obj", SQUARE.replace("f 1 2 3 5\n", patch)),
        "no triangles, and its `call`, `surf`",
    );
}
