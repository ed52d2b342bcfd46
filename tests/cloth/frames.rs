//! Sequences of files and NumPy arrays.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use osculate::cloth::{CheckOptions, Sequence, TangleOptions};
use osculate::formats::{SequenceFiles, read_mesh, write_mesh};
use osculate::{Point, Result, shapes};
use rand::RngExt;

use crate::support::rng;

fn open(frames: &[PathBuf]) -> (Sequence<'static>, Vec<PathBuf>) {
    SequenceFiles { frames: frames.to_vec(), ..Default::default() }.open().unwrap()
}

pub fn npy(descr: &str, fortran: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': ({shape}), }}  \n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), &Vec::from_iter(data)]
        .concat()
}

pub fn floats(shape: &str, count: u8) -> Vec<u8> {
    npy("<f8", "False", shape, (0..count).flat_map(|k| f64::from(k).to_le_bytes()))
}

fn read(vertices: &[u8], faces: &[u8]) -> Result<Vec<Vec<Point>>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("walk.npy"), vertices).unwrap();
    std::fs::write(folder.path().join("faces.npy"), faces).unwrap();
    let (frames, faces) = (vec![folder.path().into()], Some(folder.path().join("faces.npy")));
    let (mut frames, _) = SequenceFiles { frames, faces, ..Default::default() }.open()?;
    let count = frames.count();
    let vertices =
        |frame| Ok(frames.check(frame, &CheckOptions::default())?.meshes.cloth.vertices().to_vec());
    (0..count).map(vertices).collect()
}

pub fn one_face() -> Vec<u8> {
    npy("|u1", "False", "1, 3", [0, 1, 2])
}

#[test]
fn every_type_and_order_reads_alike() {
    let expected = read(&floats("2, 3, 3", 18), &one_face()).unwrap();
    assert_eq!((expected.len(), expected[1][2]), (2, Point::new(15.0, 16.0, 17.0)));
    let fortran = (0..18u8).map(|k| k % 2 * 9 + k / 2 % 3 * 3 + k / 6);
    let half =
        |k: u32| k.checked_ilog2().map_or(0, |power| (power + 15) << 10 | (k << 10 >> power) & 0x3ff) as u16;
    for bytes in [
        npy(">f4", "False", "2, 3, 3", (0..18u8).flat_map(|k| f32::from(k).to_be_bytes())),
        npy("<i8", "True", "2L, 3L, 3L", fortran.flat_map(|k| i64::from(k).to_le_bytes())),
        floats("1, 2, 3, 3", 18),
        npy("<f2", "False", "2, 3, 3", (0..18).flat_map(|k| half(k).to_le_bytes())),
    ] {
        assert_eq!(read(&bytes, &one_face()).unwrap(), expected);
    }
}

