use std::ops::ControlFlow;

use osculate::formats::{ReadOptions, is_mesh_file, read_mesh, read_mesh_with};
use osculate::{Error, Progress};

use crate::obj::SQUARE;
use crate::support::{assert_refused, mesh, points, with_file};

#[test]
fn what_is_not_a_mesh_is_named() {
    assert!(is_mesh_file("dir/A.Stl") && !is_mesh_file("a.json") && !is_mesh_file("obj"));
    assert_refused(mesh("a.fbx", "x"), ".obj, .stl, .ply, .off, .gltf, .glb, .dae");
    assert_refused(read_mesh("no such file.obj"), "no such file.obj: ");
    assert_refused(read_mesh("builtin:nothing"), "nothing");
    for name in ["a.obj", "a.stl", "a.ply", "a.off", "a.glb", "a.dae"] {
        assert_refused(mesh(name, ""), "the file is empty");
        assert_refused(mesh(name, "version https://git-lfs.github.com/spec/v1\nsize 9\n"), "Git LFS");
    }
}

#[test]
fn a_negative_scale_keeps_faces_outward() {
    let read = |scale| {
        with_file("a.obj", SQUARE, |path| read_mesh_with(path, &ReadOptions { scale, ..Default::default() }))
    };
    let mirrored = read(-2.0).unwrap();
    assert_eq!((points(&mirrored)[2], mirrored.faces()[0]), ([-3., -2., 0.], [0, 2, 1]));
    assert_refused(read(0.0), "the scale must be");
    assert_refused(read(f64::NAN), "the scale must be");
    assert_refused(read(1e50), "not a number within");

    let doubled = read_mesh_with("builtin:box", &ReadOptions { scale: 2.0, ..Default::default() }).unwrap();
    assert_eq!(doubled.area(), 4.0 * read_mesh("builtin:box").unwrap().area());
}

/// The padding moves each CRLF across the end of the first piece that is read.
#[test]
fn lines_are_counted_across_pieces() {
    for padding in (65_500..65_540).chain([300_000]) {
        let text = format!("#{}\n{SQUARE}f 1 2 9\n", "x".repeat(padding)).replace('\n', "\r\n");
        assert_refused(mesh("a.obj", text), "line 8: a face uses vertex 9, but the file has 5 vertices");
    }
}

#[test]
fn a_large_file_reports_progress_and_can_be_stopped() {
    let progress = Progress::new(|_, share| {
        assert!(share > 0.0 && share < 1.0);
        ControlFlow::Break(())
    });
    let options = ReadOptions { progress, ..Default::default() };
    let result = with_file("a.obj", SQUARE.repeat(100_000), |path| read_mesh_with(path, &options));
    assert!(matches!(result, Err(Error::Cancelled)));
}

#[test]
fn a_vertex_that_no_face_uses_need_not_be_a_number() {
    let ply = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
               element face 1\nproperty list uchar int vertex_indices\nend_header\n";
    for missing in ["nan nan nan", "0 -inf 0", "3.4e38 0 0", "-nan(ind) 1.#QNAN 1.#INF"] {
        let body = format!("2 2 2\n{missing}\n4 2 2\n2 6 2\n");
        let obj = String::from_iter(body.lines().map(|line| format!("v {line}\n")));
        for (name, text) in [
            ("a.obj", format!("{obj}f 1 3 4\n")),
            ("a.off", format!("OFF\n4 1 0\n{body}3 0 2 3\n")),
            ("a.ply", format!("{ply}{body}3 0 2 3\n")),
        ] {
            let found = mesh(name, &text).unwrap();
            assert_eq!(points(&found), [[2., 2., 2.], [3., 4., 2.], [4., 2., 2.], [2., 6., 2.]]);
            assert_eq!(found.faces(), [[0, 2, 3]]);
            let used = text.replace("f 1 3", "f 2 3").replace("3 0 2", "3 1 2");
            let line = 1 + text.lines().position(|line| line.ends_with(missing)).unwrap();
            assert_refused(mesh(name, used), &format!("line {line}: a vertex has the coordinate"));
        }
    }
}
