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