#[test]
fn bad_arrays_get_their_cause() {
    let good = floats("3, 3", 9);
    for (vertices, faces, cause) in [
        (floats("3, 3", 8), one_face(), "cut off"),
        (floats("3, 3", 10), one_face(), "more data"),
        (floats("99999999999, 99999999999, 3", 9), one_face(), "cut off"),
        (floats("9,", 9), one_face(), "shape [9]"),
        (floats("0, 3, 3", 0), one_face(), "shape [0, 3, 3]"),
        (npy("|O", "False", "3, 3", []), one_face(), "holds `|O`"),
        (npy("<f4", "False", "1, 3, 3", [0xff; 36]), one_face(), "frame 0, vertex 0"),
        (b"PK\x03\x04".to_vec(), one_face(), ".npz"),
        (good.clone(), npy("|i1", "False", "1, 3", [0, 2, 3]), "vertex 3"),
        (good.clone(), npy("|i1", "False", "1, 3", [1, 2, 3]), "count from 1"),
        (floats("4, 3", 12), npy("|i1", "False", "5, 4", [3, 0, 1, 2].repeat(5)), "VTK"),
        (good.clone(), npy("|i1", "False", "1, 3", [1, 2, 0xff]), "vertex -1"),
    ] {
        let error = read(&vertices, &faces).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!((0..good.len()).all(|length| read(&good[..length], &one_face()).is_err()));
}

#[test]
fn a_long_array_in_fortran_order_is_read_across_its_blocks() {
    let (frames, rows) = (30, 50_000);
    let value = |frame: usize, row: usize, column: usize| (7 * frame + 3 * row + 31 * column) as u8;
    let data = (0..3 * rows * frames).map(|k| value(k % frames, k / frames % rows, k / frames / rows));
    let found = read(&npy("|u1", "True", &format!("{frames}, {rows}, 3"), data), &one_face()).unwrap();
    for (frame, row) in (0..frames).flat_map(|frame| [(frame, 0), (frame, rows - 1)]) {
        assert_eq!(
            found[frame][row],
            Point::from([0, 1, 2].map(|column| f64::from(value(frame, row, column))))
        );
    }
}

/// The order in which files of those names are taken, from their folder or as a list, and the warnings.
fn order(names: &str, as_list: bool) -> (String, String) {
    let (folder, sheet) = (tempfile::tempdir().unwrap(), shapes::sheet(1.0, 1.0, 1, 1).unwrap());
    let paths: Vec<PathBuf> =
        names.split(' ').map(|name| folder.path().join(format!("{name}.obj"))).collect();
    paths.iter().for_each(|path| write_mesh(path, &sheet).unwrap());
    std::fs::write(folder.path().join("notes.txt"), "").unwrap();
    let (mut sequence, paths) = open(&if as_list { paths } else { vec![folder.path().into()] });
    let stems: Vec<_> = paths.iter().map(|path| path.file_stem().unwrap().to_str().unwrap()).collect();
    (stems.join(" "), sequence.take_warnings().concat())
}

#[test]
fn folders_are_in_natural_order() {
    for names in [
        "F8 f009 f10",
        "t0 t0.05 t0.1 t0.15 t0.2",
        "t0.0 t0.25 t0.5 t0.75 t1.0",
        "v2.8 v2.9 v2.10 v2.11",
        "f-2 f-1 f0 f1",
        "f-9 f-10 f-11",
        "a1_9 a1_10 a2_0",
    ] {
        assert_eq!(order(names, false), (names.into(), String::new()));
    }
    assert_eq!(order("f1 ._f1", false).0, "f1");
    assert!(order("f1 f2 f4", false).1.contains("may be missing"));
    assert!(order("body f1 f2", false).1.contains("not named alike"));
}

#[test]
fn a_list_keeps_its_order_unless_a_shell_gave_it() {
    for glob in ["f1 f10 f2", "f10 f1 f2"] {
        assert_eq!(order(glob, true).0, "f1 f2 f10");
    }
    for names in ["f2 f1 f0", "t0.25 t0.5 t0.75", "f0 f1 f0", "f1 f10 g2", "f2 f1"] {
        assert_eq!(order(names, true), (names.into(), String::new()));
    }
    let (names, warning) = order("f10 f9", true);
    assert!(names == "f10 f9" && warning.contains("is taken before"));
}

#[test]
fn quads_keep_their_first_cut_but_a_flipped_edge_is_a_difference() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), rng(1));
    let write = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    let quads = ["q0.obj", "q1.obj"].map(|name| {
        let mut text = String::new();
        for corner in 0..800 {
            let [x, y, z] = [(); 3].map(|()| rng.random_range(0.0..1.0));
            writeln!(text, "v {} {y} {z}", x + f64::from(corner / 4 * 2)).unwrap();
            text += if corner % 4 == 3 { "f -4 -3 -2 -1\n" } else { "" };
        }
        write(name, &text)
    });
    let faces = |path: &Path| read_mesh(path).unwrap().faces().to_vec();
    assert_ne!(faces(&quads[0]), faces(&quads[1]));
    let tangle = open(&quads).0.first_tangle(&TangleOptions::default()).unwrap();
    assert_eq!(tangle.meshes[1].cloth.faces(), faces(&quads[0]));

    let square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
    let flipped = [("t0.obj", "f 1 2 3\nf 1 3 4\n"), ("t1.obj", "f 4 1 2\nf 2 3 4\n")]
        .map(|(name, faces)| write(name, &format!("{square}{faces}")));
    assert!(open(&flipped).0.first_tangle(&TangleOptions::default()).is_err());
}
