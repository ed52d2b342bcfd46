use crate::support::{assert_refused, mesh, points};

pub const SQUARE: &str = "OFF\n4 1 0\n0 0 0\n2 0 0\n2 1 0\n0 1 0\n4 0 1 2 3\n";

#[test]
fn quirks_read_like_the_clean_file() {
    for text in [
        SQUARE.replace("OFF\n", "OFF"),
        SQUARE.replace("OFF\n", "off "),
        SQUARE.replace("OFF\n", ""),
        SQUARE.replace("OFF\n4 1 0", "\u{feff}# made by hand\nOFF # kind\n\n4 1"),
        SQUARE.replace("OFF", "COFF").replace("0\n", "0 255 0 0 255\r\n").replace("3\n", "3 0.5 0.5 0.5"),
        format!("{SQUARE}0 1\n1 2\n"),
    ] {
        let mesh = mesh("a.off", &text).unwrap();
        assert_eq!(points(&mesh), [[0., 0., 0.], [2., 0., 0.], [2., 1., 0.], [0., 1., 0.]], "{text}");
        assert_eq!(mesh.faces(), [[0, 1, 2], [0, 2, 3]]);
    }
}

#[test]
fn bad_files_are_refused() {
    for (from, to, expected) in [
        ("4 1 0", "4 2 0", "ends after 1 of its 2 faces"),
        ("4 1 0", "4 0 0", "line 7: there are more faces"),
        ("4 1 0", "4000000000 1 0", "line 2: the header declares 4000000000 vertices"),
        ("4 1 0", "-4 1 0", "-4 cannot be a count"),
        ("2 3", "2 4", "line 7: a face uses vertex 4"),
        ("4 0 1", "4000000000 0 1", "line 7: expected a whole number"),
        ("OFF", "4OFF", "three dimensions"),
        ("OFF", "OFF BINARY", "binary OFF"),
        ("OFF", "<html>", "expected `OFF`"),
    ] {
        assert_refused(mesh("a.off", SQUARE.replace(from, to)), expected);
    }
}
